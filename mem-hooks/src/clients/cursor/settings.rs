//! mem's hooks in `hooks.json`, which has a flat list of handlers under each event.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Cursor;
use crate::clients::hook_table::{self, ANY, check_hooks, command_line};
use crate::clients::{HookSettings, Places};
use crate::settings::{Diagnosis, END, Error, Layers, Scope, SettingsFile, Syntax};

const FILE: &str = ".cursor/hooks.json";
/// A hook gives up by itself after a second; this leaves room for a cold disk.
const TIMEOUT_SECONDS: u32 = 5;

/// Each event that mem handles, and the tools for which it does.
const EVENTS: [(&str, &str); 7] = [
    ("sessionStart", ANY),
    ("beforeSubmitPrompt", ANY),
    ("preToolUse", "^(Shell|Write)$"),
    ("postToolUse", "^(Shell|Write|Read|MCP:remember|MCP:forget)$"),
    ("postToolUseFailure", "^Shell$"),
    ("stop", ANY),
    ("sessionEnd", ANY),
];

impl HookSettings for Cursor {
    fn file(&self, places: &Places, _: &Scope) -> PathBuf {
        places.home.join(FILE)
    }

    fn syntax(&self) -> Syntax {
        Syntax::JsonWithComments
    }

    fn layers(&self, places: &Places, root: &Path) -> Layers<PathBuf> {
        Layers { managed: Vec::new(), unmanaged: vec![root.join(FILE), places.home.join(FILE)] }
    }

    fn programs(&self, file: &SettingsFile) -> Vec<PathBuf> {
        find(file).map(|(.., program)| program.into()).collect()
    }

    fn is_outdated(&self, _: &SettingsFile) -> bool {
        false
    }

    fn add(&self, file: &mut SettingsFile, program: &str) -> Result<(), Error> {
        let (command, is_new) = (command_line(program), file.get(&["hooks"]).is_none());
        for (event, matcher) in EVENTS {
            let present = find(file).find(|(under, ..)| under == event);
            let verb = match present {
                Some((_, index, _))
                    if file.list(&["hooks", event])[index]["command"] == command =>
                {
                    continue;
                }
                Some((_, index, _)) => {
                    file.set(&["hooks", event, &index.to_string(), "command"], json!(command))?;
                    "update"
                }
                None => {
                    let mut handler = json!({"command": command, "timeout": TIMEOUT_SECONDS});
                    if matcher != ANY {
                        handler["matcher"] = json!(matcher);
                    }
                    file.set(&["hooks", event, END], handler)?;
                    "add"
                }
            };
            file.edits.push(format!("{verb} the {event} hook"));
        }
        // People put the version first, so that its place tells an uninstall whose it is.
        if is_new && file.get(&["version"]).is_none() {
            file.set(&["version"], json!(1))?;
        }
        Ok(())
    }

    fn remove_hooks(&self, file: &mut SettingsFile) -> Result<(), Error> {
        let [version, hooks] = [r#""version""#, r#""hooks""#].map(|key| file.text().find(key));
        for (event, index, _) in Vec::from_iter(find(file)).into_iter().rev() {
            file.remove(&["hooks", &event, &index.to_string()])?;
            file.edits.push(format!("remove the {event} hook"));
        }
        match version {
            _ if file.edits.is_empty() || file.get(&["hooks"]).is_some() => Ok(()),
            // The client takes no file without `hooks`.
            Some(_) if version < hooks => file.set(&["hooks"], json!({})),
            _ => file.remove(&["version"]),
        }
    }

    fn check(&self, _: &Places, diagnosis: &mut Diagnosis<'_>) {
        let found = Vec::from_iter(diagnosis.layers.all().flat_map(find));
        let is_missing = |event: &&str| found.iter().all(|(under, ..)| under != event);
        let missing = Vec::from_iter(EVENTS.iter().map(|&(event, _)| event).filter(is_missing));
        check_hooks(&missing, found.iter().map(|(.., program)| &**program).collect(), diagnosis);
    }
}

/// The event, index and program of each of mem's hooks.
fn find(file: &SettingsFile) -> impl Iterator<Item = (String, usize, String)> {
    let events = file.get(&["hooks"]).and_then(Value::as_object).into_iter().flatten();
    events.flat_map(|(event, handlers)| {
        let handlers = handlers.as_array().into_iter().flatten().enumerate();
        handlers.filter_map(|(index, it)| Some((event.clone(), index, hook_table::program(it)?)))
    })
}
