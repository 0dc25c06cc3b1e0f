//! A model behind an OpenAI-compatible chat endpoint.

use mem_core::SummarizeError;
use mem_store::http::post_json;
use serde_json::json;

use super::{Chat, ChatRequest, Completion};

/// It sends no sampling or format options, as each is refused by some server or model.
pub(crate) fn complete(chat: &Chat, request: &ChatRequest) -> Result<Completion, SummarizeError> {
    let ChatRequest { system, input } = request;
    let mut body = json!({
        "messages": [{"role": "system", "content": system}, {"role": "user", "content": input}],
    });
    if let Some(model) = chat.model {
        body["model"] = model.into();
    }
    let response =
        post_json(chat.url, chat.key, &body, chat.timeout).map_err(SummarizeError::new)?;
    let text = response["choices"][0]["message"]["content"].as_str();
    let tokens = response["usage"]["total_tokens"].as_u64();
    text.map(|text| Completion { text: text.to_owned(), tokens }).ok_or_else(|| {
        SummarizeError::new(
            "the endpoint's answer has no message; check that it ends in /chat/completions",
        )
    })
}
