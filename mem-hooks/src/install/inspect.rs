//! Whether a client would really run mem in a project, judged from all of its settings files.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::Value;

use super::commands;
use crate::clients::{Client, Descriptor, HookSettings, Places, Plugin};
use crate::settings::server::is_gone;
use crate::settings::{Diagnosis, Layers, Problem, Scope, Server, SettingsFile, Syntax};
use crate::transcript::modified;

/// How mem is set up in a client.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Wiring {
    /// Whether any of mem's hooks, its server or its plugin is in any of the files.
    pub installed: bool,
    /// Whether there are hooks, be they the plugin's.
    #[doc(hidden)]
    pub has_hooks: bool,
    /// Whether mem's plugin is enabled.
    #[doc(hidden)]
    pub has_plugin: bool,
    /// The scopes of [`install`](super::install) that have such entries.
    pub scopes: Vec<Scope>,
    /// The server that the client would start.
    pub server: Option<Server>,
    /// Whether that entry is in the file that the project commits, which anyone may have written.
    pub server_is_shared: bool,
    /// When any of the files that can hold hooks last changed.
    pub changed: Option<Timestamp>,
    /// Whether hooks or commands in those scopes are in an earlier form, which works, and which installing again replaces.
    #[doc(hidden)]
    pub is_outdated: bool,
    /// The programs that the entries in those scopes run.
    #[doc(hidden)]
    pub programs: Vec<PathBuf>,
    /// What is broken. Where mem is not installed, only unreadable files are listed.
    pub problems: Vec<Problem>,
}

/// Checks how mem is set up in `client` for the project at `project_root`.
pub fn inspect(client: Client, places: &Places, project_root: &Path) -> Wiring {
    let (descriptor, mut problems) = (client.descriptor(), Vec::new());
    let files = ClientFiles::read(descriptor, places, project_root, &mut problems);
    let mut scopes = vec![Scope::User, Scope::Project(project_root.into())];
    scopes.retain(|scope| {
        files.server_of(scope).is_some() || files.hooks_of(places, scope).is_some()
    });
    let (plugin, has_own_hooks) = (files.plugin(), files.with_hooks().next().is_some());
    let installed = files.server_entries().any(|(_, entry)| Server::ours(entry).is_some())
        || has_own_hooks
        || plugin.is_some();
    // An unreadable file may hold whatever seems to be missing.
    if installed && problems.is_empty() {
        let mut diagnosis = Diagnosis {
            root: project_root,
            layers: &files.layers,
            install_remedy: install_remedy(client, &scopes),
            problems: &mut problems,
        };
        if plugin.is_none() || has_own_hooks || files.server_entries().next().is_some() {
            files.check_server(&mut diagnosis);
        }
        if let Some(((plugin, _), servers)) = plugin.zip(files.user_servers.as_ref())
            && !has_own_hooks
        {
            (plugin.check)(servers, &mut diagnosis);
        } else if has_own_hooks || client == Client::DEFAULT {
            // An earlier release gave the other clients the server alone, and that still works.
            descriptor.hook_settings.inspect(|settings| settings.check(places, &mut diagnosis));
        }
    }
    let first = files.server_entries().next();
    let hooks = || scopes.iter().filter_map(|scope| files.hooks_of(places, scope));
    let servers = scopes.iter().filter_map(|scope| files.server_of(scope));
    let programs = hooks().flat_map(|(settings, file)| settings.programs(file));
    let lacks_commands =
        |scope| commands::added(client, scope, places).is_ok_and(|files| !files.is_empty());
    let deciding = files.layers.all().chain(plugin.map(|(_, file)| file));
    Wiring {
        installed,
        has_hooks: has_own_hooks || plugin.is_some(),
        has_plugin: plugin.is_some(),
        is_outdated: hooks().any(|(settings, file)| settings.is_outdated(file))
            || (has_own_hooks && scopes.iter().any(lacks_commands)),
        programs: programs.chain(servers.map(|server| server.command)).collect(),
        scopes,
        server: first.and_then(|(_, entry)| Server::ours(entry)),
        server_is_shared: first.is_some_and(|(file, _)| !files.is_users(file)),
        changed: deciding.filter_map(|file| modified(&file.path)).max(),
        problems,
    }
}

fn install_remedy(client: Client, scopes: &[Scope]) -> String {
    let install = client.install_command();
    match scopes {
        [] | [Scope::User] => format!("run `{install}`"),
        [Scope::Project(_)] => format!("run `{install} --scope project`"),
        _ => format!("run `{install}` and `{install} --scope project`"),
    }
}

