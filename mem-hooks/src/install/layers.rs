//! All the settings files that a client reads in one project.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::document::{Document, Syntax};
use super::server::{self, Server};
use super::{Client, Error, Places, Scope, hooks};

/// A client's files. Each list is in order of precedence, highest first.
pub(super) struct Layers<'a> {
    client: Client,
    pub(super) root: &'a Path,
    pub(super) user_servers: Option<Document>,
    shared_servers: Option<Document>,
    pub(super) managed: Vec<Document>,
    pub(super) unmanaged: Vec<Document>,
}

impl<'a> Layers<'a> {
    /// The files that can be read, and why the others cannot.
    pub(super) fn read(client: Client, places: &Places, root: &'a Path) -> (Self, Vec<Error>) {
        let mut errors = Vec::new();
        let mut read =
            |path, syntax| Document::read(path, syntax).map_err(|error| errors.push(error)).ok();
        let descriptor = client.descriptor();
        let user_servers = read((descriptor.user_file)(places), descriptor.syntax);
        let shared_servers =
            descriptor.shared_file.and_then(|file| read(root.join(file), descriptor.syntax));
        let (mut managed, mut unmanaged) = (Vec::new(), Vec::new());
        if client == Client::ClaudeCode {
            let local = places.claude_settings(&Scope::Project(root.into()));
            let shared = local.with_file_name("settings.json");
            let files = [local, shared, places.claude_settings(&Scope::User)];
            unmanaged.extend(files.into_iter().filter_map(|path| read(path, Syntax::Json)));
            managed.extend(
                managed_files(&places.claude_managed_dir)
                    .filter_map(|path| read(path, Syntax::Json)),
            );
        }
        (Self { client, root, user_servers, shared_servers, managed, unmanaged }, errors)
    }

    pub(super) fn settings(&self) -> impl Iterator<Item = &Document> {
        self.managed.iter().chain(&self.unmanaged)
    }

    /// Every server entry under mem's name, with its file.
    pub(super) fn server_entries(&self) -> impl Iterator<Item = (&Document, &Value)> {
        let local = (&self.user_servers, Scope::Project(self.root.into()));
        [local, (&self.shared_servers, Scope::User), (&self.user_servers, Scope::User)]
            .into_iter()
            .filter_map(|(file, scope)| {
                let file = file.as_ref()?;
                Some((file, file.get(&server::keys(self.client.descriptor(), &scope))?))
            })
    }

    /// Whether `file` is the user's own list of servers.
    pub(super) fn is_users(&self, file: &Document) -> bool {
        self.user_servers.as_ref().is_some_and(|user| user.path == file.path)
    }

    pub(super) fn has_entries(&self, places: &Places, scope: &Scope) -> bool {
        let keys = server::keys(self.client.descriptor(), scope);
        let path = places.claude_settings(scope);
        self.user_servers.as_ref().and_then(|file| Server::ours(file.get(&keys)?)).is_some()
            || self.unmanaged.iter().any(|file| file.path == path && !hooks::find(file).is_empty())
    }
}

/// Drop-in files override the main one, and later names override earlier ones.
fn managed_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder.join("managed-settings.d")).into_iter().flatten().flatten();
    let drop_ins: BTreeSet<_> = entries.map(|entry| entry.path()).collect();
    let drop_ins = drop_ins
        .into_iter()
        .rev()
        .filter(|path| path.extension().is_some_and(|extension| extension == "json"));
    drop_ins.chain([folder.join("managed-settings.json")])
}
