//! Playing sittings through the hooks, as Claude Code would.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use jiff::{SignedDuration, Timestamp};
use mem_core::{Memory, MemoryId};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::checkout;
use crate::sitting::{IMPORTED, Sitting};
use crate::stage::Stage;

/// The tools for which `mem install` registers its hook.
const GUARDED: [&str; 7] =
    ["Bash", "PowerShell", "Read", "Edit", "MultiEdit", "Write", "NotebookEdit"];

/// What the sessions were given, and what they left.
#[derive(Default)]
pub(crate) struct Replay {
    pub(crate) typed: usize,
    pub(crate) tool_calls: usize,
    pub(crate) failures: usize,
    /// The tokens of each call to the model.
    pub(crate) calls: Vec<usize>,
    pub(crate) shown: Vec<Shown>,
    /// What `mem review` has for each project after its last session.
    pub(crate) queues: BTreeMap<String, Vec<Question>>,
    /// All that the home holds in the end.
    pub(crate) memories: Vec<Memory>,
}

/// One answer of a hook.
pub(crate) struct Shown {
    pub(crate) project: String,
    pub(crate) session: String,
    /// The line of the transcript that brought it.
    pub(crate) line: usize,
    pub(crate) at: Timestamp,
    /// `briefing`, `injection`, `note` or `pause` (both before a tool call), or `hint`.
    pub(crate) kind: &'static str,
    /// The event, and the `prompt` and the `reply` that came last before it.
    pub(crate) event: Value,
    /// What the model is told.
    pub(crate) context: String,
    /// What the person is told.
    pub(crate) notice: String,
}

#[derive(Deserialize)]
pub(crate) struct Question {
    pub(crate) problem: String,
    ids: Vec<MemoryId>,
}

/// A place in a session, with what was said last.
struct Moment<'a> {
    project: &'a str,
    session: &'a str,
    line: usize,
    prompt: String,
    reply: String,
}

impl Replay {
    pub(crate) fn run(mut stage: Stage, recording: &Path, sittings: &[Sitting]) -> Result<Self> {
        let mut replay = Self::default();
        for (at, sitting) in sittings.iter().enumerate() {
            let Sitting { project, session, lines, .. } = sitting;
            let is_alone_in = |others: &[Sitting]| others.iter().all(|it| it.project != *project);
            let source = recording.join("repositories").join(project);
            let branch = lines[0].json["gitBranch"].as_str();
            let branch = branch.filter(|name| !["", "HEAD"].contains(name)).unwrap_or("main");
            let check_out = |stage: &Stage| match source.exists() {
                true => checkout::update(&stage.folder, &source, branch, stage.now),
                false => Ok(()),
            };

            stage.now = lines[0].at;
            stage.enter(project)?;
            check_out(&stage)?;
            let imported = recording.join("sessions").join(project).join(IMPORTED);
            if is_alone_in(&sittings[..at]) && imported.exists() {
                stage.run(&["import", "--mine", &imported.to_string_lossy()], "")?;
            }
            replay.play(&mut stage, sitting).with_context(|| format!("{project}/{session}"))?;
            stage.now += SignedDuration::from_mins(1);
            check_out(&stage)?;
            replay.calls.extend(stage.scan()?);
            if is_alone_in(&sittings[at + 1..]) {
                let start = json!({"hook_event_name": "SessionStart", "source": "startup"});
                let next = format!("after-{project}");
                replay.hook(&stage, &Moment::new(project, &next, 0), "briefing", start)?;
                let queue = serde_json::from_str(&stage.run(&["review", "--json"], "")?)?;
                replay.queues.insert(project.clone(), queue);
            }
        }
        let all = stage.run(&["list", "--all", "--all-projects", "--json"], "")?;
        replay.memories = serde_json::from_str(&all)?;
        Ok(replay)
    }

    /// The memories that `question` is about.
    pub(crate) fn subjects(&self, question: &Question) -> impl Iterator<Item = &Memory> {
        self.memories.iter().filter(|memory| question.ids.contains(&memory.id))
    }

