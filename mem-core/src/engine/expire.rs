//! Archiving what was learned unasked and never proved useful.

use jiff::Timestamp;
use jiff::civil::Date;

use super::Engine;
use crate::store::{Filter, Page};
use crate::{Context, Error, Kind, Memory, MemoryId, Origin, Retention, Scope, Scopes, Trust};

impl Engine {
    /// Archives the automatic memories of `scope` that went unused for too many of its `workdays`,
    /// and returns them. Days without work do not count, and what the person asked for, confirmed
    /// or pinned never expires.
    pub fn expire(
        &mut self,
        cx: &Context,
        scope: &Scope,
        retention: &Retention,
        workdays: &[Date],
        last_used: impl Fn(&MemoryId) -> Option<Timestamp>,
    ) -> Result<Vec<Memory>, Error> {
        let automatic = Filter { origin: Some(Origin::Auto), ..Filter::new(Scopes::of(scope)) };
        let mut expired = Vec::new();
        for memory in self.store.list(&automatic, Page::ALL)? {
            let allowed = match (memory.trust, memory.kind) {
                // Only its author knows whether it is still in use.
                _ if memory.author.is_some() => continue,
                (Trust::Doubtful, _) => retention.doubtful,
                (Trust::Likely, Kind::Fact) => retention.fact,
                (Trust::Likely, Kind::Summary) => retention.summary,
                _ => continue,
            };
            let last_sign = cx.date(
                last_used(&memory.id).map_or(memory.updated_at, |used| used.max(memory.updated_at)),
            );
            if !memory.pinned && workdays.iter().filter(|&&day| day > last_sign).count() >= allowed
            {
                expired.push(memory.id);
            }
        }
        self.archive(cx, &expired, Some("unused for its retention period"))
    }
}
