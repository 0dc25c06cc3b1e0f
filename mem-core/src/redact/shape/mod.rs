//! Finds secrets that no label announces, by their shape and by what the sentence is about.
//!
//! Each rule tests the shape first, so that the word lists are read for few of a text's words.

pub(super) mod address;
pub(super) mod grouped;
pub(super) mod likeness;
pub(super) mod password;
pub(super) mod surroundings;
pub(super) mod token;

use super::Span;

/// The longest stretches of ASCII characters that all pass.
pub(super) fn runs(text: &str, passes: impl Fn(char) -> bool) -> impl Iterator<Item = Span> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let passes = move |byte: u8| byte.is_ascii() && passes(byte.into());
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|&b| passes(b))?;
        at = start + bytes[start..].iter().take_while(|&&b| passes(b)).count();
        Some(start..at)
    })
}
