//! Memories as people read them: in a list, and one in full.

use anyhow::Result;
use console::style;
use jiff::Timestamp;
use mem_core::sync::Shared;
use mem_core::{Context, Engine, Memory, MemoryId, Origin, Trust, one_line, printable};

use super::{DIM, ID, PLAIN, TextTable, clip, line, print_fields};

/// The most lines of a memory's text in a list on a terminal.
const LIST_LINES: usize = 3;

/// One row for each memory.
pub(crate) fn list(cx: &Context, memories: &[Memory]) -> Result<()> {
    labelled_list(cx, memories.iter().map(|memory| ("", memory)))
}

/// The same after a column of labels, such as scores.
pub(crate) fn labelled_list<'a>(
    cx: &Context,
    rows: impl IntoIterator<Item = (impl AsRef<str>, &'a Memory)>,
) -> Result<()> {
    let mut table = TextTable::new(&[DIM, ID, DIM, DIM, DIM, PLAIN]).clipped(LIST_LINES);
    for (label, memory) in rows {
        let scope = match memory.scope.project() {
            None => "global",
            Some(project) if cx.project.as_ref().is_some_and(|here| here.id == project.id) => "",
            Some(project) => &project.name,
        };
        let mut text = marked_text(memory);
        text.extend(memory.topics.iter().map(|topic| format!(" #{topic}")));
        let date = cx.date(memory.created_at).to_string();
        table.row([label.as_ref(), memory.id.as_str(), &date, memory.kind.as_str(), scope, &text]);
    }
    table.print()
}

/// `Verb ID: text`, for a command that changed the memory.
pub(crate) fn outcome(verb: &str, memory: &Memory) -> Result<()> {
    line(format!("{verb} {}: {}", ID.apply_to(&memory.id), clip(&memory.text, 200)))
}

/// Says which calls `memory` pauses, if any.
pub(crate) fn pauses(memory: &Memory) {
    let calls = Vec::from_iter(memory.guarded().iter().map(ToString::to_string));
    if !calls.is_empty() {
        super::notice(format!("It pauses {}.", calls.join(", ")));
    }
}

/// What a person agrees to beside the text, in sharing or accepting a memory.
pub(crate) struct MemoryDetails<'a> {
    lists: [&'a [String]; 6],
    end: Option<Timestamp>,
}

