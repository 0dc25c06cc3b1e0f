//! Whether two statements say the same, or come close enough for a person to look.

use std::collections::HashSet;
use std::hash::Hash;

use super::statement::{Class, Part, Place, Role, Statement, Term, keys, linked_alike};
use super::subject::{Fit, fit};
use crate::stance::names::rivals;
use crate::stance::pieces::{Shape, is_han, pieces};

/// The cosine from which a pair is worth a look. About two in a thousand pairs of one project's
/// unrelated memories reach it.
const CLOSE: f32 = 0.74;

/// The same when the newer announces a change, or the two have values that clash.
const NEAR: f32 = 0.68;

/// The shares of common words that stand in for those cosines without the model.
const CLOSE_OVERLAP: f32 = 0.45;
const NEAR_OVERLAP: f32 = 0.3;

/// Below this share of common words, two clashing values are a coincidence.
const SOME_OVERLAP: f32 = 0.2;

/// The share of common word pairs from which two texts are the same sentence frame.
const SAME_FRAME: f32 = 0.36;

/// The most values of a statement that are set against those of another.
const MOST_VALUES: usize = 16;

/// Whether `new` makes the first claim of `old` and nothing that `old` does not.
pub(super) fn restates(old: &Statement, new: &Statement) -> bool {
    fn claims<'s>(terms: impl Iterator<Item = &'s Term<'s>>) -> HashSet<(&'s str, bool)> {
        terms.map(|term| (term.key.as_str(), term.role == Role::Affirmed)).collect()
    }
    let says = claims(new.terms.iter());
    !says.is_empty()
        && says.is_subset(&claims(old.terms.iter()))
        && claims(old.terms.iter().filter(|term| term.part == Part::Core)).is_subset(&says)
        && keys(new.core()).is_subset(&keys(old.core()))
        && (old.doubtful, old.additive) == (new.doubtful, new.additive)
        && linked_alike(old, new)
// Terms do not keep the direction of a change: "upgraded", "downgraded".
&& (!new.changed || frame(old) == frame(new))
}

/// Whether they probably repeat or contradict each other.
pub(super) fn resembles(old: &Statement, new: &Statement, cosine: Option<f32>) -> bool {
    let overlap = dice(&words(old), &words(new));
    let close = cosine.map_or(overlap >= CLOSE_OVERLAP, |cosine| cosine >= CLOSE);
    let near = cosine.map_or(overlap >= NEAR_OVERLAP, |cosine| cosine >= NEAR);
    let contested = contests(old, new);
    let conflicts = contested || new.changed;
    let (was, is) = (subject(old, conflicts), subject(new, conflicts));
    let related = overlap >= SOME_OVERLAP;
    if fit(&keys(was.iter().copied()), &keys(is.iter().copied()), None) != Fit::Apart {
        return close || (contested && related) || (conflicts && near);
    }
    let leads_alone =
        |subject: &[&Term], other: &Statement| !keys(&other.terms).contains(&*subject[0].key);
    let other_lead = leads_alone(&was, new) && leads_alone(&is, old);
    // A paraphrase changes the sentence's frame, while a parallel fact keeps it and fills it anew:
    // "images: at most 5 MB", "videos: at most 200 MB".
    let same_frame = dice(&frame(old), &frame(new)) >= SAME_FRAME;
    let same_noun = was.get(1).zip(is.get(1)).is_some_and(|(was, is)| was.key == is.key);
    let parallel = if other_lead { same_frame || same_noun } else { same_frame && !conflicts };
    (close || (conflicts && near && related)) && !parallel
}

/// What a statement is about. Its tools are part of that, unless they may be the point of conflict.
fn subject<'s, 'a>(statement: &'s Statement<'a>, conflicts: bool) -> Vec<&'s Term<'a>> {
    let is_subject = |term: &&Term| {
        !term.is_value()
            || (term.place == Place::Loose && term.role == Role::Affirmed)
            || (!conflicts && (term.class == Class::Tool || term.role == Role::Denied))
    };
    statement.core().filter(is_subject).collect()
}

/// Whether `new` turns against a value of `old`, or has another of the same sort.
fn contests(old: &Statement, new: &Statement) -> bool {
    let clashes = |was: &Term, is: &Term| match was.class {
        _ if was.key == is.key => (was.role == Role::Affirmed) != (is.role == Role::Affirmed),
        _ if was.role != Role::Affirmed || is.role != Role::Affirmed => false,
        Class::Tool => rivals(was.text, is.text),
        class => class.is_comparable(is.class),
    };
    values(old).any(|was| values(new).any(|is| clashes(was, is)))
}

fn values<'s, 'a>(statement: &'s Statement<'a>) -> impl Iterator<Item = &'s Term<'a>> {
    statement.claimed().filter(|term| term.is_value()).take(MOST_VALUES)
}

/// Each pair of neighbouring words as written, with values blanked and the two ends marked.
fn frame(statement: &Statement) -> HashSet<[String; 2]> {
    let values: HashSet<_> =
        values(statement).flat_map(|t| pieces(t.text)).map(|p| p.text).collect();
    let mut words = vec![String::new()];
    for piece in pieces(statement.text)
        .iter()
        .filter(|piece| !matches!(piece.shape, Shape::Stop | Shape::Comma))
    {
        words.push(if values.contains(piece.text) {
            "#".to_owned()
        } else {
            piece.text.to_lowercase()
        });
    }
    words.retain(|word| word != "the" && word != "now");
    words.push(String::new());
    words.dedup();
    words.windows(2).map(|pair| [pair[0].clone(), pair[1].clone()]).collect()
}

/// The keys of its terms, with unlisted Chinese as single characters.
fn words<'s>(statement: &'s Statement) -> HashSet<&'s str> {
    statement.claimed().flat_map(|term| term.key.split_inclusive(is_han)).collect()
}

fn dice<T: Eq + Hash>(one: &HashSet<T>, other: &HashSet<T>) -> f32 {
    2.0 * one.intersection(other).count() as f32 / (one.len() + other.len()).max(1) as f32
}
