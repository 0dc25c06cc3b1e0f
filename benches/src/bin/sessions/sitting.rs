//! The recorded sessions, cut into the stretches that are played in one go.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

/// The memories with which a project starts, if it has any.
pub(crate) const IMPORTED: &str = "0.jsonl";
/// A message after so long a silence resumes its session, and others may be played in between.
const BREAK: SignedDuration = SignedDuration::from_hours(4);

/// A part of a session with no long break and no compaction in it.
pub(crate) struct Sitting {
    pub(crate) project: String,
    pub(crate) session: String,
    /// How it starts, in the words of the `SessionStart` event.
    pub(crate) source: &'static str,
    /// The folder in which the session ran.
    pub(crate) origin: String,
    /// The number of the earliest line that the model still has in its context.
    pub(crate) context_from: usize,
    /// Never empty.
    pub(crate) lines: Vec<Line>,
}

/// A line of a Claude Code transcript.
pub(crate) struct Line {
    /// From 1.
    pub(crate) number: usize,
    pub(crate) at: Timestamp,
    pub(crate) json: Value,
}

impl Sitting {
    /// Those of the transcripts in each of `projects`, in the order in which they began.
    pub(crate) fn all(projects: &[PathBuf]) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for project in projects {
            for file in crate::children(project)?.iter().filter(|file| !file.ends_with(IMPORTED)) {
                let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
                let cut =
                    Self::cut(&name(project), &name(&file.with_extension("")), crate::read(file)?);
                all.extend(cut.with_context(|| file.display().to_string())?);
            }
        }
        all.sort_by_key(|sitting| sitting.lines[0].at);
        Ok(all)
    }

    fn cut(project: &str, session: &str, lines: Vec<Value>) -> Result<Vec<Self>> {
        let origin = lines.first().and_then(|first| first["cwd"].as_str());
        let origin = origin.context("its first line has no cwd")?.to_owned();
        let (mut sittings, mut before, mut context_from) = (Vec::new(), Timestamp::MIN, 1);
        for (number, json) in (1..).zip(lines) {
            let at: Timestamp =
                json["timestamp"].as_str().context("a line has no time")?.parse()?;
            // A client writes some lines late, and a session's sittings must stay in order.
            let line = Line { number, at: at.max(before), json };
            let source = if number == 1 {
                Some("startup")
            } else if line.json["subtype"] == "compact_boundary" {
                context_from = number;
                Some("compact")
            } else {
                (line.at.duration_since(before) > BREAK).then_some("resume")
            };
            before = line.at;
            sittings.extend(source.map(|source| Self {
                project: project.to_owned(),
                session: session.to_owned(),
                source,
                origin: origin.clone(),
                context_from,
                lines: Vec::new(),
            }));
            sittings.last_mut().context("no sitting")?.lines.push(line);
        }
        Ok(sittings)
    }
}

impl Line {
    /// What the person (`"user"`) or the model (`"assistant"`) says here, if anything.
    pub(crate) fn said_by(&self, role: &str) -> Option<String> {
        let line = &self.json;
        let texts = self.blocks("text").filter_map(|block| block["text"].as_str());
        let texts = line["message"]["content"].as_str().into_iter().chain(texts);
        let words = Vec::from_iter(texts.filter(|text| !text.starts_with('<'))).join("\n");
        let is_made_up =
            ["isSidechain", "isMeta", "isCompactSummary"].iter().any(|flag| line[flag] == true)
                || line["origin"]["kind"].as_str().is_some_and(|kind| kind != "human")
                || words.starts_with("[Request interrupted");
        (line["type"] == role && !is_made_up && !words.trim().is_empty()).then_some(words)
    }

    /// Each tool call that failed here: its id, and what the model was told.
    pub(crate) fn failures(&self) -> impl Iterator<Item = (&Value, &str)> {
        let failed = self.blocks("tool_result").filter(|result| result["is_error"] == true);
        failed.filter_map(|result| Some((&result["tool_use_id"], result["content"].as_str()?)))
    }

    /// The blocks of this type in the main conversation.
    pub(crate) fn blocks(&self, kind: &str) -> impl Iterator<Item = &Value> {
        let blocks = self.json["message"]["content"].as_array().into_iter().flatten();
        blocks.filter(move |block| block["type"] == kind && self.json["isSidechain"] != true)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_break_keeps_the_context_and_a_compaction_starts_it_anew() {
        let line = |time: &str, subtype: &str| json!({"cwd": "/shop", "timestamp": format!("2026-03-02T{time}:00Z"), "subtype": subtype});
        let lines = vec![
            line("09:00", ""),
            line("08:59", ""),
            line("15:00", ""),
            line("15:10", "compact_boundary"),
            line("23:00", ""),
        ];
        let sittings = Sitting::cut("shop", "one", lines).unwrap();
        let cuts = sittings.iter().map(|it| (it.source, it.lines[0].number, it.context_from));
        assert_eq!(
            Vec::from_iter(cuts),
            [("startup", 1, 1), ("resume", 3, 1), ("compact", 4, 4), ("resume", 5, 4)]
        );
        assert_eq!(sittings[0].lines[1].at, sittings[0].lines[0].at);
    }
}
