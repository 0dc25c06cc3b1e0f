//! What stands behind the prompt that a hook is given, which is a custom command's whole expansion.
//!
//! The transcript will say, but is written after the hook.

use std::fs::File;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use mem_store::text;
use memchr::memmem::find_iter;
use serde::Deserialize;

use super::transcript::project_dir;
use super::typed::typed_text;
use crate::clients::places::children;
use crate::transcript::ends;

/// The log holds every prompt of a project, so only its end is read.
const LOG_BYTES: u64 = 64 << 10;
/// An older line of the log was some earlier prompt's.
const JUST_NOW: SignedDuration = SignedDuration::from_secs(30);
/// The commands that start another session in the same terminal, and how soon its transcript follows.
const CLEAR: [&str; 2] = ["/clear", "/new"];
const CLEARING: SignedDuration = SignedDuration::from_secs(5);
/// How many folders deep commands are looked for. A link may lead in a circle.
const MAX_DEPTH: usize = 4;

/// A line that was entered in the terminal interface, which logs it before anything else.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Logged {
    /// The session with which the terminal started, whichever it shows by now.
    session_id: String,
    message: String,
    timestamp: Timestamp,
}

/// What the person typed of the prompt that is `sent` at `now`.
pub(super) fn typed(
    sent: &str,
    now: Timestamp,
    cwd: &Path,
    session: &str,
    transcript: Option<&Path>,
) -> Option<String> {
    let logged = transcript.and_then(|path| last_logged(session, path));
    let entered = logged.filter(|line| now.duration_since(line.timestamp) < JUST_NOW);
    if entered.is_none() && command_files(cwd, transcript).any(|file| expands_to(&file, sent)) {
        return None;
    }
    typed_text(sent, entered.as_ref().map(|line| &*line.message)).map(str::to_owned)
}

/// Whether the session runs in the terminal interface, and not under `--prompt`, which logs nothing.
pub(super) fn is_attended(session: &str, transcript: &Path) -> bool {
    last_logged(session, transcript).is_some()
}

/// The latest line from the session's terminal. All of a project's terminals share the log.
fn last_logged(session: &str, transcript: &Path) -> Option<Logged> {
    let tail = ends::tail(&project_dir(transcript)?.join("logs.json"), LOG_BYTES).ok()?;
    let line_at = |at| Logged::deserialize(&mut serde_json::Deserializer::from_slice(&tail[at..]));
    let lines = Vec::from_iter(find_iter(&tail, b"\n  {").filter_map(|at| line_at(at).ok()));
    let has_own = lines.iter().any(|line| line.session_id == session);
    let terminal = if has_own { session } else { cleared_for(transcript, &lines)? }.to_owned();
    lines.into_iter().rfind(|line| line.session_id == terminal)
}

/// The terminal in which `/clear` began this transcript.
fn cleared_for<'a>(transcript: &Path, lines: &'a [Logged]) -> Option<&'a str> {
    let start = ends::first_time(transcript)?;
    let began = |line: &&Logged| {
        CLEAR.contains(&line.message.trim())
            && (SignedDuration::ZERO..CLEARING).contains(&start.duration_since(line.timestamp))
    };
    lines.iter().rfind(began).map(|line| &*line.session_id)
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
