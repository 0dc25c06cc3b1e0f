//! Finds the password in a pair of a user and a password.

use crate::language::words::secrets::USERS;
use crate::language::words::shapes::FOLDERS;
use crate::redact::Span;
use crate::redact::noise::{has_both_cases, has_letter, is_noise};
use crate::redact::shape::likeness::Likeness;
use crate::redact::value::{Secrecy, ValueText, prefix_while};

/// The second half of `admin / X`, `admin/X` or `admin:X`.
pub(super) fn login(text: &str, first: ValueText, least_for_usual_user: Secrecy) -> Option<Span> {
    let user = user_name(text, first);
    let after = &text[first.start + user.len()..];
    let rest = match after.trim_start_matches([' ', '`']).strip_prefix(['/', '／']) {
        Some(rest) => rest.trim_start_matches(' '),
        None => after.strip_prefix(':')?,
    };
    let password = ValueText::at(text, text.len() - rest.len())?;
    let least = match (USERS.has(user), after.starts_with(" / ")) {
        (true, _) => least_for_usual_user,
        (false, true) => Secrecy::Number,
        (false, false) => Secrecy::Strong,
    };
    let is_issue = after.starts_with('/')
        && !USERS.has(user)
        && password
            .text
            .split_once('#')
            .is_some_and(|(name, number)| !has_both_cases(name) && !has_letter(number));
    let is_role = USERS.has(password.text) && password.text != user;
    // In `user:password@host` the address rules find the password and keep the host.
    let has_host = password
        .text
        .rsplit_once('@')
        .is_some_and(|(_, host)| after.starts_with(':') || host.contains([':', '/']));
    let is_chosen = (after.starts_with('/')
        && Likeness::of(password.text) >= Some(Likeness::Possible))
        || (USERS.has(user)
            && after.starts_with(" / ")
            && Secrecy::of(password.text) == Secrecy::Name
            && is_noise(password.text));
    let is_secret = password.text.len() >= 4 && (Secrecy::of(password.text) >= least || is_chosen);
    (is_secret
        && (has_letter(user) || user.len() > 4)
        && !rest.starts_with("//")
        && !is_role
        && !FOLDERS.has(user)
        && !is_issue
        && !has_host)
        .then(|| password.span())
}

/// In "账号密码：admin / X" the first value is the user.
pub(super) fn starts_login(text: &str, value: ValueText) -> bool {
    let user = user_name(text, value);
    USERS.has(user) && text[value.start + user.len()..].trim_start().starts_with(['/', '／'])
}

fn user_name<'a>(text: &'a str, value: ValueText) -> &'a str {
    prefix_while(&text[value.start..], |c| c.is_ascii_alphanumeric() || "._-@".contains(c))
}
