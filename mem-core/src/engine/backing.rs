//! How far the person's own words back a model's save.
//!
//! A model may have read a poisoned page, so it saves with no authority. Whoever can see the
//! session then finds the [`Backing`] for the save, and only that gives it any.

use super::reconcile::{merge_labels, take_place_of};
use super::{Engine, WritePlan};
use crate::capture::{self, RequestKind, holds_everywhere, is_for_once, is_off_the_record, pleads};
use crate::language::{Keywords, ends_in_question_mark, sentences};
use crate::store::Act;
use crate::{Change, Context, Error, Kind, Memory, MemoryId, Origin, Problem, Trust};

/// Marks a save that the person asked for in words that do not say what it is.
const ASKED_FOR: f64 = 0.9;

/// The person's words on which a save rests.
#[derive(Debug, Clone, PartialEq)]
pub struct Backing {
    /// The turn in which they were said.
    pub turn: u32,
    words: String,
    confidence: f64,
}

/// Why a quote gives a save no authority.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Unbacked {
    /// It is invented or reworded, or comes from a paste.
    #[error("the user did not type those words in this session")]
    NotSaid,
    /// It is a question, or a bare "yes".
    #[error("those words state nothing by themselves")]
    SaysNothing,
    /// It was said of something else.
    #[error("those words are about something else")]
    OtherSubject,
    /// It is a one-time order or leave, and the save has no end.
    #[error("those words are for one occasion")]
    ForOnce,
}

impl Backing {
    /// Whether the words say that they hold in every project.
    pub fn hold_everywhere(&self) -> bool {
        self.is_statement() && holds_everywhere(&self.words)
    }

    fn is_statement(&self) -> bool {
        self.confidence > ASKED_FOR
    }
}

#[doc(hidden)]
impl Engine {
    /// The backing that `quote` gives to `text`, if it is among what the person `said` in each turn.
    /// Words for one occasion back only a save that `has_end`.
    pub fn grounds(
        &self,
        text: &str,
        has_end: bool,
        quote: &str,
        said: &[(u32, String)],
    ) -> Result<Backing, Unbacked> {
        // Of a quote with gaps, only an unbroken part can be checked.
        let parts = quote.split('…').flat_map(|part| part.split("..."));
        let quote = parts.max_by_key(|part| part.len()).unwrap_or_default();
        let (turn, message) = said
            .iter()
            .rfind(|(_, message)| capture::said(message, quote).is_some())
            .filter(|(_, message)| !is_off_the_record(message))
            .ok_or(Unbacked::NotSaid)?;
        // A sentence cut from its message could hold half of a private span.
        let (message, quote) = (self.redactor.redact(message), self.redactor.redact(quote));
        let words = capture::said(&message, &quote).ok_or(Unbacked::NotSaid)?;
        if only_asks(words) || !Keywords::of(words).has_subject() {
            return Err(Unbacked::SaysNothing);
        }
        if words.chars().count() > Memory::MAX_CHARS || !self.vectorizer.share_subject(words, text)
        {
            return Err(Unbacked::OtherSubject);
        }
        if is_for_once(words) && !has_end {
            return Err(Unbacked::ForOnce);
        }
        Ok(Backing { turn: *turn, words: words.to_owned(), confidence: 1.0 })
    }

    /// The backing that `message` gives to one save in `cx.turn`, if it asks for one.
    pub fn invitation(&self, cx: &Context, message: &str) -> Result<Option<Backing>, Error> {
        let (Some(session), Some(turn)) = (&cx.session, cx.turn) else { return Ok(None) };
        let message = self.redactor.redact(message);
        let Some(request) =
            capture::pointing(&message).filter(|asked| asked.act != RequestKind::Forget)
        else {
            return Ok(None);
        };
        let is_served = |memory: &Memory| {
            memory.turn == Some(turn) && memory.quote.is_some() && memory.confidence < 1.0
        };
        let words = request.sentence.chars().take(Memory::ADVISED_CHARS).collect();
        let backing = Backing { turn, words, confidence: ASKED_FOR };
        Ok((!self.from_session(session)?.iter().any(is_served)).then_some(backing))
    }

