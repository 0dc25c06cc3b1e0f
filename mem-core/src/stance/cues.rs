//! The words that say which side a name is on.

use std::sync::LazyLock;

use crate::language::words::stance;
use crate::language::{Lexicon, Phrases};

/// The part that a phrase plays in a statement of choice. Its word list says what each is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cue {
    Filler,
    Ordinary,
    Never,
    Not,
    Unable,
    Cease,
    Avoid,
    Use,
    Prefer,
    Run,
    Tried,
    Edit,
    ReadOnly,
    Drop,
    Move,
    Replaced,
    Become,
    Contrast,
    Over,
    From,
    To,
    With,
    For,
    Is,
    And,
    Condition,
    Directly,
    Of,
    But,
    Because,
    Doubt,
    Fault,
}

pub(super) static CUES: LazyLock<Lexicon<Cue>> = LazyLock::new(|| Lexicon::new(TABLE));

const TABLE: &[(Cue, Phrases)] = &[
    (Cue::Filler, stance::FILLER),
    (Cue::Ordinary, stance::ORDINARY),
    (Cue::Never, stance::NEVER),
    (Cue::Not, stance::NOT),
    (Cue::Unable, stance::UNABLE),
    (Cue::Cease, stance::CEASE),
    (Cue::Avoid, stance::AVOID),
    (Cue::Use, stance::USE),
    (Cue::Prefer, stance::PREFER),
    (Cue::Run, stance::RUN),
    (Cue::Tried, stance::TRIED),
    (Cue::Edit, stance::EDIT),
    (Cue::ReadOnly, stance::READ_ONLY),
    (Cue::Drop, stance::DROP),
    (Cue::Move, stance::MOVE),
    (Cue::Replaced, stance::REPLACED),
    (Cue::Become, stance::BECOME),
    (Cue::Contrast, stance::CONTRAST),
    (Cue::Over, stance::OVER),
    (Cue::From, stance::FROM),
    (Cue::To, stance::TO),
    (Cue::With, stance::WITH),
    (Cue::For, stance::FOR),
    (Cue::Is, stance::IS),
    (Cue::And, stance::AND),
    (Cue::Condition, stance::CONDITION),
    (Cue::Directly, stance::DIRECTLY),
    (Cue::Of, stance::OF),
    (Cue::But, stance::BUT),
    (Cue::Because, stance::BECAUSE),
    (Cue::Doubt, stance::DOUBT),
    (Cue::Fault, stance::FAULT),
];
