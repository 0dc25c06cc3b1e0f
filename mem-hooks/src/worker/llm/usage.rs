//! Counting the calls to the model, and keeping them within the daily limit.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use mem_core::count_tokens;
use mem_store::{Home, State};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::chat::{Chat, ChatRequest};
use crate::worker::Error;

const NOTE: &str = "llm-usage";
const KEPT_DAYS: i32 = 30;

/// Calls to the model, failed ones included, and their tokens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// How many calls.
    pub calls: u64,
    /// As the provider reports them, or else as mem counts them.
    pub tokens: u64,
}

impl std::iter::Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, one| Self {
            calls: sum.calls.saturating_add(one.calls),
            tokens: sum.tokens.saturating_add(one.tokens),
        })
    }
}

/// What was used today, and in the last 30 days.
pub fn usage(home: &Home, now: Timestamp) -> Result<(Usage, Usage), Error> {
    let today = home.context(None, now).date(now);
    let days = recent_days(&home.state, today)?;
    Ok((days.get(&today).copied().unwrap_or_default(), days.into_values().sum()))
}

/// Whether the daily limit allows no further call.
pub(super) fn is_spent(home: &Home, now: Timestamp) -> Result<bool, Error> {
    Ok(usage(home, now)?.0.calls >= home.config.summary.daily_limit.into())
}

/// Makes one call, and counts it.
pub(super) fn ask<T: DeserializeOwned>(
    home: &Home,
    chat: &Chat,
    request: &ChatRequest,
    now: Timestamp,
) -> Result<T, Error> {
    // Counted first, so that a worker that is killed each time still stops at the limit.
    add(home, Usage { calls: 1, tokens: 0 }, now)?;
    let completion = (chat.backend)(chat, request).map_err(Error::Model)?;
    let tokens = completion
        .tokens
        .unwrap_or_else(|| (request.tokens() + count_tokens(&completion.text)) as u64);
    add(home, Usage { calls: 0, tokens }, now)?;
    completion.object().ok_or_else(|| {
        let cause =
            "the model's answer is not the object that it was asked for; try another summary.model";
        Error::Model(mem_core::SummarizeError::new(cause))
    })
}

fn add(home: &Home, more: Usage, now: Timestamp) -> Result<(), Error> {
    let today = home.context(None, now).date(now);
    let mut days = recent_days(&home.state, today)?;
    let day = days.entry(today).or_default();
    *day = [*day, more].into_iter().sum();
    Ok(home.state.set_note(NOTE, &days)?)
}

fn recent_days(state: &State, today: Date) -> Result<BTreeMap<Date, Usage>, Error> {
    let mut days: BTreeMap<Date, Usage> = state.note(NOTE)?.unwrap_or_default();
    days.retain(|&day, _| (today - day).get_days() < KEPT_DAYS);
    Ok(days)
}
