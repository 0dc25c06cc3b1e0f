//! Decides which of the values after a label is the secret that it announces.

use super::link::Link;
use super::phrase::{MIN_PASSPHRASE, passphrase, recovery_phrase, saying};
use super::table::Class;
use crate::redact::number::{self, is_amount};
use crate::redact::value::{Look, Value, is_random, is_value_char, run};
use crate::redact::vocabulary::{ATTRIBUTES, USERS, is_descriptive, lists};
use crate::redact::{MARKER, Span};

const SCHEMES: &str = "basic bearer token bot apikey key negotiate ntlm digest";
const COOKIE_ATTRIBUTES: &str = "path domain expires max-age samesite";
/// A personal number with no connector stands at most this many words after its label.
const NUMBER_REACH: usize = 3;

pub(super) fn secrets(class: Class, text: &str, candidates: &[(Link, Value)]) -> Vec<Span> {
    let Some(&(first_link, first)) = candidates.first() else { return Vec::new() };
    match class {
        Class::Cookie if first.text.trim_end_matches('=').contains('=') => {
            return cookies(text, first.start);
        }
        Class::Authorization => {
            let has_scheme = first_link >= Link::Stated && lists(SCHEMES, first.text);
            let credentials = candidates.get(usize::from(has_scheme));
            return credentials.and_then(|&(_, value)| authorization(value)).into_iter().collect();
        }
        _ => {}
    }
    // Once the secret is a marker the label is spent, or each pass would take one more word.
    let open = candidates.iter().take_while(|(_, value)| !value.text.contains(MARKER));
    let mut secrets: Vec<Span> = Vec::new();
    for (index, &(link, value)) in open.enumerate() {
        let is_firm = link >= Link::Adjacent;
        let is_within = |words| link == Link::Near && index < words;
        let is_listed =
            secrets.last().is_some_and(|last| text.get(last.end..value.start) == Some(", "));
        secrets.extend(match class {
            Class::Code(min) if is_firm || is_within(1) || is_listed => code(text, value, min),
            Class::Number(min) if is_firm || is_within(NUMBER_REACH) => {
                personal_number(text, value, min)
            }
            Class::Code(_) | Class::Number(_) => None,
            Class::Login => login(text, value, Look::Word),
            Class::User => login(text, value, Look::Number),
            Class::Password => password(text, link, value),
            Class::Phrase => phrase(text, link, value),
            _ => single(class, text, link, value),
        });
        // Passwords come in pairs, the old and the new, and backup codes in lists.
        if !secrets.is_empty() && !matches!(class, Class::Password | Class::Code(_)) {
            break;
        }
    }
    secrets
}

fn password(text: &str, link: Link, value: Value) -> Option<Span> {
    if starts_login(text, value) {
        return login(text, value, Look::Word);
    }
    let words = passphrase(text, value, MIN_PASSPHRASE + 1).filter(|_| link >= Link::Stated);
    words.or_else(|| single(Class::Password, text, link, value))
}

fn phrase(text: &str, link: Link, first: Value) -> Option<Span> {
    recovery_phrase(text, first).or_else(|| {
        let words = passphrase(text, first, MIN_PASSPHRASE).or_else(|| saying(text, first));
        words.filter(|_| link >= Link::Stated)
    })
}

