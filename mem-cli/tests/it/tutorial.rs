//! Follows each tutorial from its Markdown, and compares what mem says with what the page shows.
//!
//! In a `console` block, `$` starts a command. A `text` block is a session, played through the
//! hooks: `>` starts a prompt and `●` a reply or a call. The lines below each are mem's.

use jiff::Timestamp;
use regex::Regex;
use serde_json::{Value, json};

use crate::learning::settle;
use crate::learning::transcript::Transcript;
use crate::sandbox::{Folder, Sandbox};

const ENGLISH: &str = include_str!("../../../docs/tutorial.md");
const CHINESE: &str = include_str!("../../../docs/tutorial.zh-CN.md");

#[test]
fn both_tutorials_work_by_keywords_alone() {
    for page in [ENGLISH, CHINESE] {
        follow(page, &Sandbox::new(), &["--no-model"]);
    }
}

#[test]
#[ignore = "needs the model"]
fn both_tutorials_work_with_the_model() {
    for page in [ENGLISH, CHINESE] {
        follow(page, &Sandbox::with_model(), &[]);
    }
}

#[test]
fn both_tutorials_take_the_same_steps() {
    let marks = |page| Vec::from_iter(steps(page).into_iter().map(|step| step.mark));
    assert_eq!(marks(ENGLISH), marks(CHINESE));
    assert!(["$", ">", "●"].iter().all(|mark| marks(ENGLISH).contains(mark)));
}

struct Step<'a> {
    mark: &'a str,
    input: &'a str,
    shown: Vec<&'a str>,
}

fn steps(page: &str) -> Vec<Step<'_>> {
    let blocks = Regex::new(r"(?s)```(?:console|text)\r?\n(.*?)```").unwrap();
    let mut steps = Vec::new();
    for line in blocks.captures_iter(page).flat_map(|block| block.get(1).unwrap().as_str().lines())
    {
        match line.split_once(' ') {
            Some((mark @ ("$" | ">" | "●"), input)) => {
                steps.push(Step { mark, input, shown: Vec::new() });
            }
            _ => steps.last_mut().unwrap().shown.push(line),
        }
    }
    steps
}

fn follow(page: &str, sandbox: &Sandbox, install_flags: &[&str]) {
    let folder = sandbox.project("mem-tutorial");
    let mut open = None;
    for Step { mark, input, shown } in steps(page) {
        let said = if mark == "$" {
            run(&folder, input, install_flags)
        } else {
            let session = open.get_or_insert_with(|| Session::start(sandbox, &folder));
            if mark == ">" { session.prompt(input) } else { session.answer(input) }
        };
        assert!(fits(&shown, &said), "{mark} {input}\nshows {shown:#?}\nbut mem said:\n{said}");
    }
}

fn run(folder: &Folder<'_>, line: &str, install_flags: &[&str]) -> String {
    let words = shlex::split(line.strip_prefix("mem ").unwrap()).unwrap();
    let mut args = Vec::from_iter(words.iter().map(String::as_str));
    if args[0] == "install" {
        args.extend(install_flags);
    }
    let output = folder.run(&args);
    assert_eq!(output.code, Some(0), "{line}: {output:?}");
    output.stdout + &output.stderr
}

/// `ID` stands for an id, and `…` for any text or, alone, any lines. A page does not show the
/// notice of a missing model.
fn fits(shown: &[&str], said: &str) -> bool {
    let line_pattern = |line: &&str| match *line {
        "…" => r"(.*\n)*".to_owned(),
        line => regex::escape(line).replace("ID", "[0-9a-z]{8,12}").replace('…', ".*") + r"\n",
    };
    let pattern = String::from_iter(shown.iter().map(line_pattern));
    let lines = said.lines().filter(|line| !line.contains("`mem init` fetches it"));
    let said = String::from_iter(lines.flat_map(|line| [line, "\n"]));
    Regex::new(&format!("^{pattern}$")).unwrap().is_match(&said)
}

/// What Claude Code does around a conversation. Each step returns mem's lines to the person.
struct Session<'a> {
    sandbox: &'a Sandbox,
    folder: &'a Folder<'a>,
    id: &'static str,
    transcript: Transcript,
}

impl<'a> Session<'a> {
    fn start(sandbox: &'a Sandbox, folder: &'a Folder<'a>) -> Self {
        let session = Self::new(sandbox, folder, "3f9c2a71-first");
        session.hook("SessionStart", json!({ "source": "startup" }));
        session
    }

    fn new(sandbox: &'a Sandbox, folder: &'a Folder<'a>, id: &'static str) -> Self {
        let mut transcript = Transcript::new(folder, id, 1);
        transcript.at = Timestamp::now();
        Self { sandbox, folder, id, transcript }
    }

    fn prompt(&mut self, prompt: &str) -> String {
        if prompt == "/clear" {
            self.hook("SessionEnd", json!({ "reason": "clear" }));
            settle(self.sandbox);
            *self = Self::new(self.sandbox, self.folder, "7924f89b-second");
            return self.hook("SessionStart", json!({ "source": "clear" }));
        }
        // The client records a prompt only after its hook, so no worker gets to it first.
        let said = self.hook("UserPromptSubmit", json!({ "prompt": prompt }));
        self.transcript.typed(prompt);
        said
    }

    fn answer(&mut self, reply: &str) -> String {
        if let Some(command) = reply.strip_prefix("Bash(").and_then(|it| it.strip_suffix(')')) {
            let call = json!({ "tool_name": "Bash", "tool_input": { "command": command } });
            return self.hook("PreToolUse", call);
        }
        self.transcript.reply(reply);
        let said = self.hook("Stop", json!({}));
        settle(self.sandbox);
        said
    }

    fn hook(&self, event: &str, fields: Value) -> String {
        let answer = self.folder.hook(event, self.id, fields);
        answer["systemMessage"].as_str().unwrap_or_default().to_owned()
    }
}
