//! Respelling a file as people type it in the way that CommonMark expects.

use mem_core::language::is_unspaced;

use super::wording::{is_brief, prescribes};

const BULLETS: [char; 11] = ['•', '·', '●', '○', '◦', '▪', '■', '◆', '‣', '・', '－'];
/// These mean something else too, unless a space or a Chinese word follows.
const DASHES: [char; 5] = ['-', '*', '+', '–', '—'];
const CHECKBOXES: [(&str, &str); 6] =
    [("[ ] ", "[ ]"), ("[x] ", "[x]"), ("[X] ", "[x]"), ("☐", "[ ]"), ("☑", "[x]"), ("☒", "[x]")];
pub(super) const NUMERALS: [char; 10] =
    ['一', '二', '三', '四', '五', '六', '七', '八', '九', '十'];
/// A longer number that opens a line is a year or an amount.
const MAX_DIGITS: usize = 3;
const TAB: usize = 4;

/// `text` with `-` before every item and its number, and with nothing that hides a list, breaks a
/// table or flattens a folder tree.
pub(super) fn tidy(text: &str) -> String {
    let text = textwrap::dedent(text);
    let lines = with_trees_fenced(text.lines().collect());
    let mut tidy = String::new();
    let mut fence: Option<&str> = None;
    // How far the current list is indented as a whole, which would make it code.
    let mut margin: Option<usize> = None;
    let mut after_row = false;
    let mut last_heading = "";
    for (at, line) in lines.iter().enumerate() {
        let content = line.trim();
        let indent: usize = line.chars().take_while(|c| c.is_whitespace()).map(width).sum();
        if content.is_empty() {
            tidy += if after_row { "" } else { "\n" };
            continue;
        }
        let next = || lines[at + 1..].iter().find(|line| !line.trim().is_empty());
        // "2. Tests" above "2.1 Unit tests" is a heading.
        let has_parts =
            || numbering(content) == "1." && next().is_some_and(|next| numbering(next) == "1.1");
        let item = numbered_item(content).filter(|_| fence.is_none() && !has_parts());
        if fence.is_none() {
            margin = match item {
                Some(_) => Some(margin.map_or(indent, |margin| margin.min(indent))),
                None => margin.filter(|&margin| indent > margin),
            };
        }
        let is_row = fence.is_none() && content.starts_with('|');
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
            (None, Some((Some(number), item))) => tidy += &format!("- {number}\\. {item}"),
            (None, Some((None, item))) => tidy += &format!("- {item}"),
            (None, None) if is_next_heading(last_heading, content) => {
                let level = last_heading.len() - last_heading.trim_start_matches('#').len();
                tidy += &format!("{} {content}", &last_heading[..level]);
            }
            (None, None) => {
                last_heading = if content.starts_with('#') { content } else { last_heading };
                fence = fence_of(content);
                tidy += &if indent > 0 && margin.is_some() {
                    content.to_owned()
                } else {
                    respelled(content)
                };
            }
        }
        tidy.push('\n');
    }
    tidy
}

/// `text` without the fence in which a model has wrapped all of it.
pub(super) fn unfenced(text: &str) -> &str {
    let inside = text.trim().split_once('\n').and_then(|(first, rest)| {
        let marks = fence_of(first)?;
        let is_document = matches!(first[marks.len()..].trim(), "markdown" | "md" | "instructions");
        rest.strip_suffix(marks).filter(|_| is_document)
    });
    inside.unwrap_or(text)
}

/// What follows the bullet or the number of a list item.
pub(super) fn item(line: &str) -> Option<String> {
    numbered_item(line).map(|(_, text)| text)
}

/// The same with its number, if it has one.
pub(super) fn numbered_item(line: &str) -> Option<(Option<u32>, String)> {
    let is_apart = |rest: &&str| rest.starts_with(|c: char| c.is_whitespace() || is_unspaced(c));
    let is_text = |rest: &&str| {
        is_apart(rest) || rest.starts_with(|c: char| c.is_uppercase() || "*`".contains(c))
    };
    let dashed = || line.strip_prefix(DASHES).filter(is_apart).filter(|_| !is_emphasis(line));
    let circled = || {
        let circle = line.chars().next().filter(|c| ('①'..='⑳').contains(c))?;
        Some((Some(u32::from(circle) - u32::from('①') + 1), &line[circle.len_utf8()..]))
    };
    let numbered = || {
        let inner = line.strip_prefix(['(', '（']).unwrap_or(line);
        let rest = inner.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits =
            Some(&inner[..inner.len() - rest.len()]).filter(|it| it.len() <= MAX_DIGITS)?;
        let text = rest.strip_prefix(['、', '）', '．']);
        let text = text.or_else(|| rest.strip_prefix(['.', ')']).filter(is_text))?;
        Some((Some(digits.parse().ok()?), text))
    };
    let bulleted = line.strip_prefix(BULLETS).or_else(dashed).map(|rest| (None, rest));
    let boxed = || line.starts_with(['☐', '☑', '☒']).then_some((None, line));
    let (number, rest) = bulleted.or_else(circled).or_else(numbered).or_else(boxed)?;
    let rest = rest.trim_start();
    let unboxed = CHECKBOXES.iter().find_map(|(mark, kept)| Some((rest.strip_prefix(mark)?, kept)));
    let text = match unboxed {
        // A rule is never done, but a task that lost its box would read as a fact.
        Some((text, _)) if prescribes(text) => text.trim_start().to_owned(),
        Some((text, kept)) => format!("{kept} {}", text.trim_start()),
        None => rest.to_owned(),
    };
    // `* * *` is a line across the page.
    (!text.chars().all(|c| "*- ".contains(c))).then_some((number, text))
}

