//! The terms of a query, each with how much it counts.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

use super::terms::{each_word, is_stop_char};
use super::words::keywords;
use super::{Term, Terms};

/// Words such as "again" and 帮我 are rare among memories, so their frequency there overrates them.
const EVERYDAY_WEIGHT: f32 = 0.2;

static EVERYDAY: LazyLock<HashSet<Cow<'static, str>>> = LazyLock::new(|| {
    let stemmer = Stemmer::create(Algorithm::English);
    keywords::EVERYDAY
        .iter()
        .map(|word| if word.is_ascii() { stemmer.stem(word) } else { word.into() })
        .collect()
});

/// The distinct terms of a query, and a weight for each.
#[derive(Debug)]
pub(crate) struct Keywords {
    pub(crate) terms: Vec<Term>,
    pub(crate) weights: Vec<f32>,
}

impl Keywords {
    pub(crate) fn of(text: &str) -> Self {
        let mut weighted = BTreeMap::new();
        each_word(text, |word| {
            let weight = || if is_everyday(word) { EVERYDAY_WEIGHT } else { 1.0 };
            weighted.entry(Term::of(word)).or_insert_with(weight);
        });
        let (terms, weights) = weighted.into_iter().unzip();
        Self { terms, weights }
    }

    /// Whether the query names anything, as "ok, try again" does not.
    pub(crate) fn has_subject(&self) -> bool {
        self.distinctive().next().is_some()
    }

    /// Whether it names anything that `other` does not.
    pub(crate) fn has_subject_beyond(&self, other: &Self) -> bool {
        self.distinctive().any(|term| !other.terms.contains(&term))
    }

    /// Whether the query has a subject, and `text` has every word of it.
    pub(crate) fn are_all_in(&self, text: &str) -> bool {
        let terms = Terms::of(text);
        self.has_subject() && self.distinctive().all(|term| terms.count(term) > 0)
    }

    /// The share of the distinctive terms of the shorter of two texts that the other has too.
    pub(crate) fn overlap(&self, other: &Self) -> f32 {
        let [ours, theirs] =
            [self, other].map(|keywords| HashSet::<Term>::from_iter(keywords.distinctive()));
        ours.intersection(&theirs).count() as f32 / ours.len().min(theirs.len()).max(1) as f32
    }

    fn distinctive(&self) -> impl Iterator<Item = Term> {
        let weighted = self.terms.iter().zip(&self.weights);
        weighted.filter(|&(_, &weight)| weight > EVERYDAY_WEIGHT).map(|(&term, _)| term)
    }
}

/// A pair of characters with a particle in it is seldom a word at all.
fn is_everyday(word: &str) -> bool {
    let is_common = |c: char| !c.is_ascii() && EVERYDAY.contains(&*c.encode_utf8(&mut [0; 4]));
    EVERYDAY.contains(word) || word.chars().all(is_common) || word.chars().any(is_stop_char)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chatter_has_no_subject() {
        for text in
            ["ok", "Thanks!", "why?", "hmm, try again", "继续", "好的，谢谢", "还是不行", ""]
        {
            assert!(!Keywords::of(text).has_subject(), "{text}");
        }
        for text in ["deploy", "try pnpm again", "继续部署", "E-2207", "сборка"] {
            assert!(Keywords::of(text).has_subject(), "{text}");
        }
    }

    #[test]
    fn a_whole_match_needs_every_word_but_the_everyday_ones() {
        let text = "Backups are kept for 35 days.";
        assert!(Keywords::of("how long are the old backups kept?").are_all_in(text));
        assert!(!Keywords::of("are backups encrypted?").are_all_in(text));
        assert!(!Keywords::of("days").are_all_in(text));
    }
}
