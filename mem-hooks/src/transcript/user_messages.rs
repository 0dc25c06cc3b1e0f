//! What the person has said in one session, and what only passes for it.

use std::io;

use super::{Activity, TurnEntry};

#[derive(Debug, Default)]
pub(crate) struct UserMessages {
    /// Each message and response with its turn, oldest first.
    pub(crate) said: Vec<(u32, String)>,
    /// The prompts that the model scheduled.
    pub(crate) scheduled: Vec<String>,
    /// Whether the client is about to send a prompt that any session may have scheduled.
    pub(crate) is_schedule_firing: bool,
}

impl UserMessages {
    /// Those of a transcript as it was `opened`. A missing one has none.
    pub(crate) fn read(
        opened: io::Result<impl Iterator<Item = io::Result<TurnEntry>>>,
    ) -> io::Result<Self> {
        match opened {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            entries => Self::among(entries?),
        }
    }

    pub(crate) fn among(entries: impl Iterator<Item = io::Result<TurnEntry>>) -> io::Result<Self> {
        let (mut said, mut scheduled) = (Vec::new(), Vec::new());
        for entry in entries {
            let TurnEntry { turn, activity, .. } = entry?;
            let turn = turn.unwrap_or_default();
            match activity {
                Activity::Typed(words) => said.push((turn, words)),
                Activity::Responded(responses) => {
                    said.extend(responses.into_iter().map(|response| (turn, response.words)));
                }
                Activity::Scheduled(prompt) => scheduled.push(prompt),
                _ => {}
            }
        }
        Ok(Self { said, scheduled, is_schedule_firing: false })
    }

    /// The turn that is under way: 0 before the first.
    pub(crate) fn turn(&self) -> u32 {
        self.said.last().map_or(0, |(turn, _)| *turn)
    }

    pub(crate) fn in_turn(&self, number: u32) -> impl Iterator<Item = &str> {
        self.said.iter().filter(move |(turn, _)| *turn == number).map(|(_, words)| &**words)
    }

    /// Whether the model wrote `prompt`, to be sent in the person's place.
    pub(crate) fn is_scheduled(&self, prompt: &str) -> bool {
        self.is_schedule_firing || self.scheduled.iter().any(|known| known.trim() == prompt.trim())
    }
}
