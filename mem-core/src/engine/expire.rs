//! Archiving what has reached its end date, and what was learned unasked and never proved useful.

use jiff::Timestamp;
use jiff::civil::Date;

use super::Engine;
use super::clean_up::is_set_aside;
use crate::store::{Filter, Key, Page};
use crate::{Context, Error, Kind, Memory, MemoryId, Origin, Retention, Scope, Scopes, Trust};

/// The reason in the history of a memory that was archived at its end date.
pub(super) const ENDED: &str = "its end date has come";

impl Engine {
    /// Archives the memories in sight whose end date has come. It reads only those that have one.
    #[doc(hidden)]
    pub fn archive_ended(&mut self, cx: &Context) -> Result<(), Error> {
        let ending = self.store.lookup(&cx.scopes(), &[Key::ending()], usize::MAX)?;
        let ended = ending.into_iter().filter(|memory| memory.is_over(cx.now));
        self.archive(cx, &Vec::from_iter(ended.map(|memory| memory.id)), Some(ENDED)).map(drop)
    }

    /// Archives the memories of `scope` whose end date has come, and the automatic ones that went
    /// unused for too many of its `workdays`, and returns them. Days without work do not count, and
    /// what the person asked for, confirmed or pinned never expires through disuse.
    pub fn expire(
        &mut self,
        cx: &Context,
        scope: &Scope,
        retention: &Retention,
        workdays: &[Date],
        last_used: impl Fn(&MemoryId) -> Option<Timestamp>,
    ) -> Result<Vec<Memory>, Error> {
        let active = self.store.list(&Filter::new(Scopes::of(scope)), Page::ALL)?;
        let (ended, rest): (Vec<_>, Vec<_>) =
            active.into_iter().partition(|one| one.is_over(cx.now));
        let ended = Vec::from_iter(ended.into_iter().map(|memory| memory.id));
        let mut archived = self.archive(cx, &ended, Some(ENDED))?;
        let mut expired = Vec::new();
        for memory in rest.into_iter().filter(|memory| memory.origin == Origin::Auto) {
            let allowed = match (memory.trust, memory.kind) {
                // Only its author knows whether it is still in use.
                _ if memory.author.is_some() => continue,
                // An upgrade must not cost the person a memory.
                _ if is_set_aside(&memory) => continue,
                (Trust::Doubtful, _) => retention.doubtful,
                (Trust::Likely, Kind::Fact) => retention.fact,
                (Trust::Likely, Kind::Summary) => retention.summary,
                _ => continue,
            };
            let last_sign =
                last_used(&memory.id).unwrap_or(memory.updated_at).max(memory.updated_at);
            let last_day = cx.date(last_sign);
            if !memory.pinned && workdays.iter().filter(|&&day| day > last_day).count() >= allowed {
                expired.push(memory.id);
            }
        }
        archived.extend(self.archive(cx, &expired, Some("unused for its retention period"))?);
        Ok(archived)
    }
}