/// What follows `一、`, with which Chinese documents number their sections.
pub(super) fn section(line: &str) -> Option<&str> {
    line.strip_prefix(NUMERALS)?.trim_start_matches(NUMERALS).strip_prefix('、')
}

/// How a heading is numbered, such as `1.1` for "2.3 Tests" or `（一）` for "（二）前端". Empty if it is not.
pub(super) fn numbering(heading: &str) -> String {
    let heading = heading.trim_start_matches(|c: char| {
        !c.is_alphanumeric() && !"(（*".contains(c) && (!c.is_ascii() || "# ".contains(c))
    });
    let marks = heading.chars().map_while(|c| match c {
        '0'..='9' => Some('1'),
        _ if NUMERALS.contains(&c) => Some('一'),
        _ => ".、()（）".contains(c).then_some(c),
    });
    let mut marks = Vec::from_iter(marks);
    marks.dedup();
    // "一律" and "2FA" only start with a numeral.
    let has_mark = marks.iter().any(|mark| !"1一".contains(*mark));
    if has_mark && marks.iter().any(|mark| "1一".contains(*mark)) {
        String::from_iter(marks)
    } else {
        String::new()
    }
}

/// Whether `line` is numbered as `heading` is, and only lacks its marks.
fn is_next_heading(heading: &str, line: &str) -> bool {
    let sort = numbering(line);
    !line.starts_with('#') && !sort.is_empty() && sort == numbering(heading) && is_brief(line)
}

fn respelled(line: &str) -> String {
    let title = line.trim_start_matches('#');
    let is_tag = line.strip_prefix('<').and_then(|tag| tag.strip_suffix('>')).is_some_and(|tag| {
        let name = tag.split(' ').next().unwrap_or(tag);
        !tag.ends_with("--") && !tag.contains(['<', '>']) && !name.contains(['!', ':', '@'])
    });
    let summary = line.strip_suffix("</summary>").and_then(|line| line.split_once("<summary>"));
    // Of "<b>Old</b>", only the word.
    let words =
        summary.unwrap_or_default().1.split('<').map(|it| it.rsplit('>').next().unwrap_or(it));
    let summary = String::from_iter(words);
    let is_bold = line.starts_with("**") && line.ends_with("**") && line.matches("**").count() == 2;
    match section(line) {
        Some(rest) if is_brief(rest) => format!("\n**{line}**\n"),
        Some(rest) => format!("- {rest}"),
        // A tag such as <important> says what a heading would, and would make raw HTML of its rules.
        None if is_tag => format!("\n###### \\{line}\n"),
        None if line.starts_with("===") && line.ends_with("===") && line.contains(' ') => {
            format!("# {}", line.trim_matches(['=', ' ']))
        }
        None if is_bold => format!("{line}\n"),
        None if !summary.is_empty() => format!("\n###### \\<details {summary}>\n"),
        None if is_brief(line)
            && !numbering(line).is_empty()
            && line.contains(char::is_alphabetic)
            && !line.contains(['*', '#']) =>
        {
            format!("\n**{line}**\n")
        }
        None if title != line && title.starts_with(|c: char| !c.is_ascii()) => {
            format!("{} {}", &line[..line.len() - title.len()], title.trim_start())
        }
        None => line.to_owned(),
    }
}

/// `lines` with a fence around each folder tree that has none, since Markdown drops its indentation.
fn with_trees_fenced(lines: Vec<&str>) -> Vec<&str> {
    let is_branch = |line: &&str| line.trim_start().starts_with(['├', '└', '│']);
    let is_folder =
        |line: &&str| line.split_whitespace().next().is_some_and(|it| it.ends_with('/'));
    let may_be_in_tree = |line: &&str| {
        let name = line.split_whitespace().next().unwrap_or_default();
        is_branch(line)
            || is_folder(line)
            || (name.trim_end_matches('.').contains('.') && item(line.trim()).is_none())
    };
    let (mut fenced, mut is_code) = (Vec::new(), false);
    for run in lines.chunk_by(|one, next| may_be_in_tree(one) && may_be_in_tree(next)) {
        is_code ^= fence_of(run[0].trim()).is_some();
        let is_nested =
            || run.iter().any(is_folder) && run.iter().any(|it| it.starts_with([' ', '\t']));
        let is_tree = !is_code && run.len() > 1 && (run.iter().any(is_branch) || is_nested());
        let fence = is_tree.then_some("```");
        fenced.extend(fence.iter().chain(run).chain(&fence));
    }
    fenced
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
