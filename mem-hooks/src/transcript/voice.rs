//! All that the person has said in a session, read fast enough for a hook.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use memchr::memmem;

use super::tools::REFUSAL_WORDS;
use super::{Event, Position, Reader};

/// The client's note that a schedule has fired is among the last few lines.
const TAIL_BYTES: u64 = 16 << 10;

/// What the person said in one session, and what only passes for it.
#[derive(Debug, Default)]
pub(crate) struct Voice {
    /// Each message and answer with its turn, oldest first.
    pub(crate) said: Vec<(u32, String)>,
    /// The prompts that the model scheduled.
    scheduled: Vec<String>,
    /// Whether the client is about to send a prompt that any session may have scheduled.
    is_firing: bool,
}

impl Voice {
    /// A session has no transcript until its first prompt has been taken.
    pub(crate) fn read(transcript: &Path) -> io::Result<Self> {
        let mut voice = Self::default();
        let reader = match Reader::open(transcript, &Position::default()) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(voice),
            opened => Reader { sieve: may_matter, ..opened? },
        };
        voice.is_firing = ends_in_firing(transcript)?;
        for entry in reader {
            let entry = entry?;
            let turn = entry.turn.unwrap_or_default();
            match entry.event {
                Event::Typed(words) => voice.said.push((turn, words)),
                Event::Answered(answers) => {
                    voice.said.extend(answers.into_iter().map(|answer| (turn, answer.words)));
                }
                Event::Scheduled(prompt) => voice.scheduled.push(prompt),
                _ => {}
            }
        }
        Ok(voice)
    }

    /// The turn that is under way: 0 before the first.
    pub(crate) fn turn(&self) -> u32 {
        self.said.last().map_or(0, |(turn, _)| *turn)
    }

    /// Whether the model wrote `prompt`, to be sent in the person's place.
    pub(crate) fn is_scheduled(&self, prompt: &str) -> bool {
        self.is_firing || self.scheduled.iter().any(|scheduled| scheduled.trim() == prompt.trim())
    }
}

/// The client notes that a schedule has fired before the hook runs, and records its prompt after.
fn ends_in_firing(transcript: &Path) -> io::Result<bool> {
    let (mut file, mut tail) = (File::open(transcript)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    file.read_to_end(&mut tail)?;
    Ok(memmem::rfind(&tail, br#""scheduled_task_fire""#) > memmem::rfind(&tail, br#""role""#))
}

/// Nearly all of a transcript's bytes are tool output and progress, which are passed over unparsed.
fn may_matter(line: &[u8]) -> bool {
    let has = |text: &str| memmem::find(line, text.as_bytes()).is_some();
    if has(r#""tool_use_id""#) {
        return has(REFUSAL_WORDS) || has(r#""answers""#);
    }
    !has(r#""assistant""#) || has(r#""tool_use""#)
}
