//! A chat endpoint on loopback that answers as it is told to, and records what it is asked.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

/// A status and a body. With neither, the endpoint hangs until the caller gives up.
pub(super) type Answer = Option<(u16, String)>;

/// What is answered, and the requests so far.
type Desk = (Answer, Vec<String>);

pub(super) struct Endpoint {
    pub(super) url: String,
    /// For the reviews, and for the calls that see only memories.
    desks: Arc<Mutex<[Desk; 2]>>,
    roomy: Arc<Mutex<Answer>>,
}

pub(super) fn message(content: impl ToString) -> Answer {
    let choice = json!({"message": {"content": content.to_string()}});
    Some((200, json!({"choices": [choice], "usage": {"total_tokens": 1_000}}).to_string()))
}

/// An answer that the server ended for this reason.
pub(super) fn cut_short(content: impl ToString, reason: &str) -> Answer {
    let choice = json!({"message": {"content": content.to_string()}, "finish_reason": reason});
    Some((200, json!({"choices": [choice], "usage": {"completion_tokens": 3_000}}).to_string()))
}

impl Endpoint {
    pub(super) fn start(review: Answer) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let url = format!("http://{}/v1/chat/completions", listener.local_addr().unwrap());
        let desks = [review, message(json!({"memories": []}))].map(|answer| (answer, Vec::new()));
        let endpoint = Self { url, desks: Arc::new(desks.into()), roomy: Arc::default() };
        let (desks, roomy) = (endpoint.desks.clone(), endpoint.roomy.clone());
        std::thread::spawn(move || -> io::Result<()> {
            loop {
                let (mut stream, _) = listener.accept()?;
                let request = read(&stream)?;
                let mut desks = desks.lock().unwrap();
                let (answer, requests) = &mut desks[usize::from(request.contains("You index"))];
                let roomy = roomy.lock().unwrap().clone();
                let answer = roomy.filter(|_| request.contains("max_tokens")).or(answer.clone());
                requests.push(request);
                drop(desks);
                let Some((status, body)) = answer else {
                    io::copy(&mut stream, &mut io::sink())?;
                    continue;
                };
                let length = body.len();
                write!(stream, "HTTP/1.1 {status} X\r\ncontent-length: {length}\r\n\r\n{body}")?;
            }
        });
        endpoint
    }

    pub(super) fn review_with(&self, answer: Value) {
        self.desks.lock().unwrap()[0].0 = message(answer);
    }

    /// What a review gets that asks for a longer answer.
    pub(super) fn with_more_room(&self, answer: Value) {
        *self.roomy.lock().unwrap() = message(answer);
    }

    pub(super) fn hint_with(&self, answer: Value) {
        self.desks.lock().unwrap()[1].0 = message(answer);
    }

    /// The requests for a review, each with its headers.
    pub(super) fn reviews(&self) -> Vec<String> {
        self.desks.lock().unwrap()[0].1.clone()
    }

    pub(super) fn hints(&self) -> Vec<String> {
        self.desks.lock().unwrap()[1].1.clone()
    }
}

fn read(stream: &TcpStream) -> io::Result<String> {
    let (mut reader, mut request) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut request)? > "\r\n".len() {}
    let length = request.lines().find_map(|line| line.strip_prefix("content-length: "));
    reader.take(length.unwrap().parse().unwrap()).read_to_string(&mut request)?;
    Ok(request)
}
