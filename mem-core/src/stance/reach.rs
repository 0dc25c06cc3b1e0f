//! How far a refusal reaches: "never use pip" is a rejection, "not outside the venv" a manner.

use super::clauses::{Clause, Name, Token};
use super::cues::Cue::*;
use super::names::{Certainty, Tool};
use super::phrases::listed;
use super::pieces::is_han;

/// The most tokens in a description of a tool's whole job.
const LONGEST_JOB: usize = 8;

/// Words that add nothing to the description of a job.
const JOB_FILLERS: &str = "handling handle parsing work new 做 来 写 处 理";

/// From the widest to the narrowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    Everywhere,
    /// "for sessions": a rejection only if something else is chosen for that.
    Purpose,
    /// "on shared branches", "as root".
    Part,
    /// The name only describes something else: "Docker volumes".
    Compound,
}

/// Judges by the rest of the clause after `names`.
pub(super) fn reach(names: &[Name], after: &[Token]) -> Reach {
    let purpose = || if is_whole_job(names, after) { Reach::Everywhere } else { Reach::Purpose };
    match after {
        [] | [Token::Cue(Use | Replaced | Become | Contrast | Over | Not | Never), ..] => {
            Reach::Everywhere
        }
        [Token::Cue(Is), Token::Cue(Replaced), ..] => Reach::Everywhere,
        [Token::Cue(For | To | With), Token::Names(next), ..]
            if next[0].certainty > Certainty::Possible =>
        {
            Reach::Purpose
        }
        [Token::Cue(With), Token::Names(_)] => Reach::Purpose,
        [Token::Cue(For | To | Run), ..] => purpose(),
        [Token::Word(word), ..] if word.starts_with(is_han) => purpose(),
        [Token::Cue(Condition | With | From), ..] => Reach::Part,
        _ => Reach::Compound,
    }
}

/// Whether a clause only sets the scene for the next: "on shared branches,", "发布时，".
pub(super) fn is_condition(clause: &Clause) -> bool {
    let decides = |token: &Token| matches!(token, Token::Cue(Use | Prefer | Drop | Move | Become));
    !clause.tokens.iter().any(decides)
        && matches!(
            clause.tokens[..],
            [Token::Cue(Condition | For), ..] | [.., Token::Cue(Condition)]
        )
}

/// Whether the purpose is all that the tool is for, as in "moment for dates".
fn is_whole_job(names: &[Name], purpose: &[Token]) -> bool {
    let Some(tool) = Tool::named(names[0].text) else { return false };
    let is_job = |word: &str| {
        let word = word.to_ascii_lowercase();
        let spells = |job: &str| {
            job == word || word.strip_suffix('s') == Some(job) || {
                word.starts_with(is_han) && job.contains(&word)
            }
        };
        listed(JOB_FILLERS, &word) || tool.job_words().any(spells)
    };
    purpose.len() <= LONGEST_JOB
        && purpose.iter().all(|token| match token {
            Token::Word(word) => is_job(word),
            Token::Names(words) => words.iter().all(|word| is_job(word.text)),
            token => matches!(token, Token::Cue(For | To | Run)),
        })
}
