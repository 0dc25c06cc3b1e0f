//! Which lines of a message the person wrote, and which they pasted or a program put there.

use crate::language::words::pastes::{BLOCK_OPENERS, DECLARATIONS, LOG_LEVELS, MACHINE_STARTS};
use crate::language::{ends_in_colon, fence, is_blank, is_heading, list_item};
use crate::memory::id::is_digest;

/// A line in the person's own voice.
pub(super) struct OwnLine<'a> {
    /// Without its bullet or number.
    pub(super) text: &'a str,
    pub(super) number: usize,
    pub(super) listed: bool,
}

/// The person's own lines of a message, in order.
pub(super) struct OwnLines<'a> {
    lines: Vec<&'a str>,
    next: usize,
    in_list: bool,
}

impl<'a> OwnLines<'a> {
    pub(super) fn of(message: &'a str) -> Self {
        Self { lines: message.trim_start_matches(' ').lines().collect(), next: 0, in_list: false }
    }

    /// Moves past the quotation that the last line announced. With no marks around it, it runs on
    /// to the end, except for a closing paragraph of one line.
    pub(super) fn skip_quotation(&mut self) {
        let rest = &self.lines[self.next..];
        let Some(start) = rest.iter().position(|line| !is_blank(line)) else { return };
        let first = rest[start].trim();
        if fence(first).is_some() || first.starts_with('>') || is_heading(first) {
            return;
        }
        let last = rest.iter().rposition(|line| !is_blank(line)).unwrap_or(start);
        self.next += if last > start && is_blank(rest[last - 1]) { last } else { rest.len() };
    }

    /// How many lines from the next one on are not the person's.
    fn foreign(&self) -> usize {
        let (earlier, rest) = self.lines.split_at(self.next);
        let (raw, line) = (rest[0], rest[0].trim());
        let through = |end: &str| {
            rest[1..].iter().position(|line| line.contains(end)).map_or(rest.len(), |at| at + 2)
        };
        if let Some(fence) = fence(line) {
            return through(fence);
        }
        if line.ends_with("<mem-notes>") {
            return through("</mem-notes>");
        }
        if let Some(end) = closing_tag(line).filter(|end| !line.contains(end)) {
            return through(&end);
        }
        if is_heading(line) {
            let lead = earlier.iter().rfind(|line| !is_blank(line));
            let is_document = lead.is_some_and(|lead| ends_in_colon(lead))
                || rest[1..].iter().any(|line| is_heading(line));
            return if is_document { rest.len() } else { 1 };
        }
        let item = list_item(line);
        if is_machine_text(item.unwrap_or(line)) {
            // Output has lines of plain prose too, which show only by their company.
            let paragraph = rest.iter().take_while(|line| !is_blank(line) && fence(line).is_none());
            let output = (1..).zip(paragraph).filter(|(_, line)| is_machine_text(line.trim()));
            return output.last().map_or(1, |(count, _)| count);
        }
        let indent = if self.in_list { "    " } else { "  " };
        let is_indented = item.is_none() && (raw.starts_with(indent) || raw.starts_with('\t'));
        usize::from(is_indented || line.starts_with('>') || is_from_mem(item.unwrap_or(line)))
    }
}

impl<'a> Iterator for OwnLines<'a> {
    type Item = OwnLine<'a>;

    fn next(&mut self) -> Option<OwnLine<'a>> {
        loop {
            let (number, raw) = (self.next, *self.lines.get(self.next)?);
            let foreign = if is_blank(raw) { 1 } else { self.foreign() };
            self.next += foreign.max(1);
            if foreign == 0 {
                let item = list_item(raw.trim());
                self.in_list = item.is_some() || (self.in_list && raw.starts_with(' '));
                let text = item.unwrap_or(raw.trim());
                return Some(OwnLine { text, number, listed: item.is_some() });
            }
        }
    }
}

/// What ends the block that `line` opens, if it has a tag of its own or one that is no HTML.
fn closing_tag(line: &str) -> Option<String> {
    let (tag, after) = line.strip_prefix('<')?.split_once('>')?;
    let name = tag.split(' ').next()?;
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let opens = !tag.ends_with('/') && (after.is_empty() || name.contains(['-', '_']));
    (is_name && opens).then(|| format!("</{name}"))
}

/// Whether mem printed the line: an injected memory opens with its id and date, and a notice closes
/// with a command or an id in brackets.
fn is_from_mem(line: &str) -> bool {
    let date = line.strip_prefix('[').and_then(|label| label.split(", ").nth(1));
    let closing = line.strip_suffix([')', '）']).and_then(|line| line.rsplit_once(['(', '（']));
    let is_notice = closing.is_some_and(|(_, inside)| {
        let mut after_colons = inside.split([':', '：']).skip(1);
        after_colons.any(|words| words.trim_start().starts_with("mem "))
            || (line.starts_with("mem ") && is_digest(inside))
    });
    is_notice || date.is_some_and(|date| date.parse::<jiff::civil::Date>().is_ok())
}

fn is_machine_text(line: &str) -> bool {
    let mut words = line.split([' ', '[', ']']).filter(|word| !word.is_empty());
    let is_clock =
        |word: &str| word.matches(':').count() >= 2 && word.matches(char::is_numeric).count() >= 6;
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    MACHINE_STARTS.opens(line)
        || LOG_LEVELS.has_exactly(first.trim_end_matches(':'))
        || (matches!(first, "error" | "warning")
            && second.ends_with(':')
            && second.contains(char::is_numeric))
        || first.ends_with("Error:")
        || first.ends_with("Exception:")
        || is_clock(first)
        || is_position(first)
        || (first.starts_with(char::is_numeric) && is_clock(second))
        || (first == "at" && line.ends_with(')'))
        || (first == "PS" && second.contains(":\\"))
        || (first.is_ascii()
            && line.strip_prefix(first).is_some_and(|rest| rest.starts_with(" = ")))
        || (DECLARATIONS.opens(line) && line.contains('='))
        || (BLOCK_OPENERS.opens(line) && line.ends_with("):"))
        || line.ends_with('{')
        || line.ends_with(");")
}

/// Whether `word` is a place in a file as compilers give it, such as `src/cart.rs:31:8:`.
fn is_position(word: &str) -> bool {
    let file = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
    let numbers = &word[file.len()..];
    file.contains('.') && numbers.starts_with(':') && numbers.matches(':').count() > 1
}
