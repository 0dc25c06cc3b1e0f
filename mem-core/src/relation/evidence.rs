//! The kinds of clear evidence that a statement replaces another.

use std::collections::HashSet;
use std::fmt;

use super::glossary::{Sense, meaning, stem};
use super::numbers::Unit;
use super::statement::{Class, Keys, Part, Place, Role, Statement, Term, keys, linked_alike};
use super::subject::{Fit, fit, job};
use crate::stance::names::{Tool, canonical, rivals};
use crate::stance::phrases::listed;
use crate::stance::pieces::is_han;
use crate::stance::{Leaning, Side};

/// Words that only take a side when they stand by a tool, and have other meanings elsewhere.
const CHOOSING: &str = "drop ditch replace swap reject rejected ban adopt choose pick over favor";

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
pub(super) struct Reading<'a> {
    pub(super) statement: Statement<'a>,
    pub(super) leanings: Vec<Leaning<'a>>,
}

pub(super) fn evidence(old: &Reading, new: &Reading) -> Option<Evidence> {
    if old.statement.doubtful || new.statement.doubtful || has_synonyms(old, new) {
        return None;
    }
    rejection(old, new)
        .or_else(|| renewed_choice(old, new))
        .or_else(|| changed_value(&old.statement, &new.statement))
        .or_else(|| reversal(&old.statement, &new.statement))
}

/// Whether only the glossary makes two words of one language the same. It may translate, but two
/// words can have one translation and be two things: 图片 and 镜像 are both images.
fn has_synonyms(old: &Reading, new: &Reading) -> bool {
    let is_synonym = |was: &Term, is: &Term| {
        was.key == is.key
            && was.class == Class::Word(Sense::Plain)
            && was.text.starts_with(is_han) == is.text.starts_with(is_han)
            && stem(was.text) != stem(is.text)
    };
    old.statement.core().any(|was| new.statement.core().any(|is| is_synonym(was, is)))
}

/// The newer turns down a tool that the older one chose.
fn rejection(old: &Reading, new: &Reading) -> Option<Evidence> {
    let (rejected, limited) = (new.names(Side::Rejected), new.names(Side::Limited));
    let (chosen, was_chosen) = (new.names(Side::Chosen), old.names(Side::Chosen));
    let is_refused = |key: &String| rejected.contains(key) || limited.contains(key);
    let lost = old.statement.core().find(|term| {
        let is_choice = term.place > Place::Loose || was_chosen.contains(&term.key);
        term.role == Role::Affirmed
            && is_choice
            && is_refused(&term.key)
            && !chosen.contains(&term.key)
    })?;
    let is_option = |term: &Term| {
        is_refused(&term.key)
            || chosen.contains(&term.key)
            || (term.class == Class::Tool && rivals(term.text, lost.text))
    };
    let (was, is) = (old.subject(is_option), new.subject(is_option));
    let fits = match fit(&was, &is, Some(lost.text)) {
        Fit::Same => true,
        Fit::Broader => rejected.contains(&lost.key),
        Fit::Narrower | Fit::Apart => false,
    };
    // "React, MobX and Vite" still says something once MobX is gone.
    let known = keys(&new.statement.terms);
    let says_more = old.statement.core().any(|term| {
        term.class == Class::Tool && term.role == Role::Affirmed && !known.contains(&*term.key)
    });
    (fits && !says_more).then(|| Evidence::Rejects(lost.text.to_owned()))
}

/// The newer chooses a tool that the older one rejected.
fn renewed_choice(old: &Reading, new: &Reading) -> Option<Evidence> {
    let (rejected, was_chosen) = (old.names(Side::Rejected), old.names(Side::Chosen));
    let chosen = new.names(Side::Chosen);
    let back =
        new.statement.core().find(|t| chosen.contains(&t.key) && rejected.contains(&t.key))?;
    let is_option = |term: &Term| term.key == back.key || was_chosen.contains(&term.key);
    let (was, is) = (old.subject(is_option), new.subject(is_option));
    let fits = fit(&was, &is, Some(back.text)) == Fit::Same;
    (fits && rejected.is_subset(&chosen) && !new.statement.additive)
        .then(|| Evidence::ChoosesAgain(back.text.to_owned()))
}

