//! What an error says, without what differs from one run to the next.

use std::collections::BTreeSet;

use super::cut::MORE;
use crate::language::word_count;
use crate::language::words::failures::{FAILED_TEST, FAULT_IN_CODE, NO_CAUSE, PASSED_TEST};
use crate::language::words::history::ERRORS;
use crate::memory::files::is_absolute;

/// Fewer distinct words, as in "lint failed", name no cause.
const MIN_WORDS: usize = 3;

/// The telling lines of one failed command.
#[derive(Debug)]
pub(super) struct Causes<'a> {
    /// Each line that names a cause, after its signature.
    pub(super) lines: Vec<(Vec<String>, &'a str)>,
    /// Whether a test failed or a place in the code is blamed, which is the ordinary course of work.
    pub(super) is_in_code: bool,
}

impl<'a> Causes<'a> {
    pub(super) fn read(error: &'a str) -> Self {
        let mut causes = Self { lines: Vec::new(), is_in_code: false };
        // Among so many errors, nothing tells what every run prints from what went wrong.
        if error.ends_with(MORE) || PASSED_TEST.is_part_of(error) {
            return causes;
        }
        for line in error.lines() {
            let lower = line.to_lowercase();
            let words = Vec::from_iter(lower.split_whitespace());
            let place = words.iter().take(3).position(|word| is_place(word));
            let is_test = FAILED_TEST.is_part_of(&lower) || line.starts_with("FAILED");
            causes.is_in_code |= is_test || place.is_some() || FAULT_IN_CODE.is_part_of(&lower);
            if is_test
                || is_tally(&words)
                || NO_CAUSE.is_part_of(&lower)
                || lower.starts_with("at ")
            {
                continue;
            }
            let signature = signature(&words[place.map_or(0, |at| at + 1)..]);
            let distinct =
                Vec::from_iter(BTreeSet::from_iter(signature.iter().map(String::as_str)));
            // A line with no word for a fault may only be the last that was printed.
            let least = if ERRORS.is_part_of(&lower) { MIN_WORDS } else { MIN_WORDS + 2 };
            if word_count(&distinct.join(" ")) >= least {
                causes.lines.push((signature, line));
            }
        }
        causes
    }

    pub(super) fn signatures(&self) -> Vec<Vec<String>> {
        self.lines.iter().map(|(signature, _)| signature.clone()).collect()
    }

    pub(super) fn line_with(&self, signature: &[String]) -> Option<&'a str> {
        self.lines.iter().find(|(own, _)| own == signature).map(|&(_, line)| line)
    }
}

/// The words of a message without its folders, times and counts, or the name of the task that printed it.
fn signature(words: &[&str]) -> Vec<String> {
    let label = words.iter().position(|word| matches!(*word, "error:" | "fatal:"));
    let words = &words[label.filter(|at| words.len() - at > MIN_WORDS + 1).unwrap_or(0)..];
    let (mut kept, mut before) = (Vec::new(), "");
    for word in words.iter().map(|word| word.trim_start_matches(['\'', '"', '`', '(', '['])) {
        let is_path = is_absolute(word);
        let is_time =
            word.starts_with(|c: char| c.is_ascii_digit()) && word.matches(':').count() > 1;
        let is_where = is_path && matches!(before, "from" | "at" | "in");
        if !is_time && !is_where && !matches!(before, "line" | "pid" | "process") {
            let name = word.rsplit(['/', '\\']).next().filter(|_| is_path).unwrap_or(word);
            let parts = name.split(|c: char| !c.is_alphanumeric());
            kept.extend(parts.filter(|part| is_stable(part)).map(str::to_owned));
        }
        before = word;
    }
    kept
}

/// A number of three to five digits is a port or a status, and tells two errors apart.
fn is_stable(word: &str) -> bool {
    match word.bytes().filter(u8::is_ascii_digit).count() {
        0 => !word.is_empty(),
        digits if digits == word.len() => (3..=5).contains(&digits),
        _ => word.len() < 7 && !word.starts_with(|c: char| c.is_ascii_digit()),
    }
}

/// Whether the line counts failures, as "2 errors" and "Failed: 1" do.
fn is_tally(words: &[&str]) -> bool {
    let is_count = |word: &str| word.len() < 3 && word.parse::<u8>().is_ok();
    let is_fault = |word: &str| ["fail", "error", "problem"].iter().any(|it| word.contains(it));
    words.windows(2).any(|pair| is_count(pair[0]) && is_fault(pair[1]))
        || matches!(words, [.., label, count] if is_fault(label) && is_count(count))
}

/// `cart.go:12:3:`, `cart.ts(12,3):`, or `12:3` under a file's name.
pub(super) fn is_place(word: &str) -> bool {
    let Some((file, position)) = word.split_once([':', '(']) else { return false };
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let mut numbers = position.trim_end_matches([':', ')']).split([':', ',']);
    match file.rsplit_once('.') {
        Some((_, ending)) => ending.starts_with(char::is_alphabetic) && numbers.all(is_number),
        None => is_number(file) && is_number(position),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn signature(error: &str) -> Option<Vec<String>> {
        Causes::read(error).lines.into_iter().next().map(|(signature, _)| signature)
    }

    #[test]
    fn one_error_is_known_again_in_another_place_and_time() {
        for (one, other) in [
            ("bash: line 1: zig: command not found", "/bin/bash: line 204: zig: command not found"),
            (
                "error: Cannot find module 'left-pad' from '/a/cart.ts'",
                "web test: error: Cannot find module 'left-pad' from '/b/c/till.ts'",
            ),
            (
                r"error: Cannot find module 'left-pad' from 'C:\a\cart.ts'",
                "error: Cannot find module 'left-pad' from 'D:/b/c/till.ts'",
            ),
            (
                "09:01:02.345 cannot lock 3fa9c01e after 12ms",
                "17:40:00.001 cannot lock be77d0a2 after 9ms",
            ),
            (
                "a.go:3:1: file is not properly formatted",
                "b/c.go:410:1: file is not properly formatted",
            ),
            ("错误：无法连接数据库 (3 次)", "错误：无法连接数据库 (12 次)"),
        ] {
            assert!(signature(one).is_some(), "{one}");
            assert_eq!(signature(one), signature(other));
        }
    }

    #[test]
    fn another_name_or_port_is_another_error() {
        for (one, other) in [
            ("error: Cannot find module 'left-pad'", "error: Cannot find module 'zod'"),
            (
                "Error: connect ECONNREFUSED 127.0.0.1:5432",
                "Error: connect ECONNREFUSED 127.0.0.1:6379",
            ),
            ("cannot open '/a/key.pem' to read", "cannot open '/a/shop.db' to read"),
        ] {
            assert_ne!(signature(one), signature(other));
        }
    }

    #[test]
    fn a_failed_test_and_a_bare_failure_name_no_cause() {
        for error in [
            "FAILED tests/test_cart.py::test_total - AssertionError: 3 != 4",
            "--- FAIL: TestCartTotal (0.01s)\nFAIL\tshop/cart\t0.2s",
            "error: script \"lint\" exited with code 1",
            "INVALID COUPON CODES\n✓ rejects an empty one with an error",
            "@shop/cart test: 1 fail",
            "lint failed",
            "",
        ] {
            assert_eq!(signature(error), None, "{error}");
        }
    }
}
