//! A chat endpoint on loopback that writes down each request, and answers from files.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

const POLL: Duration = Duration::from_millis(200);

pub(crate) struct Endpoint {
    pub(crate) url: String,
    /// The tokens of each call with its answer, or why it had none.
    pub(crate) calls: Receiver<Result<usize>>,
}

impl Endpoint {
    pub(crate) fn start(folder: PathBuf, waits: bool) -> Result<Self> {
        std::fs::create_dir_all(&folder)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let url = format!("http://{}/v1/chat/completions", listener.local_addr()?);
        let (sender, calls) = mpsc::channel();
        std::thread::spawn(move || {
            // The stream outlives the report, so that mem cannot go on before it.
            listener
                .incoming()
                .flatten()
                .try_for_each(|stream| sender.send(serve(&stream, &folder, waits)))
        });
        Ok(Self { url, calls })
    }
}

fn serve(mut stream: &TcpStream, folder: &Path, waits: bool) -> Result<usize> {
    let request = read(stream)?;
    let [system, input] =
        [0, 1].map(|at| request["messages"][at]["content"].as_str().unwrap_or_default());
    let key = crate::key(subject(input));
    let (asked, answered) =
        (folder.join(format!("{key}.request")), folder.join(format!("{key}.answer")));
    if !answered.exists() {
        std::fs::write(&asked, format!("{system}\n{input}"))?;
        ensure!(waits, "{} has no answer; pass --record to wait for one", asked.display());
    }
    let answer = loop {
        match std::fs::read_to_string(&answered) {
            // A file that is half written is waited for too.
            Ok(answer) if !waits || serde_json::from_str::<Value>(&answer).is_ok() => break answer,
            _ => std::thread::sleep(POLL),
        }
    };
    let body = json!({"choices": [{"message": {"content": answer}}]}).to_string();
    write!(
        stream,
        "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    )?;
    Ok([system, input, &answer].map(mem_core::count_tokens).iter().sum())
}

/// What a request is about. The memories that are shown beside it change with the ranking, and with
/// the other projects in the home.
fn subject(input: &str) -> &str {
    match input.split_once("\nTurns:\n") {
        Some((_, turns)) => turns,
        None => input.split_once("\nIndexed before:\n").map_or(input, |(memories, _)| memories),
    }
}

fn read(stream: &TcpStream) -> Result<Value> {
    let mut reader = BufReader::new(stream);
    let head = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let length = head.filter_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).last();
    Ok(serde_json::from_reader(reader.take(length.context("the request has no length")?))?)
}
