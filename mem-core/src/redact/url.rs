//! Finds the password in `user:password@host`, and leaves the user, the host and the path.

use super::Span;
use super::noise::has_both_cases;
use super::reference::{is_placeholder, is_technical};
use super::shape::likeness::Likeness;
use super::shape::token::names_record;
use super::value::{Secrecy, is_value_char, prefix_while};
use crate::language::words::secrets::{STAND_INS, USERS};

pub(super) fn find(text: &str) -> Vec<Span> {
    if !text.contains('@') {
        return Vec::new();
    }
    let (mut spans, mut at) = (Vec::new(), 0);
    while let Some(gap) = text[at..].find(is_value_char) {
        at += gap;
        let mut word = prefix_while(&text[at..], is_value_char);
        if word.contains("://") && !word.contains('@') {
            // The password may hold Chinese characters, which otherwise end a word.
            word = prefix_while(&text[at..], |c| is_value_char(c) || c.is_alphabetic());
        }
        for (index, piece) in word.split("://").enumerate() {
            let found = if index == 0 { without_scheme(piece) } else { after_scheme(piece) };
            spans.extend(found.map(|span| at + span.start..at + span.end));
            at += piece.len() + "://".len();
        }
        at -= "://".len();
    }
    spans
}

fn after_scheme(address: &str) -> Option<Span> {
    // People paste passwords unescaped, so the last `@` before any query is the one that counts.
    let first = address.find('@')?;
    let query =
        address[first..].find('?').map(|at| first + at).filter(|&at| address[at..].contains('='));
    let end = address[..query.unwrap_or(address.len())].rfind('@')?;
    let Some((user, password)) = address[..end].split_once(':') else {
        let is_token =
            !address[..end].contains('/') && Secrecy::of(&address[..end]) == Secrecy::Random;
        return is_token.then_some(0..end);
    };
    let after_digits = password.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_port = after_digits.len() < password.len()
        && after_digits.starts_with(|c| "/?,".contains(c) || !is_value_char(c));
    let is_secret = user.is_ascii()
        && !user.contains(['/', '['])
        && !is_port
        && !is_placeholder(password)
        && !STAND_INS.has(password);
    is_secret.then_some(user.len() + 1..end)
}

/// Go's `user:password@tcp(host)`, Oracle's `user/password@host` and the like.
fn without_scheme(word: &str) -> Option<Span> {
    let (login, host) = word.rsplit_once('@')?;
    let start = login.rfind("thin:").map_or(0, |at| at + "thin:".len());
    let colon = start + login[start..].find([':', '/'])?;
    let user = login[..colon].rsplit(|c: char| !c.is_ascii_alphanumeric()).next()?;
    let password = &login[colon + 1..];
    let is_login = start > 0 || host.starts_with("tcp(") || USERS.has(user);
    let is_server =
        login[colon..].starts_with(':') && !host.starts_with("sha") && host.contains(':');
    // After `owner/package@` comes a version or a branch, and after `to:ann@` a domain.
    let is_machine = host.starts_with("//")
        || prefix_while(host, |c| c.is_ascii_digit() || c == '.').matches('.').count() == 3
        || (login[colon..].starts_with('/')
            && !host.contains('.')
            && !host.starts_with("sha")
            && !is_technical(host)
            && !names_record(host)
            && (host.contains(':') || has_both_cases(password)));
    let is_secret = match Secrecy::of(password) {
        // The colon is one of JSON's, and the `@` belongs to a mail address.
        _ if password.contains('"') => false,
        Secrecy::Reference => false,
        _ if is_machine && Likeness::of(password) >= Some(Likeness::Joined) => true,
        secrecy => is_login || (is_server && secrecy >= Secrecy::Mixed),
    };
    is_secret.then_some(colon + 1..login.len())
}
