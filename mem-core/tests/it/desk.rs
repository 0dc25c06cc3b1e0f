//! An engine in memory, with a clock that moves on at every write.

use jiff::SignedDuration;
use mem_core::store::{Filter, InMemoryStore, Page};
use mem_core::{
    Action, Caution, Context, Draft, EmbedError, Embedder, Embedding, Engine, GuardMode, Memory,
    MemoryId, Origin, Problem, Profile, Project, Prompt, RecallSettings, Remembered, Scopes,
    Search, Selection, ToolCall,
};

pub(crate) struct Desk {
    pub(crate) engine: Engine,
    pub(crate) cx: Context,
}

impl Desk {
    pub(crate) fn new() -> Self {
        Self::with(|engine| engine)
    }

    pub(crate) fn with(configure: impl FnOnce(Engine) -> Engine) -> Self {
        let monday = "2026-03-02T09:00:00Z".parse().unwrap();
        let engine = configure(Engine::new(InMemoryStore::default()));
        Self { engine, cx: Context::new(Some(Project::named("shop")), monday) }
    }

    pub(crate) fn with_budget(max_tokens: usize) -> Self {
        let mut settings = RecallSettings::default();
        settings.max_tokens = max_tokens;
        Self::with(|engine| engine.with_settings(settings))
    }

    pub(crate) fn enter(&mut self, project: &str) {
        self.cx.project = Some(Project::named(project));
    }

    pub(crate) fn tick(&mut self) -> Context {
        self.cx.now += SignedDuration::from_mins(1);
        self.cx.clone()
    }

    /// The context of something said in `session`, this many hours from the present.
    pub(crate) fn at(&self, session: &str, hours: i64) -> Context {
        let mut cx = self.cx.clone();
        cx.session = Some(session.to_owned());
        cx.now += SignedDuration::from_hours(hours);
        cx
    }

    pub(crate) fn save(
        &mut self,
        origin: Origin,
        text: &str,
        fill: impl FnOnce(&mut Draft),
    ) -> Remembered {
        let (mut draft, cx) = (Draft::new(text, origin), self.tick());
        fill(&mut draft);
        self.engine.remember(&cx, &draft).unwrap()
    }

    /// Saves what the person asks for.
    pub(crate) fn say(&mut self, text: &str) -> Memory {
        self.say_with(text, |_| {})
    }

    pub(crate) fn say_with(&mut self, text: &str, fill: impl FnOnce(&mut Draft)) -> Memory {
        self.save(Origin::Direct, text, fill).memory
    }

    /// Stores `memory` with exactly these fields, and compares it with nothing.
    pub(crate) fn plant(&mut self, memory: serde_json::Value) -> Memory {
        let (mut options, cx) = (mem_core::ImportOptions::default(), self.tick());
        options.mine = true;
        let record: mem_core::Record = serde_json::from_value(memory).unwrap();
        self.engine.import(&cx, vec![record.clone()], options, drop).unwrap();
        self.all().into_iter().find(|memory| memory.text == record.text).unwrap()
    }

    pub(crate) fn get(&self, memory: &Memory) -> Memory {
        self.engine.find(memory.id.as_str()).unwrap()
    }

    /// Every memory in every project, newest first.
    pub(crate) fn all(&self) -> Vec<Memory> {
        self.engine.list(&Filter::with_retired(Scopes::All), Page::ALL).unwrap()
    }

    /// The texts of the active memories in sight, oldest first.
    pub(crate) fn active(&self) -> Vec<String> {
        let memories = self.engine.list(&Filter::new(self.cx.scopes()), Page::ALL).unwrap();
        memories.into_iter().rev().map(|memory| memory.text).collect()
    }

    pub(crate) fn briefing(&self) -> String {
        self.engine.brief(&self.cx).unwrap().text
    }

    pub(crate) fn select(&self, prompt: &str) -> Selection {
        self.engine.select(&self.cx, &Prompt::new(prompt)).unwrap()
    }

    pub(crate) fn search(&self, query: &str) -> Vec<String> {
        let found = self.engine.recall(&self.cx, &Search::new(&self.cx, query)).unwrap();
        found.hits.into_iter().map(|hit| hit.memory.text).collect()
    }

    pub(crate) fn problems(&self) -> Vec<Problem> {
        let concerns = self.engine.review(&self.cx.scopes(), |_, _| false).unwrap();
        concerns.iter().map(|concern| concern.problem).collect()
    }

    /// The guard's answer to a command, `read PATH`, or `edit PATH ¦ before ¦ after`.
    pub(crate) fn guard(
        &self,
        call: &str,
        mode: GuardMode,
        told: impl FnOnce(&mut ToolCall<'_>),
    ) -> Caution {
        let action = match call.split_once(' ') {
            Some(("read", path)) => Action::Read { path },
            Some(("edit", rest)) => {
                let mut cells = rest.split('¦').map(str::trim);
                let mut cell = || cells.next().unwrap_or_default();
                Action::Edit { path: cell(), before: cell(), after: cell() }
            }
            _ => Action::Run { command: call },
        };
        let locate = |path: &str| {
            (!path.starts_with('/') && !path.starts_with("..")).then(|| path.to_owned())
        };
        let mut call = ToolCall::new(action, &locate);
        told(&mut call);
        self.engine.guard(&self.cx, &call, mode).unwrap()
    }

    pub(crate) fn pauses(&self, call: &str) -> bool {
        matches!(self.guard(call, GuardMode::Pause, |_| {}), Caution::Objection(_))
    }
}

pub(crate) fn ids(memories: &[&Memory]) -> Vec<MemoryId> {
    memories.iter().map(|memory| memory.id.clone()).collect()
}

pub(crate) fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

/// A model with one direction for each group of words, and a last one for texts with none of them.
pub(crate) struct Thesaurus {
    profile: Profile,
    groups: &'static [&'static [&'static str]],
}

impl Thesaurus {
    pub(crate) fn new(groups: &'static [&'static [&'static str]]) -> Self {
        Self { profile: Profile::new("thesaurus", groups.len() + 1), groups }
    }

    /// Passes for the built-in model, whose cosines alone are trusted to judge by.
    pub(crate) fn trusted(groups: &'static [&'static [&'static str]]) -> Self {
        Self { profile: Profile::builtin(), groups }
    }
}

impl Embedder for Thesaurus {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, EmbedError> {
        let embed = |text: &&str| {
            let count = |group: &&[&str]| group.iter().flat_map(|word| text.matches(word)).count();
            let counts = self.groups.iter().map(|group| count(group) as f32);
            let padded = counts.chain([0.01]).chain(std::iter::repeat(0.0));
            Embedding::new(padded.take(self.profile.dimension()).collect())
        };
        Ok(texts.iter().map(embed).collect())
    }
}
