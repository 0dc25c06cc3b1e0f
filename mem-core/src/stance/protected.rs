//! Finds the paths that a text says never to edit.

use super::clauses::{Clause, Token, sentences};
use super::cues::Cue::*;
use super::reach::is_condition;

/// Signs that a text is about files that it does not name.
const POINTERS: &str = "these|those|this file|this folder|this directory|generated|这些|那些|这个文件|这个目录|该文件|该目录|生成";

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

/// Whether `text` forbids editing outright and leaves the files unnamed, as "never edit these" does.
/// In "the port is 8080, never change it" the ban is on something else.
pub(crate) fn protects_unnamed(text: &str) -> bool {
    let text = text.to_lowercase();
    let bare = POINTERS.split('|').fold(text.clone(), |text, pointer| text.replace(pointer, " "));
    let sentences = sentences(&bare);
    let is_certain = |sentence: &&Vec<Clause>| {
        sentence.iter().all(|clause| !clause.tokens.contains(&Token::Cue(Doubt)))
    };
    let outright = sentences
        .iter()
        .filter(is_certain)
        .flat_map(|sentence| sentence.iter().take_while(|clause| !is_condition(clause)));
    let reach = if bare == text { 1 } else { usize::MAX };
    outright.take(reach).any(|clause| forbids_editing(&clause.tokens))
}

fn forbids_editing(tokens: &[Token]) -> bool {
    matches!(
        tokens.strip_prefix(&[Token::Cue(Is)]).unwrap_or(tokens),
        [Token::Cue(Never | Not | Avoid | Cease), Token::Cue(Edit)] | [Token::Cue(ReadOnly)]
    )
}
