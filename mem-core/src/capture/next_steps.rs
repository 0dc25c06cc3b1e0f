//! What a model's reply says is still to be done.

use super::cues::{Cues, Folded, word_count};
use super::intent::CONDITIONS;
use super::prose::trim;
use super::voice::list_item;
use crate::text::sentences;

const MAX_STEPS: usize = 5;
/// Next steps close a reply, so only its last lines are read.
const MAX_LINES: usize = 60;
/// A heading is a few words.
const MAX_HEADING_WORDS: usize = 8;

/// Names what follows, in a heading or before a colon.
const HEADS: Cues = Cues(
    "next step|next steps|^next|up next|remaining|remains|left to do|still to do|what's left|^left|still open|still needed|\
     todo|to do|to-do|follow-up|follow-ups|outstanding|not done|下一步|接下来|后续|待办|剩下|剩余|还剩|还需要|还差|未完成|待完成|遗留",
);
/// Opens a sentence whose rest is the step.
const LEADS: Cues = Cues(
    "next,|next i'll|next i will|next we'll|next we need to|next we should|next, i'll|next, i will|next, we need to|\
     the next step is to|the next step is|next step is to|next up is|what's left is to|what's left is|what remains is to|\
     what remains is|all that's left is to|we still need to|i still need to|you still need to|still need to|\
     下一步是|下一步要|下一步需要|下一步|接下来要|接下来需要|接下来我会|接下来|还需要|还剩下|还剩|还差|剩下的是",
);
/// Marks a whole sentence as being about unfinished work.
const UNFINISHED: Cues = Cues(
    "still need|still needs|still fails|still fail|still failing|still missing|still to be|not yet|haven't*yet|hasn't*yet|\
     isn't*yet|aren't*yet|remains to be|left to do|还没|尚未|仍需|仍然失败|还需要|有待",
);
const NOTHING: Cues = Cues("none|nothing|no|n/a|无|没有|暂无");

/// The steps that `reply` names as coming next, in its order.
pub(crate) fn next_steps(reply: &str) -> Vec<String> {
    let lines: Vec<&str> = prose_lines(reply).collect();
    let mut steps = Vec::new();
    let (mut announced, mut listing) = (false, false);
    for line in &lines[lines.len().saturating_sub(MAX_LINES)..] {
        let item = list_item(line);
        let plain = item.unwrap_or(line).replace("**", "").replace('`', "");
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
    let real = steps.filter(|step| !step.is_empty() && !NOTHING.opens(step));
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

/// Whether `line` heads a list of next steps.
pub(super) fn is_about_next_steps(line: &str) -> bool {
    after_heading(line.trim_start_matches(['#', ' ']), line.starts_with('#')).is_some()
}

/// What follows "Next steps:", which is empty if the steps are on the lines below.
fn after_heading(sentence: &str, is_heading: bool) -> Option<&str> {
    let (head, rest) =
        sentence.split_once([':', '：']).or_else(|| is_heading.then_some((sentence, "")))?;
    (word_count(head) <= MAX_HEADING_WORDS && HEADS.found_in(&Folded::new(head)))
        .then(|| rest.trim())
}

fn stated(sentence: &str) -> Option<&str> {
    // "If you still need anything" offers more work, and reports none.
    let is_unfinished =
        || UNFINISHED.found_in(&Folded::new(sentence)) && !CONDITIONS.opens(sentence);
    let step = LEADS.after(sentence).or_else(|| is_unfinished().then_some(sentence))?;
    (!sentence.ends_with(['?', '？'])).then_some(step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_read_from_headings_and_sentences() {
        let cases: [(&str, &[&str]); 11] = [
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
