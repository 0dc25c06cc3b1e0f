//! The files that put mem's commands in Claude Code's menu. The prompt hook answers them.

use std::path::PathBuf;

use crate::clients::{Commands, Places};
use crate::command::{self, Command};
use crate::settings::Scope;

pub(super) const COMMANDS: Commands =
    Commands { prefix: command::PREFIX, files, ..Commands::UNLISTED };

fn files(places: &Places, scope: &Scope) -> Vec<(PathBuf, String)> {
    let name = |command: &Command| format!("{}.md", command.name);
    let mut files = Vec::from_iter(command::COMMANDS.iter().map(|it| (name(it), page(it))));
    let folder = match scope {
        Scope::User => places.claude_dir(),
        Scope::Project(root) => {
            // The client has no uncommitted place for a project's commands.
            let names = command::COMMANDS.each_ref().map(name).join("\n");
            files.push((".gitignore".into(), format!("{}\n.gitignore\n{names}\n", Commands::MARK)));
            root.join(".claude")
        }
    };
    let folder = folder.join("commands").join("mem");
    files.into_iter().map(|(name, text)| (folder.join(name), text)).collect()
}

/// The model reads it only when the hook has not run. It has no shell line and no place for arguments.
fn page(Command { name, hint, description }: &Command) -> String {
    let (mark, prefix) = (Commands::MARK, command::PREFIX);
    format!(
        "---\n{mark}\ndescription: {description}\nargument-hint: \"{hint}\"\n\
         disable-model-invocation: true\n---\n\
         mem's hook answers {prefix}{name} by itself, but it did not run. Call no tool. Tell the user \
         that nothing was done, and that `mem status` in a terminal says why.\n"
    )
}
