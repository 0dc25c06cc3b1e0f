//! What `CLAUDE.md` tells the model already. The client loads it, so no fact repeats it.

use mem_core::mentions;
use mem_core::one_line;

use super::tree::Tree;

const FILES: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
/// The most files read, with those that they import.
const MAX_FILES: usize = 16;

pub(super) struct Instructions(String);

impl Instructions {
    pub(super) fn of(tree: &Tree<'_>) -> Self {
        let mut paths = FILES.map(str::to_owned).to_vec();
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