    /// Ties a model's save to `cx.session`, and gives it the authority of its `backing`. Returns it,
    /// with what it has retired of all that it asked to. If mem has saved the same words itself, that
    /// memory takes the save in, and is returned.
    pub fn back(
        &mut self,
        cx: &Context,
        id: &MemoryId,
        backing: Option<&Backing>,
    ) -> Result<(Memory, Vec<Memory>), Error> {
        let (id, replaced) = self.commit(cx.now, |engine, plan| {
            let mut stored = engine.get(id)?;
            let (mut saved, mut replaced) = (stored.clone(), Vec::new());
            if !stored.is_active() {
                return Ok((stored.id, replaced));
            }
            if saved.origin == Origin::Agent && saved.author.is_none() && !saved.has_authority() {
                apply_backing(&mut saved, cx, backing);
            }
            let backing = backing.filter(|backing| backing.is_statement());
            if let Some(backing) = backing.filter(|_| saved.has_authority()) {
                let save = stored.clone();
                if let Some(own) = engine.same_words(&saved, backing)? {
                    saved = merged_into(plan, &own, &save, &saved);
                    stored = own;
                }
                replaced = engine.retire_awaiting(plan, &save, &mut saved, backing)?;
            }
            let completes = vec![id.clone(), stored.id.clone()];
            plan.batch.act = Act::save(cx).map(|act| Act { completes, ..act });
            let why = backing.map(|_| "the person's words were checked");
            *plan.change(&stored, Change::Edited, why) = saved;
            Ok((stored.id, replaced))
        })?;
        Ok((self.get(&id)?, replaced))
    }
}

impl Engine {
    /// The memory that mem itself made of the words on which a model's `save` rests.
    fn same_words(&self, save: &Memory, backing: &Backing) -> Result<Option<Memory>, Error> {
        let Some(session) = save.session_id.as_deref().filter(|_| save.is_backed()) else {
            return Ok(None);
        };
        let is_same = |own: &Memory| {
            own.origin <= Origin::Auto
                && own.kind != Kind::Summary
                && own.is_active()
                && own.has_authority()
                && own.scope == save.scope
                && backing.words.contains(&own.text)
                && self.vectorizer.share_subject(&own.text, &save.text)
        };
        Ok(self.from_session(session)?.into_iter().find(is_same))
    }

    /// Retires in favour of `heir` what the model's `save` asked to replace, as far as `backing` goes.
    fn retire_awaiting(
        &self,
        plan: &mut WritePlan,
        save: &Memory,
        heir: &mut Memory,
        backing: &Backing,
    ) -> Result<Vec<Memory>, Error> {
        let mut retired = self.awaiting_retirement(&save.id)?;
        retired.retain(|old| {
            let may_retire = old.id != heir.id
                && !old.pinned
                && old.created_at <= plan.now
                // The old one holds again when the new one has ended.
                && (heir.expires_at.is_none() || old.expires_at.is_some())
                && self.vectorizer.share_subject(&save.text, &old.text)
                // The model words its text as it likes, so the quote must touch the old one too.
                && self.vectorizer.are_related(&backing.words, &old.text);
            may_retire && take_place_of(plan, heir, old, "the person's words back it")
        });
        Ok(retired)
    }

    /// The active memories that `id` asked to replace, and could not.
    fn awaiting_retirement(&self, id: &MemoryId) -> Result<Vec<Memory>, Error> {
        let mut awaiting = Vec::new();
        for flag in self.store.flags()? {
            if let ([new, old], Problem::Replacement, None) =
                (&flag.ids[..], flag.problem, flag.verdict)
                && new == id
            {
                awaiting.extend(self.store.get(old)?.filter(Memory::is_active));
            }
        }
        Ok(awaiting)
    }
}

/// The person's `own` memory with the labels of a model's `save`, which it replaces. `backed` is that
/// save with its authority, without which its `forbids` would stay behind.
fn merged_into(plan: &mut WritePlan, own: &Memory, save: &Memory, backed: &Memory) -> Memory {
    let mut merged = own.clone();
    merge_labels(&mut merged, backed);
    merged.expires_at = merged.expires_at.or(save.expires_at);
    take_place_of(plan, &mut merged, save, "the person's own words say it");
    merged
}

fn apply_backing(saved: &mut Memory, cx: &Context, backing: Option<&Backing>) {
    if saved.session_id.is_none() || backing.is_some() {
        saved.session_id.clone_from(&cx.session);
        saved.turn = backing.map(|backing| backing.turn).or(cx.turn);
    }
    let Some(backing) = backing else { return };
    (saved.quote, saved.confidence) = (Some(backing.words.clone()), backing.confidence);
    if !saved.scope.is_global() || backing.hold_everywhere() {
        saved.trust = Trust::Likely;
    }
}

/// A question may follow a statement: "We use pnpm. Why did you run npm?"
fn only_asks(words: &str) -> bool {
    sentences(words).all(|sentence| ends_in_question_mark(sentence) && !pleads(sentence.trim()))
}
