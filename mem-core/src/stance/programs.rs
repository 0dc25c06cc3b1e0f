//! Tells a program whose name is an everyday word from that word.

use super::names::is_flag;
use crate::language::words::names::{EVERYDAY_PROGRAMS, RUNS_PROGRAM};
use crate::language::{TokenKind, tokens};

/// Whether a text may have `program` as a plain word.
pub(crate) fn is_everyday(program: &str) -> bool {
    EVERYDAY_PROGRAMS.has(program)
}

/// The everyday words that `text` uses as programs: in backticks, after "run", or before a flag.
pub(crate) fn everyday_programs(text: &str) -> Vec<&str> {
    let tokens = tokens(text);
    let program_at = |at: usize| {
        let token = tokens[at];
        let word = token.text.split(' ').next().filter(|word| is_everyday(word))?;
        let is_run = at > 0 && RUNS_PROGRAM.has(tokens[at - 1].text);
        let has_flag = tokens.get(at + 1).is_some_and(|next| is_flag(next.text));
        (token.kind == TokenKind::Code || is_run || has_flag).then_some(word)
    };
    (0..tokens.len()).filter_map(program_at).collect()
}
