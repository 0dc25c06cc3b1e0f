//! Finds the longest phrase of a table at a position in the text.

use std::collections::HashMap;

use super::pieces::{Piece, Shape};

/// The most words or Han characters in a phrase.
const LONGEST: usize = 7;

/// Lower-case phrases, each with a meaning.
pub(crate) struct Phrases<T>(HashMap<&'static str, T>);

impl<T: Copy> Phrases<T> {
    /// Each row gives one meaning to phrases that are separated by `|`.
    pub(crate) fn new(rows: impl IntoIterator<Item = (T, &'static str)>) -> Self {
        let entries = rows.into_iter().flat_map(|(meaning, phrases)| {
            phrases.split('|').map(move |phrase| (phrase.trim(), meaning))
        });
        Self(entries.collect())
    }

    pub(crate) fn get(&self, phrase: &str) -> Option<T> {
        self.0.get(phrase).copied()
    }

    /// The meaning of the longest phrase that starts `pieces`, and how many pieces it covers.
    pub(crate) fn longest(&self, pieces: &[Piece]) -> Option<(T, usize)> {
        let mut phrase = String::new();
        let mut found = None;
        let spoken = |piece: &&Piece| matches!(piece.shape, Shape::Word | Shape::Han | Shape::Sign);
        for (index, piece) in pieces.iter().take(LONGEST).take_while(spoken).enumerate() {
            if index > 0 && piece.shape == Shape::Word {
                phrase.push(' ');
            }
            let plain = |c: char| if c == '’' { '\'' } else { c.to_ascii_lowercase() };
            phrase.extend(piece.text.chars().map(plain));
            found = self.get(&phrase).map(|meaning| (meaning, index + 1)).or(found);
        }
        found
    }
}

/// Whether `word` is in `list`, which is separated by white space, in any case.
pub(crate) fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry.eq_ignore_ascii_case(word))
}

/// The lines of a table file, without comments and blank lines.
pub(crate) fn rows(table: &'static str) -> impl Iterator<Item = &'static str> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}
