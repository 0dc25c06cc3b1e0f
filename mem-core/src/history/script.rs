//! What work a command line does, and whether another does the same again.

use std::collections::BTreeSet;

use crate::guard::outline;
use crate::language::words::failures::{DODGES, INTERPRETERS, NO_WORK};
use crate::memory::files::is_absolute;

/// The share of their operands' words that two runs of one job have in common.
const SHARED_WORDS: f32 = 0.6;
/// Words that change only what a command prints.
const COSMETIC: [&str; 5] = ["2>&1", "2>/dev/null", "&&", "-v", "--verbose"];

/// A command line.
#[derive(Debug)]
pub(super) struct Script<'a> {
    text: &'a str,
    /// Without those that only look.
    pub(super) jobs: Vec<Job>,
    /// The files that it writes as an editor would, through `sed` or `cat`.
    pub(super) edits: Vec<String>,
}

/// One program's run.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Job {
    pub(super) program: String,
    /// Without flags and their values.
    operands: Vec<String>,
}

impl<'a> Script<'a> {
    pub(super) fn read(text: &'a str) -> Self {
        let (calls, mut edits) = outline(text);
        let mut jobs = Vec::from_iter(calls.into_iter().map(Job::new));
        let has_editor =
            jobs.iter().any(|job| matches!(&*job.program, "sed" | "perl" | "cat" | "echo"));
        jobs.retain(|job| !NO_WORK.opens(&job.name()));
        edits.retain(|path| has_editor && !is_absolute(path));
        Self { text, jobs, edits }
    }

    /// Whether it can exit with 0 although its work failed, as `make | tail` does.
    pub(super) fn hides_status(&self) -> bool {
        self.text.lines().next().unwrap_or_default().contains(['|', ';'])
    }

    /// Its words that `other` lacks, apart from those that shape its output.
    pub(super) fn beyond(&self, other: &Self) -> Vec<&'a str> {
        self.words().difference(&other.words()).copied().collect()
    }

    /// Whether it avoids what stopped `failed`, and does not mend it.
    pub(super) fn dodges(&self, failed: &Self) -> bool {
        let is_dodge = |word: &&str| DODGES.has_exactly(word.split('=').next().unwrap_or(word));
        self.beyond(failed).iter().any(is_dodge)
    }

    fn words(&self) -> BTreeSet<&'a str> {
        let words = self.text.split_whitespace().take_while(|word| *word != "|");
        words.filter(|word| !COSMETIC.contains(word)).collect()
    }
}

impl Job {
    fn new((program, arguments): (String, Vec<String>)) -> Self {
        let (mut operands, mut before) = (Vec::new(), "");
        for word in &arguments {
            // No table knows every flag that takes a value, but a path or a script is what is worked on.
            let takes_value = before.starts_with('-') && before != "--" && !before.contains('=');
            let is_value = before == "-m" || (takes_value && !word.contains(['/', ' ']));
            // `bun run lint` is `bun lint`, and the subcommand of `docker compose up` is `up`.
            let is_filler = matches!(&**word, "run" | "compose") && operands.is_empty();
            if !word.starts_with('-') && !is_value && !is_filler {
                operands.push(word.clone());
            }
            before = word;
        }
        Self { program, operands }
    }

    /// The program with its subcommand or its script: `git push`, `python seed.py`.
    pub(super) fn name(&self) -> String {
        self.verb().map_or_else(|| self.program.clone(), |verb| format!("{} {verb}", self.program))
    }

    pub(super) fn verb(&self) -> Option<&str> {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || ":-_".contains(c);
        self.operands
            .first()
            .map(String::as_str)
            .filter(|word| INTERPRETERS.has(&self.program) || word.chars().all(is_plain))
    }

    /// Whether it is told to do about the same as `other`, whichever program each is.
    pub(super) fn has_task_of(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|job| {
            let words = job.operands.iter().flat_map(|it| it.split(|c: char| !c.is_alphanumeric()));
            BTreeSet::from_iter(words.filter(|word| !word.is_empty()))
        });
        let (shared, all) = (ours.intersection(&theirs).count(), ours.union(&theirs).count());
        self.verb() == other.verb() && shared as f32 >= SHARED_WORDS * all as f32
    }
}
