//! How an earlier session got past the error that a command has just met.

use std::collections::BTreeSet;

use super::cause::Causes;
use super::script::{Job, Script};
use super::{Passage, PassageKind, command_line};
use crate::language::words::failures::{SETS_ASIDE, SETTINGS_FILES, SUCCEEDS};
use crate::language::words::history::ERRORS;
use crate::language::{clip, head, one_line, sentences};

/// A fix comes within so many commands of its failure.
const WITHIN: usize = 12;
/// With more commands or more files than this, nobody can tell which was the fix.
const MAX_CHANGES: usize = 3;
/// The size of a quoted line, in Latin letters.
const SHOWN: usize = 220;

/// A command that has just failed, for a cause that it names.
#[derive(Debug)]
pub struct Failure {
    command: String,
    /// Of each line that names a cause. The first is the main one.
    signatures: Vec<Vec<String>>,
}

/// What took a session from an error to a command that passed.
#[derive(Debug)]
pub struct Fix {
    /// The failure, its explanation, what was run or changed, and what passed.
    pub passages: Vec<Passage>,
    /// The jobs, files and new words by which two fixes are compared.
    means: BTreeSet<String>,
    is_edit: bool,
}

/// What a session did between a failure and the command that passed.
#[derive(Default)]
struct Changes<'a> {
    explanation: Option<&'a Passage>,
    steps: Vec<(&'a Passage, Script<'a>)>,
    files: Vec<&'a Passage>,
}

impl Failure {
    /// From the telling lines of its `error`. `None` for a failed test, a bare exit status or a look at
    /// something that is not there.
    pub fn new(command: &str, error: &str) -> Option<Self> {
        let command = command_line(command);
        let signatures = Causes::read(error).signatures();
        let is_work = || !Script::read(&command).jobs.is_empty();
        (!signatures.is_empty() && is_work()).then_some(Self { command, signatures })
    }

    /// The same for each run that meets this error.
    pub fn signature(&self) -> &[String] {
        &self.signatures[0]
    }

    /// Whether a stored `error` is this one: each has the other's main cause, and it has most of the rest.
    pub fn is_in(&self, error: &str) -> bool {
        let causes = Causes::read(error);
        let shared = self.signatures.iter().filter(|it| causes.line_with(it).is_some()).count();
        // A test or a linter repeats many lines from run to run, so there each line must be known.
        let least =
            if causes.is_in_code { self.signatures.len() } else { self.signatures.len() / 2 + 1 };
        causes.line_with(self.signature()).is_some()
            && self.signatures.contains(&causes.lines[0].0)
            && shared >= least
    }

    /// The fix in `sequel`: the passages of a session from a command that failed like this one on.
    pub fn fix_in(&self, sequel: &[Passage]) -> Option<Fix> {
        let [command, error, rest @ ..] = sequel else { return None };
        let (failed, causes) = (Script::read(&command.text), Causes::read(&error.text));
        let line = causes.line_with(self.signature())?;
        let (changes, passed) = self.way_past(&failed, &causes, line, rest)?;
        let (retry, now) = (Script::read(&passed.text), Script::read(&self.command));
        let added = retry.beyond(&failed);
        let is_sound = if changes.steps.is_empty() && changes.files.is_empty() {
            // A test that passes with no more than another flag is flaky.
            let is_rewritten = match causes.is_in_code {
                true => added.iter().any(|word| !word.starts_with('-')),
                false => !added.is_empty() || !failed.beyond(&retry).is_empty(),
            };
            let is_tried =
                !added.is_empty() && !added.iter().any(|it| retry.beyond(&now).contains(it));
            let is_same_job = |job: &Job| now.jobs.iter().any(|own| own.name() == job.name());
            let is_same_program = failed.jobs.iter().any(|job| line.contains(&job.program));
            is_rewritten && !is_tried && (is_same_program || failed.jobs.iter().any(is_same_job))
        } else {
            changes.are_a_fix(&causes, &error.text)
        };
        let changes_code =
            causes.is_in_code && (sets_code_aside(&retry) || !retry.edits.is_empty());
        if !is_sound || changes_code || retry.dodges(&failed) {
            return None;
        }

        let jobs = changes.steps.iter().flat_map(|(_, step)| &step.jobs).map(Job::name);
        let means = jobs.chain(changes.edited().chain(added).map(str::to_owned)).collect();
        let mut passages = vec![shown(command, &command.text), shown(error, line)];
        let done = changes.steps.iter().map(|&(step, _)| step).chain(changes.files.iter().copied());
        let mut between = Vec::from_iter(changes.explanation.into_iter().chain(done));
        between.sort_by_key(|passage| passage.at);
        passages.extend(between.into_iter().chain([passed]).map(|it| shown(it, &it.text)));
        Some(Fix { passages, means, is_edit: !changes.files.is_empty() })
    }

