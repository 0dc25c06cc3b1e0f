//! What a tool call should bring to mind, and whether it goes against what the person said.

mod breach;
mod notes;
mod scene;

use std::collections::{BTreeSet, HashSet};

use breach::Breach;
use notes::is_note_on;
use scene::Scene;

use super::Engine;
use crate::id::digest;
use crate::inject::Builder;
use crate::store::Key;
use crate::{Action, Context, Error, GuardMode, Injection, Memory, MemoryId, Scopes, Trust};

const PAUSED: &str = "If the user has since asked for it, or the note does not apply, the identical \
                      call will run when repeated. Do not look for another way to do the same.";
const ASKED: &str = "What the user said earlier:";
const NOTED: &str =
    "Saved notes that bear on this tool call. Origins direct and auto are the user's own words.";
/// The most memories or paths read for one lookup.
const MAX_READ: usize = 64;

/// A tool call, with what its session has been told already.
#[non_exhaustive]
pub struct ToolCall<'a> {
    /// What it does.
    pub action: Action<'a>,
    /// Gives a path as the call spells it (`""` for its working folder) relative to the project,
    /// or `None` if it is outside.
    pub locate: &'a dyn Fn(&str) -> Option<String>,
    /// The memories that do not pause it: those that have paused the identical call in this session.
    pub paused: HashSet<MemoryId>,
    /// The memories that this context has had as notes.
    pub noted: HashSet<MemoryId>,
}

impl<'a> ToolCall<'a> {
    /// The first call of a session.
    pub fn new(action: Action<'a>, locate: &'a dyn Fn(&str) -> Option<String>) -> Self {
        Self { action, locate, paused: HashSet::new(), noted: HashSet::new() }
    }

    /// The same for identical calls in one folder of one session, and holds none of their text.
    #[doc(hidden)]
    pub fn digest(&self, session: &str) -> String {
        let folder = (self.locate)("").unwrap_or_default();
        match self.action {
            Action::Run { command } => digest(&[session, &folder, "run", command.trim()]),
            Action::Read { path } => digest(&[session, &folder, "read", path]),
            Action::Edit { path, before, after } => {
                digest(&[session, &folder, "edit", path, before, after])
            }
        }
    }
}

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
        let scene = Scene::of(cx, call);
        let scopes = cx.scopes();
        let names = scene.effects.names();
        let by_name = names.flat_map(|name| Key::rejecting_any(name).chain([Key::running(name)]));
        let by_name = self.lookup_any(&scopes, by_name.collect())?;
        let by_file = scene.files.iter().flat_map(|path| Key::covering(path));
        let by_file = self.lookup_any(&scopes, by_file.collect())?;
        let suspects = by_name.iter().chain(by_file.iter().filter(|_| scene.writes()));
        let suspects = suspects.filter(|memory| !memory.is_over(cx.now));
        let mut breaches = self.breaches(&scopes, &scene, suspects)?;
        let bound =
            Vec::from_iter(by_file.iter().filter(|memory| is_note_on(memory, &scene.files)));
        let about_programs = self.about_programs(&scopes, &scene, &by_name)?;
        if breaches.is_empty() && bound.is_empty() && about_programs.is_empty() {
            return Ok(Caution::Silent);
        }

        let overridden = self.overridden(&scopes)?;
        breaches.retain(|breach| !overridden.contains(&breach.memory.id));
        let binds = |Breach { memory, .. }: &&Breach<'_>| {
            mode != GuardMode::Note && memory.has_authority() && !call.paused.contains(&memory.id)
        };
        let binding = Vec::from_iter(breaches.iter().filter(binds));
        if let Some(objection) = self.objection(cx, call, mode, &binding)? {
            return Ok(Caution::Objection(objection));
        }
        let notes = breaches.iter().map(|breach| breach.memory).chain(bound).chain(&about_programs);
        let notes = Vec::from_iter(notes.filter(|memory| {
            let holds = !memory.is_over(cx.now) && !overridden.contains(&memory.id);
            holds && memory.trust != Trust::Doubtful && !call.noted.contains(&memory.id)
        }));
        let rivals = self.rivals(cx, notes.iter().copied())?;
        let mut builder = Builder::new(cx, NOTED, self.settings.max_tokens).with_rivals(rivals);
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
        breaches: &[&Breach<'_>],
    ) -> Result<Option<Injection>, Error> {
        let Some((first, rest)) = breaches.split_first() else { return Ok(None) };
        let (opening, heading) =
            if mode == GuardMode::Ask { ("", ASKED) } else { ("mem paused this call: ", PAUSED) };
        let rivals = self.rivals(cx, breaches.iter().map(|breach| breach.memory))?;
        let mut builder = Builder::new(cx, heading, self.settings.max_tokens).with_rivals(rivals);
        builder.add(first.memory);
        builder.open_with(&format!("{opening}{}", first.headline(call)));
        for breach in rest {
            builder.add(breach.memory);
        }
        Ok(Some(builder.finish()).filter(|objection| !objection.ids.is_empty()))
    }

    fn lookup_any(&self, scopes: &Scopes, keys: BTreeSet<Key>) -> Result<Vec<Memory>, Error> {
        Ok(if keys.is_empty() {
            Vec::new()
        } else {
            self.store.lookup(scopes, &Vec::from_iter(keys), MAX_READ)?
        })
    }
}