/// All that a client reads in the project at `root`, less the files that mem cannot.
struct ClientFiles<'a> {
    client: &'static Descriptor,
    root: &'a Path,
    user_servers: Option<SettingsFile>,
    shared_servers: Option<SettingsFile>,
    layers: Layers,
}

impl<'a> ClientFiles<'a> {
    fn read(
        client: &'static Descriptor,
        places: &Places,
        root: &'a Path,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let mut read = |path, syntax| {
            let file = SettingsFile::read(path, syntax).map_err(Problem::unreadable);
            // In the home folder, the project's files are the user's.
            file.map_err(|new| problems.extend((!problems.contains(&new)).then_some(new))).ok()
        };
        let user_servers = read((client.user_file)(places), client.syntax);
        let shared_servers =
            client.shared_file.and_then(|file| read(root.join(file), client.syntax));
        let paths = client.hook_settings.map(|settings| settings.layers(places, root));
        let syntax = client.hook_settings.map_or(Syntax::Json, HookSettings::syntax);
        let Layers { managed, unmanaged } = paths.unwrap_or_default();
        let [unmanaged, managed] = [unmanaged, managed].map(|paths: Vec<PathBuf>| {
            paths.into_iter().filter_map(|path| read(path, syntax)).collect()
        });
        Self { client, root, user_servers, shared_servers, layers: Layers { managed, unmanaged } }
    }

    /// Every server entry under mem's name with its file, in order of precedence.
    fn server_entries(&self) -> impl Iterator<Item = (&SettingsFile, &Value)> {
        let local = (&self.user_servers, Scope::Project(self.root.into()));
        [local, (&self.shared_servers, Scope::User), (&self.user_servers, Scope::User)]
            .into_iter()
            .filter_map(|(file, scope)| file.as_ref().zip(self.server_entry(file, &scope)))
    }

    fn server_entry<'f>(&self, file: &'f Option<SettingsFile>, scope: &Scope) -> Option<&'f Value> {
        file.as_ref()?.get(&self.client.server_keys(scope)?)
    }

    fn with_hooks(&self) -> impl Iterator<Item = &SettingsFile> {
        let settings = self.client.hook_settings;
        self.layers
            .all()
            .filter(move |file| settings.is_some_and(|hooks| !hooks.programs(file).is_empty()))
    }

    /// The plugin and the file that enables it, if the first to have a say does.
    fn plugin(&self) -> Option<(&'static Plugin, &SettingsFile)> {
        let plugin = self.client.plugin?;
        let mut files = self.layers.all().chain(&self.user_servers);
        let (file, is_on) = files.find_map(|it| Some((it, it.get(plugin.switch)?.as_bool()?)))?;
        is_on.then_some((plugin, file))
    }

    /// Whether `file` is the user's own list of servers.
    fn is_users(&self, file: &SettingsFile) -> bool {
        self.user_servers.as_ref().is_some_and(|user| user.path == file.path)
    }

    /// mem's server as the user's own file has it for `scope`.
    fn server_of(&self, scope: &Scope) -> Option<Server> {
        self.server_entry(&self.user_servers, scope).and_then(Server::ours)
    }

    /// The file that mem writes for `scope`, if that has hooks of mem's.
    fn hooks_of(
        &self,
        places: &Places,
        scope: &Scope,
    ) -> Option<(&dyn HookSettings, &SettingsFile)> {
        let settings = self.client.server_keys(scope).and(self.client.hook_settings)?;
        let path = settings.file(places, scope);
        Some((settings, self.with_hooks().find(|file| file.path == path)?))
    }

    fn check_server(&self, diagnosis: &mut Diagnosis) {
        let Some((file, entry)) = self.server_entries().next() else {
            return diagnosis.needs_install("the MCP server is not registered".into());
        };
        let path = file.path.display();
        let Some(server) = Server::ours(entry) else {
            let cause = format!("the MCP server named `mem` in {path} is another program");
            return diagnosis.needs(cause, "rename or remove it");
        };
        if is_gone(&server.command) {
            let program = server.command.display();
            let cause = format!("the MCP server in {path} runs {program}, which does not exist");
            if self.is_users(file) {
                diagnosis.needs_install(cause);
            } else {
                diagnosis.needs(cause, "correct or remove that entry");
            }
        }
        if entry["enabled"] == false || entry["disabled"] == true {
            let cause = format!("the MCP server is switched off in {path}");
            diagnosis.needs(cause, "switch it on there");
        }
        for file in self.layers.all().chain(&self.user_servers) {
            (self.client.check_server_lists)(file, &server, diagnosis);
        }
    }
}
