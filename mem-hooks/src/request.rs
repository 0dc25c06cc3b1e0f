//! The explicit requests in a prompt. The prompt hook and the worker must find the same ones.

use mem_core::capture::{Omission, Statement, left_out, opens_with_request, requested};
use mem_core::{Context, Engine, Error, Redactor};

/// The most rules that an earlier release kept in one memory.
const MAX_JOINED: usize = 8;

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

/// The `statements` of `typed`, less those that an earlier release saved together as one memory.
/// Reading its transcript again must not double that memory, nor bring it back if it was erased.
pub(crate) fn not_saved_together(
    engine: &Engine,
    cx: &Context,
    typed: &str,
    statements: &[Statement],
) -> Result<Vec<Statement>, Error> {
    let Some(session) = cx.session.as_deref().filter(|_| statements.len() > 1) else {
        return Ok(statements.to_vec());
    };
    let (typed, stored) = (engine.redactor().redact(typed), engine.from_session(session)?);
    let mut is_new = vec![true; statements.len()];
    for (first, statement) in statements.iter().enumerate() {
        let Some(rest) = typed.find(&statement.text).map(|start| &typed[start..]) else { continue };
        for (last, later) in statements.iter().enumerate().take(first + MAX_JOINED).skip(first + 1)
        {
            let Some(at) = rest.find(&later.text) else { break };
            let whole = &rest[..at + later.text.len()];
            if stored.iter().any(|memory| memory.text == whole) || engine.is_erased(cx, whole)? {
                is_new[first..=last].fill(false);
            }
        }
    }
    let new = statements.iter().zip(is_new).filter(|(_, is_new)| *is_new);
    Ok(new.map(|(statement, _)| statement.clone()).collect())
}
