//! Markdown: a timeline of decisions, or everything by kind.

use std::io::{self, Write};

use mem_core::{Kind, Status, printable};

use super::{ExportDocument, ExportEntry, Mention};
use crate::view;

/// The active memories of each kind, and then the retired ones.
const SECTIONS: [(Option<Kind>, &str); 5] = [
    (Some(Kind::Preference), "Preferences"),
    (Some(Kind::Decision), "Decisions"),
    (Some(Kind::Fact), "Facts"),
    (Some(Kind::Summary), "Sessions"),
    (None, "No longer in force"),
];

pub(crate) fn write(out: &mut impl Write, document: &ExportDocument) -> io::Result<()> {
    let (title, noun) =
        if document.timeline { ("Decisions", "decision") } else { ("Memories", "memory") };
    let project = document.project.as_deref().map_or("all projects".to_owned(), escape);
    let since = document.since.map_or("up".to_owned(), |since| format!("from {since}"));
    let count = view::count(document.entries.len(), noun);
    writeln!(out, "# {title}: {project}\n\n{count}, {since} to {}.", document.until)?;
    if document.timeline { timeline(out, document) } else { by_kind(out, document) }
}

/// Oldest first, as a meeting goes through them.
fn timeline(out: &mut impl Write, document: &ExportDocument) -> io::Result<()> {
    for day in document.entries.chunk_by(|a, b| a.date == b.date).rev() {
        writeln!(out, "\n## {}\n", day[0].date.strftime("%Y-%m-%d, %A"))?;
        day.iter().rev().try_for_each(|entry| item(out, document, entry))?;
    }
    Ok(())
}

fn by_kind(out: &mut impl Write, document: &ExportDocument) -> io::Result<()> {
    for (kind, title) in SECTIONS {
        let belongs =
            |entry: &&ExportEntry| entry.memory.is_active().then_some(entry.memory.kind) == kind;
        let mut entries = document.entries.iter().filter(belongs).peekable();
        if entries.peek().is_some() {
            writeln!(out, "\n## {title}\n")?;
        }
        entries.try_for_each(|entry| item(out, document, entry))?;
    }
    Ok(())
}

fn item(out: &mut impl Write, document: &ExportDocument, entry: &ExportEntry) -> io::Result<()> {
    let memory = &entry.memory;
    let scope = match memory.scope.project() {
        None => Some("every project".to_owned()),
        Some(project) => document.project.is_none().then(|| escape(&project.name)),
    };
    let date = (!document.timeline).then(|| entry.date.to_string());
    let marks = view::memory::marks(memory).into_iter();
    let is_explained = memory.status == Status::Superseded && !entry.replaced_by.is_empty();
    let marks = marks.skip(usize::from(is_explained));
    let notes: Vec<String> = date.into_iter().chain(scope).chain(marks).collect();
    let notes = if notes.is_empty() { String::new() } else { format!(" *({})*", notes.join(", ")) };
    writeln!(out, "- {}{notes}", escape(&memory.text).replace('\n', "  \n  "))?;

    let mention = |mention: &Mention| format!("{} ({})", mention.text, mention.date);
    let details = [
        ("Why", Vec::from_iter(memory.reason.clone())),
        ("Replaces", entry.replaced.iter().map(mention).collect()),
        ("Later replaced by", entry.replaced_by.iter().map(mention).collect()),
        ("Rejects", vec![memory.rejects.join(", ")]),
        ("Forbids", vec![memory.forbids.join(", ")]),
        ("When", vec![memory.when.join("; ")]),
        ("Until", Vec::from_iter(entry.until.clone())),
        ("Files", vec![memory.files.join(", ")]),
        ("Topics", vec![memory.topics.join(", ")]),
    ];
    for (name, values) in details {
        for value in values.iter().filter(|value| !value.is_empty()) {
            writeln!(out, "  - **{name}:** {}", escape(value).replace('\n', "  \n    "))?;
        }
    }
    Ok(())
}

/// `text` made unable to open a heading, a list, a link, an image or HTML.
pub(crate) fn escape(text: &str) -> String {
    let text = printable(text);
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(escape_line).collect::<Vec<_>>().join("\n")
}

fn escape_line(line: &str) -> String {
    // Code in single backticks is text to every renderer, and reads better left as it is.
    let keeps_code = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let after_digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let (mut escaped, mut in_code) = (String::new(), false);
    for (at, c) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
        let is_markup = match c {
            '`' if keeps_code => {
                in_code = !in_code;
                false
            }
            _ if in_code => false,
            // Not every renderer honours a backslash before this one.
            '<' => {
                escaped += "&lt;";
                continue;
            }
            '&' if !after.starts_with(' ') => {
                escaped += "&amp;";
                continue;
            }
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '$' => true,
            '#' | '>' | '-' | '+' | '=' | ':' => at == 0,
            '.' | ')' => at > 0 && at == after_digits,
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\').into_iter().chain([c]));
    }
    escaped
}
