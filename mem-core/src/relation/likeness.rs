//! Whether two statements come close enough for a person to look.

use std::collections::HashSet;
use std::hash::Hash;

use super::statement::{
    ParsedStatement, ParsedTerm, Polarity, Position, TermClass, keys, linked_alike,
};
use super::subject::{SubjectMatch, fit};
use crate::language::{is_cjk, tokens};
use crate::stance::names::compete;

/// The likeness from which a pair is worth a look: its cosine, adjusted as below. About three in a
/// thousand pairs of one project's unrelated memories reach it.
const CLOSE: f32 = 0.77;

/// From this cosine, one word is all that differs, and it may be the opposite one.
pub(crate) const ALL_BUT_EQUAL: f32 = 0.9;

/// What it adds to have all words in common. Notes of one trade have high cosines without them.
const COMMON_WORDS: f32 = 0.2;

/// What an announced change or a clash of values adds; twice this if the subject is the same.
const DISSENT: f32 = 0.06;

/// What it takes away that each opens with a word that the other lacks.
const OTHER_LEAD: f32 = 0.04;

/// Two statements of at most this many terms make one claim each, so their cosine counts alone.
const SHORT_TERMS: usize = 6;
const CLOSE_IF_SHORT: f32 = 0.73;

/// The share of common word pairs from which two texts are the same sentence frame.
const SAME_FRAME: f32 = 0.36;

/// The most values of a statement that are set against those of another.
const MOST_VALUES: usize = 16;

/// Whether nothing shows a change: `new` announces none, and brings no other word or negation.
pub(super) fn agrees(old: &ParsedStatement, new: &ParsedStatement) -> bool {
    fn claims<'s>(statement: &'s ParsedStatement) -> HashSet<(&'s str, bool)> {
        statement.terms.iter().map(|term| (&*term.key, term.is_affirmed())).collect()
    }
    (!new.changed || old.changed) && claims(new).is_subset(&claims(old)) && linked_alike(old, new)
}

/// Whether they probably repeat or contradict each other.
pub(super) fn resembles(old: &ParsedStatement, new: &ParsedStatement, cosine: Option<f32>) -> bool {
    let overlap = dice(&words(old), &words(new));
    // Without the model, the share of common words stands in for it.
    let cosine = cosine.unwrap_or(0.55 + 0.3 * overlap);
    let dissents = new.changed || contests(old, new);
    let (was, is) = (subject(old, dissents), subject(new, dissents));
    let is_apart =
        fit(&keys(was.iter().copied()), &keys(is.iter().copied()), None) == SubjectMatch::Apart;
    let leads_alone = |subject: &[&ParsedTerm], other: &ParsedStatement| {
        !keys(&other.terms).contains(&*subject[0].key)
    };
    let other_lead = is_apart && leads_alone(&was, new) && leads_alone(&is, old);
    // A paraphrase changes the sentence's frame, while a parallel fact keeps it and fills it anew:
    // "images: at most 5 MB", "videos: at most 200 MB".
    let is_parallel =
        is_apart && (other_lead || !dissents) && dice(&frame(old), &frame(new)) >= SAME_FRAME;

    let mut likeness = cosine + COMMON_WORDS * overlap;
    if dissents && !keys(old.core()).is_disjoint(&keys(new.claimed())) {
        likeness += if is_apart { DISSENT } else { 2.0 * DISSENT };
    }
    if other_lead {
        likeness -= OTHER_LEAD;
    }
    let is_short = old.terms.len().max(new.terms.len()) <= SHORT_TERMS;
    let is_close = likeness >= CLOSE || (is_short && cosine >= CLOSE_IF_SHORT);
    cosine >= ALL_BUT_EQUAL || (is_close && !is_parallel)
}

/// What a statement is about. Its tools are part of that, unless they may be the point of conflict.
fn subject<'s, 'a>(statement: &'s ParsedStatement<'a>, conflicts: bool) -> Vec<&'s ParsedTerm<'a>> {
    let is_subject = |term: &&ParsedTerm| {
        !term.is_value()
            || (term.position == Position::Loose && term.is_affirmed())
            || (!conflicts && (term.class == TermClass::Tool || term.polarity == Polarity::Denied))
    };
    statement.core().filter(is_subject).collect()
}

/// Whether `new` turns against a value of `old`, or has another of the same sort.
fn contests(old: &ParsedStatement, new: &ParsedStatement) -> bool {
    let clashes = |was: &ParsedTerm, is: &ParsedTerm| match was.class {
        _ if was.key == is.key => was.is_affirmed() != is.is_affirmed(),
        _ if !was.is_affirmed() || !is.is_affirmed() => false,
        TermClass::Tool => compete(was.text, is.text),
        class => class.is_comparable(is.class),
    };
    values(old).any(|was| values(new).any(|is| clashes(was, is)))
}

fn values<'s, 'a>(statement: &'s ParsedStatement<'a>) -> impl Iterator<Item = &'s ParsedTerm<'a>> {
    statement.claimed().filter(|term| term.is_value()).take(MOST_VALUES)
}

/// Each pair of neighbouring words as written, with values blanked and the two ends marked.
fn frame(statement: &ParsedStatement) -> HashSet<[String; 2]> {
    let values: HashSet<_> =
        values(statement).flat_map(|term| tokens(term.text)).map(|token| token.text).collect();
    let mut words = vec![String::new()];
    for token in tokens(statement.text).iter().filter(|token| !token.is_punctuation()) {
        let word = if values.contains(token.text) { "#" } else { token.text };
        words.push(word.to_lowercase());
    }
    words.retain(|word| word != "the" && word != "now");
    words.push(String::new());
    words.dedup();
    words.windows(2).map(|pair| [pair[0].clone(), pair[1].clone()]).collect()
}

/// The keys of its terms, with unlisted Chinese as single characters.
fn words<'s>(statement: &'s ParsedStatement) -> HashSet<&'s str> {
    statement.claimed().flat_map(|term| term.key.split_inclusive(is_cjk)).collect()
}

fn dice<T: Eq + Hash>(one: &HashSet<T>, other: &HashSet<T>) -> f32 {
    2.0 * one.intersection(other).count() as f32 / (one.len() + other.len()).max(1) as f32
}
