//! Cuts English, Chinese or mixed text into words, single characters and punctuation.

use super::is_cjk;
use super::sentences::{end_at, is_stop};
use super::words::syntax::ABBREVIATIONS;

/// Characters that hold a name, path, flag or URL together.
const JOINERS: &str = "._-/@+#*'’=:~$%";

/// What a token is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// A word, number, name, path or flag.
    Word,
    /// The text between a pair of backticks.
    Code,
    /// One character of a script that is written without spaces.
    Cjk,
    /// The end of a clause.
    Pause,
    /// The end of a sentence or a line, or a semicolon.
    Stop,
    /// Any other sign.
    Sign,
}

/// A slice of the text and the byte at which it starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub(crate) text: &'a str,
    pub(crate) start: usize,
    pub(crate) kind: TokenKind,
}

impl Token<'_> {
    pub(crate) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub(crate) fn is_punctuation(&self) -> bool {
        matches!(self.kind, TokenKind::Pause | TokenKind::Stop)
    }

    pub(crate) fn is_question_mark(&self) -> bool {
        matches!(self.text, "?" | "？")
    }
}

/// The tokens of `text` in order, without white space and quotation marks.
pub(crate) fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut found = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        if let Some(code) = code_span(rest) {
            found.push(Token { text: code.trim(), start: start + 1, kind: TokenKind::Code });
            start += code.len() + 2;
        } else if is_word_char(first) {
            let run = &rest[..word_length(rest)];
            push_run(&mut found, text, run, start);
            start += run.len();
        } else {
            let (kind, text) = (kind_at(text, start, first), &rest[..first.len_utf8()]);
            found.extend(kind.map(|kind| Token { text, start, kind }));
            start += text.len();
        }
    }
    found
}

/// The sentences among `tokens` that are no questions.
pub(crate) fn assertions<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    let sentences = tokens.split_inclusive(|token| token.kind == TokenKind::Stop);
    sentences.filter(|sentence| !sentence.iter().any(Token::is_question_mark))
}

/// The part of `text` that a run of its tokens covers.
pub(crate) fn span<'a>(text: &'a str, run: &[Token<'a>]) -> &'a str {
    match run {
        [] => "",
        [only] => only.text,
        [first, .., last] => &text[first.start..last.end()],
    }
}

fn is_word_char(c: char) -> bool {
    (c.is_alphanumeric() && !is_cjk(c)) || JOINERS.contains(c)
}

fn kind_at(text: &str, at: usize, c: char) -> Option<TokenKind> {
    match c {
        '\n' | ';' | '；' => Some(TokenKind::Stop),
        _ if is_stop(c) && end_at(text, at, c).is_some() => Some(TokenKind::Stop),
        _ if is_stop(c) => Some(TokenKind::Pause),
        ',' | '，' | '：' | '(' | ')' | '（' | '）' | '—' | '–' => Some(TokenKind::Pause),
        '"' | '“' | '”' | '‘' | '「' | '」' | '`' => None,
        _ if c.is_whitespace() => None,
        _ if is_cjk(c) => Some(TokenKind::Cjk),
        _ => Some(TokenKind::Sign),
    }
}

fn code_span(rest: &str) -> Option<&str> {
    let inner = rest.strip_prefix('`')?;
    let end = inner.find(['`', '\n'])?;
    (inner[end..].starts_with('`') && !inner[..end].trim().is_empty()).then(|| &inner[..end])
}

/// The length of the word that starts `rest`, taking in `1,000`, `unwrap()` and `docs/部署.md`.
fn word_length(rest: &str) -> usize {
    let mut end = 0;
    loop {
        end += rest[end..].find(|c| !is_word_char(c)).unwrap_or(rest.len() - end);
        let (word, after) = rest.split_at(end);
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let after_han = || after.trim_start_matches(is_cjk);
        let opens_extension = |text: &str| {
            text.strip_prefix('.').is_some_and(|e| e.starts_with(|c: char| c.is_ascii_lowercase()))
        };
        if word.ends_with(|c: char| c.is_ascii_digit())
            && after.strip_prefix(',').is_some_and(|group| digits(group) == 3)
        {
            end += 1;
        } else if word.ends_with('/') && opens_extension(after_han()) {
            end = rest.len() - after_han().len();
        } else {
            return end + if after.starts_with("()") { 2 } else { 0 };
        }
    }
}

/// Parts a run of word characters from the quotes, emphasis and punctuation around it.
fn push_run<'a>(found: &mut Vec<Token<'a>>, whole: &str, run: &'a str, start: usize) {
    // The dot of `git add .` is an argument, and ends no sentence.
    if run == "." && whole[..start].ends_with(' ') {
        return found.push(Token { text: run, start, kind: TokenKind::Word });
    }
    let is_glob = run.contains('/') || run.starts_with("*.");
    let wraps = |c| matches!(c, '\'' | '’' | ':') || (c == '*' && !is_glob);
    let opened = run.trim_start_matches(wraps);
    let text = opened.trim_end_matches(|c| c == '.' || wraps(c));
    let word_start = start + run.len() - opened.len();
    if !text.is_empty() {
        // The dashes of `git checkout -- .` are an argument too.
        let is_dash =
            matches!(text, "-" | "--") && found.last().is_none_or(|last| last.text != "checkout");
        let kind = if is_dash { TokenKind::Pause } else { TokenKind::Word };
        found.push(Token { text, start: word_start, kind });
    }
    let trailing = if opened.is_empty() { run } else { &opened[text.len()..] };
    let start = start + run.len() - trailing.len();
    if let Some(dot) = trailing.rfind('.').filter(|_| !ABBREVIATIONS.has(text)) {
        found.extend(kind_at(whole, start + dot, '.').map(|kind| Token {
            text: trailing,
            start,
            kind,
        }));
    } else if trailing.contains(':') {
        found.push(Token { text: trailing, start, kind: TokenKind::Pause });
    }
}
