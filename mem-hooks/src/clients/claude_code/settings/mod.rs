//! Claude Code's settings files, and mem's hooks and permission in them.

mod check;

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use serde_json::json;

pub(super) use self::check::{check_plugin, check_server_lists};
use super::ClaudeCode;
use crate::clients::Places;
use crate::clients::descriptor::HookSettings;
use crate::clients::hook_table::{ANY, HookTable};
use crate::clients::places::children;
use crate::settings::{Diagnosis, END, Error, Layers, Scope, SettingsFile};

/// The permission rule that covers all of the server's tools.
const RULE: &str = "mcp__mem";

/// A hook gives up by itself after a second; this leaves room for a cold disk.
const TIMEOUT_SECONDS: u32 = 5;
const GUARDED: &str = "Bash|PowerShell|Read|Edit|MultiEdit|Write|NotebookEdit";

const HOOKS: HookTable = HookTable {
    events: &[
        ("SessionStart", ANY),
        ("SubagentStart", ANY),
        ("UserPromptSubmit", ANY),
        ("PreToolUse", GUARDED),
        // So that the person is shown what the model saved.
        ("PostToolUse", "mcp__mem__remember|mcp__mem__forget"),
        ("PostToolUseFailure", "Bash|PowerShell"),
        ("Stop", ANY),
        ("SubagentStop", ANY),
        ("PreCompact", ANY),
        ("SessionEnd", ANY),
    ],
    later_events: &["PostToolUseFailure"],
    former_matchers: &[("Bash|Read|Edit|MultiEdit|Write|NotebookEdit", GUARDED)],
    handler: |_, command| json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}),
};

impl HookSettings for ClaudeCode {
    fn file(&self, places: &Places, scope: &Scope) -> PathBuf {
        match scope {
            Scope::User => places.claude_dir().join("settings.json"),
            Scope::Project(root) => root.join(".claude").join("settings.local.json"),
        }
    }

    fn layers(&self, places: &Places, root: &Path) -> Layers<PathBuf> {
        let local = self.file(places, &Scope::Project(root.into()));
        let shared = local.with_file_name("settings.json");
        let unmanaged = vec![local, shared, self.file(places, &Scope::User)];
        Layers { managed: managed_files(&places.claude_managed_dir), unmanaged }
    }

    fn is_outdated(&self, file: &SettingsFile) -> bool {
        HOOKS.is_outdated(file)
    }

    fn add(&self, file: &mut SettingsFile, program: &str) -> Result<(), Error> {
        HOOKS.add(file, program)?;
        if !is_listed(file, "allow", RULE) {
            file.set(&["permissions", "allow", END], json!(RULE))?;
            file.edits.push(format!("add the permission {RULE}"));
        }
        Ok(())
    }

    fn remove_permission(&self, file: &mut SettingsFile) -> Result<(), Error> {
        while let Some(index) =
            file.list(&["permissions", "allow"]).iter().position(|rule| rule == RULE)
        {
            file.remove(&["permissions", "allow", &index.to_string()])?;
            file.edits.push(format!("remove the permission {RULE}"));
        }
        Ok(())
    }

    fn check(&self, _: &Places, diagnosis: &mut Diagnosis<'_>) {
        HOOKS.check(diagnosis);
        check::switches(diagnosis);
        check::permission(diagnosis);
    }
}

/// The client spells a project's root with forward slashes on every system, and none at the end.
pub(super) fn project_key(root: &Path) -> String {
    root.components().as_path().to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Whether the permission list `verdict` (`allow`, `ask` or `deny`) has `rule`, in either spelling.
fn is_listed(file: &SettingsFile, verdict: &str, rule: &str) -> bool {
    let listed = file.list(&["permissions", verdict]).iter().filter_map(|it| it.as_str());
    listed.map(|it| it.strip_suffix("__*").unwrap_or(it)).any(|it| it == rule)
}

/// Drop-in files override the main one, and later names override earlier ones.
fn managed_files(folder: &Path) -> Vec<PathBuf> {
    let mut drop_ins = children(&folder.join("managed-settings.d"));
    drop_ins.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    drop_ins.into_iter().rev().chain([folder.join("managed-settings.json")]).collect()
}
