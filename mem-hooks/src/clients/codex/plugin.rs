//! mem's plugin in Codex. Its server is named `mem` too, so an entry in `config.toml` takes its place.

use std::path::PathBuf;

use serde_json::Value;

use super::{config_file, trust};
use crate::clients::extras::{PLUGIN as NAME, Plugin};
use crate::clients::{Places, hook_table};
use crate::settings::{Diagnosis, SettingsFile, Syntax};

pub(super) const PLUGIN: Plugin = Plugin {
    switch: &["plugins", NAME, "enabled"],
    removal: "codex plugin remove mem@mem",
    check,
    runs_beside,
    // The server's own entry approves them.
    allow_own_tool: |_| None,
};

fn runs_beside(places: &Places, file: &SettingsFile, event: &str) -> Vec<PathBuf> {
    let programs = hook_table::programs_at(file, event);
    let is_run = || {
        let config = SettingsFile::read(config_file(places), Syntax::Toml);
        config.is_ok_and(|config| !trust::skips(&config, file, event))
    };
    if programs.is_empty() || is_run() { programs } else { Vec::new() }
}

fn check(config: &SettingsFile, diagnosis: &mut Diagnosis) {
    let trusted = config.get(&["hooks", "state"]).and_then(Value::as_object);
    let is_ours = |key: &String| key.split(':').next() == Some(NAME);
    if config.get(&["features", "hooks"]).is_some_and(|on| on == false) {
        let cause =
            format!("`features.hooks` in {} switches every hook off", config.path.display());
        diagnosis.needs(cause, "remove it, or set it to true");
    } else if !trusted.is_some_and(|hooks| hooks.keys().any(is_ours)) {
        let cause = "Codex skips the plugin's hooks until you trust them".into();
        diagnosis.needs(cause, "start `codex`, and trust them under \"Hooks need review\"");
    }
}
