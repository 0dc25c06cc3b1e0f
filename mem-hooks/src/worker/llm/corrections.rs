//! Where the person lately corrected the agent, so that a review can see a habit across sessions.
//!
//! The state holds only the places. The words are read again from the transcripts, under today's rules.

use std::path::PathBuf;

use mem_store::Home;
use serde::{Deserialize, Serialize};

use super::excerpt::ends;
use super::session::{Session, is_withheld, redacted};
use crate::transcript::Voice;
use crate::worker::Error;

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
    session: &Session,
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
pub(super) fn recent(home: &Home, session: &Session) -> Result<Vec<String>, Error> {
    let mut kept: Vec<Correction> = home.state.note(&key(session))?.unwrap_or_default();
    kept.retain(|correction| correction.transcript != session.transcript);
    let (mut lines, mut cx) = (Vec::new(), session.cx.clone());
    for run in kept.chunk_by(|one, next| one.transcript == next.transcript) {
        let Correction { transcript, session, .. } = &run[0];
        let Ok(voice) = Voice::read(transcript) else { continue };
        cx.session = Some(session.clone());
        for Correction { turn, .. } in run {
            let said = voice.said.iter().filter(|(number, _)| number == turn);
            let said =
                redacted(home, &said.map(|(_, words)| &**words).collect::<Vec<_>>().join("\n"));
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

fn key(session: &Session) -> String {
    format!("{NOTE}{}", session.cx.project.as_ref().map_or("", |project| project.id.as_str()))
}
