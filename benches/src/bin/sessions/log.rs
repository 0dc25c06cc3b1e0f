//! What each project's owner would have seen, for a reader.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;

use crate::items::occasion;
use crate::replay::{Replay, Shown};

/// Writes `PROJECT.log` for each project, and `memories.jsonl`.
pub(crate) fn write(folder: &Path, replay: &Replay) -> Result<()> {
    for (project, queue) in &replay.queues {
        let mut log = BufWriter::new(File::create(folder.join(format!("{project}.log")))?);
        for shown in replay.shown.iter().filter(|shown| shown.project == *project) {
            let Shown { kind, at, session, line, context, notice, .. } = shown;
            writeln!(log, "=== {kind}, {}, {session}:{line}", at.strftime("%F %R"))?;
            for (name, text) in occasion(shown).iter().filter(|(name, _)| *name != "reply_before") {
                writeln!(log, "{name}: {}", text.replace('\n', " "))?;
            }
            for (whom, text) in [("person", notice), ("model", context)] {
                if !text.is_empty() {
                    writeln!(log, "--- to the {whom}\n{text}")?;
                }
            }
            writeln!(log)?;
        }
        writeln!(log, "=== review queue, {} questions", queue.len())?;
        for question in queue {
            writeln!(log, "{}", question.problem)?;
            for memory in replay.subjects(question) {
                writeln!(log, "  [{}, {}] {}", memory.id, memory.scope.as_str(), memory.text)?;
            }
        }
        log.flush()?;
    }
    let kept = replay.memories.iter().map(|memory| format!("{}\n", serde_json::json!(memory)));
    Ok(std::fs::write(folder.join("memories.jsonl"), kept.collect::<String>())?)
}
