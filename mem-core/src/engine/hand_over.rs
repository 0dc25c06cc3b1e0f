//! Going on with the work of a session that the person names by its client.

use super::Engine;
use crate::inject::InjectionBuilder;
use crate::language::words::recall::{AFTER_CLIENT, BEFORE_CLIENT};
use crate::summary::{goes_on, resumes};
use crate::{Context, Error, Injection};

#[doc(hidden)]
impl Engine {
    /// Whether `prompt` asks to go on with the work of the client with this `title`, or where that stopped.
    pub fn takes_up_work_of(prompt: &str, title: &str) -> bool {
        if !goes_on(prompt) && !resumes(prompt) {
            return false;
        }
        let (prompt, title) = (prompt.to_lowercase(), title.to_lowercase());
        let (name, surname) = title.split_once(' ').unwrap_or((&title, ""));
        prompt.match_indices(name).any(|(at, _)| {
            let (before, after) = (&prompt[..at], &prompt[at + name.len()..]);
            // `CLAUDE.md` and `codex_client` name other things.
            let rest = after.strip_prefix(['.', '-', '_', '/']).unwrap_or(after);
            let after = after.trim_start();
            !rest.starts_with(|c: char| c.is_ascii_alphanumeric())
                && (BEFORE_CLIENT.closes(before.trim_end())
                    || AFTER_CLIENT
                        .opens(after.strip_prefix(surname).unwrap_or(after).trim_start()))
        })
    }

    /// The latest summary in this project of any of `sessions`, under `heading`.
    pub fn hand_over(
        &self,
        cx: &Context,
        sessions: &[String],
        heading: &str,
    ) -> Result<Option<Injection>, Error> {
        let mut summaries = Vec::new();
        for session in sessions {
            summaries.extend(self.summary_of(session)?.filter(|summary| {
                summary.is_active()
                    && cx.scopes().contains(summary.scope.project().map(|it| &it.id))
            }));
        }
        let latest = summaries.into_iter().max_by_key(|summary| summary.updated_at);
        Ok(latest.map(|summary| {
            let mut builder =
                InjectionBuilder::new(cx, heading, self.settings.max_tokens, Default::default());
            builder.add(&summary);
            builder.finish()
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_counts_as_the_place_of_earlier_work_and_not_as_its_subject() {
        let asks = |prompt| Engine::takes_up_work_of(prompt, "Claude Code");
        for prompt in [
            "Continue what I was doing in Claude.",
            "resume my Claude Code session",
            "接着Claude里的活",
        ] {
            assert!(asks(prompt), "{prompt}");
        }
        for prompt in [
            "continue in CLAUDE.md",
            "keep going on the Claude API client",
            "继续改 CLAUDE.md",
            "Claude, continue",
            "it works in Claude",
        ] {
            assert!(!asks(prompt), "{prompt}");
        }
    }
}
