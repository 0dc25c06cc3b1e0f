//! What stands behind the prompt that a hook is given, which is a custom command's whole expansion.
//!
//! The transcript will say, but is written after the hook.

use std::fs::File;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use mem_store::text;
use memchr::memmem::rfind;
use serde::Deserialize;

use super::transcript::project_dir;
use super::typed::typed_text;
use crate::clients::places::children;
use crate::json;
use crate::transcript::ends;

/// The log holds every prompt of a project, so only its end is read.
const LOG_BYTES: u64 = 64 << 10;
/// An older line of the log was some earlier prompt's.
const JUST_NOW: SignedDuration = SignedDuration::from_secs(30);
/// How many folders deep commands are looked for. A link may lead in a circle.
const MAX_DEPTH: usize = 4;

/// A line that was entered in the terminal interface, which logs it before anything else.
#[derive(Deserialize)]
struct Logged {
    message: String,
    timestamp: Timestamp,
}

/// What the person typed of the prompt that is `sent` at `now`.
pub(super) fn typed(
    sent: &str,
    now: Timestamp,
    cwd: &Path,
    transcript: Option<&Path>,
) -> Option<String> {
    let logged = transcript.and_then(last_logged);
    let entered = logged.filter(|line| now.duration_since(line.timestamp) < JUST_NOW);
    if entered.is_none() && command_files(cwd, transcript).any(|file| expands_to(&file, sent)) {
        return None;
    }
    typed_text(sent, entered.as_ref().map(|line| &*line.message)).map(str::to_owned)
}

/// Whether the session runs in the terminal interface, and not under `--prompt`, which logs nothing.
pub(super) fn is_attended(transcript: &Path) -> bool {
    last_logged(transcript).is_some()
}

/// The project's latest line, if it came after the start of this session.
fn last_logged(transcript: &Path) -> Option<Logged> {
    let tail = ends::tail(&project_dir(transcript)?.join("logs.json"), LOG_BYTES).ok()?;
    let last = tail[rfind(&tail, b"\n  {")?..].trim_ascii_end().strip_suffix(b"]")?;
    let logged: Logged = json::from_slice(last).ok()?;
    (logged.timestamp >= ends::first_time(transcript)?).then_some(logged)
}

/// The custom commands of the project, of the person and of their extensions.
fn command_files(cwd: &Path, transcript: Option<&Path>) -> impl Iterator<Item = PathBuf> {
    let own = transcript.and_then(|path| project_dir(path)?.ancestors().nth(2));
    let extensions = own.into_iter().flat_map(|own| children(&own.join("extensions")));
    let owners = extensions.chain(own.map(Path::to_owned)).chain([cwd.join(".gemini")]);
    let mut paths = Vec::from_iter(owners.map(|owner| owner.join("commands")));
    for _ in 0..MAX_DEPTH {
        let within = |path: PathBuf| if path.is_dir() { children(&path) } else { vec![path] };
        paths = paths.into_iter().flat_map(within).collect();
    }
    paths.into_iter().filter(|path| path.extension() == Some("toml".as_ref()) && path.is_file())
}

fn expands_to(command_file: &Path, sent: &str) -> bool {
    let source = File::open(command_file).and_then(text::read).unwrap_or_default();
    let command = source.parse::<toml_edit::DocumentMut>().unwrap_or_default();
    command.get("prompt").and_then(|it| it.as_str()).is_some_and(|it| fills(sent, it))
}

/// Whether `sent` is `template` with anything in the places for arguments, output and files.
fn fills(sent: &str, template: &str) -> bool {
    let template = template.replace("{{args}}", "!{}").replace("@{", "!{");
    let mut pieces = template.split("!{");
    let start = pieces.next().unwrap_or_default().trim();
    let later = Vec::from_iter(pieces.filter_map(|piece| Some(piece.rsplit_once('}')?.1.trim())));
    let has_words = !start.is_empty() || later.iter().any(|piece| !piece.is_empty());
    has_words && sent.trim().starts_with(start) && later.iter().all(|piece| sent.contains(piece))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_expansion_is_told_by_its_template() {
        let cases = [
            ("Be strict.\n", "Be strict.\n\n/review cart", true),
            ("Review {{args}} against @{a.md}. Be strict.", "Review x against y. Be strict.", true),
            ("!{awk '{print}' a}\n一律用中文。", "1\n一律用中文。", true),
            ("Review {{args}}. Be strict.", "Review the cart.", false),
            ("{{args}}", "Review the cart.", false),
        ];
        for (template, sent, expected) in cases {
            assert_eq!(fills(sent, template), expected, "{template}");
        }
    }
}
