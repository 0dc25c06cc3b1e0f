//! MADial-Bench's own files as a set. A query is what the user said before the first test turn.

use std::collections::BTreeMap;

use mem_core::Record;
use serde::Deserialize;

use crate::set::{Keyed, Query, Set};

const PROJECT: &str = "madial";

#[derive(Deserialize)]
pub(crate) struct Event {
    event: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Dialogue {
    dialogue: Vec<String>,
    test_turn: Vec<usize>,
    relevant_id: Vec<u32>,
}

pub(crate) fn convert(events: Vec<BTreeMap<String, Event>>, dialogues: Vec<Dialogue>) -> Set {
    let memories = events.into_iter().flatten().map(|(key, Event { event })| {
        let mut record = Record::new(event);
        record.project = Some(PROJECT.to_owned());
        Keyed { key, record }
    });
    let memories: Vec<Keyed> = memories.collect();
    let queries = dialogues.iter().filter_map(query).filter_map(|mut query| {
        query.relevant.retain(|key| memories.iter().any(|memory| memory.key == *key));
        (!query.relevant.is_empty()).then_some(query)
    });
    Set { queries: queries.collect(), memories }
}

fn query(dialogue: &Dialogue) -> Option<Query> {
    let lines = dialogue.dialogue.iter().take(*dialogue.test_turn.first()?);
    let (speakers, said): (Vec<&str>, Vec<&str>) = lines
        .filter_map(|line| line.trim().strip_prefix('<')?.split_once(">:"))
        .filter(|(speaker, _)| *speaker != "Assistant")
        .map(|(speaker, words)| (speaker, words.trim_matches([' ', '"'])))
        .unzip();
    Some(Query {
        project: PROJECT.to_owned(),
        query: format!("{}: {}", speakers.first()?, said.join(" ")),
        relevant: dialogue.relevant_id.iter().map(u32::to_string).collect(),
        category: "proactive".to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn a_query_is_the_users_turns_before_the_test() {
        let events = json!([{"7": {"time": "2021-01-01", "event": "小雨学会了骑车。"}}]);
        let dialogues = json!([{
            "dialogue": [
                "<BOD>\n", "<小雨>:\"天晴了\"\n", "<Assistant>:\"是呀\"\n",
                " <小雨>: \"想出门\"\n", "<Assistant>:\"去骑车吧\"\n", "<小雨>:\"好\"\n",
            ],
            "test-turn": [4],
            "relevant-id": [7],
        }]);
        let set = convert(from_value(events).unwrap(), from_value(dialogues).unwrap());
        assert_eq!(set.queries[0].query, "小雨: 天晴了 想出门");
        assert_eq!(set.queries[0].relevant, [set.memories[0].key.clone()]);
    }
}
