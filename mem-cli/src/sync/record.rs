//! A memory's file in a personal remote: the object of `mem export`, with its history. An earlier
//! version lists only what differs from the next, so that an edit adds a few lines.

use anyhow::Result;
use jiff::Timestamp;
use mem_core::sync::Lineage;
use mem_core::{Change, Memory};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

type Fields = Map<String, Value>;

#[derive(Deserialize)]
struct History {
    #[serde(default)]
    history: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    change: Change,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<String>,
    at: Timestamp,
    was: Fields,
}

const SINCE_FORMAT_2: [&str; 6] = ["when", "forbids", "quote", "source", "turn", "expires_at"];
/// What the versions in one file may add up to, as each step can stand for a whole memory.
const MAX_HISTORY_BYTES: usize = 256 << 20;

pub(super) fn read(text: &str) -> Result<Lineage> {
    let (memory, History { history: steps }) =
        (serde_json::from_str(text)?, serde_json::from_str(text)?);
    let mut lineage = Lineage::new(memory, Vec::new());
    if !steps.is_empty() {
        let (mut version, mut bytes) = (fields(&lineage.memory)?, 0);
        for Step { change, why, at, was } in steps.into_iter().rev() {
            version.extend(was);
            let past =
                json!({ "change": change, "why": why, "at": at, "memory": version }).to_string();
            bytes += past.len();
            anyhow::ensure!(
                bytes <= MAX_HISTORY_BYTES,
                "its history is over {} MiB",
                MAX_HISTORY_BYTES >> 20
            );
            lineage.history.push(serde_json::from_str(&past)?);
        }
        lineage.history.reverse();
    }
    Ok(lineage)
}

pub(super) fn write(lineage: &Lineage, is_format_1: bool) -> Result<String> {
    let fields = |memory| -> Result<Fields> {
        let mut fields = fields(memory)?;
        fields.retain(|name, _| !(is_format_1 && SINCE_FORMAT_2.contains(&name.as_str())));
        Ok(fields)
    };
    let mut file = fields(&lineage.memory)?;
    let (mut next, mut steps) = (file.clone(), Vec::new());
    for past in lineage.history.iter().rev() {
        let version = fields(&past.memory)?;
        let mut was = version.clone();
        was.retain(|name, value| next.get(name) != Some(value));
        steps.push(Step { change: past.change, why: past.why.clone(), at: past.at, was });
        next = version;
    }
    steps.reverse();
    file.insert("history".to_owned(), serde_json::to_value(steps)?);
    super::layout::pretty(&file)
}

fn fields(memory: &Memory) -> Result<Fields> {
    Ok(serde_json::from_value(serde_json::to_value(memory)?)?)
}
