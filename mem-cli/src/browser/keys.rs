//! Which key does what, and how the screen says so.

use ratatui::crossterm::event::KeyCode::{self, Char};

use super::picker::PickerKind;
use super::state::{Browser, BrowserPage, Focus};
use crate::concern;

#[derive(Clone, Copy)]
pub(super) enum KeyCommand {
    Move(Motion),
    Open,
    Back,
    Search,
    Pick(PickerKind),
    Retired,
    Mark,
    MarkAll,
    Edit,
    Editor,
    Pin,
    Archive,
    Restore,
    Delete,
    Undo,
    Review,
    History,
    Source,
    Help,
    Quit,
}

#[derive(Clone, Copy)]
pub(super) enum Motion {
    Up,
    Down,
    PageUp,
    PageDown,
    First,
    Last,
}

impl Motion {
    /// Where it leads from `at`, among the positions up to `last`.
    pub(super) fn apply(self, at: usize, last: usize, page: usize) -> usize {
        let to = match self {
            Self::Up => at.saturating_sub(1),
            Self::Down => at + 1,
            Self::PageUp => at.saturating_sub(page),
            Self::PageDown => at + page,
            Self::First => 0,
            Self::Last => last,
        };
        to.min(last)
    }
}

/// The keys, their command, and their line in the help. A Chinese input method types `、` for `/`.
#[rustfmt::skip]
const BINDINGS: &[(&[KeyCode], KeyCommand, &str, &str)] = &[
    (&[KeyCode::Up, Char('k')],            KeyCommand::Move(Motion::Up),           "↑ k",    "up"),
    (&[KeyCode::Down, Char('j')],          KeyCommand::Move(Motion::Down),         "↓ j",    "down"),
    (&[KeyCode::PageUp],                   KeyCommand::Move(Motion::PageUp),       "PgUp",   "a page up"),
    (&[KeyCode::PageDown],                 KeyCommand::Move(Motion::PageDown),     "PgDn",   "a page down"),
    (&[KeyCode::Home, Char('g')],          KeyCommand::Move(Motion::First),        "Home g", "to the top"),
    (&[KeyCode::End, Char('G')],           KeyCommand::Move(Motion::Last),         "End G",  "to the end"),
    (&[KeyCode::Enter],                    KeyCommand::Open,                       "Enter",  "read the memory in full"),
    (&[Char('/'), Char('、'), Char('／')], KeyCommand::Search,                     "/",      "search, or find an id"),
    (&[Char('P')],                         KeyCommand::Pick(PickerKind::Project),  "P",      "filter by project"),
    (&[Char('K')],                         KeyCommand::Pick(PickerKind::Kind),     "K",      "filter by kind"),
    (&[Char('T')],                         KeyCommand::Pick(PickerKind::Topic),    "T",      "filter by topic"),
    (&[Char('O')],                         KeyCommand::Pick(PickerKind::Origin),   "O",      "filter by origin"),
    (&[Char('R')],                         KeyCommand::Retired,                    "R",      "show or hide retired memories"),
    (&[KeyCode::Esc],                      KeyCommand::Back,                       "Esc",    "clear marks, search, filters"),
    (&[Char(' ')],                         KeyCommand::Mark,                       "Space",  "mark, to change many at once"),
    (&[Char('*')],                         KeyCommand::MarkAll,                    "*",      "mark all that are listed"),
    (&[Char('e')],                         KeyCommand::Edit,                       "e",      "edit the text"),
    (&[Char('E')],                         KeyCommand::Editor,                     "E",      "edit the text in $EDITOR"),
    (&[Char('p')],                         KeyCommand::Pin,                        "p",      "pin or unpin"),
    (&[Char('t')],                         KeyCommand::Pick(PickerKind::NewTopic), "t",      "move to a topic"),
    (&[Char('a')],                         KeyCommand::Archive,                    "a",      "archive"),
    (&[Char('r')],                         KeyCommand::Restore,                    "r",      "restore a retired memory"),
    (&[Char('D'), KeyCode::Delete],        KeyCommand::Delete,                     "D Del",  "delete for good; asks first"),
    (&[Char('u')],                         KeyCommand::Undo,                       "u",      "undo"),
    (&[Char('v')],                         KeyCommand::Review,                     "v",      "review what needs you"),
    (&[Char('H')],                         KeyCommand::History,                    "H",      "the history of sessions"),
    (&[Char('o')],                         KeyCommand::Source,                     "o",      "open the turn that it is from"),
    (&[Char('?'), Char('？')],             KeyCommand::Help,                       "?",      "this list"),
    (&[Char('q')],                         KeyCommand::Quit,                       "q",      "quit"),
];

