//! What a model may add to memories that it has read apart from any session.

use super::Engine;
use super::reconcile::take_place_of;
use crate::relation::Relation::{Repeats, Rewords};
use crate::relation::relate;
use crate::{Change, Context, Error, Kind, Memory, Origin, Problem, Trust};

pub(super) const ANNOTATED: &str = "a model said when it applies";

#[doc(hidden)]
impl Memory {
    /// Whether a model may be asked about it. The rest follow a file, a session or a teammate.
    pub fn is_annotatable(&self) -> bool {
        self.is_active()
            && self.kind != Kind::Summary
            && self.origin != Origin::File
            && self.trust != Trust::Doubtful
            && self.author.is_none()
    }

    /// Whether these are the person's words, and nobody has said which calls they forbid.
    pub fn lacks_forbids(&self) -> bool {
        self.forbids.is_empty() && self.has_authority() && !self.is_backed()
    }
}

#[doc(hidden)]
impl Engine {
    /// Gives a memory the hints and forbidden calls that it lacks, unless it was reworded after it was `read`.
    pub fn annotate(
        &mut self,
        cx: &Context,
        read: &Memory,
        when: &[String],
        forbids: &[String],
    ) -> Result<(), Error> {
        self.commit(cx.now, |engine, plan| {
            let Some(stored) = engine.unchanged(read)? else { return Ok(()) };
            let memory = plan.change(&stored, Change::Edited, Some(ANNOTATED));
            if stored.when.is_empty() {
                memory.when = when.to_vec();
            }
            if stored.lacks_forbids() {
                memory.forbids = forbids.to_vec();
            }
            Ok(())
        })
    }

    /// Makes one memory of two that a model took for paraphrases, and returns whether it did.
    ///
    /// The person's own stays, and of two such the later, in case it is a change after all. Where
    /// that would lose what they confirmed, pinned or forbade, or words of theirs on the model's
    /// say alone, they are asked.
    pub fn merge_paraphrases(&mut self, cx: &Context, read: [&Memory; 2]) -> Result<bool, Error> {
        self.commit(cx.now, |engine, plan| {
            let (Some(one), Some(other)) = (engine.unchanged(read[0])?, engine.unchanged(read[1])?)
            else {
                return Ok(false);
            };
            if one.id == other.id
                || one.scope != other.scope
                || !engine.vectorizer.share_subject(&one.text, &other.text)
            {
                return Ok(false);
            }
            let mut pair = [one, other];
            pair.sort_by_key(|memory| {
                (memory.has_authority(), memory.quote.is_some(), memory.created_at)
            });
            let [copy, stored] = pair;
            let is_guarded_alike =
                copy.guarded().iter().all(|call| stored.guarded().contains(call));
            let is_the_persons = copy.has_authority() || copy.origin != Origin::Agent;
            let may_differ =
                || !matches!(relate(&copy.text, &stored.text, None), Repeats | Rewords);
            if copy.trust < stored.trust
                || copy.pinned
                || !is_guarded_alike
                || (is_the_persons && may_differ())
            {
                plan.flag(Problem::Duplicate, vec![stored.id, copy.id], None);
                return Ok(false);
            }
            let mut kept = stored.clone();
            if copy.has_authority() {
                kept.repeats = kept.repeats.saturating_add(copy.repeats).saturating_add(1);
            }
            take_place_of(plan, &mut kept, &copy, "a model found that they say the same");
            *plan.change(&stored, Change::Edited, None) = kept;
            Ok(true)
        })
    }
}

impl Engine {
    /// The stored memory, if it still says what was `read`.
    fn unchanged(&self, read: &Memory) -> Result<Option<Memory>, Error> {
        let stored = self.store.get(&read.id)?;
        Ok(stored.filter(|stored| stored.is_annotatable() && stored.text == read.text))
    }
}
