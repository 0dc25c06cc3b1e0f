//! The passages that an entry of a transcript leaves in the history.

use mem_core::capture::{is_off_the_record, requested};
use mem_core::history::{Passage, PassageKind, command_line, error_lines, pieces};
use mem_store::{Home, Place};

use crate::transcript::{Activity, ShellCommand, TurnEntry, UserResponse};
use crate::worker::redaction::redacted;
use crate::worker::screen::names_ignored_file;
use crate::worker::{Error, unless_refused};

/// Whether in `entry` the person speaks off the record, or asks for a memory that was since erased.
pub(super) fn is_taken_back(home: &Home, place: &Place, entry: &TurnEntry) -> Result<bool, Error> {
    let typed = match &entry.activity {
        Activity::Typed(typed) => typed,
        Activity::Responded(all) => return Ok(all.iter().any(|it| is_off_the_record(&it.words))),
        _ => return Ok(false),
    };
    let mut is_taken_back = is_off_the_record(typed);
    for said in requested(typed) {
        let cx = home.context(Some(place), entry.at);
        is_taken_back |= unless_refused(home.engine.is_erased(&cx, &said.text))?;
    }
    Ok(is_taken_back)
}

/// Adds the passages of `entry` to `found`. Secrets go first, as a cut through one would hide it.
pub(super) fn add(
    home: &Home,
    place: &Place,
    entry: TurnEntry,
    turn: u32,
    found: &mut Vec<Passage>,
) {
    let mut push = |kind, text: String, exit| {
        let is_repeat = |last: &Passage| {
            (last.turn, last.kind, last.exit, &last.text) == (turn, kind, exit, &text)
        };
        if !text.trim().is_empty() && !found.last().is_some_and(is_repeat) {
            found.push(Passage { turn, kind, text, at: entry.at, exit });
        }
    };
    let mut say = |kind, text: &str| {
        pieces(kind, &redacted(home, text)).into_iter().for_each(|piece| push(kind, piece, None));
    };
    match &entry.activity {
        Activity::Typed(text) => say(PassageKind::Typed, text),
        Activity::Planned(text) => say(PassageKind::Plan, text),
        Activity::Reply(text) => say(PassageKind::Reply, text),
        Activity::Reported(text) => say(PassageKind::Report, text),
        Activity::Responded(responses) => {
            for UserResponse { question, words } in responses {
                question.iter().for_each(|question| say(PassageKind::Reply, question));
                say(PassageKind::Typed, words);
            }
        }
        Activity::Ran(ShellCommand { line, folder, exit, failure }) => {
            if !names_ignored_file(home, folder, line) {
                push(PassageKind::Command, command_line(&redacted(home, line)), Some(*exit));
                if let Some(output) = failure {
                    let lines = error_lines(line, &redacted(home, output));
                    // `grep` puts a file's name before each of its lines.
                    let is_kept =
                        |line: &&str| !names_ignored_file(home, folder, &line.replace(':', " "));
                    push(
                        PassageKind::Error,
                        Vec::from_iter(lines.lines().filter(is_kept)).join("\n"),
                        None,
                    );
                }
            }
        }
        Activity::FileChanged(path) => {
            let path = entry.cwd.join(path);
            if let Some(name) = place.relative(&path).filter(|_| !home.ignores(&path)) {
                push(PassageKind::File, redacted(home, &name), None);
            }
        }
        Activity::Todos(_) | Activity::Scheduled(_) => {}
    }
}
