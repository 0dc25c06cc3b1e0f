//! A [`Summarizer`] over any model that can answer one message.

use mem_core::capture::Statement;
use mem_core::{SummarizeError, Summarized, Summarizer, Summary};
use serde::Deserialize;

const PROMPT: &str = include_str!("prompt.txt");
const MAX_STATEMENTS: usize = 5;
/// A model's pick enters the briefing, but counts for less than a request to remember.
const CONFIDENCE: f32 = 0.8;

/// One way to reach a model. An error must not quote the conversation or the answer.
pub(super) trait Chat {
    fn ask(&self, system: &str, input: &str) -> Result<String, SummarizeError>;
}

pub(super) struct ChatSummarizer<C>(pub(super) C);

#[derive(Deserialize)]
struct Answer {
    goal: String,
    decided: Option<Vec<String>>,
    left: Option<Vec<String>>,
    lasting: Option<Vec<String>>,
}

impl<C: Chat> Summarizer for ChatSummarizer<C> {
    fn summarize(&self, excerpt: &str, built_in: &Summary) -> Result<Summarized, SummarizeError> {
        // Fixed words come first, as `claude -p` takes a leading `/` for a command.
        let input = format!("Draft summary:\n{built_in}\n\nLatest turns:\n{excerpt}");
        let answer = parse(&self.0.ask(PROMPT, &input)?).ok_or_else(|| {
            SummarizeError::new("the model's answer is not a summary; try another summary.model")
        })?;
        let summary = Summary {
            goal: answer.goal,
            decided: answer.decided.unwrap_or_default(),
            // The transcript shows these exactly.
            changed: built_in.changed.clone(),
            left: answer.left.unwrap_or_default(),
        };
        let lasting = answer.lasting.iter().flatten().take(MAX_STATEMENTS);
        Ok(Summarized::new(summary, lasting.map(|said| Statement::new(said, CONFIDENCE)).collect()))
    }
}

/// Models put their reasoning, a code fence or a greeting around the object.
fn parse(text: &str) -> Option<Answer> {
    let text = text.rsplit("</think>").next()?;
    let mut objects = serde_json::Deserializer::from_str(&text[text.find('{')?..]).into_iter();
    objects.next()?.ok().filter(|answer: &Answer| answer.goal.contains(char::is_alphanumeric))
}
