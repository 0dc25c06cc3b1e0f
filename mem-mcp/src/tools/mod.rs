//! The tools. Their schemas are written out in `tools.json`, as every session pays for each word.

mod arguments;
mod forget;
mod history;
mod overview;
mod recall;
mod remember;

use std::sync::Arc;

use mem_store::Environment;
use mem_store::config::Config;
use rmcp::ErrorData;
use rmcp::model::{JsonObject, Tool};
use serde_json::json;

use self::arguments::ToolArguments;
pub(crate) use self::overview::overview;
pub(crate) use self::recall::topic;
use crate::caller::Caller;
use crate::error::Reply;
use crate::request::McpRequest;

/// The argument that every tool has for a client with no folder, and for no other.
const PROJECT: &str = "project";

/// The tool that is listed only while the history is on.
const HISTORY: &str = "history";

type Handler = fn(&mut McpRequest<'_>, ToolArguments) -> Reply;

const HANDLERS: [(&str, Handler); 5] = [
    ("remember", remember::call),
    ("recall", recall::call),
    ("overview", overview::call),
    ("forget", forget::call),
    (HISTORY, history::call),
];

pub(crate) fn list(environment: &Environment, caller: Caller<'_>) -> Vec<Tool> {
    let mut tools: Vec<Tool> =
        serde_json::from_str(include_str!("tools.json")).expect("tools.json is a list of tools");
    tools.retain(|tool| tool.name != HISTORY || has_history(environment));
    if caller.folder.is_none() {
        for tool in &mut tools {
            Arc::make_mut(&mut tool.input_schema)["properties"][PROJECT] =
                json!({"type": "string", "description": "A name from overview; else global"});
        }
    }
    tools
}

fn has_history(environment: &Environment) -> bool {
    Config::read(environment).is_ok_and(|config| config.history.is_on())
}

pub(crate) fn find(name: &str) -> Result<Handler, ErrorData> {
    let found = HANDLERS.iter().find(|(known, _)| *known == name);
    found.map(|(_, handler)| *handler).ok_or_else(|| {
        let known = HANDLERS.map(|(known, _)| known).join(", ");
        ErrorData::invalid_params(format!("there is no tool {name:?}; use {known}"), None)
    })
}

pub(crate) fn call(handler: Handler, request: &mut McpRequest<'_>, given: JsonObject) -> Reply {
    let mut arguments = ToolArguments::new(given);
    if request.caller.folder.is_none()
        && let Some(name) = arguments.optional::<String>(PROJECT)?
    {
        request.enter(&name)?;
    }
    handler(request, arguments)
}
