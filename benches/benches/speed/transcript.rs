//! Stop and `mem scan` on a transcript of 200 MB.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::corpus;
use crate::fixture::Fixture;
use crate::processes::{input, peak_private_megabytes, run, start};
use crate::report::{Report, elapsed};

/// A turn is a prompt, 20 tool results of 20 KB and a reply.
const TURNS: usize = 500;
const SESSION: &str = "long-session";

pub(crate) fn measure(fixture: &Fixture, report: &mut Report) -> Result<()> {
    let path = append(fixture, 0..TURNS)?;

    let started = Instant::now();
    let peak = peak_private_megabytes(start(fixture.mem(&["scan"]), "")?)?;
    report.set(
        "`mem scan` of a 200 MB transcript, seconds",
        format!("{:.1}", started.elapsed().as_secs_f64()),
    );
    report.set("`mem scan` of a 200 MB transcript: private memory, MB", format!("{peak:.1}"));
    ensure!(
        run(fixture.mem(&["list", "--kind", "summary", "--json"]), "")?.contains(SESSION),
        "the scan wrote no summary"
    );

    append(fixture, TURNS..TURNS + 1)?;
    let again = elapsed(|| run(fixture.mem(&["scan"]), "").map(drop))?;
    report.set("`mem scan` after one more turn, seconds", format!("{:.2}", again.as_secs_f64()));

    let stop = input(fixture, SESSION, ("Stop", json!({ "transcript_path": path })));
    report.time("Stop, with that transcript", |_| run(fixture.mem(&["hook"]), &stop).map(drop))?;
    // A scan waits for the worker that Stop woke, which must not run beside the next measurements.
    run(fixture.mem(&["scan"]), "").map(drop)
}

/// Adds `turns` to the transcript, and returns its path.
pub(crate) fn append(fixture: &Fixture, turns: std::ops::Range<usize>) -> Result<PathBuf> {
    let folder = fixture.environment.user_home.join(".claude/projects/-shop");
    std::fs::create_dir_all(&folder)?;
    let path = folder.join(format!("{SESSION}.jsonl"));
    let mut file = BufWriter::new(File::options().create(true).append(true).open(&path)?);
    let output = "    let total = items.iter().map(|item| item.cents).sum::<u64>();\n".repeat(300);
    for turn in turns {
        let typed = json!({ "type": "user", "origin": { "kind": "human" }, "message": { "content": corpus::prompt(turn) } });
        let result = json!({ "type": "user", "message": { "content": [{ "type": "tool_result", "tool_use_id": "read", "content": output }] } });
        let reply = json!({ "type": "assistant", "message": { "content": [{ "type": "text", "text": "Done. The tests pass." }] } });
        let lines: Vec<Value> = [vec![typed], vec![result; 20], vec![reply]].concat();
        for (number, mut line) in lines.into_iter().enumerate() {
            line["uuid"] = format!("{turn}-{number}").into();
            line["sessionId"] = SESSION.into();
            line["cwd"] = json!(fixture.project);
            line["timestamp"] = json!(jiff::Timestamp::now());
            writeln!(file, "{line}")?;
        }
    }
    file.flush()?;
    Ok(path)
}
