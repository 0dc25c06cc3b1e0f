//! A call's arguments, read as leniently as models write them. An error names the argument.

use std::fmt::Display;
use std::str::FromStr;

use rmcp::model::JsonObject;
use serde_json::Value;

use crate::error::RequestError;

pub(crate) struct ToolArguments {
    given: JsonObject,
    known: Vec<&'static str>,
}

impl ToolArguments {
    /// Models fill in what they do not need with null or an empty string.
    pub(super) fn new(mut given: JsonObject) -> Self {
        given.retain(|_, value| {
            !value.is_null() && value.as_str().is_none_or(|text| !text.trim().is_empty())
        });
        Self { given, known: Vec::new() }
    }

    /// A single value. A number or a truth value may come in quotes.
    pub(super) fn optional<T: FromStr<Err: Display>>(
        &mut self,
        name: &'static str,
    ) -> Result<Option<T>, RequestError> {
        let parse = |value| scalar(name, value)?.parse().map_err(|cause| wrong(name, cause));
        self.take(name).map(parse).transpose()
    }

    pub(super) fn required(&mut self, name: &'static str) -> Result<String, RequestError> {
        self.optional(name)?.ok_or_else(|| wrong(name, "missing or empty"))
    }

    /// A list, which may come as its only entry or as JSON in a string.
    pub(super) fn list(&mut self, name: &'static str) -> Result<Vec<String>, RequestError> {
        match self.take(name) {
            None => Ok(Vec::new()),
            Some(Value::Array(entries)) => {
                entries.into_iter().map(|entry| scalar(name, entry)).collect()
            }
            Some(value) => {
                scalar(name, value).map(|text| serde_json::from_str(&text).unwrap_or(vec![text]))
            }
        }
    }

    /// Refuses what was not read, which would otherwise be lost in silence.
    pub(super) fn finish(self) -> Result<(), RequestError> {
        self.given.keys().next().map_or(Ok(()), |name| {
            Err(wrong(name, format!("unknown; this tool takes [{}]", self.known.join(", "))))
        })
    }

    fn take(&mut self, name: &'static str) -> Option<Value> {
        self.known.push(name);
        self.given.remove(name)
    }
}

fn scalar(name: &str, value: Value) -> Result<String, RequestError> {
    match value {
        Value::String(text) => Ok(text),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err(wrong(name, "not of the type that the schema gives")),
    }
}

pub(super) fn wrong(name: &str, cause: impl Display) -> RequestError {
    RequestError::Arguments(format!("`{name}`: {cause}"))
}
