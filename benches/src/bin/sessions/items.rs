//! What a judge is given. An item does not tell which run it came from.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use mem_core::{Kind, Memory, Origin, Trust};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::replay::{Replay, Shown};
use crate::sitting::{Line, Sitting};

/// How much of each end of a message, a call or an error is shown.
const END_CHARS: usize = 400;

/// A message that repeats a correction, or a failure that an earlier session had solved.
#[derive(Deserialize)]
pub(crate) struct Repeat {
    project: String,
    #[serde(flatten)]
    place: Place,
    earlier: Place,
    /// What the model should have known.
    answer: String,
}

#[derive(Deserialize)]
struct Place {
    session: String,
    line: usize,
}

/// The statements that mem stands behind, retired ones too.
pub(crate) fn statements(replay: &Replay) -> impl Iterator<Item = &Memory> {
    replay.memories.iter().filter(|memory| {
        memory.kind != Kind::Summary
            && memory.origin != Origin::File
            && memory.trust != Trust::Doubtful
    })
}

pub(crate) fn all(replay: &Replay, sittings: &[Sitting], repeats: &[Repeat]) -> Result<Vec<Value>> {
    let projects = sittings.iter().map(|sitting| (&*sitting.session, &*sitting.project)).collect();
    let run = Run { replay, sittings, projects };
    let mut items = Vec::from_iter(statements(replay).map(|memory| {
        json!({
            "item": "memory", "project": run.source(memory), "session": memory.session_id,
            "scope": memory.scope.as_str(), "text": memory.text,
        })
    }));
    items.extend(replay.shown.iter().flat_map(|shown| run.of_hook(shown)));
    for (project, queue) in &replay.queues {
        let questions = Vec::from_iter(queue.iter().map(|question| {
            let texts = Vec::from_iter(replay.subjects(question).map(|memory| &memory.text));
            json!({"problem": question.problem, "memories": texts})
        }));
        items.push(json!({"item": "queue", "project": project, "questions": questions}));
    }
    for repeat in repeats.iter().filter(|repeat| replay.queues.contains_key(&repeat.project)) {
        items.push(run.of_repeat(repeat)?);
    }
    Ok(items)
}

/// What brought `shown` about.
pub(crate) fn occasion(shown: &Shown) -> Vec<(&'static str, String)> {
    let event = &shown.event;
    let call = event["tool_name"].as_str().map(|tool| format!("{tool} {}", event["tool_input"]));
    let [reply, prompt, error] = ["reply", "prompt", "error"].map(|field| event[field].as_str());
    let parts =
        [("reply_before", reply), ("prompt", prompt), ("call", call.as_deref()), ("error", error)];
    let parts = parts.into_iter().filter_map(|(name, text)| Some((name, text?)));
    let folder = event["cwd"].as_str().unwrap_or_default();
    parts
        .filter(|(_, text)| !text.is_empty())
        .map(|(name, text)| (name, ends(&text.replace(folder, "."))))
        .collect()
}

struct Note {
    text: String,
    /// Whether it is a summary or a quotation from the history.
    tells_of_work: bool,
}

struct Run<'a> {
    replay: &'a Replay,
    sittings: &'a [Sitting],
    /// By session.
    projects: HashMap<&'a str, &'a str>,
}

