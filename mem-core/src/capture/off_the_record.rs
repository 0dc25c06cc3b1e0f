//! Whether the person asks that a message not be remembered.

use super::own_sentences;
use crate::language::words::requests::{
    AFTER_OFF_THE_RECORD, BEFORE_OFF_THE_RECORD, OFF_THE_RECORD, OPENS_OFF_THE_RECORD,
};
use crate::language::{clause_starts, trim, unquoted};

/// Whether `message` asks not to be remembered, so that no model may draw on it either.
///
/// The request must be a clause of its own, in the person's voice: "don't save this file" is a task.
pub fn is_off_the_record(message: &str) -> bool {
    OFF_THE_RECORD.found_in(message)
        && own_sentences(message).iter().any(|sentence| {
            let own: String = unquoted(sentence.text).map(|(_, c)| c).collect();
            let starts = clause_starts(&own);
            let ends = starts.iter().copied().skip(1).chain([own.len()]);
            let mut clauses = starts.iter().zip(ends).map(|(&start, end)| &own[start..end]);
            OPENS_OFF_THE_RECORD.opens(&own) || clauses.any(is_request)
        })
}

fn is_request(clause: &str) -> bool {
    let clause = trim(clause.trim_matches(|c: char| !c.is_alphanumeric()));
    OFF_THE_RECORD
        .before(AFTER_OFF_THE_RECORD.trim_end(clause))
        .is_some_and(|before| before.is_empty() || BEFORE_OFF_THE_RECORD.closes(before))
}
