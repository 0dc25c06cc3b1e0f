//! Where a session stands: what it loses in a compaction, and what another needs to go on with it.

use std::collections::HashMap;

use super::fix::shown;
use super::script::{Job, Script};
use super::{Passage, PassageKind};
use crate::language::clip;
use crate::language::words::failures::CHORES;

const MAX_WORKING: usize = 5;
const MAX_OPEN: usize = 2;
/// After so many more commands, a session has left an error behind.
const OPEN_FOR: usize = 30;
/// A longer command is a script that was written for one use.
const MAX_BYTES: usize = 200;
/// So much is given of the last message, in Latin letters.
const ASKED_SIZE: usize = 300;

/// Says why they are quoted.
pub const BEARINGS: &str = "From this session before it was compacted: commands that worked, and any that failed when last run.";

/// Of a session's commands and errors, in order: the latest builds, tests and the like that passed,
/// and then those that still fail, each with its error.
pub fn bearings(passages: &[Passage]) -> Vec<Passage> {
    let (mut working, mut open, mut runs) = (Vec::new(), Vec::new(), HashMap::<_, usize>::new());
    let commands = passages.iter().enumerate().filter(|(_, it)| it.kind == PassageKind::Command);
    for (age, (at, command)) in commands.rev().enumerate() {
        let script = Script::read(&command.text);
        let mut jobs = Vec::from_iter(script.jobs.iter().map(Job::name));
        jobs.retain(|name| !CHORES.opens(name));
        if command.text.len() > MAX_BYTES || command.text.contains('\n') {
            continue;
        }
        // Only the last run of a job says whether it works.
        let is_last = !jobs.is_empty() && jobs.iter().all(|name| !runs.contains_key(name));
        jobs.iter().for_each(|name| *runs.entry(name.clone()).or_default() += 1);
        if is_last && command.exit == Some(0) {
            working.push((jobs, shown(command, &command.text)));
        } else if is_last && age < OPEN_FOR {
            let error = passages.get(at + 1).filter(|next| next.kind == PassageKind::Error);
            open.push(Vec::from_iter(
                [command].into_iter().chain(error).map(|it| shown(it, &it.text)),
            ));
        }
    }
    // Beside the jobs that a session keeps running, the others were steps that are done.
    let is_routine = |jobs: &[String]| jobs.iter().all(|name| runs[name] > 1);
    if working.iter().any(|(jobs, _)| is_routine(jobs)) {
        working.retain(|(jobs, _)| is_routine(jobs));
    }
    let working = working.into_iter().take(MAX_WORKING).rev().map(|(_, command)| command);
    working.chain(open.into_iter().take(MAX_OPEN).rev().flatten()).collect()
}

/// Of a session's passages, in order: its last message, the end of the last reply, and the commands
/// that still fail, each with its error.
pub fn open_ends(passages: &[Passage]) -> Vec<Passage> {
    let turn = passages.chunk_by(|one, next| one.turn == next.turn).next_back().unwrap_or_default();
    let asked = turn.iter().find(|it| it.kind == PassageKind::Typed);
    let asked = asked.map(|it| Passage { text: clip(&it.text, ASKED_SIZE), ..*it });
    let said = turn.iter().rfind(|it| it.kind == PassageKind::Reply).cloned();
    let mut failing = bearings(passages);
    failing.retain(|passage| passage.exit != Some(0));
    asked.into_iter().chain(said).chain(failing).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::fix::tests::session;

    #[test]
    fn the_last_run_of_each_job_counts_and_looks_chores_and_single_steps_do_not() {
        let passages = session(
            "! cargo test
             E error: no database
             $ make lint
             $ pnpm add recharts
             $ cd api && DB=1 cargo test -p api
             $ cat Cargo.toml | grep name
             $ git commit -m done
             ! ls nowhere
             E ls: cannot access 'nowhere'
             ! make lint
             E cart.rs:3: unused import",
        );
        let texts = Vec::from_iter(bearings(&passages).into_iter().map(|it| it.text));
        assert_eq!(
            texts,
            ["cd api && DB=1 cargo test -p api", "make lint", "cart.rs:3: unused import"]
        );
    }
}
