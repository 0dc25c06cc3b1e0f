//! Reads a text into a [`ParsedStatement`], one clause at a time.

use super::lexicon::{Grammar, LexiconEntry, Sense, entry_at, meaning};
use super::numbers::{Number, number_at};
use super::statement::{ClausePart, ParsedStatement, ParsedTerm, Polarity, Position, TermClass};
use crate::language::words::grammar::CONDITIONS;
use crate::language::{Token, TokenKind, is_cjk, span, tokens};
use crate::stance::names::{Tool, canonical_name};

pub(super) fn parse(text: &str) -> ParsedStatement<'_> {
    let tokens = tokens(text);
    let statement = ParsedStatement { text, ..ParsedStatement::default() };
    let mut parser = Parser { statement, clause: OpenClause::default() };
    let mut at = 0;
    while at < tokens.len() {
        at += parser.read(&tokens[at..], at.checked_sub(1).map(|before| tokens[before]));
    }
    parser.end_clause();
    let mut statement = parser.statement;
    if !statement.changed {
        // Without a change, "from" only says where something comes from.
        for term in statement.terms.iter_mut().filter(|term| term.polarity == Polarity::Former) {
            (term.polarity, term.position) = (Polarity::Affirmed, Position::Loose);
        }
    }
    statement
}

/// What is known of the clause in hand.
#[derive(Default)]
struct OpenClause {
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
    statement: ParsedStatement<'a>,
    clause: OpenClause,
}

