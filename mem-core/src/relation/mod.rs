//! How a new statement stands to an older one: it repeats it, replaces it, or neither.
//!
//! Cosine cannot decide this, since "30 s" and "60 s" look alike to a model. It only helps to
//! choose which undecided pairs are worth a review.

mod evidence;
mod lexicon;
mod likeness;
mod numbers;
mod parse;
mod repeat;
mod statement;
mod subject;
#[cfg(test)]
mod tests;

use evidence::{Analysis, Evidence};
pub(crate) use likeness::ALL_BUT_EQUAL;
pub(crate) use repeat::repeats;

use crate::language::canonical;
use crate::stance::name_stances;

/// What a new statement means for an older one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    /// It has the same words.
    Repeats,
    /// It makes the older one untrue.
    Replaces(Evidence),
    /// It may change the older one; keep both and ask.
    Conflicts,
    /// It seems to say the same in other words, which only a reader can be sure of; keep both and ask.
    Rewords,
    /// Both can stand.
    Unrelated,
}

/// Whether `text` says that something has changed: "we moved to …", "换成 …".
pub(crate) fn announces_change(text: &str) -> bool {
    parse::parse(text).changed
}

/// Relates two statements of the same scope, in English, Chinese or both.
///
/// `cosine` is their similarity under the built-in model, if that is at hand. Retiring a true
/// memory is the worst error, so anything short of clear evidence is at most [`Relation::Conflicts`].
pub(crate) fn relate(old: &str, new: &str, cosine: Option<f32>) -> Relation {
    if repeats(old, new) {
        return Relation::Repeats;
    }
    if canonical(old) == canonical(new) {
        return Relation::Conflicts;
    }
    let [old, new] = [old, new]
        .map(|text| Analysis { statement: parse::parse(text), name_stances: name_stances(text) });
    if subject::are_distinct(&old.statement, &new.statement) {
        Relation::Unrelated
    } else if let Some(evidence) = evidence::evidence(&old, &new) {
        Relation::Replaces(evidence)
    } else if !likeness::resembles(&old.statement, &new.statement, cosine) {
        Relation::Unrelated
    } else if likeness::agrees(&old.statement, &new.statement) {
        Relation::Rewords
    } else {
        Relation::Conflicts
    }
}
