//! What the home holds, and what it has cost.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::SignedDuration;
use mem_core::store::Filter;
use mem_core::{Kind, Scopes};
use serde::Serialize;

use super::check::Check;
use crate::app::App;
use crate::{concern, view};

const WEEK: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Debug, Serialize)]
pub(super) struct Contents {
    /// The active memories of this project and the global scope, by kind.
    memories: BTreeMap<&'static str, usize>,
    /// The active memories of all projects.
    total: usize,
    to_review: usize,
    tokens_this_week: u64,
}

impl Contents {
    pub(super) fn of(app: &App) -> Result<Self> {
        let App { home, cx, .. } = app;
        let mut memories = BTreeMap::new();
        for &kind in Kind::ALL {
            let mut filter = Filter::new(cx.scopes());
            filter.kind = Some(kind);
            memories.insert(kind.as_str(), home.engine.count(&filter)?);
        }
        Ok(Self {
            memories,
            total: home.engine.count(&Filter::new(Scopes::All))?,
            to_review: concern::pending(app, false)?.len(),
            tokens_this_week: home.state.tokens_since(cx.now.checked_sub(WEEK)?)?,
        })
    }

    pub(super) fn checks(&self) -> [Check; 3] {
        let Self { memories, total, to_review, tokens_this_week } = self;
        let kinds: Vec<_> =
            memories.iter().map(|(kind, &count)| view::count(count, kind)).collect();
        let review = match to_review {
            0 => Check::ok("review", "nothing waits"),
            _ => Check::note("review", format!("{} for you", view::count(*to_review, "question")))
                .remedy("run `mem review`"),
        };
        // Counts are stored as upper bounds.
        let tokens = match tokens_this_week {
            0 => "nothing".to_owned(),
            tokens => format!("at most {tokens} tokens"),
        };
        [
            Check::ok("memories", format!("{} here; {total} in all projects", kinds.join(", "))),
            review,
            Check::ok("injected", format!("{tokens} in the last 7 days")),
        ]
    }
}
