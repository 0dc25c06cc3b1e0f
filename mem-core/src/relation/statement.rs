//! A statement as terms that can be compared across wordings and languages.

use std::collections::HashSet;

use super::lexicon::{Sense, VerbKind};
use super::numbers::Unit;

/// What sort of thing a term is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TermClass {
    Word(Sense),
    /// A well-known tool.
    Tool,
    /// A path, URL, identifier or proper name.
    Literal,
    Number(Option<Unit>),
    /// What numbers an item: the 3 of "worker 3".
    Label,
    /// "can", "only": no part of the subject, but a restatement must keep it.
    Nuance,
}

impl TermClass {
    /// Whether two numbers could measure, or two words be values of, the same thing.
    pub(super) fn is_comparable(self, other: Self) -> bool {
        match (self, other) {
            (Self::Number(one), Self::Number(other)) => {
                one.unwrap_or(Unit::Count) == other.unwrap_or(Unit::Count)
            }
            (Self::Word(Sense::Value(one)), Self::Word(Sense::Value(other))) => one == other,
            _ => false,
        }
    }
}

/// Where a term stands in its clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Position {
    /// In the subject, or anywhere else that does not show it to be a value.
    Loose,
    /// After a verb: "runs on 5432".
    Object,
    /// Right after "is".
    Complement,
}

/// What the statement says of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Polarity {
    Affirmed,
    Denied,
    /// True before a change: the 30 of "from 30 to 60".
    Former,
}

/// The part of a statement that a term is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ClausePart {
    /// The first claim, with the conditions around it.
    Core,
    Detail,
    Reason,
}

#[derive(Clone, Debug)]
pub(super) struct ParsedTerm<'a> {
    pub(super) text: &'a str,
    /// Equal for terms that mean the same.
    pub(super) key: String,
    pub(super) class: TermClass,
    pub(super) position: Position,
    pub(super) polarity: Polarity,
    pub(super) part: ClausePart,
    pub(super) clause: usize,
}

impl ParsedTerm<'_> {
    pub(super) fn is_affirmed(&self) -> bool {
        self.polarity == Polarity::Affirmed
    }
    /// Whether it is the sort of thing that a subject can have as its value.
    pub(super) fn is_value(&self) -> bool {
        use TermClass::{Literal, Number, Tool, Word};
        matches!(self.class, Tool | Literal | Number(_) | Word(Sense::Value(_)))
    }
}

#[derive(Debug, Default)]
pub(super) struct ParsedStatement<'a> {
    pub(super) text: &'a str,
    pub(super) terms: Vec<ParsedTerm<'a>>,
    /// What its first verb does.
    pub(super) verb: Option<VerbKind>,
    /// It announces a change: "now", "no longer", 改成.
    pub(super) changed: bool,
    /// It adds to a set: "also", "supports".
    pub(super) additive: bool,
    /// It asks, proposes or holds only for a while.
    pub(super) doubtful: bool,
}

pub(super) type Keys<'s> = HashSet<&'s str>;

impl<'a> ParsedStatement<'a> {
    /// The terms that it claims something about, which leaves out its reasons.
    pub(super) fn claimed(&self) -> impl Iterator<Item = &ParsedTerm<'a>> {
        self.terms
            .iter()
            .filter(|term| term.part != ClausePart::Reason && term.class != TermClass::Nuance)
    }

    pub(super) fn core(&self) -> impl Iterator<Item = &ParsedTerm<'a>> {
        self.claimed().filter(|term| term.part == ClausePart::Core)
    }

    pub(super) fn with_polarity(
        &self,
        polarity: Polarity,
    ) -> impl Iterator<Item = &ParsedTerm<'a>> {
        self.claimed().filter(move |term| term.polarity == polarity)
    }
}

pub(super) fn keys<'s, 'a: 's>(terms: impl IntoIterator<Item = &'s ParsedTerm<'a>>) -> Keys<'s> {
    terms.into_iter().map(|term| term.key.as_str()).collect()
}

/// Whether the terms that both share are linked alike: "A calls B" is not "B calls A".
pub(super) fn linked_alike(one: &ParsedStatement, other: &ParsedStatement) -> bool {
    fn order<'s>(statement: &'s ParsedStatement, other: &ParsedStatement) -> Vec<&'s str> {
        let (shared, mut seen) = (keys(other.core()), HashSet::new());
        // Chinese says where before what, and English after.
        let is_setting =
            |term: &ParsedTerm| matches!(term.class, TermClass::Word(Sense::Subject(_)));
        let settings = statement.core().filter(|term| is_setting(term)).count();
        let ordered = statement.core().filter(|term| settings > 1 || !is_setting(term));
        let keys = ordered.map(|term| term.key.as_str());
        keys.filter(|key| shared.contains(key) && seen.insert(*key)).collect()
    }
    one.verb.zip(other.verb).is_none_or(|(one, other)| one == other)
        && order(one, other) == order(other, one)
}
