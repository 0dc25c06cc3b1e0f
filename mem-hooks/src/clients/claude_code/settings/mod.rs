//! Claude Code's settings files, and mem's hooks and permission in them.

mod check;
mod hooks;

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use serde_json::json;

pub(super) use self::check::check_server_lists;
use super::{ClaudeCode, children};
use crate::clients::Places;
use crate::clients::descriptor::HookSettings;
use crate::settings::{Diagnosis, END, Error, Layers, Scope, SettingsFile};

/// The rules that cover all of the server's tools. The first is the one that mem writes.
const RULES: [&str; 2] = ["mcp__mem", "mcp__mem__*"];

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

    fn programs(&self, file: &SettingsFile) -> Vec<PathBuf> {
        hooks::find(file).into_iter().map(|hook| hook.program.into()).collect()
    }

    fn is_outdated(&self, file: &SettingsFile) -> bool {
        let found = hooks::find(file);
        let hears_failures =
            found.iter().any(|hook| hook.event == hooks::FAILURE && hook.is_wanted());
        found.iter().any(hooks::Hook::is_outdated) || !(found.is_empty() || hears_failures)
    }

    fn add(&self, file: &mut SettingsFile, program: &str) -> Result<(), Error> {
        hooks::add(file, program)?;
        if !is_listed(file, "allow") {
            file.set(&["permissions", "allow", END], json!(RULES[0]))?;
            file.edits.push(format!("add the permission {}", RULES[0]));
        }
        Ok(())
    }

    fn remove_hooks(&self, file: &mut SettingsFile) -> Result<(), Error> {
        hooks::remove(file, |_, _| true)
    }

    fn remove_permission(&self, file: &mut SettingsFile) -> Result<(), Error> {
        while let Some(index) =
            file.list(&["permissions", "allow"]).iter().position(|rule| rule == RULES[0])
        {
            file.remove(&["permissions", "allow", &index.to_string()])?;
            file.edits.push(format!("remove the permission {}", RULES[0]));
        }
        Ok(())
    }

    fn check(&self, diagnosis: &mut Diagnosis<'_>) {
        check::hooks(diagnosis);
        check::switches(diagnosis);
        check::permission(diagnosis);
    }
}

/// The client spells a project's root with forward slashes on every system, and none at the end.
pub(super) fn project_key(root: &Path) -> String {
    root.components().as_path().to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Whether the permission list `verdict` (`allow`, `ask` or `deny`) covers the server.
fn is_listed(file: &SettingsFile, verdict: &str) -> bool {
    file.list(&["permissions", verdict]).iter().any(|rule| RULES.iter().any(|ours| rule == ours))
}

/// Drop-in files override the main one, and later names override earlier ones.
fn managed_files(folder: &Path) -> Vec<PathBuf> {
    let mut drop_ins = children(&folder.join("managed-settings.d"));
    drop_ins.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    drop_ins.into_iter().rev().chain([folder.join("managed-settings.json")]).collect()
}
