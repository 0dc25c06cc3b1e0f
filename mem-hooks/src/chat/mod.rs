//! Asking a model one question, and reading the object in its answer.

pub(crate) mod endpoint;
pub(crate) mod program;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mem_core::{SummarizeError, count_tokens};
use serde::de::DeserializeOwned;

/// The variable that holds the key of `summary.endpoint`.
pub(crate) const SUMMARY_KEY: &str = "MEM_SUMMARY_KEY";

/// One way to reach a model. An error must not quote the conversation or the answer.
pub(crate) type ChatBackend = fn(&Chat, &ChatRequest) -> Result<Completion, SummarizeError>;

/// The model that the person chose, with what any backend needs to reach it.
pub(crate) struct Chat<'a> {
    pub(crate) backend: ChatBackend,
    pub(crate) model: Option<&'a str>,
    pub(crate) timeout: Duration,
    /// Of an endpoint.
    pub(crate) url: &'a str,
    pub(crate) key: Option<&'a str>,
    /// The `PATH` on which a client's program is found.
    pub(crate) search_path: &'a OsStr,
    /// Where that runs: not in a project, whose settings it would load.
    pub(crate) folder: &'a Path,
    /// The file with that client's own settings.
    pub(crate) client_settings: PathBuf,
}

pub(crate) struct ChatRequest {
    pub(crate) system: &'static str,
    /// Fixed words come first, as a client may take a leading `/` for a command.
    pub(crate) input: String,
}

pub(crate) struct Completion {
    pub(crate) text: String,
    /// What the call cost, if the provider says.
    pub(crate) tokens: Option<u64>,
}

impl ChatRequest {
    pub(crate) fn tokens(&self) -> usize {
        count_tokens(self.system) + count_tokens(&self.input)
    }
}

impl Completion {
    /// The last object that is a `T`. Models put their reasoning, a code fence or the form that they
    /// were shown before it, and `null` in it.
    pub(crate) fn object<T: DeserializeOwned>(&self) -> Option<T> {
        let (mut rest, mut last) = (self.text.rsplit("</think>").next()?, None);
        while let Some(start) = rest.find('{') {
            let mut objects = serde_json::Deserializer::from_str(&rest[start..]).into_iter();
            let mut object = match objects.next()? {
                Ok(object) => object,
                // It was cut off, and what came before it was not the answer.
                Err(cause) if cause.is_eof() => return None,
                Err(_) => break,
            };
            drop_nulls(&mut object);
            last = serde_json::from_value(object).ok().or(last);
            rest = &rest[start + objects.byte_offset()..];
        }
        last
    }
}

fn drop_nulls(value: &mut serde_json::Value) {
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|_, field| !field.is_null());
        fields.values_mut().for_each(drop_nulls);
    }
    value.as_array_mut().into_iter().flatten().for_each(drop_nulls);
}
