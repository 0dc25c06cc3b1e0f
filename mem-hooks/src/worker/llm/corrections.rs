//! Where the person lately corrected the agent, so that a review can see a habit across sessions.
//!
//! The state holds only the places. The words are read again from the transcripts, under today's rules.

use std::path::PathBuf;

use mem_store::Home;
use serde::{Deserialize, Serialize};

use super::consent::may_send;
use super::conversation::{Conversation, is_withheld};
use super::excerpt::ends;
use crate::clients::format_of;
use crate::worker::Error;
use crate::worker::redaction::redacted;

const NOTE: &str = "corrected:";
const KEPT: usize = 10;
const BYTES: usize = 240;

#[derive(PartialEq, Serialize, Deserialize)]
struct Correction {
    transcript: PathBuf,
    session: String,
    turn: u32,
}

pub(super) fn note(
    home: &Home,
    session: &Conversation,
    turns: impl Iterator<Item = u32>,
) -> Result<(), Error> {
    let mut kept: Vec<Correction> = home.state.note(&key(session))?.unwrap_or_default();
    for turn in turns {
        let id = session.cx.session.clone().unwrap_or_default();
        let correction = Correction { transcript: session.transcript.clone(), session: id, turn };
        kept.retain(|earlier| *earlier != correction);
        kept.insert(0, correction);
    }
    kept.truncate(KEPT);
    Ok(home.state.set_note(&key(session), &kept)?)
}

/// Those of the project's other sessions, newest first, each as a JSON string.
pub(super) fn recent(home: &Home, session: &Conversation) -> Result<Vec<String>, Error> {
    let mut kept: Vec<Correction> = home.state.note(&key(session))?.unwrap_or_default();
    kept.retain(|correction| correction.transcript != session.transcript);
    kept.retain(|correction| may_send(&home.config.summary, &correction.transcript));
    let (mut lines, mut cx) = (Vec::new(), session.cx.clone());
    for run in kept.chunk_by(|one, next| one.transcript == next.transcript) {
        let Correction { transcript, session, .. } = &run[0];
        let Ok(messages) = format_of(transcript).user_messages(transcript) else { continue };
        cx.session = Some(session.clone());
        for Correction { turn, .. } in run {
            let said = redacted(home, &Vec::from_iter(messages.in_turn(*turn)).join("\n"));
            if !said.is_empty()
                && !home.engine.is_excluded(session)?
                && !is_withheld(home, &cx, *turn, &said)?
            {
                lines.push(serde_json::Value::from(ends(&said, BYTES)).to_string());
            }
        }
    }
    Ok(lines)
}

fn key(session: &Conversation) -> String {
    format!("{NOTE}{}", session.cx.project.as_ref().map_or("", |project| project.id.as_str()))
}
