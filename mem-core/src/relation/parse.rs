//! Reads a text into a [`Statement`], one clause at a time.

use super::glossary::{Entry, Grammar, Sense, entry_at, meaning};
use super::numbers::{Number, number_at};
use super::statement::{Class, Part, Place, Role, Statement, Term};
use crate::stance::names::{Tool, canonical};
use crate::stance::phrases::listed;
use crate::stance::pieces::{Piece, Shape, is_han, pieces};

/// A clause that starts with one of these confines the one before it.
const CONDITIONS: &str = "if when unless except only for in on at during 仅 只 除 如";

pub(super) fn parse(text: &str) -> Statement<'_> {
    let pieces = pieces(text);
    let mut parser =
        Parser { statement: Statement { text, ..Statement::default() }, clause: Clause::default() };
    let mut at = 0;
    while at < pieces.len() {
        at += parser.read(&pieces[at..], at.checked_sub(1).map(|before| pieces[before]));
    }
    parser.end_clause();
    let mut statement = parser.statement;
    if !statement.changed {
        // Without a change, "from" only says where something comes from.
        let former = statement.terms.iter_mut().filter(|term| term.role == Role::Former);
        former.for_each(|term| (term.role, term.place) = (Role::Affirmed, Place::Loose));
    }
    statement
}

/// What is known of the clause in hand.
#[derive(Default)]
struct Clause {
    number: usize,
    /// The index of its first term.
    start: usize,
    /// An earlier clause has made the statement's first claim.
    is_detail: bool,
    is_reason: bool,
    negated: bool,
    former: bool,
    has_verb: bool,
    /// A term came before the verb, so the clause is no order.
    has_subject: bool,
    /// The last word, if it was not a term.
    after: Option<Grammar>,
}

struct Parser<'a> {
    statement: Statement<'a>,
    clause: Clause,
}

