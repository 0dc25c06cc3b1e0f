//! Whether a command is an instance of one that is forbidden.

use super::command::{is_setting, program_name};
use super::invocation::Invocation;
use crate::language::words::commands::TEXT_PROGRAMS;
use crate::stance::names::canonical_name;

/// A program and some of its arguments, or a long flag of any program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pattern(Invocation);

impl Pattern {
    /// `None` if `words` start with neither a program nor a long flag.
    pub(crate) fn new(words: &[String]) -> Option<Self> {
        let (settings, words) = words.split_at(words.iter().position(|word| !is_setting(word))?);
        let (first, arguments) = words.split_first()?;
        if first.starts_with("--") {
            let flags = Invocation::new(settings, "", words);
            return flags.flags.iter().any(|flag| is_name(flag)).then_some(Self(flags));
        }
        let program = program_name(first);
        (is_name(program) && !program.starts_with('-'))
            .then(|| Self(Invocation::new(settings, program, arguments)))
    }

    /// The same for words that are set apart by spaces alone.
    pub(crate) fn spelled(text: &str) -> Option<Self> {
        Self::new(&Vec::from_iter(text.split_whitespace().map(str::to_owned)))
    }

    /// The program, or else the flag: one of the [`names`](super::Effects::names) of every match.
    pub(crate) fn name(&self) -> &str {
        let flag = self.0.flags.iter().find(|flag| flag.starts_with("--") && is_name(flag));
        flag.filter(|_| self.0.program.is_empty()).unwrap_or(&self.0.program)
    }

    /// Whether it says no more than its name.
    pub(crate) fn is_bare(&self) -> bool {
        self.0.arguments.len() == usize::from(self.0.program.is_empty())
    }

    /// Whether `call` has the program, the operands in their order, and the flags anywhere.
    pub(crate) fn matches(&self, call: &Invocation) -> bool {
        let mut given = call.words.iter();
        // `git stash push` and `git log --grep push` push nothing.
        let is_other_subcommand = call.program == "git"
            && self.0.program == "git"
            && self.0.subcommand().is_some_and(|own| !fits(own, call.subcommand().unwrap_or("")));
        self.has_program_and_flags(call)
            && !is_other_subcommand
            && self.0.operands().all(|own| given.any(|word| fits(own, &word.text)))
    }

    /// The same, with nothing before or between the operands: the option `uv pip` is not `uv run pip`.
    pub(super) fn starts(&self, call: &Invocation) -> bool {
        let mut given = call.operands();
        self.has_program_and_flags(call)
            && self.0.operands().all(|own| given.next().is_some_and(|word| fits(own, word)))
    }

    fn has_program_and_flags(&self, call: &Invocation) -> bool {
        let has_program = if self.0.program.is_empty() {
            // A ban on `--force` is seldom about `rm -f`, but it is about `git push -f`.
            let is_spelled_out = |word: &String| word.split('=').next() == Some(self.name());
            !TEXT_PROGRAMS.has(&call.program)
                && (call.program == "git" || call.arguments.iter().any(is_spelled_out))
        } else {
            canonical_name(&self.0.program) == canonical_name(&call.program)
        };
        let has_flag = |own: &String| call.flags.iter().any(|flag| is_like(own, flag));
        let mut values = self.0.words.iter().filter(|word| word.is_value);
        has_program
            && self.0.flags.iter().all(has_flag)
            && values.all(|own| call.words.iter().any(|word| fits(&own.text, &word.text)))
    }
}

fn is_name(word: &str) -> bool {
    word.contains(char::is_alphanumeric)
        && word.chars().all(|c| c.is_alphanumeric() || "-_.+@/".contains(c))
}

/// Whether `word` is `wanted`, in any case, or a version of that package.
fn fits(wanted: &str, word: &str) -> bool {
    let (wanted, word) = (wanted.to_lowercase(), word.to_lowercase());
    let rest = word.strip_prefix(&wanted).unwrap_or_default();
    is_like(&wanted, &word)
        || ["@", "==", ">=", "~=", "["].iter().any(|sign| rest.starts_with(sign))
}

/// Whether `word` is `wanted`, in which `*` stands for any characters.
fn is_like(wanted: &str, word: &str) -> bool {
    let Some((start, wanted)) = wanted.split_once('*') else { return wanted == word };
    let (middle, end) = wanted.rsplit_once('*').unwrap_or(("", wanted));
    let inner = word.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let after = |rest, part| str::split_once(rest, part).map(|(_, after)| after);
    inner.and_then(|inner| middle.split('*').try_fold(inner, after)).is_some()
}
