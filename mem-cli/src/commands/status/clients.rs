//! Each client's settings, and the MCP server that they start.

use std::path::Path;

use mem_hooks::install::{
    Client, Problem, Scope, Server, Wiring, inspect, likely_clients, plugin_server,
};

use super::check::{Check, Level};
use super::handshake;
use super::repair::Repair;
use crate::app::Launch;

/// The checks of every client, and how those are wired that have hooks.
pub(super) fn check(launch: &Launch) -> (Vec<Check>, Vec<(Client, Wiring)>) {
    let root = mem_store::main_folder(&launch.folder);
    let (mut checks, mut hooked) = (Vec::new(), Vec::new());
    let likely = likely_clients(&launch.host);
    let mut servers: Vec<Server> = Vec::new();
    for &client in Client::EVERY {
        let wiring = inspect(client, &launch.host.places, &root);
        checks.extend(settings(client, &wiring, likely.contains(&client)));
        checks.extend(dated(client, &wiring, &launch.host.binary));
        match &wiring.server {
            // A cloned repository must not get to run a program of its choice.
            Some(server) if wiring.server_is_shared => {
                let detail =
                    format!("`{}` is not tried, as the project's files name it", show(server));
                checks.push(Check::note("mcp", detail));
            }
            Some(server) if !servers.contains(server) => servers.push(server.clone()),
            None if wiring.has_plugin => match plugin_server(&launch.host) {
                Some(server) => servers.extend((!servers.contains(&server)).then_some(server)),
                None => checks.push(Check::broken(
                    &client.to_string(),
                    "the plugin cannot find the program mem",
                    "run `mem init`, which notes where it is",
                )),
            },
            _ => {}
        }
        if wiring.has_hooks {
            hooked.push((client, wiring));
        }
    }
    // A program that is gone has been named with its client.
    servers.retain(|server| server.command.is_relative() || server.command.is_file());
    checks.extend(servers.iter().map(|server| answers(server, &launch.folder)));
    (checks, hooked)
}

fn settings(client: Client, wiring: &Wiring, is_likely: bool) -> Vec<Check> {
    let name = client.to_string();
    let report = |problem: &Problem| {
        let can_mend = problem.install_mends && !wiring.scopes.is_empty();
        // Another client's unreadable file most likely has nothing to do with mem.
        let is_ours = client == Client::DEFAULT || wiring.installed;
        let level = if is_ours { Level::Broken } else { Level::Note };
        Check::broken(&name, &problem.cause, &problem.remedy)
            .at(level)
            .repair(can_mend.then_some(Repair::Install(client)))
    };
    let scope =
        if wiring.scopes.contains(&Scope::User) { "in every project" } else { "in this project" };
    let install = format!("run `{}`", client.install_command());
    let check = match wiring {
        _ if !wiring.problems.is_empty() => return wiring.problems.iter().map(report).collect(),
        Wiring { has_plugin: true, scopes, .. } if scopes.is_empty() => {
            Check::ok(&name, "hooks and the MCP server, through the plugin")
        }
        Wiring { has_hooks: true, has_plugin, .. } => {
            let plugin = if *has_plugin { "; the plugin adds only what is missing" } else { "" };
            Check::ok(&name, format!("hooks and the MCP server, {scope}{plugin}"))
        }
        Wiring { installed: true, .. } if client.has_hooks() => {
            let detail = "the MCP server alone; hooks would brief, save and guard without the model's asking";
            Check::note(&name, detail).remedy(install)
        }
        Wiring { installed: true, .. } => Check::ok(&name, format!("the MCP server, {scope}")),
        _ if is_likely && client.has_hooks() => {
            Check::note(&name, "mem is not installed here").remedy(install)
        }
        _ => return Vec::new(),
    };
    vec![check]
}

/// Entries that work today, but not in every client or not after the next upgrade.
fn dated(client: Client, wiring: &Wiring, binary: &Path) -> Option<Check> {
    let real = mem_store::platform::real_path(binary);
    let detail = if real != binary && wiring.programs.contains(&real) {
        let (real, link) = (real.display(), binary.display());
        format!("it runs {real}, which an upgrade may remove, and not the link {link}")
    } else if wiring.is_outdated {
        "it is in an earlier form, which lacks some hooks or commands".into()
    } else {
        return None;
    };
    let check = Check::note(&client.to_string(), detail).remedy("run `mem status --fix`");
    Some(check.repair(Repair::Install(client)))
}

fn answers(server: &Server, folder: &Path) -> Check {
    let command = show(server);
    match handshake::tools(server, folder) {
        Ok(tools) => Check::ok("mcp", format!("`{command}` offers {}", tools.join(", "))),
        Err(cause) => Check::broken(
            "mcp",
            format!("the handshake with `{command}` failed: {cause:#}"),
            "run that command to see why, or `mem install` to register this copy of mem",
        ),
    }
}

fn show(server: &Server) -> String {
    format!("{} {}", server.command.display(), server.args.join(" ")).trim_end().to_owned()
}
