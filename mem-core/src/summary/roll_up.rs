//! The one text that stands for many old summaries.

use jiff::civil::Date;

use super::Summary;
use crate::language::{clip_chars, is_chinese};
use crate::{Memory, one_line};

const MAX_LINE_CHARS: usize = 70;
/// As many lines as a memory has room for, beside the heading.
const MAX_LINES: usize = Memory::MAX_CHARS / (MAX_LINE_CHARS + 4) - 1;

/// A heading, and a line for each session with its goal. Decisions live on as memories of their own.
pub(crate) fn roll_up(summaries: &[Memory], from: Date, to: Date) -> String {
    let mut lines: Vec<String> = Vec::new();
    for summary in summaries.iter().filter_map(|memory| Summary::parse(&memory.text)) {
        let line = clip_chars(&one_line(&summary.goal), MAX_LINE_CHARS);
        if !line.is_empty() && lines.len() < MAX_LINES && !lines.contains(&line) {
            lines.push(line);
        }
    }
    let count = summaries.len();
    let heading = if 2 * lines.iter().filter(|line| is_chinese(line)).count() > lines.len() {
        format!("{from} 至 {to} 的 {count} 次会话：")
    } else {
        format!("{count} sessions from {from} to {to}:")
    };
    lines.iter().fold(heading, |text, line| format!("{text}\n- {line}"))
}
