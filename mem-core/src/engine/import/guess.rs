//! The rejected options and the files that an imported text implies.
//!
//! Nobody sees a receipt for each rule of a file, so this guesses less than a save does.

use crate::language::words::documents::{EXCEPTIONS, WARNINGS};
use crate::language::{ends_in_colon, fence, sentences};
use crate::memory::files::normalise;
use crate::stance::names::Tool;
use crate::stance::{Stance, is_conditional, paths, stance};
use crate::{Kind, Memory};

/// The options that `memory` turns down, and the files that it names.
pub(super) fn of(memory: &Memory) -> (Vec<String>, Vec<String>) {
    if memory.kind == Kind::Summary {
        return Default::default();
    }
    (outright("", &memory.text).rejected, files(&memory.text))
}

/// The tools that `text`, under `headings`, chooses and rejects whatever the circumstances.
pub(super) fn outright(headings: &str, text: &str) -> Stance {
    let opening = text.split_once("\n- ").map(|(opening, _)| opening);
    // "Never use npm" above its reasons leads into nothing.
    let opening = opening.filter(|opening| stance(opening).rejected.is_empty());
    let lead_ins = prose(text).filter(|line| ends_in_colon(line)).chain(opening);
    // Under "Pitfalls", "use npm instead of pnpm" is the mistake.
    let is_hedged = |lead| is_conditional(lead) || WARNINGS.found_in(lead);
    if lead_ins.chain([headings]).any(is_hedged) || has_exception(text) {
        return Stance::default();
    }
    let certain = prose(text).flat_map(sentences).filter(|sentence| !is_conditional(sentence));
    let mut stance = stance(&Vec::from_iter(certain).join("\n"));
    // Documents capitalise much that is no name: "Don't Repeat Yourself", "Avoid Magic Numbers".
    stance.rejected.retain(|option| {
        let first = option.split(' ').next().unwrap_or(option);
        [option, first].iter().any(|name| Tool::named(name).is_some())
            || (first == option && option.contains(|c: char| c.is_uppercase() || c == '-'))
            || text.contains(&format!("`{option}`"))
    });
    stance
}

pub(super) fn has_exception(text: &str) -> bool {
    prose(text).any(|line| EXCEPTIONS.found_in(line))
}

/// The paths in `text`. Those in code or in a nested list may be relative to anything.
pub(super) fn files(text: &str) -> Vec<String> {
    let outer = Vec::from_iter(prose(text).filter(|line| !line.starts_with(' '))).join("\n");
    let named = stance(&outer).protected.into_iter().chain(paths(&outer));
    named.filter_map(|path| normalise(&path).ok()).collect()
}

/// The lines of `text` outside its code blocks.
fn prose(text: &str) -> impl Iterator<Item = &str> {
    let mut is_code = false;
    text.lines().filter(move |line| {
        let is_edge = fence(line).is_some();
        is_code ^= is_edge;
        !is_code && !is_edge
    })
}
