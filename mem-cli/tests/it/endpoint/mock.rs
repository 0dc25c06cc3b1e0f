//! An embeddings endpoint on loopback that can fail in many ways, and records what it is asked.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

/// Each component of a vector stands for one group of words.
const MEANINGS: [&[&str]; 2] = [&["deploy", "ship", "部署"], &["database", "storage"]];

/// The server, which stops when dropped.
pub(crate) struct Mock {
    address: SocketAddr,
    state: Arc<Mutex<State>>,
}

#[derive(Clone)]
pub(crate) enum Behaviour {
    /// Gives vectors of this length, last text first.
    Embed(usize),
    /// Answers with this status and body.
    Fixed(u16, String),
    /// Takes this many texts at most, refuses more with this status, and gives each vector the index 0.
    Limited(usize, u16),
    /// Answers once with this status and `Retry-After`, and then embeds.
    Busy(u16, &'static str),
    /// Never answers.
    Hang,
}

#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub(crate) head: String,
    pub(crate) model: String,
    pub(crate) texts: Vec<String>,
}

struct State {
    /// `None` once stopped.
    behaviour: Option<Behaviour>,
    requests: Vec<Request>,
}

impl Mock {
    pub(crate) fn start(behaviour: Behaviour) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let state = Arc::new(Mutex::new(State { behaviour: Some(behaviour), requests: vec![] }));
        let mock = Self { address: listener.local_addr().unwrap(), state: state.clone() };
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Some(behaviour) = state.lock().unwrap().behaviour.clone() else { break };
                let state = state.clone();
                thread::spawn(move || serve(&stream, behaviour, &state));
            }
        });
        mock
    }

    /// The settings that name this server.
    pub(crate) fn settings(&self, model: &str, dimension: usize) -> String {
        settings(&format!("http://{}/v1/embeddings", self.address), model, dimension)
    }

    pub(crate) fn behave(&self, behaviour: Behaviour) {
        self.state.lock().unwrap().behaviour = Some(behaviour);
    }

    /// The requests since this was last called.
    pub(crate) fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.state.lock().unwrap().behaviour = None;
        let _ = TcpStream::connect(self.address);
    }
}

pub(crate) fn settings(url: &str, model: &str, dimension: usize) -> String {
    format!("[embedding]\nendpoint = \"{url}\"\nmodel = \"{model}\"\ndimension = {dimension}\n")
}

fn serve(mut stream: &TcpStream, behaviour: Behaviour, state: &Mutex<State>) -> io::Result<()> {
    let request = read(stream)?;
    state.lock().unwrap().requests.push(request.clone());
    let mut head = "connection: close".to_owned();
    let (status, body) = match behaviour {
        Behaviour::Embed(dimension) => {
            let data = request.texts.iter().enumerate().rev().map(
                |(index, text)| json!({ "index": index, "embedding": embed(text, dimension) }),
            );
            (200, json!({ "data": data.collect::<Value>() }).to_string())
        }
        Behaviour::Limited(most, status) if request.texts.len() > most => (status, String::new()),
        Behaviour::Limited(..) => {
            let item = |text: &String| json!({ "index": 0, "embedding": embed(text, 3) });
            (200, json!({ "data": Value::from_iter(request.texts.iter().map(item)) }).to_string())
        }
        Behaviour::Busy(status, wait) => {
            state.lock().unwrap().behaviour = Some(Behaviour::Embed(3));
            head += &format!("\r\nretry-after: {wait}");
            (status, json!({ "error": { "message": "Slow down" } }).to_string())
        }
        Behaviour::Fixed(status, body) => (status, body),
        Behaviour::Hang => return io::copy(&mut stream, &mut io::sink()).map(drop),
    };
    head += &format!("\r\ncontent-length: {}", body.len());
    stream.write_all(format!("HTTP/1.1 {status} Mock\r\n{head}\r\n\r\n{body}").as_bytes())
}

fn read(stream: &TcpStream) -> io::Result<Request> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let body: Value = serde_json::from_reader(reader.take(length.unwrap_or(0)))?;
    Ok(Request {
        head: head.join("\n"),
        model: serde_json::from_value(body["model"].clone())?,
        texts: serde_json::from_value(body["input"].clone())?,
    })
}

fn embed(text: &str, dimension: usize) -> Vec<f32> {
    let text = text.to_lowercase();
    let meaning = MEANINGS.iter().position(|words| words.iter().any(|word| text.contains(word)));
    (0..dimension).map(|at| f32::from(at == meaning.unwrap_or(MEANINGS.len()))).collect()
}
