//! The turns of a session as a provider is shown them: redacted, then cut to size.

use std::collections::VecDeque;

use jiff::Timestamp;
use mem_core::{Redactor, printable};
use serde_json::json;

const MAX_TURNS: usize = 30;
/// About 4,000 tokens of Chinese or 3,000 of English, which suits a small local model.
const MAX_BYTES: usize = 12_000;
/// A longer message keeps this much of each end: the ask comes first, and what is left comes last.
const END_CHARS: usize = 400;

/// One message of the person's, and the model's last reply to it.
pub(super) struct Turn {
    pub(super) at: Timestamp,
    pub(super) branch: Option<String>,
    pub(super) typed: String,
    pub(super) reply: String,
}

/// The latest turns, oldest first.
#[derive(Default)]
pub(super) struct Excerpt {
    pub(super) turns: VecDeque<Turn>,
}

impl Excerpt {
    pub(super) fn typed(&mut self, typed: String, at: Timestamp, branch: Option<String>) {
        if self.turns.len() == MAX_TURNS {
            self.turns.pop_front();
        }
        self.turns.push_back(Turn { at, branch, typed, reply: String::new() });
    }

    pub(super) fn replied(&mut self, reply: String) {
        if let Some(turn) = self.turns.back_mut() {
            turn.reply = reply;
        }
    }

    pub(super) fn redact(&mut self, redactor: &Redactor) {
        for text in self.turns.iter_mut().flat_map(|turn| [&mut turn.typed, &mut turn.reply]) {
            *text = redactor.redact(&printable(text)).into_owned();
        }
    }

    /// As many of the latest turns as fit, in JSON lines, so that no reply can pass for the person.
    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        for Turn { typed, reply, .. } in self.turns.iter().rev() {
            let line = format!("{}\n", json!({"user": ends(typed), "assistant": ends(reply)}));
            if text.len() + line.len() > MAX_BYTES {
                break;
            }
            text.insert_str(0, &line);
        }
        text
    }
}

fn ends(text: &str) -> String {
    let starts = || text.char_indices().map(|(at, _)| at);
    match (starts().nth(END_CHARS), starts().nth_back(END_CHARS)) {
        (Some(head), Some(tail)) if head < tail => format!("{} … {}", &text[..head], &text[tail..]),
        _ => text.to_owned(),
    }
}
