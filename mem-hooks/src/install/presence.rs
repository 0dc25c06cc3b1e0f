//! Which clients are on this machine.

use std::env::{consts, split_paths};
use std::path::{Path, PathBuf};

use super::{Client, Scope};
use crate::host::Host;

/// The clients that have files here or a program on `PATH`. Where none has, the default one.
pub fn likely_clients(host: &Host) -> Vec<Client> {
    let found = Vec::from_iter(Client::EVERY.iter().copied().filter(|&it| is_present(it, host)));
    if found.is_empty() { vec![Client::DEFAULT] } else { found }
}

fn is_present(client: Client, host: &Host) -> bool {
    let (client, places) = (client.descriptor(), &host.places);
    let hooks = client.hook_settings.map(|settings| settings.file(places, &Scope::User));
    let is_trace = |file: PathBuf| {
        file.exists()
            || file.parent().is_some_and(|folder| folder != places.home && folder.is_dir())
    };
    let program = client.resume.and_then(|command| command.split(' ').next());
    hooks.into_iter().chain([(client.user_file)(places)]).any(is_trace)
        || program.is_some_and(|name| on_path(host, name).is_some())
}

pub(super) fn on_path(host: &Host, name: &str) -> Option<PathBuf> {
    let names = [name.into(), Path::new(name).with_extension(consts::EXE_EXTENSION)];
    let folders = split_paths(&host.search_path).filter(|folder| folder.is_absolute());
    folders.flat_map(|folder| names.clone().map(|it| folder.join(it))).find(|path| path.is_file())
}
