//! The words in which the common prohibitions are put, and a text as a row of them.

use std::sync::LazyLock;

use self::BanTerm::*;
use crate::language::words::bans;
use crate::language::{Lexicon, Phrases, Token, TokenKind, span, tokens};
use crate::stance::names::{self, is_flag, is_subcommand};
use crate::stance::paths::path_at;

/// The part that some words play in a prohibition. Its word list says what each is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BanTerm<'a> {
    Filler,
    Never,
    Forbidden,
    Not,
    Use,
    Run,
    Edit,
    ForcePush,
    Push,
    Commit,
    Skip,
    Hooks,
    InGit,
    To,
    With,
    Or,
    And,
    Break,
    Because,
    Place,
    Hedge,
    Until,
    BranchWord,
    Branch(&'a str),
    /// A program with arguments, or a script.
    Command(&'a str),
    Flag(&'a str),
    /// A well-known tool or package.
    Tool(&'a str),
    Path(&'a str),
    Unknown(&'a str),
}

static PHRASES: LazyLock<Lexicon<BanTerm<'static>>> = LazyLock::new(|| Lexicon::new(TABLE));

const TABLE: &[(BanTerm, Phrases)] = &[
    (Filler, bans::FILLER),
    (Never, bans::NEVER),
    (Forbidden, bans::FORBIDDEN),
    (Not, bans::NOT),
    (Use, bans::USE),
    (Run, bans::RUN),
    (Edit, bans::EDIT),
    (ForcePush, bans::FORCE_PUSH),
    (Push, bans::PUSH),
    (Commit, bans::COMMIT),
    (Command("git commit --amend"), bans::AMEND),
    (InGit, bans::IN_GIT),
    (Skip, bans::SKIP),
    (Hooks, bans::HOOKS),
    (To, bans::TO),
    (Or, bans::OR),
    (And, bans::AND),
    (With, bans::WITH),
    (Break, bans::BREAK),
    (Because, bans::BECAUSE),
    (Place, bans::PLACE),
    (Hedge, bans::HEDGE),
    (Until, bans::UNTIL),
    (BranchWord, bans::BRANCH_WORD),
    (Branch("main"), bans::MAIN_BRANCH),
    (Unknown(""), bans::NO_NEED),
];

/// The words of "without asking me first", each with whether it speaks of leave.
static ASKING: LazyLock<Lexicon<bool>> =
    LazyLock::new(|| Lexicon::new(&[(true, bans::LEAVE), (false, bans::AROUND_LEAVE)]));

/// The most words in a command that is not in backticks.
const LONGEST_COMMAND: usize = 8;

/// The terms of one sentence, without its fillers.
pub(super) fn terms<'a>(text: &'a str, mut rest: &[Token<'a>]) -> Vec<BanTerm<'a>> {
    let mut terms = Vec::new();
    while !rest.is_empty() {
        let is_run = matches!(terms[..], [.., Run] | [.., Run, Command(_), Or]);
        let (term, length) = term_at(text, rest, is_run);
        match (terms.last_mut(), term) {
            (_, Filler) | (Some(InGit), Break) | (Some(Hooks), Hooks) => {}
            (Some(last), BranchWord) => match *last {
                Branch(_) => {}
                Unknown(name) if is_branch_name(name) => *last = Branch(name),
                _ => terms.push(term),
            },
            _ => terms.push(term),
        }
        rest = &rest[length..];
    }
    terms
}

/// The commands that `text` says to use: "uv run pytest" in "never run pytest, use uv run pytest".
pub(crate) fn prescribed(text: &str) -> Vec<&str> {
    let tokens = tokens(text);
    let clauses = tokens.split(Token::is_punctuation);
    let command = |clause: &[Token<'_>]| {
        let is_against =
            |term: &BanTerm| matches!(term, Never | Forbidden | Not | Hedge | Unknown(""));
        let rest = (0..clause.len()).find_map(|at| match PHRASES.longest(&clause[at..])? {
            (Use | Run, length) => Some(&clause[at + length..]),
            _ => None,
        })?;
        let first = rest.first().filter(|_| !terms(text, clause).iter().any(is_against))?;
        let last = rest[command_words(rest).len().saturating_sub(1)];
        Some(first.start..last.end())
    };
    clauses.filter_map(command).map(|span| text[span].trim_matches('`')).collect()
}

/// `is_run` says that the words before were "run" or the like.
fn term_at<'a>(text: &'a str, rest: &[Token<'a>], is_run: bool) -> (BanTerm<'a>, usize) {
    let first = rest[0];
    if first.is_punctuation() {
        return (Break, 1);
    }
    let branch = first.text.trim_start_matches("origin/");
    if bans::BRANCHES.has(branch) {
        return (Branch(branch), 1);
    }
    // A pause is how the model comes to ask, so a rule that waits for leave holds as any other.
    if let Some(length) = awaited_leave(rest) {
        return (Filler, length);
    }
    if let Some(found) = PHRASES.longest(rest) {
        return found;
    }
    if first.text == "git" && rest.get(1).is_some_and(|next| next.text.starts_with("force")) {
        return (Filler, 1);
    }
    if is_flag(first.text) && !first.text.contains(' ') {
        return (Flag(first.text), 1);
    }
    if first.kind == TokenKind::Code {
        if is_command(&Vec::from_iter(first.text.split_whitespace()), is_run, true) {
            return (Command(first.text), 1);
        }
    } else if first.kind == TokenKind::Word && (is_run || is_program(first.text)) {
        let words = command_words(rest);
        if is_command(&words, is_run, false) {
            return (Command(span(text, &rest[..words.len()])), words.len());
        }
    }
    match path_at(rest) {
        Some(path) => (Path(path), 1),
        None if names::Tool::named(first.text).is_some() => (Tool(first.text), 1),
        None => (Unknown(first.text), 1),
    }
}

/// The length of the "unless I ask" or 未经我同意 that starts `tokens`.
fn awaited_leave(tokens: &[Token]) -> Option<usize> {
    let mut length = if tokens[0].kind == TokenKind::Cjk { 2 } else { 1 };
    let opening = String::from_iter(tokens.get(..length)?.iter().map(|token| token.text));
    if !bans::BEFORE_LEAVE.has(&opening) {
        return None;
    }
    let mut is_leave = false;
    while let Some((speaks_of_leave, more)) = ASKING.longest(&tokens[length..]) {
        is_leave |= speaks_of_leave;
        length += more;
    }
    is_leave.then_some(length)
}

/// The words from the start of `tokens` up to where the prose goes on.
fn command_words<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let is_argument = |&at: &usize| {
        let word = tokens[at].text;
        let is_prose = PHRASES.longest(&tokens[at..]).is_some()
            || bans::ENDS_COMMAND.has(word)
            || (word.ends_with("ly") && !is_flag(word));
        tokens[at].kind == TokenKind::Word
            && (at == 0 || !is_prose || is_subcommand(word) || bans::ARGUMENTS.has(word))
    };
    let most = tokens.len().min(LONGEST_COMMAND);
    (0..most).take_while(is_argument).map(|at| tokens[at].text).collect()
}

fn is_program(word: &str) -> bool {
    !word.contains(char::is_uppercase)
        && (names::Tool::named(word).is_some() || bans::PROGRAMS.has(word))
}

/// "Never run migrations" and "don't use black backgrounds" name no command.
fn is_command(words: &[&str], is_run: bool, is_code: bool) -> bool {
    let Some((&program, arguments)) = words.split_first() else { return false };
    let is_known = is_program(program);
    let has_flag = arguments.iter().any(|word| is_flag(word));
    if is_run {
        is_code || is_known || has_flag || program.starts_with("./") || program.ends_with(".sh")
    } else if is_code {
        has_flag || (is_known && !arguments.is_empty())
    } else {
        is_known && (has_flag || arguments.first().is_some_and(|word| is_subcommand(word)))
    }
}

/// Not the word before "branch" in "a shared branch" or "that branch".
fn is_branch_name(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit() || "-_/".contains(c))
        || bans::LIKELY_BRANCHES.has(word)
}