/// Whether a value of this look, linked this firmly, is a secret whatever follows it.
pub(super) fn fits(class: Class, link: Link, value: &str) -> bool {
    let is_hex = value.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    let is_uuid = is_hex && value.contains('-');
    let (least, min_len) = match (class, link) {
        // Without a firm link these are commits and identifiers.
        (_, Link::Aside) if is_hex => return false,
        (_, Link::Near) if is_uuid => return false,
        (Class::Password, Link::Assigned) => (Look::Word, 3),
        (Class::Password, Link::Stated) => (Look::Number, 4),
        (Class::Password, Link::Adjacent) => (Look::Number, 6),
        (Class::Password, Link::Near | Link::Aside) if is_word_and_digits(value) => {
            (Look::Mixed, 7)
        }
        (Class::Password, Link::Near | Link::Aside) => (Look::Strong, 8),
        (Class::Key, Link::Assigned) => (Look::Word, 8),
        (Class::Key, Link::Stated) if value.len() >= 16 => (Look::Word, 16),
        (Class::Key, Link::Stated) => (Look::Number, 8),
        (Class::Key, Link::Adjacent) if !value.contains(['-', '_']) => (Look::Mixed, 8),
        (Class::Key, Link::Adjacent) => (Look::Strong, 8),
        (Class::Key, Link::Near | Link::Aside) => (Look::Random, 0),
        (Class::Abbreviation, Link::Stated | Link::Assigned) => (Look::Mixed, 6),
        (Class::Abbreviation, Link::Adjacent) => (Look::Strong, 8),
        (Class::Ambiguous, Link::Assigned) if is_random(value) => (Look::Mixed, 10),
        (_, Link::Near | Link::Aside) => return false,
        _ => (Look::Random, 0),
    };
    value.len() >= min_len && Look::of(value) >= least
}

/// `tiger123`. Products and hosts are numbered with fewer digits, or after a dash.
fn is_word_and_digits(value: &str) -> bool {
    let digits = value.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    digits.len() >= 3 && digits.chars().all(|c| c.is_ascii_digit())
}

fn single(class: Class, text: &str, link: Link, value: Value) -> Option<Span> {
    let (look, after) = (Look::of(value.text), &text[value.end()..]);
    if look == Look::Reference || (!value.text.contains(char::is_alphabetic) && is_amount(after)) {
        return None;
    }
    // Code writes `token = other_name`; a file of settings leaves the spaces out.
    let is_setting = link == Link::Assigned && !text[..value.start].ends_with("= ");
    // Backticks hold the name of something as often as a value.
    let is_literal = value.closing_quote(text).is_some_and(|quote| quote != '`');
    let is_secret = fits(class, link, value.text)
        || match class {
            Class::Password => {
                is_setting
                    || (is_literal && link >= Link::Adjacent)
                    || (is_introduced(&text[..value.start], link)
                        && is_plain_password(value, after))
            }
            Class::Key => {
                (is_setting || (is_literal && link >= Link::Stated)) && value.text.len() >= 12
            }
            _ => false,
        };
    is_secret.then(|| value.span())
}

/// Whether what stands before a plain word presents it as the password. 用 names tools as often.
fn is_introduced(before: &str, link: Link) -> bool {
    let before = before.trim_end();
    match link {
        Link::Adjacent => {
            ["with password", ", password", "密码"].iter().any(|s| before.ends_with(s))
        }
        _ => link >= Link::Stated && !before.ends_with('用'),
    }
}

/// "The password is swordfish.", but not "The password is shared with staging".
fn is_plain_password(value: Value, after: &str) -> bool {
    value.text.len() >= 4
        && !value.text.contains(char::is_numeric)
        && !is_descriptive(value.text)
        && !lists(ATTRIBUTES, value.text)
        && (value.is_quoted || ends_clause(after))
}

fn ends_clause(after: &str) -> bool {
    let after = after.trim_start_matches(' ');
    let next = run(after, char::is_alphanumeric);
    if next.is_ascii() {
        next.is_empty() || lists("and but for on until since now so", next)
    } else {
        // Chinese may run on without a comma, as in 别告诉别人.
        next.starts_with(['别', '请', '记', '不', '吧', '了', '哦', '啊'])
    }
}

