//! The file of the official MCP memory server: entities with observations, and relations.

use std::path::Path;

use anyhow::{Result, anyhow};
use mem_core::Record;
use mem_hooks::json;
use serde_json::{Deserializer, Value};

use super::{Ingest, fit};

/// How many values are looked at to tell the format, as lines of unknown types may come first.
const SAMPLE: usize = 16;

pub(super) fn recognises(_: &Path, text: &str) -> bool {
    let text = json::mend(text.as_bytes());
    let values = Deserializer::from_str(&text).into_iter::<Value>().map_while(Result::ok);
    values.take(SAMPLE).flat_map(items).any(|item| {
        item.get("text").is_none() && (is_entity(&item) || item["relationType"].is_string())
    })
}

pub(super) fn read(_: &Path, text: &str, ingest: &mut Ingest<'_>) -> Result<()> {
    // Some versions of the server left out line ends, so values are read and not lines.
    let text = json::mend(text.as_bytes());
    for value in Deserializer::from_str(&text).into_iter::<Value>() {
        let value = value.map_err(|error| anyhow!("{error}; mend or remove that line"))?;
        for item in items(value) {
            let field = |name: &str| item[name].as_str().map(str::trim);
            if is_entity(&item) {
                entity(&item, ingest);
            } else if let [Some(from), Some(relation), Some(to)] =
                ["from", "relationType", "to"].map(field)
            {
                let text = format!("{from} {} {to}", relation.replace('_', " "));
                ingest.offer(format!("a relation of {from}"), Record::new(text));
            } else {
                ingest.skip("neither an entity nor a relation");
            }
        }
    }
    Ok(())
}

/// One line's item, or all those of a whole graph as the `read_graph` tool gives it.
fn items(value: Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items,
        graph if graph["entities"].is_array() => {
            let lists = ["entities", "relations"].map(|list| graph[list].as_array());
            lists.into_iter().flatten().flatten().cloned().collect()
        }
        item => vec![item],
    }
}

fn is_entity(item: &Value) -> bool {
    item["name"].is_string() && (item["type"] == "entity" || item["entityType"].is_string())
}

fn entity(entity: &Value, ingest: &mut Ingest<'_>) {
    let [name, sort] = ["name", "entityType"].map(|key| entity[key].as_str().unwrap_or("").trim());
    let observations = entity["observations"].as_array().map_or(&[][..], Vec::as_slice);
    let only_sort = observations.is_empty().then_some(sort);
    let said = observations.iter().map(|observation| observation.as_str().unwrap_or("").trim());
    for observation in said.chain(only_sort) {
        // An observation usually leaves out its subject: "Speaks Spanish".
        let stands_alone = observation.is_empty() || opens_with(observation, name);
        let subject = if stands_alone { String::new() } else { format!("{name}: ") };
        let mut record = Record::new(subject + observation);
        record.topics = Some(fit::labels([sort.to_owned()]));
        ingest.offer(format!("the entity {name}"), record);
    }
}

fn opens_with(observation: &str, name: &str) -> bool {
    let rest = observation.strip_prefix(name);
    name.is_empty()
        || rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_alphanumeric()))
}
