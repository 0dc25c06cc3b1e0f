//! The choices that change what the engine does.

use serde::Deserialize;

/// How much is injected, and how relevant it must be.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RecallSettings {
    /// The score that a memory needs to be injected; `None` for the model's own default.
    pub threshold: Option<f32>,
    /// The most memories injected for their score at one prompt.
    pub top_k: usize,
    /// The most tokens in one injection.
    pub max_tokens: usize,
    /// Whether memories reach the model unasked.
    pub inject: bool,
}

impl Default for RecallSettings {
    fn default() -> Self {
        Self { threshold: None, top_k: 5, max_tokens: 1_200, inject: true }
    }
}

/// Days of work in a project before an unused automatic memory is archived.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Retention {
    /// For a doubtful memory of any kind.
    pub doubtful: usize,
    /// For a fact.
    pub fact: usize,
    /// For a summary.
    pub summary: usize,
}

impl Default for Retention {
    fn default() -> Self {
        Self { doubtful: 7, fact: 90, summary: 180 }
    }
}

/// How firmly the guard steps in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GuardMode {
    /// The call is stopped once, and the model reads why.
    #[default]
    Pause,
    /// The person decides.
    Ask,
    /// The call runs, and the model is told.
    Note,
    /// Nothing happens at tool calls.
    Off,
}
