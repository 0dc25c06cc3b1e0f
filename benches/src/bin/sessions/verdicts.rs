//! The figures that follow from a judge's verdicts.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use crate::items::statements;
use crate::replay::Replay;

/// Each figure: its name, the kind of item that it is a share of, and the verdict that counts.
const SHARES: [(&str, &str, &str); 14] = [
    ("Memories that last, stand alone and are true", "memory", "good"),
    ("Briefing lines worth having", "briefing", "good"),
    ("Injections that are useful", "injection", "good"),
    ("Injections that mislead", "injection", "misleading"),
    ("Notes at a tool call that are useful", "note", "good"),
    ("Notes at a tool call that mislead", "note", "misleading"),
    ("Pauses that are right", "pause", "good"),
    ("Error hints that are useful", "hint", "good"),
    ("Error hints that mislead", "hint", "misleading"),
    ("Review queues that take under five minutes", "queue", "good"),
    ("Repeated corrections that the model already had", "correction", "good"),
    ("Those that it got only with the repeat", "correction", "late"),
    ("Solved errors whose fix the model already had", "error", "good"),
    ("Those whose fix came with the failure", "error", "late"),
];

/// The figures. The items that lack a verdict are added to `unjudged.jsonl`, in an order that does not
/// tell which run they came from.
pub(crate) fn score(
    recording: &Path,
    replay: &Replay,
    items: Vec<Value>,
) -> Result<Vec<(&'static str, String)>> {
    let items = Vec::from_iter(items.into_iter().map(|item| (crate::key(&item.to_string()), item)));
    let (verdicts, path) =
        (by_key(&recording.join("verdicts.jsonl"))?, recording.join("unjudged.jsonl"));
    let mut unjudged = by_key(&path)?;
    for (key, item) in &items {
        unjudged.entry(key.clone()).or_insert_with(|| item.clone())["key"] = json!(key);
    }
    unjudged.retain(|key, _| !verdicts.contains_key(key));
    std::fs::write(path, unjudged.values().map(|item| format!("{item}\n")).collect::<String>())?;

    let of_kind = |kind: &'static str| items.iter().filter(move |(_, item)| item["item"] == kind);
    let given = |kind| of_kind(kind).filter_map(|(key, _)| Some(&verdicts.get(key)?["verdict"]));
    let count = |kind, wanted: &str| given(kind).filter(|&verdict| verdict == wanted).count();
    let memories = |is_counted: fn(&mem_core::Memory) -> bool| {
        share(
            statements(replay).filter(|memory| is_counted(memory)).count(),
            statements(replay).count(),
        )
    };
    let Replay { typed, tool_calls, failures, calls, queues, .. } = replay;
    let mut figures = vec![
        ("Typed messages", typed.to_string()),
        ("Calls to the model", calls.len().to_string()),
        ("Their tokens in all", calls.iter().sum::<usize>().to_string()),
        ("The most tokens in one", calls.iter().max().unwrap_or(&0).to_string()),
        ("Memories that are backed", memories(|memory| memory.is_backed())),
        ("Memories that were retired", memories(|memory| !memory.is_active())),
        ("Memories that are global", memories(|memory| memory.scope.is_global())),
        ("Prompts with an injection", share(of_kind("injection").count(), *typed)),
        ("Tool calls with a note", share(of_kind("note").count(), *tool_calls)),
        ("Tool calls that were paused", share(of_kind("pause").count(), *tool_calls)),
        ("Failed commands with a hint", share(of_kind("hint").count(), *failures)),
        ("The longest review queue", queues.values().map(Vec::len).max().unwrap_or(0).to_string()),
        ("Good memories for the typed messages", share(count("memory", "good"), *typed)),
    ];
    figures.extend(
        SHARES.map(|(name, kind, wanted)| (name, share(count(kind, wanted), given(kind).count()))),
    );
    let waiting = items.iter().filter(|(key, _)| !verdicts.contains_key(key)).count();
    figures.push(("Items that wait in unjudged.jsonl", waiting.to_string()));
    Ok(figures)
}

fn share(part: usize, whole: usize) -> String {
    format!("{:.1}% ({part} of {whole})", 100.0 * part as f64 / whole.max(1) as f64)
}

fn by_key(path: &Path) -> Result<BTreeMap<String, Value>> {
    let objects = crate::read::<Value>(path)?.into_iter();
    Ok(objects
        .map(|object| (object["key"].as_str().unwrap_or_default().to_owned(), object))
        .collect())
}
