//! Finds the secrets in a table's column, under a header such as "Password".

use super::Mention;
use super::item::{MIN_PIN, is_key, is_plain_password, names_attribute};
use super::table::SecretKind;
use crate::redact::Span;
use crate::redact::shape::likeness::Likeness;
use crate::redact::value::{Secrecy, is_value_char};

/// What parts the cells of Markdown, a terminal's table, a spreadsheet and CSV.
const SEPARATORS: [&str; 6] = ["|", "│", "\t", ",", "  ", " "];
const MAX_HEADER_BYTES: usize = 200;
const MAX_TITLE_BYTES: usize = 32;

struct Table {
    separator: &'static str,
    width: usize,
    /// The columns that hold secrets.
    columns: Vec<(usize, SecretKind)>,
    /// Whether a rule or the separator shows that this is a table, so that a plain word counts.
    is_sure: bool,
}

pub(super) fn find(text: &str, mentions: &[Mention]) -> Vec<Span> {
    let (mut spans, mut open) = (Vec::new(), None::<Table>);
    for (line, here) in super::lines(text, mentions) {
        let Some(table) = &mut open else {
            open = Table::headed(text, &line, here);
            continue;
        };
        if text[line.clone()].contains(['-', '─'])
            && !text[line.clone()].contains(char::is_alphanumeric)
        {
            table.is_sure = true;
            continue;
        }
        let cells = cells(text, &line, table.separator);
        if cells.len() == table.width {
            spans.extend(
                table
                    .columns
                    .iter()
                    .filter_map(|&(at, kind)| secret(text, &cells[at], kind, table.is_sure)),
            );
        } else {
            open = Table::headed(text, &line, here);
        }
    }
    spans
}

impl Table {
    fn headed(text: &str, line: &Span, mentions: &[Mention]) -> Option<Self> {
        let header = &text[line.clone()];
        let is_code = !header.starts_with('|') && header.contains([':', '：', '=', '{', '(', ';']);
        if mentions.is_empty() || header.len() > MAX_HEADER_BYTES || is_code {
            return None;
        }
        let separator =
            SEPARATORS.into_iter().find(|separator| header.trim().contains(separator))?;
        let cells = cells(text, line, separator);
        let column = |mention: &Mention| {
            let at = cells.iter().position(|cell| cell.contains(&mention.place.start))?;
            let title = &text[cells[at].clone()];
            (title.len() <= MAX_TITLE_BYTES && !names_attribute(title))
                .then_some((at, mention.kind))
        };
        let columns = Vec::from_iter(mentions.iter().filter_map(column));
        let is_sure = separator == "\t" || (separator == "," && !header.contains(' '));
        (cells.len() > 1 && !columns.is_empty()).then_some(Self {
            separator,
            width: cells.len(),
            columns,
            is_sure,
        })
    }
}

/// The cells of a row, without their padding, quotes and emphasis.
fn cells(text: &str, line: &Span, separator: &str) -> Vec<Span> {
    let mut at = line.start;
    let cells = text[line.clone()].split(separator).map(|cell| {
        let is_padding = |c: char| c.is_whitespace() || c == '`' || c == '"';
        let rest = cell.trim_start_matches(is_padding).trim_start_matches("**");
        let start = at + cell.len() - rest.len();
        at += cell.len() + separator.len();
        start..start + rest.trim_end_matches(is_padding).trim_end_matches("**").len()
    });
    cells.filter(|cell| !cell.is_empty() || !separator.starts_with(' ')).collect()
}

fn secret(text: &str, cell: &Span, kind: SecretKind, is_sure: bool) -> Option<Span> {
    // A remark may follow the value.
    let value = text[cell.clone()].split('（').next()?.split(" (").next()?.trim_end_matches('`');
    let secrecy = Secrecy::of(value);
    let is_secret = match (kind, secrecy) {
        (_, Secrecy::Reference) => false,
        (SecretKind::Password, Secrecy::Name | Secrecy::Word)
            if is_sure && is_plain_password(value) =>
        {
            true
        }
        (SecretKind::Password | SecretKind::Code(_), Secrecy::Number) if is_sure => {
            value.len() >= MIN_PIN
        }
        (SecretKind::Password | SecretKind::Recovery, _) => {
            (is_sure && secrecy >= Secrecy::Number)
                || Likeness::of(value).is_some()
                || is_key(value, kind)
        }
        (SecretKind::Abbreviation, Secrecy::Mixed) if is_sure => Likeness::of(value).is_some(),
        (SecretKind::Abbreviation, _) => Likeness::of(value) >= Some(Likeness::Possible),
        (SecretKind::Key | SecretKind::Ambiguous, _) => is_key(value, kind),
        _ => false,
    };
    (is_secret && value.chars().all(is_value_char)).then_some(cell.start..cell.start + value.len())
}
