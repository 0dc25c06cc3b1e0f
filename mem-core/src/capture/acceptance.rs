//! Whether the person's answer accepts something that the model proposed.

use super::cues::{Cues, Folded, word_count};
use super::features::HEDGES;
use super::intent::{FILLERS, before_task, is_passing, is_question, is_task};
use super::proposal::Reply;
use super::prose::{Sentence, clause_starts, trim};
use super::request::is_bare_request;
use super::statement::Statement;
use crate::Kind;

/// The confidence in a proposal that the person took up in so many words.
const ADOPTED: f32 = 0.85;
/// The confidence after a bare "ok", which may mean no more than "I have read it".
const NODDED: f32 = 0.65;
/// An answer comes in the first sentences of a message.
const MAX_SENTENCES: usize = 2;
/// A clause longer than this says something of its own.
const MAX_ANSWER_WORDS: usize = 9;

const NODS: Cues = Cues(
    "yes|yeah|yep|yup|ok|okay|sure|fine|good|great|perfect|cool|alright|right|please|then|好|好的|好啊|好吧|行|行吧|可以|\
     嗯|对|是的|没问题|的|啊|吧|呀|了|那",
);
const ADOPTS: Cues = Cues(
    "go with|going with|go for|do that|do it|do this|let's do|let's use|use that|take the|sounds good|sounds right|\
     sounds great|makes sense|^agreed|i agree|good idea|good call|works for me|that works|^go ahead|^deal|^approved|\
     ^lgtm|it is|your suggestion|your recommendation|your way|i like that|switch it|switch over|make it so|\
     make the switch|do so|that one|sold|make that the|make it the|that's the plan|that's the rule|就按|按这个|按你|\
     照你|照这个|就这么|就这样|就用|就它|就这个|听你的|^同意|^赞成|^采纳|有道理|^选|^用这个|^那就|换吧|改吧|迁吧|\
     用吧|做吧|上吧|搞吧|来吧|这么办|这么定|定了|以后就|以后都这",
);
const OBJECTS: Cues = Cues(
    "^no|^nope|^but|^not|don't|neither|^wait|hold on|let me think|later|instead|^actually|^不|^别|^先别|但是|不过|\
     都不|算了|等等|再想想|再看看|不行|不好",
);
/// How each option of a list is named, in order.
const ORDINALS: [Cues; 4] = [
    Cues(
        "the first|first one|first option|former|option 1|option one|option a|#1|with 1|第一|前者|方案一|方案1|\
         方案 1|方案a|方案 a|a 方案|a方案|选a|选 a|选1|选 1",
    ),
    Cues(
        "the second|second one|second option|latter|option 2|option two|option b|#2|with 2|with b|第二|后者|方案二|\
         方案2|方案 2|方案b|方案 b|b 方案|b方案|选b|选 b|选2|选 2",
    ),
    Cues(
        "the third|third one|third option|option 3|option three|option c|#3|with 3|第三|方案三|方案3|方案 3|方案c|\
         方案 c|c 方案|c方案|选c|选 c|选3|选 3",
    ),
    Cues(
        "the fourth|fourth one|option 4|option d|#4|with 4|第四|方案四|方案4|方案 4|方案d|方案 d|选4|选 4",
    ),
];
const LABELS: [Cues; 4] = [Cues("1|a"), Cues("2|b"), Cues("3|c"), Cues("4|d")];

/// A proposal that the person accepted.
pub(super) struct Accepted {
    pub(super) statement: Statement,
    /// How many of the message's first sentences were the answer.
    pub(super) sentences: usize,
}

