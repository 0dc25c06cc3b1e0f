//! Telling a command's expansion where the plugin was not there to mark it. The client stores it as
//! if typed, and a project's commands are anyone's words.

use std::fs::File;
use std::path::{Path, PathBuf};

use mem_store::text;

use crate::clients::places::children;

/// How the client's own `/init` starts.
const INIT: &str = "Create or update `AGENTS.md` for this repository.";
/// A template with fewer fixed bytes would match what people type.
const MIN_BYTES: usize = 16;

/// The fixed text of each command, in pieces.
pub(super) struct Templates(Vec<Vec<String>>);

impl Templates {
    /// Those that a session in `directory` has today.
    pub(super) fn at(directory: &Path) -> Self {
        let folders = directory
            .ancestors()
            .flat_map(|above| ["command", "commands"].map(|it| above.join(".opencode").join(it)));
        let read = |file: PathBuf| text::read_lossy(File::open(file).ok()?).ok();
        let files = folders.flat_map(|folder| markdown_in(&folder)).filter_map(read);
        let templates = files.chain([INIT.to_owned()]).map(|file| fixed_pieces(&file));
        Self(templates.filter(|pieces| pieces.concat().len() >= MIN_BYTES).collect())
    }

    pub(super) fn expand_to(&self, prompt: &str) -> bool {
        self.0.iter().any(|pieces| {
            prompt.starts_with(&pieces[0]) && pieces.iter().all(|piece| prompt.contains(piece))
        })
    }
}

fn markdown_in(folder: &Path) -> Vec<PathBuf> {
    let within = |path: PathBuf| match path.symlink_metadata().is_ok_and(|it| it.is_dir()) {
        true => markdown_in(&path),
        false => Vec::from_iter(
            (path.is_file() && path.extension().is_some_and(|it| it == "md")).then_some(path),
        ),
    };
    children(folder).into_iter().flat_map(within).collect()
}

/// Each line after the front matter, up to an argument or a shell command's output.
fn fixed_pieces(file: &str) -> Vec<String> {
    let front = file.strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
    let lines = front.map_or(file, |(_, body)| body).trim().lines();
    let end = |line: &str| ["$", "!`"].iter().filter_map(|mark| line.find(mark)).min();
    lines.map(|line| line[..end(line).unwrap_or(line.len())].trim().to_owned()).collect()
}
