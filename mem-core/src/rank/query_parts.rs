//! Which parts of a long query are searched for.

use crate::language::words::recall::FAILURES;
use crate::language::{PASSAGE, head, is_prose, sentences, tail};

/// A query up to this size is embedded whole.
const WHOLE_QUERY: usize = 600;
/// The size to which a line of a paste is cut. Logs and code take many tokens for their length.
const PASTED_LINE: usize = 160;

/// A short query whole. Of a long one, what was typed at either end, and the last failure in the
/// paste between. Time and noise then stay the same however much was pasted.
pub(crate) fn query_parts(query: &str) -> Vec<&str> {
    let query = query.trim();
    let mut parts = if head(query, WHOLE_QUERY).len() == query.len() {
        vec![query]
    } else {
        let failure = query.lines().rfind(|line| FAILURES.is_part_of(line));
        let failure = failure.map(|line| head(line.trim(), PASTED_LINE));
        opening(query).into_iter().chain(closing(query)).chain(failure).map(str::trim).collect()
    };
    let mut seen = std::collections::HashSet::new();
    parts.retain(|part| !part.is_empty() && seen.insert(*part));
    parts
}

/// The typed lines at the start. If they run on, their first sentence too, which may be all that was typed.
fn opening(query: &str) -> Vec<&str> {
    let window = head(query, PASSAGE);
    let lines = || window.split_inclusive('\n');
    let sentence = || head(sentences(window).next().unwrap_or(window), PASTED_LINE);
    match lines().take_while(|line| is_prose(line)).map(str::len).sum() {
        0 => vec![sentence()],
        all if all == window.len() => vec![sentence(), window],
        typed => vec![&window[..typed]],
    }
}

/// The same for the end.
fn closing(query: &str) -> Vec<&str> {
    let window = tail(query, PASSAGE);
    let lines = || window.split_inclusive('\n').rev();
    let sentence = || tail(sentences(window).last().unwrap_or(window), PASTED_LINE);
    match lines().take_while(|line| is_prose(line)).map(str::len).sum() {
        0 => vec![sentence()],
        all if all == window.len() => vec![window, sentence()],
        typed => vec![&window[window.len() - typed..]],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = "2026-03-02T09:00:01Z INFO GET /v1/items 200 in 12ms\n";

    #[test]
    fn a_short_query_is_whole_and_an_empty_one_has_no_part() {
        assert_eq!(query_parts(" Why?\nIt ran before. "), ["Why?\nIt ran before."]);
        assert!(query_parts(" \n").is_empty());
    }

    #[test]
    fn what_was_typed_is_kept_apart_from_the_paste() {
        let (before, after) = ("Deploys hang. It began today.\nSee this:", "怎么回滚？要快。");
        let log = LINE.repeat(1_000);
        let query = format!("{before}\n{log}OSError: disk full\n{log}{after}");
        assert_eq!(query_parts(&query), [before, after, "OSError: disk full"]);
    }

    #[test]
    fn a_question_on_the_same_line_as_the_paste_is_found() {
        for filler in ["lorem ipsum dolor ", "0x1f=[3] "] {
            let query = format!("Why is it slow? {}. How do I roll back?", filler.repeat(1_000));
            let parts = query_parts(&query);
            assert!(parts.contains(&"Why is it slow?") && parts.contains(&"How do I roll back?"));
        }
    }

    #[test]
    fn the_parts_of_a_huge_query_are_small() {
        for unit in [LINE, "字", "word ", "Error ", "\u{1F600}"] {
            let query = unit.repeat(50_000);
            let size: usize = query_parts(&query).iter().map(|part| part.chars().count()).sum();
            assert!((1..=2 * PASSAGE + 3 * PASTED_LINE).contains(&size), "{unit}");
        }
    }
}
