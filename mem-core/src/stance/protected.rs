//! Finds the paths that a text says never to edit.

use super::clauses::{Clause, Token};
use super::cues::Cue::*;
use super::reach::is_condition;

/// The paths whose editing is forbidden outright, not only in part or under a condition.
pub(super) fn protected<'a>(sentences: &[Vec<Clause<'a>>]) -> Vec<&'a str> {
    let mut found = Vec::new();
    // What "it" stands for in "X is generated; don't edit it".
    let mut topic: &[&str] = &[];
    for sentence in sentences {
        if sentence.iter().any(|clause| clause.tokens.contains(&Token::Cue(Doubt))) {
            topic = &[];
            continue;
        }
        for clause in sentence.iter().take_while(|clause| !is_condition(clause)) {
            match &clause.tokens[..] {
                [ban @ .., Token::Paths(paths)] if forbids_editing(ban) => found.extend(paths),
                [Token::Paths(paths), ban @ ..] if forbids_editing(ban) => found.extend(paths),
                [Token::Paths(paths)] | [Token::Paths(paths), Token::Cue(Is), ..] => topic = paths,
                ban if forbids_editing(ban) => found.extend(std::mem::take(&mut topic)),
                _ => topic = &[],
            }
        }
    }
    found
}

fn forbids_editing(tokens: &[Token]) -> bool {
    matches!(
        tokens.strip_prefix(&[Token::Cue(Is)]).unwrap_or(tokens),
        [Token::Cue(Never | Not | Avoid | Cease), Token::Cue(Edit)] | [Token::Cue(ReadOnly)]
    )
}
