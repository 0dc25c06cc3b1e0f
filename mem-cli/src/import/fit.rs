//! Making what another tool wrote fit the limits of a memory.

use std::path::Path;

use mem_core::{Memory, one_line};
use mem_store::Place;

/// A part is small enough to be injected whole.
const PART_CHARS: usize = 2_000;
/// Where a part may end, best first.
const CUTS: [&str; 6] = ["\n\n", "\n", "。", ". ", "，", " "];
const MAX_LABELS: usize = 64;
/// Leaves redaction room to lengthen a label.
const MAX_LABEL_CHARS: usize = 200;

/// Whether `text` is within the limit even if redaction doubles it.
pub(super) fn is_one_memory(text: &str) -> bool {
    text.chars().count() <= Memory::MAX_CHARS / 2
}

/// A redacted text as it is, or in parts if it has over `max_chars` characters.
pub(super) fn parts(text: &str, max_chars: usize) -> Vec<&str> {
    let mut rest = text.trim();
    let mut parts = Vec::new();
    let is_overlong = rest.chars().count() > max_chars;
    while let Some((end, _)) = rest.char_indices().nth(PART_CHARS).filter(|_| is_overlong) {
        let late_cut =
            |cut: &&str| Some(rest[..end].rfind(cut)? + cut.len()).filter(|&at| at > end / 2);
        let (part, next) = rest.split_at(CUTS.iter().find_map(late_cut).unwrap_or(end));
        parts.push(part.trim_end());
        rest = next.trim_start();
    }
    parts.push(rest);
    parts
}

/// The files that lie inside the project, relative to it. Without `place`, no absolute path does.
pub(super) fn files(files: &[String], place: Option<&Place>) -> Vec<String> {
    let inside = files.iter().filter_map(|file| {
        let file = one_line(file).replace('\\', "/");
        if mem_core::is_absolute(&file) {
            place?.relative(Path::new(&file))
        } else {
            file.split('/').all(|step| step != "..").then_some(file)
        }
    });
    labels(inside)
}

/// As many topics or files as a memory can hold.
pub(super) fn labels(labels: impl IntoIterator<Item = String>) -> Vec<String> {
    let fits = |label: &String| (1..=MAX_LABEL_CHARS).contains(&label.chars().count());
    labels.into_iter().filter(fits).take(MAX_LABELS).collect()
}
