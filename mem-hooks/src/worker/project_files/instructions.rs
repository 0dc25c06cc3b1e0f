//! What a project's instruction files say. The client gives them to the model, so no fact repeats them.

use std::path::{Path, PathBuf};

use mem_core::{mentions, one_line};

use super::tree::Tree;
use crate::clients;
use crate::instructions::with_imports;

pub(super) struct Instructions(String);

impl Instructions {
    pub(super) fn of(tree: &Tree<'_>) -> Self {
        let files = clients::descriptors().flat_map(|client| client.instruction_files);
        let read = |path: &Path| tree.text(path.to_str()?);
        Self(fold(&with_imports(files.map(PathBuf::from), read)))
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