/// The second half of `admin / X`, `admin/X` or `admin:X`.
fn login(text: &str, first: Value, least_for_usual_user: Look) -> Option<Span> {
    let user = user_name(text, first);
    let after = &text[first.start + user.len()..];
    let rest = match after.trim_start_matches([' ', '`']).strip_prefix(['/', '／']) {
        Some(rest) => rest.trim_start_matches(' '),
        None => after.strip_prefix(':')?,
    };
    let password = Value::at(text, text.len() - rest.len())?;
    let least = match (lists(USERS, user), after.starts_with(" / ")) {
        (true, _) => least_for_usual_user,
        (false, true) => Look::Number,
        (false, false) => Look::Strong,
    };
    let is_role = lists(USERS, password.text) && password.text != user;
    // In `user:password@host` the address rules find the password and keep the host.
    let has_host = after.starts_with(':') && password.text.contains('@');
    let is_secret = password.text.len() >= 4 && Look::of(password.text) >= least;
    (is_secret && !user.is_empty() && !is_role && !has_host).then(|| password.span())
}

/// In "账号密码：admin / X" the first value is the user.
fn starts_login(text: &str, value: Value) -> bool {
    let user = user_name(text, value);
    lists(USERS, user) && text[value.start + user.len()..].trim_start().starts_with(['/', '／'])
}

fn user_name<'a>(text: &'a str, value: Value) -> &'a str {
    run(&text[value.start..], |c| c.is_ascii_alphanumeric() || "._-@".contains(c))
}

fn authorization(value: Value) -> Option<Span> {
    let scheme = value.text.split_once(' ').filter(|(scheme, _)| lists(SCHEMES, scheme));
    let credentials = scheme.map_or(value.text, |(_, rest)| rest);
    let capitals = credentials.matches(char::is_uppercase).count();
    // Short base64 may have no digit, but it has more capitals than a name does.
    let is_base64 = credentials.len().is_multiple_of(4)
        && (credentials.len().div_ceil(3)..credentials.len()).contains(&capitals);
    let is_secret = match Look::of(credentials) {
        Look::Name => is_base64,
        look => look >= Look::Mixed,
    };
    is_secret.then(|| value.end() - credentials.len()..value.end())
}

fn cookies(text: &str, mut at: usize) -> Vec<Span> {
    let mut spans = Vec::new();
    loop {
        let pair = run(&text[at..], |c| is_value_char(c) && !";\"'`,".contains(c));
        let Some((name, value)) = pair.trim_end_matches('.').split_once('=') else { return spans };
        let start = at + name.len() + 1;
        if !lists(COOKIE_ATTRIBUTES, name) && value.len() >= 6 && Look::of(value) >= Look::Number {
            spans.push(start..start + value.len());
        }
        at += pair.len();
        at += run(&text[at..], |c| c == ';' || c == ' ').len();
    }
}

fn code(text: &str, value: Value, min_digits: usize) -> Option<Span> {
    let number = number::leading(&text[value.start..]);
    let end = value.start + number.len();
    if end < value.end() {
        // Backup codes are groups of letters and digits.
        let is_grouped = value.text.contains('-') && is_random(value.text);
        return is_grouped.then(|| value.span());
    }
    let is_code = number::digits(number).len() >= min_digits && !is_amount(&text[end..]);
    is_code.then_some(value.start..end)
}

/// Digits in groups, after the few capitals that a passport or an IBAN starts with.
fn personal_number(text: &str, value: Value, min_digits: usize) -> Option<Span> {
    let letters = run(value.text, |c| c.is_ascii_uppercase() || c == '#').len();
    let number = number::leading(&text[value.start + letters..]);
    let end = (value.start + letters + number.len())
        .max(value.start + run(value.text, |c| c.is_ascii_uppercase() || c.is_ascii_digit()).len());
    let is_whole = !text[end..].starts_with(|c: char| c.is_ascii_alphanumeric());
    let is_number = letters <= 3
        && !number.starts_with([' ', '-'])
        && number::digits(&text[value.start..end]).len() >= min_digits;
    (is_whole && is_number && !is_date(number) && !is_amount(&text[end..]))
        .then_some(value.start..end)
}

/// `2024-05-11` or `20240511`.
fn is_date(number: &str) -> bool {
    let first = run(number, |c| c != ' ');
    matches!(number::digits(first)[..], [2, 0, _, _, 0 | 1, _, 0..=3, _])
}
