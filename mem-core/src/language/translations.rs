//! The English for Chinese developer terms, so that keywords match across the two languages.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::words::{TRANSLATIONS, rows};

/// The most characters in a Chinese word of the table.
const LONGEST: usize = 4;

static ENGLISH: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut english: HashMap<_, Vec<_>> = HashMap::new();
    for (keyword, words) in rows(TRANSLATIONS).filter_map(|row| row.split_once(' ')) {
        words.split(' ').for_each(|word| english.entry(word).or_default().push(keyword));
    }
    english
});

/// The English for each term that occurs in a run of Chinese characters.
pub(super) fn english(run: &str) -> impl Iterator<Item = &'static str> {
    let words = run.char_indices().flat_map(move |(start, _)| {
        let rest = &run[start..];
        rest.char_indices().take(LONGEST).skip(1).map(|(at, c)| &rest[..at + c.len_utf8()])
    });
    words.filter_map(|word| ENGLISH.get(word)).flatten().copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_of_the_table_can_be_found() {
        for (word, keywords) in &*ENGLISH {
            let found: Vec<_> = english(&format!("先{word}吧")).collect();
            assert!(keywords.iter().all(|keyword| found.contains(keyword)), "{word}");
        }
    }
}
