//! Going on with the work of a session that the person names by its client.

use super::Engine;
use crate::inject::InjectionBuilder;
use crate::summary::{goes_on, resumes};
use crate::{Context, Error, Injection};

#[doc(hidden)]
impl Engine {
    /// Whether `prompt` asks to go on with something, or where that stopped.
    pub fn takes_up_work(prompt: &str) -> bool {
        goes_on(prompt) || resumes(prompt)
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
