//! The part of `mem install` that asks whether a model may review sessions.

use anyhow::Result;
use clap::ValueEnum;
use mem_hooks::install::{Plan, set_review};
use mem_store::config::{Config, Provider, Summary};
use serde_json::{Value, json};

use crate::app::Launch;
use crate::view;

const TOOL_OUTPUT: &str = "the commands that failed and then worked, with their errors";

/// Who reviews sessions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Reviewer {
    /// Your own Claude Code, with your login and at your cost
    Claude,
    /// Nobody: mem calls no model
    None,
}

/// The change to the settings that the person has `chosen`, or chooses now in a terminal.
pub(super) fn plan(launch: &Launch, chosen: Option<Reviewer>) -> Result<Plan> {
    let environment = &launch.host.environment;
    let settings = Config::read(environment)?.summary;
    let is_off = settings.provider == Provider::Builtin;
    let keys = match chosen {
        Some(Reviewer::None) => vec![("provider", json!("builtin"))],
        Some(Reviewer::Claude) => {
            view::line(terms(&settings))?;
            with_claude(&settings)
        }
        None if is_off && view::is_interactive() => {
            view::line(terms(&settings))?;
            let agrees = view::recommend("Have Claude review your sessions?")?;
            if agrees { with_claude(&settings) } else { Vec::new() }
        }
        None if is_off => {
            view::line(format!("Recommended: `mem install --llm claude`. {}", terms(&settings)))?;
            Vec::new()
        }
        None if settings.tool_output.is_none() && view::is_interactive() => {
            let question = format!("May the review of a session also see {TOOL_OUTPUT}?");
            vec![("tool_output", json!(view::recommend(&question)?))]
        }
        None => Vec::new(),
    };
    Ok(set_review(environment.config_file(), &launch.host.places, &keys)?)
}

fn terms(settings: &Summary) -> String {
    let more = if settings.tool_output == Some(false) {
        String::new()
    } else {
        format!(", and {TOOL_OUTPUT}")
    };
    format!(
        "A review finds the rules, decisions and lessons in a session, most of which mem misses without one. \
         It costs a call of at most 8,000 tokens when a session ends, and at most {} calls a day, on your \
         Claude Code login. It sends, with secrets removed, what you typed, the closing replies, your \
         memories{more}.",
        settings.daily_limit
    )
}

fn with_claude(settings: &Summary) -> Vec<(&'static str, Value)> {
    let mut keys = vec![
        ("provider", json!("claude")),
        ("tool_output", json!(settings.tool_output.unwrap_or(true))),
    ];
    // An endpoint's name for its model means nothing to Claude Code.
    keys.extend((settings.provider == Provider::Endpoint).then_some(("model", Value::Null)));
    keys
}
