//! Tells a program whose name is an everyday word from that word.

use super::names::is_flag;
use super::phrases::listed;
use super::pieces::{Shape, pieces};

const EVERYDAY: &str = "cat clear cut date diff echo env exit export false file find head help \
    install join just kill less make more open patch print read set sleep sort source split tail \
    test time top touch tree true type wait watch which yes";

/// The last word or character of a verb that takes a program.
const VERBS: &str = "run runs running invoke use using 跑 行 用";

/// Whether a text may have `program` as a plain word.
pub(crate) fn is_everyday(program: &str) -> bool {
    listed(EVERYDAY, program)
}

/// The everyday words that `text` uses as programs: in backticks, after "run", or before a flag.
pub(crate) fn everyday_programs(text: &str) -> Vec<&str> {
    let pieces = pieces(text);
    let program_at = |at: usize| {
        let piece = pieces[at];
        let word = piece.text.split(' ').next().filter(|word| is_everyday(word))?;
        let is_run = at > 0 && listed(VERBS, pieces[at - 1].text);
        let has_flag = pieces.get(at + 1).is_some_and(|next| is_flag(next.text));
        (piece.shape == Shape::Code || is_run || has_flag).then_some(word)
    };
    (0..pieces.len()).filter_map(program_at).collect()
}
