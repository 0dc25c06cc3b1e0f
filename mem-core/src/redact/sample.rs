//! Checks a rule against the two samples in its row.
//!
//! In a sample, `‹…›` marks the secret, and `{N}` stands for N random letters and digits, so that
//! no source file holds anything that a secret scanner would take for a real token.

use super::{Finder, MARKER, Redactor, mask};

const FILLER: &str = "q7Zk2Vx9LmB4tR8wYc3HnD6sJf5Gp1Ae0Ku";

/// `find` takes exactly the marked part of `hit`, and no rule at all changes `miss`.
pub(super) fn check(find: Finder, [hit, miss]: [&str; 2]) {
    let (before, rest) = hit.split_once('‹').expect("a marked secret");
    let (_, after) = rest.split_once('›').expect("a marked secret");
    let text = expand(&hit.replace(['‹', '›'], ""));
    assert_eq!(mask(&text, find(&text)), Some(format!("{before}{MARKER}{after}")), "{hit}");

    let harmless = expand(miss);
    assert_eq!(Redactor::default().redact(&harmless), harmless);
}

fn expand(sample: &str) -> String {
    (1..100).fold(sample.to_owned(), |text, len| {
        text.replace(&format!("{{{len}}}"), &FILLER.chars().cycle().take(len).collect::<String>())
    })
}
