//! Reads one pattern of `forbids`, in mem's spelling or in that of Claude Code's permissions.

use globset::Glob;

use super::{Ban, Guarded, Target};
use crate::Invalid;
use crate::guard::action::Pattern;
use crate::language::{clip, one_line};
use crate::memory::files::{is_glob, normalise};

const SHAPE: &str = "write Bash(command) or Edit(glob), such as Bash(git push --force)";
const EVERY_COMMAND: &str = "it would pause nearly every command; start with a program's name, as in Bash(git push --force)";
const SEVERAL_COMMANDS: &str = "it must be one command, with no pipe, `;`, `&` or redirection; give each command its own pattern";
const OPEN_QUOTE: &str = "a quotation mark is not closed";
const EVERY_FILE: &str =
    "it would pause every edit; name a file or a folder, as in Edit(db/migrations/**)";
const OUTSIDE: &str = "it is outside the project; give a path from the project's root";
const BAD_GLOB: &str = "its glob is malformed; look for a bracket or a brace that is not closed";

/// Checks one pattern of a memory's `forbids`.
///
/// # Errors
///
/// If it cannot be read, or would pause nearly everything.
#[doc(hidden)]
pub fn check_forbids(pattern: &str) -> Result<(), Invalid> {
    let refusal = |cause| Invalid::Forbids { pattern: clip(&one_line(pattern), 80), cause };
    parse(pattern).map(drop).map_err(refusal)
}

pub(super) fn parse(pattern: &str) -> Result<Ban, &'static str> {
    let pattern = pattern.trim();
    let (tool, inner) = match pattern.split_once('(') {
        Some((tool, rest)) => (tool, rest.strip_suffix(')').ok_or(SHAPE)?.trim()),
        None => (pattern, ""),
    };
    match tool.trim_end().to_ascii_lowercase().as_str() {
        "bash" => command(inner),
        "edit" | "write" | "multiedit" | "notebookedit" => files(inner),
        _ => Err(SHAPE),
    }
}

/// A pattern allows other words anyway, so the wildcards that stand for them are dropped.
fn command(text: &str) -> Result<Ban, &'static str> {
    let mut words = words(text.strip_suffix(":*").unwrap_or(text))?;
    // A `*` stays on the end of an argument, as in `--force*` and `release/*`.
    words.retain(|word| !word.trim_matches('*').is_empty());
    if let Some(first) = words.first_mut() {
        *first = first.trim_matches('*').to_owned();
    }
    let pattern = Pattern::new(&words).ok_or(EVERY_COMMAND)?;
    Ok(Ban::new(Guarded::Command(words.join(" ")), Target::Run(pattern)))
}

fn words(text: &str) -> Result<Vec<String>, &'static str> {
    let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
    for c in text.chars() {
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (None, '"' | '\'') => quote = Some(c),
            (None, '|' | ';' | '&' | '<' | '>') => return Err(SEVERAL_COMMANDS),
            (None, _) if c.is_whitespace() => words.push(std::mem::take(&mut word)),
            _ => word.push(c),
        }
    }
    words.push(word);
    if quote.is_some() { Err(OPEN_QUOTE) } else { Ok(words) }
}

fn files(text: &str) -> Result<Ban, &'static str> {
    let text = text.trim_matches(['"', '\'']);
    // To Claude Code, one slash is the project's root and two are the file system's.
    let from_root = text.strip_prefix('/').unwrap_or(text);
    let glob = normalise(from_root).map_err(|_| OUTSIDE)?;
    if glob.chars().all(|c| "*?./".contains(c)) {
        return Err(EVERY_FILE);
    }
    if is_glob(&glob) && Glob::new(&glob).is_err() {
        return Err(BAD_GLOB);
    }
    // The closing slash holds a name to the root, and covers the removal of a folder itself.
    let is_kind_of_file = text.starts_with('*') && !text.contains('/');
    let stem = glob.trim_end_matches("/**/*").trim_end_matches("/**").trim_end_matches('/');
    let binding = if is_kind_of_file { glob.clone() } else { format!("{stem}/") };
    Ok(Ban { target: Target::Edit(binding), ..Ban::editing(&glob) })
}
