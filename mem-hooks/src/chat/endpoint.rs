//! A model behind an OpenAI-compatible chat endpoint.

use std::time::Instant;

use mem_core::SummarizeError;
use mem_store::http::post;
use serde_json::{Value, json};

use super::{Chat, ChatRequest, Completion};

/// The least `max_tokens` that is asked for after an answer was cut short.
const ROOM: u64 = 4_096;
const CUT_SHORT: &str = "the model's answer was cut short at its limit on tokens; \
    raise the server's limit or its context length, or try another summary.model";
const FILTERED: &str =
    "the endpoint's content filter cut the answer short; try another summary.model";
const NO_MESSAGE: &str =
    "the endpoint's answer has no message; check that it ends in /chat/completions";

/// At first it sends no sampling or format options, as each is refused by some server or model.
pub(crate) fn complete(chat: &Chat, request: &ChatRequest) -> Result<Completion, SummarizeError> {
    let ChatRequest { system, input } = request;
    let mut body = json!({
        "messages": [{"role": "system", "content": system}, {"role": "user", "content": input}],
    });
    if let Some(model) = chat.model {
        body["model"] = model.into();
    }
    let started = Instant::now();
    let send = |body: &Value| {
        post(chat.url, chat.key, body, chat.timeout.saturating_sub(started.elapsed()))
    };
    let first = send(&body).map_err(SummarizeError::new)?;
    if finish_reason(&first) != Some("length") {
        return read(&first);
    }
    // Some servers allow only a short answer unless they are asked for more.
    let written = first["usage"]["completion_tokens"].as_u64().unwrap_or(0);
    body["max_tokens"] = ROOM.max(written.saturating_mul(2)).into();
    let second = send(&body)
        .map_err(|cause| SummarizeError::new(format!("{CUT_SHORT} (asked for more, {cause})")))?;
    let Completion { text, tokens: later } = read(&second)?;
    Ok(Completion { text, tokens: tokens(&first).zip(later).map(|(a, b)| a.saturating_add(b)) })
}

/// An answer that was cut short is never read: a whole object in it may be only a draft.
fn read(response: &Value) -> Result<Completion, SummarizeError> {
    match (finish_reason(response), response["choices"][0]["message"]["content"].as_str()) {
        (Some("length"), _) => Err(SummarizeError::new(CUT_SHORT)),
        (Some("content_filter"), _) => Err(SummarizeError::new(FILTERED)),
        (_, None) => Err(SummarizeError::new(NO_MESSAGE)),
        (_, Some(text)) => Ok(Completion { text: text.to_owned(), tokens: tokens(response) }),
    }
}

fn finish_reason(response: &Value) -> Option<&str> {
    response["choices"][0]["finish_reason"].as_str()
}

fn tokens(response: &Value) -> Option<u64> {
    response["usage"]["total_tokens"].as_u64()
}