impl<'a> Parser<'a> {
    /// Reads what starts `rest`, and returns how many pieces that took.
    fn read(&mut self, rest: &[Piece<'a>], before: Option<Piece>) -> usize {
        let first = rest[0];
        if matches!(first.shape, Shape::Comma | Shape::Stop) {
            self.read_punctuation(first, rest.get(1));
            return 1;
        }
        let entry = entry_at(rest).filter(|_| !is_letter_label(first, before));
        let tool = Tool::starting(rest).filter(|t| entry.is_none_or(|entry| entry.1 < t.1));
        let (key, class, length) = match (tool, entry, number_at(rest)) {
            (Some((_, length)), ..) => (canonical(self.span(rest, length)), Class::Tool, length),
            (_, _, Some(number)) if entry.is_none_or(|entry| entry.1 < number.length + 1) => {
                return self.read_number(number, rest, before);
            }
            (_, Some((Entry::Grammar(grammar), length)), _) => {
                self.read_grammar(grammar, self.span(rest, length));
                return length;
            }
            (_, Some((Entry::Meaning(name, sense), length)), _) => {
                (name.to_owned(), Class::Word(sense), length)
            }
            _ if first.shape == Shape::Han => {
                let is_unknown = |&at: &usize| {
                    rest[at].shape == Shape::Han
                        && entry_at(&rest[at..]).is_none()
                        && number_at(&rest[at..]).is_none()
                };
                let length = 1 + (1..rest.len()).take_while(is_unknown).count();
                (self.span(rest, length).to_owned(), Class::Word(Sense::Plain), length)
            }
            _ => {
                let (key, class) = self.unlisted(first, before);
                (key, class, 1)
            }
        };
        self.push(self.span(rest, length), key, class, self.place());
        length
    }

    fn read_punctuation(&mut self, mark: Piece, next: Option<&Piece>) {
        self.statement.doubtful |= matches!(mark.text, "?" | "？");
        let is_reason = self.clause.is_reason && mark.shape == Shape::Comma;
        self.end_clause();
        self.clause.is_reason = is_reason && self.clause.is_detail;
        self.clause.is_detail &= !next.is_some_and(|next| listed(CONDITIONS, next.text));
    }

    fn read_grammar(&mut self, grammar: Grammar, text: &'a str) {
        let follows_negation = matches!(self.clause.after, Some(Grammar::Not | Grammar::Cease));
        match grammar {
            Grammar::Filler => return,
            Grammar::Preposition => {}
            Grammar::Copula | Grammar::Verb(_) => {
                if let Grammar::Verb(deed) = grammar {
                    self.statement.deed = self.statement.deed.or(deed);
                }
                self.clause.has_subject |=
                    !self.clause.has_verb && self.statement.terms.len() > self.clause.start;
                self.clause.has_verb = true;
            }
            Grammar::Nuance => {
                self.push(text, meaning(text).0, Class::Nuance, Place::Loose);
                self.clause.has_verb = true;
            }
            Grammar::Not | Grammar::Cease => {
                self.clause.negated = !follows_negation;
                self.clause.former = false;
                self.statement.changed |= grammar == Grammar::Cease;
            }
            Grammar::Change => {
                self.statement.doubtful |=
                    self.clause.negated && text != "anymore" && text != "now";
                self.statement.changed |= !self.clause.is_reason;
                (self.clause.has_verb, self.clause.former) = (true, false);
                if self.clause.after == Some(Grammar::Copula) {
                    return;
                }
            }
            Grammar::From => {
                // "Sync from staging" does not restate "sync to staging".
                self.push(text, "from".to_owned(), Class::Nuance, Place::Loose);
                self.clause.former = true;
            }
            Grammar::Formerly => self.clause.former = true,
            Grammar::To => self.clause.former = false,
            Grammar::Also => (self.statement.additive, self.clause.has_verb) = (true, true),
            Grammar::Doubt => self.statement.doubtful |= !self.clause.is_reason,
            Grammar::Contrast | Grammar::Because | Grammar::But => {
                self.end_clause();
                self.clause.negated = grammar == Grammar::Contrast;
                self.clause.is_reason = grammar == Grammar::Because && self.clause.is_detail;
            }
        }
        self.clause.after = Some(grammar);
    }

    /// Tells a value ("port 80", "3 times") from what numbers an item ("worker 3").
    fn read_number(&mut self, number: Number, rest: &[Piece<'a>], before: Option<Piece>) -> usize {
        let next = rest.get(number.length).filter(|n| matches!(n.shape, Shape::Word | Shape::Han));
        let terms = &self.statement.terms[self.clause.start..];
        let noun = terms.last().filter(|_| self.clause.after.is_none());
        let is_ordinal =
            before.is_some_and(|b| b.text.ends_with('第')) || next.is_some_and(|n| n.text == "号");
        let ends_in_s = |word: &str| {
            word.strip_suffix('s').is_some_and(|stem| !stem.ends_with(['s', 'u', 'i', 'a']))
        };
        let counts = next.is_some_and(|next| ends_in_s(next.text));
        let place = match noun.map(|noun| (noun.class, noun.text)) {
            _ if is_ordinal => None,
            _ if number.unit.is_some() && !terms.is_empty() => {
                Some(self.place().max(Place::Object))
            }
            Some((Class::Word(Sense::Measure), _)) if next.is_none() => Some(Place::Object),
            None if !terms.is_empty() && counts => Some(self.place().max(Place::Object)),
            Some((Class::Literal, _)) if self.clause.has_verb => Some(Place::Loose),
            None | Some((Class::Word(Sense::Measure) | Class::Tool | Class::Nuance, _)) => {
                Some(self.place())
            }
            // "Holds 10 connections" counts, while "process 3 logs" does not.
            Some((_, verb)) if ends_in_s(verb) && counts => Some(Place::Object),
            Some(_) => None,
        };
        let class = if place.is_some() { Class::Number(number.unit) } else { Class::Label };
        self.push(self.span(rest, number.length), number.key, class, place.unwrap_or(Place::Loose));
        number.length
    }

    /// The key and class of a word that no table lists as written.
    fn unlisted(&self, word: Piece, before: Option<Piece>) -> (String, Class) {
        let text = word.text.trim_end_matches("'s");
        let has_digit = text.contains(|c: char| c.is_ascii_digit());
        let starts_sentence = before.is_none_or(|before| before.shape == Shape::Stop);
        let is_name = text.chars().skip(usize::from(starts_sentence)).any(char::is_uppercase);
        let (key, sense) = meaning(text);
        if is_letter_label(word, before) || (has_digit && self.place() == Place::Loose) {
            (canonical(text), Class::Label)
        } else if Tool::named(text).is_some() {
            (canonical(text), Class::Tool)
        } else if word.shape == Shape::Code || has_digit || text.contains(['/', '.', '_', '=']) {
            (canonical(text), Class::Literal)
        } else if is_name && sense == Sense::Plain {
            (key, Class::Literal)
        } else {
            (key, Class::Word(sense))
        }
    }

    fn place(&self) -> Place {
        match self.clause.after {
            Some(Grammar::Copula) => Place::Complement,
            _ if self.clause.has_verb => Place::Object,
            _ => Place::Loose,
        }
    }

    fn push(&mut self, text: &'a str, key: String, class: Class, mut place: Place) {
        let is_noun = matches!(class, Class::Word(_)) && !text.starts_with(is_han);
        let clause = &mut self.clause;
        // In "uses Redis streams" the tool only describes the next word.
        if let Some(last) = self.statement.terms[clause.start..].last_mut()
            && is_noun
            && clause.after.is_none()
            && !matches!(last.class, Class::Number(_))
        {
            last.place = Place::Loose;
        }
        if clause.after == Some(Grammar::Preposition) && self.statement.terms.len() > clause.start {
            place = match class {
                // "Reply in English" has a verb that no table lists.
                Class::Word(Sense::Value(_)) | Class::Tool => Place::Object,
                // "Config lives in etc/app.toml" says what the path is.
                Class::Literal if clause.has_subject && text.contains('/') => Place::Complement,
                _ => place,
            };
        }
        let role = if clause.former { Role::Former } else { Role::Affirmed };
        let part = match (clause.is_reason, clause.is_detail) {
            (true, _) => Part::Reason,
            (_, true) => Part::Detail,
            _ => Part::Core,
        };
        clause.after = None;
        self.statement.terms.push(Term {
            text,
            key,
            class,
            place,
            role,
            part,
            clause: clause.number,
        });
    }

    fn end_clause(&mut self) {
        let terms = &mut self.statement.terms[self.clause.start..];
        if self.clause.negated {
            terms.iter_mut().for_each(|term| term.role = Role::Denied);
        }
        let has_value = terms.iter().any(|term| term.is_value() && term.place > Place::Loose);
        let claims =
            !terms.is_empty() && (self.clause.has_verb || self.clause.negated || has_value);
        self.clause = Clause {
            number: self.clause.number + 1,
            start: self.statement.terms.len(),
            is_detail: self.clause.is_detail || claims,
            ..Clause::default()
        };
    }

    fn span(&self, pieces: &[Piece<'a>], length: usize) -> &'a str {
        if length == 1 {
            pieces[0].text
        } else {
            &self.statement.text[pieces[0].start..pieces[length - 1].end()]
        }
    }
}

/// The A of "service A".
fn is_letter_label(word: Piece, before: Option<Piece>) -> bool {
    matches!(word.text.as_bytes(), [letter] if letter.is_ascii_uppercase() && *letter != b'I')
        && before.is_some_and(|before| matches!(before.shape, Shape::Word | Shape::Han))
}
