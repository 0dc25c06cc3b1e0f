//! The language in which the person is told things: the one that they last wrote in.

use mem_core::capture::is_written_in_chinese;
use mem_core::language::is_chinese;
use mem_core::store::{Filter, Page};
use mem_core::{Context, Origin};
use mem_store::{Home, State};
use serde::{Deserialize, Serialize};

use crate::event::{Event, EventKind};
use crate::host::Host;

const NOTE: &str = "language";
/// So many of the latest memories decide until a prompt has.
const SAMPLE: usize = 16;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Language {
    #[default]
    English,
    Chinese,
}

impl Language {
    /// That of the event's prompt, or else of the last one that showed it, or else of the memories.
    pub(super) fn at(event: &Event, host: &Host, home: &Home, cx: &Context) -> Self {
        let (typed, last) = (Self::typed(event), Self::last(&home.state));
        let language = typed.or(last).or_else(|| Self::stored(home, cx));
        let is_scripts = typed.is_some() && host.headless;
        if language != last && !is_scripts {
            // Without the note, the next hook only has to work it out again.
            let _ = home.state.set_note(NOTE, &language);
        }
        language.unwrap_or_default()
    }

    /// The same with no event, and nothing is noted.
    pub(super) fn of(home: &Home, cx: &Context) -> Self {
        Self::last(&home.state).or_else(|| Self::stored(home, cx)).unwrap_or_default()
    }

    /// The same where the store is not at hand.
    pub(super) fn without_home(event: &Event, host: &Host) -> Self {
        let last = || Self::last(&State::open_in_a_hurry(&host.environment).ok()?);
        Self::typed(event).or_else(last).unwrap_or_default()
    }

    pub(super) fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }

    fn typed(event: &Event) -> Option<Self> {
        let EventKind::Prompt { typed, .. } = &event.kind else { return None };
        is_written_in_chinese(typed.as_deref()?).map(Self::chinese_if)
    }

    fn last(state: &State) -> Option<Self> {
        state.note(NOTE).ok()?
    }

    fn stored(home: &Home, cx: &Context) -> Option<Self> {
        let latest = home.engine.list(&Filter::new(cx.scopes()), Page::first(SAMPLE)).ok()?;
        // mem words the facts from project files itself, in English.
        let own = latest.iter().filter(|memory| memory.origin != Origin::File);
        let lead: i32 = own.map(|memory| if is_chinese(&memory.text) { 1 } else { -1 }).sum();
        (!latest.is_empty()).then(|| Self::chinese_if(lead > 0))
    }

    fn chinese_if(is_chinese: bool) -> Self {
        if is_chinese { Self::Chinese } else { Self::English }
    }
}
