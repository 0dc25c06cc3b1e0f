//! What a session came to: its tasks and how they ended, what was decided, the files changed and
//! what is left.

mod format;
mod goal;
mod next_steps;
mod outcome;
mod quote;
mod recap;
mod roll_up;
mod session;

pub(crate) use goal::{first_goes_on, goal, goes_on, is_aside, is_brief, resumes};
pub(crate) use outcome::outcome;
pub(crate) use quote::{QuotedText, unquote};
pub use recap::{Recap, RecapState};
pub(crate) use roll_up::roll_up;
pub use session::SessionSummary;

use crate::capture::Statement;

/// A session in about 300 characters.
///
/// It is displayed with labels in its own language, English or Chinese, and that is the text of a
/// memory of the kind `summary`. Each list has its most important item first, as only so many fit.
///
/// ```
/// use mem_core::Summary;
///
/// let summary = Summary {
///     goal: "Add a discount field to the cart".into(),
///     changed: vec!["src/cart.js".into()],
///     ..Summary::default()
/// };
/// let text = summary.to_string();
/// assert_eq!(text, "Goal: Add a discount field to the cart.\nChanged: src/cart.js.");
/// assert_eq!(Summary::parse(&text), Some(summary));
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Summary {
    /// What the person set out to do.
    pub goal: String,
    /// What was settled.
    pub decided: Vec<String>,
    /// The files that were changed, relative to the project.
    pub changed: Vec<String>,
    /// What remains to be done.
    pub left: Vec<String>,
}

/// Writes a better summary than the built-in one, usually by asking an LLM.
pub trait Summarizer {
    /// Improves `built_in`, which covers the whole session so far, given a redacted `excerpt` of
    /// the turns that are new. After an error the built-in summary stands.
    fn summarize(&self, excerpt: &str, built_in: &Summary) -> Result<Summarized, SummarizeError>;
}

/// What a [`Summarizer`] made of a session.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Summarized {
    /// The summary of the whole session.
    pub summary: Summary,
    /// What the person said in the excerpt that is worth keeping.
    pub statements: Vec<Statement>,
}

impl Summarized {
    /// For a summarizer to return. `statements` may be empty.
    pub fn new(summary: Summary, statements: Vec<Statement>) -> Self {
        Self { summary, statements }
    }
}

/// Why a [`Summarizer`] gave no summary.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct SummarizeError(Box<dyn std::error::Error + Send + Sync>);

impl SummarizeError {
    /// Wraps the cause, which must not quote the conversation, as it is logged.
    pub fn new(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self(cause.into())
    }
}
