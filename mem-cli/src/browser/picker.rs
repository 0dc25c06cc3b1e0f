//! Choosing a filter's value or a topic, from a list that narrows as the person types.

use anyhow::Result;
use mem_core::{Kind, Origin, Scope, Scopes};

use super::input::Input;
use super::state::{Browser, BrowserPage, Focus};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PickerKind {
    Project,
    Kind,
    Topic,
    Origin,
    /// Not a filter: the topic to move memories to.
    NewTopic,
}

/// What choosing an item does.
#[derive(Clone, PartialEq)]
enum Effect {
    Project(Scopes),
    Kind(Option<Kind>),
    Topic(Option<String>),
    Origin(Option<Origin>),
    NewTopic(Option<String>),
}

#[derive(Clone)]
pub(super) struct PickerItem {
    pub(super) name: String,
    pub(super) note: String,
    effect: Effect,
}

pub(super) struct Picker {
    pub(super) kind: PickerKind,
    pub(super) input: Input,
    pub(super) cursor: usize,
    items: Vec<PickerItem>,
}

impl Picker {
    /// The items that hold what was typed, an exact match first. A topic that is new comes last.
    pub(super) fn matches(&self) -> Vec<PickerItem> {
        let typed = self.input.text().trim().trim_start_matches('#');
        let wanted = typed.to_lowercase();
        let mut items = self.items.clone();
        items.retain(|item| item.name.to_lowercase().contains(&wanted));
        if self.kind == PickerKind::NewTopic && !typed.is_empty() {
            items.retain(|item| item.effect != Effect::NewTopic(None));
            if items.iter().all(|item| item.name != wanted) {
                items.push(item(typed, "a new topic", Effect::NewTopic(Some(typed.into()))));
            }
        }
        items.sort_by_key(|item| item.name != wanted || !item.note.is_empty());
        items
    }
}

impl Browser {
    pub(super) fn open_picker(&mut self, kind: PickerKind) -> Result<()> {
        let filter = &self.filter;
        let topics = || self.app.home.engine.topics(&filter.scopes);
        let items = match kind {
            PickerKind::Project => self.projects()?,
            PickerKind::Kind => any_or(Kind::ALL, Effect::Kind),
            PickerKind::Origin => any_or(Origin::ALL, Effect::Origin),
            PickerKind::Topic => any_or(&topics()?, Effect::Topic),
            PickerKind::NewTopic => {
                let known = |topic: String| item(&topic, "", Effect::NewTopic(Some(topic.clone())));
                let none = item("no topic", "", Effect::NewTopic(None));
                topics()?.into_iter().map(known).chain([none]).collect()
            }
        };
        let in_force = [
            Effect::Project(filter.scopes.clone()),
            Effect::Kind(filter.kind),
            Effect::Origin(filter.origin),
            Effect::Topic(filter.topic.clone()),
        ];
        let cursor = items.iter().position(|item| in_force.contains(&item.effect));
        let (input, cursor) = (Input::default(), cursor.unwrap_or(0));
        self.focus = Focus::Pick(Picker { kind, input, cursor, items });
        Ok(())
    }

    pub(super) fn choose(&mut self, item: PickerItem) -> Result<()> {
        match item.effect {
            Effect::NewTopic(topic) => return self.move_to_topic(topic),
            Effect::Project(scopes) => (self.filter.scopes, self.project) = (scopes, item.name),
            Effect::Kind(kind) => self.filter.kind = kind,
            Effect::Topic(topic) => self.filter.topic = topic,
            Effect::Origin(origin) => self.filter.origin = origin,
        }
        if self.sessions().is_none() {
            self.page = BrowserPage::List;
        }
        self.load()
    }

    /// A project comes with the global scope, as in a session. Its folder tells namesakes apart.
    fn projects(&self) -> Result<Vec<PickerItem>> {
        let here = &self.app.place.project;
        let mut items = vec![
            item(&here.name, "this project, and global", Effect::Project(self.app.cx.scopes())),
            item("all", "every project, and global", Effect::Project(Scopes::All)),
            item("global", "what holds everywhere", Effect::Project(Scopes::of(&Scope::Global))),
        ];
        let mut others = self.app.home.engine.projects()?;
        others.retain(|known| known.project.id != here.id);
        others.sort_by_key(|known| known.project.name.to_lowercase());
        items.extend(others.iter().map(|known| {
            let scopes = Scopes::Only(vec![Some(known.project.id.clone()), None]);
            let folder = known.paths().next().unwrap_or_default();
            item(&known.project.name, folder, Effect::Project(scopes))
        }));
        Ok(items)
    }
}

fn any_or<T: Clone + ToString>(values: &[T], effect: fn(Option<T>) -> Effect) -> Vec<PickerItem> {
    let items =
        values.iter().map(|value| item(&value.to_string(), "", effect(Some(value.clone()))));
    [item("any", "", effect(None))].into_iter().chain(items).collect()
}

fn item(name: &str, note: &str, effect: Effect) -> PickerItem {
    PickerItem { name: name.to_owned(), note: note.to_owned(), effect }
}
