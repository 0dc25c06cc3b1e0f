//! The bytes on standard input and output, and how the process ends.

use std::io::{BufRead, Write};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

fn start(sandbox: &Sandbox) -> Child {
    let mut command = sandbox.command(&sandbox.folder("shop"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

/// Every line that the server writes in answer to `input`, each of which must be JSON.
fn exchange(input: &[u8]) -> Vec<Value> {
    let sandbox = Sandbox::new();
    let mut server = start(&sandbox);
    server.stdin.take().unwrap().write_all(input).unwrap();
    let output = server.wait_with_output().unwrap();
    assert!(output.status.success());
    output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

fn request(id: u32, method: &str, params: Value) -> Vec<u8> {
    format!("{}\n", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})).into()
}

fn initialize() -> Vec<u8> {
    let client = json!({"name": "old", "version": "1"});
    let params = json!({"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": client});
    request(1, "initialize", params)
}

fn result(answers: &[Value], id: u32) -> String {
    answers.iter().find(|answer| answer["id"] == id).unwrap()["result"].to_string()
}

#[test]
fn discovery_stands_in_for_the_handshake() {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "claude-code", "version": "2"},
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let save = json!({"name": "remember", "arguments": {"text": "你好"}, "_meta": meta});
    let input =
        [request(1, "server/discover", json!({"_meta": meta})), request(2, "tools/call", save)];
    let answers = exchange(&input.concat());
    assert_has(&result(&answers, 1), &["2026-07-28", "Call recall"], &["Call overview"]);
    assert_has(&result(&answers, 2), &["Saved"], &[]);
}

#[test]
fn junk_before_and_after_the_handshake_is_survived() {
    let junk = b"not json\n\xff\xfe\n\n{\"a\":1}\n[]\n".to_vec();
    let unknown = request(2, "tools/call", json!({"name": "erase"}));
    let input = [junk.clone(), initialize(), junk, unknown, request(3, "tools/list", json!({}))];
    let answers = exchange(&input.concat());
    assert_has(&result(&answers, 1), &["2024-11-05", "\"mem\"", "Call recall"], &[]);
    assert_has(&json!(answers).to_string(), &["there is no tool"], &[]);
    assert_has(&result(&answers, 3), &["remember"], &[]);
}

#[test]
fn a_request_that_cannot_be_read_gets_an_error_under_its_id() {
    let call = |text: &[u8]| {
        let start = br#"{"jsonrpc":"2.0","method":"tools/call","params":{"id":9,"name":"remember","arguments":{"text":"#;
        [&start[..], text, br#"}},"id":"mine"}"#].concat()
    };
    let cases = [
        (call(br#""cut \ud83c \"}}""#), "whole characters"),
        (call(b"\"caf\xe9\""), "UTF-8"),
        (call(b"\"a\tb\""), "control character"),
        (call(b"NaN"), "cannot be read"),
        (call(("[".repeat(50_000) + &"]".repeat(50_000)).as_bytes()), "128 levels"),
        (call(format!("\"{}\"", "x".repeat(17 << 20)).as_bytes()), "16 MiB"),
        (
            br#"{"jsonrpc":"2.0","id":"mine","method":"tools/call","params":{"na"#.into(),
            "cannot be read",
        ),
        (br#"{"id":"mine","method":7}"#.into(), "no JSON-RPC request"),
        (
            br#"{"jsonrpc":"2.0","id":"mine","method":"tools/call","params":{"name":3}}"#.into(),
            "invalid parameters",
        ),
    ];
    for (line, cause) in cases {
        let answers =
            exchange(&[initialize(), line, b"\n".into(), request(3, "ping", json!({}))].concat());
        let answer = answers.iter().find(|answer| answer["id"] == "mine").expect(cause);
        assert_has(answer["error"]["message"].as_str().unwrap(), &[cause], &[]);
        assert_eq!((answers.len(), result(&answers, 3)), (3, "{}".to_owned()));
    }
}

#[test]
fn each_request_of_a_batch_is_answered_and_no_notification_or_response() {
    let unasked = r#"{"jsonrpc":"2.0","id":5,"result":{}}
{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"reason":"\ud83c"}}
"#;
    let batch = r#"[{"jsonrpc":"2.0","id":2,"method":"ping"},{"method":"a"},{"method":"b","params":{"id":4},"id":3}]"#;
    let answers = exchange(&[unasked.into(), initialize(), batch.into()].concat());
    let [_, Value::Array(refusals)] = &answers[..] else { panic!("{answers:?}") };
    assert_eq!(Vec::from_iter(refusals.iter().map(|refusal| &refusal["id"])), [2, 3]);
}

#[test]
fn no_input_is_a_clean_exit() {
    assert!(exchange(b"").is_empty());
}

#[cfg(unix)]
#[test]
fn an_interrupt_is_a_clean_exit_with_the_input_still_open() {
    let sandbox = Sandbox::new();
    let mut server = start(&sandbox);
    let mut input = server.stdin.take().unwrap();
    input.write_all(&initialize()).unwrap();
    std::io::BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    let kill = format!("kill -INT {}", server.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert!(server.wait().unwrap().success());
}

#[test]
fn help_and_version_do_not_serve() {
    let sandbox = Sandbox::new();
    for (flag, text) in [("--help", "mem install"), ("--version", env!("CARGO_PKG_VERSION"))] {
        let output = sandbox.command(&sandbox.folder("shop")).arg(flag).output().unwrap();
        assert_has(&String::from_utf8_lossy(&output.stdout), &[text], &[]);
    }
}
