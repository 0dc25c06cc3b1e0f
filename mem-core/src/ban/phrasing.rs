//! The words in which the common prohibitions are put, and a text as a row of them.

use std::sync::LazyLock;

use crate::stance::names::{Tool, is_flag, is_subcommand};
use crate::stance::paths::path_at;
use crate::stance::phrases::{Phrases, listed};
use crate::stance::pieces::{Piece, Shape, pieces};

/// The part that some words play in a prohibition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Term<'a> {
    /// Changes nothing, and is left out.
    Filler,
    Never,
    /// `Never`, and may also stand last.
    Forbidden,
    /// Sets one thing against another.
    Not,
    Use,
    Run,
    Edit,
    ForcePush,
    Push,
    Commit,
    Skip,
    Hooks,
    /// "When committing", which is no condition for a rule on git.
    InGit,
    To,
    With,
    Or,
    And,
    /// Starts a new clause.
    Break,
    /// The rest of the sentence gives the reason.
    Because,
    /// Ties what is said to a place or a manner.
    Place,
    /// The sentence supposes, allows exceptions or speaks of one occasion.
    Hedge,
    Until,
    /// The word "branch".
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

static PHRASES: LazyLock<Phrases<Term<'static>>> = LazyLock::new(|| Phrases::new(TABLE.to_owned()));

const TABLE: &[(Term, &str)] = &[
    (
        Term::Filler,
        "the|a|an|any|our|my|we|i|you|it's|claude|agent|agents|please|pls|plz|do|doing|is|are|be|ever|\
         again|anymore|at all|here|just|also|directly|straight|yourself|on your own|automatically|\
         manually|by hand|try to|remember|from now on|going forward|under any circumstances|\
         for any reason|no matter what|in this repo|in this repository|in this project|in any project|\
         in any repo|origin|remote|file|folder|directory|command|for me|\
         我们|你|请|以后|今后|从现在起|都|也|再|一律|千万|绝对|永远|一定|任何时候|任何情况下|自己|自行|\
         自动|主动|擅自|私自|随便|手动|直接|帮我|给我|去|做|进行|了|啊|哦|吧|是|记住|这个项目|本项目|\
         项目里|这个项目里|远程|远端|文件|目录|命令|操作|代码",
    ),
    (
        Term::Never,
        "never|don't|dont|do not|must not|must never|mustn't|should not|should never|shouldn't|\
         may not|no|no more|stop|avoid|not allowed to|never allowed to|不|不要|别|不许|不准|不得|不能|\
         不可以|不应该|勿|避免",
    ),
    (
        Term::Forbidden,
        "forbidden|banned|prohibited|not allowed|never allowed|off limits|禁止|严禁|不允许",
    ),
    (Term::Not, "not|不是|而不是"),
    (Term::Use, "use|using|add|install|import|pass|用|使用|加|装|安装|引入"),
    (Term::Run, "run|running|execute|invoke|start|跑|运行|执行|启动"),
    (Term::Edit, "edit|editing|touch|touching|modify|modifying|change|改|修改|改动|动|碰|编辑"),
    (
        Term::ForcePush,
        "force push|force-push|force pushes|force-pushes|force pushing|force-pushing|push --force|\
         push -f|push with --force|强推|强制推送|强制 push|强行推送|强行 push",
    ),
    (Term::Push, "push|pushes|pushing|direct push|direct pushes|推|推送"),
    (
        Term::Commit,
        "commit|commits|committing|direct commits|auto-commit|commit and push|提交|提交并推送",
    ),
    (Term::Command("git commit --amend"), "amend|amending|amend commits|amend a commit"),
    (
        Term::InGit,
        "when committing|when you commit|when pushing|when you push|提交时|提交的时候|提交代码时|推送时",
    ),
    (Term::Skip, "skip|skipping|skipped|bypass|bypassing|bypassed|disable|跳过|绕过"),
    (
        Term::Hooks,
        "hook|hooks|git hook|git hooks|commit hook|commit hooks|pre-commit|pre-commit checks|\
         pre-push|husky|钩子|git钩子|提交钩子|pre-commit检查",
    ),
    (Term::To, "to|into|onto|on|到|往|向|至|在|上|对"),
    (Term::Or, "or|nor|/|或|或者|和|、"),
    (Term::And, "and"),
    (Term::With, "with"),
    (Term::Break, "but|so|但|但是|所以"),
    (Term::Because, "because|since|因为|否则|不然"),
    (
        Term::Place,
        "in|at|for|from|without|inside|outside|under|against|before|after|during|while|\
         里|中|下|时|时候|前|后|期间|环境",
    ),
    (
        Term::Hedge,
        "if|unless|except|when|whenever|only|maybe|this time|this once|today|tonight|for now|\
         right now|yet|如果|除非|除了|除外|的话|这次|本次|今天|暂时|先不|先别|吗",
    ),
    (Term::Until, "until|till"),
    (Term::BranchWord, "branch|分支"),
    (Term::Branch("main"), "主分支|主干"),
    // These say that there is no need to, or no way.
    (Term::Unknown(""), "不用|不了"),
];

/// The words of "without asking me first", each with whether it speaks of leave.
static LEAVE: LazyLock<Phrases<bool>> = LazyLock::new(|| {
    Phrases::new([
        (
            true,
            "ask|asks|asked|asking|say|says|tell|told|confirm|confirming|confirmation|permission|\
             approval|approve|ok|consent|requested|instructed|允许|同意|确认|要求|批准|许可|让你",
        ),
        (
            false,
            "i|me|my|you|the|user|user's|to|so|with|for it|first|being|explicit|explicitly|我|用户|的|明确|过",
        ),
    ])
});
const BEFORE_LEAVE: &str = "without unless 未经 除非 没有 没经";

