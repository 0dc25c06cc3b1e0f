//! The YAML at the top of a file. It is read line by line, as real files often are not valid YAML.

use mem_core::language::clip;

/// A value has to fit in a memory.
const MAX_VALUE_SIZE: usize = 4_000;

/// Each key with its values, at whatever depth it stands.
#[derive(Default)]
pub(in crate::import) struct FrontMatter<'a>(Vec<(&'a str, Vec<&'a str>)>);

impl<'a> FrontMatter<'a> {
    /// The front matter of `text`, which may be empty, and what follows it.
    pub(in crate::import) fn split(text: &'a str) -> (Self, &'a str) {
        Self::parse(text.trim_start()).unwrap_or((Self::default(), text))
    }

    fn parse(text: &'a str) -> Option<(Self, &'a str)> {
        let mut lines = text.split_inclusive('\n');
        // People leave out the lines around a lone `applyTo`.
        if let Some((globs, body)) =
            text.strip_prefix("applyTo:").and_then(|it| it.split_once('\n'))
        {
            return Some((Self(vec![("applyTo", vec![globs.trim()])]), body));
        }
        let mut read = lines.next().filter(|line| line.trim() == "---")?.len();
        let mut entries: Vec<(&str, Vec<&str>)> = Vec::new();
        for line in lines {
            read += line.len();
            let line = line.trim();
            let is_key = |key: &str| key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
            if line == "---" {
                // A heading between two rules is not a comment.
                return (!entries.is_empty()).then(|| (Self(entries), &text[read..]));
            } else if let Some((key, value)) = line.split_once(':').filter(|(key, _)| is_key(key)) {
                let is_block = matches!(value.trim(), "" | ">" | ">-" | "|" | "|-");
                entries.push((key, Vec::from_iter((!is_block).then(|| value.trim()))));
            } else if !line.is_empty() && !line.starts_with('#') {
                entries.last_mut()?.1.push(line.strip_prefix("- ").unwrap_or(line));
            }
        }
        None
    }

    /// The value on one line, unless it is empty.
    pub(in crate::import) fn get(&self, key: &str) -> Option<String> {
        let lines = &self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(key))?.1;
        Some(clip(unquote(&lines.join(" ")), MAX_VALUE_SIZE)).filter(|value| !value.is_empty())
    }

    pub(in crate::import) fn is_set(&self, key: &str) -> bool {
        self.get(key).as_deref() == Some("true")
    }

    /// Each key with its value, as a line.
    pub(super) fn lines(&self) -> impl Iterator<Item = String> {
        let line =
            |key: &str| Some(format!("{}: {}", key.replace(['_', '-'], " "), self.get(key)?));
        self.0.iter().filter_map(move |(key, _)| line(key))
    }

    /// A list in any of its spellings: a line for each, `[a, b]`, or `a, b`.
    pub(super) fn list(&self, key: &str) -> Vec<String> {
        let mut in_braces = false;
        let mut entries = Vec::new();
        for value in self.values(key) {
            let value =
                value.strip_prefix('[').and_then(|list| list.strip_suffix(']')).unwrap_or(value);
            let listed = value.split(|c| {
                in_braces = c == '{' || (in_braces && c != '}');
                c == ',' && !in_braces
            });
            entries.extend(listed.map(|entry| entry.trim_matches([' ', '"', '\'']).to_owned()));
        }
        entries.retain(|entry| !entry.is_empty());
        entries
    }

    fn values(&self, key: &str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(name, _)| *name == key).flat_map(|(_, all)| all.iter().copied())
    }
}

fn unquote(value: &str) -> &str {
    let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(value)
}
