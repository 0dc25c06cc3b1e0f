//! Whether two statements are about the same thing.

use std::collections::HashSet;

use super::lexicon::{Sense, meaning};
use super::statement::{Keys, ParsedStatement, ParsedTerm, TermClass, keys};
use crate::stance::names::Tool;

/// How the newer statement's subject lies against the older one's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SubjectMatch {
    Same,
    /// The newer leaves out some of the older one's words.
    Broader,
    /// The newer has further words.
    Narrower,
    /// Each has words that the other lacks.
    Apart,
}

/// Compares two subjects. Words for the job of `tool` add nothing: Jest is for tests anyway.
pub(super) fn fit(old: &Keys, new: &Keys, tool: Option<&str>) -> SubjectMatch {
    let job = job(tool);
    let is_job = |key: &&str| job.contains(*key);
    match (old.is_subset(new), new.is_subset(old)) {
        _ if old.symmetric_difference(new).all(is_job) => SubjectMatch::Same,
        (true, _) => SubjectMatch::Narrower,
        (_, true) => SubjectMatch::Broader,
        _ => SubjectMatch::Apart,
    }
}

/// The keys of the words for what `tool` does.
pub(super) fn job(tool: Option<&str>) -> HashSet<String> {
    let words = tool.and_then(Tool::named).into_iter().flat_map(Tool::job_words);
    words.map(|word| meaning(word).0).collect()
}

/// Whether they name different members of a group (staging and production) or different items.
pub(super) fn are_distinct(old: &ParsedStatement, new: &ParsedStatement) -> bool {
    // In "we target ES2022 now" the label is the new value.
    let ends_on_label =
        new.changed && new.core().last().is_some_and(|term| term.class == TermClass::Label);
    let is_marker = |term: &&ParsedTerm| match term.class {
        TermClass::Label => !ends_on_label,
        class => matches!(class, TermClass::Word(Sense::Subject(_))),
    };
    let unshared = |one: &ParsedStatement, other: &ParsedStatement| {
        let known = keys(&other.terms);
        let markers = one.core().filter(is_marker).filter(|term| !known.contains(&*term.key));
        markers.map(|term| term.class).collect::<HashSet<_>>()
    };
    !unshared(old, new).is_disjoint(&unshared(new, old))
}
