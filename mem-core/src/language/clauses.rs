//! Where the clauses of a sentence begin.

use super::words::syntax::{CONJUNCTIONS, DASHES};
use super::{is_han, unquoted};

/// Later clauses count as one, which keeps the work on a sentence linear in its length.
const MAX_CLAUSES: usize = 16;

/// Where each clause of `sentence` begins, the first at 0.
pub(crate) fn clause_starts(sentence: &str) -> Vec<usize> {
    let mut starts = vec![0];
    for (at, c) in unquoted(sentence) {
        let rest = sentence[at + c.len_utf8()..].trim_start();
        let chinese_gap = || rest.starts_with(is_han) && sentence[..at].ends_with(is_han);
        let breaks = match c {
            ' ' => CONJUNCTIONS.opens(rest) || chinese_gap() || sentence[..at].ends_with(" -"),
            '(' | '（' => true,
            _ => is_pause(c) && is_punctuation(sentence, at, c),
        };
        if breaks && !rest.is_empty() {
            starts.push(sentence.len() - rest.len());
        }
    }
    starts.dedup();
    starts.truncate(MAX_CLAUSES);
    starts
}

/// Whether `c` separates two clauses.
pub(crate) fn is_pause(c: char) -> bool {
    matches!(c, ',' | ';' | ':' | '，' | '；' | '：' | '—' | '–')
}

/// Whether the `mark` at `at` punctuates. In ASCII it may also be inside a path, a number or a URL,
/// where no space or Chinese follows it.
pub(crate) fn is_punctuation(text: &str, at: usize, mark: char) -> bool {
    !mark.is_ascii()
        || text[at + 1..].chars().next().is_none_or(|next| next.is_whitespace() || is_han(next))
        || (mark != '.' && text[..at].ends_with(is_han))
}

/// `text` without the punctuation that joined it to its neighbours.
pub(crate) fn trim(text: &str) -> &str {
    let is_loose = |c: char| {
        c.is_whitespace() || is_pause(c) || matches!(c, '。' | '！' | '？' | '、' | '…' | '～')
    };
    let text = DASHES.skip(text.trim_start_matches(is_loose));
    let text = text.trim_end_matches(|c| is_loose(c) || matches!(c, '!' | '?' | '(' | '（'));
    // A dot that ends no word belongs to a command, as in `go test ./...`.
    let bare = text.trim_end_matches('.');
    let text = if bare.ends_with([' ', '/']) { text } else { bare };
    text.strip_suffix(" -").or(text.strip_suffix(" --")).unwrap_or(text)
}
