//! One round with a personal remote: from its files to the engine, and back.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use mem_core::sync::{Lineage, Replica};

use super::fetched::Changes;
use super::layout::{Role, read_lines, read_project, write_lines, write_project};
use super::snapshot::Snapshot;
use super::{Consent, Round, record};
use crate::app::App;
use crate::view;

pub(super) fn round(app: &mut App, snapshot: &Snapshot, consent: Consent) -> Result<Round> {
    let (mut replica, mut paths) = (Replica::default(), HashMap::<_, Vec<String>>::new());
    replica.is_format_1 = snapshot.is_format_1();
    let faults = snapshot.read(
        |_| true,
        |role, text| {
            match role {
                Role::Tombstones => read_lines(text, &mut replica.tombstones)?,
                Role::Reviews => read_lines(text, &mut replica.flags)?,
                Role::Project(id) => {
                    drop(replica.projects.insert(id.clone(), read_project(id, text)?))
                }
                Role::Memory(_, id) => {
                    let lineage = record::read(text)?;
                    ensure!(
                        place_of(&lineage) == *role,
                        "its id or its project is not that of its path"
                    );
                    ensure!(!replica.memories.contains_key(id), "another file has its id");
                    replica.memories.insert(id.clone(), lineage);
                }
                Role::Removed(_) => {}
            }
            Ok(())
        },
    )?;
    for role in snapshot.roles() {
        if let Role::Memory(_, id) = &role {
            paths.entry(id.clone()).or_default().push(role.path());
        }
    }
    let Replica { projects, tombstones, flags, .. } = &replica;
    let (projects, tombstones, flags) = (projects.clone(), tombstones.clone(), flags.clone());
    let synced = app.home.engine.sync(&app.cx, &mut replica)?;
    // An empty repository may be one that was meant for a team.
    if snapshot.is_new() && consent == Consent::Ask && !synced.sent.is_empty() {
        let (count, address) =
            (view::count(synced.sent.len(), "memory"), &snapshot.fetched.address);
        ensure!(
            view::confirm(&format!(
                "Send all that you have, {count} of every scope, to {address}?"
            ))?,
            "nothing was sent; `mem sync --team GIT_URL` shares this project alone"
        );
    }

    // Removals come first, as a memory that is written again may keep its path.
    let outdated = synced.sent.iter().chain(&synced.removed).filter_map(|id| paths.remove(id));
    let mut changes: Changes = outdated.flatten().map(|path| (path, None)).collect();
    changes.extend(
        projects
            .keys()
            .filter(|id| !replica.projects.contains_key(id))
            .map(|id| (Role::Project(id.clone()).path(), None)),
    );
    let mut put = |role: Role, text| changes.insert(role.path(), Some(text));
    for lineage in synced.sent.iter().map(|id| &replica.memories[id]) {
        put(place_of(lineage), record::write(lineage, replica.is_format_1)?);
    }
    for (id, known) in replica.projects.iter().filter(|(id, known)| projects.get(id) != Some(known))
    {
        put(Role::Project(id.clone()), write_project(known)?);
    }
    if replica.tombstones != tombstones {
        put(Role::Tombstones, write_lines(&replica.tombstones)?);
    }
    if replica.flags != flags {
        put(Role::Reviews, write_lines(&replica.flags)?);
    }
    let is_due = snapshot.is_new() || !changes.is_empty();
    Ok(Round { is_due, is_held: false, synced, changes, faults })
}

fn place_of(lineage: &Lineage) -> Role {
    Role::Memory(lineage.memory.scope.project_id().cloned(), lineage.memory.id.clone())
}
