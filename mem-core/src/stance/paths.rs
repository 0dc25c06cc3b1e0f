//! Tells a relative path from the other things that have dots and slashes.

use std::collections::HashSet;

use super::names::Tool;
use crate::language::words::names::{
    ASIDES, CALLS_IT_FOLDER, DOT_FILE_ENDINGS, DOT_FILES, EXPRESSIONS, EXTENSIONS, FILES, FOLDERS,
    NOT_FOLDERS,
};
use crate::language::{Token, TokenKind, tokens};

/// The relative files, folders and globs that `text` names, in order and each once.
///
/// URLs, routes, versions, `and/or` and `Node.js` are not paths.
pub(crate) fn paths(text: &str) -> Vec<String> {
    let tokens = tokens(text);
    let mut seen = HashSet::new();
    let found = (0..tokens.len()).filter_map(|index| path_at(&tokens[index..]));
    found.filter(|path| seen.insert(*path)).map(str::to_owned).collect()
}

/// Whether the last step of a path is a file's name, by its look.
pub(crate) fn is_file_name(name: &str) -> bool {
    name.contains('.') || is_file(name)
}

/// Whether `text` names `path` only in an aside: "use pnpm, as scripts/ does", or "except in docs/".
pub(crate) fn is_named_in_passing(text: &str, path: &str) -> bool {
    let tokens = tokens(text);
    let sentences = tokens.split(|token| token.kind == TokenKind::Stop);
    let mut mentions = sentences
        .flat_map(|sentence| {
            let is_path = move |&at: &usize| path_at(&sentence[at..]) == Some(path);
            (0..sentence.len()).filter(is_path).map(move |at| sentence.split_at(at))
        })
        .peekable();
    let is_aside = |(before, after): (&[Token], &[Token])| {
        let clause =
            before.rsplit(|token| token.kind == TokenKind::Pause).next().unwrap_or_default();
        let opening: String = clause.iter().take(2).map(|token| token.text).collect();
        clause.first().is_some_and(|first| ASIDES.has(first.text) || ASIDES.has(&opening))
            || clause.iter().any(|token| token.text == "because")
            || String::from_iter(after.iter().take(6).map(|token| token.text)).contains("除外")
    };
    mentions.peek().is_some() && mentions.all(is_aside)
}

/// The path that the first of `tokens` spells, without a leading `./` or a line number.
pub(crate) fn path_at<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    let (first, rest) = tokens.split_first()?;
    if !matches!(first.kind, TokenKind::Word | TokenKind::Code) {
        return None;
    }
    let written = match first.text.split_once(':') {
        Some((path, line)) if line.starts_with(|c: char| c.is_ascii_digit()) => path,
        _ => first.text,
    };
    let path = written.strip_prefix("./").unwrap_or(written);
    let is_spelled_as_path = path.contains(char::is_alphabetic)
        && !path.starts_with(['/', '-', '@'])
        && !path.starts_with("..")
        && path.chars().all(|c| c.is_alphanumeric() || "._-/*@[]{},".contains(c));
    if !is_spelled_as_path || Tool::named(path).is_some() || EXPRESSIONS.has(path) {
        return None;
    }
    let is_path = match path.split_once('/') {
        _ if path != written => true,
        Some((host, _)) if host.contains('.') && !host.starts_with('.') => false,
        Some((top, _)) => is_nested_path(path, top) || is_called_folder(rest),
        None if is_file(path) => !is_library(path),
        None => is_called_folder(rest) && (first.kind == TokenKind::Code || FOLDERS.has(path)),
    };
    is_path.then_some(path)
}

fn is_nested_path(path: &str, top: &str) -> bool {
    let is_folder = |name: &str| FOLDERS.has_exactly(name);
    let last = path.rsplit('/').next().unwrap_or(path);
    last.is_empty()
        || (is_file(last) && Tool::named(last).is_none())
        || top.starts_with('.')
        || path.contains("**")
        || is_folder(top)
        || (!NOT_FOLDERS.has(top) && path.split('/').any(is_folder))
}

fn is_file(name: &str) -> bool {
    match name.rsplit_once('.') {
        // A bare `.ts` is a kind of file and `.unwrap` a method, but `.env` is a file.
        Some(("", rest)) => DOT_FILES.has(rest) || DOT_FILE_ENDINGS.is_suffix_of(rest),
        Some((stem, extension)) => stem == ".env" || EXTENSIONS.has_exactly(extension),
        None => FILES.has_exactly(name),
    }
}

/// `Three.js` is a library, while `App.js` and `index.js` are files.
fn is_library(name: &str) -> bool {
    name.strip_suffix(".js").is_some_and(|stem| {
        let is_one_capitalised_word = stem.starts_with(char::is_uppercase)
            && stem.chars().skip(1).all(|c| c.is_ascii_lowercase());
        is_one_capitalised_word && stem != "App"
    })
}

fn is_called_folder(rest: &[Token]) -> bool {
    let is_spaced = rest.first().is_some_and(|next| next.kind != TokenKind::Cjk);
    let next = rest.iter().take(if is_spaced { 1 } else { 3 });
    CALLS_IT_FOLDER.opens(&String::from_iter(next.map(|token| token.text)))
}