/// What the opening of a message takes from `reply`, by accepting a proposal or by asking to remember it.
pub(super) fn accepted(sentences: &[Sentence<'_>], reply: &str) -> Option<Accepted> {
    if let Some(at) = bare_request(sentences) {
        let reply = Reply::new(reply);
        let said = reply.whole().or_else(|| reply.recommendation())?;
        return Some(Accepted { statement: Statement::new(&said, ADOPTED), sentences: at + 1 });
    }
    let answer = Answer::opening(sentences).filter(|answer| answer.adopts || answer.nods)?;
    let reply = Reply::new(reply);
    let words = Folded::new(&answer.words);
    let labelled =
        |at: usize| answer.words.split(", ").any(|clause| LABELS[at].after(clause) == Some(""));
    let proposal =
        match (0..ORDINALS.len()).find(|&at| ORDINALS[at].found_in(&words) || labelled(at)) {
            Some(place) => reply.option(place)?,
            None if !reply.knows_names_in(&answer.words) => return None,
            None => {
                let described = || answer.adopts.then(|| reply.design()).flatten();
                reply
                    .option_named(&answer.words)
                    .or_else(|| reply.recommendation())
                    .or_else(described)?
            }
        };
    let statement = Statement::new(&proposal, if answer.adopts { ADOPTED } else { NODDED });
    let reason = answer.reason.map(str::to_owned).or(statement.reason);
    let statement = Statement { kind: Kind::Decision, global: false, reason, ..statement };
    Some(Accepted { statement, sentences: answer.sentences })
}

/// Which opening sentence is, or ends in, a "remember that" which can only mean the reply.
fn bare_request(sentences: &[Sentence<'_>]) -> Option<usize> {
    sentences.iter().take(MAX_SENTENCES).position(|sentence| {
        let text = before_task(sentence.text);
        clause_starts(text).into_iter().take(2).any(|start| is_bare_request(&text[start..]))
    })
}

/// The assenting clauses at the start of a message.
#[derive(Default)]
struct Answer<'a> {
    words: String,
    nods: bool,
    adopts: bool,
    /// The rest of the sentence that adopts, unless that is a task.
    reason: Option<&'a str>,
    sentences: usize,
}

impl<'a> Answer<'a> {
    fn opening(sentences: &[Sentence<'a>]) -> Option<Self> {
        let mut answer = Self::default();
        for sentence in sentences.iter().take(MAX_SENTENCES) {
            let rest = answer.take_assent(sentence.text);
            let doubts = |cues: Cues| cues.found_in(&Folded::new(rest));
            if rest.len() == sentence.text.len() {
                return (answer.sentences > 0 && (answer.adopts || !doubts(OBJECTS)))
                    .then_some(answer);
            }
            let wavers = Cues("but|不过|但").opens(rest) || (!answer.adopts && doubts(OBJECTS));
            if wavers || is_question(sentence.text) || is_passing(sentence.text) || doubts(HEDGES) {
                return None;
            }
            if !rest.is_empty() && !answer.adopts {
                // "ok, now fix the header" has moved on without an answer.
                return None;
            }
            answer.sentences += 1;
            if !rest.is_empty() {
                let reason = Cues("because|since|因为").skip(trim(before_task(rest)));
                answer.reason = (!is_task(rest) && word_count(reason) > 1).then_some(reason);
                break;
            }
        }
        (answer.sentences > 0).then_some(answer)
    }

    /// Takes the assenting clauses that open `sentence`, and returns the rest.
    fn take_assent(&mut self, sentence: &'a str) -> &'a str {
        let starts = clause_starts(sentence);
        for (at, &start) in starts.iter().enumerate() {
            let clause =
                trim(&sentence[start..starts.get(at + 1).copied().unwrap_or(sentence.len())]);
            let said = NODS.skip(clause);
            let folded = Folded::new(clause);
            let chooses = ORDINALS.iter().any(|cues| cues.found_in(&folded)) && !is_task(clause);
            let adopts = (ADOPTS.found_in(&folded)
                || chooses
                || LABELS.iter().any(|l| l.after(said) == Some("")))
                && word_count(clause) <= MAX_ANSWER_WORDS
                && !OBJECTS.found_in(&folded)
                && !HEDGES.found_in(&folded);
            if !adopts && !FILLERS.skip(said).is_empty() {
                return &sentence[start..];
            }
            self.nods |= said.len() < clause.len();
            self.adopts |= adopts;
            self.words.extend([said, ", "]);
        }
        ""
    }
}
