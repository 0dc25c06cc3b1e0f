//! Finding the commands that failed and then worked in another form.

use std::collections::{HashSet, VecDeque};

/// A fix comes within this many commands of its failure.
const WITHIN: usize = 6;
/// The share of their words that a command and its corrected form have in common.
const SHARED_WORDS: f32 = 0.4;

/// A command that failed, its output, and the form in which it worked.
pub(super) struct Fix {
    pub(super) failed: String,
    pub(super) output: String,
    pub(super) worked: String,
}

/// The latest commands, each with its output if it failed and has not worked since.
#[derive(Default)]
pub(super) struct Attempts(VecDeque<(String, Option<String>)>);

impl Attempts {
    /// Takes in the next command, and returns the fix that it completes.
    pub(super) fn ran(&mut self, command: String, failure: Option<String>) -> Option<Fix> {
        let mut fix = None;
        for (earlier, output) in self.0.iter_mut().rev().filter(|_| failure.is_none()) {
            // A command that passes unchanged was mended in the code, which shows how.
            if let Some(output) = output.take_if(|_| are_alike(earlier, &command))
                && *earlier != command
            {
                fix = Some(Fix { failed: earlier.clone(), output, worked: command.clone() });
            }
        }
        if self.0.len() == WITHIN {
            self.0.pop_front();
        }
        self.0.push_back((command, failure));
        fix
    }
}

fn are_alike(one: &str, other: &str) -> bool {
    let [one, other] =
        [one, other].map(|command| HashSet::<&str>::from_iter(command.split_whitespace()));
    one.intersection(&other).count() as f32 >= SHARED_WORDS * one.union(&other).count() as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fix_is_the_first_failure_with_the_changed_command_that_worked() {
        let mut attempts = Attempts::default();
        let mut run = |command: &str, fails: bool| {
            let fix = attempts.ran(command.to_owned(), fails.then(|| "no".to_owned()));
            fix.map(|fix| format!("{} → {}", fix.failed, fix.worked))
        };
        assert_eq!(run("go test ./...", true), None);
        assert_eq!(run("go test -v ./...", true), None);
        assert_eq!(run("ls src", false), None);
        assert_eq!(
            run("go test -tags db ./...", false).unwrap(),
            "go test ./... → go test -tags db ./..."
        );
        assert_eq!(run("go test -tags db ./...", false), None);
        assert_eq!((run("make lint", true), run("make lint", false)), (None, None));
    }
}
