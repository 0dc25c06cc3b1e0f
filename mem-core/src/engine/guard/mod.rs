//! What a tool call should bring to mind, and whether it goes against what the person said.

mod scene;

use std::collections::{BTreeSet, HashSet};

use scene::Scene;

use super::Engine;
use super::follow::is_finding;
use crate::ban::bans;
use crate::binding::{covers, territory};
use crate::id::digest;
use crate::inject::Builder;
use crate::stance::programs::{everyday_programs, is_everyday};
use crate::stance::{mentions, same_option, stance};
use crate::store::{Filter, Key};
use crate::text::{clip, one_line};
use crate::{
    Action, Context, Error, GuardMode, Injection, Kind, Memory, MemoryId, Origin, Scopes, Trust,
};

const PAUSED: &str = "If the user has since asked for it, or the note does not apply, the identical \
                      call will run when repeated. Do not look for another way to do the same.";
const ASKED: &str = "What the user said earlier:";
const NOTED: &str =
    "Saved notes that bear on this tool call. Origins direct and auto are the user's own words.";
/// The sizes of the call and of the person's words in a pause's first line.
const CALL_SIZE: usize = 120;
const WORDS_SIZE: usize = 200;
/// The most memories or paths read for one lookup.
const MAX_READ: usize = 64;
/// Of a call's first few commands, the best keyword matches are read and a few of them noted.
const MAX_COMMANDS: usize = 8;
const MAX_RULES_READ: usize = 24;
const MAX_PROGRAM_NOTES: usize = 3;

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

/// A memory that a call goes against, and the command, package or file that does so.
struct Breach<'a> {
    memory: &'a Memory,
    part: String,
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
        let mut breaches = Vec::new();
        for memory in by_name.iter().chain(&by_file).filter(|memory| !memory.is_over(cx.now)) {
            breaches.extend(self.breach(&scopes, &scene, memory)?);
        }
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

    fn breach<'a>(
        &self,
        scopes: &Scopes,
        scene: &Scene,
        memory: &'a Memory,
    ) -> Result<Option<Breach<'a>>, Error> {
        for ban in bans(memory, &stance(&memory.text)) {
            let Some(part) = scene.breach(memory, &ban) else { continue };
            match &ban.option {
                Some(option) if self.is_lifted(scopes, scene, memory, option)? => {}
                _ => return Ok(Some(Breach { memory, part })),
            }
        }
        Ok(None)
    }

    /// Whether another rule picks the `option` that `memory` turns down: one for this project or this
    /// part of it, or a later one. A later one takes an option out of `rejects` as it is saved.
    fn is_lifted(
        &self,
        scopes: &Scopes,
        scene: &Scene,
        memory: &Memory,
        option: &str,
    ) -> Result<bool, Error> {
        let still_rejects = memory.rejects.iter().any(|own| same_option(own, option));
        let lifts = |other: &Memory| {
            let is_later =
                !still_rejects && other.has_authority() && other.created_at > memory.created_at;
            (other.has_authority() || is_finding(other))
                && (closeness(other), is_later) > (closeness(memory), false)
                && scene.is_governed_by(other)
                && stance(&other.text).chosen.iter().any(|chosen| same_option(chosen, option))
        };
        Ok(self.lookup_any(scopes, Key::choosing(option).collect())?.iter().any(lifts))
    }

    /// The rules that name a program of the call, those that name its subcommand too first.
    /// Keywords find most of them; `filed` has those on a program whose name is an everyday word.
    fn about_programs(
        &self,
        scopes: &Scopes,
        scene: &Scene,
        filed: &[Memory],
    ) -> Result<Vec<Memory>, Error> {
        let commands: Vec<(&str, String)> = scene.effects.commands().take(MAX_COMMANDS).collect();
        if commands.is_empty() {
            return Ok(Vec::new());
        }
        let query: Vec<&str> = commands.iter().map(|(_, command)| command.as_str()).collect();
        let mut found =
            self.candidates(&query.join(" "), None, &Filter::new(scopes.clone()), MAX_RULES_READ)?;
        found.sort_by(|a, b| b.lexical.total_cmp(&a.lexical));
        let mut met = HashSet::new();
        let is_about = |memory: &&Memory| {
            let names = |(program, command): &(&str, String)| match is_everyday(program) {
                true => {
                    everyday_programs(&memory.text).contains(program)
                        || (command != program && mentions(&memory.text, command))
                }
                false => mentions(&memory.text, program),
            };
            matches!(memory.kind, Kind::Preference | Kind::Decision)
                && met.insert(memory.id.clone())
                && commands.iter().any(names)
                && scene.is_governed_by(memory)
        };
        let rules = found.iter().map(|rule| &rule.memory).chain(filed);
        Ok(rules.filter(is_about).take(MAX_PROGRAM_NOTES).cloned().collect())
    }

    fn lookup_any(&self, scopes: &Scopes, keys: BTreeSet<Key>) -> Result<Vec<Memory>, Error> {
        Ok(if keys.is_empty() {
            Vec::new()
        } else {
            self.store.lookup(scopes, &Vec::from_iter(keys), MAX_READ)?
        })
    }
}

impl Breach<'_> {
    /// The call and the person's words. Of a long command line, only the command at fault is given.
    fn headline(&self, call: &ToolCall<'_>) -> String {
        let short = |text: &str| clip(&one_line(text), CALL_SIZE);
        let what = match call.action {
            Action::Run { command } if short(command) == command.trim() => {
                format!("`{}`", command.trim())
            }
            Action::Run { .. } => format!("`{}`", short(&self.part)),
            Action::Read { path } | Action::Edit { path, .. } => {
                let path = (call.locate)(path).unwrap_or_else(|| path.to_owned());
                match path == self.part {
                    true => format!("editing {}", short(&path)),
                    false => format!("adding {} to {}", short(&self.part), short(&path)),
                }
            }
        };
        // A text that the person has confirmed may have been reworded since its quote.
        let rests_on_quote = self.memory.is_backed() && self.memory.trust != Trust::Confirmed;
        let quote = self.memory.quote.as_ref().filter(|_| rests_on_quote);
        let words = clip(&one_line(quote.unwrap_or(&self.memory.text)), WORDS_SIZE);
        format!("{what} goes against \"{words}\"")
    }
}

fn is_note_on(memory: &Memory, paths: &[String]) -> bool {
    let is_note = memory.kind != Kind::Summary && memory.origin != Origin::File;
    is_note && memory.files.iter().any(|file| paths.iter().any(|path| covers(file, path)))
}

/// A project's rule is closer than a global one, and a deeper folder's closer still.
fn closeness(memory: &Memory) -> (bool, Option<usize>) {
    (!memory.scope.is_global(), territory(memory).iter().map(|folder| folder.len()).max())
}
