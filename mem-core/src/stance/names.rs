//! Tells the name of a tool from an ordinary word, and knows which tools compete.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::language::words::names::{ENGLISH_ENDINGS, ORDINARY, SUBCOMMANDS};
use crate::language::words::{TOOLS, rows};
use crate::language::{Token, TokenKind};

/// How sure it is that a word names a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Certainty {
    /// An unknown lower-case word, which counts only opposite a surer name.
    Possible,
    /// Capitalised, in backticks, or in Latin letters amid Chinese.
    Likely,
    Known,
}

/// A well-known tool.
#[derive(Debug)]
pub(crate) struct Tool {
    /// Its spellings, separated by `=`.
    spellings: &'static str,
    /// Its lines of the table: words for a job, and the tools that do it.
    jobs: Vec<(&'static str, &'static str)>,
}

static BY_NAME: LazyLock<HashMap<&str, Tool>> = LazyLock::new(|| {
    let mut tools = HashMap::with_capacity(1024);
    for job in rows(TOOLS).filter_map(|row| row.split_once(": ")) {
        for spellings in job.1.split('|') {
            for spelling in spellings.split('=') {
                let tool = tools.entry(spelling).or_insert(Tool { spellings, jobs: Vec::new() });
                tool.jobs.push(job);
            }
        }
    }
    tools
});

impl Tool {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        BY_NAME.get(name.to_ascii_lowercase().as_str())
    }

    /// The tool whose name, of one word or two, starts `tokens`, and the number of words.
    pub(crate) fn starting(tokens: &[Token]) -> Option<(&'static Self, usize)> {
        let first = tokens.first()?;
        let second = tokens.get(1).filter(|second| second.kind == TokenKind::Word);
        let pair =
            second.and_then(|second| Self::named(&format!("{} {}", first.text, second.text)));
        pair.map(|tool| (tool, 2)).or_else(|| Some((Self::named(first.text)?, 1)))
    }

    /// Lower-case words for what the tool does, in English and Chinese.
    pub(crate) fn job_words(&self) -> impl Iterator<Item = &'static str> {
        self.jobs.iter().flat_map(|job| job.0.split('|')).filter(|word| !word.is_empty())
    }
}

/// One spelling for all the ways to write a name: `Postgres` and `PostgreSQL`, `Foo.js` and `foo`.
pub(crate) fn canonical_name(name: &str) -> String {
    let name = name.trim().to_lowercase();
    let usual = Tool::named(&name).and_then(|tool| tool.spellings.split('=').next());
    let usual = usual.unwrap_or(&name);
    usual.strip_suffix(".js").unwrap_or(usual).replace('_', "-")
}

/// Whether two different tools are known to do the same job.
pub(crate) fn compete(one: &str, other: &str) -> bool {
    Tool::named(one).zip(Tool::named(other)).is_some_and(|(one, other)| {
        one.spellings != other.spellings
            && one.jobs.iter().any(|job| !job.0.is_empty() && other.jobs.contains(job))
    })
}

/// The name or command that starts `tokens`, as its certainty and its number of tokens.
pub(super) fn name_at(tokens: &[Token], amid_chinese: bool) -> Option<(Certainty, usize)> {
    let first = tokens.first()?;
    if first.kind == TokenKind::Code {
        return code_certainty(first.text).map(|certainty| (certainty, 1));
    }
    let words = |from: usize| {
        let words = tokens[from..].iter().take_while(|token| token.kind == TokenKind::Word);
        words.map(|token| token.text)
    };
    let (certainty, mut length) = match Tool::starting(tokens) {
        Some((_, length)) => (Certainty::Known, length),
        None => (word_certainty(first.text, amid_chinese)?, 1),
    };
    if is_capitalised(first.text) {
        let continues = |word: &&str| is_capitalised(word) && !is_ordinary(word) && *word != "I";
        length += words(length).take_while(continues).count();
    }
    if certainty > Certainty::Possible {
        length += words(length).take(2).take_while(|word| is_subcommand(word)).count();
    }
    let arguments = words(length).take_while(|word| is_flag(word) || *word == ".").count();
    let certainty = if arguments > 0 { certainty.max(Certainty::Likely) } else { certainty };
    Some((certainty, length + arguments))
}

fn code_certainty(code: &str) -> Option<Certainty> {
    let mut words = code.split_whitespace();
    let program = words.next()?;
    if !words.all(|word| word.chars().all(|c| c.is_alphanumeric() || "-_./:=@".contains(c))) {
        return None;
    }
    Tool::named(program).map(|_| Certainty::Known).or_else(|| word_certainty(program, true))
}

/// Judges a word that is not in the table; `set_apart` says that it stands out from the prose.
fn word_certainty(word: &str, set_apart: bool) -> Option<Certainty> {
    let is_module = word.split_once('/').is_some_and(|(host, _)| host.contains('.'));
    if (word.starts_with("--") && is_flag(word))
        || ((word.starts_with('@') || is_module) && word.contains('/') && !word.contains(':'))
    {
        return Some(Certainty::Likely);
    }
    let stem = word.strip_suffix(".js").unwrap_or(word);
    let is_plain = stem.len() > 1
        && stem.starts_with(|c: char| c.is_ascii_alphabetic())
        && stem.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    let has_capital = stem.contains(|c: char| c.is_ascii_uppercase());
    let is_identifier = has_capital && (stem.contains('_') || !is_capitalised(stem));
    let is_version = stem.strip_prefix('v').is_some_and(|rest| rest.parse::<u32>().is_ok());
    if !is_plain || is_identifier || is_version || is_ordinary(stem) {
        None
    } else if has_capital || set_apart || stem != word {
        Some(Certainty::Likely)
    } else {
        (!ENGLISH_ENDINGS.is_suffix_of(stem)).then_some(Certainty::Possible)
    }
}

pub(crate) fn is_subcommand(word: &str) -> bool {
    SUBCOMMANDS.has(word) && !is_capitalised(word)
}

fn is_ordinary(word: &str) -> bool {
    ORDINARY.has(word) || word.strip_suffix('s').is_some_and(|one| ORDINARY.has(one))
}

fn is_capitalised(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase())
}

pub(crate) fn is_flag(word: &str) -> bool {
    word.starts_with('-') && word.trim_start_matches('-').starts_with(char::is_alphabetic)
}
