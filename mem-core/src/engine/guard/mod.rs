//! What a tool call should bring to mind, and whether it goes against what the person said.

mod notes;
mod violation;

use std::collections::BTreeSet;

use notes::{about_programs, is_note_on};
use violation::{Violation, find_violations};

use super::Engine;
use crate::guard::ResolvedCall;
use crate::store::{Key, Store};
use crate::{Context, Error, GuardMode, Injection, Memory, Scopes, ToolCall, Trust};

const PAUSED: &str = "If the user has since asked for it, or the note does not apply, the identical \
                      call will run when repeated. Do not look for another way to do the same.";
const ASKED: &str = "What the user said earlier:";
const NOTED: &str =
    "Saved notes that bear on this tool call. Origins direct and auto are the user's own words.";
/// The most memories read for one lookup.
const MAX_READ: usize = 64;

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
    /// the notes on its files and the rules about its programs.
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
        let bound =
            Vec::from_iter(by_file.iter().filter(|memory| is_note_on(memory, &resolved.files)));
        let on_programs = about_programs(store, &scopes, &resolved, &by_name)?;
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
        let mut builder = self.injection(cx, heading, violations.iter().map(|one| one.memory))?;
        builder.add(first.memory);
        builder.open_with(&format!("{opening}{}", first.headline(call)));
        for violation in rest {
            builder.add(violation.memory);
        }
        Ok(Some(builder.finish()).filter(|objection| !objection.ids.is_empty()))
    }
}

fn lookup_any(
    store: &dyn Store,
    scopes: &Scopes,
    keys: BTreeSet<Key>,
) -> Result<Vec<Memory>, Error> {
    let keys = Vec::from_iter(keys);
    Ok(if keys.is_empty() { Vec::new() } else { store.lookup(scopes, &keys, MAX_READ)? })
}
