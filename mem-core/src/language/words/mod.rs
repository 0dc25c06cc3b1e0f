//! The word lists. The build script makes a module of each TOML file in this folder, and a constant
//! of each list in it. `README.md` here says how to add a phrase.

#[cfg(test)]
mod tests;

include!(concat!(env!("OUT_DIR"), "/words.rs"));

/// Words that mean the same, by which two statements are compared.
pub(crate) const SYNONYMS: &str = include_str!("synonyms.txt");
/// Well-known tools, by the job for which they compete.
pub(crate) const TOOLS: &str = include_str!("tools.txt");
/// The English keywords for Chinese developer terms.
pub(super) const TRANSLATIONS: &str = include_str!("translations.txt");

/// The lines of a table, without comments and blank lines.
pub(crate) fn rows(table: &'static str) -> impl Iterator<Item = &'static str> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}
