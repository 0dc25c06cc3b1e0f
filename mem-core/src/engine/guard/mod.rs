//! What a tool call should bring to mind, and whether it goes against what the person said.

mod notes;
mod violation;

use std::collections::BTreeSet;

use notes::{about_programs, is_note_on};
use violation::{Violation, find_violations};

use super::Engine;
use crate::guard::ResolvedCall;
use crate::inject::InjectionBuilder;
use crate::store::{Key, Store};
use crate::{
    Context, Error, GuardMode, Injection, Memory, RecallSettings, Scopes, ToolCall, Trust,
};

const PAUSED: &str = "If the user has since asked for it, or the note does not apply, the identical \
                      call will run when repeated. Do not look for another way to do the same.";
const ASKED: &str = "What the user said earlier:";
const NOTED: &str =
    "Saved notes that bear on this tool call. Origins direct and auto are the user's own words.";
/// How many memories a lookup reads at first.
const FIRST_READ: usize = 64;

/// What to say about a tool call.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Caution {
    /// Nothing.
    #[default]
    Silent,
    /// The call may run, and the model should read this.
    Note(Injection),
    /// The call should be stopped, or put to the person, for this reason.
    Objection(Injection),
}

impl Engine {
    /// Objects to a call that a memory forbids, if the person said so themselves. Otherwise brings
    /// the notes on its files and the rules about its programs, unless injection is off.
    pub fn guard(
        &self,
        cx: &Context,
        call: &ToolCall<'_>,
        mode: GuardMode,
    ) -> Result<Caution, Error> {
        if mode == GuardMode::Off {
            return Ok(Caution::Silent);
        }
        let resolved = ResolvedCall::of(cx, call);
        let (store, scopes) = (&*self.store, cx.scopes());
        let names = resolved.effects.names();
        let by_name = names.flat_map(|name| Key::rejecting_any(name).chain([Key::running(name)]));
        let by_name = lookup_any(store, &scopes, by_name.collect())?;
        let by_file = resolved.files.iter().flat_map(|path| Key::covering(path));
        let by_file = lookup_any(store, &scopes, by_file.collect())?;
        let candidates = by_name.iter().chain(by_file.iter().filter(|_| resolved.writes()));
        let candidates = candidates.filter(|memory| !memory.is_over(cx.now));
        let mut violations = find_violations(store, &scopes, &resolved, candidates)?;
        let (mut bound, mut on_programs) = (Vec::new(), Vec::new());
        if self.settings.inject {
            bound.extend(by_file.iter().filter(|memory| is_note_on(memory, &resolved.files)));
            on_programs = about_programs(store, &scopes, &resolved, &by_name)?;
        }
        if violations.is_empty() && bound.is_empty() && on_programs.is_empty() {
            return Ok(Caution::Silent);
        }

        let overridden = self.overridden(&scopes)?;
        violations.retain(|violation| !overridden.contains(&violation.memory.id));
        let binds = |Violation { memory, .. }: &&Violation<'_>| {
            mode != GuardMode::Note && memory.has_authority() && !call.paused.contains(&memory.id)
        };
        let binding = Vec::from_iter(violations.iter().filter(binds));
        if let Some(objection) = self.objection(cx, call, mode, &binding)? {
            return Ok(Caution::Objection(objection));
        }
        // In that mode, a note is what the person has asked of the guard.
        if !self.settings.inject && mode != GuardMode::Note {
            return Ok(Caution::Silent);
        }
        let notes =
            violations.iter().map(|violation| violation.memory).chain(bound).chain(&on_programs);
        let notes = Vec::from_iter(notes.filter(|memory| {
            let holds = !memory.is_over(cx.now) && !overridden.contains(&memory.id);
            holds && memory.trust != Trust::Doubtful && !call.noted.contains(&memory.id)
        }));
        let mut builder = self.injection(cx, NOTED, notes.iter().copied())?;
        for memory in notes {
            builder.add(memory);
        }
        let note = builder.finish();
        Ok(if note.ids.is_empty() { Caution::Silent } else { Caution::Note(note) })
    }

    fn objection(
        &self,
        cx: &Context,
        call: &ToolCall<'_>,
        mode: GuardMode,
        violations: &[&Violation<'_>],
    ) -> Result<Option<Injection>, Error> {
        let Some((first, rest)) = violations.split_first() else { return Ok(None) };
        let (opening, heading) =
            if mode == GuardMode::Ask { ("", ASKED) } else { ("mem paused this call: ", PAUSED) };
        // A budget too small for the rule would switch the guard off.
        for tokens in [self.settings.max_tokens, RecallSettings::default().max_tokens] {
            let rivals = self.rivals(cx, violations.iter().map(|one| one.memory))?;
            let mut builder = InjectionBuilder::new(cx, heading, tokens, rivals);
            if builder.add(first.memory) {
                builder.open_with(&format!("{opening}{}", first.headline(call)));
                for violation in rest {
                    builder.add(violation.memory);
                }
                return Ok(Some(builder.finish()));
            }
        }
        Ok(None)
    }
}

fn lookup_any(
    store: &dyn Store,
    scopes: &Scopes,
    keys: BTreeSet<Key>,
) -> Result<Vec<Memory>, Error> {
    let keys = Vec::from_iter(keys);
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    let mut limit = FIRST_READ;
    loop {
        let found = store.lookup(scopes, &keys, limit)?;
        // Those that can pause a call rank first, and none of them may be left unread.
        if !found.get(limit - 1).is_some_and(|last| last.pinned || last.has_authority()) {
            return Ok(found);
        }
        limit *= 8;
    }
}
