//! What a project's folder and a topic's page are called. No name leaves its folder, is reserved on
//! any system, or differs from another only in a way that some file system ignores.

use mem_core::{Context, Kind, Memory, Project};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

/// The folder of the global scope.
pub(super) const GLOBAL: &str = "global";
/// The folder of summaries, inside that of their scope.
pub(super) const SESSIONS: &str = "sessions";
/// The page of the memories that have no topic.
const GENERAL: &str = "general";
/// Stands between a name that had to be altered and the digest that keeps it distinct.
const ALTERED: char = '~';
/// At four bytes each, with all that is added, a name stays within 255 bytes.
const MAX_CHARS: usize = 48;

/// A page inside the mirror, with `/` between its parts: `shop/deploy (2).md`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PagePath(pub(super) String);

impl PagePath {
    /// The page with this number, from 1, of a subject.
    pub(super) fn new(folder: &str, subject: &str, number: usize) -> Self {
        Self(match number {
            1 => format!("{folder}/{subject}.md"),
            _ => format!("{folder}/{subject} ({number}).md"),
        })
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    /// Empty for a file at the top of the mirror.
    pub(super) fn folder(&self) -> &str {
        self.0.split_once('/').map_or("", |(folder, _)| folder)
    }

    /// The [`subject`] of the memories that belong on it.
    pub(super) fn subject(&self) -> String {
        match self.topic() {
            Some(topic) if !topic.contains(ALTERED) => safe(topic, GENERAL),
            _ => self.stem().to_lowercase(),
        }
    }

    /// The topic as far as the name tells it.
    pub(super) fn topic(&self) -> Option<&str> {
        Some(self.stem()).filter(|stem| !stem.contains('/') && !stem.eq_ignore_ascii_case(GENERAL))
    }

    /// Without the folder, the number and the ending.
    pub(super) fn stem(&self) -> &str {
        let name = self.0.split_once('/').map_or(&*self.0, |(_, name)| name);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let numbered = stem.strip_suffix(')').and_then(|open| open.rsplit_once(" ("));
        numbered.filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(stem, |(stem, _)| stem)
    }
}

/// What a memory is filed under in its folder: its first topic, or for a summary, its month.
pub(super) fn subject(memory: &Memory, cx: &Context) -> String {
    match memory.topics.first() {
        _ if memory.kind == Kind::Summary => {
            format!("{SESSIONS}/{}", cx.date(memory.created_at).strftime("%Y-%m"))
        }
        Some(topic) => safe(topic, GENERAL),
        None => GENERAL.to_owned(),
    }
}

/// A project's folder, unless another project has it.
pub(super) fn folder(project: &Project) -> String {
    safe(&project.name, GLOBAL)
}

/// The folder that is this project's alone.
pub(super) fn own_folder(project: &Project) -> String {
    format!("{}{ALTERED}{}", folder(project), digest(&[project.id.as_str()]))
}

/// Eight hexadecimal digits.
pub(super) fn digest(parts: &[&str]) -> String {
    Sha256::digest(parts.join("\0"))[..4].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `name` in lower case, or what can be kept of it and a digest.
fn safe(name: &str, taken: &str) -> String {
    let name = name.to_lowercase();
    // By way of upper case, `ß` meets `ss` as it does on a Mac.
    let folded = name.nfkc().collect::<String>().to_uppercase().to_lowercase();
    let is_plain = |c: char| c.is_alphanumeric() || " -_+#.".contains(c);
    let kept: String =
        folded.nfc().map(|c| if is_plain(c) { c } else { '-' }).take(MAX_CHARS).collect();
    if kept == name && name != taken && is_usable(&name) {
        return name;
    }
    let kept = kept.replace('.', "-");
    let kept = Some(kept.trim_matches(['-', ' ', '#'])).filter(|kept| !kept.is_empty());
    format!("{}{ALTERED}{}", kept.unwrap_or("_"), digest(&[&name]))
}

fn is_usable(name: &str) -> bool {
    let first = name.split('.').next().unwrap_or_default().trim_end();
    let is_port = ["com", "lpt"]
        .iter()
        .any(|port| first.strip_prefix(port).is_some_and(|number| number.parse::<u8>().is_ok()));
    let is_device = is_port || ["con", "prn", "aux", "nul"].contains(&first);
    !(is_device || first.is_empty() || name.starts_with([' ', '#']) || name.ends_with([' ', '.']))
}

/// Whether a file is a page, and not an editor's swap, lock or backup file.
pub(super) fn is_page(name: &str) -> bool {
    let is_markdown = name.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case("md"));
    is_markdown && !name.starts_with(['.', '~', '#'])
}
