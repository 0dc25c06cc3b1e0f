//! Sharing one project's memories with a team.
//!
//! A shared memory belongs to whoever last worded it, and only they send changes to it. Anyone who
//! can push can write any name, so what is the person's own is read from this store alone.

mod marks;
mod receive;
mod send;

use super::Engine;
use crate::sync::{Synced, TeamReplica};
use crate::{Context, Error, Kind, Memory, Origin, Project, Scope, Scopes};

/// The project that is shared, and the name under which this person shares.
struct TeamMember<'a> {
    scope: Scope,
    name: &'a str,
}

impl Engine {
    /// Takes the teammates' memories in `replica` into the current project, and puts into it those
    /// of the project that the person stands behind, under the name `author`.
    ///
    /// What arrives has no authority until it is accepted in a review, and never takes away the
    /// person's own words. It gets its vectors from [`Engine::embed_missing`].
    pub fn sync_team(
        &mut self,
        cx: &Context,
        author: &str,
        replica: &mut TeamReplica,
    ) -> Result<Synced, Error> {
        let member = TeamMember { scope: cx.project_scope()?, name: author };
        let mut synced = Synced::default();
        self.receive(cx, &member, replica, &mut synced)?;
        self.send(cx, &member, replica, &mut synced)?;
        Ok(synced)
    }

    /// The active memories that the team of `project` is to have, each with a name for what it says.
    #[doc(hidden)]
    pub fn outgoing_to_team(&self, project: &Project) -> Result<Vec<(Memory, String)>, Error> {
        let member = TeamMember { scope: Scope::Project(project.clone()), name: "" };
        let (stored, replica) = (self.stored(Scopes::of(&member.scope))?, TeamReplica::default());
        let shared = stored.into_values().filter(|it| it.is_active() && member.shares(it));
        shared
            .map(|it| self.to_shared(&member, &replica, &it).map(|as_sent| (it, as_sent.content())))
            .collect()
    }
}

impl TeamMember<'_> {
    /// Whether `memory` is a statement in the shared project. The team reaches no other.
    fn covers(&self, memory: &Memory) -> bool {
        memory.scope.project_id() == self.scope.project_id()
            && memory.kind != Kind::Summary
            && memory.origin != Origin::File
    }
}

/// Whether the person wrote it, or has said a teammate's words themselves.
pub(super) fn is_own(memory: &Memory) -> bool {
    memory.author.is_none() || memory.origin <= Origin::Auto
}
