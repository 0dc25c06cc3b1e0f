//! The opt-in LLM: better summaries, and the lasting statements that capture missed.
//!
//! It runs after the built-in reading, which has saved its summary by then. So a failure costs
//! nothing but a line in the log.

mod chat;
mod claude;
mod consultation;
mod endpoint;
mod excerpt;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use mem_core::Summarizer;
use mem_store::config::{Provider, Summary as Settings};
use mem_store::{Home, Log, State};
use serde::{Deserialize, Serialize};

use self::chat::ChatSummarizer;
use self::claude::Claude;
use self::consultation::Consultation;
use self::endpoint::Endpoint;
use super::Error;
use super::forks::Forks;
use super::pass::Report;
use crate::Host;
use crate::transcript::Position;

const TASK: &str = "llm";
const SESSION_NOTE: &str = "llm:";
const CALLS_NOTE: &str = "llm-calls";
/// A session that is still going on is due after this many messages from the person.
const TURNS_PER_CALL: usize = 10;
/// A session that has been silent for this long counts as over, as a killed one never says so.
const SILENCE: SignedDuration = SignedDuration::from_mins(30);

/// What the LLM has seen of one transcript.
#[derive(Default, Serialize, Deserialize)]
struct Seen {
    position: Position,
    /// Whether the built-in reading has gone further since.
    is_behind: bool,
}

/// Which sessions are due however few their new turns.
pub(super) enum Finished<'a> {
    /// Those of these transcripts, which have ended or are about to be compacted.
    These(&'a BTreeSet<PathBuf>),
    All,
}

/// Notes that the built-in reading has found new turns in `transcript`.
pub(super) fn note_read(home: &Home, transcript: &Path) -> Result<(), Error> {
    if is_on(home) {
        let seen: Seen = home.state.note(&key(transcript))?.unwrap_or_default();
        home.state.set_note(&key(transcript), &Seen { is_behind: true, ..seen })?;
    }
    Ok(())
}

/// Asks the provider about each session that is due, newest first. After a failure or at the daily
/// limit the others keep their built-in summaries, so that no backlog of calls builds up.
pub(super) fn improve(
    home: &mut Home,
    host: &Host,
    finished: &Finished<'_>,
    now: Timestamp,
    report: &mut Report,
) -> Result<(), Error> {
    let settings = home.config.summary.clone();
    let Some(summarizer) = summarizer(&settings, host).filter(|_| is_on(home)) else {
        return Ok(());
    };
    let (log, today) = (Log::new(&home.environment), home.context(None, now).date(now));
    let (mut forks, mut has_failed) = (Forks::default(), false);
    for (modified, path, mut seen) in behind(&home.state)? {
        let is_finished = now.duration_since(modified) > SILENCE
            || match finished {
                Finished::These(transcripts) => transcripts.contains(&path),
                Finished::All => true,
            };
        let consultation = match has_failed {
            false => Consultation::prepare(home, &path, &seen.position, &mut forks)?,
            true => None,
        };
        if consultation.as_ref().is_some_and(|next| !is_finished && next.turns() < TURNS_PER_CALL) {
            continue;
        }
        // Noted before the call, so that not even a killed worker repeats it.
        seen.is_behind = false;
        seen.position = consultation.as_ref().map_or(seen.position, Consultation::end);
        home.state.set_note(&key(&path), &seen)?;
        let Some(consultation) = consultation else { continue };
        let outcome = match count_call(&home.state, today, settings.daily_limit)? {
            true => consultation.hold(home, &*summarizer, report)?.map_err(|why| why.to_string()),
            false => Err(format!("summary.daily_limit ({}) is reached", settings.daily_limit)),
        };
        has_failed = outcome.is_err();
        match outcome {
            Ok(learned) => log.record(now, TASK, Ok(&format!("summarised 1, learned {learned}"))),
            Err(why) => log.record(now, TASK, Err(&format!("the built-in summary stands: {why}"))),
        }
    }
    Ok(())
}

/// The provider's own session has `MEM_OFF` set, so it can never ask the provider in turn.
fn is_on(home: &Home) -> bool {
    home.config.summary.provider != Provider::Builtin
        && home.config.capture.auto
        && !home.environment.off
}

fn summarizer<'a>(settings: &'a Settings, host: &'a Host) -> Option<Box<dyn Summarizer + 'a>> {
    let (model, timeout) =
        (settings.model.as_deref(), Duration::from_secs(settings.timeout.into()));
    match settings.provider {
        Provider::Claude => {
            let (path, folder) = (&*host.search_path, &*host.environment.home);
            Some(Box::new(ChatSummarizer(Claude { path, folder, model, timeout })))
        }
        Provider::Endpoint => {
            let (url, key) = (
                settings.endpoint.as_deref()?,
                host.summary_key.as_ref().map(|key| key.0.as_str()),
            );
            Some(Box::new(ChatSummarizer(Endpoint { url, key, model, timeout })))
        }
        _ => None,
    }
}

/// The transcripts with unseen turns, newest first. The notes on those that are gone are dropped.
fn behind(state: &State) -> Result<Vec<(Timestamp, PathBuf, Seen)>, Error> {
    let mut behind = Vec::new();
    for (path, seen) in state.notes::<Seen>(SESSION_NOTE)? {
        let path = PathBuf::from(path);
        match path.metadata().and_then(|file| file.modified()).map(Timestamp::try_from) {
            Ok(Ok(modified)) => behind.extend(seen.is_behind.then_some((modified, path, seen))),
            _ => state.remove_note(&key(&path))?,
        }
    }
    behind.sort_by_key(|(modified, ..)| Reverse(*modified));
    Ok(behind)
}

/// Counts one more call `today`, unless that would pass `limit`.
fn count_call(state: &State, today: Date, limit: u32) -> Result<bool, Error> {
    let counted = state.note::<(Date, u32)>(CALLS_NOTE)?.filter(|(day, _)| *day == today);
    let calls = counted.map_or(0, |(_, calls)| calls);
    if calls < limit {
        state.set_note(CALLS_NOTE, &(today, calls + 1))?;
    }
    Ok(calls < limit)
}

fn key(transcript: &Path) -> String {
    format!("{SESSION_NOTE}{}", transcript.display())
}
