//! Code blocks: a list of commands with comments is several things to know, and other code is one.

use super::wording::led;

const SHELLS: [&str; 8] = ["", "bash", "sh", "shell", "zsh", "console", "powershell", "fish"];

/// Each command after its comment, if the block is a shell's and has comments.
pub(super) fn explained(language: &str, code: &str) -> Option<Vec<String>> {
    // A tree of folders has comments too, but its lines mean nothing apart.
    if !SHELLS.contains(&language) || code.contains(['├', '└']) || code.starts_with("#!") {
        return None;
    }
    let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
    let mut is_open = false;
    for line in code.lines().map(str::trim) {
        let line = line.strip_prefix("$ ").unwrap_or(line);
        let above = line.strip_prefix('#').map(str::trim);
        let beside = line.split_once(" # ").filter(|(command, _)| is_balanced(command));
        match (above, beside, groups.last_mut().filter(|_| is_open)) {
            (Some(more), _, Some((comment, commands))) if commands.is_empty() => {
                *comment += &format!(" {more}");
            }
            (Some(comment), ..) => groups.push((comment.to_owned(), Vec::new())),
            (None, Some((command, own)), Some((comment, commands))) if commands.is_empty() => {
                *comment = led(comment, own.trim());
                commands.push(command.trim_end());
            }
            (None, Some((command, comment)), _) => {
                groups.push((comment.trim().to_owned(), vec![command.trim_end()]));
            }
            (None, None, Some((_, commands))) => commands.push(line),
            (None, None, None) => groups.push((String::new(), vec![line])),
        }
        is_open = above.is_some() || beside.is_none();
    }
    let worded = groups.iter().map(|(comment, commands)| match &commands[..] {
        [] => comment.clone(),
        commands => led(comment, &quoted(&commands.join("\n"))),
    });
    groups.iter().any(|(comment, _)| !comment.is_empty()).then(|| worded.collect())
}

/// Code as it stands inside a memory.
pub(super) fn quoted(code: &str) -> String {
    if code.contains('\n') { format!("\n```\n{code}\n```") } else { format!("`{}`", code.trim()) }
}

/// Whether every quotation is closed, so that a `#` after it starts a comment.
fn is_balanced(command: &str) -> bool {
    ['"', '\''].iter().all(|&quote| command.matches(quote).count().is_multiple_of(2))
}
