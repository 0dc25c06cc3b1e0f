//! mem's hooks in the form that several clients share: under each event, groups of handlers with a matcher.

use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use serde_json::{Value, json};

use crate::settings::server::{is_gone, is_mem};
use crate::settings::{Diagnosis, END, Error, SettingsFile};

/// The matcher of a hook that runs for every tool, or whose event has none.
pub(super) const ANY: &str = "";

/// The hooks that mem wants in one client.
pub(super) struct HookTable {
    /// Each event that mem handles, and the tools for which it does.
    pub(super) events: &'static [(&'static str, &'static str)],
    /// The events that an earlier release had no hook for. All else works without them.
    pub(super) later_events: &'static [&'static str],
    /// Each matcher that an earlier release wrote, and the one in its place.
    pub(super) former_matchers: &'static [(&'static str, &'static str)],
    /// The handler that runs a command line at an event.
    pub(super) handler: fn(event: &str, command: &str) -> Value,
}

/// One of mem's hooks, as found in a file.
struct Hook {
    event: String,
    program: String,
    matcher: String,
    group: usize,
    index: usize,
    alone_in_group: bool,
    command: String,
}

impl HookTable {
    pub(super) fn add(&self, settings: &mut SettingsFile, program: &str) -> Result<(), Error> {
        let command = command_line(program);
        // Of each event's hooks, only the first that is as mem would write it stays.
        remove(settings, |hook, kept| {
            // Its group's matcher cannot be changed under another program's hook.
            let is_stuck = self.successor(hook).is_some() && !hook.alone_in_group;
            is_stuck || !self.wants(hook) || kept.iter().any(|earlier| earlier.event == hook.event)
        })?;
        let present = find(settings);
        for &(event, matcher) in self.events {
            let verb = match present.iter().find(|hook| hook.event == event) {
                Some(hook) if hook.matcher == matcher && hook.command == command => continue,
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
                    let handler = (self.handler)(event, &command);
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

    /// Whether its hooks work, but not for every event or tool, or not in a client that borrows them.
    pub(super) fn is_outdated(&self, settings: &SettingsFile) -> bool {
        let found = find(settings);
        let is_old =
            |hook: &Hook| !hook.command.ends_with(" hook") || self.successor(hook).is_some();
        let is_missing = |event: &&str| !self.covers(&found, event);
        found.iter().any(is_old) || !found.is_empty() && self.later_events.iter().any(is_missing)
    }

    /// Reports missing hooks, and hooks that run another copy of mem or none.
    pub(super) fn check(&self, diagnosis: &mut Diagnosis) {
        let found: Vec<_> = diagnosis.layers.all().flat_map(find).collect();
        let is_missing =
            |event: &&str| !self.later_events.contains(event) && !self.covers(&found, event);
        let missing: Vec<_> =
            self.events.iter().map(|&(event, _)| event).filter(is_missing).collect();
        check_hooks(&missing, found.iter().map(|hook| hook.program.as_str()).collect(), diagnosis);
    }

    fn covers(&self, hooks: &[Hook], event: &str) -> bool {
        hooks.iter().any(|hook| hook.event == event && self.wants(hook))
    }

    fn wants(&self, hook: &Hook) -> bool {
        self.events.contains(&(&hook.event, self.successor(hook).unwrap_or(&hook.matcher)))
    }

    /// Today's matcher, if `hook` has a former one.
    fn successor(&self, hook: &Hook) -> Option<&'static str> {
        self.former_matchers.iter().find(|(former, _)| *former == hook.matcher).map(|&(_, now)| now)
    }
}

/// Reports the events that have no hook, and what is wrong with the `programs` of the others.
pub(super) fn check_hooks(missing: &[&str], programs: BTreeSet<&str>, diagnosis: &mut Diagnosis) {
    if !missing.is_empty() {
        diagnosis.needs_install(format!("mem has no hook for {}", missing.join(", ")));
    }
    let (gone, present): (Vec<_>, Vec<_>) =
        programs.into_iter().partition(|program| is_gone(Path::new(program)));
    for program in gone {
        diagnosis.needs_install(format!("hooks run {program}, which does not exist"));
    }
    if present.len() > 1 {
        let copies = present.join(", ");
        diagnosis.needs_install(format!("hooks run more than one copy of mem: {copies}"));
    }
}

/// The programs that mem's hooks in `settings` run.
pub(super) fn programs(settings: &SettingsFile) -> Vec<PathBuf> {
    find(settings).into_iter().map(|hook| hook.program.into()).collect()
}

/// Those that they run at `event`.
pub(super) fn programs_at(settings: &SettingsFile, event: &str) -> Vec<PathBuf> {
    let hooks = find(settings).into_iter().filter(|hook| hook.event == event);
    hooks.map(|hook| hook.program.into()).collect()
}

pub(super) fn remove_all(settings: &mut SettingsFile) -> Result<(), Error> {
    remove(settings, |_, _| true)
}

/// mem's hooks in `settings`, under any event.
fn find(settings: &SettingsFile) -> Vec<Hook> {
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
pub(super) fn command_line(program: &str) -> String {
    let program = program.replace(MAIN_SEPARATOR, "/");
    // Only a NUL cannot be quoted, and no path holds one.
    format!("{} hook", shlex::try_quote(&program).unwrap_or_default())
}

/// The path of mem, if `handler` runs it as a hook and nothing else.
pub(super) fn program(handler: &Value) -> Option<String> {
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
fn remove(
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
    fn keys(&self, within: &[&str]) -> Vec<String> {
        let handler =
            ["hooks", &self.event, &self.group.to_string(), "hooks", &self.index.to_string()];
        handler.iter().chain(within).map(ToString::to_string).collect()
    }
}
