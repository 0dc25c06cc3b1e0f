//! Replays real sessions through the hooks, with a recording in the place of the model that reviews
//! them, and scores what a judge made of the result. `benches/README.md` describes the recording.

#![expect(clippy::print_stdout, reason = "the figures are this program's output")]

mod checkout;
mod endpoint;
mod items;
mod log;
mod replay;
mod sitting;
mod stage;
mod verdicts;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::endpoint::Endpoint;
use crate::replay::Replay;
use crate::sitting::Sitting;
use crate::stage::Stage;

/// Replays the sessions of all projects in one home, on their own dates, and prints the figures.
#[derive(Parser)]
struct Arguments {
    /// The mem program
    mem: PathBuf,
    /// A folder with `sessions/PROJECT/*.jsonl`, in which the requests, answers and verdicts are kept
    recording: PathBuf,
    /// Wait for each answer that is not recorded yet, in place of failing
    #[arg(long)]
    record: bool,
    /// Only record, with a home for each project, so that all can wait for an answer at once
    #[arg(long, requires = "record")]
    apart: bool,
    /// Have no model review the sessions
    #[arg(long, conflicts_with = "record")]
    no_llm: bool,
    /// Only these projects
    #[arg(long, value_name = "NAME")]
    project: Vec<String>,
}

fn main() -> Result<()> {
    let Arguments { mem, recording, record, apart, no_llm, project } = Arguments::parse();
    let find = |path: PathBuf| {
        path.canonicalize().with_context(|| format!("cannot find {}", path.display()))
    };
    let (mem, recording) = (find(mem)?, find(recording)?);
    let mut projects = children(&recording.join("sessions"))?;
    projects.retain(|path| project.is_empty() || project.iter().any(|name| path.ends_with(name)));
    let play = |sittings: &[Sitting], root: &Path| {
        let endpoint = (!no_llm).then(|| Endpoint::start(recording.join("calls"), record));
        Replay::run(Stage::new(&mem, root, endpoint.transpose()?)?, &recording, sittings)
    };

    if apart {
        let alone = |project: &PathBuf| {
            let sittings = Sitting::all(std::slice::from_ref(project))?;
            let calls = play(&sittings, tempfile::tempdir()?.path())?.calls.len();
            println!("{}: {calls} calls", project.display());
            Ok(())
        };
        return std::thread::scope(|scope| {
            let threads = Vec::from_iter(projects.iter().map(|path| scope.spawn(|| alone(path))));
            threads.into_iter().try_for_each(|thread| thread.join().ok().context("it panicked")?)
        });
    }

    let run = recording.join(if no_llm { "runs/no-llm" } else { "runs/llm" });
    if run.exists() {
        std::fs::remove_dir_all(&run)?;
    }
    let sittings = Sitting::all(&projects)?;
    let replay = play(&sittings, &run)?;
    log::write(&run, &replay)?;
    let items = items::all(&replay, &sittings, &read(&recording.join("repeats.jsonl"))?)?;
    for (name, value) in verdicts::score(&recording, &replay, items)? {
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

/// The objects in a file of JSON lines. A missing file has none.
fn read<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let text = match std::fs::read_to_string(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => String::new(),
        text => text?,
    };
    let objects = serde_json::Deserializer::from_str(&text).into_iter();
    objects.collect::<Result<_, _>>().with_context(|| format!("cannot read {}", path.display()))
}

/// Names a request or an item by its content, so that a recording outlasts changes to the rest.
fn key(text: &str) -> String {
    Sha256::digest(text).iter().take(6).map(|byte| format!("{byte:02x}")).collect()
}
