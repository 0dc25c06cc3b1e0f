//! The files of mem's commands. One that is the person's own is neither written nor removed.

use std::path::{Path, PathBuf};

use super::{Client, Error, Places, Scope};
use crate::clients::Commands;
use crate::settings::{SettingsFile, Syntax};

/// The files that are missing or out of date, as they should be.
pub(super) fn added(
    client: Client,
    scope: &Scope,
    places: &Places,
) -> Result<Vec<SettingsFile>, Error> {
    let stale = ours(client, scope, places).filter(|(file, text)| file.text() != text);
    stale.map(|(file, text)| edit(file, text, "write it")).collect()
}

/// The files that are there, emptied.
pub(super) fn removed(
    client: Client,
    scope: &Scope,
    places: &Places,
) -> Result<Vec<SettingsFile>, Error> {
    let present = ours(client, scope, places).filter(|(file, _)| file.original.is_some());
    present.map(|(file, _)| edit(file, String::new(), "remove it")).collect()
}

/// Whether the person has a command of their own by this name, for the project at `root`.
pub(crate) fn is_persons_command(client: Client, places: &Places, root: &Path, name: &str) -> bool {
    let scopes = [Scope::User, Scope::Project(root.into())];
    let files = scopes.iter().flat_map(|scope| files(client, scope, places));
    files
        .filter(|(path, _)| path.file_stem().is_some_and(|stem| stem == name) && path.exists())
        .any(|(path, _)| read_unless_persons(path).is_none())
}

/// Each file that mem may write, and what belongs in it.
fn ours(
    client: Client,
    scope: &Scope,
    places: &Places,
) -> impl Iterator<Item = (SettingsFile, String)> {
    let unlinked = files(client, scope, places).into_iter().filter(|(path, _)| !path.is_symlink());
    unlinked.filter_map(|(path, text)| Some((read_unless_persons(path)?, text)))
}

fn files(client: Client, scope: &Scope, places: &Places) -> Vec<(PathBuf, String)> {
    client.descriptor().commands.map_or_else(Vec::new, |commands| (commands.files)(places, scope))
}

fn read_unless_persons(path: PathBuf) -> Option<SettingsFile> {
    let file = SettingsFile::read(path, Syntax::Text).ok()?;
    (file.original.is_none() || file.text().contains(Commands::MARK)).then_some(file)
}

fn edit(mut file: SettingsFile, text: String, phrase: &str) -> Result<SettingsFile, Error> {
    file.replace_text(text)?;
    file.edits.push(phrase.into());
    Ok(file)
}
