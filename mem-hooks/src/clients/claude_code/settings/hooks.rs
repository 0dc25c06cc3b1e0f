//! mem's hooks in a Claude Code settings file.

use std::path::{MAIN_SEPARATOR, Path};

use serde_json::{Value, json};

use crate::settings::server::is_mem;
use crate::settings::{END, Error, SettingsFile};

/// A hook gives up by itself after a second; this leaves room for a cold disk.
const TIMEOUT_SECONDS: u32 = 5;
const ANY: &str = "";
const GUARDED: &str = "Bash|PowerShell|Read|Edit|MultiEdit|Write|NotebookEdit";
/// The same as the first release wrote it.
const GUARDED_BEFORE: &str = "Bash|Read|Edit|MultiEdit|Write|NotebookEdit";
/// The first release had no hook for it, and all else works without one.
pub(super) const FAILURE: &str = "PostToolUseFailure";

/// Each event that mem handles, and the tools for which it does.
pub(super) const EVENTS: &[(&str, &str)] = &[
    ("SessionStart", ANY),
    ("SubagentStart", ANY),
    ("UserPromptSubmit", ANY),
    ("PreToolUse", GUARDED),
    // So that the person is shown what the model saved.
    ("PostToolUse", "mcp__mem__remember|mcp__mem__forget"),
    (FAILURE, "Bash|PowerShell"),
    ("Stop", ANY),
    ("SubagentStop", ANY),
    ("PreCompact", ANY),
    ("SessionEnd", ANY),
];

/// One of mem's hooks, as found in a file.
pub(super) struct Hook {
    pub(super) event: String,
    pub(super) program: String,
    matcher: String,
    group: usize,
    index: usize,
    alone_in_group: bool,
    command: String,
}

pub(super) fn add(settings: &mut SettingsFile, program: &str) -> Result<(), Error> {
    let command = command_line(program);
    // Of each event's hooks, only the first that is as mem would write it stays.
    remove(settings, |hook, kept| {
        // Its group's matcher cannot be changed under another program's hook.
        let is_stuck = hook.matcher == GUARDED_BEFORE && !hook.alone_in_group;
        is_stuck || !hook.is_wanted() || kept.iter().any(|earlier| earlier.event == hook.event)
    })?;
    let present = find(settings);
    for &(event, matcher) in EVENTS {
        let handler = json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS});
        let verb = match present.iter().find(|hook| hook.event == event) {
            Some(hook) if !hook.is_outdated() && hook.command == command => continue,
            Some(hook) => {
                settings.set(&hook.keys(&["command"]), json!(command))?;
                settings.remove(&hook.keys(&["args"]))?;
                if hook.matcher != matcher {
                    settings.set(
                        &["hooks", event, &hook.group.to_string(), "matcher"],
                        json!(matcher),
                    )?;
                }
                "update"
            }
            None => {
                let group = match matcher {
                    ANY => json!({"hooks": [handler]}),
                    _ => json!({"matcher": matcher, "hooks": [handler]}),
                };
                settings.set(&["hooks", event, END], group)?;
                "add"
            }
        };
        settings.edits.push(format!("{verb} the {event} hook"));
    }
    Ok(())
}

/// mem's hooks in `settings`, under any event.
pub(super) fn find(settings: &SettingsFile) -> Vec<Hook> {
    let mut found = Vec::new();
    let events = settings.get(&["hooks"]).and_then(Value::as_object);
    for event in events.into_iter().flat_map(|events| events.keys()) {
        for (group, fields) in settings.list(&["hooks", event]).iter().enumerate() {
            let matcher =
                fields["matcher"].as_str().filter(|&matcher| matcher != "*").unwrap_or(ANY);
            let handlers = fields["hooks"].as_array().map_or(&[][..], Vec::as_slice);
            found.extend(handlers.iter().enumerate().filter_map(|(index, handler)| {
                Some(Hook {
                    event: event.clone(),
                    program: program(handler)?,
                    matcher: matcher.into(),
                    group,
                    index,
                    alone_in_group: handlers.len() == 1,
                    command: handler["command"].as_str()?.into(),
                })
            }));
        }
    }
    found
}

/// One line for a POSIX shell, as the clients that borrow these hooks drop a list of `args`.
fn command_line(program: &str) -> String {
    let program = program.replace(MAIN_SEPARATOR, "/");
    // Only a NUL cannot be quoted, and no path holds one.
    format!("{} hook", shlex::try_quote(&program).unwrap_or_default())
}

/// The path of mem, if `handler` runs it as a hook and nothing else.
fn program(handler: &Value) -> Option<String> {
    let command = handler["command"].as_str()?;
    let first_word = shlex::split(command).and_then(|words| words.into_iter().next());
    let is_one_word = |text: &str| !text.contains([' ', ';', '&', '|']);
    let program = match (handler.get("args"), command.strip_suffix(" hook")) {
        (Some(args), _) => (*args == json!(["hook"])).then_some(command)?,
        // A client has copied such an entry without its `args`.
        (None, None) => {
            (is_one_word(command) || Path::new(command).is_file()).then_some(command)?
        }
        (None, Some(_)) if first_word.as_ref().is_some_and(|it| command_line(it) == command) => {
            first_word.as_deref()?
        }
        // Someone who added mem by hand would otherwise get every hook twice.
        (None, Some(word)) => {
            let quoted = ['"', '\''].iter().find_map(|&quote| {
                word.strip_prefix(quote)?.strip_suffix(quote).filter(|path| !path.contains(quote))
            });
            quoted.or(is_one_word(word).then_some(word))?
        }
    };
    is_mem(program).then(|| program.to_owned())
}

/// Removes each hook that `is_unwanted`, given those that were kept before it.
pub(super) fn remove(
    settings: &mut SettingsFile,
    is_unwanted: impl Fn(&Hook, &[Hook]) -> bool,
) -> Result<(), Error> {
    loop {
        // Each removal moves the others, so they are found anew.
        let hooks = find(settings);
        let unwanted = hooks.iter().enumerate().find(|&(at, hook)| is_unwanted(hook, &hooks[..at]));
        let Some((_, hook)) = unwanted else { return Ok(()) };
        if hook.alone_in_group {
            settings.remove(&["hooks", &hook.event, &hook.group.to_string()])?;
        } else {
            settings.remove(&hook.keys(&[]))?;
        }
        settings.edits.push(format!("remove the {} hook", hook.event));
    }
}

impl Hook {
    pub(super) fn is_wanted(&self) -> bool {
        let matcher = if self.matcher == GUARDED_BEFORE { GUARDED } else { &self.matcher };
        EVENTS.contains(&(&self.event, matcher))
    }

    /// Whether it works in Claude Code, but not for every tool or not in the clients that read its settings.
    pub(super) fn is_outdated(&self) -> bool {
        !self.command.ends_with(" hook") || self.matcher == GUARDED_BEFORE
    }

    fn keys(&self, within: &[&str]) -> Vec<String> {
        let handler =
            ["hooks", &self.event, &self.group.to_string(), "hooks", &self.index.to_string()];
        handler.iter().chain(within).map(ToString::to_string).collect()
    }
}