/// The most words in a command that is not in backticks.
const LONGEST_COMMAND: usize = 8;

/// Names that are taken for a branch without being called one.
const BRANCHES: &str = "main master trunk develop dev staging production prod release";

/// Programs that are not among the well-known tools, as nothing competes with them.
const PROGRAMS: &str = "kill dd chown reboot shutdown systemctl dropdb redis-cli wrangler fly flyctl \
    az tofu xcodebuild artisan";

/// The terms of one sentence, without its fillers.
pub(super) fn terms<'a>(text: &'a str, mut rest: &[Piece<'a>]) -> Vec<Term<'a>> {
    let mut terms = Vec::new();
    while !rest.is_empty() {
        let is_run =
            matches!(terms[..], [.., Term::Run] | [.., Term::Run, Term::Command(_), Term::Or]);
        let (term, length) = term_at(text, rest, is_run);
        match (terms.last_mut(), term) {
            (_, Term::Filler)
            | (Some(Term::InGit), Term::Break)
            | (Some(Term::Hooks), Term::Hooks) => {}
            (Some(last), Term::BranchWord) => match *last {
                Term::Branch(_) => {}
                Term::Unknown(name) if is_branch_name(name) => *last = Term::Branch(name),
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
    let pieces = pieces(text);
    let clauses = pieces.split(|piece| matches!(piece.shape, Shape::Comma | Shape::Stop));
    let command = |clause: &[Piece<'_>]| {
        let is_against = |term: &Term| {
            matches!(
                term,
                Term::Never | Term::Forbidden | Term::Not | Term::Hedge | Term::Unknown("")
            )
        };
        let rest = (0..clause.len()).find_map(|at| match PHRASES.longest(&clause[at..])? {
            (Term::Use | Term::Run, length) => Some(&clause[at + length..]),
            _ => None,
        })?;
        let first = rest.first().filter(|_| !terms(text, clause).iter().any(is_against))?;
        let last = rest[command_words(rest).len().saturating_sub(1)];
        Some(first.start..last.end())
    };
    clauses.filter_map(command).map(|span| text[span].trim_matches('`')).collect()
}

/// `is_run` says that the words before were "run" or the like.
fn term_at<'a>(text: &'a str, rest: &[Piece<'a>], is_run: bool) -> (Term<'a>, usize) {
    let first = rest[0];
    if matches!(first.shape, Shape::Comma | Shape::Stop) {
        return (Term::Break, 1);
    }
    let branch = first.text.trim_start_matches("origin/");
    if listed(BRANCHES, branch) {
        return (Term::Branch(branch), 1);
    }
    // A pause is how the model comes to ask, so a rule that waits for leave holds as any other.
    if let Some(length) = awaited_leave(rest) {
        return (Term::Filler, length);
    }
    if let Some(found) = PHRASES.longest(rest) {
        return found;
    }
    if first.text == "git" && rest.get(1).is_some_and(|next| next.text.starts_with("force")) {
        return (Term::Filler, 1);
    }
    if is_flag(first.text) && !first.text.contains(' ') {
        return (Term::Flag(first.text), 1);
    }
    if first.shape == Shape::Code {
        if is_command(&Vec::from_iter(first.text.split_whitespace()), is_run, true) {
            return (Term::Command(first.text), 1);
        }
    } else if first.shape == Shape::Word && (is_run || is_program(first.text)) {
        let words = command_words(rest);
        if is_command(&words, is_run, false) {
            return (Term::Command(&text[first.start..rest[words.len() - 1].end()]), words.len());
        }
    }
    match path_at(rest) {
        Some(path) => (Term::Path(path), 1),
        None if Tool::named(first.text).is_some() => (Term::Tool(first.text), 1),
        None => (Term::Unknown(first.text), 1),
    }
}

/// The length of the "unless I ask" or 未经我同意 that starts `pieces`.
fn awaited_leave(pieces: &[Piece]) -> Option<usize> {
    let mut length = if pieces[0].shape == Shape::Han { 2 } else { 1 };
    let opening = String::from_iter(pieces.get(..length)?.iter().map(|piece| piece.text));
    if !listed(BEFORE_LEAVE, &opening) {
        return None;
    }
    let mut is_leave = false;
    while let Some((speaks_of_leave, more)) = LEAVE.longest(&pieces[length..]) {
        is_leave |= speaks_of_leave;
        length += more;
    }
    is_leave.then_some(length)
}

/// The words from the start of `pieces` up to where the prose goes on.
fn command_words<'a>(pieces: &[Piece<'a>]) -> Vec<&'a str> {
    let is_argument = |&at: &usize| {
        let word = pieces[at].text;
        let is_prose = PHRASES.longest(&pieces[at..]).is_some()
            || listed("as it that which", word)
            || (word.ends_with("ly") && !is_flag(word));
        pieces[at].shape == Shape::Word
            && (at == 0
                || !is_prose
                || is_subcommand(word)
                || listed("start stop branch origin", word))
    };
    let most = pieces.len().min(LONGEST_COMMAND);
    (0..most).take_while(is_argument).map(|at| pieces[at].text).collect()
}

fn is_program(word: &str) -> bool {
    !word.contains(char::is_uppercase) && (Tool::named(word).is_some() || listed(PROGRAMS, word))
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
        || listed("test qa uat beta next stable live", word)
}
