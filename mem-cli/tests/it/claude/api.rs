//! A Messages API on loopback that answers from a script and records what it is asked.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

/// Port 1 is reserved, so whatever the client sends to another host fails at once.
const DEAD_PROXY: &str = "http://127.0.0.1:1";

/// The server, which stops when dropped. Each request takes the next reply, or "ok" when none is left.
pub(crate) struct Api {
    address: SocketAddr,
    script: Arc<Mutex<Script>>,
}

/// One message of the model's.
#[derive(Clone, Debug)]
pub(crate) enum Reply {
    Text(String),
    Tool(String, Value),
}

/// The body of one request for a message.
#[derive(Clone, Debug)]
pub(crate) struct Request(pub(crate) Value);

#[derive(Default)]
struct Script {
    replies: VecDeque<Reply>,
    requests: Vec<Request>,
    stopped: bool,
}

impl Api {
    pub(crate) fn start(replies: impl IntoIterator<Item = Reply>) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let script = Arc::new(Mutex::new(Script {
            replies: replies.into_iter().collect(),
            ..Script::default()
        }));
        let api = Self { address: listener.local_addr().unwrap(), script: script.clone() };
        thread::spawn(move || {
            for stream in
                listener.incoming().flatten().take_while(|_| !script.lock().unwrap().stopped)
            {
                let script = script.clone();
                thread::spawn(move || serve(&stream, &script));
            }
        });
        api
    }

    /// The variables that make a client use this server and no other host.
    pub(crate) fn env(&self) -> Vec<(&'static str, String)> {
        let fixed = [
            ("ANTHROPIC_API_KEY", "dummy-key"),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            ("HTTP_PROXY", DEAD_PROXY),
            ("HTTPS_PROXY", DEAD_PROXY),
            ("NO_PROXY", "127.0.0.1"),
        ];
        let url = ("ANTHROPIC_BASE_URL", format!("http://{}", self.address));
        fixed.into_iter().map(|(name, value)| (name, value.into())).chain([url]).collect()
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.script.lock().unwrap().requests.clone()
    }
}

impl Drop for Api {
    fn drop(&mut self) {
        self.script.lock().unwrap().stopped = true;
        // The listener notices only when a connection wakes it.
        let _ = TcpStream::connect(self.address);
    }
}

impl Reply {
    pub(crate) fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub(crate) fn tool(name: &str, input: Value) -> Self {
        Self::Tool(name.into(), input)
    }

    /// The content type and body that answer `request`.
    fn render(&self, request: &Value) -> (&'static str, String) {
        // A resumed session must not meet an id twice, though another server wrote its history.
        static NEXT_ID: AtomicUsize = AtomicUsize::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let (block, start, delta, stop_reason) = match self {
            Self::Text(text) => (
                json!({"type": "text", "text": text}),
                json!({"type": "text", "text": ""}),
                json!({"type": "text_delta", "text": text}),
                "end_turn",
            ),
            Self::Tool(name, input) => {
                let call = |input: &Value| json!({"type": "tool_use", "id": format!("toolu_{id}"), "name": name, "input": input});
                let delta = json!({"type": "input_json_delta", "partial_json": input.to_string()});
                (call(input), call(&json!({})), delta, "tool_use")
            }
        };
        let usage = json!({"input_tokens": 100, "output_tokens": 10});
        let message = |content: Value, stop_reason: Option<&str>| {
            json!({
                "id": format!("msg_{id}"), "type": "message", "role": "assistant", "model": request["model"],
                "content": content, "stop_reason": stop_reason, "stop_sequence": null, "usage": usage,
            })
        };
        if request["stream"] != true {
            return ("application/json", message(json!([block]), Some(stop_reason)).to_string());
        }
        let events = [
            json!({"type": "message_start", "message": message(json!([]), None)}),
            json!({"type": "content_block_start", "index": 0, "content_block": start}),
            json!({"type": "content_block_delta", "index": 0, "delta": delta}),
            json!({"type": "content_block_stop", "index": 0}),
            json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
            json!({"type": "message_stop"}),
        ];
        let frames = events
            .map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap()));
        ("text/event-stream", frames.concat())
    }
}

impl Request {
    /// Every string in the system prompt and the messages, one to a line.
    pub(crate) fn text(&self) -> String {
        [strings(&self.0["system"]), strings(&self.0["messages"])].concat().join("\n")
    }

    /// The names of the tools that the model is offered.
    pub(crate) fn tools(&self) -> Vec<&str> {
        self.0["tools"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|tool| tool["name"].as_str())
            .collect()
    }
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

fn serve(mut stream: &TcpStream, script: &Mutex<Script>) -> io::Result<()> {
    let (path, body) = read_request(stream)?;
    let (status, (content_type, answer)) = match path.as_str() {
        "/v1/messages" => {
            let request: Value = serde_json::from_slice(&body)?;
            let mut script = script.lock().unwrap();
            let answer =
                script.replies.pop_front().unwrap_or_else(|| Reply::text("ok")).render(&request);
            script.requests.push(Request(request));
            ("200 OK", answer)
        }
        "/v1/messages/count_tokens" => {
            ("200 OK", ("application/json", json!({"input_tokens": body.len() / 4}).to_string()))
        }
        _ => ("404 Not Found", ("application/json", String::new())),
    };
    let headers = format!(
        "content-type: {content_type}\r\ncontent-length: {}\r\nconnection: close",
        answer.len()
    );
    stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{answer}").as_bytes())
}

/// The path, without its query, and the body.
fn read_request(stream: &TcpStream) -> io::Result<(String, Vec<u8>)> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|line| line.split([' ', '?']).nth(1)).unwrap_or_default();
    let length = head
        .iter()
        .find_map(|line| line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    Ok((path.into(), body))
}
