//! What a tool call should bring to mind, and whether it goes against what the person said.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Engine;
use super::follow::is_finding;
use crate::action::{Effects, effects};
use crate::binding::{bound_apart, covers, is_inside, normalise, territory};
use crate::inject::Builder;
use crate::stance::{mentions, protects_unnamed, same_option, stance};
use crate::store::{Filter, Key};
use crate::{
    Action, Context, Error, GuardMode, Injection, Kind, Memory, MemoryId, Origin, Scopes, Trust,
};

const PAUSED: &str = "mem paused this call, as it goes against what the user said earlier. If the user has since \
                      asked for it, or the note does not apply, the same call will run when repeated.";
const ASKED: &str = "This call goes against what the user said earlier.";
const NOTED: &str =
    "Saved notes that bear on this tool call. Origins direct and auto are the user's own words.";
/// The most memories or paths read for one lookup.
const MAX_READ: usize = 64;
/// Of a call's first few commands, the best keyword matches are read and a few of them noted.
const MAX_COMMANDS: usize = 8;
const MAX_RULES_READ: usize = 24;
const MAX_PROGRAM_NOTES: usize = 3;
/// Programs whose names are everyday words. A rule is about one only if it has the name in
/// backticks, or with the same subcommand.
const EVERYDAY: &[&str] = &[
    "cat", "clear", "cut", "date", "diff", "echo", "env", "exit", "export", "false", "file",
    "find", "head", "help", "install", "join", "kill", "less", "make", "more", "open", "patch",
    "print", "read", "set", "sleep", "sort", "source", "split", "tail", "test", "time", "top",
    "touch", "tree", "true", "type", "wait", "watch", "which", "yes",
];

/// A tool call, with what its session has been told already.
#[non_exhaustive]
pub struct ToolCall<'a> {
    /// What it does.
    pub action: Action<'a>,
    /// Gives a path as the call spells it (`""` for its working folder) relative to the project,
    /// or `None` if it is outside.
    pub locate: &'a dyn Fn(&str) -> Option<String>,
    /// The memories that have had their one pause in this session.
    pub paused: HashSet<MemoryId>,
    /// The memories that this context has had as notes.
    pub noted: HashSet<MemoryId>,
}

