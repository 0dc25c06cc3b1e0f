//! A model behind an OpenAI-compatible chat endpoint.

use std::time::Duration;

use mem_core::SummarizeError;
use mem_store::http::post_json;
use serde_json::json;

use super::chat::{Chat, Question, Reply};

pub(super) struct Endpoint<'a> {
    pub(super) url: &'a str,
    pub(super) key: Option<&'a str>,
    pub(super) model: Option<&'a str>,
    pub(super) timeout: Duration,
}

impl Chat for Endpoint<'_> {
    /// It sends no sampling or format options, as each is refused by some server or model.
    fn ask(&self, Question { system, input }: &Question) -> Result<Reply, SummarizeError> {
        let mut request = json!({
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": input}],
        });
        if let Some(model) = self.model {
            request["model"] = model.into();
        }
        let answer =
            post_json(self.url, self.key, &request, self.timeout).map_err(SummarizeError::new)?;
        let tokens = answer["usage"]["total_tokens"].as_u64();
        let reply = |text: &str| Reply { text: text.to_owned(), tokens };
        answer["choices"][0]["message"]["content"].as_str().map(reply).ok_or_else(|| {
            SummarizeError::new(
                "the endpoint's answer has no message; check that it ends in /chat/completions",
            )
        })
    }
}
