//! The parts of a page whose list items are no memories: front matter, a table of contents,
//! comments and fenced code.

use super::escape::FENCES;

/// How editors comment lines out: as HTML, as Obsidian does, and as a link's definition.
const COMMENTS: [(&str, &str); 3] = [HTML, ("%%", "%%"), ("[//]: # (", ")")];
pub(super) const HTML: (&str, &str) = ("<!--", "-->");

/// A comment or a fenced block that starts a text.
pub(super) struct Aside<'a> {
    /// Its whole lines.
    pub(super) source: &'a str,
    pub(super) inside: &'a str,
}

/// Whether a line starts with a comment, and has nothing after that.
pub(super) fn opens_comment(content: &str) -> bool {
    let is_whole = |(first, rest): (&str, &str)| rest.is_empty() || first.rfind(HTML.0) != Some(0);
    COMMENTS.iter().any(|(open, _)| content.starts_with(open))
        && content.split_once(HTML.1).is_none_or(is_whole)
}

/// `None` unless it is closed at the end of a line. The marks of the items in it do not close it.
pub(super) fn comment(text: &str) -> Option<Aside<'_>> {
    let first = text.lines().next()?.trim();
    let (open, close) = *COMMENTS.iter().find(|(open, _)| first.starts_with(open))?;
    let mut depth = 0;
    let source = through(text, |line| {
        let [opened, closed] = [open, close].map(|sign| line.matches(sign).count() as isize);
        depth = if open == close { (depth + opened) % 2 } else { depth + opened - closed };
        depth <= 0
    })?;
    Some(Aside { source, inside: source.trim().strip_prefix(open)?.strip_suffix(close)?.trim() })
}

/// One that nothing closes but the mark of the item on its line, as a preview reads it.
pub(super) fn half_comment(line: &str) -> Option<Aside<'_>> {
    let inside = line.trim().strip_prefix(HTML.0)?.trim();
    (inside.contains(HTML.0) && inside.ends_with(HTML.1)).then_some(Aside { source: line, inside })
}

pub(super) fn is_fence(content: &str) -> bool {
    let opens = |fence: &&str| {
        let rest = content.trim_start_matches(|c| fence.contains(c));
        content.starts_with(fence) && !rest.contains(fence)
    };
    FENCES.iter().any(opens)
}

/// `None` unless a fence of its own sort and length closes it.
pub(super) fn fence(text: &str) -> Option<Aside<'_>> {
    let (first, rest) = text.split_once('\n')?;
    let sign = first.trim().chars().next()?;
    let length = first.trim().chars().take_while(|&c| c == sign).count();
    let closes = |line: &str| line.len() >= length && line.chars().all(|c| c == sign);
    let rest = through(rest, |line| closes(line.trim()))?;
    let inside = rest.trim_end().rsplit_once('\n').map_or("", |(inside, _)| inside);
    Some(Aside { source: &text[..first.len() + 1 + rest.len()], inside })
}

/// The YAML or TOML that starts `page`. While it is being typed, it ends at the first heading.
pub(super) fn front_matter(page: &str, has_mark: impl Fn(&str) -> bool) -> Option<&str> {
    let (first, rest) = page.trim_start().split_once('\n')?;
    let (rule, field) = (first.trim_end(), rest.lines().next()?.trim_end());
    let is_field = field.contains([':', '=']) && !field.starts_with(['-', '*', '+']);
    (["---", "+++"].contains(&rule) && (is_field || field == rule)).then_some(())?;
    let closed = through(rest, |line| [rule, "..."].contains(&line.trim_end()));
    let unclosed = || Some(&rest[..rest.find("\n#")?]).filter(|fields| !has_mark(fields));
    let fields = closed.filter(|fields| !has_mark(fields)).or_else(unclosed)?;
    Some(&page[..page.len() - rest.len() + fields.len()])
}

/// Whether an item's words only lead to a heading of this page.
pub(super) fn is_contents_entry(words: &str) -> bool {
    let target = words.strip_prefix('[').and_then(|link| link.strip_suffix(')')?.split_once("](#"));
    target.is_some_and(|(name, anchor)| !name.contains("](") && !anchor.contains([' ', ')']))
        || (words.starts_with("[[#") && words.find("]]") == Some(words.len() - 2))
}

/// The lines of `text` up to and including the first that `is_last`.
fn through(text: &str, mut is_last: impl FnMut(&str) -> bool) -> Option<&str> {
    let mut end = 0;
    text.split_inclusive('\n').find(|line| {
        end += line.len();
        is_last(line)
    })?;
    Some(&text[..end])
}
