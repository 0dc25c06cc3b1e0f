//! What a model's reply says is still to be done.

use crate::language::words::intent::CONDITIONS;
use crate::language::words::summaries::{HEADS, LEADS, NOTHING, UNFINISHED};
use crate::language::{ends_in_question_mark, list_item, sentences, trim, word_count};

const MAX_STEPS: usize = 5;
/// Next steps close a reply, so only its last lines are read.
const MAX_LINES: usize = 60;
/// A heading is a few words.
const MAX_HEADING_WORDS: usize = 8;

/// The steps that `reply` names as coming next, in its order.
pub(super) fn next_steps(reply: &str) -> Vec<String> {
    let lines: Vec<&str> = prose_lines(reply).collect();
    let mut steps = Vec::new();
    let (mut announced, mut listing) = (false, false);
    for line in &lines[lines.len().saturating_sub(MAX_LINES)..] {
        let item = list_item(line);
        let plain = without_markup(item.unwrap_or(line));
        let text = plain.trim_start_matches(['#', ' ']).trim_start_matches("[ ] ");
        if announced || (listing && item.is_some()) {
            steps.extend(sentences(text).next().map(str::to_owned));
            (announced, listing) = (false, item.is_some());
            continue;
        }
        listing = false;
        let is_heading = line.starts_with(['#', '*']) && item.is_none();
        for sentence in sentences(text).map(str::trim) {
            match after_heading(sentence, is_heading) {
                Some("") => announced = true,
                rest => steps.extend(rest.or_else(|| stated(sentence)).map(str::to_owned)),
            }
        }
    }
    let steps = steps.iter().map(|step| trim(step));
    let is_ticked = |step: &str| step.starts_with("[x] ") || step.starts_with("[X] ");
    let real = steps.filter(|step| !step.is_empty() && !NOTHING.opens(step) && !is_ticked(step));
    real.take(MAX_STEPS).map(str::to_owned).collect()
}

/// The lines of `reply` that are not code, tables or quotations.
pub(super) fn prose_lines(reply: &str) -> impl Iterator<Item = &str> {
    let mut in_code = false;
    reply.lines().map(str::trim).filter(move |line| {
        in_code ^= line.starts_with("```");
        !in_code && !line.is_empty() && !line.starts_with(['|', '>']) && !line.starts_with("```")
    })
}

pub(super) fn without_markup(line: &str) -> String {
    line.replace("**", "").replace('`', "")
}

/// Whether `line` heads a list of next steps.
pub(super) fn is_about_next_steps(line: &str) -> bool {
    after_heading(line.trim_start_matches(['#', ' ']), line.starts_with('#')).is_some()
}

/// What follows "Next steps:", which is empty if the steps are on the lines below.
fn after_heading(sentence: &str, is_heading: bool) -> Option<&str> {
    let (heading, rest) =
        sentence.split_once([':', '：']).or_else(|| is_heading.then_some((sentence, "")))?;
    (word_count(heading) <= MAX_HEADING_WORDS && HEADS.found_in(heading)).then(|| rest.trim())
}

fn stated(sentence: &str) -> Option<&str> {
    // "If you still need anything" offers more work, and reports none.
    let is_unfinished = || UNFINISHED.found_in(sentence) && !CONDITIONS.opens(sentence);
    let step = LEADS.after(sentence).or_else(|| is_unfinished().then_some(sentence))?;
    (!ends_in_question_mark(sentence)).then_some(step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_read_from_headings_and_sentences() {
        let cases: [(&str, &[&str]); 12] = [
            ("To do:\n- [x] Add the column\n- [ ] Backfill it", &["Backfill it"]),
            (
                "Done.\n\n## Next steps\n1. Add `tests`. They are short.\n2. Ship\n\nAnything else?",
                &["Add tests", "Ship"],
            ),
            ("**Remaining:** the migration.", &["the migration"]),
            ("It compiles. The next step is to backfill old rows.", &["backfill old rows"]),
            ("I haven't run the e2e suite yet.", &["I haven't run the e2e suite yet"]),
            ("改好了。下一步：补上单元测试。", &["补上单元测试"]),
            ("还剩两件事：\n- 写迁移\n- 更新文档", &["写迁移", "更新文档"]),
            ("All green. Nothing left to do.", &[]),
            ("Changes:\n- the Next.js config\n```\n// TODO: x\n```", &[]),
            ("If you still need the old flag, tell me.", &[]),
            ("如果还需要改别的，告诉我。", &[]),
            ("Do you still need the old flag?", &[]),
        ];
        for (reply, expected) in cases {
            assert_eq!(next_steps(reply), expected, "{reply}");
        }
    }
}
