//! What a word means, and what part it plays in a statement.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

use crate::language::words::{SYNONYMS, grammar, rows};
use crate::language::{Lexicon, Phrases, Token};

/// A word that shapes a statement without being what it is about. Its word list says what each is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grammar {
    Filler,
    Preposition,
    Copula,
    Verb(Option<VerbKind>),
    Nuance,
    Not,
    Cease,
    Contrast,
    Change,
    From,
    To,
    Formerly,
    Also,
    Because,
    But,
    Doubt,
}

/// What a linking verb does, if more than "use": to write tests is not to run them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum VerbKind {
    Run,
    Keep,
    Write,
}

/// What a content word is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sense {
    Plain,
    /// A noun whose value is a number.
    Measure,
    /// One subject of a group, such as staging among environments.
    Subject(&'static str),
    /// One value of a group, such as Friday among days.
    Value(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum LexiconEntry {
    Grammar(Grammar),
    /// The name of the meaning, and its sense.
    Meaning(&'static str, Sense),
}

const GRAMMAR: &[(Grammar, Phrases)] = &[
    (Grammar::Filler, grammar::FILLER),
    (Grammar::Preposition, grammar::PREPOSITION),
    (Grammar::Copula, grammar::COPULA),
    (Grammar::Verb(None), grammar::USES),
    (Grammar::Verb(Some(VerbKind::Run)), grammar::RUNS),
    (Grammar::Verb(Some(VerbKind::Keep)), grammar::KEEPS),
    (Grammar::Verb(Some(VerbKind::Write)), grammar::WRITES),
    (Grammar::Nuance, grammar::NUANCE),
    (Grammar::Not, grammar::NOT),
    (Grammar::Cease, grammar::CEASE),
    (Grammar::Contrast, grammar::CONTRAST),
    (Grammar::Change, grammar::CHANGE),
    (Grammar::From, grammar::FROM),
    (Grammar::To, grammar::TO),
    (Grammar::Formerly, grammar::FORMERLY),
    (Grammar::Also, grammar::ALSO),
    (Grammar::Because, grammar::BECAUSE),
    (Grammar::But, grammar::BUT),
    (Grammar::Doubt, grammar::DOUBT),
];

static LEXICON: LazyLock<Lexicon<LexiconEntry>> = LazyLock::new(|| {
    let meanings = rows(SYNONYMS).flat_map(|row| {
        let (kind, meanings) = row.split_once(": ").unwrap_or(("", row));
        let sense = match kind.split_once(' ') {
            Some(("subject", group)) => Sense::Subject(group),
            Some((_, group)) => Sense::Value(group),
            None if kind.is_empty() => Sense::Plain,
            None => Sense::Measure,
        };
        meanings.split(", ").flat_map(move |spellings| {
            let name = spellings.split('|').next().unwrap_or(spellings);
            spellings.split('|').map(move |one| (one.trim(), LexiconEntry::Meaning(name, sense)))
        })
    });
    let each = |&(part, list): &(Grammar, Phrases)| {
        list.iter().map(move |one| (one, LexiconEntry::Grammar(part)))
    };
    meanings.chain(GRAMMAR.iter().flat_map(each)).collect()
});

/// The longest entry that starts `tokens`, and how many tokens it covers.
pub(super) fn entry_at(tokens: &[Token]) -> Option<(LexiconEntry, usize)> {
    LEXICON.longest(tokens)
}

/// One key for a word's inflections, synonyms and translations, and its sense.
pub(super) fn meaning(word: &str) -> (String, Sense) {
    let word = word.to_lowercase();
    let stem = stem(&word);
    let bases = [
        word.clone(),
        word.trim_end_matches('s').to_owned(),
        stem.clone(),
        format!("{stem}e"),
        format!("{}y", stem.trim_end_matches('i')),
    ];
    let listed = bases.iter().find_map(|base| match LEXICON.get(base)? {
        LexiconEntry::Meaning(name, sense) => Some((name.to_owned(), sense)),
        LexiconEntry::Grammar(_) => None,
    });
    listed.unwrap_or((stem, Sense::Plain))
}

/// One key for a word's inflections alone.
pub(super) fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(&word.to_lowercase()).into_owned()
}
