//! Which parts of a message are the person's own sentences.

use super::pasted::OwnLines;
use super::trigger::Trigger;
use crate::language::words::pastes::INTRODUCES_QUOTE;
use crate::language::{closing_quote, is_punctuation, sentence_end, unquoted};

/// The longest sentence that is judged, in bytes. A longer one is data, unless it is a request.
const MAX_SENTENCE: usize = 3_000;

/// One sentence in the person's own voice, with its closing punctuation.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sentence<'a> {
    pub(crate) text: &'a str,
    /// The number of its line in the message.
    pub(super) line: usize,
    /// Whether its line is an item of a list.
    pub(super) listed: bool,
}

/// The sentences of `message`, without code, logs and quotations.
pub(crate) fn own_sentences(message: &str) -> Vec<Sentence<'_>> {
    let mut found = Vec::new();
    let mut lines = OwnLines::of(message);
    while let Some(line) = lines.next() {
        let mut rest = line.text;
        while !rest.is_empty() {
            let (text, tail) = rest.split_at(sentence_end(rest, unquoted(rest)));
            rest = tail.trim_start();
            let is_request = || Trigger::naming(text).is_some();
            if let Some(quoted) = introduced_quote(text).filter(|_| !is_request()) {
                if quoted.is_empty() {
                    lines.skip_quotation();
                }
                // Quotation marks show where the other voice stops. Without them it has the rest of the line.
                if quoted.starts_with(|c| closing_quote(c).is_some()) {
                    continue;
                }
                break;
            }
            if text.len() <= MAX_SENTENCE || is_request() {
                let text = text.trim_end();
                found.push(Sentence { text, line: line.number, listed: line.listed });
            }
        }
    }
    found
}

/// What follows the colon in "the README says: …".
fn introduced_quote(sentence: &str) -> Option<&str> {
    let (at, colon) = unquoted(sentence)
        .find(|&(at, c)| matches!(c, ':' | '：') && is_punctuation(sentence, at, c))?;
    let introduces = at < MAX_SENTENCE && INTRODUCES_QUOTE.found_in(&sentence[..at]);
    introduces.then(|| sentence[at + colon.len_utf8()..].trim())
}
