//! Keeping the facts that were read off a project's files equal to what the files say now.

use super::{Engine, WritePlan};
use crate::memory::files::confining_folders;
use crate::memory::id::digest;
use crate::stance::mentions;
use crate::store::{Filter, Key, Page};
use crate::{Change, Context, Error, Kind, Memory, MemoryId, Origin, Scopes, Status, Trust};

/// The reasons in a memory's history by which these changes are told from the person's.
const CHANGED: &str = "the project's files changed";
const GONE: &str = "it no longer follows from the project's files";
/// The confidence that an obvious fact is worth keeping.
const OBVIOUS: f64 = 0.5;

/// Something that a project's own files show.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileFact {
    /// The question that it answers. A fact keeps its id for as long as it keeps its key.
    pub key: String,
    /// The statement. Any of the repository's own prose in it stands between `"` marks.
    pub text: String,
    /// Its sources, relative to the project.
    pub files: Vec<String>,
    /// Whether an agent sees as much at a glance, so that it is kept only for a search.
    #[doc(hidden)]
    pub is_obvious: bool,
}

impl FileFact {
    /// A fact for [`Engine::follow`]. `key` must be unique in its project.
    pub fn new(key: impl Into<String>, text: impl Into<String>, files: Vec<String>) -> Self {
        Self { key: key.into(), text: text.into(), files, is_obvious: false }
    }

    /// The same fact, with [`FileFact::is_obvious`] as given.
    #[doc(hidden)]
    pub fn obvious_if(self, is_obvious: bool) -> Self {
        Self { is_obvious, ..self }
    }
}

impl Engine {
    /// Makes the current project's memories of the origin `file` equal `facts`, and returns how
    /// many it added, updated or archived. None of them is a rule, or retires another memory.
    ///
    /// The person has the last word. A fact that was erased, archived, superseded or reworded stays
    /// so, and one that names an option which they rejected in this project is left out.
    pub fn follow(&mut self, cx: &Context, facts: &[FileFact]) -> Result<usize, Error> {
        let scope = cx.project_scope()?;
        let mut wanted = Vec::<Memory>::new();
        for FileFact { key, text, files, is_obvious } in facts {
            let id = MemoryId::new(digest(&["file", scope.digest_part(), key]));
            let mut fact =
                Memory::new(id, scope.clone(), Kind::Fact, Origin::File, text.clone(), cx.now);
            fact.files.clone_from(files);
            fact.confidence = if *is_obvious { OBVIOUS } else { 1.0 };
            let fact = self.validate(fact)?.into_memory();
            let is_new = wanted.iter().all(|other| other.fingerprint() != fact.fingerprint());
            if is_new && !self.names_rejected_option(&fact)? {
                wanted.push(fact);
            }
        }
        let from_files = Filter { origin: Some(Origin::File), ..Filter::new(Scopes::of(&scope)) };
        self.commit(cx.now, |engine, plan| {
            let (mut holders, mut changes) = (Vec::new(), 0);
            for fact in &wanted {
                // The person, or a project merged into this one, may have the same words already.
                let twin = engine.twins(fact, 1)?.pop();
                let holder = twin.map_or_else(|| fact.id.clone(), |twin| twin.id);
                changes += usize::from(holder == fact.id && engine.put_fact(plan, fact)?);
                holders.push(holder);
            }
            for stored in engine.store.list(&from_files, Page::ALL)? {
                if !holders.contains(&stored.id) && !engine.is_taken_over(&stored)? {
                    plan.archive(&stored, Some(GONE));
                    changes += 1;
                }
            }
            Ok(changes)
        })
    }

    /// Plans the adding or updating of `fact`, and returns whether there is any.
    fn put_fact(&self, plan: &mut WritePlan, fact: &Memory) -> Result<bool, Error> {
        let stored = self.store.get(&fact.id)?;
        let is_current = |old: &Memory| {
            old.is_active()
                && (&old.text, &old.files, old.confidence)
                    == (&fact.text, &fact.files, fact.confidence)
        };
        if stored.as_ref().is_some_and(is_current)
            || self.erased_at(&fact.id, fact, None)?.is_some()
        {
            return Ok(false);
        }
        let Some(stored) = stored else {
            plan.create(fact.clone(), self.vectorizer.vectors(fact));
            return Ok(true);
        };
        if stored.scope.project_id() != fact.scope.project_id() || self.is_taken_over(&stored)? {
            return Ok(false);
        }
        let change = if stored.is_active() { Change::Edited } else { Change::Restored };
        let memory = plan.change(&stored, change, Some(CHANGED));
        (memory.status, memory.confidence) = (Status::Active, fact.confidence);
        memory.text.clone_from(&fact.text);
        memory.files.clone_from(&fact.files);
        Ok(true)
    }

