//! Groups tokens into sentences and clauses of cues, names and paths.

use super::cues::{CUES, Cue};
use super::names::{Certainty, Tool, name_at};
use super::paths::path_at;
use crate::language::{Token, assertions, is_cjk, span, tokens};

/// A tool, package or command, as written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Name<'a> {
    pub(super) text: &'a str,
    pub(super) certainty: Certainty,
    /// Whether a version follows, as in `Node 16`.
    pub(super) versioned: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Element<'a> {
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
    pub(super) elements: Vec<Element<'a>>,
    /// Whether it says "directly", which leaves indirect use allowed.
    pub(super) directly: bool,
}

/// The sentences of `text` that assert something, each as its clauses.
pub(super) fn sentences(text: &str) -> Vec<Vec<Clause<'_>>> {
    assertions(&tokens(text))
        .map(|sentence| clauses(join_lists(elements(text, sentence))))
        .collect()
}

fn elements<'a>(text: &'a str, mut rest: &[Token<'a>]) -> Vec<Element<'a>> {
    let amid_chinese = rest.iter().any(|token| token.text.starts_with(is_cjk));
    let mut elements = Vec::new();
    while !rest.is_empty() {
        let (element, length) = element_at(text, rest, amid_chinese);
        if element != Element::Cue(Cue::Filler) {
            elements.push(element);
        }
        rest = &rest[length..];
    }
    elements
}

fn element_at<'a>(text: &'a str, rest: &[Token<'a>], amid_chinese: bool) -> (Element<'a>, usize) {
    let first = rest[0];
    if first.is_punctuation() {
        return (Element::Comma, 1);
    }
    if first.text.contains('/') && first.text.split('/').all(|part| Tool::named(part).is_some()) {
        let name = |text| Name { text, certainty: Certainty::Known, versioned: false };
        return (Element::Names(first.text.split('/').map(name).collect()), 1);
    }
    if let Some(path) = path_at(rest) {
        return (Element::Paths(vec![path]), 1);
    }
    match CUES.longest(rest) {
        Some((Cue::Ordinary, length)) => {
            return (Element::Word(span(text, &rest[..length])), length);
        }
        Some((cue, length)) => return (Element::Cue(cue), length),
        None => {}
    }
    let Some((certainty, length)) = name_at(rest, amid_chinese) else {
        return (Element::Word(first.text), 1);
    };
    let versioned = rest.get(length).is_some_and(|next| {
        next.text.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
    });
    let name = Name { text: span(text, &rest[..length]), certainty, versioned };
    (Element::Names(vec![name]), length + usize::from(versioned))
}

/// Makes one element of `a, b or c`.
fn join_lists(elements: Vec<Element<'_>>) -> Vec<Element<'_>> {
    // Read backwards, since a comma joins names only if an "and" or "or" comes later in the list:
    // "don't use npm, pnpm is faster" is no list.
    let mut joined: Vec<Element> = Vec::with_capacity(elements.len());
    for mut element in elements.into_iter().rev() {
        reverse_list(&mut element);
        let links = joined.iter().rev().take(2);
        let links =
            links.take_while(|t| matches!(t, Element::Comma | Element::Cue(Cue::And))).count();
        let kept = joined.len() - links;
        let has_and = joined[kept..].contains(&Element::Cue(Cue::And));
        let joins = |later: usize| has_and || (links > 0 && later > 1);
        match (&element, &mut joined[..kept]) {
            (Element::Names(names), [.., Element::Names(list)]) if joins(list.len()) => {
                list.extend(names);
            }
            (Element::Paths(paths), [.., Element::Paths(list)]) if joins(list.len()) => {
                list.extend(paths);
            }
            _ => {
                joined.push(element);
                continue;
            }
        }
        joined.truncate(kept);
    }
    joined.reverse();
    joined.iter_mut().for_each(reverse_list);
    joined
}

fn reverse_list(element: &mut Element) {
    match element {
        Element::Names(list) => list.reverse(),
        Element::Paths(list) => list.reverse(),
        _ => {}
    }
}

fn clauses(elements: Vec<Element<'_>>) -> Vec<Clause<'_>> {
    let mut clauses = Vec::new();
    let mut clause = Clause::default();
    for element in elements {
        match element {
            Element::Comma | Element::Cue(Cue::But | Cue::And) => {
                clauses.push(std::mem::take(&mut clause));
            }
            Element::Cue(Cue::Because) => {
                clauses.push(std::mem::take(&mut clause));
                clause.elements.push(element);
            }
            Element::Cue(Cue::Directly) => clause.directly = true,
            _ => clause.elements.push(element),
        }
    }
    clauses.push(clause);
    clauses.retain(|clause| !clause.elements.is_empty());
    clauses
}