    /// The first command of `rest` that does the work of `failed` and passes, and what led to it.
    fn way_past<'a>(
        &self,
        failed: &Script<'_>,
        causes: &Causes<'_>,
        line: &str,
        rest: &'a [Passage],
    ) -> Option<(Changes<'a>, &'a Passage)> {
        let culprits = culprits(failed, line);
        let redoes = |job: &Job, old: &Job| {
            // A part of the tests may well pass. Another program counts if the error speaks of one.
            let is_named = || names(line, &old.program) || names(line, &job.program);
            let is_stand_in = || job.program == old.program || (job.verb().is_some() && is_named());
            job == old || (!causes.is_in_code && job.has_task_of(old) && is_stand_in())
        };
        // Once the error is another, what follows is the fix of that one.
        let (mut changes, mut is_past, mut commands) = (Changes::default(), false, 0);
        for (at, passage) in rest.iter().enumerate() {
            let is_untouched = changes.steps.is_empty() && changes.files.is_empty();
            match passage.kind {
                PassageKind::Reply if is_untouched && !is_past => {
                    changes.explanation = Some(passage)
                }
                PassageKind::File if !is_past && !changes.edited().any(|it| it == passage.text) => {
                    changes.files.push(passage);
                }
                PassageKind::Command if commands == WITHIN => return None,
                PassageKind::Command => {
                    commands += 1;
                    let (script, next) = (Script::read(&passage.text), rest.get(at + 1));
                    let is_retry = !culprits.is_empty()
                        && culprits
                            .iter()
                            .all(|old| script.jobs.iter().any(|job| redoes(job, old)));
                    let is_other = |job: &Job| culprits.iter().all(|old| old.name() != job.name());
                    let is_step = !script.edits.is_empty() || script.jobs.iter().any(is_other);
                    match (is_retry, passage.exit == Some(0)) {
                        (true, true) if !script.hides_status() || next.is_some_and(confirms) => {
                            return Some((changes, passage));
                        }
                        (true, false) => is_past = !next.is_some_and(|it| self.is_in(&it.text)),
                        (false, true) if is_step && !is_past => {
                            changes.steps.push((passage, script))
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        None
    }
}

impl Changes<'_> {
    fn edited(&self) -> impl Iterator<Item = &str> {
        let by_shell = self.steps.iter().flat_map(|(_, step)| &step.edits);
        self.files.iter().map(|file| &file.text).chain(by_shell).map(String::as_str)
    }

    /// Mending the code that an error points at is ordinary work, and another task's is no help.
    fn are_a_fix(&self, causes: &Causes<'_>, error: &str) -> bool {
        let is_ordinary = |path: &str| {
            let is_named = error.contains(path.rsplit('/').next().unwrap_or(path));
            (causes.is_in_code || is_named) && !SETTINGS_FILES.is_part_of(&path.to_lowercase())
        };
        // A script of several lines may have edited anything.
        let may_change_code = |(step, script): &(&Passage, Script<'_>)| {
            step.text.contains('\n') || sets_code_aside(script)
        };
        let changes_code = causes.is_in_code && self.steps.iter().any(may_change_code);
        self.steps.len().max(self.files.len()) <= MAX_CHANGES
            && !changes_code
            && !self.edited().any(is_ordinary)
    }
}

impl Fix {
    /// Says why it is quoted.
    pub const HEADING: &str = "An earlier session met this error and got past it. In order: what failed, what was run or changed, and what then passed.";

    /// Of the `fixes` of one error, latest first, the one that most others agree with. `None` if
    /// each took another way, as the error then has many causes.
    pub fn best<T>(mut fixes: Vec<(T, Self)>) -> Option<(T, Self)> {
        let support = |fix: &Self| {
            fixes.iter().filter(|(_, other)| !other.means.is_disjoint(&fix.means)).count()
        };
        let supported = fixes.iter().map(|(_, fix)| support(fix)).enumerate();
        let (at, support) = supported.rev().max_by_key(|&(_, support)| support)?;
        let is_disputed = support <= 1 && fixes.len() > if fixes[at].1.is_edit { 1 } else { 2 };
        (!is_disputed).then(|| fixes.swap_remove(at))
    }
}

/// The jobs of `failed` that the error's `line` names, or else all of them.
fn culprits<'a>(failed: &'a Script<'_>, line: &str) -> Vec<&'a Job> {
    let is_named = |job: &&Job| job.verb().is_some_and(|verb| names(line, verb));
    let named = Vec::from_iter(failed.jobs.iter().filter(is_named));
    if named.is_empty() { failed.jobs.iter().collect() } else { named }
}

fn names(line: &str, name: &str) -> bool {
    line.split_whitespace().any(|word| word.trim_matches(|c: char| !c.is_alphanumeric()) == name)
}

fn sets_code_aside(script: &Script<'_>) -> bool {
    script.jobs.iter().any(|job| SETS_ASIDE.opens(&job.name()))
}

/// Whether the passage after a command says that it worked.
fn confirms(next: &Passage) -> bool {
    let opening = String::from_iter(sentences(head(&next.text, SHOWN)).take(2)).to_lowercase();
    next.kind == PassageKind::Reply && SUCCEEDS.found_in(&opening) && !ERRORS.is_part_of(&opening)
}

/// `passage` with `text` for its words, on one short line.
pub(super) fn shown(passage: &Passage, text: &str) -> Passage {
    let text = text.trim().replace('\n', if passage.exit.is_some() { " ⏎ " } else { " " });
    Passage { text: clip(&one_line(&text), SHOWN), ..*passage }
}

#[cfg(test)]
pub(super) mod tests;
