//! Finds private keys in PEM armour, whole or cut off, on many lines or on one.

use super::Span;
use super::value::{first_bytes, prefix_while};

const BEGIN: &str = "BEGIN ";
const END: &str = "END ";
const KIND: &str = "PRIVATE KEY";
/// Room for the longest title, `SSH2 ENCRYPTED PRIVATE KEY`.
const TITLE_BYTES: usize = 32;
/// The fields that may stand between the title and the key.
const FIELDS: [&str; 4] = ["Proc-Type:", "DEK-Info:", "Version:", "Comment:"];
/// Base64 this long is not a word of the sentence that follows a cut-off key.
const MIN_LINE: usize = 16;

pub(super) fn find(text: &str) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for (at, _) in text.match_indices(BEGIN) {
        if spans.last().is_some_and(|last| at < last.end) {
            continue;
        }
        let Some(title) = title_len(&text[at..]) else { continue };
        let body = body_len(&text[at + title..]);
        // A title with no key after it is someone describing the format.
        if body > 0 {
            spans.push(text[..at].trim_end_matches('-').len()..at + title + body);
        }
    }
    spans
}

/// The certificates and public keys, whose base64 is no secret.
pub(super) fn public_blocks(text: &str) -> Vec<Span> {
    let is_public = |block: &&str| {
        let title = prefix_while(block, |c| c != '-');
        title.contains("PUBLIC") || title.contains("CERTIFICATE")
    };
    let blocks = text.split("-----BEGIN ").skip(1).filter(is_public);
    let spans = blocks.filter_map(|block| {
        let start = block.as_ptr().addr() - text.as_ptr().addr();
        Some(start..start + block.find("-----END ")?)
    });
    spans.collect()
}

/// The length of the `BEGIN … PRIVATE KEY-----` or `END …` line that starts the text.
fn title_len(text: &str) -> Option<usize> {
    let words = prefix_while(first_bytes(text, BEGIN.len() + TITLE_BYTES), |c| {
        c.is_ascii_alphanumeric() || c == ' '
    });
    let kind_end = words.find(KIND)? + KIND.len();
    let rest = &text[kind_end..];
    let rest = rest.strip_prefix(" BLOCK").unwrap_or(rest);
    let rest = rest.strip_prefix(" --").unwrap_or(rest).trim_start_matches('-');
    Some(text.len() - rest.len())
}

/// How far the key reaches: to its closing line, or else to the last thing that reads as base64.
fn body_len(text: &str) -> usize {
    let (mut rest, mut len) = (text, 0);
    // Short pieces count only once a long one or the closing line follows; prose has neither.
    let mut short_pieces = 0;
    while short_pieces < 3 {
        let piece_start =
            rest.trim_start_matches(|c: char| c.is_whitespace() || "-.…\"',>".contains(c));
        let on_new_line = rest[..rest.len() - piece_start.len()].contains('\n');
        rest = piece_start;
        if let Some(title) = rest.starts_with(END).then(|| title_len(rest)).flatten() {
            return text.len() - rest.len() + title;
        }
        if let Some(after) = rest.strip_prefix("\\n").or_else(|| rest.strip_prefix("\\r")) {
            rest = after;
        } else if FIELDS.iter().any(|field| rest.starts_with(field)) {
            let field = prefix_while(first_bytes(rest, 80), |c| c != '\n' && c != '\\');
            rest = &rest[field.len()..];
            len = text.len() - rest.len();
        } else {
            let piece = prefix_while(rest, |c| c.is_ascii_alphanumeric() || "+/=".contains(c));
            rest = &rest[piece.len()..];
            let is_word = piece.chars().skip(1).all(|c| c.is_ascii_lowercase());
            if piece.len() >= MIN_LINE
                || (!is_word && short_pieces == 0 && (on_new_line || piece.len() >= MIN_LINE / 2))
            {
                (len, short_pieces) = (text.len() - rest.len(), 0);
            } else {
                short_pieces += 1;
            }
        }
    }
    len
}
