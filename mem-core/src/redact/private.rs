//! Finds what the writer wrapped in `<private>` tags.

use super::Span;
use super::value::first_bytes;

const NAME: &str = "private";
/// Room for a tag's attributes.
const MAX_TAG_BYTES: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Tag {
    Open,
    /// `<private nda>`, which is a placeholder like `<private key>` unless something closes it.
    Doubtful,
    Close,
}

/// The text without its private parts, or `None` if it has none.
pub(super) fn remove(text: &str) -> Option<String> {
    let parts = parts(text);
    let (mut public, mut from) = (String::new(), 0);
    for part in &parts {
        public.push_str(&text[from..part.start]);
        from = part.end;
    }
    (!parts.is_empty()).then(|| public + &text[from..])
}

/// The outermost private parts, with their tags. An unclosed one runs to the end.
pub(super) fn parts(text: &str) -> Vec<Span> {
    let tags = Vec::from_iter(tags(text));
    let last_close = tags.iter().rposition(|(tag, _)| *tag == Tag::Close).unwrap_or(0);
    let (mut parts, mut depth) = (Vec::<Span>::new(), 0_usize);
    for (index, (tag, span)) in tags.into_iter().enumerate() {
        match (tag, depth) {
            (Tag::Doubtful, _) if depth > 0 || index >= last_close => {}
            (Tag::Open | Tag::Doubtful, _) => {
                parts.extend((depth == 0).then_some(span.start..text.len()));
                depth += 1;
            }
            (Tag::Close, 0) => {}
            (Tag::Close, _) => {
                depth -= 1;
                if let Some(part) = parts.last_mut().filter(|_| depth == 0) {
                    part.end = span.end;
                }
            }
        }
    }
    parts
}

/// How many private parts are open after `line`, if `depth` were before it.
#[doc(hidden)]
pub fn private_depth(depth: usize, line: &str) -> usize {
    tags(line).fold(depth, |depth, (tag, _)| match tag {
        Tag::Open => depth + 1,
        Tag::Doubtful => depth,
        Tag::Close => depth.saturating_sub(1),
    })
}

fn tags(text: &str) -> impl Iterator<Item = (Tag, Span)> {
    text.match_indices('<').filter_map(|(at, _)| {
        let rest = first_bytes(&text[at + 1..], MAX_TAG_BYTES);
        let opened = rest.trim_start();
        let name = opened.strip_prefix('/').map_or(opened, str::trim_start);
        name.get(..NAME.len()).filter(|name| name.eq_ignore_ascii_case(NAME))?;
        let (attributes, after) = name[NAME.len()..].split_once('>')?;
        let is_tag = attributes.chars().next().is_none_or(|c| c.is_whitespace() || c == '=')
            && !attributes.contains('<');
        let tag = match attributes.trim() {
            _ if opened.starts_with('/') => Tag::Close,
            words if words.is_empty() || words.contains('=') => Tag::Open,
            _ => Tag::Doubtful,
        };
        is_tag.then_some((tag, at..at + 1 + rest.len() - after.len()))
    })
}
