//! Whether a client would really run mem in a project, judged from all of its settings files.

use std::collections::BTreeSet;
use std::path::Path;

use jiff::Timestamp;
use serde_json::Value;

use super::document::Document;
use super::layers::Layers;
use super::server::{self, NAME, Server};
use super::{Client, Error, Places, Scope, hooks};

const ASK_ADMINISTRATOR: &str = "ask your administrator to allow mem";

/// How mem is wired into a client.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Wiring {
    /// Whether any of mem's hooks, or its server, is in any of the files.
    pub installed: bool,
    /// The scopes of [`install`](super::install) that have such entries.
    pub scopes: Vec<Scope>,
    /// The server that the client would start.
    pub server: Option<Server>,
    /// Whether that entry is in the file that the project commits, which anyone may have written.
    pub server_is_shared: bool,
    /// When any of the files that can hold hooks last changed.
    pub changed: Option<Timestamp>,
    /// What is broken. Where mem is not installed, only unreadable files are listed.
    pub problems: Vec<Problem>,
}

/// One broken link.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// What is wrong, and where.
    pub cause: String,
    /// What the person can do about it.
    pub remedy: String,
    /// Whether installing again, in each of [`Wiring::scopes`], is that remedy.
    pub install_mends: bool,
}

/// Checks mem's wiring in `client` for the project at `project_root`.
pub fn inspect(client: Client, places: &Places, project_root: &Path) -> Wiring {
    let mut wiring = Wiring::default();
    let (layers, errors) = Layers::read(client, places, project_root);
    for problem in errors.iter().map(unreadable) {
        // In the home folder, the project's files are the user's.
        if !wiring.problems.contains(&problem) {
            wiring.problems.push(problem);
        }
    }
    let project = Scope::Project(project_root.into());
    wiring.scopes = [Scope::User, project]
        .into_iter()
        .filter(|scope| layers.has_entries(places, scope))
        .collect();
    if let Some((file, entry)) = layers.server_entries().next() {
        wiring.server = Server::ours(entry);
        wiring.server_is_shared = !layers.is_users(file);
    }
    let modified = |file: &Document| file.path.metadata().ok()?.modified().ok()?.try_into().ok();
    wiring.changed = layers.settings().filter_map(modified).max();
    wiring.installed = layers.server_entries().any(|(_, entry)| Server::ours(entry).is_some())
        || layers.settings().any(|file| !hooks::find(file).is_empty());
    // An unreadable file may hold whatever seems to be missing.
    if wiring.installed && wiring.problems.is_empty() {
        let mut report = Report { client, wiring: &mut wiring };
        report.check_server(&layers);
        if client == Client::ClaudeCode {
            report.check_hooks(&layers);
            report.check_permission(&layers);
        }
    }
    wiring
}

fn unreadable(error: &Error) -> Problem {
    let (cause, remedy) = match error {
        Error::Malformed { path, line, cause } => {
            (format!("{}, line {line}: {cause}", path.display()), "mend that line")
        }
        Error::Read { path, cause } => {
            (format!("cannot read {}: {cause}", path.display()), "make it a file that you may read")
        }
        other => (other.to_string(), "mend the file"),
    };
    Problem { cause, remedy: remedy.into(), install_mends: false }
}

struct Report<'a> {
    client: Client,
    wiring: &'a mut Wiring,
}

