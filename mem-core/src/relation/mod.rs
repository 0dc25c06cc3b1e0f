//! How a new statement stands to an older one: it restates it, replaces it, or neither.
//!
//! Cosine cannot decide this, since "30 s" and "60 s" look alike to a model. It only helps to
//! choose which undecided pairs are worth a review.

mod evidence;
mod glossary;
mod likeness;
mod numbers;
mod parse;
mod statement;
mod subject;
#[cfg(test)]
mod tests;

use evidence::{Evidence, Reading};

use crate::stance::leanings;

/// What a new statement means for an older one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    /// It adds nothing to the older one.
    Restates,
    /// It makes the older one untrue.
    Replaces(Evidence),
    /// It probably repeats or contradicts the older one; keep both and ask.
    Unclear,
    /// Both can stand.
    Unrelated,
}

/// Relates two statements of the same scope, in English, Chinese or both.
///
/// `cosine` is their similarity under the built-in model, if that is at hand. Retiring a true
/// memory is the worst error, so anything short of clear evidence is at most [`Relation::Unclear`].
pub(crate) fn relate(old: &str, new: &str, cosine: Option<f32>) -> Relation {
    if old.split_whitespace().eq(new.split_whitespace()) {
        return Relation::Restates;
    }
    let [old, new] =
        [old, new].map(|text| Reading { statement: parse::parse(text), leanings: leanings(text) });
    if subject::are_distinct(&old.statement, &new.statement) {
        Relation::Unrelated
    } else if likeness::restates(&old.statement, &new.statement) {
        Relation::Restates
    } else if let Some(evidence) = evidence::evidence(&old, &new) {
        Relation::Replaces(evidence)
    } else if likeness::resembles(&old.statement, &new.statement, cosine) {
        Relation::Unclear
    } else {
        Relation::Unrelated
    }
}
