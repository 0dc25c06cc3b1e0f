//! Playing one project's sessions through the hooks, as Claude Code would.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use mem_core::{Kind, Memory, Origin, Trust};
use mem_store::Environment;
use serde_json::{Value, json};

use crate::endpoint::Endpoint;

/// The memories with which a project starts, if it has any.
const IMPORTED: &str = "0.jsonl";

/// What the sessions of one project were given, and what they left.
#[derive(Default)]
pub(crate) struct Replay {
    pub(crate) project: String,
    pub(crate) typed: usize,
    /// The tokens of each call to the model.
    pub(crate) calls: Vec<usize>,
    /// The statements that mem stands behind, retired ones too.
    pub(crate) memories: Vec<Memory>,
    /// The notes in the briefing of a session after the last.
    pub(crate) briefing: Vec<String>,
    pub(crate) injections: Vec<Injection>,
}

pub(crate) struct Injection {
    pub(crate) session: String,
    /// The reply before the prompt.
    pub(crate) reply: String,
    pub(crate) prompt: String,
    pub(crate) notes: Vec<String>,
}

/// A temporary home with one project.
struct Stage<'a> {
    mem: &'a Path,
    home: PathBuf,
    project: PathBuf,
    cache: PathBuf,
}

impl Replay {
    /// Plays the transcripts in `sessions`, in order of name.
    pub(crate) fn run(mem: &Path, sessions: &Path, endpoint: Option<&Endpoint>) -> Result<Self> {
        let name = sessions.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let folder = tempfile::tempdir()?;
        let stage = Stage::new(mem, folder.path(), &name, endpoint)?;
        let mut replay = Self { project: name, ..Self::default() };
        for file in crate::children(sessions)? {
            if file.ends_with(IMPORTED) {
                stage.run(&["import", "--mine", &file.canonicalize()?.to_string_lossy()], "")?;
            } else {
                replay.play(&stage, &file).with_context(|| file.display().to_string())?;
            }
            stage.run(&["scan"], "")?;
            for call in endpoint.iter().flat_map(|endpoint| endpoint.calls.try_iter()) {
                replay.calls.push(call?);
            }
        }
        replay.briefing = stage.hook("SessionStart", "next", json!({"source": "startup"}))?;
        replay.memories = serde_json::from_str(&stage.run(&["list", "--all", "--json"], "")?)?;
        replay.memories.retain(|memory| {
            memory.kind != Kind::Summary
                && memory.origin != Origin::File
                && memory.trust != Trust::Doubtful
        });
        Ok(replay)
    }

    fn play(&mut self, stage: &Stage<'_>, source: &Path) -> Result<()> {
        let session = source.file_stem().unwrap_or_default().to_string_lossy();
        let text = fs::read_to_string(source)?;
        let first: Value = serde_json::from_str(text.lines().next().unwrap_or_default())?;
        let quoted = |path: &str| Value::from(path).to_string().trim_matches('"').to_owned();
        let origin = quoted(first["cwd"].as_str().context("its first line has no cwd")?);
        // Only the paths of file tools move, so that a request does not name the temporary folder.
        let [from, to] = [origin, quoted(&stage.project.to_string_lossy())]
            .map(|folder| format!("_path\":\"{folder}"));

        stage.hook("SessionStart", &session, json!({"source": "startup"}))?;
        let (mut transcript, mut reply) =
            (File::create(stage.transcript(&session))?, String::new());
        for line in text.lines() {
            let mut line: Value = serde_json::from_str(line)?;
            (line["cwd"], line["sessionId"]) = (json!(stage.project), json!(session));
            match speech(&line) {
                Some(("user", prompt)) => {
                    self.typed += 1;
                    let notes =
                        stage.hook("UserPromptSubmit", &session, json!({"prompt": prompt}))?;
                    let (session, reply) = (session.to_string(), std::mem::take(&mut reply));
                    self.injections.extend((!notes.is_empty()).then_some(Injection {
                        session,
                        reply,
                        prompt,
                        notes,
                    }));
                }
                Some((_, words)) => reply = words,
                None => {}
            }
            transcript.write_all(format!("{line}\n").replace(&from, &to).as_bytes())?;
        }
        Ok(())
    }
}

/// Who speaks in `line`, and what they say, if it is the person or the model.
fn speech(line: &Value) -> Option<(&str, String)> {
    let content = &line["message"]["content"];
    let blocks =
        content.as_array().into_iter().flatten().filter_map(|block| block["text"].as_str());
    let words = content.as_str().into_iter().chain(blocks).collect::<Vec<_>>().join("\n");
    let is_made_up =
        ["isSidechain", "isMeta", "isCompactSummary"].iter().any(|flag| line[flag] == true)
            || line["origin"]["kind"].as_str().is_some_and(|kind| kind != "human")
            || words.starts_with('<')
            || words.starts_with("[Request interrupted");
    (!is_made_up && !words.trim().is_empty()).then_some((line["type"].as_str()?, words))
}

impl<'a> Stage<'a> {
    fn new(mem: &'a Path, root: &Path, name: &str, endpoint: Option<&Endpoint>) -> Result<Self> {
        let own =
            Environment::from_variables(|name| std::env::var_os(name), jiff::tz::TimeZone::UTC)?;
        let stage =
            Self { mem, home: root.join("home"), project: root.join(name), cache: own.cache };
        for folder in
            [&stage.project, &stage.home.join(".mem"), &stage.home.join(".claude/projects/replay")]
        {
            fs::create_dir_all(folder)?;
        }
        if let Some(Endpoint { url, .. }) = endpoint {
            let settings = format!(
                "[summary]\nprovider = 'endpoint'\nendpoint = '{url}'\ntool_output = true\ndaily_limit = 10000\ntimeout = 65535"
            );
            fs::write(stage.home.join(".mem/config.toml"), settings)?;
        }
        stage.run(&["init"], "")?;
        Ok(stage)
    }

    fn transcript(&self, session: &str) -> PathBuf {
        self.home.join(format!(".claude/projects/replay/{session}.jsonl"))
    }

    /// The notes that one event brings to the model.
    fn hook(&self, name: &str, session: &str, mut event: Value) -> Result<Vec<String>> {
        (event["hook_event_name"], event["session_id"]) = (name.into(), session.into());
        (event["cwd"], event["transcript_path"]) =
            (json!(self.project), json!(self.transcript(session)));
        let output: Value =
            serde_json::from_str(&self.run(&["hook"], &event.to_string())?).unwrap_or_default();
        let context =
            output["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default();
        // A note goes on over the indented lines below it, and its label has an id and dates that vary.
        let context = context.replace("\n  ", " ");
        let notes = context.lines().filter_map(|line| line.strip_prefix("- [")?.split_once("] "));
        Ok(notes.map(|(_, note)| note.to_owned()).collect())
    }

    fn run(&self, arguments: &[&str], input: &str) -> Result<String> {
        let mut command = Command::new(self.mem);
        command.args(arguments).current_dir(&self.project).env_clear();
        command.envs([("HOME", &self.home), ("MEM_CACHE", &self.cache)]);
        command.envs([("PATH", "/usr/bin:/bin"), ("TZ", "UTC"), ("MEM_HOOK_DEADLINE_MS", "60000")]);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        child.stdin.take().context("no input")?.write_all(input.as_bytes())?;
        let output = child.wait_with_output()?;
        ensure!(
            output.status.success(),
            "mem {arguments:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(String::from_utf8(output.stdout)?)
    }
}
