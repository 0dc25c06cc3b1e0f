//! A chat endpoint on loopback that always answers the same, and records what it is asked.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

pub(super) struct Endpoint {
    pub(super) url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Endpoint {
    /// With no status and body, it hangs until the caller gives up.
    pub(super) fn start(answer: Option<(u16, String)>) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let url = format!("http://{}/v1/chat/completions", listener.local_addr().unwrap());
        let endpoint = Self { url, requests: Arc::default() };
        let requests = endpoint.requests.clone();
        std::thread::spawn(move || -> io::Result<()> {
            loop {
                let (mut stream, _) = listener.accept()?;
                let request = read(&stream)?;
                requests.lock().unwrap().push(request);
                let Some((status, body)) = &answer else {
                    io::copy(&mut stream, &mut io::sink())?;
                    continue;
                };
                let length = body.len();
                write!(stream, "HTTP/1.1 {status} X\r\ncontent-length: {length}\r\n\r\n{body}")?;
            }
        });
        endpoint
    }

    /// Each with its headers.
    pub(super) fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn read(stream: &TcpStream) -> io::Result<String> {
    let (mut reader, mut request) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut request)? > "\r\n".len() {}
    let length = request.lines().find_map(|line| line.strip_prefix("content-length: "));
    reader.take(length.unwrap().parse().unwrap()).read_to_string(&mut request)?;
    Ok(request)
}
