//! What a request to remember leaves unsaved, so that the person can be told.

use super::request::requests;
use super::sentence::own_sentences;
use super::trigger::{Trigger, may_occur_in};
use crate::language::{ends_in_colon, fence, list_item, trim};

/// A part of a request that is not saved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Omission {
    /// The person's words.
    pub text: String,
    /// Why they are not saved.
    pub why: OmissionReason,
}

/// Why a part of a request is not saved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OmissionReason {
    /// It holds for this task or day only.
    Passing,
    /// It reads as a task or a question.
    Task,
    /// It says too little on its own.
    TooShort,
    /// The message has more rules than are saved at once.
    TooMany,
    /// It stands in pasted or quoted text.
    Pasted,
}

/// What `message` seems to ask to have remembered, and [`requested`](super::requested) does not give.
pub fn left_out(message: &str) -> Vec<Omission> {
    if !may_occur_in(message) {
        return Vec::new();
    }
    let sentences = own_sentences(message);
    let requests = requests(message, &sentences);
    let mut in_code = false;
    // Telling a paste from the person's own words can go wrong, except where a fence marks it.
    let pasted = message.lines().enumerate().find_map(|(number, line)| {
        in_code ^= fence(line).is_some();
        let line = list_item(line.trim()).unwrap_or(line.trim());
        let is_read = sentences.binary_search_by_key(&number, |sentence| sentence.line).is_ok()
            || requests.iter().any(|request| request.lines.contains(&number));
        let asks = |trigger: Trigger<'_>| {
            trigger.is_explicit() && (!trigger.rest.is_empty() || ends_in_colon(line))
        };
        (!in_code && !is_read && Trigger::opening(line).is_some_and(asks))
            .then(|| Omission { text: trim(line).to_owned(), why: OmissionReason::Pasted })
    });
    requests.into_iter().flat_map(|request| request.omitted).chain(pasted).collect()
}
