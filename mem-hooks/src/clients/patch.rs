//! The patches that OpenAI's models write for `apply_patch`, in Codex and in OpenCode.

use crate::event::FileEdit;

const HEADINGS: [&str; 4] = ["Add File", "Update File", "Delete File", "Move to"];

/// What `patch` does to each file. A file that it moves counts under both names.
pub(super) fn edits(patch: &str) -> Vec<FileEdit> {
    let mut edits: Vec<FileEdit> = Vec::new();
    for line in patch.lines() {
        let heading = line.trim().strip_prefix("*** ").and_then(|rest| rest.split_once(": "));
        match (heading, edits.last_mut()) {
            (Some((verb, path)), _) if HEADINGS.contains(&verb) => {
                edits.push(FileEdit { path: path.to_owned(), ..FileEdit::default() });
            }
            (_, Some(FileEdit { before, after, .. })) => {
                // A line that stays is on both sides: it tells which table of a manifest is meant.
                for (side, sign) in [(before, '-'), (after, '+')] {
                    if let Some(text) = line.strip_prefix([sign, ' ']) {
                        side.extend([text, "\n"]);
                    }
                }
            }
            (_, None) => {}
        }
    }
    edits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_gives_each_file_with_its_old_and_new_lines() {
        let patch = "*** Begin Patch\r\n*** Update File: 订单/a b.toml\r\n*** Move to: b.toml\r\n@@\r\n [tools]\r\n-old\r\n+new\r\n\
                     *** Add File: c.txt\n+*** Delete File: quoted\n*** Delete File: d.txt\n*** End Patch";
        let found = edits(patch);
        let found = Vec::from_iter(found.iter().map(|it| [&*it.path, &*it.before, &*it.after]));
        let expected = [
            ["订单/a b.toml", "", ""],
            ["b.toml", "[tools]\nold\n", "[tools]\nnew\n"],
            ["c.txt", "", "*** Delete File: quoted\n"],
            ["d.txt", "", ""],
        ];
        assert_eq!(found, expected);
    }
}