    /// Whether anything but [`Engine::follow`] gave `stored` its words or its status. A pin or a
    /// topic does neither.
    fn is_taken_over(&self, stored: &Memory) -> Result<bool, Error> {
        let history = self.store.history(&stored.id)?;
        let next_versions = history.iter().skip(1).map(|past| &past.memory).chain([stored]);
        let (mut reworded, mut status) = (false, Status::Active);
        for (past, next) in history.iter().zip(next_versions) {
            if matches!(past.why.as_deref(), Some(CHANGED | GONE)) {
                status = next.status;
            } else {
                reworded |= past.memory.text != next.text;
            }
        }
        // A memory from another machine comes without its history.
        let is_vouched_for = history.is_empty() && stored.trust == Trust::Confirmed;
        Ok(reworded || is_vouched_for || status != stored.status || stored.origin != Origin::File)
    }

    fn names_rejected_option(&self, fact: &Memory) -> Result<bool, Error> {
        let keys: Vec<Key> = Key::rejecting_any(&fact.text).collect();
        Ok(self.store.lookup(&Scopes::of(&fact.scope), &keys, usize::MAX)?.iter().any(|rule| {
            rule.has_authority()
                && confining_folders(rule).is_empty()
                && rule.rejects.iter().any(|option| mentions(&fact.text, option))
        }))
    }
}

/// Whether `memory` is what mem found in the project's files, and no quotation of their prose.
pub(super) fn is_derived_fact(memory: &Memory) -> bool {
    memory.origin == Origin::File && !memory.text.contains('"')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::InMemoryStore;
    use crate::{Draft, Edit, Project};

    fn fact(text: &str) -> [FileFact; 1] {
        [FileFact::new("manager", text, vec!["package.json".into()])]
    }

    /// An engine that has followed one fact, and that fact's id.
    fn start() -> (Engine, Context, [MemoryId; 1]) {
        let mut engine = Engine::new(InMemoryStore::default());
        let cx = Context::new(Some(Project::named("shop")), "2026-03-02T09:00Z".parse().unwrap());
        assert_eq!(engine.follow(&cx, &fact("The package manager is npm.")).unwrap(), 1);
        let id = engine.list(&Filter::new(cx.scopes()), Page::ALL).unwrap().remove(0).id;
        (engine, cx, [id])
    }

    #[test]
    fn a_fact_keeps_its_id_as_it_changes_goes_and_returns() {
        let (mut engine, cx, ids) = start();
        let before = engine.get(&ids[0]).unwrap();
        assert_eq!(engine.follow(&cx, &fact(&before.text)).unwrap(), 0);
        assert_eq!(engine.get(&ids[0]).unwrap(), before);

        engine.revise(&cx, &ids, &Edit { pinned: Some(true), ..Edit::default() }).unwrap();
        for text in ["Never use yarn.", "The package manager is bun."] {
            assert_eq!(engine.follow(&cx, &fact(text)).unwrap(), 1);
            let now = engine.get(&ids[0]).unwrap();
            assert_eq!((&*now.text, now.kind, now.status), (text, Kind::Fact, Status::Active));
            assert!(now.rejects.is_empty());
            assert_eq!(engine.follow(&cx, &[]).unwrap(), 1);
            assert_eq!(engine.get(&ids[0]).unwrap().status, Status::Archived);
        }
    }

    #[test]
    fn the_person_has_the_last_word() {
        let acts: [fn(&mut Engine, &Context, &[MemoryId]); 5] = [
            |engine, cx, ids| drop(engine.erase(cx, ids).unwrap()),
            |engine, cx, ids| drop(engine.archive(cx, ids, None).unwrap()),
            |engine, cx, ids| {
                let edit = Edit { text: Some("npm 9".into()), ..Edit::default() };
                engine.revise(cx, ids, &edit).unwrap();
            },
            |engine, cx, ids| {
                let mut draft = Draft::new("Nothing is installed here.", Origin::Direct);
                draft.replaces.push(ids[0].to_string());
                engine.remember(cx, &draft).unwrap();
            },
            |engine, cx, _| {
                let draft = Draft::new("The package manager is npm.", Origin::Direct);
                engine.remember(cx, &draft).unwrap();
            },
        ];
        for act in acts {
            let (mut engine, cx, ids) = start();
            act(&mut engine, &cx, &ids);
            let all = |engine: &Engine| engine.list(&Filter::with_retired(Scopes::All), Page::ALL);
            let before = all(&engine).unwrap();
            for facts in [&fact("The package manager is npm.")[..], &[], &fact("It is bun.")] {
                assert_eq!(engine.follow(&cx, facts).unwrap(), 0);
            }
            assert_eq!(all(&engine).unwrap(), before);
        }
    }

    #[test]
    fn only_the_projects_own_rejection_silences_a_fact() {
        let (mut engine, cx, _) = start();
        let mut rule = Draft::new("Never use yarn.", Origin::Direct);
        for (global, followed) in [(true, true), (false, false)] {
            rule.global = global;
            engine.remember(&cx, &rule).unwrap();
            engine.follow(&cx, &fact("Test with `yarn test`.")).unwrap();
            assert_eq!(engine.brief(&cx).unwrap().text.contains("yarn test"), followed);
        }
    }
}
