//! mem's hooks in a Claude Code settings file.

use serde_json::{Value, json};

use crate::settings::server::is_mem;
use crate::settings::{END, Error, SettingsFile};

/// A hook gives up by itself after a second; this leaves room for a cold disk.
const TIMEOUT_SECONDS: u32 = 5;
const ANY: &str = "";

/// Each event that mem handles, and the tools for which it does.
pub(super) const EVENTS: &[(&str, &str)] = &[
    ("SessionStart", ANY),
    ("SubagentStart", ANY),
    ("UserPromptSubmit", ANY),
    ("PreToolUse", "Bash|Read|Edit|MultiEdit|Write|NotebookEdit"),
    // So that the person is shown what the model saved.
    ("PostToolUse", "mcp__mem__remember|mcp__mem__forget"),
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
    exec_form: bool,
}

pub(super) fn add(settings: &mut SettingsFile, command: &str) -> Result<(), Error> {
    // Of each event's hooks, only the first that is as mem would write it stays.
    remove(settings, |hook, kept| {
        !hook.is_wanted() || kept.iter().any(|earlier| earlier.event == hook.event)
    })?;
    let present = find(settings);
    for &(event, matcher) in EVENTS {
        let handler = json!({"type": "command", "command": command, "args": ["hook"], "timeout": TIMEOUT_SECONDS});
        let verb = match present.iter().find(|hook| hook.event == event) {
            Some(hook) if hook.exec_form && hook.program == command => continue,
            Some(hook) => {
                settings.set(&hook.keys(&["command"]), json!(command))?;
                if !hook.exec_form {
                    settings.set(&hook.keys(&["args"]), json!(["hook"]))?;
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
                    program: program(handler)?.into(),
                    matcher: matcher.into(),
                    group,
                    index,
                    alone_in_group: handlers.len() == 1,
                    exec_form: handler.get("args").is_some(),
                })
            }));
        }
    }
    found
}

/// The path of mem, if `handler` runs `mem hook` and nothing else.
fn program(handler: &Value) -> Option<&str> {
    let command = handler["command"].as_str()?;
    let program = match handler.get("args") {
        Some(args) => (*args == json!(["hook"])).then_some(command)?,
        // Someone who added mem by hand would otherwise get every hook twice.
        None => {
            let word = command.strip_suffix(" hook")?;
            let quoted = ['"', '\''].iter().find_map(|&quote| {
                word.strip_prefix(quote)?.strip_suffix(quote).filter(|path| !path.contains(quote))
            });
            quoted.or((!word.contains([' ', ';', '&', '|'])).then_some(word))?
        }
    };
    is_mem(program).then_some(program)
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
        EVENTS.contains(&(&self.event, &self.matcher))
    }

    fn keys(&self, within: &[&str]) -> Vec<String> {
        let handler =
            ["hooks", &self.event, &self.group.to_string(), "hooks", &self.index.to_string()];
        handler.iter().chain(within).map(ToString::to_string).collect()
    }
}
