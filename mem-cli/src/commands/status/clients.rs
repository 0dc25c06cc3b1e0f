//! Each client's settings, and the MCP server that they start.

use std::path::Path;

use mem_hooks::install::{Client, Problem, Scope, Server, Wiring, inspect};

use super::check::{Check, Level};
use super::handshake;
use super::repair::Repair;
use crate::app::Launch;

/// The checks of every client, and how Claude Code is wired.
pub(super) fn check(launch: &Launch) -> (Vec<Check>, Wiring) {
    let root = mem_store::main_folder(&launch.folder);
    let (mut checks, mut claude_code) = (Vec::new(), Wiring::default());
    let mut servers: Vec<Server> = Vec::new();
    for &client in Client::EVERY {
        let wiring = inspect(client, &launch.host.places, &root);
        checks.extend(settings(client, &wiring));
        checks.extend(dated(client, &wiring, &launch.host.binary));
        match &wiring.server {
            // A cloned repository must not get to run a program of its choice.
            Some(server) if wiring.server_is_shared => {
                let detail =
                    format!("`{}` is not tried, as the project's files name it", show(server));
                checks.push(Check::note("mcp", detail));
            }
            Some(server) if !servers.contains(server) => servers.push(server.clone()),
            _ => {}
        }
        if client == Client::ClaudeCode {
            claude_code = wiring;
        }
    }
    // A program that is gone has been named with its client.
    servers.retain(|server| server.command.is_relative() || server.command.is_file());
    checks.extend(servers.iter().map(|server| answers(server, &launch.folder)));
    (checks, claude_code)
}

fn settings(client: Client, wiring: &Wiring) -> Vec<Check> {
    let (name, has_hooks) = (client.to_string(), client == Client::ClaudeCode);
    let report = |problem: &Problem| {
        let can_mend = problem.install_mends && !wiring.scopes.is_empty();
        // Another client's unreadable file most likely has nothing to do with mem.
        let level = if has_hooks || wiring.installed { Level::Broken } else { Level::Note };
        Check::broken(&name, &problem.cause, &problem.remedy)
            .at(level)
            .repair(can_mend.then_some(Repair::Install(client)))
    };
    let scope =
        if wiring.scopes.contains(&Scope::User) { "in every project" } else { "in this project" };
    match (wiring.installed, has_hooks) {
        _ if !wiring.problems.is_empty() => wiring.problems.iter().map(report).collect(),
        (true, true) => vec![Check::ok(&name, format!("hooks and the MCP server, {scope}"))],
        (true, false) => vec![Check::ok(&name, format!("the MCP server, {scope}"))],
        (false, true) => {
            vec![Check::note(&name, "mem is not installed here").remedy("run `mem install`")]
        }
        (false, false) => Vec::new(),
    }
}

/// Entries that work today, but not in every client or not after the next upgrade.
fn dated(client: Client, wiring: &Wiring, binary: &Path) -> Option<Check> {
    let real = mem_store::platform::real_path(binary);
    let detail = if real != binary && wiring.programs.contains(&real) {
        let (real, link) = (real.display(), binary.display());
        format!("it runs {real}, which an upgrade may remove, and not the link {link}")
    } else if wiring.is_outdated {
        "its hooks are in an earlier form, which misses failed commands, and perhaps PowerShell"
            .into()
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
