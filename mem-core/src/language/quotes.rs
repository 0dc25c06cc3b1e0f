//! What a text says outside its quotation marks.

/// The characters of `text` that are outside quotation marks and backticks.
pub(crate) fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut awaited = None;
    text.char_indices().filter(move |&(at, c)| {
        let after_word = || text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
        let before_word =
            || text[at + c.len_utf8()..].starts_with(|c: char| c.is_ascii_alphanumeric());
        if let Some(end) = awaited {
            if c == end && !(after_word() && before_word()) {
                awaited = None;
            }
            return false;
        }
        // After a letter or digit, a straight mark is an apostrophe or inches.
        awaited = closing_quote(c).filter(|_| !(matches!(c, '\'' | '"') && after_word()));
        awaited.is_none()
    })
}

/// `text` without what it quotes.
pub(crate) fn without_quotations(text: &str) -> String {
    unquoted(text).map(|(_, c)| c).collect()
}

/// The mark that closes the quotation which `opener` opens.
pub(crate) fn closing_quote(opener: char) -> Option<char> {
    match opener {
        '"' | '\'' | '`' => Some(opener),
        '“' => Some('”'),
        '‘' => Some('’'),
        '「' => Some('」'),
        '『' => Some('』'),
        _ => None,
    }
}
