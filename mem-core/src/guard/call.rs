//! What a call does and where in the project, and which bans that breaks.

use std::collections::{HashMap, HashSet};

use super::action::{Effects, Invocation, effects, use_of};
use super::ban::{Ban, Target, prescribed};
use crate::memory::files::{bound_apart, confining_folders, covering, is_inside};
use crate::memory::id::digest;
use crate::{Action, Context, Memory, MemoryId};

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
            Action::Run { command } | Action::RunPowerShell { command } => {
                digest(&[session, &folder, "run", command.trim()])
            }
            Action::Read { path } => digest(&[session, &folder, "read", path]),
            Action::Edit { path, before, after } => {
                digest(&[session, &folder, "edit", path, before, after])
            }
        }
    }
}

/// What a call does, with its paths relative to the project.
pub(crate) struct ResolvedCall {
    pub(crate) effects: Effects,
    /// The command line, if it is one.
    line: String,
    written: Vec<String>,
    /// Every file that it reads or writes.
    pub(crate) files: Vec<String>,
    /// Where in the project it acts, by the folder or file as the call spells it. What is outside
    /// the project is left out.
    places: HashMap<String, String>,
}

impl ResolvedCall {
    pub(crate) fn of(cx: &Context, call: &ToolCall<'_>) -> Self {
        let mut effects = effects(&call.action);
        let located = |paths: &[String]| {
            let locate = |path: &String| Some((path.clone(), (call.locate)(path)?));
            Vec::from_iter(paths.iter().filter_map(locate))
        };
        let written = located(&effects.written);
        let files = match call.action {
            Action::Read { path } => located(&[path.to_owned()]),
            _ => written.clone(),
        };
        let places = HashMap::from_iter(match call.action.command() {
            Some(_) => located(&effects.folders),
            None => files.clone(),
        });
        let here = places.get("").cloned().or_else(|| (call.locate)(""));
        // A folder further in may be another repository, or a worktree on another branch.
        effects.follow_branch(cx.branch.as_deref(), |folder| {
            places.get(folder).is_some_and(|place| Some(place) == here.as_ref())
        });
        let inside = |paths: Vec<(_, _)>| paths.into_iter().map(|(_, path)| path).collect();
        let line = call.action.command().unwrap_or_default().to_owned();
        Self { effects, line, written: inside(written), files: inside(files), places }
    }

    pub(crate) fn writes(&self) -> bool {
        !self.written.is_empty()
    }

    /// The command, package or file by which the call breaks one of `memory`'s bans.
    pub(crate) fn violation(&self, memory: &Memory, ban: &Ban) -> Option<String> {
        // The folders of "never run prisma migrate reset" are what it is about, not where it holds.
        // A document does say where.
        let is_confined = ban.option.is_some()
            || (memory.source.is_some() && bound_apart(memory).next().is_some());
        let folders = if is_confined { confining_folders(memory) } else { Vec::new() };
        let command = |breaks: &dyn Fn(&Invocation) -> bool, program: Option<&str>| {
            let found = Vec::from_iter(self.effects.invocations.iter().filter(|call| {
                let place = call.folder().and_then(|folder| self.places.get(folder));
                breaks(call) && holds_at(memory, &folders, place)
            }));
            let last = found.last()?;
            let excused = program.map_or(0, |program| self.as_prescribed(memory, program, breaks));
            (found.len() > excused).then(|| if excused == 0 { found[0] } else { last }.to_string())
        };
        match &ban.target {
            Target::Edit(binding) => {
                let covers = covering(binding);
                self.written.iter().find(|path| covers(path)).cloned()
            }
            Target::Run(pattern) => command(&|call| pattern.matches(call), Some(pattern.name())),
            Target::CommitOn(branch) => command(&|call| call.commits_on(branch), None),
            Target::Use(option) => command(&use_of(option), Some(option)).or_else(|| {
                let package = self.effects.added(option)?;
                self.is_governed_by(memory).then(|| package.to_owned())
            }),
        }
    }

    /// How many of the commands that `breaks` finds are run in the way that `memory` itself asks
    /// for: `uv run pytest` or `python3`, where the banned `program` is `pytest` or `python`.
    fn as_prescribed(
        &self,
        memory: &Memory,
        program: &str,
        breaks: &dyn Fn(&Invocation) -> bool,
    ) -> usize {
        let words = Vec::from_iter(self.line.split([' ', '\n', '\t', ';', '&', '|', '(', ')']));
        let excuses = |command: &str| {
            let wanted = Vec::from_iter(command.split(' '));
            let is_other = !program.split(' ').any(|word| word.eq_ignore_ascii_case(wanted[0]));
            let uses = words.windows(wanted.len()).filter(|run| is_other && *run == wanted).count();
            let effects = effects(&Action::Run { command });
            uses * effects.invocations.iter().filter(|call| breaks(call)).count()
        };
        prescribed(&memory.text).into_iter().map(excuses).sum()
    }

    /// Whether some of the call acts where `memory` holds.
    pub(crate) fn is_governed_by(&self, memory: &Memory) -> bool {
        let folders = confining_folders(memory);
        let mut places = self.places.values().map(Some).chain([None]);
        places.any(|place| holds_at(memory, &folders, place))
    }
}

/// `place` is `None` outside the project, and no `folders` means all of the memory's scope.
fn holds_at(memory: &Memory, folders: &[&str], place: Option<&String>) -> bool {
    match (folders, place) {
        ([], _) => place.is_some() || memory.scope.is_global(),
        (folders, place) => {
            place.is_some_and(|place| folders.iter().any(|folder| is_inside(place, folder)))
        }
    }
}
