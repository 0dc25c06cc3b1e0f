//! The kinds of clear evidence that a statement replaces another.

use std::collections::HashSet;
use std::fmt;

use super::lexicon::{Sense, meaning, stem};
use super::numbers::Unit;
use super::statement::{
    ClausePart, Keys, ParsedStatement, ParsedTerm, Polarity, Position, TermClass, keys,
    linked_alike,
};
use super::subject::{SubjectMatch, fit, job};
use crate::language::is_cjk;
use crate::language::words::grammar::CHOOSING;
use crate::stance::names::{Tool, canonical_name, compete};
use crate::stance::{NameStance, Side};

/// Why a statement replaces another. It displays as a short phrase for the history, which quotes
/// nothing that only one of the two says, as that one may be erased.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Evidence {
    /// It rejects this option, which the older one chose.
    Rejects(String),
    /// It chooses this option, which the older one rejected.
    ChoosesAgain(String),
    /// It gives another number for the same thing.
    Number,
    /// It gives another value for the same thing.
    Value,
    /// It denies what the older one said, or allows what it forbade.
    Reversed,
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rejects(option) => write!(f, "it rejects {option}"),
            Self::ChoosesAgain(option) => write!(f, "it chooses {option} again"),
            Self::Number => f.write_str("the number changed"),
            Self::Value => f.write_str("the value changed"),
            Self::Reversed => f.write_str("it says the opposite"),
        }
    }
}

/// A statement, and the sides that it takes on tools.
pub(super) struct Analysis<'a> {
    pub(super) statement: ParsedStatement<'a>,
    pub(super) name_stances: Vec<NameStance<'a>>,
}

pub(super) fn evidence(old: &Analysis, new: &Analysis) -> Option<Evidence> {
    if old.statement.doubtful || new.statement.doubtful || has_synonyms(old, new) {
        return None;
    }
    rejection(old, new)
        .or_else(|| renewed_choice(old, new))
        .or_else(|| changed_value(&old.statement, &new.statement))
        .or_else(|| reversal(&old.statement, &new.statement))
}

/// Whether only the lexicon makes two words of one language the same. It may translate, but two
/// words can have one translation and be two things: 图片 and 镜像 are both images.
fn has_synonyms(old: &Analysis, new: &Analysis) -> bool {
    let is_synonym = |was: &ParsedTerm, is: &ParsedTerm| {
        was.key == is.key
            && was.class == TermClass::Word(Sense::Plain)
            && was.text.starts_with(is_cjk) == is.text.starts_with(is_cjk)
            && stem(was.text) != stem(is.text)
    };
    old.statement.core().any(|was| new.statement.core().any(|is| is_synonym(was, is)))
}

/// The newer turns down a tool that the older one chose.
fn rejection(old: &Analysis, new: &Analysis) -> Option<Evidence> {
    let (rejected, limited) = (new.names(Side::Rejected), new.names(Side::Limited));
    let (chosen, was_chosen) = (new.names(Side::Chosen), old.names(Side::Chosen));
    let is_refused = |key: &String| rejected.contains(key) || limited.contains(key);
    let lost = old.statement.core().find(|term| {
        let is_choice = term.position > Position::Loose || was_chosen.contains(&term.key);
        term.is_affirmed() && is_choice && is_refused(&term.key) && !chosen.contains(&term.key)
    })?;
    let is_option = |term: &ParsedTerm| {
        is_refused(&term.key)
            || chosen.contains(&term.key)
            || (term.class == TermClass::Tool && compete(term.text, lost.text))
    };
    let (was, is) = (old.subject(is_option), new.subject(is_option));
    let fits = match fit(&was, &is, Some(lost.text)) {
        SubjectMatch::Same => true,
        SubjectMatch::Broader => rejected.contains(&lost.key),
        SubjectMatch::Narrower | SubjectMatch::Apart => false,
    };
    // "React, MobX and Vite" still says something once MobX is gone.
    let known = keys(&new.statement.terms);
    let says_more = old.statement.core().any(|term| {
        term.class == TermClass::Tool && term.is_affirmed() && !known.contains(&*term.key)
    });
    (fits && !says_more).then(|| Evidence::Rejects(lost.text.to_owned()))
}

/// The newer chooses a tool that the older one rejected.
fn renewed_choice(old: &Analysis, new: &Analysis) -> Option<Evidence> {
    let (rejected, was_chosen) = (old.names(Side::Rejected), old.names(Side::Chosen));
    let chosen = new.names(Side::Chosen);
    let back = new
        .statement
        .core()
        .find(|term| chosen.contains(&term.key) && rejected.contains(&term.key))?;
    let is_option = |term: &ParsedTerm| term.key == back.key || was_chosen.contains(&term.key);
    let (was, is) = (old.subject(is_option), new.subject(is_option));
    let fits = fit(&was, &is, Some(back.text)) == SubjectMatch::Same;
    (fits && rejected.is_subset(&chosen) && !new.statement.additive)
        .then(|| Evidence::ChoosesAgain(back.text.to_owned()))
}

