//! The file of the official MCP memory server: entities with observations, and relations.

use std::path::Path;

use anyhow::Result;
use mem_core::Record;
use mem_hooks::json::{from_slice, mend};
use serde_json::{Deserializer, Value};

use super::{Ingest, Input, fit, json};

/// How many values are looked at to tell the format, as lines of unknown types may come first.
const SAMPLE: usize = 16;

pub(super) fn recognises(_: &Path, start: &str) -> bool {
    let start = mend(start.as_bytes());
    // In a long array or a whole graph, the first object that ends is the first item.
    let first = start.find('}').and_then(|end| start[..end].rfind('{')).unwrap_or(0);
    let sample = |text| Deserializer::from_str(text).into_iter().map_while(Result::ok).take(SAMPLE);
    let is_cut = sample(&start).next().is_none();
    sample(&start[if is_cut { first } else { 0 }..]).flat_map(items).any(|item| {
        item.get("text").is_none() && (is_entity(&item) || item["relationType"].is_string())
    })
}

pub(super) fn read(input: &Input, ingest: &mut Ingest<'_>) -> Result<()> {
    // Some versions of the server left out line ends, so values are read and not lines.
    json::each_value(input, &mut |value| {
        for item in items(from_slice(value.as_bytes())?) {
            let field = |name: &str| item[name].as_str().map(str::trim);
            if is_entity(&item) {
                entity(&item, ingest)?;
            } else if let [Some(from), Some(relation), Some(to)] =
                ["from", "relationType", "to"].map(field)
            {
                let text = format!("{from} {} {to}", relation.replace('_', " "));
                ingest.add_unless_empty(format!("a relation of {from}"), Record::new(text))?;
            } else {
                ingest.skip("neither an entity nor a relation");
            }
        }
        Ok(())
    })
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

fn entity(entity: &Value, ingest: &mut Ingest<'_>) -> Result<()> {
    let [name, sort] = ["name", "entityType"].map(|key| entity[key].as_str().unwrap_or("").trim());
    let mut said = observations(&entity["observations"]);
    said.extend(said.is_empty().then(|| sort.to_owned()));
    for observation in said {
        // An observation usually leaves out its subject: "Speaks Spanish".
        let stands_alone = observation.is_empty() || opens_with(&observation, name);
        let subject = if stands_alone { String::new() } else { format!("{name}: ") };
        let mut record = Record::new(subject + &observation);
        record.topics = Some(fit::labels([sort.to_owned()]));
        ingest.add_unless_empty(format!("the entity {name}"), record)?;
    }
    Ok(())
}

/// The server stores whatever a model sends it, which is not always a list of strings.
fn observations(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => vec![text.trim().to_owned()],
        Value::Array(all) => all.iter().flat_map(observations).collect(),
        Value::Object(fields) => match fields.get("text").or(fields.get("content")) {
            Some(text) => observations(text),
            None => {
                let said = |(name, value): (&String, &Value)| match value {
                    Value::Array(_) | Value::Object(_) => observations(value),
                    _ => observations(value).iter().map(|text| format!("{name}: {text}")).collect(),
                };
                fields.iter().flat_map(said).collect()
            }
        },
        other => vec![other.to_string()],
    }
}

fn opens_with(observation: &str, name: &str) -> bool {
    let rest = observation.strip_prefix(name);
    name.is_empty()
        || rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_alphanumeric()))
}