/// These work while typing too, so they are not commands.
const EVERYWHERE: [(&str, &str); 2] =
    [("Ctrl-C", "quit, from anywhere"), ("Ctrl-L", "read the store again")];

pub(super) fn command(key: KeyCode) -> Option<KeyCommand> {
    BINDINGS.iter().find(|(keys, ..)| keys.contains(&key)).map(|&(_, command, ..)| command)
}

/// Every key, with what it does.
pub(super) fn help() -> Vec<(&'static str, &'static str)> {
    BINDINGS.iter().map(|&(.., keys, help)| (keys, help)).chain(EVERYWHERE).collect()
}

/// The keys that matter now. A narrow screen drops those just before the last two.
pub(super) fn hints(browser: &Browser) -> Vec<(String, &'static str)> {
    let selected = browser.rows.selected();
    let pin = ("p", if selected.is_some_and(|memory| memory.pinned) { "unpin" } else { "pin" });
    let is_retired = selected.is_some_and(|memory| !memory.is_active());
    let retire = if is_retired { ("r", "restore") } else { ("a", "archive") };
    let changes = [("e", "edit"), pin, ("t", "topic"), retire, ("D", "delete")];
    let (search, review, undo) = (("/", "search"), ("v", "review"), ("u", "undo"));
    let (help, quit, back) = (("?", "keys"), ("q", "quit"), ("Esc", "back"));
    let has_history = browser.app.home.is_history_on();
    let history = Vec::from_iter(has_history.then_some(("H", "history")));
    let has_source = has_history && selected.is_some_and(|memory| memory.session_id.is_some());
    let source = Vec::from_iter(has_source.then_some(("o", "its turn")));
    let mut answers = Vec::new();
    let keys = match (&browser.focus, &browser.page) {
        (Focus::Search, _) => vec![("↑↓", "move"), ("Enter", "to the list"), ("Esc", "clear")],
        (Focus::Help, _) => vec![("↑↓", "scroll"), back],
        (Focus::Edit(..), _) => vec![("Enter", "save"), ("Esc", "cancel")],
        (Focus::Pick(_), _) => vec![("↑↓", "move"), ("Enter", "choose"), ("Esc", "cancel")],
        (Focus::Erase(..), _) => vec![("y", "erase for good"), ("n", "keep")],
        (Focus::Page, BrowserPage::List) if selected.is_none() => {
            [&[search], &history[..], &[review, undo, help, quit]].concat()
        }
        (Focus::Page, BrowserPage::List) => [
            &[search],
            &history[..],
            &source,
            &[("Space", "mark")],
            &changes,
            &[review, undo, help, quit],
        ]
        .concat(),
        (Focus::Page, BrowserPage::Memory) => [&source[..], &changes, &[undo, help, back]].concat(),
        (Focus::Page, BrowserPage::History(_)) => {
            vec![search, ("Enter", "read"), ("P", "project"), ("H", "memories"), help, back]
        }
        (Focus::Page, BrowserPage::Reader(_)) => vec![("←→", "turn"), ("↑↓", "scroll"), help, back],
        (Focus::Page, BrowserPage::Review(queue)) => {
            let choices = queue.current().map(concern::choices).unwrap_or_default();
            answers.extend(choices.iter().map(|choice| (choice.key.to_string(), choice.label)));
            let skip = queue.current().map(|_| ("s", "skip"));
            skip.into_iter().chain([undo, back]).collect()
        }
    };
    answers.extend(keys.into_iter().map(|(key, label)| (key.to_owned(), label)));
    answers
}
