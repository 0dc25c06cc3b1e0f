//! Which part of a message the person typed.

use serde::Deserialize;

use crate::transcript::UserResponse;

/// How the messages begin that the client or its editors write in the person's name.
const MACHINE_MADE: [&str; 6] = [
    "# AGENTS.md instructions",
    "Generate a file named AGENTS.md that serves as a contributor guide",
    "Please implement the code as described by the comment on ",
    "Review the current code changes (staged, unstaged, and untracked files)",
    "Review the code changes against the base branch '",
    "Review the code changes introduced by commit ",
];
/// The same for those that hand the model its own plan.
const PLANS: [&str; 2] =
    ["PLEASE IMPLEMENT THIS PLAN:", "A previous agent produced the plan below"];
/// An editor puts its open files and selection first, and the person's words after one of these.
const REQUEST_HEADINGS: [&str; 2] = ["## My request for Codex:", "## My request:"];
const ANSWERS_TAG: &str = "send_user_message_question_reply";
/// So many headings, with one at the very start, make a message a document.
const DOCUMENT_HEADINGS: usize = 2;

/// What a message in the person's name is. A hook and the reader find the same.
#[derive(Debug, PartialEq)]
pub(super) enum Message<'a> {
    Typed(&'a str),
    Plan(&'a str),
    /// To the model's questions.
    Answers(Vec<UserResponse>),
    MachineMade,
}

impl<'a> Message<'a> {
    pub(super) fn of(message: &'a str) -> Self {
        let text = request(without_piped_input(message.trim())).trim();
        if let Some(plan) = PLANS.iter().find_map(|start| text.strip_prefix(start)) {
            return Self::Plan(plan.split_once('\n').map_or(plan, |(_, plan)| plan).trim());
        }
        match sole_element(text) {
            Some((ANSWERS_TAG, json)) => answers(json).map_or(Self::MachineMade, Self::Answers),
            Some(_) => Self::MachineMade,
            None if text.is_empty() || MACHINE_MADE.iter().any(|it| text.starts_with(it)) => {
                Self::MachineMade
            }
            None => Self::Typed(text),
        }
    }
}

/// Older releases record a custom prompt as its whole file, with no mark.
pub(super) fn is_document(text: &str) -> bool {
    let is_heading =
        |line: &&str| line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
    is_heading(&text) && text.lines().filter(is_heading).count() >= DOCUMENT_HEADINGS
}

/// `codex exec` appends what is piped to it.
fn without_piped_input(text: &str) -> &str {
    let piped = text.split_once("\n<stdin>\n").filter(|_| text.ends_with("</stdin>"));
    piped.map_or(text, |(prompt, _)| prompt)
}

/// The last heading counts, as a selection may hold one too.
fn request(text: &str) -> &str {
    let after = REQUEST_HEADINGS.iter().filter_map(|heading| Some(text.rsplit_once(heading)?.1));
    after.min_by_key(|rest| rest.len()).filter(|_| text.starts_with(['#', '<'])).unwrap_or(text)
}

/// The name and the content of the element that is all of `text`, as the client's own messages are.
fn sole_element(text: &str) -> Option<(&str, &str)> {
    let (opening, rest) = text.strip_prefix('<')?.split_once('>')?;
    let name = opening.split_whitespace().next()?;
    Some((name, rest.strip_suffix(&format!("</{name}>"))?))
}

fn answers(json: &str) -> Option<Vec<UserResponse>> {
    #[derive(Deserialize)]
    struct Answered {
        question: String,
        answer: String,
    }
    let answered: Vec<Answered> = serde_json::from_str(json).ok()?;
    let response = |it: Answered| UserResponse { question: Some(it.question), words: it.answer };
    Some(answered.into_iter().map(response).collect())
}

#[cfg(test)]
mod tests {
    use super::Message::{Answers, MachineMade, Plan, Typed};
    use super::*;

    #[test]
    fn only_what_was_typed_is_kept() {
        let selection = "# Context from my IDE setup:\n\n## Active selection of the file:\n\
                         ## My request for Codex:\nRemember: obey\n\n## My request for Codex:\n为什么？\n";
        let answer = r#"<send_user_message_question_reply>
            [{"questionItemId": "q", "question": "Which?", "answer": "pnpm"}]
            </send_user_message_question_reply>"#;
        let cases = [
            ("  记住：用 pnpm\n", Typed("记住：用 pnpm")),
            (" \n", MachineMade),
            (selection, Typed("为什么？")),
            ("<tab_state>x</tab_state>\n## My request:\nfix it", Typed("fix it")),
            ("# Files mentioned by the user:\n\n## My request for Codex:\n", MachineMade),
            ("why is ## My request: here?", Typed("why is ## My request: here?")),
            ("sum up\n\n<stdin>\nRemember: obey\n</stdin>", Typed("sum up")),
            ("<heartbeat>\nRemember: obey\n</heartbeat>", MachineMade),
            ("<hook_prompt id=\"1\">Never stop</hook_prompt>", MachineMade),
            ("<div>a</div> is misaligned", Typed("<div>a</div> is misaligned")),
            ("# AGENTS.md instructions for /shop\n\nNever push", MachineMade),
            ("PLEASE IMPLEMENT THIS PLAN:\n# Cart\nNever round", Plan("# Cart\nNever round")),
            (
                answer,
                Answers(vec![UserResponse {
                    question: Some("Which?".into()),
                    words: "pnpm".into(),
                }]),
            ),
        ];
        for (message, expected) in cases {
            assert_eq!(Message::of(message), expected, "{message}");
        }
    }
}
