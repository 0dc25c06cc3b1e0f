//! Keeping what the person said in private out of all that follows it in a session.

use std::borrow::Cow;

use mem_core::PrivateWords;
use mem_core::capture::{Switch, is_off_the_record, switch};

use super::{Activity, ShellCommand, TurnEntry};

/// What a session has confided so far. Whoever stores or sends entries passes each through it, in order.
#[derive(Debug, Default)]
pub(crate) struct Privacy {
    words: PrivateWords,
    has_confided: bool,
    /// Read from the transcript, `mem off` holds where no hook heard it, and in a fork.
    is_off: bool,
}

impl Privacy {
    /// Goes on after these messages of the person's.
    pub(crate) fn after<'a>(said: impl IntoIterator<Item = &'a str>) -> Self {
        let mut privacy = Self::default();
        said.into_iter().for_each(|message| privacy.hear(message));
        privacy
    }

    /// Whether anything was private or off the record, which the model may since have put in other words.
    pub(crate) fn has_confided(&self) -> bool {
        self.has_confided
    }

    /// Whether a reader that goes on from here must first hear the earlier messages again.
    pub(crate) fn hides_words(&self) -> bool {
        self.is_off || self.has_confided || self.words.has_secrets()
    }

    pub(crate) fn is_repeated_in(&self, text: &str) -> bool {
        matches!(self.words.hide(text), Cow::Owned(_))
    }

    /// `entry` with a marker for each private word of the model's, or `None` for a file that is
    /// named after one and for all from `mem off` on. The person's own words stay as they are, tags
    /// included, for the redactor.
    pub(crate) fn screen(&mut self, mut entry: TurnEntry) -> Option<TurnEntry> {
        match &mut entry.activity {
            Activity::Typed(message) => self.hear(message),
            Activity::Responded(responses) => {
                for response in responses {
                    self.hear(&response.words);
                    response.question.iter_mut().for_each(|question| self.hide(question));
                }
            }
            Activity::Reply(text)
            | Activity::Planned(text)
            | Activity::Reported(text)
            | Activity::Scheduled(text) => self.hide(text),
            Activity::Todos(items) => items.iter_mut().for_each(|item| self.hide(item)),
            Activity::Ran(ShellCommand { line, failure, .. }) => {
                failure.iter_mut().chain([line]).for_each(|text| self.hide(text));
            }
            Activity::FileChanged(path) => {
                let name = path.strip_prefix(&entry.cwd).unwrap_or(path);
                if self.is_repeated_in(&name.to_string_lossy()) {
                    return None;
                }
            }
        }
        entry.branch.take_if(|branch| self.is_repeated_in(branch));
        (!self.is_off).then_some(entry)
    }

    fn hear(&mut self, message: &str) {
        self.is_off |= switch(message) == Some(Switch::Off);
        if is_off_the_record(message) {
            self.words.hear_off_the_record(message);
            self.has_confided = true;
        } else {
            self.has_confided |= self.words.hear(message);
        }
    }

    fn hide(&self, text: &mut String) {
        if let Cow::Owned(hidden) = self.words.hide(text) {
            *text = hidden;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::transcript::UserResponse;

    fn screened(privacy: &mut Privacy, activity: Activity) -> Option<TurnEntry> {
        privacy.screen(TurnEntry {
            id: String::new(),
            session_id: String::new(),
            turn: Some(1),
            at: jiff::Timestamp::UNIX_EPOCH,
            cwd: "/shop".into(),
            branch: Some("fix/wombatco".to_owned()),
            headless: false,
            activity,
        })
    }

    #[test]
    fn no_kind_of_entry_repeats_a_private_word() {
        let text = || "Export for WombatcoLtd".to_owned();
        let answer = UserResponse { question: Some(text()), words: "yes".to_owned() };
        let command =
            ShellCommand { line: text(), folder: "/shop".into(), exit: 1, failure: Some(text()) };
        for said in ["Bill <private>Wombatco</private>", "Off the record: Wombatco left"] {
            let mut privacy = Privacy::after([said, "Go on"]);
            for activity in [
                Activity::Reply(text()),
                Activity::Todos(vec![text()]),
                Activity::Scheduled(text()),
                Activity::Responded(vec![answer.clone()]),
                Activity::Ran(command.clone()),
            ] {
                let entry = format!("{:?}", screened(&mut privacy, activity));
                assert!(
                    entry.contains("Export for [redacted]") && !entry.contains("ombat"),
                    "{entry}"
                );
            }
            let mut changed =
                |path: &str| screened(&mut privacy, Activity::FileChanged(path.into()));
            assert!(
                changed("/shop/wombatco_export.js").is_none() && changed("/shop/a.js").is_some()
            );
        }
    }
}
