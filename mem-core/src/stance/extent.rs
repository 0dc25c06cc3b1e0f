//! How far a refusal reaches: "never use pip" is a rejection, "not outside the venv" a manner.

use super::clauses::{Clause, Element, Name};
use super::cues::Cue::*;
use super::names::{Certainty, Tool};
use crate::language::is_cjk;
use crate::language::words::names::JOB_FILLERS;

/// The most elements in a description of a tool's whole job.
const LONGEST_JOB: usize = 8;

/// From the widest to the narrowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extent {
    Everywhere,
    /// "for sessions": a rejection only if something else is chosen for that.
    Purpose,
    /// "on shared branches", "as root".
    Part,
    /// The name only describes something else: "Docker volumes".
    Compound,
}

/// Judges by the rest of the clause after `names`.
pub(super) fn extent(names: &[Name], after: &[Element]) -> Extent {
    let purpose = || if is_whole_job(names, after) { Extent::Everywhere } else { Extent::Purpose };
    match after {
        [] | [Element::Cue(Use | Replaced | Become | Contrast | Over | Not | Never), ..] => {
            Extent::Everywhere
        }
        [Element::Cue(Is), Element::Cue(Replaced), ..] => Extent::Everywhere,
        [Element::Cue(For | To | With), Element::Names(next), ..]
            if next[0].certainty > Certainty::Possible =>
        {
            Extent::Purpose
        }
        [Element::Cue(With), Element::Names(_)] => Extent::Purpose,
        [Element::Cue(For | To | Run), ..] => purpose(),
        [Element::Word(word), ..] if word.starts_with(is_cjk) => purpose(),
        [Element::Cue(Condition | With | From), ..] => Extent::Part,
        _ => Extent::Compound,
    }
}

/// Whether a clause only sets a condition for the next: "on shared branches,", "发布时，".
pub(super) fn is_condition(clause: &Clause) -> bool {
    let decides =
        |element: &Element| matches!(element, Element::Cue(Use | Prefer | Drop | Move | Become));
    !clause.elements.iter().any(decides)
        && matches!(
            clause.elements[..],
            [Element::Cue(Condition | For), ..] | [.., Element::Cue(Condition)]
        )
}

/// Whether the purpose is all that the tool is for, as in "moment for dates".
fn is_whole_job(names: &[Name], purpose: &[Element]) -> bool {
    let Some(tool) = Tool::named(names[0].text) else { return false };
    let is_job = |word: &str| {
        let word = word.to_ascii_lowercase();
        let spells = |job: &str| {
            job == word || word.strip_suffix('s') == Some(job) || {
                word.starts_with(is_cjk) && job.contains(&word)
            }
        };
        JOB_FILLERS.has(&word) || tool.job_words().any(spells)
    };
    purpose.len() <= LONGEST_JOB
        && purpose.iter().all(|element| match element {
            Element::Word(word) => is_job(word),
            Element::Names(words) => words.iter().all(|word| is_job(word.text)),
            element => matches!(element, Element::Cue(For | To | Run)),
        })
}
