//! What a statement chooses, rejects and protects.
//!
//! The guard pauses tool calls on these findings, so a doubtful reading finds nothing.

mod clauses;
mod cues;
mod extent;
pub(crate) mod names;
pub(crate) mod paths;
pub(crate) mod programs;
mod protected;
mod sides;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use clauses::Element;
use cues::Cue;
use names::canonical_name;

pub(crate) use paths::paths;
pub(crate) use protected::protects_unnamed;
pub(crate) use sides::{NameStance, Side};

use crate::language::is_cjk;

/// The options and paths on which a text takes a position, as written and in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stance {
    /// Tools, packages and technologies to use.
    pub(crate) chosen: Vec<String>,
    /// Those not to use at all, and commands such as `git push --force`.
    pub(crate) rejected: Vec<String>,
    /// Files, folders and globs never to edit.
    pub(crate) protected: Vec<String>,
}

/// Reads the stance of an English, Chinese or mixed statement.
///
/// A rule on how to use a tool, such as "never run npm install as root", rejects nothing.
pub(crate) fn stance(text: &str) -> Stance {
    let sentences = clauses::sentences(text);
    let named = sides::sides(&sentences);
    let on = |side| named.iter().filter(move |one| one.side == side).map(|one| one.name);
    // "From Vue 2 to Vue 3" keeps Vue, and "uv pip, not uv" cannot mean to reject uv.
    let kept: HashSet<_> = on(Side::Chosen)
        .flat_map(|name| [name, name.split(' ').next().filter(|_| is_lower(name)).unwrap_or(name)])
        .map(canonical_name)
        .collect();
    let rejected = on(Side::Rejected).filter(|name| !kept.contains(&canonical_name(name)));
    Stance {
        chosen: distinct(on(Side::Chosen), canonical_name),
        rejected: distinct(rejected, canonical_name),
        protected: distinct(protected::protected(&sentences), str::to_owned),
    }
}

/// Whether `text` has `option` as a whole name, in any case: `npm` is in "用npm装" but not in "pnpm".
pub fn mentions(text: &str, option: &str) -> bool {
    let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let (text, option) = (plain(text), plain(option));
    let is_tool = |name: &str| names::Tool::named(name).is_some();
    let option = option.strip_suffix(".js").filter(|stem| is_tool(stem)).unwrap_or(&option);
    !option.is_empty()
        && text.match_indices(option).any(|(start, _)| {
            let (before, after) = (&text[..start], &text[start + option.len()..]);
            !continues(option.chars().next(), before.chars().rev())
                && !continues(option.chars().next_back(), after.chars())
        })
}

/// Every name that `text` takes a side on, also those that it turns down only in part.
pub(crate) fn name_stances(text: &str) -> Vec<NameStance<'_>> {
    sides::sides(&clauses::sentences(text))
}

/// Whether `text` says when, where or whether something holds: "when offline, …", "… if you can".
pub(crate) fn is_conditional(text: &str) -> bool {
    let is_condition =
        |element: &Element| matches!(element, Element::Cue(Cue::Condition | Cue::Doubt));
    let sentences = clauses::sentences(text);
    sentences.iter().flatten().flat_map(|clause| &clause.elements).any(is_condition)
}

/// Whether two names are spellings of one option, as `Postgres` and `PostgreSQL` are.
pub(crate) fn same_option(one: &str, other: &str) -> bool {
    canonical_name(one) == canonical_name(other)
}

fn is_lower(name: &str) -> bool {
    !name.contains(char::is_uppercase)
}

/// Whether a name that ends in `edge` runs on into the characters `beyond` it.
fn continues(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
    let is_letter = |c: char| c.is_alphanumeric() && !is_cjk(c);
    !edge.is_some_and(is_cjk)
        && match beyond.next() {
            Some('-' | '_') => beyond.next().is_some_and(is_letter),
            next => next.is_some_and(is_letter),
        }
}

fn distinct<'a>(all: impl IntoIterator<Item = &'a str>, key: fn(&str) -> String) -> Vec<String> {
    let mut seen = HashSet::new();
    all.into_iter().filter(|item| seen.insert(key(item))).map(str::to_owned).collect()
}
