//! mem's hooks in Gemini CLI's settings, where they stand beside the servers.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{CLIENT, Gemini, SHARED_FILE, trust};
use crate::clients::hook_table::{ANY, HookTable};
use crate::clients::{HookSettings, Places};
use crate::settings::server::NAME;
use crate::settings::{Diagnosis, Error, Layers, Scope, SettingsFile, Syntax};

/// A hook gives up by itself after a second; this leaves room for a cold disk.
const TIMEOUT_MILLISECONDS: u32 = 5_000;

/// Where an administrator puts settings.
const SYSTEM_FILE: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/GeminiCli/settings.json"
} else if cfg!(windows) {
    r"C:\ProgramData\gemini-cli\settings.json"
} else {
    "/etc/gemini-cli/settings.json"
};

// `PreCompress` is left out, as it fires before every request. A matcher may match within a name.
const HOOKS: HookTable = HookTable {
    events: &[
        ("SessionStart", ANY),
        ("BeforeAgent", ANY),
        ("BeforeTool", "^(run_shell_command|replace|write_file)$"),
        (
            "AfterTool",
            "^(run_shell_command|replace|write_file|read_file|mcp_mem_remember|mcp_mem_forget)$",
        ),
        ("AfterAgent", ANY),
        ("SessionEnd", ANY),
    ],
    later_events: &[],
    former_matchers: &[],
    handler: |_, command| json!({"type": "command", "name": NAME, "command": command, "timeout": TIMEOUT_MILLISECONDS}),
};

impl HookSettings for Gemini {
    fn file(&self, places: &Places, _: &Scope) -> PathBuf {
        (CLIENT.user_file)(places)
    }

    fn syntax(&self) -> Syntax {
        CLIENT.syntax
    }

    fn layers(&self, places: &Places, root: &Path) -> Layers<PathBuf> {
        let unmanaged = vec![root.join(SHARED_FILE), self.file(places, &Scope::User)];
        Layers { managed: vec![SYSTEM_FILE.into()], unmanaged }
    }

    fn is_outdated(&self, file: &SettingsFile) -> bool {
        HOOKS.is_outdated(file)
    }

    fn add(&self, file: &mut SettingsFile, program: &str) -> Result<(), Error> {
        HOOKS.add(file, program)
    }

    fn check(&self, places: &Places, diagnosis: &mut Diagnosis<'_>) {
        HOOKS.check(diagnosis);
        let layers = diagnosis.layers;
        if let Some(file) = switched_off(layers, &["hooksConfig", "enabled"]) {
            let path = file.path.display();
            let cause = format!("`hooksConfig.enabled` in {path} switches every hook off");
            diagnosis.needs_edit(file, cause, "remove it, or set it to true");
        }
        let names_mem =
            |file: &&SettingsFile| file.list(&["hooksConfig", "disabled"]).contains(&json!(NAME));
        if let Some(file) = layers.all().find(names_mem) {
            let path = file.path.display();
            let cause = format!("`hooksConfig.disabled` in {path} switches mem's hooks off");
            diagnosis.needs_edit(file, cause, "type `/hooks enable mem` in Gemini CLI");
        }
        if switched_off(layers, &["security", "folderTrust", "enabled"]).is_none() {
            trust::check(places, diagnosis);
        }
    }

    fn next_step(&self) -> Option<&'static str> {
        Some("Choose \"Trust folder\" when it asks, as it runs mem only in folders that you trust.")
    }
}

/// The file that sets `keys` to false, if the first to set them does.
fn switched_off<'a>(layers: &'a Layers, keys: &[&str]) -> Option<&'a SettingsFile> {
    layers
        .all()
        .find(|file| file.get(keys).is_some())
        .filter(|file| file.get(keys) == Some(&json!(false)))
}