    fn play(&mut self, stage: &mut Stage, sitting: &Sitting) -> Result<()> {
        let Sitting { project, session, source, origin, lines, .. } = sitting;
        let quoted = |path: &str| Value::from(path).to_string().trim_matches('"').to_owned();
        // Only the paths of file tools move, so that a request does not name the stage's folder.
        let [from, to] = [quoted(origin), quoted(&stage.folder.to_string_lossy())]
            .map(|folder| format!("_path\":\"{folder}"));
        let path = stage.transcripts().join(format!("{session}.jsonl"));
        let mut transcript = File::options().create(true).append(true).open(path)?;

        let (mut moment, mut calls) =
            (Moment::new(project, session, lines[0].number), HashMap::new());
        let start = json!({"hook_event_name": "SessionStart", "source": source});
        self.hook(stage, &moment, "briefing", start)?;
        for line in lines {
            (stage.now, moment.line) = (line.at, line.number);
            if let Some(prompt) = line.said_by("user") {
                (self.typed, moment.prompt) = (self.typed + 1, prompt);
                self.hook(
                    stage,
                    &moment,
                    "injection",
                    json!({"hook_event_name": "UserPromptSubmit"}),
                )?;
            }
            moment.reply = line.said_by("assistant").unwrap_or(moment.reply);
            for (id, error) in line.failures() {
                // A call that was refused never ran, and has no exit code.
                let Some(call) = calls.get(id).filter(|_| error.starts_with("Exit code")) else {
                    continue;
                };
                let mut event = Value::clone(call);
                (event["hook_event_name"], event["error"]) =
                    (json!("PostToolUseFailure"), json!(error));
                self.failures += 1;
                self.hook(stage, &moment, "hint", event)?;
            }

            let mut json = line.json.clone();
            (json["cwd"], json["sessionId"]) = (json!(stage.folder), json!(session));
            transcript.write_all(format!("{json}\n").replace(&from, &to).as_bytes())?;
            transcript.set_modified(line.at.try_into()?)?;

            for call in
                line.blocks("tool_use").filter(|call| GUARDED.iter().any(|it| call["name"] == *it))
            {
                let input: Value =
                    serde_json::from_str(&call["input"].to_string().replace(&from, &to))?;
                let event = json!({"hook_event_name": "PreToolUse", "tool_name": call["name"], "tool_input": input});
                calls.insert(&call["id"], event.clone());
                self.tool_calls += 1;
                self.hook(stage, &moment, "note", event)?;
            }
        }
        Ok(())
    }

    /// Sends `event`, and keeps the answer as one of this `kind`, or as a pause.
    fn hook(
        &mut self,
        stage: &Stage,
        moment: &Moment,
        kind: &'static str,
        mut event: Value,
    ) -> Result<()> {
        let Moment { project, session, line, prompt, reply } = moment;
        (event["session_id"], event["cwd"]) = (json!(session), json!(stage.folder));
        event["transcript_path"] = json!(stage.transcripts().join(format!("{session}.jsonl")));
        (event["prompt"], event["reply"]) = (json!(prompt), json!(reply));
        let output = stage.run(&["hook"], &event.to_string())?;
        if output.trim().is_empty() {
            return Ok(());
        }
        let output: Value = serde_json::from_str(&output)?;
        let (kind, context) = match &output["hookSpecificOutput"]["permissionDecisionReason"] {
            Value::Null => (kind, &output["hookSpecificOutput"]["additionalContext"]),
            reason => ("pause", reason),
        };
        let [context, notice] = [context, &output["systemMessage"]]
            .map(|text| text.as_str().unwrap_or_default().to_owned());
        let (project, session) = (project.to_string(), session.to_string());
        self.shown.push(Shown {
            project,
            session,
            line: *line,
            at: stage.now,
            kind,
            event,
            context,
            notice,
        });
        Ok(())
    }
}

impl<'a> Moment<'a> {
    fn new(project: &'a str, session: &'a str, line: usize) -> Self {
        Self { project, session, line, prompt: String::new(), reply: String::new() }
    }
}
