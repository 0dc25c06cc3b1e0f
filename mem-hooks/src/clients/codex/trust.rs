//! Whether the person has told Codex to trust mem's hooks. mem only reads that.
//!
//! The client files its trust under a hook's position, with a digest of what the hook does.

use std::path::PathBuf;

use mem_store::platform::real_path;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::clients::hook_table;
use crate::settings::{Diagnosis, SettingsFile};

#[derive(PartialEq)]
enum Fault {
    Untrusted,
    SwitchedOff,
}

/// Reports mem's hooks in the files at `paths` that the client skips, going by the user's `config`.
pub(super) fn check(config: &SettingsFile, paths: &[PathBuf], diagnosis: &mut Diagnosis<'_>) {
    let files = diagnosis.layers.all().filter(|file| paths.contains(&file.path));
    let found = Vec::from_iter(files.flat_map(|file| faults(config, file)));
    for (fault, state, remedy) in [
        (Fault::Untrusted, "not trusted", "start `codex`, and trust them at \"Hooks need review\""),
        (Fault::SwitchedOff, "switched off", "switch them on under /hooks in Codex"),
    ] {
        let events = Vec::from_iter(found.iter().filter(|it| it.1 == fault).map(|it| it.0));
        if !events.is_empty() {
            let events = events.join(", ");
            diagnosis.needs(format!("Codex skips mem's hooks that are {state}: {events}"), remedy);
        }
    }
}

/// Whether the client skips a hook of mem's in `file` at `event`.
pub(super) fn skips(config: &SettingsFile, file: &SettingsFile, event: &str) -> bool {
    faults(config, file).iter().any(|&(skipped, _)| skipped == event)
}

/// Each event at which the client skips a hook of mem's in `file`, and why.
fn faults<'a>(config: &SettingsFile, file: &'a SettingsFile) -> Vec<(&'a str, Fault)> {
    // The client resolves links in `CODEX_HOME`, but not in the default folder.
    let real = file.path.parent().zip(file.path.file_name());
    let real = real.map(|(folder, name)| real_path(folder).join(name)).unwrap_or_default();
    let mut faults = Vec::new();
    for event in
        file.get(&["hooks"]).and_then(Value::as_object).into_iter().flat_map(|it| it.keys())
    {
        let label = snake_case(event);
        for (at, group) in file.list(&["hooks", event]).iter().enumerate() {
            let handlers = group["hooks"].as_array().into_iter().flatten().enumerate();
            for (index, handler) in handlers.filter(|(_, it)| hook_table::program(it).is_some()) {
                let state = [&file.path, &real].into_iter().find_map(|path| {
                    config.get(&[
                        "hooks",
                        "state",
                        &format!("{}:{label}:{at}:{index}", path.display()),
                    ])
                });
                let fault = fault(state.unwrap_or(&Value::Null), digest(&label, group, handler));
                faults.extend(fault.map(|fault| (event.as_str(), fault)));
            }
        }
    }
    faults
}

fn fault(state: &Value, digest: Option<String>) -> Option<Fault> {
    let is_trusted = |trusted| digest.is_none_or(|digest| digest == trusted);
    if state["enabled"] == false {
        return Some(Fault::SwitchedOff);
    }
    (!state["trusted_hash"].as_str().is_some_and(is_trusted)).then_some(Fault::Untrusted)
}

/// The client's digest of a hook in the form that mem writes. Of another it cannot be told.
fn digest(label: &str, group: &Value, handler: &Value) -> Option<String> {
    let timeout = handler["timeout"].as_u64().filter(|seconds| (1..=3).contains(seconds))?;
    handler.as_object().filter(|fields| fields.len() == 3)?;
    // The keys are in alphabetical order.
    let hook = json!({"async": false, "command": handler["command"], "timeout": timeout, "type": "command"});
    let mut identity = json!({"event_name": label, "hooks": [hook]});
    if let Some(matcher) = group.get("matcher") {
        identity["matcher"] = matcher.clone();
    }
    let bytes = Sha256::digest(identity.to_string());
    Some(bytes.iter().fold("sha256:".to_owned(), |text, byte| format!("{text}{byte:02x}")))
}

fn snake_case(event: &str) -> String {
    let marked = event.chars().flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c]));
    marked.skip(1).collect::<String>().to_lowercase()
}
