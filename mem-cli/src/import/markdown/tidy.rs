//! Respelling a file as people type it in the way that CommonMark expects.

use mem_core::language::is_unspaced;

const BULLETS: [char; 11] = ['•', '·', '●', '○', '◦', '▪', '■', '◆', '‣', '・', '－'];
/// These mean something else too, unless a space or a Chinese word follows.
const DASHES: [char; 5] = ['-', '*', '+', '–', '—'];
const CHECKBOXES: [&str; 6] = ["[ ] ", "[x] ", "[X] ", "☐", "☑", "☒"];
const NUMERALS: [char; 10] = ['一', '二', '三', '四', '五', '六', '七', '八', '九', '十'];
/// A longer number that opens a line is a year or an amount.
const MAX_DIGITS: usize = 3;
const TAB: usize = 4;

/// `text` with `-` for every bullet and number, and with nothing that hides a list or breaks a table.
pub(super) fn tidy(text: &str) -> String {
    let text = textwrap::dedent(text);
    let lines: Vec<&str> = text.lines().collect();
    let mut tidy = String::new();
    let mut fence: Option<&str> = None;
    // How far the current list is indented as a whole, which would make it code.
    let mut margin: Option<usize> = None;
    let mut after_row = false;
    for (at, line) in lines.iter().enumerate() {
        let content = line.trim();
        let indent: usize = line.chars().take_while(|c| c.is_whitespace()).map(width).sum();
        if content.is_empty() {
            tidy += if after_row { "" } else { "\n" };
            continue;
        }
        let item = item(content).filter(|_| fence.is_none());
        if fence.is_none() {
            margin = match item {
                Some(_) => Some(margin.map_or(indent, |margin| margin.min(indent))),
                None => margin.filter(|&margin| indent > margin),
            };
        }
        let is_row = fence.is_none() && content.starts_with('|');
        let next = || lines[at + 1..].iter().find(|line| !line.trim().is_empty());
        if after_row && (!is_row || next().is_some_and(|next| is_table_rule(next))) {
            tidy.push('\n');
        }
        after_row = is_row;
        tidy += &" ".repeat(indent.saturating_sub(margin.unwrap_or(0)));
        match (fence, item) {
            (Some(marks), _) => {
                fence = fence.filter(|_| !content.starts_with(marks));
                tidy += content;
            }
            (None, Some(item)) => tidy += &format!("- {item}"),
            (None, None) => {
                fence = fence_of(content);
                tidy += &respelled(content);
            }
        }
        tidy.push('\n');
    }
    tidy
}

/// What follows the bullet or the number of a list item.
pub(super) fn item(line: &str) -> Option<&str> {
    let is_apart = |rest: &&str| rest.starts_with(|c: char| c.is_whitespace() || is_unspaced(c));
    let dashed = || line.strip_prefix(DASHES).filter(is_apart).filter(|_| !is_emphasis(line));
    let circled = || line.strip_prefix(|c| ('①'..='⑳').contains(&c));
    let numbered = || {
        let digits = line.strip_prefix(['(', '（']).unwrap_or(line);
        let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        let mark = rest.strip_prefix(['、', '）', '．']);
        let mark = mark.or_else(|| rest.strip_prefix(['.', ')']).filter(is_apart));
        mark.filter(|_| (1..=MAX_DIGITS).contains(&(digits.len() - rest.len())))
    };
    let rest = line.strip_prefix(BULLETS).or_else(dashed).or_else(circled).or_else(numbered);
    let rest = rest.map(str::trim_start);
    let unchecked = CHECKBOXES.iter().find_map(|mark| rest.unwrap_or(line).strip_prefix(mark));
    // `* * *` is a line across the page.
    unchecked.map(str::trim_start).or(rest).filter(|rest| !rest.chars().all(|c| "*- ".contains(c)))
}

/// What follows `一、`, with which Chinese documents number their sections.
pub(super) fn section(line: &str) -> Option<&str> {
    line.strip_prefix(NUMERALS)?.trim_start_matches(NUMERALS).strip_prefix('、')
}

fn respelled(line: &str) -> String {
    let title = line.trim_start_matches('#');
    // Tags such as <important> would make raw HTML of the rules between them.
    let is_tag = line.strip_prefix('<').and_then(|tag| tag.strip_suffix('>')).is_some_and(|tag| {
        !tag.starts_with('!') && !tag.ends_with("--") && !tag.contains(['<', '>', ':', '@'])
    });
    match section(line) {
        Some(rest) if super::wording::is_fragment(rest) => format!("## {rest}"),
        Some(rest) => format!("- {rest}"),
        None if is_tag => String::new(),
        None if title != line && title.starts_with(|c: char| !c.is_ascii()) => {
            format!("{} {}", &line[..line.len() - title.len()], title.trim_start())
        }
        None => line.to_owned(),
    }
}

fn fence_of(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(['`', '~']);
    Some(&line[..line.len() - rest.len()]).filter(|marks| marks.len() >= 3 && !rest.contains('`'))
}

fn is_table_rule(line: &str) -> bool {
    line.contains("--") && line.contains('|') && line.chars().all(|c| "|-: \t".contains(c))
}

fn is_emphasis(line: &str) -> bool {
    line.strip_prefix('*').is_some_and(|rest| rest.starts_with(is_unspaced) && rest.contains('*'))
}

fn width(space: char) -> usize {
    match space {
        '\t' => TAB,
        '\u{3000}' => 2,
        _ => 1,
    }
}
