//! LoCoMo's own file as a set: a project for each conversation, and a memory for each turn.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, Result};
use jiff::SignedDuration;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use mem_core::Record;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::set::{Keyed, Query, Set};

/// By number, from 1. The fifth category has questions with no true answer, and is left out.
const CATEGORIES: [&str; 4] = ["multi-hop", "temporal", "open-domain", "single-hop"];

#[derive(Deserialize)]
pub(crate) struct Sample {
    sample_id: String,
    conversation: Map<String, Value>,
    qa: Vec<Question>,
}

#[derive(Deserialize)]
struct Turn {
    speaker: String,
    dia_id: String,
    text: String,
    blip_caption: Option<String>,
}

#[derive(Deserialize)]
struct Question {
    question: String,
    #[serde(default)]
    evidence: Vec<String>,
    category: usize,
}

pub(crate) fn convert(samples: impl Iterator<Item = Sample>) -> Result<Set> {
    let mut set = Set::default();
    for sample in samples {
        let project = &sample.sample_id;
        let turns =
            turns(&sample).with_context(|| format!("cannot read conversation {project}"))?;
        let keys: HashSet<&String> = turns.iter().map(|turn| &turn.key).collect();
        for Question { question, evidence, category } in sample.qa {
            // A few labels hold several ids, or one that does not exist.
            let ids = evidence.iter().flat_map(|ids| ids.split([';', ' ']));
            let relevant: BTreeSet<String> =
                ids.map(|id| format!("{project}/{id}")).filter(|key| keys.contains(key)).collect();
            let category = CATEGORIES.get(category.wrapping_sub(1));
            set.queries.extend(category.filter(|_| !relevant.is_empty()).map(|&category| Query {
                project: project.clone(),
                query: question,
                relevant: relevant.into_iter().collect(),
                category: category.to_owned(),
            }));
        }
        set.memories.extend(turns);
    }
    Ok(set)
}

fn turns(Sample { sample_id, conversation, .. }: &Sample) -> Result<Vec<Keyed>> {
    let mut memories = Vec::new();
    for (session, turns) in conversation.iter().filter(|(_, turns)| turns.is_array()) {
        let start = conversation.get(&format!("{session}_date_time")).and_then(Value::as_str);
        let start = DateTime::strptime("%I:%M %p on %d %B, %Y", start.context("no date")?)?;
        let start = TimeZone::UTC.to_timestamp(start)?;
        for (turn, second) in Vec::<Turn>::deserialize(turns)?.into_iter().zip(0..) {
            let photo = turn.blip_caption.map(|caption| format!(" [image: {caption}]"));
            let text = format!("{}: {}{}", turn.speaker, turn.text, photo.unwrap_or_default());
            let mut record = Record::new(text);
            record.project = Some(sample_id.clone());
            record.session_id = Some(format!("{sample_id}-{session}"));
            record.created_at = Some(start.checked_add(SignedDuration::from_secs(second))?);
            memories.push(Keyed { key: format!("{sample_id}/{}", turn.dia_id), record });
        }
    }
    Ok(memories)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn turns_become_dated_memories_and_unanswerable_questions_are_left_out() {
        let sample = json!({
            "sample_id": "c1",
            "conversation": {
                "speaker_a": "A",
                "session_1_date_time": "2:05 pm on 3 June, 2021",
                "session_1": [
                    {"speaker": "A", "dia_id": "D1:1", "text": "Any news?"},
                    {"speaker": "B", "dia_id": "D1:2", "text": "I moved."},
                ],
            },
            "qa": [
                {"question": "When did B move?", "evidence": ["D1:2; D9:9"], "category": 2},
                {"question": "When did A move?", "evidence": ["D1:2"], "category": 5},
            ],
        });
        let set = convert([Sample::deserialize(sample).unwrap()].into_iter()).unwrap();
        let moved = &set.memories[1].record;
        assert_eq!(moved.text, "B: I moved.");
        assert_eq!(moved.created_at, "2021-06-03T14:05:01Z".parse().ok());
        let [query] = &set.queries[..] else { panic!("one question is answerable") };
        assert_eq!(query.relevant, ["c1/D1:2"]);
    }
}
