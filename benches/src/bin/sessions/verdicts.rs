//! What a judge is given, and the figures that follow from its verdicts.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use crate::replay::Replay;

/// How much of a prompt, and of the reply before it, the judge sees.
const CONTEXT_CHARS: usize = 700;

/// Each figure: its name, the kind of item that it is a share of, and the verdict that counts.
const SHARES: [(&str, &str, &str); 4] = [
    ("Memories that last, stand alone and are true", "memory", "good"),
    ("Briefing lines worth having", "briefing", "good"),
    ("Injections that are useful", "injection", "good"),
    ("Injections that mislead", "injection", "misleading"),
];

/// The figures. The items that lack a verdict are added to `unjudged.jsonl`, in an order that does not
/// tell which run they came from.
pub(crate) fn score(recording: &Path, replays: &[Replay]) -> Result<Vec<(&'static str, String)>> {
    let items: Vec<(String, Value)> =
        replays.iter().flat_map(items).map(|item| (crate::key(&item.to_string()), item)).collect();
    let (verdicts, path) =
        (read(&recording.join("verdicts.jsonl"))?, recording.join("unjudged.jsonl"));
    let mut unjudged = read(&path)?;
    for (key, item) in &items {
        unjudged.entry(key.clone()).or_insert_with(|| item.clone())["key"] = json!(key);
    }
    unjudged.retain(|key, _| !verdicts.contains_key(key));
    std::fs::write(path, unjudged.values().map(|item| format!("{item}\n")).collect::<String>())?;

    let kept = replays
        .iter()
        .flat_map(|replay| &replay.memories)
        .map(|memory| format!("{}\n", json!(memory)));
    std::fs::write(recording.join("memories.jsonl"), kept.collect::<String>())?;

    let given = |kind: &str| -> Vec<&Value> {
        let of_kind = items.iter().filter(|(_, item)| item["item"] == kind);
        of_kind.filter_map(|(key, _)| Some(&verdicts.get(key)?["verdict"])).collect()
    };
    let typed: usize = replays.iter().map(|replay| replay.typed).sum();
    let memories = || replays.iter().flat_map(|replay| &replay.memories);
    let injections = replays.iter().map(|replay| replay.injections.len()).sum();
    let good = given("memory").into_iter().filter(|verdict| *verdict == "good").count();
    let calls = || replays.iter().flat_map(|replay| &replay.calls);
    let mut figures = vec![
        ("Typed messages", typed.to_string()),
        ("Calls to the model", calls().count().to_string()),
        ("Their tokens in all", calls().sum::<usize>().to_string()),
        ("The most tokens in one", calls().max().unwrap_or(&0).to_string()),
        (
            "Memories that are backed",
            share(memories().filter(|memory| memory.is_backed()).count(), memories().count()),
        ),
        (
            "Memories that were retired",
            share(memories().filter(|memory| !memory.is_active()).count(), memories().count()),
        ),
        ("Prompts with an injection", share(injections, typed)),
        ("Good memories for the typed messages", share(good, typed)),
    ];
    for (name, kind, wanted) in SHARES {
        let given = given(kind);
        figures.push((
            name,
            share(given.iter().filter(|&&verdict| verdict == wanted).count(), given.len()),
        ));
    }
    let waiting = items.iter().filter(|(key, _)| !verdicts.contains_key(key)).count();
    figures.push(("Items that wait in unjudged.jsonl", waiting.to_string()));
    Ok(figures)
}

fn items(replay: &Replay) -> impl Iterator<Item = Value> {
    let project = &replay.project;
    let memories = replay.memories.iter().map(move |memory| {
        json!({"item": "memory", "project": project, "session": memory.session_id, "text": memory.text})
    });
    let briefing = replay
        .briefing
        .iter()
        .map(move |line| json!({"item": "briefing", "project": project, "text": line}));
    let injections = replay.injections.iter().map(move |injection| {
        let skipped = injection.reply.chars().count().saturating_sub(CONTEXT_CHARS);
        json!({
            "item": "injection", "project": project, "session": injection.session,
            "reply_before": String::from_iter(injection.reply.chars().skip(skipped)),
            "prompt": String::from_iter(injection.prompt.chars().take(CONTEXT_CHARS)),
            "notes": injection.notes,
        })
    });
    memories.chain(briefing).chain(injections)
}

fn share(part: usize, whole: usize) -> String {
    format!("{:.1}% ({part} of {whole})", 100.0 * part as f64 / whole.max(1) as f64)
}

/// The objects in a file of JSON lines, by their `key`. A missing file has none.
fn read(path: &Path) -> Result<BTreeMap<String, Value>> {
    let text = match std::fs::read_to_string(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => String::new(),
        text => text?,
    };
    let objects = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
    objects
        .map(|object| {
            Ok(object
                .map(|object| (object["key"].as_str().unwrap_or_default().to_owned(), object))?)
        })
        .collect()
}