/// Both say the same of one subject, but for one value.
fn changed_value(old: &Statement, new: &Statement) -> Option<Evidence> {
    let (was, is) = (keys(old.with_role(Role::Affirmed)), keys(new.with_role(Role::Affirmed)));
    let is_lost =
        |term: &&Term| term.role == Role::Affirmed && term.is_value() && !is.contains(&*term.key);
    let is_found =
        |term: &&Term| term.role == Role::Affirmed && term.is_value() && !was.contains(&*term.key);
    let from = only(old.core().filter(is_lost))?;
    let to = only(new.core().filter(is_found))?;
    let is_number = matches!(from.class, Class::Number(_));
    let loses_more =
        old.claimed().filter(is_lost).any(|t| t.part == Part::Detail && t.class == from.class);
    // Chinese puts the time first, where a subject would stand.
    let is_time = matches!(
        from.class,
        Class::Word(Sense::Value("day" | "period")) | Class::Number(Some(Unit::Clock))
    );
    let was_value = from.place > Place::Loose || (is_time && new.changed);
    if !was_value || to.place == Place::Loose || loses_more {
        return None;
    }
    let (before, after) = (keys(old.core().filter(|t| t.key != from.key)), {
        keys(new.core().filter(|term| term.key != from.key && term.key != to.key))
    });
    let is_cited = keys(new.with_role(Role::Former)).contains(&*from.key)
        || (from.class != Class::Tool && keys(new.with_role(Role::Denied)).contains(&*from.key));
    let is_marked = new.changed || is_cited;
    let is_set = from.place == Place::Complement && to.place == Place::Complement;
    let tool = (from.class == Class::Tool).then_some(from.text);
    let excludes = match (from.class, to.class) {
        // A project can have two databases, but "tests use X" has room for one.
        (Class::Tool, Class::Tool) => {
            let names_job = job(tool).iter().any(|word| before.contains(&**word));
            is_cited || (rivals(from.text, to.text) && (is_marked || names_job))
        }
        (Class::Literal, Class::Literal) => is_marked || is_set,
        (Class::Tool, Class::Literal) | (Class::Literal, Class::Tool) => is_cited,
        (one, other) => one.is_comparable(other),
    };
    let fits = match fit(&before, &after, tool) {
        Fit::Same => is_marked || (!before.is_empty() && linked_alike(old, new)),
        Fit::Broader => is_cited && !after.is_empty(),
        Fit::Narrower | Fit::Apart => false,
    };
    let adds = new.additive && !(is_number && is_set);
    (excludes && fits && !adds).then_some(if is_number {
        Evidence::Number
    } else {
        Evidence::Value
    })
}

/// One denies what the other affirms.
fn reversal(old: &Statement, new: &Statement) -> Option<Evidence> {
    let (said, says) = (keys(old.core()), keys(new.core()));
    let was = |role| old.core().all(|term| term.role == role);
    let allows = was(Role::Denied) && new.core().all(|t| t.role == Role::Affirmed) && said == says;
    let denied = new.with_role(Role::Denied).next().map(|first| first.clause);
    let denied = keys(new.with_role(Role::Denied).filter(|term| Some(term.clause) == denied));
    // In "auth uses JWT instead of sessions" the one new word is the new value.
    let mut further = new.core().filter(|term| !said.contains(&*term.key));
    let is_successor = |term: &Term| {
        term.role == Role::Affirmed
            && term.place > Place::Loose
            && !matches!(term.class, Class::Word(Sense::Subject(_)))
    };
    let forbids = was(Role::Affirmed)
        && !denied.is_empty()
        && denied.is_subset(&said)
        && said.iter().all(|key| denied.contains(key) || says.contains(key))
        && further.next().is_none_or(is_successor)
        && further.next().is_none();
    (!said.is_empty() && (allows || forbids) && linked_alike(old, new))
        .then_some(Evidence::Reversed)
}

impl Reading<'_> {
    /// The keys of the names on one side.
    pub(super) fn names(&self, side: Side) -> HashSet<String> {
        let names = self.leanings.iter().filter(|leaning| leaning.side == side);
        names.map(|leaning| term_key(leaning.name)).collect()
    }

    /// What the options are for: the other terms of the core and of each clause that brings one up.
    fn subject(&self, is_option: impl Fn(&Term) -> bool) -> Keys<'_> {
        let rejected = self.names(Side::Rejected);
        let clauses = self.statement.terms.chunk_by(|one, next| one.clause == next.clause);
        let mut named = HashSet::new();
        let relevant = clauses.filter(|clause| {
            let options = clause.iter().filter(|term| is_option(term));
            let names_another = options.filter(|term| named.insert(term.key.as_str())).count() > 0;
            let first = &clause[0];
            // "MobX is hard to learn" gives a reason, and no subject.
            let is_complaint = first.place == Place::Loose
                && first.role == Role::Affirmed
                && rejected.contains(&first.key)
                && !clause[1..].iter().any(&is_option);
            match first.part {
                Part::Core => !is_complaint,
                Part::Detail => !is_complaint && names_another,
                Part::Reason => false,
            }
        });
        let is_incidental = |term: &Term| {
            matches!(term.class, Class::Number(None) | Class::Nuance) || listed(CHOOSING, term.text)
        };
        keys(relevant.flatten().filter(|term| !is_option(term) && !is_incidental(term)))
    }
}

/// The key that a statement gives to the name of an option.
fn term_key(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_alphabetic() || c == '-');
    if is_plain && Tool::named(name).is_none() { meaning(name).0 } else { canonical(name) }
}

fn only<'s, 'a>(mut terms: impl Iterator<Item = &'s Term<'a>>) -> Option<&'s Term<'a>> {
    let first = terms.next()?;
    terms.all(|term| term.key == first.key).then_some(first)
}
