//! mem's hooks in Codex's `hooks.json`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Codex, config_file, home, trust};
use crate::clients::hook_table::{ANY, HookTable};
use crate::clients::{HookSettings, Places};
use crate::settings::{Diagnosis, Error, Layers, Scope, SettingsFile, Syntax};

const FILE: &str = "hooks.json";
/// The most that the client allows at a session's end. A hook gives up by itself after a second.
const TIMEOUT_SECONDS: u32 = 3;

/// A change to a matcher or a handler here costs everyone their trust in that hook.
const HOOKS: HookTable = HookTable {
    events: &[
        ("SessionStart", ANY),
        ("SubagentStart", ANY),
        ("UserPromptSubmit", ANY),
        ("PreToolUse", "Bash|apply_patch"),
        ("PostToolUse", "Bash|mcp__mem__remember|mcp__mem__forget"),
        ("Stop", ANY),
        ("PreCompact", ANY),
        ("SessionEnd", ANY),
    ],
    later_events: &[],
    former_matchers: &[],
    handler: |_, command| json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}),
};

impl HookSettings for Codex {
    /// The client has no settings for one project that are not committed.
    fn file(&self, places: &Places, scope: &Scope) -> PathBuf {
        match scope {
            Scope::User => home(places).join(FILE),
            Scope::Project(_) => PathBuf::new(),
        }
    }

    fn layers(&self, places: &Places, root: &Path) -> Layers<PathBuf> {
        let mut unmanaged = vec![root.join(".codex").join(FILE), self.file(places, &Scope::User)];
        unmanaged.dedup();
        Layers { managed: Vec::new(), unmanaged }
    }

    fn is_outdated(&self, file: &SettingsFile) -> bool {
        HOOKS.is_outdated(file)
    }

    fn add(&self, file: &mut SettingsFile, program: &str) -> Result<(), Error> {
        HOOKS.add(file, program)
    }

    fn check(&self, places: &Places, diagnosis: &mut Diagnosis<'_>) {
        // An earlier release gave Codex the server alone, and that still works.
        if diagnosis.layers.all().all(|file| self.programs(file).is_empty()) {
            return;
        }
        HOOKS.check(diagnosis);
        let read = |path| SettingsFile::read(path, Syntax::Toml).ok();
        let user = read(config_file(places));
        let project = read(diagnosis.root.join(".codex").join("config.toml"));
        let switch = project.iter().chain(&user).find_map(|file| {
            Some((file.path.display(), file.get(&["features", "hooks"])?.as_bool()?))
        });
        if let Some((path, false)) = switch {
            let cause = format!("`features.hooks` in {path} switches every hook off");
            diagnosis.needs(cause, "remove it, or set it to true");
        } else if let Some(config) = &user {
            trust::check(config, &self.layers(places, diagnosis.root).unmanaged, diagnosis);
        }
    }

    fn next_step(&self) -> Option<&'static str> {
        Some(
            "Start `codex`, and at \"Hooks need review\" trust mem's hooks. Until then Codex skips them, also in `codex exec`.",
        )
    }
}
