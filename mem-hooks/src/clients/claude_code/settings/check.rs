//! What in Claude Code's settings keeps mem from working.

use serde_json::Value;

use super::{is_listed, project_key};
use crate::clients::hook_table::programs;
use crate::settings::server::NAME;
use crate::settings::{Diagnosis, Server, SettingsFile};

pub(crate) fn check_server_lists(file: &SettingsFile, server: &Server, diagnosis: &mut Diagnosis) {
    let is_mem = |item: &Value| {
        item == NAME || item["serverName"] == NAME || server.is(&item["serverCommand"])
    };
    let project = project_key(diagnosis.root);
    diagnosis.check_deny_list(file, &["projects", &project, "disabledMcpServers"], is_mem);
    diagnosis.check_deny_list(file, &["deniedMcpServers"], is_mem);
    diagnosis.check_allow_list(file, &["allowedMcpServers"], is_mem);
}

pub(super) fn switches(diagnosis: &mut Diagnosis) {
    let layers = diagnosis.layers;
    // Only an administrator can switch off hooks that an administrator installed.
    let is_managed = layers.managed.iter().any(|file| !programs(file).is_empty());
    let deciding = layers.managed.iter().chain(layers.unmanaged.iter().filter(|_| !is_managed));
    if let Some(file) = switched_on(deciding, "disableAllHooks") {
        let cause = format!("`disableAllHooks` in {} switches every hook off", file.path.display());
        diagnosis.needs_edit(file, cause, "remove it, or set it to false");
    }
    if !is_managed && let Some(file) = switched_on(layers.managed.iter(), "allowManagedHooksOnly") {
        let cause =
            format!("`allowManagedHooksOnly` in {} blocks mem's hooks", file.path.display());
        diagnosis.needs_administrator(cause);
    }
}

pub(super) fn permission(diagnosis: &mut Diagnosis) {
    let listing = |verdict| diagnosis.layers.all().find(|file| is_listed(file, verdict));
    if let Some(file) = listing("deny") {
        let cause = format!("`permissions.deny` in {} blocks mem's tools", file.path.display());
        diagnosis.needs_edit(file, cause, "take the `mcp__mem` rule off that list");
    } else if listing("allow").or(listing("ask")).is_none() {
        diagnosis.needs_install("mem's tools have no permission, so each call asks for one".into());
    }
}

/// The file that sets `key` to true, if the first of `files` to set it does.
fn switched_on<'a>(
    mut files: impl Iterator<Item = &'a SettingsFile>,
    key: &str,
) -> Option<&'a SettingsFile> {
    let (file, on) = files.find_map(|file| Some((file, file.get(&[key])?.as_bool()?)))?;
    on.then_some(file)
}
