//! A server's own reason for refusing a request, made fit to show and to log.

use std::fmt;
use std::io::Read;
use std::time::Duration;

use mem_core::one_line;
use serde_json::Value;
use ureq::Body;
use ureq::http::Response;

use super::retry::retry_after;

const MAX_BODY_BYTES: u64 = 1 << 20;
const MAX_REASON_CHARS: usize = 300;
/// Where servers put their message, each of which may hold another of them.
const FIELDS: [&str; 5] = ["message", "error", "errors", "detail", "msg"];
/// A piece of a credential is hidden from this many bytes on.
const KEY_PIECE: usize = 8;
/// A shorter credential is a placeholder, and hiding it would hide parts of words.
const SHORTEST_KEY: usize = 4;
/// A shorter piece of a text may be in the reason by chance.
const TEXT_PIECE: usize = 20;

/// An answer that says no.
#[derive(Debug, Clone)]
pub struct Refusal {
    pub(crate) status: u16,
    /// Zero unless the server named a time.
    pub(crate) retry_after: Duration,
    reason: Option<String>,
}

/// What a reason must not repeat. Some servers quote the key or the request in theirs.
#[derive(Default)]
pub(crate) struct Confidential<'a> {
    pub(crate) keys: Vec<&'a str>,
    pub(crate) texts: Vec<&'a str>,
}

impl Refusal {
    pub(super) fn read(response: Response<Body>, confidential: &Confidential<'_>) -> Self {
        let (status, retry_after) = (response.status().as_u16(), retry_after(response.headers()));
        let body = crate::text::read_lossy(response.into_body().into_reader().take(MAX_BODY_BYTES));
        let reason = reason(&body.unwrap_or_default(), confidential);
        Self { status, retry_after: retry_after.unwrap_or_default(), reason }
    }

    /// Some gateways report a failure under the status 200.
    pub(super) fn within(answer: &Value, confidential: &Confidential<'_>) -> Option<Self> {
        let reason = Some(confidential.hide_in(message(&answer["error"])?));
        Some(Self { status: 200, retry_after: Duration::ZERO, reason })
    }

    pub(super) fn is_busy(&self) -> bool {
        matches!(self.status, 429 | 503)
    }

    /// No status says only that a request is too large, but servers say it with these.
    pub(crate) fn may_be_for_size(&self) -> bool {
        matches!(self.status, 400 | 413 | 422)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the status {}", self.status)?;
        if let Some(reason) = &self.reason {
            write!(formatter, ", \"{reason}\"")?;
        }
        match self.retry_after.as_secs() {
            0 => Ok(()),
            seconds => write!(formatter, ", and asks for a wait of {seconds} s"),
        }
    }
}

fn reason(body: &str, confidential: &Confidential<'_>) -> Option<String> {
    let reason = match serde_json::from_str(body) {
        Ok(json) => confidential.hide_in(message(&json)?),
        // A proxy's page says no more than its status does.
        Err(_) if body.trim_start().starts_with('<') && body.contains("</") => return None,
        Err(_) => confidential.hide_in(body),
    };
    (!reason.is_empty()).then_some(reason)
}

fn message(json: &Value) -> Option<&str> {
    match json {
        Value::String(text) if !text.trim().is_empty() => Some(text),
        Value::Array(items) => items.iter().find_map(message),
        _ => FIELDS.iter().find_map(|field| message(json.get(field)?)),
    }
}

impl Confidential<'_> {
    /// The start of `reason` on one line, with an ellipsis for whatever is left out.
    fn hide_in(&self, reason: &str) -> String {
        let keys = self.keys.iter().filter(|key| key.len() >= SHORTEST_KEY);
        let keys = keys.map(|key| (one_line(key), key.len().min(KEY_PIECE)));
        let texts = self.texts.iter().map(|text| (one_line(text), TEXT_PIECE));
        let sources = Vec::from_iter(keys.chain(texts));

        let reason = one_line(reason);
        let (mut shown, mut hidden_until) = (String::new(), 0);
        for (count, (at, character)) in reason.char_indices().take(MAX_REASON_CHARS + 1).enumerate()
        {
            for (source, length) in &sources {
                let end = (at + length..=reason.len()).find(|&end| reason.is_char_boundary(end));
                if let Some(end) = end.filter(|&end| source.contains(&reason[at..end])) {
                    hidden_until = hidden_until.max(end);
                }
            }
            if at >= hidden_until && count < MAX_REASON_CHARS {
                shown.push(character);
            } else if !shown.ends_with('…') {
                shown.push('…');
            }
        }
        shown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_server_has_its_message_read() {
        for (server, body) in [
            ("OpenAI", r#"{"error":{"message":"No way","type":"invalid_request_error"}}"#),
            ("Ollama", r#"{"error":"No way"}"#),
            ("DashScope", r#"{"code":"InvalidParameter","message":"No way","request_id":"1"}"#),
            ("Gemini", r#"[{"error":{"code":400,"message":"No way","status":"INVALID"}}]"#),
            ("TEI", r#"{"error":"No way","error_type":"Validation"}"#),
            ("vLLM", r#"{"object":"error","message":"No way","code":400}"#),
            ("FastAPI", r#"{"detail":[{"loc":["body"],"msg":"No way","input":"ours"}]}"#),
            ("a gateway", r#"{"error":"Bad Request","message":"No way"}"#),
            ("plain text", "\u{1b}[31mNo\r\n\tway\u{7}\n"),
        ] {
            let reason = reason(body, &Confidential::default());
            assert_eq!(reason.as_deref(), Some("No way"), "{server}");
        }
        for silent in ["", " \n", "{}", r#"{"error":null}"#, "<html><h1>Busy</h1></html>"] {
            assert_eq!(reason(silent, &Confidential::default()), None, "{silent}");
        }
    }

    #[test]
    fn a_reason_is_short_and_repeats_no_key_and_no_text() {
        let confidential = Confidential {
            keys: vec!["k3y-9fQz71LmXw", "hunter", "x"],
            texts: vec!["Payroll runs\non the last Friday", "工资在每月最后一个周五发放", "memory"],
        };
        for (said, shown) in [
            ("Wrong key k3y-9fQz71LmXw.", "Wrong key …."),
            ("Wrong key k3y-9fQz7***", "Wrong key …***"),
            ("hunter has expired", "… has expired"),
            ("Too long: 'Payroll runs on the last Fri'", "Too long: '…'"),
            ("输入过长：工资在每月最后一个", "输入过长：…"),
            ("Out of memory", "Out of memory"),
        ] {
            assert_eq!(confidential.hide_in(said), shown);
        }
        assert_eq!(confidential.hide_in(&"长".repeat(9_000)), "长".repeat(MAX_REASON_CHARS) + "…");
    }
}
