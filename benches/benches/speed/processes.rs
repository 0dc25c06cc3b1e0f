//! Hooks and commands, each as a whole cold process, and the MCP server once it is warm.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use mem_store::{Log, Queue};
use serde_json::{Value, json};

use crate::fixture::Fixture;
use crate::report::{Report, elapsed};
use crate::{baseline, corpus};

/// How many new memories are imported to measure the rate.
const IMPORTED: usize = 1_000;
/// Numbers for the memories that the benchmarks add, far from those in the fixture.
const ADDED: usize = 1 << 30;

/// Makes the event of each numbered run: its name and its fields.
type Events<'a> = &'a dyn Fn(usize) -> (&'static str, Value);

pub(crate) fn measure(fixture: &Fixture, report: &mut Report) -> Result<()> {
    let this = std::env::current_exe()?;
    report.time("Empty process (`true`)", |_| {
        run(fixture.command("/usr/bin/true".as_ref(), &[]), "").map(drop)
    })?;
    report.time("`mem --version`", |_| run(fixture.mem(&["--version"]), "").map(drop))?;

    let prompt = |text: String| ("UserPromptSubmit", json!({ "prompt": text }));
    let tool = |name: &str, input: Value| {
        ("PreToolUse", json!({ "tool_name": name, "tool_input": input }))
    };
    let file = fixture.project.join("src/billing/cart.py");
    // Each with whether it must speak, if that is certain, so that a hook which does nothing cannot pass for a fast one.
    let hooks: [(&str, Option<bool>, Events<'_>); 7] = [
        ("UserPromptSubmit, 16 to 32 tokens", None, &|number| prompt(corpus::prompt(number))),
        ("UserPromptSubmit, 100 KB", None, &|number| prompt(corpus::long_prompt(number))),
        ("PreToolUse, a command, nothing to say", Some(false), &|_| {
            tool("Bash", json!({ "command": "cd api && ls -la | wc -l && git status" }))
        }),
        ("PreToolUse, a file, nothing to say", Some(false), &|_| {
            tool("Read", json!({ "file_path": file }))
        }),
        ("PreToolUse, pausing", Some(true), &|_| {
            tool("Bash", json!({ "command": "pnpm add axios" }))
        }),
        ("SessionStart", Some(true), &|_| ("SessionStart", json!({ "source": "startup" }))),
        ("UserPromptSubmit, saving", Some(true), &|number| {
            prompt(format!("Remember: {}", corpus::memory(ADDED + number).text))
        }),
    ];
    for (name, speaks, event) in hooks {
        let inputs: Vec<String> = (0..2 * crate::report::RUNS)
            .map(event)
            .enumerate()
            .map(|(number, event)| input(fixture, &format!("{name} {number}"), event))
            .collect();
        report.time(name, |number| {
            let output = run(fixture.mem(&["hook"]), &inputs[number])?;
            ensure!(
                speaks.is_none_or(|speaks| speaks != output.is_empty()),
                "{name} answered {output:?}"
            );
            Ok(())
        })?;
        if name.starts_with("UserPromptSubmit") {
            let peak =
                peak_private_megabytes(start(fixture.mem(&["hook"]), &inputs[inputs.len() - 1])?)?;
            report.set(&format!("{name}: private memory, MB"), format!("{peak:.1}"));
        }
    }
    let failure = Log::new(&fixture.environment).lines().into_iter().find(|line| line.failed);
    ensure!(failure.is_none(), "a hook failed: {failure:?}");

    let (cache, database) =
        (fixture.environment.cache.to_string_lossy(), fixture.baseline.to_string_lossy());
    report.time("Baseline: the model, FTS5 and a scan of every vector", |number| {
        run(
            fixture.command(&this, &[baseline::FLAG, &cache, &database, &corpus::prompt(number)]),
            "",
        )
        .map(drop)
    })?;
    report.time("`mem add`", |number| {
        run(fixture.mem(&["add", &corpus::memory(2 * ADDED + number).text]), "").map(drop)
    })?;
    warm_recall(fixture, report)?;

    let lines: String = (0..IMPORTED)
        .map(|number| format!("{}\n", json!({ "text": corpus::memory(3 * ADDED + number).text })))
        .collect();
    let time = elapsed(|| run(fixture.mem(&["import", "-"]), &lines).map(drop))?;
    report.set(
        "`mem import` of 1,000 more, memories a second",
        format!("{:.0}", IMPORTED as f64 / time.as_secs_f64()),
    );
    Ok(())
}

fn warm_recall(fixture: &Fixture, report: &mut Report) -> Result<()> {
    let mut server = fixture.mem(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut requests, mut answers) = (
        server.stdin.take().context("no input")?,
        BufReader::new(server.stdout.take().context("no output")?).lines(),
    );
    let client = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": "bench", "version": "1" } });
    writeln!(
        requests,
        "{}",
        json!({ "jsonrpc": "2.0", "id": "start", "method": "initialize", "params": client })
    )?;
    answers.next().context("no handshake")??;
    writeln!(requests, "{}", json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }))?;
    report.time("MCP `recall`, warm", |number| {
        let call = json!({ "name": "recall", "arguments": { "query": corpus::prompt(number) } });
        requests.write_all(
            format!(
                "{}\n",
                json!({ "jsonrpc": "2.0", "id": number, "method": "tools/call", "params": call })
            )
            .as_bytes(),
        )?;
        let answer = answers.next().context("no answer")??;
        ensure!(answer.contains("direct]"), "recall answered {answer}");
        Ok(())
    })?;
    drop(requests);
    Ok(server.wait().map(drop)?)
}

/// An event as Claude Code sends it.
pub(crate) fn input(fixture: &Fixture, session: &str, (name, mut fields): (&str, Value)) -> String {
    fields["hook_event_name"] = name.into();
    fields["session_id"] = session.into();
    fields["cwd"] = json!(fixture.project);
    fields.to_string()
}

/// Waits for the worker that a hook has woken, which would take a core from the next one.
pub(crate) fn await_worker(fixture: &Fixture) -> Result<()> {
    // It takes a moment to reach for the lock.
    std::thread::sleep(std::time::Duration::from_millis(20));
    drop(Queue::new(&fixture.environment).lock_last()?);
    Ok(())
}

pub(crate) fn start(mut command: Command, input: &str) -> Result<Child> {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    child.stdin.take().context("no input")?.write_all(input.as_bytes())?;
    Ok(child)
}

pub(crate) fn run(command: Command, input: &str) -> Result<String> {
    let output = start(command, input)?.wait_with_output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// The most memory that the process had apart from mapped files, sampled from Linux's `/proc`; elsewhere not a number.
pub(crate) fn peak_private_megabytes(child: Child) -> Result<f64> {
    let status = format!("/proc/{}/status", child.id());
    // Another thread reads the output, because a process stops when its pipe is full.
    let waiting = std::thread::spawn(|| child.wait_with_output());
    let mut peak = f64::NAN;
    while !waiting.is_finished() {
        let status = std::fs::read_to_string(&status).unwrap_or_default();
        let kilobytes = status.lines().find_map(|line| {
            line.strip_prefix("RssAnon:")?.trim_end_matches("kB").trim().parse().ok()
        });
        peak = peak.max(kilobytes.unwrap_or(f64::NAN) / 1024.0);
        std::thread::sleep(std::time::Duration::from_micros(200));
    }
    let output = waiting.join().map_err(|_| anyhow!("the reader of the output panicked"))??;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(peak)
}
