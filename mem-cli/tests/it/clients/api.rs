//! A model's API on loopback that answers from a script and records what it is asked.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::Value;

use super::Driver;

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

pub(super) struct Response {
    content_type: &'static str,
    body: String,
}

#[derive(Default)]
pub(super) struct Script {
    replies: VecDeque<Reply>,
    requests: Vec<Request>,
    stopped: bool,
}

impl Api {
    /// Port 1 is reserved, so whatever a client sends to another host fails at once.
    pub(crate) const PROXY: [(&str, &str); 3] = [
        ("HTTP_PROXY", "http://127.0.0.1:1"),
        ("HTTPS_PROXY", "http://127.0.0.1:1"),
        ("NO_PROXY", "127.0.0.1"),
    ];

    pub(crate) fn start(driver: &'static Driver, replies: impl IntoIterator<Item = Reply>) -> Self {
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
                thread::spawn(move || serve(&stream, driver, &script));
            }
        });
        api
    }

    pub(super) fn url(&self) -> String {
        format!("http://{}", self.address)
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
}

impl Script {
    /// Records `request`, and takes the next reply.
    pub(super) fn answer(&mut self, request: &Value) -> Reply {
        self.requests.push(Request(request.clone()));
        self.replies.pop_front().unwrap_or_else(|| Reply::text("ok"))
    }
}

impl Response {
    pub(super) fn json(body: &Value) -> Self {
        Self { content_type: "application/json", body: body.to_string() }
    }

    /// A stream of server-sent events, each named by its `type` if it has one.
    pub(super) fn events(events: impl IntoIterator<Item = Value>) -> Self {
        let frame = |event: Value| match event["type"].as_str() {
            Some(name) => format!("event: {name}\ndata: {event}\n\n"),
            None => format!("data: {event}\n\n"),
        };
        Self { content_type: "text/event-stream", body: events.into_iter().map(frame).collect() }
    }
}

/// A resumed session must not meet an id twice, though another server wrote its history.
pub(super) fn next_id() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Request {
    /// Every string in the system prompt and the messages, one to a line, whatever the API calls those.
    pub(crate) fn text(&self) -> String {
        let fields =
            ["system", "instructions", "systemInstruction", "messages", "input", "contents"];
        fields.map(|field| strings(&self.0[field])).concat().join("\n")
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

fn serve(mut stream: &TcpStream, driver: &Driver, script: &Mutex<Script>) -> io::Result<()> {
    let (path, body) = read_request(stream)?;
    let request = serde_json::from_slice(&body).unwrap_or_default();
    let response = (driver.serve)(&path, request, &mut script.lock().unwrap());
    let status = if response.is_some() { "200 OK" } else { "404 Not Found" };
    let Response { content_type, body } = response.unwrap_or(Response::json(&Value::Null));
    let headers = format!(
        "content-type: {content_type}\r\ncontent-length: {}\r\nconnection: close",
        body.len()
    );
    stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes())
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
