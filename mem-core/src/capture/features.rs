//! The numbers that describe a claim to the classifier: its meaning, its cues, its setting and its words.

use super::claim::Claim;
use super::intent::{is_task, opens_with_order};
use crate::Embedding;
use crate::language::words::features::{
    CONTRASTS, ERRANDS, EVERYWHERE, FROM_NOW_ON, GENERALISES, GIVES_REASON, HEARSAY, HEDGES, LOCAL,
    OPENS_WITH_PRONOUN, PERSONAL, POINTS, SETTLED, TROUBLE,
};
use crate::language::words::intent::{NEWS, PASSING, STANDING};
use crate::language::words::statements::{DECIDES, PRESCRIBES};
use crate::language::{Phrases, Term, clause_starts, fold, is_han, without_quotations, word_count};

const MEANING: usize = 384;
const SIGNS: usize = CUES.len() + 16;
/// Words and pairs of words are hashed into this many features.
const BUCKETS: usize = 4096;
/// How many features there are.
pub const WIDTH: usize = MEANING + SIGNS + BUCKETS;

/// The scales set how freely training may lean on each group. Cross-validation chose them.
const MEANING_SCALE: f32 = 2.5;
const SIGN_SCALE: f32 = 0.5;
const WORDS_SCALE: f32 = 1.2;

const CUES: [Phrases; 18] = [
    STANDING,
    PASSING,
    DECIDES,
    PRESCRIBES,
    EVERYWHERE,
    PERSONAL,
    LOCAL,
    NEWS,
    HEDGES,
    HEARSAY,
    TROUBLE,
    FROM_NOW_ON,
    GIVES_REASON,
    CONTRASTS,
    POINTS,
    GENERALISES,
    OPENS_WITH_PRONOUN,
    ERRANDS,
];

/// The features of `claim` that are not zero, each with its index.
pub fn features(claim: &Claim<'_>, meaning: &Embedding) -> Vec<(usize, f32)> {
    let meaning =
        meaning.values().iter().take(MEANING).map(|value| value * MEANING_SCALE).enumerate();
    let folded = fold(&without_quotations(claim.text));
    let signs = signs(claim, &folded).enumerate().filter(|&(_, present)| present);
    let buckets = buckets(&folded);
    let share = WORDS_SCALE / (buckets.len() as f32).sqrt();
    meaning
        .chain(signs.map(|(index, _)| (MEANING + index, SIGN_SCALE)))
        .chain(buckets.into_iter().map(|bucket| (MEANING + SIGNS + bucket, share)))
        .collect()
}

/// Whether `text` has a cue that seldom misleads, and none that casts doubt on it.
fn is_plainly_lasting(text: &str) -> bool {
    [FROM_NOW_ON, SETTLED, EVERYWHERE].iter().any(|cues| cues.found_in(text))
        && ![PASSING, HEDGES, HEARSAY, TROUBLE].iter().any(|cues| cues.found_in(text))
}

fn signs(claim: &Claim<'_>, folded: &str) -> impl Iterator<Item = bool> {
    let (context, words) = (claim.context, word_count(claim.text));
    let others: [bool; SIGNS - CUES.len()] = [
        // Always present, so its weight is the intercept.
        true,
        claim.text.contains(is_han),
        is_task(claim.text),
        opens_with_order(claim.text),
        clause_starts(claim.text)
            .into_iter()
            .skip(1)
            .any(|start| opens_with_order(&claim.text[start..])),
        is_plainly_lasting(folded),
        words < 5,
        words < 8,
        words > 14,
        context.corrects,
        context.insists,
        context.aside,
        context.before_question,
        context.before_task,
        context.after_task,
        context.after_passing,
    ];
    others.into_iter().chain(CUES.map(|cues| cues.found_in(folded)))
}

/// The buckets of each word and each pair of neighbours, where a Chinese character is a word.
fn buckets(folded: &str) -> Vec<usize> {
    let runs = folded.split(|c: char| !c.is_alphanumeric() && c != '\'');
    let words = runs.flat_map(|run| run.split_inclusive(is_han)).flat_map(|piece| {
        let (latin, han) = piece.split_at(piece.find(is_han).unwrap_or(piece.len()));
        [latin, han]
    });
    let mut buckets = Vec::new();
    let mut previous = "";
    for word in words.filter(|word| !word.is_empty()) {
        buckets.extend([bucket(word), bucket(&format!("{previous} {word}"))]);
        previous = word;
    }
    buckets.sort_unstable();
    buckets.dedup();
    buckets
}

fn bucket(words: &str) -> usize {
    let Term(hash) = Term::of(words);
    (hash ^ (hash >> 16)) as usize % BUCKETS
}
