//! Groups pieces into sentences and clauses of cues, names and paths.

use super::cues::{CUES, Cue};
use super::names::{Certainty, Tool, name_at};
use super::paths::path_at;
use super::pieces::{Piece, Shape, is_han, pieces};

/// A tool, package or command, as written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Name<'a> {
    pub(super) text: &'a str,
    pub(super) certainty: Certainty,
    /// Whether a version follows, as in `Node 16`.
    pub(super) versioned: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Cue(Cue),
    /// One name, or a list of them.
    Names(Vec<Name<'a>>),
    /// One path, or a list of them.
    Paths(Vec<&'a str>),
    Word(&'a str),
    Comma,
}

#[derive(Debug, Default)]
pub(super) struct Clause<'a> {
    pub(super) tokens: Vec<Token<'a>>,
    /// Whether it says "directly", which leaves indirect use allowed.
    pub(super) directly: bool,
}

/// The sentences of `text` that assert something, each as its clauses.
pub(super) fn sentences(text: &str) -> Vec<Vec<Clause<'_>>> {
    pieces(text)
        .split_inclusive(|piece| piece.shape == Shape::Stop)
        .filter(|sentence| !sentence.last().is_some_and(|end| matches!(end.text, "?" | "？")))
        .map(|sentence| clauses(join_lists(tokens(text, sentence))))
        .collect()
}

fn tokens<'a>(text: &'a str, mut rest: &[Piece<'a>]) -> Vec<Token<'a>> {
    let amid_chinese = rest.iter().any(|piece| piece.text.starts_with(is_han));
    let mut tokens = Vec::new();
    while !rest.is_empty() {
        let (token, length) = token_at(text, rest, amid_chinese);
        if token != Token::Cue(Cue::Filler) {
            tokens.push(token);
        }
        rest = &rest[length..];
    }
    tokens
}

fn token_at<'a>(text: &'a str, rest: &[Piece<'a>], amid_chinese: bool) -> (Token<'a>, usize) {
    let first = rest[0];
    let span = |length: usize| match length {
        1 => first.text,
        _ => &text[first.start..rest[length - 1].end()],
    };
    if matches!(first.shape, Shape::Comma | Shape::Stop) {
        return (Token::Comma, 1);
    }
    if first.text.contains('/') && first.text.split('/').all(|part| Tool::named(part).is_some()) {
        let name = |text| Name { text, certainty: Certainty::Known, versioned: false };
        return (Token::Names(first.text.split('/').map(name).collect()), 1);
    }
    if let Some(path) = path_at(rest) {
        return (Token::Paths(vec![path]), 1);
    }
    match CUES.longest(rest) {
        Some((Cue::Ordinary, length)) => return (Token::Word(span(length)), length),
        Some((cue, length)) => return (Token::Cue(cue), length),
        None => {}
    }
    let Some((certainty, length)) = name_at(rest, amid_chinese) else {
        return (Token::Word(first.text), 1);
    };
    let versioned = rest.get(length).is_some_and(|next| {
        next.text.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
    });
    let name = Name { text: span(length), certainty, versioned };
    (Token::Names(vec![name]), length + usize::from(versioned))
}

/// Makes one token of `a, b or c`.
fn join_lists(tokens: Vec<Token<'_>>) -> Vec<Token<'_>> {
    // Read backwards, since a comma joins names only if an "and" or "or" comes later in the list:
    // "don't use npm, pnpm is faster" is no list.
    let mut joined: Vec<Token> = Vec::with_capacity(tokens.len());
    for mut token in tokens.into_iter().rev() {
        reverse_list(&mut token);
        let links = joined.iter().rev().take(2);
        let links = links.take_while(|t| matches!(t, Token::Comma | Token::Cue(Cue::And))).count();
        let kept = joined.len() - links;
        let has_and = joined[kept..].contains(&Token::Cue(Cue::And));
        match (&token, &mut joined[..kept]) {
            (Token::Names(names), [.., Token::Names(list)])
                if has_and || (links > 0 && list.len() > 1) =>
            {
                list.extend(names);
            }
            (Token::Paths(paths), [.., Token::Paths(list)])
                if has_and || (links > 0 && list.len() > 1) =>
            {
                list.extend(paths);
            }
            _ => {
                joined.push(token);
                continue;
            }
        }
        joined.truncate(kept);
    }
    joined.reverse();
    joined.iter_mut().for_each(reverse_list);
    joined
}

fn reverse_list(token: &mut Token) {
    match token {
        Token::Names(list) => list.reverse(),
        Token::Paths(list) => list.reverse(),
        _ => {}
    }
}

fn clauses(tokens: Vec<Token<'_>>) -> Vec<Clause<'_>> {
    let mut clauses = Vec::new();
    let mut clause = Clause::default();
    for token in tokens {
        match token {
            Token::Comma | Token::Cue(Cue::But | Cue::And) => {
                clauses.push(std::mem::take(&mut clause));
            }
            Token::Cue(Cue::Because) => {
                clauses.push(std::mem::take(&mut clause));
                clause.tokens.push(token);
            }
            Token::Cue(Cue::Directly) => clause.directly = true,
            _ => clause.tokens.push(token),
        }
    }
    clauses.push(clause);
    clauses.retain(|clause| !clause.tokens.is_empty());
    clauses
}
