//! The turns of a session that a model may be shown, free of secrets.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use mem_core::Context;
use mem_core::capture::{is_off_the_record, requested};
use mem_store::{Home, Place};

use super::fixes::{Attempts, Fix};
use crate::clients;
use crate::transcript::{Activity, Position, Privacy, ShellCommand, Turn, UserResponse};
use crate::worker::Error;
use crate::worker::forks::Forks;
use crate::worker::redaction::redacted;
use crate::worker::screen::{Screen, names_ignored_file};

/// Shorter messages are greetings and heartbeats. A session of nothing else is worth no call.
const MIN_BYTES: usize = 12;
const MAX_FIXES: usize = 3;

pub(super) struct Conversation {
    pub(super) transcript: PathBuf,
    /// Its session and its project.
    pub(super) cx: Context,
    pub(super) turns: Vec<Turn>,
    /// By the number of the turn in which the command worked.
    fixes: HashMap<u32, Vec<Fix>>,
}

impl Conversation {
    /// The turns that went on after `through`. `None` if none of them may be sent, or is worth it.
    pub(super) fn read(
        home: &mut Home,
        transcript: &Path,
        through: Timestamp,
        forks: &mut Forks,
    ) -> Result<Option<Self>, Error> {
        let Some(first) = clients::first_entry(transcript)? else { return Ok(None) };
        let place = home.locate(&first.cwd)?;
        if place.ignored || home.engine.is_excluded(&first.session_id)? {
            return Ok(None);
        }
        let copied = forks.copied(transcript, &first)?;
        let all = own_turns(home, transcript, &first.cwd, &place, copied)?;
        let mut cx = home.context(Some(&place), first.at);
        (cx.session, cx.branch) = (Some(first.session_id), None);

        let (mut turns, mut fixes, mut attempts) =
            (Vec::new(), HashMap::new(), Attempts::default());
        for mut turn in all {
            // A fix can complete a failure of an earlier turn, so every command is taken in.
            let mut found = Vec::new();
            for ShellCommand { line, folder, exit, failure } in turn.commands.drain(..) {
                let fix =
                    attempts.ran(line, failure.map(|output| format!("Exit code {exit}\n{output}")));
                let is_ignored = |command: &str| names_ignored_file(home, &folder, command);
                found
                    .extend(fix.filter(|fix| !is_ignored(&fix.failed) && !is_ignored(&fix.worked)));
            }
            found.truncate(MAX_FIXES);
            if turn.ended > through {
                texts(&mut turn, &mut found).for_each(|text| *text = redacted(home, text));
                if !is_withheld(home, &cx, turn.number, &turn.typed)? {
                    fixes.insert(turn.number, found);
                    turns.push(turn);
                }
            }
        }
        let has_substance =
            turns.iter().flat_map(Turn::said).any(|(_, words)| words.len() >= MIN_BYTES)
                || fixes.values().any(|found| !found.is_empty());
        Ok(has_substance.then(|| Self { transcript: transcript.to_owned(), cx, turns, fixes }))
    }

    pub(super) fn fixes_in(&self, turn: &Turn) -> &[Fix] {
        self.fixes.get(&turn.number).map_or(&[], Vec::as_slice)
    }
}

/// What a person did in the project at `place`, past the history that was `copied` from a parent.
fn own_turns(
    home: &mut Home,
    transcript: &Path,
    start: &Path,
    place: &Place,
    copied: u64,
) -> Result<Vec<Turn>, Error> {
    let (mut reader, mut turns) = (clients::open(transcript, &Position::default())?, Vec::new());
    let mut screen = Screen::new(place, start, Privacy::default());
    while let Some(entry) = reader.next().transpose()? {
        let Some(entry) = screen.pass(home, entry, reader.offset() <= copied)? else { continue };
        if matches!(entry.activity, Activity::Planned(_) | Activity::Reported(_)) {
            continue;
        }
        let turn = Turn::of(&entry, &mut turns);
        match entry.activity {
            // A paraphrase of private words cannot be told, and this text leaves the machine.
            Activity::Reply(_) | Activity::Ran(_) if screen.privacy.has_confided() => {}
            Activity::Ran(_) if home.config.summary.tool_output != Some(true) => {}
            activity => turn.add(activity),
        }
    }
    Ok(turns)
}

/// All of a turn that is sent.
fn texts<'a>(turn: &'a mut Turn, fixes: &'a mut [Fix]) -> impl Iterator<Item = &'a mut String> {
    let responses = turn.responses.iter_mut();
    let responses =
        responses.flat_map(|UserResponse { question, words }| question.iter_mut().chain([words]));
    let fixes =
        fixes.iter_mut().flat_map(|Fix { failed, output, worked }| [failed, output, worked]);
    [&mut turn.typed, &mut turn.reply].into_iter().chain(responses).chain(fixes)
}

/// Whether the person put this turn off the record, or erased a memory of it, which a model would paraphrase.
pub(super) fn is_withheld(
    home: &Home,
    cx: &Context,
    turn: u32,
    typed: &str,
) -> Result<bool, Error> {
    let session = cx.session.as_deref().unwrap_or_default();
    let mut is_withheld = is_off_the_record(typed) || home.engine.is_erased_turn(session, turn)?;
    for said in [requested(typed), home.engine.lasting(typed, None)?].concat() {
        is_withheld |= home.engine.is_erased(cx, &said.text)?;
    }
    Ok(is_withheld)
}
