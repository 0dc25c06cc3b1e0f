use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::thread::{self, JoinHandle};

use super::*;

const BODY: &str = "The quick brown fox jumps over the lazy dog";
const TOKEN: &str = "made-up-token";
const FILE: ReleaseFile<'_> = ReleaseFile {
    name: "fox.txt",
    size: BODY.len() as u64,
    sha256: "d7a8fbb307d7809469ca9abcb0082e4f8d5651e46d3cdb762d02d0bf37c9e592",
};

/// A reply that promises `length` bytes, sends `body` and hangs up.
fn reply(status: u16, length: usize, body: &str) -> String {
    format!("HTTP/1.1 {status} X\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}")
}

/// An empty reply with one more header.
fn reply_with(status: u16, header: &str) -> String {
    reply(status, 0, "").replacen("\r\n", &format!("\r\n{header}\r\n"), 1)
}

fn serve(replies: Vec<String>) -> (String, JoinHandle<Vec<String>>) {
    serve_noting("range: ", replies)
}

/// Serves `replies` in turn on loopback. The thread yields each request's `header`, or "" for none.
fn serve_noting(header: &'static str, replies: Vec<String>) -> (String, JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let hub = format!("http://{}", listener.local_addr().unwrap());
    let answer = move |reply: String| {
        let (mut stream, _) = listener.accept().unwrap();
        let head =
            BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let value = head.filter_map(|line| line.strip_prefix(header).map(str::to_owned)).collect();
        stream.write_all(reply.as_bytes()).unwrap();
        value
    };
    (hub, thread::spawn(move || replies.into_iter().map(answer).collect()))
}

fn fetch(hub: &str, folder: &Path) -> Result<String, Error> {
    let mut last = None;
    download(&Hub::new(hub, Some(TOKEN), None), &[FILE], folder, &mut |progress| {
        last = Some(progress)
    })?;
    assert_eq!(last, Some(Progress::Downloading { done: FILE.size, total: FILE.size }));
    Ok(fs::read_to_string(folder.join(FILE.name)).unwrap())
}

#[test]
fn a_dropped_connection_is_resumed_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let (hub, ranges) = serve(vec![reply(200, 43, &BODY[..10]), reply(206, 33, &BODY[10..])]);
    assert_eq!(fetch(&hub, folder.path()).unwrap(), BODY);
    assert_eq!(ranges.join().unwrap(), ["", "bytes=10-"]);
}

#[test]
fn a_failed_download_is_resumed_by_the_next_run() {
    let folder = tempfile::tempdir().unwrap();
    let (hub, ranges) =
        serve(vec![reply(200, 43, &BODY[..10]), reply(500, 0, ""), reply(206, 33, &BODY[10..])]);
    assert!(fetch(&hub, folder.path()).unwrap_err().to_string().contains("500"));
    assert_eq!(fetch(&hub, folder.path()).unwrap(), BODY);
    assert_eq!(ranges.join().unwrap(), ["", "bytes=10-", "bytes=10-"]);
    // The server is gone, so this passes only if a whole file is not asked for again.
    assert_eq!(fetch(&hub, folder.path()).unwrap(), BODY);
}

#[test]
fn a_server_that_ignores_the_range_starts_the_file_again() {
    let folder = tempfile::tempdir().unwrap();
    let (hub, ranges) = serve(vec![reply(200, 43, &BODY[..10]), reply(200, 43, BODY)]);
    assert_eq!(fetch(&hub, folder.path()).unwrap(), BODY);
    assert_eq!(ranges.join().unwrap(), ["", "bytes=10-"]);
}

#[test]
fn attempts_stop_when_they_get_no_further() {
    let folder = tempfile::tempdir().unwrap();
    let (hub, ranges) = serve(vec![reply(200, 43, &BODY[..10]); 2]);
    assert!(matches!(fetch(&hub, folder.path()), Err(Error::Download { .. })));
    assert_eq!(ranges.join().unwrap().len(), 2);
}

#[test]
fn a_file_with_the_wrong_hash_is_refused_and_not_resumed() {
    for wrong in [BODY.replace("dog", "cat"), "<h1>Sign in</h1>".to_owned()] {
        let folder = tempfile::tempdir().unwrap();
        let (hub, ranges) = serve(vec![reply(200, wrong.len(), &wrong), reply(200, 43, BODY)]);
        let message = fetch(&hub, folder.path()).unwrap_err().to_string();
        assert!(message.contains("SHA-256") && message.contains(FILE.name), "{message}");
        assert_eq!(fetch(&hub, folder.path()).unwrap(), BODY);
        assert_eq!(ranges.join().unwrap(), ["", ""]);
    }
}

#[test]
fn a_missing_file_names_its_address_and_suggests_a_mirror() {
    let folder = tempfile::tempdir().unwrap();
    let (hub, _) = serve(vec![reply(404, 0, "")]);
    let message = fetch(&format!("{hub}/"), folder.path()).unwrap_err().to_string();
    for part in [&FILE.url(&hub), "404", "HF_ENDPOINT"] {
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn a_busy_hub_is_asked_again_unless_it_wants_too_long_a_wait() {
    let folder = tempfile::tempdir().unwrap();
    let (hub, ranges) = serve(vec![
        reply_with(429, "Retry-After: 3600"),
        reply_with(429, "Retry-After: 0"),
        reply(503, 0, ""),
        reply(200, 43, BODY),
    ]);
    let message = fetch(&hub, folder.path()).unwrap_err().to_string();
    assert!(message.contains("429") && message.contains("3600 s"), "{message}");
    assert_eq!(fetch(&hub, folder.path()).unwrap(), BODY);
    assert_eq!(ranges.join().unwrap().len(), 4);
}

#[test]
fn only_the_hub_itself_has_the_token() {
    let token = |url| Hub::new(url, Some(TOKEN), None).token;
    assert_eq!([DEFAULT_HUB, "https://huggingface.co/"].map(token), [Some(TOKEN); 2]);
    assert_eq!(["http://huggingface.co", "https://huggingface.co.example"].map(token), [None; 2]);

    let (mirror, tokens) = serve_noting("authorization: ", vec![reply(200, 43, BODY)]);
    fetch(&mirror, tempfile::tempdir().unwrap().path()).unwrap();
    assert_eq!(tokens.join().unwrap(), [""]);
}

#[test]
fn the_token_is_not_sent_after_a_redirect_or_after_its_refusal() {
    for first in [reply_with(302, "Location: /elsewhere"), reply(401, 0, "")] {
        let (url, tokens) = serve_noting("authorization: ", vec![first, reply(200, 43, BODY)]);
        let hub = Hub { token: Some(TOKEN), ..Hub::new(&url, None, None) };
        download(&hub, &[FILE], tempfile::tempdir().unwrap().path(), &mut drop).unwrap();
        assert_eq!(tokens.join().unwrap(), [&format!("Bearer {TOKEN}"), ""]);
    }
}
