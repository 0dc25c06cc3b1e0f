//! Choosing a filter's value or a topic, from a list that narrows as the person types.

use anyhow::Result;
use mem_core::{Kind, Origin, Scope, Scopes};

use super::input::Input;
use super::state::{Browser, Focus, Page};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    Project,
    Kind,
    Topic,
    Origin,
    /// Not a filter: the topic to move memories to.
    NewTopic,
}

#[derive(Clone, PartialEq)]
enum Value {
    Project(Scopes),
    Kind(Option<Kind>),
    Topic(Option<String>),
    Origin(Option<Origin>),
    NewTopic(Option<String>),
}

#[derive(Clone)]
pub(super) struct Item {
    pub(super) name: String,
    pub(super) note: String,
    value: Value,
}

pub(super) struct Picker {
    pub(super) subject: Subject,
    pub(super) input: Input,
    pub(super) cursor: usize,
    items: Vec<Item>,
}

impl Item {
    fn new(name: impl ToString, note: &str, value: Value) -> Self {
        Self { name: name.to_string(), note: note.to_owned(), value }
    }
}

impl Picker {
    /// The items that hold what was typed, an exact match first. A topic that is new comes last.
    pub(super) fn matches(&self) -> Vec<Item> {
        let typed = self.input.text().trim().trim_start_matches('#');
        let wanted = typed.to_lowercase();
        let mut items = self.items.clone();
        items.retain(|item| item.name.to_lowercase().contains(&wanted));
        if self.subject == Subject::NewTopic && !typed.is_empty() {
            items.retain(|item| item.value != Value::NewTopic(None));
            if items.iter().all(|item| item.name != wanted) {
                items.push(Item::new(typed, "a new topic", Value::NewTopic(Some(typed.into()))));
            }
        }
        items.sort_by_key(|item| item.name != wanted || !item.note.is_empty());
        items
    }
}

impl Browser {
    pub(super) fn open_picker(&mut self, subject: Subject) -> Result<()> {
        let filter = &self.filter;
        let topics = || self.app.home.engine.topics(&filter.scopes);
        let (items, current) = match subject {
            Subject::Project => (self.projects()?, Some(Value::Project(filter.scopes.clone()))),
            Subject::Kind => (any_or(Kind::ALL, Value::Kind), Some(Value::Kind(filter.kind))),
            Subject::Origin => {
                (any_or(Origin::ALL, Value::Origin), Some(Value::Origin(filter.origin)))
            }
            Subject::Topic => {
                (any_or(&topics()?, Value::Topic), Some(Value::Topic(filter.topic.clone())))
            }
            Subject::NewTopic => {
                let item =
                    |topic: &String| Item::new(topic, "", Value::NewTopic(Some(topic.clone())));
                let none = Item::new("no topic", "", Value::NewTopic(None));
                (topics()?.iter().map(item).chain([none]).collect(), None)
            }
        };
        let cursor = items.iter().position(|item| Some(&item.value) == current.as_ref());
        let (input, cursor) = (Input::default(), cursor.unwrap_or(0));
        self.focus = Focus::Pick(Picker { subject, input, cursor, items });
        Ok(())
    }

    pub(super) fn choose(&mut self, item: Item) -> Result<()> {
        match item.value {
            Value::NewTopic(topic) => return self.move_to_topic(topic),
            Value::Project(scopes) => (self.filter.scopes, self.project) = (scopes, item.name),
            Value::Kind(kind) => self.filter.kind = kind,
            Value::Topic(topic) => self.filter.topic = topic,
            Value::Origin(origin) => self.filter.origin = origin,
        }
        self.page = Page::List;
        self.load()
    }

    /// A project comes with the global scope, as in a session. Its folder tells namesakes apart.
    fn projects(&self) -> Result<Vec<Item>> {
        let here = &self.app.place.project;
        let mut items = vec![
            Item::new(&here.name, "this project, and global", Value::Project(self.app.cx.scopes())),
            Item::new("all", "every project, and global", Value::Project(Scopes::All)),
            Item::new(
                "global",
                "what holds everywhere",
                Value::Project(Scopes::of(&Scope::Global)),
            ),
        ];
        let mut others = self.app.home.engine.projects()?;
        others.retain(|known| known.project.id != here.id);
        others.sort_by_key(|known| known.project.name.to_lowercase());
        items.extend(others.iter().map(|known| {
            let scopes = Scopes::Only(vec![Some(known.project.id.clone()), None]);
            let folder = known.paths().next().unwrap_or_default();
            Item::new(&known.project.name, folder, Value::Project(scopes))
        }));
        Ok(items)
    }
}

fn any_or<T: Clone + ToString>(values: &[T], wrap: fn(Option<T>) -> Value) -> Vec<Item> {
    let item = |value: &T| Item::new(value.to_string(), "", wrap(Some(value.clone())));
    [Item::new("any", "", wrap(None))].into_iter().chain(values.iter().map(item)).collect()
}
