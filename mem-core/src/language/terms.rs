//! The keywords of a text: stems, identifiers whole and split, CJK characters and pairs, and the
//! English for Chinese developer terms.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use super::words::keywords::{STOP_CHARS, STOP_WORDS};
use super::{is_cjk, translations};

/// Every word of every text is looked up here, so these are worth a table.
static STOPS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| STOP_WORDS.iter().chain(STOP_CHARS.iter()).collect());
/// What may join the parts of an identifier, a path or a version.
const JOINERS: &[char] = &['_', '-', '.', '/'];

/// One keyword, as a hash, so that no index holds the words of an erased memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub u32);

impl Term {
    /// FNV-1a, which is fixed for good, unlike the standard library's hasher.
    pub(crate) fn of(word: &str) -> Self {
        Self(const_fnv1a_hash::fnv1a_hash_str_32(word))
    }
}

/// The keywords of a text, each with how often it occurs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Terms(BTreeMap<Term, u8>);

impl Terms {
    #[doc(hidden)]
    pub fn of(text: &str) -> Self {
        let mut terms = BTreeMap::new();
        each_word(text, |word| {
            let count: &mut u8 = terms.entry(Term::of(word)).or_default();
            *count = count.saturating_add(1);
        });
        Self(terms)
    }

    /// Adds, once each, the terms of `text` that are missing.
    pub(crate) fn with_words_of(mut self, text: &str) -> Self {
        each_word(text, |word| {
            self.0.entry(Term::of(word)).or_insert(1);
        });
        self
    }

    /// Each distinct term with its count, in order.
    pub fn iter(&self) -> impl Iterator<Item = (Term, u8)> {
        self.0.iter().map(|(&term, &count)| (term, count))
    }

    /// How often `term` occurs.
    pub fn count(&self, term: Term) -> u8 {
        self.0.get(&term).copied().unwrap_or(0)
    }

    /// The length of the text, in terms.
    pub fn length(&self) -> u32 {
        self.0.values().map(|&count| u32::from(count)).sum()
    }
}

/// Tells `each` the spelling of every keyword in `text`.
pub(super) fn each_word(text: &str, mut each: impl FnMut(&str)) {
    let stemmer = Stemmer::create(Algorithm::English);
    let chars: Vec<char> = text.nfkc().collect();
    let mut english = BTreeSet::new();
    for run in chars.chunk_by(|a, b| is_cjk(*a) == is_cjk(*b)) {
        if is_cjk(run[0]) {
            let grams = run.chunks(1).chain(run.windows(2));
            grams
                .filter(|gram| !gram.iter().all(|&c| is_stop_char(c)))
                .for_each(|gram| each(&String::from_iter(gram)));
            english.extend(translations::english(&String::from_iter(run)));
        } else {
            let in_word =
                |c: char| c.is_alphanumeric() || JOINERS.contains(&c) || matches!(c, '+' | '#');
            for word in String::from_iter(run).split(|c| !in_word(c)) {
                each_part(word, &stemmer, &mut each);
            }
        }
    }
    english.into_iter().for_each(|word| each(&stemmer.stem(word)));
}

pub(super) fn is_stop_char(c: char) -> bool {
    !c.is_ascii() && STOPS.contains(&*c.encode_utf8(&mut [0; 4]))
}

fn each_part(word: &str, stemmer: &Stemmer, each: &mut impl FnMut(&str)) {
    let word = word.trim_start_matches(|c: char| !c.is_alphanumeric()).trim_end_matches(JOINERS);
    let parts = split_identifier(word);
    if parts.len() > 1 || word.ends_with(['+', '#']) {
        each(&word.to_lowercase());
    }
    for part in parts {
        if !STOPS.contains(part.as_str()) {
            each(&stemmer.stem(&part));
        }
    }
}

/// `parseHTTPRequest_v2` gives `parse`, `http`, `request` and `v2`.
fn split_identifier(word: &str) -> Vec<String> {
    let mut parts = Vec::new();
    for piece in word.split(|c: char| !c.is_alphanumeric()).filter(|piece| !piece.is_empty()) {
        let chars: Vec<char> = piece.chars().collect();
        let lower_at = |at: usize| chars.get(at).is_some_and(|c| c.is_lowercase());
        // Two small letters must follow a run of capitals, or `APIs` would split.
        let starts_part = |&at: &usize| {
            chars[at].is_uppercase() && (lower_at(at - 1) || (lower_at(at + 1) && lower_at(at + 2)))
        };
        let mut start = 0;
        for end in (1..chars.len()).filter(starts_part).chain([chars.len()]) {
            parts.push(chars[start..end].iter().flat_map(|c| c.to_lowercase()).collect());
            start = end;
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(query: &str, text: &str) -> bool {
        let (query, text) = (Terms::of(query), Terms::of(text));
        query.length() > 0 && query.iter().all(|(term, _)| text.count(term) > 0)
    }

    #[test]
    fn short_mixed_and_odd_words_are_found() {
        for (query, text) in [
            ("部署", "周五不要部署生产环境"),
            ("go", "The CLI is written in Go."),
            ("C盘", "缓存不要放在C盘里"),
            ("pnpm", "安装命令都用pnpm不要用别的"),
            ("c++", "The engine is C++17 and C++."),
            ("deploying", "We deployed on Friday"),
            ("request", "see parseHTTPRequest"),
            ("postgresql", "We chose PostgreSQL"),
            ("MAX_CONNECTIONS", "raise max_connections first"),
            ("pool.rs", "\"pool.rs\" OR -x *"),
            ("ＰＮＰＭ", "use pnpm"),
            ("デプロイ", "デプロイの前に実行する"),
            ("배포", "금요일에는 배포하지 않습니다"),
        ] {
            assert!(finds(query, text), "{query} in {text}");
        }
    }

    #[test]
    fn a_chinese_term_shares_a_keyword_with_its_english() {
        assert!(finds("database backups", "数据库每晚备份"));
        assert!(!finds("database backups", "周五不要部署"));
        assert_eq!(Terms::of("回滚").count(Term::of("rollback")), 1);
    }

    #[test]
    fn lookalikes_are_not() {
        for (query, text) in [("npm", "use pnpm"), ("c++", "written in C"), ("the", "the end")] {
            assert!(!finds(query, text), "{query} in {text}");
        }
    }
}