/// Both say the same of one subject, but for one value.
fn changed_value(old: &ParsedStatement, new: &ParsedStatement) -> Option<Evidence> {
    let (was, is) =
        (keys(old.with_polarity(Polarity::Affirmed)), keys(new.with_polarity(Polarity::Affirmed)));
    let is_lost =
        |term: &&ParsedTerm| term.is_affirmed() && term.is_value() && !is.contains(&*term.key);
    let is_found =
        |term: &&ParsedTerm| term.is_affirmed() && term.is_value() && !was.contains(&*term.key);
    let from = only(old.core().filter(is_lost))?;
    let to = only(new.core().filter(is_found))?;
    let is_number = matches!(from.class, TermClass::Number(_));
    let is_like_detail =
        |term: &ParsedTerm| term.part == ClausePart::Detail && term.class == from.class;
    let loses_more = old.claimed().filter(is_lost).any(is_like_detail);
    // Chinese puts the time first, where a subject would stand.
    let is_time = matches!(
        from.class,
        TermClass::Word(Sense::Value("day" | "period")) | TermClass::Number(Some(Unit::Clock))
    );
    let was_value = from.position > Position::Loose || (is_time && new.changed);
    if !was_value || to.position == Position::Loose || loses_more {
        return None;
    }
    // In "pnpm, not npm" the rival that lost is no part of the subject.
    let is_rival = |term: &ParsedTerm| !term.is_affirmed() && compete(term.text, from.text);
    let before = keys(old.core().filter(|term| term.key != from.key && !is_rival(term)));
    let after = keys(new.core().filter(|term| term.key != from.key && term.key != to.key));
    let is_cited = keys(new.with_polarity(Polarity::Former)).contains(&*from.key)
        || (from.class != TermClass::Tool
            && keys(new.with_polarity(Polarity::Denied)).contains(&*from.key));
    let is_marked = new.changed || is_cited;
    let is_set = from.position == Position::Complement && to.position == Position::Complement;
    let tool = (from.class == TermClass::Tool).then_some(from.text);
    let excludes = match (from.class, to.class) {
        // A project can have two databases, but "tests use X" has room for one.
        (TermClass::Tool, TermClass::Tool) => {
            let names_job = job(tool).iter().any(|word| before.contains(&**word));
            is_cited || (compete(from.text, to.text) && (is_marked || names_job))
        }
        (TermClass::Literal, TermClass::Literal) => is_marked || is_set,
        (TermClass::Tool, TermClass::Literal) | (TermClass::Literal, TermClass::Tool) => is_cited,
        (one, other) => one.is_comparable(other),
    };
    let fits = match fit(&before, &after, tool) {
        SubjectMatch::Same => is_marked || (!before.is_empty() && linked_alike(old, new)),
        SubjectMatch::Broader => is_cited && !after.is_empty(),
        SubjectMatch::Narrower | SubjectMatch::Apart => false,
    };
    let adds = new.additive && !(is_number && is_set);
    let evidence = if is_number { Evidence::Number } else { Evidence::Value };
    (excludes && fits && !adds).then_some(evidence)
}

/// One denies what the other affirms.
fn reversal(old: &ParsedStatement, new: &ParsedStatement) -> Option<Evidence> {
    let (said, says) = (keys(old.core()), keys(new.core()));
    let was = |polarity| old.core().all(|term| term.polarity == polarity);
    let allows = was(Polarity::Denied) && new.core().all(|term| term.is_affirmed()) && said == says;
    let denied = new.with_polarity(Polarity::Denied).next().map(|first| first.clause);
    let denied =
        keys(new.with_polarity(Polarity::Denied).filter(|term| Some(term.clause) == denied));
    // In "auth uses JWT instead of sessions" the one new word is the new value.
    let mut further = new.core().filter(|term| !said.contains(&*term.key));
    let is_successor = |term: &ParsedTerm| {
        term.is_affirmed()
            && term.position > Position::Loose
            && !matches!(term.class, TermClass::Word(Sense::Subject(_)))
    };
    let forbids = was(Polarity::Affirmed)
        && !denied.is_empty()
        && denied.is_subset(&said)
        && said.iter().all(|key| denied.contains(key) || says.contains(key))
        && further.next().is_none_or(is_successor)
        && further.next().is_none();
    (!said.is_empty() && (allows || forbids) && linked_alike(old, new))
        .then_some(Evidence::Reversed)
}

impl Analysis<'_> {
    /// The keys of the names on one side.
    pub(super) fn names(&self, side: Side) -> HashSet<String> {
        let names = self.name_stances.iter().filter(|named| named.side == side);
        names.map(|named| term_key(named.name)).collect()
    }

    /// What the options are for: the other terms of the core and of each clause that brings one up.
    fn subject(&self, is_option: impl Fn(&ParsedTerm) -> bool) -> Keys<'_> {
        let rejected = self.names(Side::Rejected);
        let clauses = self.statement.terms.chunk_by(|one, next| one.clause == next.clause);
        let mut named = HashSet::new();
        let relevant = clauses.filter(|clause| {
            let options = clause.iter().filter(|term| is_option(term));
            let names_another = options.filter(|term| named.insert(term.key.as_str())).count() > 0;
            let first = &clause[0];
            // "MobX is hard to learn" gives a reason, and no subject.
            let is_complaint = first.position == Position::Loose
                && first.is_affirmed()
                && rejected.contains(&first.key)
                && !clause[1..].iter().any(&is_option);
            match first.part {
                ClausePart::Core => !is_complaint,
                ClausePart::Detail => !is_complaint && names_another,
                ClausePart::Reason => false,
            }
        });
        let is_incidental = |term: &ParsedTerm| {
            matches!(term.class, TermClass::Number(None) | TermClass::Nuance)
                || CHOOSING.has(term.text)
        };
        keys(relevant.flatten().filter(|term| !is_option(term) && !is_incidental(term)))
    }
}

/// The key that a statement gives to the name of an option.
fn term_key(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_alphabetic() || c == '-');
    if is_plain && Tool::named(name).is_none() { meaning(name).0 } else { canonical_name(name) }
}

fn only<'s, 'a>(mut terms: impl Iterator<Item = &'s ParsedTerm<'a>>) -> Option<&'s ParsedTerm<'a>> {
    let first = terms.next()?;
    terms.all(|term| term.key == first.key).then_some(first)
}
