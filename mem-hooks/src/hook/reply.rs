//! What a hook answers. It never changes a tool's input and never grants a permission.

use std::fmt::Display;

use mem_core::Injection;
use serde_json::{Map, Value, json};

#[derive(Debug, Default)]
pub(super) struct Reply {
    /// For the model.
    pub(super) context: Injection,
    /// mem's own words to the model, which stand outside the fence.
    pub(super) advice: String,
    /// What becomes of a tool call, with the context as the reason.
    pub(super) objection: Option<Objection>,
    /// Lines for the person alone.
    pub(super) messages: Vec<String>,
    /// Something that went wrong without stopping the reply, for the log.
    pub(super) failure: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Objection {
    Deny,
    Ask,
}

impl Reply {
    pub(super) fn new(context: Injection) -> Self {
        Self { context, ..Self::default() }
    }

    pub(super) fn note_failure<T>(&mut self, result: Result<T, impl Display>) {
        self.failure = self.failure.take().or_else(|| result.err().map(|cause| cause.to_string()));
    }

    /// For the log.
    pub(super) fn outcome(&self) -> String {
        let verb = if self.objection.is_some() { "paused for" } else { "gave" };
        match &self.context.ids[..] {
            [] => "gave nothing".to_owned(),
            ids => {
                format!("{verb} {}", ids.iter().map(|id| id.as_str()).collect::<Vec<_>>().join(" "))
            }
        }
    }

    pub(super) fn render(&self, event: &str) -> Option<String> {
        let text = format!("{}\n{}", self.context.text, self.advice);
        let text = text.trim();
        let specific = match self.objection {
            _ if text.is_empty() => None,
            None => Some(json!({ "hookEventName": event, "additionalContext": text })),
            Some(Objection::Deny) => Some(
                json!({ "hookEventName": event, "permissionDecision": "deny", "permissionDecisionReason": text }),
            ),
            // Here it is the person who reads the reason, and the fence would be in their way.
            Some(Objection::Ask) => {
                let is_fence = |line: &&str| matches!(*line, "<mem-notes>" | "</mem-notes>");
                let reason = Vec::from_iter(text.lines().filter(|line| !is_fence(line))).join("\n");
                Some(
                    json!({ "hookEventName": event, "permissionDecision": "ask", "permissionDecisionReason": reason, "additionalContext": text }),
                )
            }
        };
        let mut output = Map::new();
        output.extend(specific.map(|specific| ("hookSpecificOutput".to_owned(), specific)));
        if !self.messages.is_empty() {
            output.insert("systemMessage".to_owned(), self.messages.join("\n").into());
        }
        (!output.is_empty()).then(|| Value::Object(output).to_string())
    }
}
