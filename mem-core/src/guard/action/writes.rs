//! The files that a command changes, and where they are.

use super::script::UNKNOWN;
use crate::memory::files::root;

/// Linux takes no longer one. Without an end to it, a chain of `cd` would take quadratic time.
const LONGEST_PATH: usize = 4_096;

/// The arguments that name what `program` changes.
pub(super) fn targets<'a>(program: &str, arguments: &'a [String]) -> Vec<&'a str> {
    let has = |flag: &str| arguments.iter().any(|word| word == flag);
    let mut operands: Vec<_> =
        arguments.iter().map(String::as_str).filter(|word| !word.starts_with('-')).collect();
    match (program, operands.first()) {
        ("rm" | "unlink" | "mv" | "tee" | "touch", _) => operands,
        ("cp", _) if has("-t") => operands.into_iter().take(1).collect(),
        ("cp" | "truncate", _) => operands.pop().into_iter().collect(),
        ("git", Some(&("rm" | "mv"))) if !has("--cached") => operands.split_off(1),
        ("sed" | "perl", _) if arguments.iter().any(|word| is_in_place(word)) => edited(arguments),
        _ => Vec::new(),
    }
}

/// `path` as seen from where the command line starts, if that can be known.
pub(super) fn resolve(folder: Option<&str>, path: &str) -> Option<String> {
    if path.is_empty() || path.contains(UNKNOWN) || path.starts_with('~') {
        return None;
    }
    let base = if root(path).is_empty() { folder? } else { "" };
    let whole = if base.is_empty() { path.to_owned() } else { format!("{base}/{path}") };
    let (root, steps) = whole.split_at(root(&whole).len());
    let mut parts = Vec::new();
    for part in steps.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    Some(format!("{root}{}", parts.join("/"))).filter(|path| path.len() <= LONGEST_PATH)
}

fn is_in_place(flag: &str) -> bool {
    let switches = flag.strip_prefix('-').map(|f| f.trim_start_matches(['E', 'r', 'n', 'p', '0']));
    flag.starts_with("--in-place") || switches.is_some_and(|rest| rest.starts_with('i'))
}

/// The files of an in-place edit: every operand but the scripts.
fn edited(arguments: &[String]) -> Vec<&str> {
    let takes_script = |flag: &str| matches!(flag, "-e" | "-f" | "-pe" | "--expression");
    let mut is_script = !arguments.iter().any(|word| takes_script(word));
    let mut files = Vec::new();
    // The empty word is the backup suffix that sed needs on macOS.
    for word in arguments.iter().filter(|word| !word.is_empty()) {
        if word.starts_with('-') {
            is_script |= takes_script(word);
        } else if !std::mem::take(&mut is_script) {
            files.push(word.as_str());
        }
    }
    files
}
