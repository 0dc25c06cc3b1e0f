//! Removes what the writer wrapped in `<private>` tags.

const OPEN: &str = "<private>";
const CLOSE: &str = "</private>";

/// The text without its private parts, or `None` if it has none. An unclosed part runs to the end.
pub(super) fn remove(text: &str) -> Option<String> {
    let lower = text.to_ascii_lowercase();
    if !lower.contains(OPEN) {
        return None;
    }
    let mut public = String::new();
    let (mut from, mut depth) = (0, 0_usize);
    for (at, _) in lower.match_indices('<') {
        if lower[at..].starts_with(OPEN) {
            if depth == 0 {
                public.push_str(&text[from..at]);
            }
            depth += 1;
        } else if depth > 0 && lower[at..].starts_with(CLOSE) {
            depth -= 1;
            from = at + CLOSE.len();
        }
    }
    if depth == 0 {
        public.push_str(&text[from..]);
    }
    Some(public)
}
