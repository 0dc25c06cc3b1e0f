//! mem's plugin in Codex. Its server is named `mem` too, so an entry in `config.toml` takes its place.

use serde_json::Value;

use crate::clients::extras::{PLUGIN as NAME, Plugin};
use crate::settings::{Diagnosis, SettingsFile};

pub(super) const PLUGIN: Plugin = Plugin {
    switch: &["plugins", NAME, "enabled"],
    removal: "codex plugin remove mem@mem",
    check,
    // The server's own entry approves them.
    allow_own_tool: |_| None,
};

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