impl Report<'_> {
    fn check_server(&mut self, layers: &Layers) {
        let Some((file, entry)) = layers.server_entries().next() else {
            return self.needs_install("the MCP server is not registered".into());
        };
        let path = file.path.display();
        let Some(server) = Server::ours(entry) else {
            return self.needs(
                format!("the MCP server named `mem` in {path} is another program"),
                "rename or remove it",
            );
        };
        if is_gone(&server.command) {
            let cause = format!(
                "the MCP server in {path} runs {}, which does not exist",
                server.command.display()
            );
            if layers.is_users(file) {
                self.needs_install(cause);
            } else {
                self.needs(cause, "correct or remove that entry");
            }
        }
        if entry["enabled"] == false || entry["disabled"] == true {
            self.needs(format!("the MCP server is switched off in {path}"), "switch it on there");
        }
        let project = server::project_key(layers.root);
        // The lists of server names that the clients keep, and whether being on one lets a server run.
        let lists: [(&[&str], bool); 5] = [
            (&["projects", &project, "disabledMcpServers"], false),
            (&["deniedMcpServers"], false),
            (&["allowedMcpServers"], true),
            (&["mcp", "excluded"], false),
            (&["mcp", "allowed"], true),
        ];
        for file in layers.settings().chain(&layers.user_servers) {
            for (keys, allows) in lists {
                let Some(items) = file.get(keys).and_then(Value::as_array) else { continue };
                let names = |item: &Value| {
                    item == NAME || item["serverName"] == NAME || server.is(&item["serverCommand"])
                };
                if items.iter().any(names) != allows {
                    let (list, path) = (keys[keys.len() - 1], file.path.display());
                    let remedy =
                        if allows { "add `mem` to that list" } else { "take `mem` off that list" };
                    self.needs_edit(
                        layers,
                        file,
                        format!("`{list}` in {path} switches the MCP server off"),
                        remedy,
                    );
                }
            }
        }
    }

    fn check_hooks(&mut self, layers: &Layers) {
        let found: Vec<_> = layers.settings().flat_map(hooks::find).collect();
        let is_missing =
            |event: &&str| !found.iter().any(|hook| hook.event == *event && hook.is_wanted());
        let missing: Vec<_> =
            hooks::EVENTS.iter().map(|&(event, _)| event).filter(is_missing).collect();
        if !missing.is_empty() {
            self.needs_install(format!("mem has no hook for {}", missing.join(", ")));
        }
        let programs: BTreeSet<_> = found.iter().map(|hook| hook.program.as_str()).collect();
        let (gone, present): (Vec<_>, Vec<_>) =
            programs.into_iter().partition(|program| is_gone(Path::new(program)));
        for program in gone {
            self.needs_install(format!("hooks run {program}, which does not exist"));
        }
        if present.len() > 1 {
            self.needs_install(format!(
                "hooks run more than one copy of mem: {}",
                present.join(", ")
            ));
        }

        // Only an administrator can switch off hooks that an administrator installed.
        let is_managed = layers.managed.iter().any(|file| !hooks::find(file).is_empty());
        let switches = layers.managed.iter().chain(layers.unmanaged.iter().filter(|_| !is_managed));
        if let Some(file) = switched_on(switches, "disableAllHooks") {
            let cause =
                format!("`disableAllHooks` in {} switches every hook off", file.path.display());
            self.needs_edit(layers, file, cause, "remove it, or set it to false");
        }
        if let Some(file) =
            switched_on(layers.managed.iter(), "allowManagedHooksOnly").filter(|_| !is_managed)
        {
            self.needs(
                format!("`allowManagedHooksOnly` in {} blocks mem's hooks", file.path.display()),
                ASK_ADMINISTRATOR,
            );
        }
    }

    fn check_permission(&mut self, layers: &Layers) {
        if let Some(file) = layers.settings().find(|file| server::is_listed(file, "deny")) {
            let cause = format!("`permissions.deny` in {} blocks mem's tools", file.path.display());
            self.needs_edit(layers, file, cause, "take the `mcp__mem` rule off that list");
        } else if !layers
            .settings()
            .any(|file| server::is_listed(file, "allow") || server::is_listed(file, "ask"))
        {
            self.needs_install("mem's tools have no permission, so each call asks for one".into());
        }
    }

    fn needs(&mut self, cause: String, remedy: &str) {
        self.wiring.problems.push(Problem { cause, remedy: remedy.into(), install_mends: false });
    }

    fn needs_edit(&mut self, layers: &Layers, file: &Document, cause: String, remedy: &str) {
        let is_managed = layers.managed.iter().any(|managed| managed.path == file.path);
        self.needs(cause, if is_managed { ASK_ADMINISTRATOR } else { remedy });
    }

    fn needs_install(&mut self, cause: String) {
        let install = match self.client {
            Client::ClaudeCode => "mem install".into(),
            client => format!("mem install --client {client}"),
        };
        let remedy = match self.wiring.scopes[..] {
            [] | [Scope::User] => format!("run `{install}`"),
            [Scope::Project(_)] => format!("run `{install} --scope project`"),
            _ => format!("run `{install}` and `{install} --scope project`"),
        };
        self.wiring.problems.push(Problem { cause, remedy, install_mends: true });
    }
}

/// The file that sets `key` to true, if the first of `files` to set it does.
fn switched_on<'a>(
    mut files: impl Iterator<Item = &'a Document>,
    key: &str,
) -> Option<&'a Document> {
    let (file, on) = files.find_map(|file| Some((file, file.get(&[key])?.as_bool()?)))?;
    on.then_some(file)
}

/// A bare name depends on the client's `PATH`, which cannot be seen from here.
fn is_gone(program: &Path) -> bool {
    program.is_absolute() && !program.is_file()
}
