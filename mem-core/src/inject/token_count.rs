//! How many tokens a text has in `cl100k_base`, which of the public vocabularies charges the most for Chinese.
//!
//! `tiktoken-rs` takes 80 ms to load that vocabulary, which every save would pay. So it is compiled
//! at build time, and the library merges each word with only the tokens that occur in it.

use std::sync::LazyLock;

use fst::Map;
use regex::Regex;
use tiktoken_rs::Rank;

const LONGEST_TOKEN: usize = 128;

static RANKS: LazyLock<Map<&[u8]>> = LazyLock::new(|| {
    let automaton = include_bytes!(concat!(env!("OUT_DIR"), "/cl100k.fst"));
    Map::new(&automaton[..]).expect("the build script wrote an automaton")
});

/// How the encoding cuts a text into words, but for the look-ahead that [`words`] adds.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^(?:'(?i:[sdmt]|ll|ve|re)|[^\r\n\pL\pN]?\pL+|\pN{1,3}| ?[^\s\pL\pN]+[\r\n]*|\s+$|\s*[\r\n]|\s+)",
    )
    .expect("the pattern is valid")
});

/// The tokens in `text`.
pub fn count_tokens(text: &str) -> usize {
    words(text).map(|word| count_in(word.as_bytes())).sum()
}

fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let word = WORD.find(text)?.as_str();
        let is_gap =
            word.len() < text.len() && word.trim().is_empty() && !word.ends_with(['\r', '\n']);
        // The last of several spaces belongs to the next word.
        let last = word.char_indices().last().map(|(at, _)| at).filter(|&at| is_gap && at > 0);
        let (word, rest) = text.split_at(last.unwrap_or(word.len()));
        text = rest;
        Some(word)
    })
}

fn count_in(word: &[u8]) -> usize {
    if RANKS.contains_key(word) {
        return 1;
    }
    let parts = (0..word.len()).flat_map(|start| {
        (start + 1..=word.len().min(start + LONGEST_TOKEN)).map(move |end| &word[start..end])
    });
    let ranks = parts.filter_map(|part| Some((part.to_vec(), RANKS.get(part)? as Rank))).collect();
    tiktoken_rs::byte_pair_split(word, &ranks).len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    const PIECES: &str = r"( {1,4}|[\t\r\n\u{a0}\u{3000}]|'(s|LL|x)|[0-9]{1,7}|[a-zA-Z]{1,12}|the|[-=#.(，。]{1,5}|={120,140}|部署|数据库|[一-龥]{1,6}|\PC){0,24}";

    proptest! {
    #![proptest_config(ProptestConfig::with_cases(128))]

        #[test]
        fn counts_what_the_library_counts(text in PIECES) {
            let expected = tiktoken_rs::cl100k_base_singleton().encode_ordinary(&text).len();
            prop_assert_eq!(super::count_tokens(&text), expected);
        }
    }
}