impl Run<'_> {
    fn of_hook(&self, shown: &Shown) -> Vec<Value> {
        let Shown { kind, project, session, line, .. } = shown;
        let notes = self.notes(shown);
        if *kind == "briefing" {
            // A rule or a fact is judged once, and counts each time that it is shown. Where the work
            // stands is true only at one moment.
            let item = |Note { text, tells_of_work }| {
                let mut item = json!({"item": kind, "project": project, "text": text});
                if tells_of_work {
                    (item["session"], item["line"]) = (json!(session), json!(line));
                    item["start"] = shown.event["source"].clone();
                }
                item
            };
            return notes.into_iter().map(item).collect();
        }
        let notes = Vec::from_iter(notes.into_iter().map(|note| note.text));
        let mut item = json!({"item": kind, "project": project, "session": session, "line": line, "notes": notes});
        occasion(shown).into_iter().for_each(|(name, text)| item[name] = json!(text));
        Vec::from_iter((!notes.is_empty()).then_some(item))
    }

    fn of_repeat(&self, repeat: &Repeat) -> Result<Value> {
        let Repeat { project, place: Place { session, line }, earlier, answer } = repeat;
        let ((sitting, again), (_, first)) = (self.find(&repeat.place)?, self.find(earlier)?);
        let text = |line: &Line| {
            let error = || line.failures().next().map(|(_, error)| error.to_owned());
            line.said_by("user").or_else(error).as_deref().map(ends)
        };
        let (mut before, mut with) = (Vec::new(), Vec::new());
        let context = self.replay.shown.iter().filter(|shown| {
            shown.session == *session && (sitting.context_from..=*line).contains(&shown.line)
        });
        for shown in context {
            let is_before = shown.line < *line || shown.kind == "briefing";
            let notes = self.notes(shown).into_iter().map(|note| note.text);
            if is_before { &mut before } else { &mut with }.extend(notes);
        }
        let mut met = HashSet::new();
        before.retain(|note| met.insert(note.clone()));
        let kind = if again.said_by("user").is_some() { "correction" } else { "error" };
        let again = text(again)
            .with_context(|| format!("line {line} of {session} is neither typed nor a failure"))?;
        Ok(json!({
            "item": kind, "project": project, "session": session, "line": line, "answer": answer,
            "earlier": text(first), "again": again, "notes_before": before, "notes_with_it": with,
        }))
    }

    fn find(&self, Place { session, line }: &Place) -> Result<(&Sitting, &Line)> {
        let sittings = self.sittings.iter().filter(|sitting| sitting.session == *session);
        sittings
            .flat_map(|sitting| sitting.lines.iter().map(move |line| (sitting, line)))
            .find(|(_, found)| found.number == *line)
            .with_context(|| {
                format!("repeats.jsonl names line {line} of {session}, which is not there")
            })
    }

    /// The memories and the quotations from the history in `shown`.
    fn notes(&self, shown: &Shown) -> Vec<Note> {
        // A note goes on over the indented lines below it.
        let context = shown.context.replace("\n  ", " ");
        let worded = context.lines().filter_map(|line| {
            let line = line.strip_prefix("- [")?;
            // A quote in the label may have brackets of its own.
            let (label, note) = match line.split_once("\"] ") {
                Some(parts) if parts.0.contains(", the user said \"") => parts,
                _ => line.split_once("] ")?,
            };
            let mut memories = self.replay.memories.iter();
            let Some(memory) = memories.find(|memory| label.starts_with(memory.id.as_str())) else {
                return Some(Note { text: format!("[{label}] {note}"), tells_of_work: true });
            };
            // What the prompt itself saved comes back as a receipt, which recalls nothing.
            let is_receipt = memory.session_id.as_ref() == Some(&shown.session)
                && shown.kind == "injection"
                && memory.created_at.as_second() >= shown.at.as_second();
            // A memory's label has its origin, which would tell the runs apart.
            let text = match self.source(memory).filter(|it| *it != shown.project) {
                Some(source) => format!("[learned in the project {source}] {note}"),
                None => note.to_owned(),
            };
            (!is_receipt).then_some(Note { text, tells_of_work: memory.kind == Kind::Summary })
        });
        worded.collect()
    }

    /// The project in which `memory` was learned.
    fn source<'a>(&'a self, memory: &'a Memory) -> Option<&'a str> {
        let of_session = memory.session_id.as_deref().and_then(|id| self.projects.get(id).copied());
        of_session.or(memory.scope.project().map(|project| &*project.name))
    }
}

fn ends(text: &str) -> String {
    let mut chars = Vec::from_iter(text.chars());
    if chars.len() > 2 * END_CHARS {
        chars.splice(END_CHARS..chars.len() - END_CHARS, " … ".chars());
    }
    String::from_iter(chars)
}
