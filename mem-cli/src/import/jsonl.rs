//! mem's own format: a JSON object on each line, or an array of them as `--json` prints it.

use anyhow::{Result, anyhow};
use mem_core::Record;
use mem_hooks::json;

pub(super) fn read(text: &str) -> Result<Vec<(String, Record)>> {
    if text.trim_start().starts_with('[') {
        let records: Vec<Record> =
            json::from_slice(text.as_bytes()).map_err(|error| located(error.line(), &error))?;
        return Ok(records
            .into_iter()
            .enumerate()
            .map(|(index, record)| (format!("item {}", index + 1), record))
            .collect());
    }
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    lines
        .map(|(number, line)| {
            Ok((
                format!("line {number}"),
                json::from_slice(line.as_bytes()).map_err(|error| located(number, &error))?,
            ))
        })
        .collect()
}

fn located(line: usize, error: &serde_json::Error) -> anyhow::Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    anyhow!(
        "line {line}, column {}: {cause}; each line must be a JSON object with at least \"text\"",
        error.column()
    )
}