impl<'a> ToolCall<'a> {
    /// The first call of a session.
    pub fn new(action: Action<'a>, locate: &'a dyn Fn(&str) -> Option<String>) -> Self {
        Self { action, locate, paused: HashSet::new(), noted: HashSet::new() }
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

/// What a call does, with its paths relative to the project.
struct Scene {
    effects: Effects,
    written: Vec<String>,
    /// Every file that it reads or writes.
    files: Vec<String>,
    /// Where in the project it acts; nowhere, if it left the project.
    places: Vec<String>,
}

impl Engine {
    /// Objects to a call that uses a rejected option or edits a protected file, if the person said
    /// so themselves. Otherwise brings the notes on its files and the rules about its programs.
    pub fn guard(
        &self,
        cx: &Context,
        call: &ToolCall<'_>,
        mode: GuardMode,
    ) -> Result<Caution, Error> {
        if mode == GuardMode::Off {
            return Ok(Caution::Silent);
        }
        let scene = Scene::of(call);
        let scopes = cx.scopes();
        let bound = self.bound_to(&scopes, &scene.files)?;
        let mut broken = self.rejecting(&scopes, &scene)?;
        broken.extend(
            bound
                .iter()
                .filter(|memory| scene.written.iter().any(|path| protects(memory, path)))
                .cloned(),
        );
        let about_programs = self.about_programs(&scopes, &scene)?;
        if broken.is_empty() && bound.is_empty() && about_programs.is_empty() {
            return Ok(Caution::Silent);
        }

        let overridden = self.overridden(&scopes)?;
        let render = |heading, memories: &mut dyn Iterator<Item = &Memory>| {
            let (mut builder, mut met) =
                (Builder::new(cx, heading, self.settings.max_tokens), HashSet::new());
            for memory in
                memories.filter(|memory| !overridden.contains(&memory.id) && met.insert(&memory.id))
            {
                builder.add(memory);
            }
            Some(builder.finish()).filter(|injection| !injection.ids.is_empty())
        };
        let mut binding = broken.iter().filter(|memory| {
            mode != GuardMode::Note && memory.has_authority() && !call.paused.contains(&memory.id)
        });
        if let Some(objection) =
            render(if mode == GuardMode::Ask { ASKED } else { PAUSED }, &mut binding)
        {
            return Ok(Caution::Objection(objection));
        }
        let notes = broken.iter().chain(&bound).chain(&about_programs);
        let mut notes = notes
            .filter(|memory| memory.trust != Trust::Doubtful && !call.noted.contains(&memory.id));
        Ok(render(NOTED, &mut notes).map_or(Caution::Silent, Caution::Note))
    }

    fn bound_to(&self, scopes: &Scopes, paths: &[String]) -> Result<Vec<Memory>, Error> {
        let keys: BTreeSet<Key> =
            paths.iter().take(MAX_READ).flat_map(|path| Key::covering(path)).collect();
        let mut bound = self.lookup_any(scopes, keys)?;
        bound.retain(|memory| {
            let is_note = memory.kind != Kind::Summary && memory.origin != Origin::File;
            is_note && memory.files.iter().any(|file| paths.iter().any(|path| covers(file, path)))
        });
        Ok(bound)
    }

    /// The memories that reject something which the call uses, where it uses it.
    fn rejecting(&self, scopes: &Scopes, scene: &Scene) -> Result<Vec<Memory>, Error> {
        let keys = scene.effects.names().flat_map(Key::rejecting_any).collect();
        let mut rejecting = self.lookup_any(scopes, keys)?;
        let options: HashSet<&String> =
            rejecting.iter().flat_map(|memory| &memory.rejects).collect();
        let mut used = HashMap::new();
        for option in options.into_iter().filter(|option| scene.effects.uses(option)) {
            used.insert(option.clone(), self.closest_choice(scopes, scene, option)?);
        }
        // A rule for this project, or for this part of it, may pick what a wider one rejects.
        rejecting.retain(|memory| {
            let mut choices = memory.rejects.iter().filter_map(|option| used.get(option));
            scene.is_governed_by(memory) && choices.any(|&choice| choice <= Some(closeness(memory)))
        });
        Ok(rejecting)
    }

    /// How close the closest rule that picks `option` is.
    fn closest_choice(
        &self,
        scopes: &Scopes,
        scene: &Scene,
        option: &str,
    ) -> Result<Option<Closeness>, Error> {
        let chooses = |memory: &&Memory| {
            (memory.has_authority() || is_finding(memory))
                && scene.is_governed_by(memory)
                && stance(&memory.text).chosen.iter().any(|chosen| same_option(chosen, option))
        };
        let found = self.lookup_any(scopes, Key::choosing(option).collect())?;
        Ok(found.iter().filter(chooses).map(closeness).max())
    }

    /// The rules that name a program of the call, those that name its subcommand too first.
    fn about_programs(&self, scopes: &Scopes, scene: &Scene) -> Result<Vec<Memory>, Error> {
        let commands: Vec<(&str, String)> = scene.effects.commands().take(MAX_COMMANDS).collect();
        if commands.is_empty() {
            return Ok(Vec::new());
        }
        let query: Vec<&str> = commands.iter().map(|(_, command)| command.as_str()).collect();
        let mut rules =
            self.candidates(&query.join(" "), None, &Filter::new(scopes.clone()), MAX_RULES_READ)?;
        rules.sort_by(|a, b| b.lexical.total_cmp(&a.lexical));
        let is_about = |memory: &Memory| {
            let names = |(program, command): &(&str, String)| match EVERYDAY.contains(program) {
                true => {
                    memory.text.contains(&format!("`{program}"))
                        || (command != program && mentions(&memory.text, command))
                }
                false => mentions(&memory.text, program),
            };
            matches!(memory.kind, Kind::Preference | Kind::Decision)
                && commands.iter().any(names)
                && scene.is_governed_by(memory)
        };
        Ok(rules
            .into_iter()
            .map(|rule| rule.memory)
            .filter(is_about)
            .take(MAX_PROGRAM_NOTES)
            .collect())
    }

    fn lookup_any(&self, scopes: &Scopes, keys: BTreeSet<Key>) -> Result<Vec<Memory>, Error> {
        Ok(if keys.is_empty() {
            Vec::new()
        } else {
            self.store.lookup(scopes, &Vec::from_iter(keys), MAX_READ)?
        })
    }
}

impl Scene {
    fn of(call: &ToolCall<'_>) -> Self {
        let effects = effects(&call.action);
        let located = |paths: &[String]| {
            paths.iter().take(MAX_READ).filter_map(|path| (call.locate)(path)).collect::<Vec<_>>()
        };
        let written = located(effects.written());
        let files = match call.action {
            Action::Read { path } => (call.locate)(path).into_iter().collect(),
            _ => written.clone(),
        };
        let places = if matches!(call.action, Action::Run { .. }) {
            located(effects.folders())
        } else {
            files.clone()
        };
        Self { effects, written, files, places }
    }

    fn is_governed_by(&self, memory: &Memory) -> bool {
        match &territory(memory)[..] {
            [] => memory.scope.is_global() || !self.places.is_empty(),
            folders => folders
                .iter()
                .any(|folder| self.places.iter().any(|place| is_inside(place, folder))),
        }
    }
}

/// A project's rule is closer than a global one, and a deeper folder's closer still.
type Closeness = (bool, Option<usize>);

fn closeness(memory: &Memory) -> Closeness {
    (!memory.scope.is_global(), territory(memory).iter().map(|folder| folder.len()).max())
}

/// Whether `memory` says never to edit `path`, by name or as "these files" with a binding.
fn protects(memory: &Memory, path: &str) -> bool {
    let mut named = stance(&memory.text).protected.into_iter();
    // mem's own guess at a capture's files is no word from the person.
    let is_bound =
        memory.trust == Trust::Confirmed && bound_apart(memory).any(|file| covers(file, path));
    named.any(|file| normalise(&file).is_ok_and(|file| covers(&file, path)))
        || (is_bound && protects_unnamed(&memory.text))
}
