//! Asking a model one question, and reading the object in its answer.

use mem_core::{SummarizeError, count_tokens};
use serde::de::DeserializeOwned;

/// The most tokens in a question. With its answer, a call stays under 8,000.
pub(super) const MAX_TOKENS: usize = 6_500;

/// One way to reach a model. An error must not quote the conversation or the answer.
pub(super) trait Chat {
    fn ask(&self, question: &Question) -> Result<Reply, SummarizeError>;
}

pub(super) struct Question {
    pub(super) system: &'static str,
    /// Fixed words come first, as `claude -p` takes a leading `/` for a command.
    pub(super) input: String,
}

pub(super) struct Reply {
    pub(super) text: String,
    /// What the call cost, if the provider says.
    pub(super) tokens: Option<u64>,
}

impl Question {
    pub(super) fn tokens(&self) -> usize {
        count_tokens(self.system) + count_tokens(&self.input)
    }
}

impl Reply {
    /// The last object that is a `T`. Models put their reasoning, a code fence or the form that they
    /// were shown before it, and `null` in it.
    pub(super) fn object<T: DeserializeOwned>(&self) -> Option<T> {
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

/// A heading with as many of `lines` as fit in `tokens`, or nothing if there are none.
pub(super) fn section(
    heading: &str,
    lines: impl IntoIterator<Item = String>,
    mut tokens: usize,
) -> String {
    let fits = |line: &String| {
        let left = tokens.checked_sub(count_tokens(line) + 1);
        left.map(|left| tokens = left).is_some()
    };
    let lines: String = lines.into_iter().filter(fits).map(|line| line + "\n").collect();
    if lines.is_empty() { lines } else { format!("\n{heading}\n{lines}") }
}
