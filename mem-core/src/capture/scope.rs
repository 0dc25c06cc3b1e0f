//! Whether some words say that they hold in every project.

use crate::language::words::scope::{EVERY_PROJECT, HOLDS_THERE, OUTRIGHT, PROJECTS, WITHIN};
use crate::language::{is_pause, without_quotations};

/// Whether `words` say that they hold in all of the person's projects.
pub(crate) fn holds_everywhere(words: &str) -> bool {
    let words = without_quotations(words);
    let text = words.as_str();
    let as_place = text
        .char_indices()
        .filter_map(|(at, _)| EVERY_PROJECT.after(&text[at..]))
        .any(|rest| rest.is_empty() || rest.starts_with(is_pause) || HOLDS_THERE.opens(rest));
    OUTRIGHT.found_in(&words)
        || ((as_place || PROJECTS.found_in(&words)) && !WITHIN.found_in(&words))
}
