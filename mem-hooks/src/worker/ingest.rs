//! Reading what is new in one transcript, and moving its checkpoint once all of that is saved.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::path::Path;

use mem_store::{Home, Place};

use super::checkpoint::{Checkpoint, Fingerprint};
use super::extract::Extractor;
use super::forks::Forks;
use super::screen::privacy_until;
use super::{Error, Report};
use crate::clients::{self, first_entry};
use crate::transcript::{Activity, Position, Privacy, TurnEntry};

/// Up to this size, a session that has no summary yet is read again, as its goal is kept nowhere else.
const REREAD_BYTES: u64 = 4 << 20;

/// Learns from the unread part of the transcript at `path`, and returns where its session took place.
pub(super) fn transcript(
    home: &mut Home,
    path: &Path,
    forks: &mut Forks,
    report: &mut Report,
) -> Result<Option<Place>, Error> {
    let mut checkpoint = Checkpoint::load(&home.state, path)?.unwrap_or_default();
    let fingerprint = Fingerprint::of(path);
    let mut reader = clients::open(path, &checkpoint.position)?;
    if reader.restarted() {
        checkpoint = Checkpoint::default();
    }
    checkpoint.fingerprint = fingerprint;
    if checkpoint.done.is_none() {
        let Some(first) = first_entry(path)? else {
            checkpoint.save(&home.state, path)?;
            return Ok(None);
        };
        checkpoint.done = Some(forks.copied(path, &first)?);
        checkpoint.start = Some(first.cwd);
    }
    let start = checkpoint.start.clone().unwrap_or_default();
    let place = home.locate(&start)?;
    if place.ignored {
        checkpoint.save(&home.state, path)?;
        return Ok(None);
    }

    let (done, resumed_at) = (checkpoint.done.unwrap_or_default(), reader.offset());
    let mut next = checkpoint.clone();
    let mut changes = subagent_changes(path, &mut next.subagents)?;
    let privacy = match checkpoint.hides_words {
        true => privacy_until(path, checkpoint.position.turn)?,
        false => Privacy::default(),
    };
    let mut extractor = Extractor::new(home, &place, &start, &checkpoint, report, privacy);
    let mut before_reply = None;
    while let Some(entry) = reader.next().transpose()? {
        match entry.activity {
            Activity::Reply(_) => before_reply = Some(reader.position_before_reply()),
            Activity::Typed(_) => before_reply = None,
            Activity::Planned(_) | Activity::Reported(_) => continue,
            _ => {}
        }
        if reader.offset() <= done {
            extractor.replay(entry);
            continue;
        }
        let earlier = changes.partition_point(|change| change.at <= entry.at);
        changes.drain(..earlier).chain([entry]).try_for_each(|entry| extractor.learn(entry))?;
    }
    changes.into_iter().try_for_each(|change| extractor.learn(change))?;
    let is_trivial = extractor.finish(&mut next)?;

    if !is_trivial || reader.offset() - resumed_at > REREAD_BYTES {
        next.position = before_reply.unwrap_or_else(|| reader.current_position());
        next.done = Some(reader.offset());
        checkpoint = next;
    }
    checkpoint.save(&home.state, path)?;
    Ok(Some(place))
}

/// The files that the session's subagents changed since `positions`, which move past them, in order of time.
pub(super) fn subagent_changes(
    path: &Path,
    positions: &mut BTreeMap<String, Position>,
) -> io::Result<VecDeque<TurnEntry>> {
    let mut changes = Vec::new();
    for (name, subagent) in clients::format_of(path).subagents(path) {
        let position = positions.entry(name).or_default();
        let mut reader = clients::open(&subagent, position)?;
        while let Some(entry) = reader.next().transpose()? {
            changes.extend(matches!(entry.activity, Activity::FileChanged(_)).then_some(entry));
        }
        *position = reader.current_position();
    }
    changes.sort_by_key(|change| change.at);
    Ok(changes.into())
}
