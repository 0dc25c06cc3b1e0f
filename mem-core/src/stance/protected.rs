//! Finds the paths that a text says never to edit.

use super::clauses::{Clause, Element, sentences};
use super::cues::Cue::*;
use super::extent::is_condition;
use crate::language::words::names::UNNAMED_FILES;

/// The paths whose editing is forbidden outright, not only in part or under a condition.
pub(super) fn protected<'a>(sentences: &[Vec<Clause<'a>>]) -> Vec<&'a str> {
    let mut found = Vec::new();
    // What "it" stands for in "X is generated; don't edit it".
    let mut topic: &[&str] = &[];
    for sentence in sentences {
        if is_doubtful(sentence) {
            topic = &[];
            continue;
        }
        for clause in sentence.iter().take_while(|clause| !is_condition(clause)) {
            match &clause.elements[..] {
                [ban @ .., Element::Paths(paths)] if forbids_editing(ban) => found.extend(paths),
                [Element::Paths(paths), ban @ ..] if forbids_editing(ban) => found.extend(paths),
                [Element::Paths(paths)] | [Element::Paths(paths), Element::Cue(Is), ..] => {
                    topic = paths
                }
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
    let bare = UNNAMED_FILES.iter().fold(text.clone(), |text, pointer| text.replace(pointer, " "));
    let sentences = sentences(&bare);
    let certain = sentences.iter().filter(|sentence| !is_doubtful(sentence));
    let outright =
        certain.flat_map(|sentence| sentence.iter().take_while(|clause| !is_condition(clause)));
    let extent = if bare == text { 1 } else { usize::MAX };
    outright.take(extent).any(|clause| forbids_editing(&clause.elements))
}

fn is_doubtful(sentence: &[Clause]) -> bool {
    sentence.iter().any(|clause| clause.elements.contains(&Element::Cue(Doubt)))
}

fn forbids_editing(elements: &[Element]) -> bool {
    matches!(
        elements.strip_prefix(&[Element::Cue(Is)]).unwrap_or(elements),
        [Element::Cue(Never | Not | Avoid | Cease), Element::Cue(Edit)] | [Element::Cue(ReadOnly)]
    )
}
