//! Tells the values that stand for a secret or describe one: placeholders, code and terms of the trade.

use super::MARKER;
use super::noise::is_noise;
use super::value::{SYMBOLS, is_random, prefix_while, words_of};
use crate::language::words::secrets::{
    DESCRIPTIONS, FUNCTION_WORDS, PLACEHOLDERS, STAND_INS, TECHNICAL_NAMES, UNITS,
};

/// `$VAR`, `${VAR}`, `%VAR%`, `<your-key>`, `{{ key }}`, `:key`, `****` or our own marker.
pub(super) fn is_placeholder(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        let name = prefix_while(name, |c| c != '/' && c != ':');
        let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let is_one_case = name == name.to_uppercase() || !name.contains(char::is_numeric);
        name.starts_with(['{', '(']) || (is_name && is_one_case)
    });
    let is_wrapped =
        [('<', '>'), ('{', '}'), ('[', ']'), ('%', '%')].iter().any(|&(open, close)| {
            value.starts_with(open)
                && (value.ends_with(close) || !value.contains(char::is_numeric) && open != '%')
        });
    let last = value.rsplit(['-', '_']).next().unwrap_or(value);
    let is_blanked = last.len() < value.len()
        && last.len() >= 4
        && ['x', 'X', '0'].iter().any(|blank| {
            last.trim_matches(*blank).is_empty() && (*blank != '0' || last.len() >= 12)
        });
    // The parameters of SQL, of `printf` and of a build's filter.
    let is_parameter = value.strip_prefix([':', '@', '%']).is_some_and(|name| {
        name.chars().all(|c| c.is_ascii_alphabetic() || "_.@".contains(c))
            && (value.starts_with(':') || name.len() == 1 || STAND_INS.found_in(&words_of(name)))
    });
    is_variable
        || is_parameter
        || is_wrapped
        || is_blanked
        || value.starts_with("#{")
        || ["${", "{{", "%(", "...", "****"]
            .iter()
            .any(|gap| value.contains(gap) && !is_noise(value))
        || value.contains(MARKER)
        || value.chars().all(|c| !c.is_alphanumeric() || c.eq_ignore_ascii_case(&'x'))
        || (!value.contains(|c: char| c.is_numeric() || c == ' ' || SYMBOLS.contains(c))
            && PLACEHOLDERS.found_in(&words_of(value)))
}

/// A path, an address, a call, a field or the name of an environment variable.
pub(super) fn is_code(value: &str) -> bool {
    let is_name = |part: &str| part.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
    let is_method = |name: &str| {
        name.contains('.')
            && name
                .chars()
                .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "_.".contains(c))
    };
    let is_call = value.split_once(['(', '[', '<']).is_some_and(|(name, rest)| {
        name.len() > 2
            && (name.split(['.', ':']).all(is_name) || is_method(name))
            && !is_random(rest)
            && (rest.ends_with([')', ']', '>']) || !rest.contains(char::is_numeric))
    });
    // The label stood in an expression, or in quotes that this seems to open.
    let is_syntax = value.starts_with(['(', ')', ']', '|', ' ', '.'])
        || value.ends_with('{')
        || value.starts_with("--")
        || value.contains("?.")
        || value.contains("\")");
    let is_pattern =
        ["A-Za-z", "a-zA-Z", "a-z0-9", "(?=", "\\d{"].iter().any(|it| value.contains(it));
    if is_call
        || is_pattern
        || (is_syntax && !is_noise(value))
        || value.contains("://")
        || value.starts_with("arn:")
    {
        return true;
    }
    if value.trim_start_matches('~').contains(|c| SYMBOLS.contains(c)) || is_random(value) {
        return false;
    }
    let is_rooted = ["/", "./", "../", "~/"].iter().any(|root| value.starts_with(root))
        || value.contains(":\\");
    let first = prefix_while(value, |c| c != '.' && c != '/');
    let last = value.rsplit(['.', '/']).next().unwrap_or(value);
    let last = last
        .split_once(':')
        .filter(|(_, line)| line.parse::<u16>().is_ok())
        .map_or(last, |(file, _)| file);
    let is_constant = last.rsplit_once('_').is_some_and(|(_, end)| is_name(end) || end.len() <= 2)
        && !last.contains(char::is_lowercase);
    let is_numbered_field = value.matches('.').count() > 1
        && last.strip_suffix(['1', '2']).is_some_and(|name| name.len() > 2 && is_name(name));
    let is_dotted = first != value
        && is_name(first)
        && (is_name(last) || is_numbered_field || value.matches('/').count() > 1)
        && (first.starts_with(char::is_lowercase) || !value.contains(char::is_numeric));
    is_rooted || is_constant || is_dotted
}

pub(super) fn is_description(value: &str) -> bool {
    let word = value.trim_end_matches(['!', '?']).trim_start_matches(['&', '(', '!']);
    DESCRIPTIONS.has(word) || FUNCTION_WORDS.has(word)
}

/// An algorithm, a quantity, a version, a date, an address or an issue.
pub(super) fn is_technical(value: &str) -> bool {
    let letters = prefix_while(value, |c| c.is_ascii_alphabetic());
    let numbered = value[letters.len()..].trim_start_matches('-');
    let ending = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    // The `id` of `argon2id` and the `-GCM` of `AES-256-GCM` leave it a term.
    let variant =
        ending.strip_prefix(['-', '_']).filter(|name| name.starts_with(char::is_alphabetic));
    let is_short_ending = ending.len() <= 2
        || ending.eq_ignore_ascii_case("url")
        || variant.is_some_and(|name| {
            name.len() <= 8
                && (value.len() - ending.len() > 4
                    || (letters.len() > 1 && !value.contains(char::is_lowercase)))
        });
    let is_term = TECHNICAL_NAMES.has(letters)
        && !value.contains(|c| SYMBOLS.contains(c))
        && (1..=5).contains(&(numbered.len() - ending.len()))
        && is_short_ending;

    let unit = value.trim_start_matches(|c: char| c.is_ascii_digit() || ".-:/".contains(c));
    let issue = value.trim_matches(['(', '[', ']', ')']).strip_prefix('#');
    let is_issue = issue.is_some_and(|number| number.parse::<u16>().is_ok());
    let is_figure =
        unit.is_empty() && (value.contains(['.', ':']) || value.matches(['-', '/']).count() > 1);
    let sum = value.trim_start_matches(['$', '¥', '€', '£']);
    let is_sum =
        sum.contains([',', '.']) && sum.chars().all(|c| c.is_ascii_digit() || ",.".contains(c));
    is_term
        || is_issue
        || is_figure
        || is_sum
        || is_adjective(value)
        || (unit.len() < value.len() && UNITS.has(unit))
}

/// `base64url-encoded`, `ERC20-compatible`, `64-character`.
fn is_adjective(value: &str) -> bool {
    value.rsplit_once('-').is_some_and(|(term, word)| {
        let letters = prefix_while(term, |c| c.is_ascii_alphabetic());
        let is_term = (1..=3).contains(&term.matches(char::is_numeric).count())
            && term.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
            && term.len() <= letters.len() + 5
            && (TECHNICAL_NAMES.has(letters) || !term.contains(char::is_lowercase));
        is_term && word.len() > 3 && word.chars().all(|c| c.is_ascii_lowercase()) && !is_noise(word)
    })
}
