//! Columns that line up, whatever the script.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use console::{Style, Term};
use mem_core::one_line;
use textwrap::WordSeparator;
use textwrap::core::Word;
use unicode_width::UnicodeWidthStr;

use super::{DIM, PLAIN};

const GAP: &str = "  ";
/// The last column is never squeezed below this.
const MIN_WIDTH: usize = 24;

/// Rows whose last cell wraps on a terminal. In a pipe, each row is one whole line.
pub(crate) struct TextTable {
    styles: Vec<Style>,
    rows: Vec<Vec<(Style, String)>>,
    max_lines: usize,
}

impl TextTable {
    /// One style for each column.
    pub(crate) fn new(styles: &[Style]) -> Self {
        Self { styles: styles.to_vec(), rows: Vec::new(), max_lines: usize::MAX }
    }

    /// Cuts each row's last cell after this many lines on a terminal.
    pub(crate) fn clipped(self, max_lines: usize) -> Self {
        Self { max_lines, ..self }
    }

    pub(crate) fn row<S: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = S>) {
        let cells = cells.into_iter().map(|cell| one_line(cell.as_ref()));
        self.rows.push(self.styles.iter().cloned().zip(cells).collect());
    }

    /// A row whose first cell is in the style `mark`.
    pub(crate) fn marked_row<const N: usize>(&mut self, mark: Style, cells: [&str; N]) {
        let row = self.rows.len();
        self.row(cells);
        self.rows[row][0].0 = mark;
    }

    pub(crate) fn print(&self) -> Result<()> {
        let width = Term::stdout().size_checked().map(|(_, columns)| columns.into());
        let mut out = BufWriter::new(io::stdout().lock());
        self.write(&mut out, width)?;
        Ok(out.flush()?)
    }

    fn write(&self, out: &mut impl Write, width: Option<usize>) -> io::Result<()> {
        let widths: Vec<usize> = (0..self.styles.len().saturating_sub(1))
            .map(|column| self.rows.iter().map(|row| row[column].1.width()).max().unwrap_or(0))
            .collect();
        let indent: usize =
            widths.iter().filter(|&&width| width > 0).map(|width| width + GAP.len()).sum();
        for row in &self.rows {
            for ((style, cell), width) in row.iter().zip(&widths).filter(|(_, width)| **width > 0) {
                write!(out, "{}{}{GAP}", style.apply_to(cell), " ".repeat(width - cell.width()))?;
            }
            let (style, last) = &row[widths.len()];
            let room = width.map(|width| width.saturating_sub(indent).max(MIN_WIDTH));
            let lines = room.map_or_else(|| vec![last.clone()], |room| self.wrap(last, room));
            writeln!(out, "{}", style.apply_to(lines.join(&format!("\n{:indent$}", ""))))?;
        }
        Ok(())
    }

    fn wrap(&self, text: &str, width: usize) -> Vec<String> {
        let mut lines = wrap(text, width - 1);
        if lines.len() > self.max_lines {
            lines.truncate(self.max_lines);
            lines[self.max_lines - 1].push('…');
        }
        lines
    }
}

/// Prints two columns: dim names and their values.
pub(crate) fn print_fields(fields: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<()> {
    let mut table = TextTable::new(&[DIM, PLAIN]);
    fields.iter().for_each(|(name, value)| table.row([name.as_ref(), value.as_ref()]));
    table.print()
}

/// `text` in lines of at most `width` columns.
pub(crate) fn wrap(text: &str, width: usize) -> Vec<String> {
    let options = textwrap::Options::new(width).word_separator(WordSeparator::Custom(words));
    textwrap::wrap(text, options).into_iter().map(String::from).collect()
}

/// Chinese breaks between characters, but not before its punctuation. textwrap's own rules for that need all of ICU.
fn words(text: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let ends = unicode_linebreak::linebreaks(text).map(|(end, _)| end);
    Box::new(ends.scan(0, |start, end| Some(Word::from(&text[std::mem::replace(start, end)..end]))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chinese_cells_line_up_and_wrap_within_the_terminal() {
        let mut table = TextTable::new(&[PLAIN; 3]).clipped(2);
        table.row(["商店", "", &"部署之前先跑迁移，".repeat(9)]);
        table.row(["blog-v2", "", "short\ntext"]);
        let mut out = Vec::new();
        table.write(&mut out, Some(40)).unwrap();
        assert_eq!(
            String::from_utf8(out).unwrap(),
            "商店     部署之前先跑迁移，部署之前先跑\n         迁移，部署之前先跑迁移，部署之…\nblog-v2  short text\n"
        );
    }
}