impl<'a> Parser<'a> {
    /// Reads what starts `rest`, and returns how many tokens that took.
    fn read(&mut self, rest: &[Token<'a>], before: Option<Token>) -> usize {
        let (first, text) = (rest[0], self.statement.text);
        if first.is_punctuation() {
            self.read_punctuation(first, rest.get(1));
            return 1;
        }
        let entry = entry_at(rest).filter(|_| !is_letter_label(first, before));
        let tool = Tool::starting(rest).filter(|t| entry.is_none_or(|entry| entry.1 < t.1));
        let (key, class, length) = match (tool, entry, number_at(rest)) {
            (Some((_, length)), ..) => {
                (canonical_name(span(text, &rest[..length])), TermClass::Tool, length)
            }
            (_, _, Some(number)) if entry.is_none_or(|entry| entry.1 < number.length + 1) => {
                return self.read_number(number, rest, before);
            }
            (_, Some((LexiconEntry::Grammar(grammar), length)), _) => {
                self.read_grammar(grammar, span(text, &rest[..length]));
                return length;
            }
            (_, Some((LexiconEntry::Meaning(name, sense), length)), _) => {
                (name.to_owned(), TermClass::Word(sense), length)
            }
            _ if first.kind == TokenKind::Cjk => {
                let is_unknown = |&at: &usize| {
                    rest[at].kind == TokenKind::Cjk
                        && entry_at(&rest[at..]).is_none()
                        && number_at(&rest[at..]).is_none()
                };
                let length = 1 + (1..rest.len()).take_while(is_unknown).count();
                (span(text, &rest[..length]).to_owned(), TermClass::Word(Sense::Plain), length)
            }
            _ => {
                let (key, class) = self.unlisted(first, before);
                (key, class, 1)
            }
        };
        self.push(span(text, &rest[..length]), key, class, self.position());
        length
    }

    fn read_punctuation(&mut self, mark: Token, next: Option<&Token>) {
        self.statement.doubtful |= mark.is_question_mark();
        let is_reason = self.clause.is_reason && mark.kind == TokenKind::Pause;
        self.end_clause();
        self.clause.is_reason = is_reason && self.clause.is_detail;
        self.clause.is_detail &= !next.is_some_and(|next| CONDITIONS.has(next.text));
    }

    fn read_grammar(&mut self, grammar: Grammar, text: &'a str) {
        let follows_negation = matches!(self.clause.after, Some(Grammar::Not | Grammar::Cease));
        match grammar {
            Grammar::Filler => return,
            Grammar::Preposition => {}
            Grammar::Copula | Grammar::Verb(_) => {
                if let Grammar::Verb(verb) = grammar {
                    self.statement.verb = self.statement.verb.or(verb);
                }
                self.clause.has_subject |=
                    !self.clause.has_verb && self.statement.terms.len() > self.clause.start;
                self.clause.has_verb = true;
            }
            Grammar::Nuance => {
                self.push(text, meaning(text).0, TermClass::Nuance, Position::Loose);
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
                self.push(text, "from".to_owned(), TermClass::Nuance, Position::Loose);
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
    fn read_number(&mut self, number: Number, rest: &[Token<'a>], before: Option<Token>) -> usize {
        let next =
            rest.get(number.length).filter(|n| matches!(n.kind, TokenKind::Word | TokenKind::Cjk));
        let terms = &self.statement.terms[self.clause.start..];
        let noun = terms.last().filter(|_| self.clause.after.is_none());
        let is_ordinal =
            before.is_some_and(|b| b.text.ends_with('第')) || next.is_some_and(|n| n.text == "号");
        let ends_in_s = |word: &str| {
            word.strip_suffix('s').is_some_and(|stem| !stem.ends_with(['s', 'u', 'i', 'a']))
        };
        let counts = next.is_some_and(|next| ends_in_s(next.text));
        let position = match noun.map(|noun| (noun.class, noun.text)) {
            _ if is_ordinal => None,
            _ if number.unit.is_some() && !terms.is_empty() => {
                Some(self.position().max(Position::Object))
            }
            Some((TermClass::Word(Sense::Measure), _)) if next.is_none() => Some(Position::Object),
            None if !terms.is_empty() && counts => Some(self.position().max(Position::Object)),
            Some((TermClass::Literal, _)) if self.clause.has_verb => Some(Position::Loose),
            None
            | Some((TermClass::Word(Sense::Measure) | TermClass::Tool | TermClass::Nuance, _)) => {
                Some(self.position())
            }
            // "Holds 10 connections" counts, while "process 3 logs" does not.
            Some((_, verb)) if ends_in_s(verb) && counts => Some(Position::Object),
            Some(_) => None,
        };
        let class =
            if position.is_some() { TermClass::Number(number.unit) } else { TermClass::Label };
        let text = span(self.statement.text, &rest[..number.length]);
        self.push(text, number.key, class, position.unwrap_or(Position::Loose));
        number.length
    }

    /// The key and class of a word that no table lists as written.
    fn unlisted(&self, word: Token, before: Option<Token>) -> (String, TermClass) {
        let text = word.text.trim_end_matches("'s");
        let has_digit = text.contains(|c: char| c.is_ascii_digit());
        let starts_sentence = before.is_none_or(|before| before.kind == TokenKind::Stop);
        let is_name = text.chars().skip(usize::from(starts_sentence)).any(char::is_uppercase);
        let (key, sense) = meaning(text);
        if is_letter_label(word, before) || (has_digit && self.position() == Position::Loose) {
            (canonical_name(text), TermClass::Label)
        } else if Tool::named(text).is_some() {
            (canonical_name(text), TermClass::Tool)
        } else if word.kind == TokenKind::Code || has_digit || text.contains(['/', '.', '_', '=']) {
            (canonical_name(text), TermClass::Literal)
        } else if is_name && sense == Sense::Plain {
            (key, TermClass::Literal)
        } else {
            (key, TermClass::Word(sense))
        }
    }

    fn position(&self) -> Position {
        match self.clause.after {
            Some(Grammar::Copula) => Position::Complement,
            _ if self.clause.has_verb => Position::Object,
            _ => Position::Loose,
        }
    }

    fn push(&mut self, text: &'a str, key: String, class: TermClass, mut position: Position) {
        let is_noun = matches!(class, TermClass::Word(_)) && !text.starts_with(is_cjk);
        let clause = &mut self.clause;
        // In "uses Redis streams" the tool only describes the next word.
        if let Some(last) = self.statement.terms[clause.start..].last_mut()
            && is_noun
            && clause.after.is_none()
            && !matches!(last.class, TermClass::Number(_))
        {
            last.position = Position::Loose;
        }
        if clause.after == Some(Grammar::Preposition) && self.statement.terms.len() > clause.start {
            position = match class {
                // "Reply in English" has a verb that no table lists.
                TermClass::Word(Sense::Value(_)) | TermClass::Tool => Position::Object,
                // "Config lives in etc/app.toml" says what the path is.
                TermClass::Literal if clause.has_subject && text.contains('/') => {
                    Position::Complement
                }
                _ => position,
            };
        }
        let polarity = if clause.former { Polarity::Former } else { Polarity::Affirmed };
        let part = match (clause.is_reason, clause.is_detail) {
            (true, _) => ClausePart::Reason,
            (_, true) => ClausePart::Detail,
            _ => ClausePart::Core,
        };
        clause.after = None;
        self.statement.terms.push(ParsedTerm {
            text,
            key,
            class,
            position,
            polarity,
            part,
            clause: clause.number,
        });
    }

    fn end_clause(&mut self) {
        let terms = &mut self.statement.terms[self.clause.start..];
        if self.clause.negated {
            terms.iter_mut().for_each(|term| term.polarity = Polarity::Denied);
        }
        let has_value = terms.iter().any(|term| term.is_value() && term.position > Position::Loose);
        let claims =
            !terms.is_empty() && (self.clause.has_verb || self.clause.negated || has_value);
        self.clause = OpenClause {
            number: self.clause.number + 1,
            start: self.statement.terms.len(),
            is_detail: self.clause.is_detail || claims,
            ..OpenClause::default()
        };
    }
}

/// The A of "service A".
fn is_letter_label(word: Token, before: Option<Token>) -> bool {
    matches!(word.text.as_bytes(), [letter] if letter.is_ascii_uppercase() && *letter != b'I')
        && before.is_some_and(|before| matches!(before.kind, TokenKind::Word | TokenKind::Cjk))
}
