//! The daily chores: archiving what went unused, rolling up old summaries, pruning the state, and
//! comparing the mirror with the store. After an upgrade, a clean-up too.

use jiff::{SignedDuration, Timestamp};
use mem_core::{Project, Scope};
use mem_store::Home;

use super::checkpoint::Checkpoint;
use super::{Error, ScanMode, outbox};
use crate::clients;

const NOTE: &str = "upkeep:";
const CLEANED_NOTE: &str = "clean-up:done";
/// Under a day, so that it does not slip later with each day of work.
const INTERVAL: SignedDuration = SignedDuration::from_hours(20);

/// Does the chores of `project`, or for `None`, those of the global scope and the home. Returns how
/// many memories were archived.
pub(super) fn run(
    home: &mut Home,
    project: Option<&Project>,
    mode: ScanMode,
    now: Timestamp,
) -> Result<usize, Error> {
    let key = format!("{NOTE}{}", project.map_or("", |project| project.id.as_str()));
    let has_lapsed = |last: Timestamp| now.duration_since(last).abs() >= INTERVAL;
    if mode == ScanMode::Background && !home.state.note(&key)?.is_none_or(has_lapsed) {
        return Ok(0);
    }
    let mut cx = home.context(None, now);
    cx.project = project.cloned();
    let mut archived = 0;
    if project.is_some() {
        archived += home.engine.roll_up(&cx, home.config.summary.batch_size)?;
    } else {
        home.prune(now)?;
        prune_checkpoints(home, now)?;
        // A lapsed note says no more than none does, and its project may never be seen again.
        for (project, last) in home.state.notes(NOTE)? {
            if has_lapsed(last) {
                home.state.remove_note(&format!("{NOTE}{project}"))?;
            }
        }
    }
    let scope = project.cloned().map_or(Scope::Global, Scope::Project);
    let (workdays, uses) = (home.state.workdays(scope.project_id())?, home.state.uses()?);
    let last_used = |id: &_| uses.get(id).copied();
    archived +=
        home.engine.expire(&cx, &scope, &home.config.retention, &workdays, last_used)?.len();
    home.state.set_note(&key, &now)?;
    if project.is_none() {
        home.rebuild_mirror(now)?;
    }
    Ok(archived)
}

/// Sets aside what an earlier release learned and this one would not, once in a home.
pub(super) fn clean_up_once(home: &mut Home, now: Timestamp) -> Result<(), Error> {
    if home.state.note::<Timestamp>(CLEANED_NOTE)?.is_some() {
        return Ok(());
    }
    let cx = home.context(None, now);
    let ids = Vec::from_iter(home.engine.set_aside(&cx)?.into_iter().map(|memory| memory.id));
    if !ids.is_empty() {
        home.state.set_note(outbox::SET_ASIDE_NOTE, &ids)?;
    }
    Ok(home.state.set_note(CLEANED_NOTE, &now)?)
}

fn prune_checkpoints(home: &Home, now: Timestamp) -> Result<(), Error> {
    for (path, checkpoint) in Checkpoint::all(&home.state)? {
        // A session is named before its transcript exists.
        let is_awaited =
            checkpoint.fingerprint.is_none() && now.duration_since(checkpoint.named) < INTERVAL;
        if !is_awaited && !clients::exists(&path) {
            Checkpoint::remove(&home.state, &path)?;
        }
    }
    Ok(())
}
