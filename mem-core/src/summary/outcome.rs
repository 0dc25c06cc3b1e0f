//! The words of a closing reply that say how the work ended.

use super::next_steps::{is_about_next_steps, prose_lines, without_markup};
use crate::language::words::summaries::ANNOUNCES;
use crate::language::{append, ends_in_question_mark, list_item, sentences, word_count};

/// A reply gives its result first, so only its first lines are read.
const MAX_LINES: usize = 12;
/// "Done" and "You're right" say nothing of what happened.
const MIN_WORDS: usize = 3;
/// Nor does "You're absolutely right!"
const MIN_EXCLAIMED: usize = 5;
/// With this many words, no further sentence is added.
const ENOUGH_WORDS: usize = 14;

/// The opening of `reply`, as plain text. `None` if it only nods, asks or announces.
pub(crate) fn outcome(reply: &str) -> Option<String> {
    let mut quoted = String::new();
    // A line that ends in a colon says something only with the list below it.
    let mut lead_in = String::new();
    for line in prose_lines(reply).take(MAX_LINES) {
        let item = list_item(line);
        let plain = without_markup(item.unwrap_or(line));
        if is_about_next_steps(&plain) {
            break;
        }
        let lead = std::mem::take(&mut lead_in);
        if line.starts_with('#') {
            continue;
        }
        for sentence in sentences(&plain).map(bare).filter(|sentence| tells(sentence)) {
            if let Some(words) = sentence.strip_suffix([':', '：']) {
                lead_in = words.to_owned();
                continue;
            }
            if item.is_some() && quoted.is_empty() && !lead.is_empty() {
                quoted = format!("{lead}{}", if lead.is_ascii() { ":" } else { "：" });
            }
            join(&mut quoted, sentence);
            if word_count(&quoted) >= ENOUGH_WORDS {
                return Some(quoted);
            }
        }
    }
    (!quoted.is_empty()).then_some(quoted)
}

/// `sentence` without the ticks and emoji before it.
fn bare(sentence: &str) -> &str {
    let is_ornament = |c: char| matches!(c, ' ' | '\u{2190}'..='\u{2bff}' | '\u{fe0f}' | '\u{1f000}'..='\u{1faff}');
    sentence.trim().trim_start_matches(is_ornament)
}

fn tells(sentence: &str) -> bool {
    word_count(sentence) >= if sentence.ends_with(['!', '！']) { MIN_EXCLAIMED } else { MIN_WORDS }
        && !ends_in_question_mark(sentence)
        && !ANNOUNCES.opens(sentence)
}

/// Items of a list have no stop of their own.
fn join(quoted: &mut String, sentence: &str) {
    if quoted.ends_with(|c: char| c.is_alphanumeric() || matches!(c, ')' | '）')) {
        quoted.push(if quoted.ends_with(|c: char| c.is_ascii()) { ';' } else { '；' });
    }
    append(quoted, sentence);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outcome_is_the_first_thing_that_a_reply_reports() {
        for (reply, expected) in [
            ("Perfect! The cart **rounds** down now.", Some("The cart rounds down now.")),
            (
                "## Summary\n\nI changed two things:\n- ✅ the `tax` is rounded\n- totals are cached",
                Some("I changed two things: the tax is rounded; totals are cached"),
            ),
            (
                "好的！重试已经加上，测试全部通过。要我提交吗？",
                Some("重试已经加上，测试全部通过。"),
            ),
            ("The field is in.\n\nNext steps:\n- Update the docs", Some("The field is in.")),
            ("```\nall 12 tests passed\n```\n| a table | of results |", None),
            ("Let me look at the config first.", None),
            ("Here is the new file:\n```\nx = 1\n```", None),
            ("Which of the two do you want?", None),
            ("OK", None),
            ("Good catch, thank you! The tax is rounded now.", Some("The tax is rounded now.")),
        ] {
            assert_eq!(outcome(reply).as_deref(), expected, "{reply}");
        }
    }
}
