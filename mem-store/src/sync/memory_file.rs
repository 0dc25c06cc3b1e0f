//! A memory's file in a personal remote: the object of `mem export`, with its history. An earlier
//! version lists only what differs from the next, so that an edit adds a few lines.

use jiff::Timestamp;
use mem_core::sync::Lineage;
use mem_core::{Change, Memory};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::git::FileError;
use super::layout::{IS_JSON, pretty};

type JsonObject = Map<String, Value>;

#[derive(Deserialize)]
struct StoredHistory {
    #[serde(default)]
    history: Vec<Delta>,
}

#[derive(Serialize, Deserialize)]
struct Delta {
    change: Change,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<String>,
    at: Timestamp,
    was: JsonObject,
}

const SINCE_FORMAT_2: [&str; 6] = ["when", "forbids", "quote", "source", "turn", "expires_at"];
/// What the versions in one file may add up to, as each delta can stand for a whole memory.
const MAX_HISTORY_BYTES: usize = 256 << 20;

pub(super) fn read(text: &str) -> Result<Lineage, FileError> {
    let (memory, StoredHistory { history: deltas }) =
        (serde_json::from_str(text)?, serde_json::from_str(text)?);
    let mut lineage = Lineage::new(memory, Vec::new());
    if !deltas.is_empty() {
        let (mut version, mut bytes) = (fields(&lineage.memory), 0);
        for Delta { change, why, at, was } in deltas.into_iter().rev() {
            version.extend(was);
            let past =
                json!({ "change": change, "why": why, "at": at, "memory": version }).to_string();
            bytes += past.len();
            if bytes > MAX_HISTORY_BYTES {
                return Err(format!("its history is over {} MiB", MAX_HISTORY_BYTES >> 20).into());
            }
            lineage.history.push(serde_json::from_str(&past)?);
        }
        lineage.history.reverse();
    }
    Ok(lineage)
}

pub(super) fn write(lineage: &Lineage, is_format_1: bool) -> String {
    let fields = |memory| {
        let mut fields = fields(memory);
        fields.retain(|name, _| !(is_format_1 && SINCE_FORMAT_2.contains(&name.as_str())));
        fields
    };
    let mut file = fields(&lineage.memory);
    let (mut next, mut deltas) = (file.clone(), Vec::new());
    for past in lineage.history.iter().rev() {
        let version = fields(&past.memory);
        let mut was = version.clone();
        was.retain(|name, value| next.get(name) != Some(value));
        deltas.push(Delta { change: past.change, why: past.why.clone(), at: past.at, was });
        next = version;
    }
    deltas.reverse();
    file.insert("history".to_owned(), json!(deltas));
    pretty(&file)
}

fn fields(memory: &Memory) -> JsonObject {
    serde_json::from_value(json!(memory)).expect(IS_JSON)
}
