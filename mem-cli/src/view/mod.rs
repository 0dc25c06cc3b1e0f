//! What people read: results on standard output, and notices and progress on standard error.

pub(crate) mod memory;
pub(crate) mod passages;
pub(crate) mod remote;
mod table;

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use anyhow::Result;
use console::{Style, Term, style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use mem_core::{Project, one_line, printable};
use serde::Serialize;
pub(crate) use table::{TextTable, print_fields, wrap};

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const DIM: Style = Style::new().dim();
pub(crate) const ID: Style = Style::new().cyan();

/// Prints one line of a result.
pub(crate) fn line(text: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// Prints a result as one JSON value.
pub(crate) fn json(value: &impl Serialize) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    serde_json::to_writer_pretty(Escaping(&mut out), value).map_err(io::Error::from)?;
    writeln!(out)?;
    Ok(out.flush()?)
}

/// JSON lets a string hold control characters beyond ASCII as they are, and a folder's name can have them.
struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // serde_json writes only whole characters.
        let text = str::from_utf8(bytes).map_err(io::Error::other)?;
        if text.is_ascii() || printable(text) == text {
            self.0.write_all(bytes)?;
        } else {
            text.encode_utf16().try_for_each(|unit| write!(self.0, "\\u{unit:04x}"))?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A path as part of a [`line()`], which prints what it is given.
pub(crate) fn path(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// `text` on one line of at most `width` columns.
pub(crate) fn clip(text: &str, width: usize) -> String {
    console::truncate_str(&one_line(text), width, "…").into_owned()
}

/// A project's name with its id, which tells namesakes apart.
pub(crate) fn project(project: &Project) -> String {
    format!("{} ({})", project.name, project.id)
}

/// Tells the person something that is not the result.
pub(crate) fn notice(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

/// Says why a search could not use the model.
pub(crate) fn keywords_only(cause: impl Display) {
    notice(format!("Matching by keywords only: {cause}"));
}

/// The one place where a failure is rendered.
pub(crate) fn error(error: &anyhow::Error) {
    let label = style("error:").for_stderr().red().bold();
    let _ = writeln!(io::stderr(), "{label} {}", explain(error));
}

/// A failure with its causes.
pub(crate) fn explain(error: &anyhow::Error) -> String {
    // mem's own errors quote their causes, which must not appear twice.
    let message = error.chain().map(ToString::to_string).reduce(|text, cause| {
        if text.contains(&cause) { text } else { format!("{text}: {cause}") }
    });
    printable(&message.unwrap_or_default())
}

/// `1 memory`, `2 memories`.
pub(crate) fn count(number: usize, one: &str) -> String {
    match one.strip_suffix('y') {
        _ if number == 1 => format!("1 {one}"),
        Some(stem) => format!("{number} {stem}ies"),
        None => format!("{number} {one}s"),
    }
}

/// A bar that shows only on a terminal, and leaves nothing behind.
pub(crate) fn progress(what: &'static str, total: usize) -> ProgressBar {
    bar(what, total as u64, "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left")
}

/// The same for a download.
pub(crate) fn byte_progress(what: &'static str) -> ProgressBar {
    bar(what, 0, "{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left")
}

fn bar(what: &'static str, total: u64, template: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total)
        .with_style(style)
        .with_message(what)
        .with_finish(ProgressFinish::AndClear)
}

/// Whether a person is there to answer.
pub(crate) fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Asks a question to which only `y` or `yes` is yes.
pub(crate) fn confirm(question: &str) -> Result<bool> {
    Ok(["y", "yes"].contains(&ask(&format!("{question} [y/N]"))?.to_lowercase().as_str()))
}

/// Asks a question to which Enter is yes too.
pub(crate) fn recommend(question: &str) -> Result<bool> {
    Ok(["", "y", "yes"].contains(&ask(&format!("{question} [Y/n]"))?.to_lowercase().as_str()))
}

/// Asks for one line.
pub(crate) fn ask(question: &str) -> Result<String> {
    let terminal = Term::stderr();
    terminal.write_str(&format!("{question} "))?;
    Ok(terminal.read_line()?.trim().to_owned())
}
