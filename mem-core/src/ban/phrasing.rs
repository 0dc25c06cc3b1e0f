//! The words in which the common prohibitions are put, and a text as a row of them.

use std::sync::LazyLock;

use crate::stance::names::{Tool, is_flag, is_subcommand};
use crate::stance::paths::path_at;
use crate::stance::phrases::{Phrases, listed};
use crate::stance::pieces::{Piece, Shape};

/// The part that some words play in a prohibition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Term<'a> {
    /// Changes nothing, and is left out.
    Filler,
    Never,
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
    To,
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
    // A pause is how the model comes to ask, so a rule that waits for leave holds as any other.
    (
        Term::Filler,
        "without asking|without asking me|without asking first|without asking me first|\
         without permission|without my permission|without my approval|without approval|\
         without being asked|unless asked|unless told to|unless i ask|unless i ask you to|\
         unless i say so|unless i tell you to|unless explicitly asked|unless i explicitly ask|\
         未经允许|未经同意|未经我同意|未经我允许|没有我的允许|没有我的同意|除非我要求|除非我同意|除非我让你",
    ),
    (
        Term::Never,
        "never|don't|dont|do not|must not|must never|mustn't|should not|should never|shouldn't|\
         may not|no|no more|stop|avoid|forbidden|banned|prohibited|not allowed|not allowed to|\
         never allowed|off limits|不|不要|别|不许|不准|不得|不能|不可以|不允许|不应该|勿|禁止|严禁|避免",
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
    (Term::Commit, "commit|commits|committing|direct commits|auto-commit|提交"),
    (Term::Skip, "skip|skipping|bypass|bypassing|跳过|绕过"),
    (
        Term::Hooks,
        "hook|hooks|git hook|git hooks|commit hook|commit hooks|pre-commit|pre-commit checks|\
         pre-push|husky|钩子|git钩子|提交钩子|pre-commit检查",
    ),
    (Term::To, "to|into|onto|on|到|往|向|至|在|上|对"),
    (Term::Or, "or|nor|/|或|或者|、"),
    (Term::And, "and|和"),
    (Term::Break, "but|so|但|但是|所以"),
    (Term::Because, "because|since|因为|否则|不然"),
    (
        Term::Place,
        "in|at|for|from|with|without|inside|outside|under|against|before|after|during|while|\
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
    // "不用 push" says that there is no need to.
    (Term::Unknown(""), "不用"),
];

/// Names that are taken for a branch without being called one.
const BRANCHES: &str = "main master trunk develop dev staging production prod release";

/// Programs that are not among the well-known tools, as nothing competes with them.
const PROGRAMS: &str = "kill dd chown reboot shutdown systemctl dropdb redis-cli wrangler fly flyctl \
    az tofu xcodebuild artisan";

/// The terms of one sentence, without its fillers.
pub(super) fn terms<'a>(text: &'a str, mut rest: &[Piece<'a>]) -> Vec<Term<'a>> {
    let mut terms = Vec::new();
    while !rest.is_empty() {
        let is_run = match terms[..] {
            [.., Term::Run] | [.., Term::Run, Term::Command(_), Term::Or] => true,
            _ => false,
        };
        let (term, length) = term_at(text, rest, is_run);
        match (terms.last_mut(), term) {
            (_, Term::Filler) => {}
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
    if let Some(found) = PHRASES.longest(rest) {
        return found;
    }
    if first.text == "git" && matches!(PHRASES.longest(&rest[1..]), Some((Term::ForcePush, _))) {
        // `git push --force` is one spelling, but "git force push" is the deed.
        if rest[1].text != "push" {
            return (Term::Filler, 1);
        }
    }
    if first.shape == Shape::Code {
        if is_command(&Vec::from_iter(first.text.split_whitespace()), is_run, true) {
            return (Term::Command(first.text), 1);
        }
    } else if first.shape == Shape::Word {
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

/// The words from the start of `pieces` up to where the prose goes on.
fn command_words<'a>(pieces: &[Piece<'a>]) -> Vec<&'a str> {
    let is_argument = |&at: &usize| {
        let word = pieces[at].text;
        let is_prose = match PHRASES.longest(&pieces[at..]) {
            None => listed("as it that which", word),
            Some((term, _)) => {
                matches!(term, Term::Never)
                    || !(is_subcommand(word) || listed("start branch origin", word))
            }
        };
        pieces[at].shape == Shape::Word && (at == 0 || !is_prose)
    };
    (0..pieces.len()).take_while(is_argument).map(|at| pieces[at].text).collect()
}

/// "Never run migrations" and "don't use black backgrounds" name no command.
fn is_command(words: &[&str], is_run: bool, is_code: bool) -> bool {
    let Some((&program, arguments)) = words.split_first() else { return false };
    let is_known = (Tool::named(program).is_some() || listed(PROGRAMS, program))
        && !program.contains(char::is_uppercase);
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
    word.is_ascii() && word.contains(|c: char| c.is_ascii_digit() || "-_/".contains(c))
        || listed("test qa uat beta next stable live", word)
}
