//! Reading what is new in one transcript, and moving its bookmark once all of that is saved.

use std::collections::VecDeque;
use std::io;
use std::path::Path;

use mem_store::{Home, Place};

use super::Error;
use super::bookmark::{Bookmark, Stamp};
use super::forks::Forks;
use super::lesson::Lesson;
use super::pass::Report;
use crate::transcript::{Entry, Event, Position, Reader, subagents_of};

/// Up to this size, a session that has no summary yet is read again, as its goal is kept nowhere else.
const REREAD_BYTES: u64 = 4 << 20;

/// Learns from the unread part of the transcript at `path`, and returns where its session took place.
pub(super) fn read(
    home: &mut Home,
    path: &Path,
    forks: &mut Forks,
    report: &mut Report,
) -> Result<Option<Place>, Error> {
    let mut bookmark = Bookmark::load(&home.state, path)?.unwrap_or_default();
    let stamp = Stamp::of(path);
    let mut reader = Reader::open(path, &bookmark.position)?;
    if reader.restarted() {
        bookmark = Bookmark::default();
    }
    bookmark.stamp = stamp;
    if bookmark.done.is_none() {
        let Some(first) = first_entry(path)? else {
            bookmark.save(&home.state, path)?;
            return Ok(None);
        };
        bookmark.done = Some(forks.copied(path, &first)?);
        bookmark.start = Some(first.cwd);
    }
    let start = bookmark.start.clone().unwrap_or_default();
    let place = home.locate(&start)?;
    if place.ignored {
        bookmark.save(&home.state, path)?;
        return Ok(None);
    }

    let (done, resumed_at) = (bookmark.done.unwrap_or_default(), reader.offset());
    let mut next = bookmark.clone();
    let mut changes = subagent_changes(path, &mut next)?;
    let mut lesson = Lesson::new(home, &place, &start, &bookmark, report);
    let mut before_reply = None;
    while let Some(entry) = reader.next().transpose()? {
        match entry.event {
            Event::Reply(_) => before_reply = Some(reader.position_before_reply()),
            Event::Typed(_) => before_reply = None,
            _ => {}
        }
        if reader.offset() <= done {
            lesson.recall(entry);
            continue;
        }
        let earlier = changes.partition_point(|change| change.at <= entry.at);
        changes.drain(..earlier).chain([entry]).try_for_each(|entry| lesson.learn(entry))?;
    }
    changes.into_iter().try_for_each(|change| lesson.learn(change))?;
    let is_trivial = lesson.finish(&mut next)?;

    if !is_trivial || reader.offset() - resumed_at > REREAD_BYTES {
        next.position = before_reply.unwrap_or_else(|| reader.position());
        next.done = Some(reader.offset());
        bookmark = next;
    }
    bookmark.save(&home.state, path)?;
    Ok(Some(place))
}

pub(super) fn first_entry(path: &Path) -> io::Result<Option<Entry>> {
    Reader::open(path, &Position::default())?.next().transpose()
}

/// The files that the session's subagents changed since `bookmark`, which moves past them, in order of time.
fn subagent_changes(path: &Path, bookmark: &mut Bookmark) -> io::Result<VecDeque<Entry>> {
    let mut changes = Vec::new();
    for subagent in subagents_of(path) {
        let name = subagent.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let position = bookmark.subagents.entry(name).or_default();
        let mut reader = Reader::open(&subagent, position)?;
        while let Some(entry) = reader.next().transpose()? {
            changes.extend(matches!(entry.event, Event::FileChanged(_)).then_some(entry));
        }
        *position = reader.position();
    }
    changes.sort_by_key(|change| change.at);
    Ok(changes.into())
}
