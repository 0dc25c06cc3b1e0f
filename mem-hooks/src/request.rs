//! The explicit requests in a prompt. The prompt hook and the worker must find the same ones.

use mem_core::Redactor;
use mem_core::capture::{Omission, Statement, left_out, opens_with_request, requested};

/// What the person asks to have remembered. A script's prompt may quote anything, so there only a
/// request at its very start counts.
pub(crate) fn requests(typed: &str, redactor: &Redactor, is_scripted: bool) -> Vec<Statement> {
    // Most prompts ask for nothing, and are spared the redaction.
    if requested(typed).is_empty() || (is_scripted && !opens_with_request(typed)) {
        return Vec::new();
    }
    requested(&redactor.redact(typed))
}

/// What the person asked for and [`requests`] leaves out. Nobody reads a script's notices.
pub(crate) fn omissions(typed: &str, redactor: &Redactor, is_scripted: bool) -> Vec<Omission> {
    if is_scripted || left_out(typed).is_empty() {
        return Vec::new();
    }
    left_out(&redactor.redact(typed))
}
