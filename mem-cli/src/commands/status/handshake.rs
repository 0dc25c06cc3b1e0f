//! Starting a registered MCP server as a client would, and asking for its tools.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use mem_hooks::install::Server;
use mem_store::platform;
use serde_json::{Value, json};

const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_OUTPUT_BYTES: u64 = 1 << 20;
const PROTOCOL: &str = "2025-06-18";

/// The names of the server's tools. Whatever it started is gone when this returns.
pub(super) fn tools(server: &Server, folder: &Path) -> Result<Vec<String>> {
    let mut command = Command::new(&server.command);
    command.args(&server.args).current_dir(folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    platform::detach(&mut command);
    let mut child = command.spawn().context("it cannot be started")?;
    let tools = ask_in_time(&mut child);
    // The command may be a script, whose children are in its group.
    platform::kill_group(&mut child);
    tools
}

fn ask_in_time(child: &mut Child) -> Result<Vec<String>> {
    let (input, output) = child.stdin.take().zip(child.stdout.take()).context("it has no pipes")?;
    let (sender, receiver) = mpsc::channel();
    let output = BufReader::new(output.take(MAX_OUTPUT_BYTES));
    std::thread::Builder::new().spawn(move || sender.send(converse(input, output)))?;
    receiver.recv_timeout(TIMEOUT).map_err(|_| anyhow!("no answer came within {TIMEOUT:?}"))?
}

fn converse(mut input: impl Write, output: impl BufRead) -> Result<Vec<String>> {
    // A server that has exited is noticed by its silence.
    let mut send = |mut message: Value| {
        message["jsonrpc"] = "2.0".into();
        let _ = writeln!(input, "{message}");
    };
    let mut lines = output.lines().map_while(Result::ok);
    let client = json!({ "name": "mem-status", "version": env!("CARGO_PKG_VERSION") });
    let params = json!({ "protocolVersion": PROTOCOL, "capabilities": {}, "clientInfo": client });
    send(json!({ "id": 1, "method": "initialize", "params": params }));
    ensure!(
        result(&mut lines)?["serverInfo"]["name"] == "mem",
        "the server that answers is not mem"
    );

    send(json!({ "method": "notifications/initialized" }));
    send(json!({ "id": 2, "method": "tools/list" }));
    let listed = result(&mut lines)?;
    let tools = listed["tools"].as_array().into_iter().flatten();
    let names: Vec<_> = tools.filter_map(|tool| tool["name"].as_str()).map(String::from).collect();
    ensure!(!names.is_empty(), "it offers no tools");
    Ok(names)
}

/// The result in the next response.
fn result(lines: &mut impl Iterator<Item = String>) -> Result<Value> {
    loop {
        let line = lines.next().context("it exited without an answer")?;
        let message: Value = serde_json::from_str(&line)
            .map_err(|_| anyhow!("it printed something that is not JSON"))?;
        if message.get("method").is_none() {
            return message.get("result").cloned().context("it answered with an error");
        }
    }
}
