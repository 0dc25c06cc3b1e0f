//! Finding the open pairs of the review that some memories are part of.

use std::collections::{HashMap, HashSet};

use super::Engine;
use crate::inject::{InjectionBuilder, Rivals};
use crate::{Context, Error, Memory, MemoryId, Problem};

impl Engine {
    /// For each of `memories`, the ids and the lines that a model is shown: its own, and those of
    /// whatever may contradict it. No memory has a line twice.
    #[doc(hidden)]
    pub fn with_rivals(
        &self,
        cx: &Context,
        memories: &[Memory],
    ) -> Result<Vec<(Vec<MemoryId>, String)>, Error> {
        let (rivals, mut shown) = (self.rivals(cx, memories)?, HashSet::new());
        let lines = |memory| {
            let sides = rivals.sides(memory).into_iter();
            sides
                .filter(|(side, _)| shown.insert(&side.id))
                .map(|(side, mark)| (side.id.clone(), side.marked(cx, &mark)))
                .unzip()
        };
        Ok(memories.iter().map(lines).collect())
    }

    /// An empty injection that knows the rivals of `memories`.
    pub(super) fn injection<'a, 'm>(
        &self,
        cx: &'a Context,
        heading: &str,
        memories: impl IntoIterator<Item = &'m Memory>,
    ) -> Result<InjectionBuilder<'a>, Error> {
        Ok(InjectionBuilder::new(cx, heading, self.settings.max_tokens, self.rivals(cx, memories)?))
    }

    /// The pairs in force that have one of `memories` on either side, and those that carry on from
    /// their later sides.
    pub(super) fn rivals<'a>(
        &self,
        cx: &Context,
        memories: impl IntoIterator<Item = &'a Memory>,
    ) -> Result<Rivals, Error> {
        let shown: HashMap<&MemoryId, &Memory> =
            memories.into_iter().map(|memory| (&memory.id, memory)).collect();
        let mut rivals = Rivals::default();
        if shown.is_empty() {
            return Ok(rivals);
        }
        let flags = self.store.flags()?;
        let open = flags.iter().filter_map(|flag| match (flag.problem, &flag.ids[..]) {
            (Problem::Replacement | Problem::Conflict | Problem::Duplicate, [later, earlier]) => {
                flag.verdict.is_none().then_some((flag.problem, later, earlier))
            }
            _ => None,
        });
        let scopes = cx.scopes();
        let in_force = |id| -> Result<_, Error> {
            let memory = match shown.get(id) {
                Some(&memory) => Some(memory.clone()),
                None => self.store.get(id)?,
            };
            Ok(memory.filter(|memory| {
                memory.is_active()
                    && !memory.is_over(cx.now)
                    && scopes.contains(memory.scope.project_id())
            }))
        };
        let mut open = Vec::from_iter(open);
        let mut reached: HashSet<_> = shown.keys().copied().collect();
        loop {
            let near = Vec::from_iter(open.extract_if(.., |(_, later, earlier)| {
                shown.contains_key(later) || reached.contains(earlier)
            }));
            if near.is_empty() {
                return Ok(rivals);
            }
            for (problem, later_id, earlier) in near {
                if let Some((later, earlier)) = in_force(later_id)?.zip(in_force(earlier)?) {
                    rivals.insert(problem, later, earlier);
                    reached.insert(later_id);
                }
            }
        }
    }
}
