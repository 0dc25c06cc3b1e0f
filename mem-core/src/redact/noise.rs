//! Tells generated characters from words, however the words are joined.

/// For each letter from a to z, those that often follow it in the English of programs.
#[rustfmt::skip]
const FOLLOWERS: [&str; 26] = [
    "abcdfgiklmnprstuvwxy", "aeilorsuy", "acehiklorstuy", "adegilorsuy", "abcdefgilmnopqrstvwxy",
    "aefilorstuy", "aeghilnorsu", "aeimortuy", "abcdefgklmnoprstvxz", "aeosu", "aeins",
    "adefilopstuvy", "abeilmopsuy", "acdefgiklnopstuvy", "abcdefgiklmnoprstuvwxy", "aehiloprstuy",
    "lu", "abcdegiklmnoprstuvy", "acehiklmnopqstuwy", "acehilmoprstuwy", "abcdefgilmnoprst", "aeio",
    "aehinors", "aceipt", "eilmnopst", "aeio",
];

/// Whether `text` reads as generated: many of its neighbouring characters are odd, and little of it
/// can be read as words, as most of a name like `useOAuth2Flow` can.
pub(super) fn is_noise(text: &str) -> bool {
    // The smaller the alphabet, the more that noise spells by chance.
    let (min_word, max_read_percent, min_odd_percent) =
        match (has_both_cases(text), has_digit(text)) {
            (true, _) => (3, 55, 35),
            (false, true) => (5, 60, 30),
            (false, false) => (6, 90, 15),
        };
    let is_counted = |pair: &&[u8]| {
        pair.iter().all(u8::is_ascii_alphanumeric)
            && !pair.iter().all(u8::is_ascii_digit)
            && pair[0] != pair[1]
    };
    let pairs = || text.as_bytes().windows(2).filter(is_counted);
    let odd = pairs().filter(|pair| !is_usual(pair[0], pair[1])).count();
    if odd < 3 || odd * 100 < pairs().count() * min_odd_percent {
        return false;
    }
    let is_mixed = has_both_cases(text);
    let reads_on = |a: &u8, b: &u8| is_usual(*a, *b) && !(is_mixed && b.is_ascii_uppercase());
    let words = text.as_bytes().chunk_by(reads_on).map(<[u8]>::len);
    let read: usize = words.filter(|&len| len >= min_word).sum();
    // A number counts as one character, or `Winter20240511` would be mostly unread.
    let length = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    read * 100 < length.filter(|piece| piece[0].is_ascii_alphanumeric()).count() * max_read_percent
}

fn is_usual(a: u8, b: u8) -> bool {
    a.is_ascii_alphabetic()
        && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
        && FOLLOWERS[usize::from(a.to_ascii_lowercase() - b'a')]
            .as_bytes()
            .contains(&b.to_ascii_lowercase())
}

pub(super) fn has_both_cases(text: &str) -> bool {
    text.bytes().any(|b| b.is_ascii_uppercase()) && text.bytes().any(|b| b.is_ascii_lowercase())
}

pub(super) fn has_digit(text: &str) -> bool {
    text.bytes().any(|b| b.is_ascii_digit())
}

pub(super) fn has_letter(text: &str) -> bool {
    text.bytes().any(|b| b.is_ascii_alphabetic())
}

/// Whether `text` has only hexadecimal digits and dashes, as commits and UUIDs do.
pub(super) fn is_hex(text: &str) -> bool {
    text.bytes().all(|b| b.is_ascii_hexdigit() || b == b'-')
}

/// Whether `text` is in the alphabet of two-factor seeds, in one case.
pub(super) fn is_base32(text: &str) -> bool {
    !has_both_cases(text)
        && text.bytes().all(|b| b.is_ascii_alphabetic() || matches!(b, b'2'..=b'7'))
}

pub(super) fn is_uuid(text: &str) -> bool {
    is_hex(text) && text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}
