//! What a project's instruction files say. The client gives them to the model, so no fact repeats them.

use mem_core::{mentions, one_line};

use super::tree::Tree;
use crate::clients;

/// The most files read, with those that they import.
const MAX_FILES: usize = 16;

pub(super) struct Instructions(String);

impl Instructions {
    pub(super) fn of(tree: &Tree<'_>) -> Self {
        let files = clients::descriptors().flat_map(|client| client.instruction_files);
        let mut paths = Vec::from_iter(files.map(ToString::to_string));
        let mut all = String::new();
        for at in 0..MAX_FILES {
            let Some(path) = paths.get(at).cloned() else { break };
            let text = tree.text(&path).unwrap_or_default();
            let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
            let imports = text.split_whitespace().filter_map(|word| word.strip_prefix('@'));
            let imports =
                imports.map(|file| format!("{folder}{}", file.trim_end_matches(['.', ','])));
            paths.extend(imports.take(MAX_FILES));
            all = all + &text + "\n";
        }
        Self(fold(&all))
    }

    /// Whether it has `name` as a word.
    pub(super) fn names(&self, name: &str) -> bool {
        mentions(&self.0, name)
    }

    /// Whether it has this sentence or command.
    pub(super) fn says(&self, text: &str) -> bool {
        self.0.contains(fold(text).trim_end_matches(['.', '。', '…']))
    }
}

/// Without case and emphasis, and with `npm run test` the same as `npm test`.
fn fold(text: &str) -> String {
    one_line(&text.to_lowercase().replace(['`', '*'], "")).replace(" run ", " ")
}
