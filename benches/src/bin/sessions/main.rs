//! Replays real sessions through the hooks, with a recording in the place of the model that reviews
//! them, and scores what a judge made of the result. `benches/README.md` describes the recording.

#![expect(clippy::print_stdout, reason = "the figures are this program's output")]

mod endpoint;
mod replay;
mod verdicts;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use sha2::{Digest, Sha256};

use crate::endpoint::Endpoint;
use crate::replay::Replay;

/// Replays each project's sessions in a temporary home, and prints the figures.
#[derive(Parser)]
struct Arguments {
    /// The mem program
    mem: PathBuf,
    /// A folder with `sessions/PROJECT/*.jsonl`, in which the requests, answers and verdicts are kept
    recording: PathBuf,
    /// Wait for each answer that is not recorded yet, in place of failing
    #[arg(long)]
    record: bool,
    /// Have no model review the sessions
    #[arg(long, conflicts_with = "record")]
    no_llm: bool,
    /// Only these projects
    #[arg(long, value_name = "NAME")]
    project: Vec<String>,
}

fn main() -> Result<()> {
    let Arguments { mem, recording, record, no_llm, project } = Arguments::parse();
    let mem = mem.canonicalize().with_context(|| format!("cannot find {}", mem.display()))?;
    let mut projects = children(&recording.join("sessions"))?;
    projects.retain(|path| project.is_empty() || project.iter().any(|name| path.ends_with(name)));
    let replay = |sessions: &Path| {
        let name = sessions.file_name().unwrap_or_default();
        let calls = recording.join("calls").join(name);
        let endpoint = (!no_llm).then(|| Endpoint::start(calls, record)).transpose()?;
        Replay::run(&mem, sessions, endpoint.as_ref())
    };
    // Each project waits for its own answers.
    let replays: Result<Vec<Replay>> = std::thread::scope(|scope| {
        let threads: Vec<_> = projects.iter().map(|path| scope.spawn(|| replay(path))).collect();
        threads.into_iter().map(|thread| thread.join().ok().context("a replay panicked")?).collect()
    });
    for (name, value) in verdicts::score(&recording, &replays?)? {
        println!("{name:<52}{value}");
    }
    Ok(())
}

/// What is in `folder`, in order of name.
fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Names a request or an item by its content, so that a recording outlasts changes to the rest.
fn key(text: &str) -> String {
    Sha256::digest(text).iter().take(6).map(|byte| format!("{byte:02x}")).collect()
}
