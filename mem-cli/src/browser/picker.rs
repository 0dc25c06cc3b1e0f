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

#[derive(Clone, PartialEq)]
enum PickerValue {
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
    value: PickerValue,
}

pub(super) struct Picker {
    pub(super) kind: PickerKind,
    pub(super) input: Input,
    pub(super) cursor: usize,
    items: Vec<PickerItem>,
}

impl PickerItem {
    fn new(name: impl ToString, note: &str, value: PickerValue) -> Self {
        Self { name: name.to_string(), note: note.to_owned(), value }
    }
}

impl Picker {
    /// The items that hold what was typed, an exact match first. A topic that is new comes last.
    pub(super) fn matches(&self) -> Vec<PickerItem> {
        let typed = self.input.text().trim().trim_start_matches('#');
        let wanted = typed.to_lowercase();
        let mut items = self.items.clone();
        items.retain(|item| item.name.to_lowercase().contains(&wanted));
        if self.kind == PickerKind::NewTopic && !typed.is_empty() {
            items.retain(|item| item.value != PickerValue::NewTopic(None));
            if items.iter().all(|item| item.name != wanted) {
                items.push(PickerItem::new(
                    typed,
                    "a new topic",
                    PickerValue::NewTopic(Some(typed.into())),
                ));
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
        let (items, current) = match kind {
            PickerKind::Project => {
                (self.projects()?, Some(PickerValue::Project(filter.scopes.clone())))
            }
            PickerKind::Kind => {
                (any_or(Kind::ALL, PickerValue::Kind), Some(PickerValue::Kind(filter.kind)))
            }
            PickerKind::Origin => {
                (any_or(Origin::ALL, PickerValue::Origin), Some(PickerValue::Origin(filter.origin)))
            }
            PickerKind::Topic => (
                any_or(&topics()?, PickerValue::Topic),
                Some(PickerValue::Topic(filter.topic.clone())),
            ),
            PickerKind::NewTopic => {
                let item = |topic: &String| {
                    PickerItem::new(topic, "", PickerValue::NewTopic(Some(topic.clone())))
                };
                let none = PickerItem::new("no topic", "", PickerValue::NewTopic(None));
                (topics()?.iter().map(item).chain([none]).collect(), None)
            }
        };
        let cursor = items.iter().position(|item| Some(&item.value) == current.as_ref());
        let (input, cursor) = (Input::default(), cursor.unwrap_or(0));
        self.focus = Focus::Pick(Picker { kind, input, cursor, items });
        Ok(())
    }

    pub(super) fn choose(&mut self, item: PickerItem) -> Result<()> {
        match item.value {
            PickerValue::NewTopic(topic) => return self.move_to_topic(topic),
            PickerValue::Project(scopes) => {
                (self.filter.scopes, self.project) = (scopes, item.name)
            }
            PickerValue::Kind(kind) => self.filter.kind = kind,
            PickerValue::Topic(topic) => self.filter.topic = topic,
            PickerValue::Origin(origin) => self.filter.origin = origin,
        }
        self.page = BrowserPage::List;
        self.load()
    }

    /// A project comes with the global scope, as in a session. Its folder tells namesakes apart.
    fn projects(&self) -> Result<Vec<PickerItem>> {
        let here = &self.app.place.project;
        let mut items = vec![
            PickerItem::new(
                &here.name,
                "this project, and global",
                PickerValue::Project(self.app.cx.scopes()),
            ),
            PickerItem::new("all", "every project, and global", PickerValue::Project(Scopes::All)),
            PickerItem::new(
                "global",
                "what holds everywhere",
                PickerValue::Project(Scopes::of(&Scope::Global)),
            ),
        ];
        let mut others = self.app.home.engine.projects()?;
        others.retain(|known| known.project.id != here.id);
        others.sort_by_key(|known| known.project.name.to_lowercase());
        items.extend(others.iter().map(|known| {
            let scopes = Scopes::Only(vec![Some(known.project.id.clone()), None]);
            let folder = known.paths().next().unwrap_or_default();
            PickerItem::new(&known.project.name, folder, PickerValue::Project(scopes))
        }));
        Ok(items)
    }
}

fn any_or<T: Clone + ToString>(
    values: &[T],
    wrap: fn(Option<T>) -> PickerValue,
) -> Vec<PickerItem> {
    let item = |value: &T| PickerItem::new(value.to_string(), "", wrap(Some(value.clone())));
    [PickerItem::new("any", "", wrap(None))].into_iter().chain(values.iter().map(item)).collect()
}
