//! What in Claude Code's settings keeps mem from working.

use serde_json::Value;

use super::{RULE, is_listed, project_key};
use crate::clients::claude_code::plugin;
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

pub(crate) fn check_plugin(servers: &SettingsFile, diagnosis: &mut Diagnosis) {
    switches(diagnosis);
    denial(diagnosis, plugin::RULE);
    let disabled = ["projects", &project_key(diagnosis.root), "disabledMcpServers"];
    diagnosis.check_deny_list(servers, &disabled, |name| name == plugin::SERVER);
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
    denial(diagnosis, RULE);
    let has_verdict = |file| ["allow", "ask", "deny"].iter().any(|it| is_listed(file, it, RULE));
    if !diagnosis.layers.all().any(has_verdict) {
        diagnosis.needs_install("mem's tools have no permission, so each call asks for one".into());
    }
}

fn denial(diagnosis: &mut Diagnosis, rule: &str) {
    let layers = diagnosis.layers;
    if let Some(file) = layers.all().find(|file| is_listed(file, "deny", rule)) {
        let cause = format!("`permissions.deny` in {} blocks mem's tools", file.path.display());
        diagnosis.needs_edit(file, cause, &format!("take the `{rule}` rule off that list"));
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