impl<'a> MemoryDetails<'a> {
    const NAMES: [&'static str; 6] = ["Reason", "Topics", "Files", "Rejects", "When", "Forbids"];

    pub(crate) fn of(memory: &'a Memory) -> Self {
        let Memory { reason, topics, files, rejects, when, forbids, .. } = memory;
        let lists = [reason.as_slice(), topics, files, rejects, when, forbids];
        Self { lists, end: memory.expires_at }
    }

    pub(crate) fn of_shared(shared: &'a Shared) -> Self {
        let Shared { reason, topics, files, rejects, when, forbids, .. } = shared;
        let lists = [reason.as_slice(), topics, files, rejects, when, forbids];
        Self { lists, end: shared.expires_at }
    }

    /// A line for each that is set.
    pub(crate) fn print(&self, cx: &Context, indent: usize) -> Result<()> {
        let lists = Self::NAMES.into_iter().zip(self.lists.map(|list| list.join(", ")));
        let all = lists.chain(self.end.map(|end| ("Until", time(cx, end))));
        all.filter(|(_, value)| !value.is_empty()).try_for_each(|(name, value)| {
            line(format!("{:indent$}{name}: {}", "", one_line(&value)))
        })
    }

    /// The same under the memory's id and text.
    pub(crate) fn print_under(&self, cx: &Context, id: &MemoryId, text: &str) -> Result<()> {
        line(format!("  {}  {}", ID.apply_to(id), one_line(text)))?;
        self.print(cx, id.as_str().len() + 4)
    }
}

/// To the minute, in the person's zone.
pub(crate) fn time(cx: &Context, time: Timestamp) -> String {
    cx.zone.to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string()
}

/// What sets a memory apart from an ordinary active one.
pub(crate) fn marks(memory: &Memory) -> Vec<String> {
    let doubt = match memory.origin {
        Origin::Agent => "unconfirmed",
        _ if memory.is_background() => "background",
        _ if memory.is_unaccepted() => "not accepted",
        _ => "doubtful",
    };
    let marks = [
        (!memory.is_active(), memory.status.as_str()),
        (memory.pinned, "pinned"),
        (memory.is_unconfirmed(), doubt),
    ];
    let marks = marks.into_iter().filter(|(applies, _)| *applies).map(|(_, mark)| mark.to_owned());
    marks.chain(memory.author.iter().map(|author| format!("by {author}"))).collect()
}

/// Its text after its [`marks`].
pub(crate) fn marked_text(memory: &Memory) -> String {
    marks(memory).iter().map(|mark| format!("[{mark}] ")).collect::<String>() + &memory.text
}

/// Every field that is set, with its name.
pub(crate) fn fields(cx: &Context, memory: &Memory) -> Vec<(&'static str, String)> {
    let time = |at| time(cx, at);
    let turn = memory.turn.map_or(String::new(), |turn| format!(", turn {turn}"));
    let project = memory.scope.project().map(|project| format!("the project {}", project.name));
    let scope = project.as_deref().unwrap_or("every project");
    let ids = |ids: &[MemoryId]| ids.iter().map(|id| id.as_str()).collect::<Vec<_>>().join(", ");
    let active = memory.is_active().then(|| memory.status.to_string());
    let status = Vec::from_iter(active.into_iter().chain(marks(memory)));
    let updated = Some(memory.updated_at).filter(|&at| at != memory.created_at);
    let fields = [
        ("Reason", memory.reason.clone().unwrap_or_default()),
        ("Quote", memory.quote.clone().unwrap_or_default()),
        ("Id", memory.id.to_string()),
        ("Kind", format!("{}, for {scope}", memory.kind)),
        ("Status", status.join(", ")),
        ("Topics", memory.topics.join(", ")),
        ("Files", memory.files.join(", ")),
        ("Rejects", memory.rejects.join(", ")),
        ("When", memory.when.join("; ")),
        ("Forbids", memory.forbids.join(", ")),
        ("Until", memory.expires_at.map(time).unwrap_or_default()),
        ("Replaces", ids(&memory.replaces)),
        ("Overrides", ids(&memory.overrides)),
        ("Source", source(memory)),
        ("Session", memory.session_id.clone().map(|session| session + &turn).unwrap_or_default()),
        ("Branch", memory.branch.clone().unwrap_or_default()),
        ("Created", time(memory.created_at)),
        ("Updated", updated.map(time).unwrap_or_default()),
    ];
    fields.into_iter().filter(|(_, value)| !value.is_empty()).collect()
}

fn source(memory: &Memory) -> String {
    let mut source = format!("{}: ", memory.origin);
    source += match memory.origin {
        Origin::Direct => "you asked for it",
        Origin::Auto => "learned from a session",
        Origin::Agent if memory.is_backed() => "a model saved it, backed by your words",
        Origin::Agent if memory.quote.is_some() => "a model saved it at your word",
        Origin::Agent => "a model saved it",
        Origin::File => "read from the project's files",
        _ if memory.author.is_some() => "a teammate wrote it",
        _ if memory.source.is_some() => "imported",
        _ => "imported from a file",
    };
    if let Some(file) = &memory.source {
        source += &format!("{} from {file}", if source.ends_with("imported") { "" } else { "," });
    }
    if memory.confidence < 1.0 && memory.quote.is_none() {
        source += &format!(", with confidence {:.2}", memory.confidence);
    }
    if memory.origin != Origin::Direct && memory.trust == Trust::Confirmed {
        source += ", and you confirmed it";
    }
    if memory.repeats > 0 {
        source += &format!("; said again {}", super::count(memory.repeats as usize, "time"));
    }
    source
}

/// Each change to a memory, oldest first, as its date and what happened.
pub(crate) fn changes(
    engine: &Engine,
    cx: &Context,
    memory: &Memory,
) -> Result<Vec<(String, String)>> {
    let history = engine.history(&memory.id)?;
    let later_texts = history.iter().skip(1).map(|past| &past.memory.text).chain([&memory.text]);
    let changes = history.iter().zip(later_texts).map(|(past, later)| {
        let why = past.why.as_ref().map(|why| format!(" ({why})")).unwrap_or_default();
        let was = (past.memory.text != *later).then(|| format!("; it read: {}", past.memory.text));
        (cx.date(past.at).to_string(), format!("{}{why}{}", past.change, was.unwrap_or_default()))
    });
    Ok(changes.collect())
}

/// One memory in full, with its history and the chain of what replaced what.
pub(crate) fn detail(engine: &Engine, cx: &Context, memory: &Memory) -> Result<()> {
    line(format!("{}\n", style(printable(&memory.text)).bold()))?;
    print_fields(&fields(cx, memory))?;
    let changes = changes(engine, cx, memory)?;
    if !changes.is_empty() {
        line(format!("\n{}", style("History").bold()))?;
        print_fields(&changes)?;
    }
    let chain = engine.chain(memory)?;
    if chain.len() > 1 {
        line(format!("\n{}", style("Chain, oldest first").bold()))?;
        let rows = chain.iter().map(|link| (if link.id == memory.id { ">" } else { "" }, link));
        labelled_list(cx, rows)?;
    }
    Ok(())
}
