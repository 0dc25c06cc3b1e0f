//! Several word lists as one index, for a parser that asks what the next tokens mean.

use std::collections::HashMap;

use super::script::{fold, fold_char};
use super::{Phrases, Token, TokenKind};

/// The most tokens in a phrase.
const LONGEST: usize = 7;

/// Phrases, each with a meaning. One that is given twice has the later meaning.
pub(crate) struct Lexicon<T>(HashMap<String, T>);

impl<T: Copy> Lexicon<T> {
    pub(crate) fn new(lists: &[(T, Phrases)]) -> Self {
        let each = |&(meaning, list): &(T, Phrases)| list.iter().map(move |one| (one, meaning));
        lists.iter().flat_map(each).collect()
    }

    /// The meaning of a phrase in lower case.
    pub(crate) fn get(&self, phrase: &str) -> Option<T> {
        self.0.get(phrase).copied()
    }

    /// The meaning of the longest phrase that starts `tokens`, and how many of them it covers.
    pub(crate) fn longest(&self, tokens: &[Token]) -> Option<(T, usize)> {
        let mut phrase = String::new();
        let mut found = None;
        let spoken = |token: &&Token| !token.is_punctuation() && token.kind != TokenKind::Code;
        for (index, token) in tokens.iter().take(LONGEST).take_while(spoken).enumerate() {
            if index > 0 && token.kind == TokenKind::Word {
                phrase.push(' ');
            }
            phrase.extend(token.text.chars().map(fold_char));
            found = self.get(&phrase).map(|meaning| (meaning, index + 1)).or(found);
        }
        found
    }
}

impl<'a, T> FromIterator<(&'a str, T)> for Lexicon<T> {
    fn from_iter<I: IntoIterator<Item = (&'a str, T)>>(entries: I) -> Self {
        Self(entries.into_iter().map(|(phrase, meaning)| (fold(phrase), meaning)).collect())
    }
}
