//! What is worth keeping although the person did not ask.

use super::claim::{Claim, claims, without_preface};
use super::classifier::{KEEP, Verdict};
use super::intent::{before_task, is_passing, is_question, is_task};
use super::off_the_record::is_off_the_record;
use super::pointing::{RequestKind, pointing};
use super::request::requests;
use super::sentence::{Sentence, own_sentences};
use super::standing::{is_asserted, is_standing};
use super::statement::Statement;
use crate::language::words::claims::POINTS_BACK;
use crate::language::words::requests::LEANS_BACK;
use crate::language::{append, is_stop, trim, word_count};
use crate::stance::stance;
use crate::{EmbedError, Embedder};

/// A statement under this confidence is doubtful: worth finding in a search, but not worth a briefing.
pub const SURE: f32 = 0.75;
/// Only a request is certain.
const MAX_CONFIDENCE: f32 = 0.99;
/// The confidence of a statement that its wording alone vouches for.
const CUED: f32 = 0.8;
/// A message with more words than this is a specification or a paste, and its "always" is about that.
const MAX_MESSAGE_WORDS: usize = 120;
/// A statement takes in no neighbour that would make it longer than this, in characters.
const MAX_JOINED: usize = 300;

/// The short statements in `message` whose wording plainly says that they last, and that
/// [`requested`](super::requested) does not take.
///
/// `previous_reply` is what the model said last, which a bare "remember that" keeps if it is one short
/// statement. When `embedder` is the model that the classifier was trained on, the classifier must agree too.
pub fn lasting(
    message: &str,
    previous_reply: Option<&str>,
    embedder: Option<&dyn Embedder>,
) -> Result<Vec<Statement>, EmbedError> {
    let sentences = unrequested(message);
    if let Some(reply) = previous_reply.filter(|_| only_asks_to_save(message, &sentences)) {
        return Ok(Vec::from_iter(short_reply(reply)));
    }
    if is_long(&sentences) {
        return Ok(Vec::new());
    }
    let claims = Vec::from_iter(claims(&sentences).filter(is_standing));
    let texts = Vec::from_iter(claims.iter().map(Claim::text));
    let classifier =
        embedder.filter(|embedder| embedder.profile().is_tuned() && !claims.is_empty());
    let meanings =
        classifier.map(|embedder| embedder.embed(&texts)).transpose()?.unwrap_or_default();

    let (mut found, mut free) = (Vec::new(), 0);
    for (at, claim) in claims.iter().enumerate() {
        let verdict = meanings.get(at).map(|meaning| Verdict::of(claim, meaning));
        if verdict.is_some_and(|verdict| verdict.lasts < KEEP) && !claim.context.listed_rule {
            continue;
        }
        let Some((text, end)) = with_neighbours(claim, &sentences, free) else { continue };
        let mut statement = Statement::new(&text, CUED);
        if let Some(Verdict { lasts, kind, .. }) = verdict {
            (statement.confidence, statement.kind) = (lasts.clamp(CUED, MAX_CONFIDENCE), kind);
        }
        found.push(statement);
        free = end;
    }
    Ok(found)
}

/// The statements in `message` that do not say that they last. A task counts only if it turns an
/// option down, as in "use npm, not pnpm".
pub(crate) fn remarks(message: &str) -> Vec<Statement> {
    let sentences = unrequested(message);
    if is_long(&sentences) {
        return Vec::new();
    }
    let is_remark = |claim: &Claim<'_>| {
        is_asserted(claim)
            && !is_standing(claim)
            && (!is_task(claim.text) || !stance(claim.text).rejected.is_empty())
            && !claim.context.before_question
    };
    let remarks = claims(&sentences).filter(is_remark);
    remarks
        .filter_map(|claim| Some(Statement::new(&with_neighbours(&claim, &sentences, 0)?.0, CUED)))
        .collect()
}

fn is_long(sentences: &[Sentence<'_>]) -> bool {
    sentences.iter().map(|sentence| word_count(sentence.text)).sum::<usize>() > MAX_MESSAGE_WORDS
}

/// The sentences of `message` that no request takes and that the person has not ruled out.
pub(super) fn unrequested(message: &str) -> Vec<Sentence<'_>> {
    if is_off_the_record(message) {
        return Vec::new();
    }
    let all = own_sentences(message);
    let mut free = Vec::new();
    let mut from = 0;
    for request in requests(message, &all) {
        free.extend(&all[from..request.sentences.start]);
        from = request.sentences.end;
    }
    free.extend(&all[from..]);
    free
}

fn only_asks_to_save(message: &str, sentences: &[Sentence<'_>]) -> bool {
    sentences.len() == 1 && pointing(message).is_some_and(|asked| asked.act == RequestKind::Save)
}

/// In a longer reply, only the model knows which part "that" is.
fn short_reply(reply: &str) -> Option<Statement> {
    let sentences = own_sentences(reply);
    let [only] = sentences[..] else { return None };
    let is_all = only.text == reply.trim() && fits(reply, "");
    let states = !is_question(only.text) && !LEANS_BACK.opens(only.text);
    (is_all && states && word_count(only.text) > 3)
        .then(|| Statement { global: false, ..Statement::new(only.text, CUED) })
}

/// The claim with the sentences that it needs or that explain it, and where those end. Nothing if it
/// points at what was never typed, or if it is before `free` and so part of another statement.
fn with_neighbours(
    claim: &Claim<'_>,
    sentences: &[Sentence<'_>],
    free: usize,
) -> Option<(String, usize)> {
    let own = sentences[claim.sentence];
    let mut text = standing_alone(claim, own, sentences.get(free..claim.sentence)?.last())?;
    let (mut last, mut end) = (own.text, claim.sentence + 1);
    let mut whole = trim(last).ends_with(claim.text);
    while let Some(next) = sentences.get(end).filter(|next| whole && next.line == own.line) {
        let part = before_task(next.text);
        if !explains(part) || !fits(&text, part) {
            break;
        }
        text.push_str(&last[last.trim_end_matches(is_stop).len()..]);
        append(&mut text, trim(part));
        (last, whole, end) = (part, part.len() == next.text.len(), end + 1);
    }
    Some((text, end))
}

/// The claim, behind the previous sentence if it leans on that.
fn standing_alone(
    claim: &Claim<'_>,
    own: Sentence<'_>,
    previous: Option<&Sentence<'_>>,
) -> Option<String> {
    /// Past this length a claim has a subject of its own, whatever else it points at.
    const MAX_EMPTY_WORDS: usize = 7;
    let empty = word_count(claim.text) <= MAX_EMPTY_WORDS && POINTS_BACK.found_in(claim.text);
    if !empty && !LEANS_BACK.opens(claim.text) {
        return Some(claim.text.to_owned());
    }
    let previous = previous.filter(|one| one.line == own.line && fits(one.text, claim.text))?;
    let mut text = without_preface(previous.text).to_owned();
    append(&mut text, claim.text);
    Some(text)
}

fn explains(sentence: &str) -> bool {
    LEANS_BACK.opens(sentence)
        && !(is_question(sentence) || is_task(sentence) || is_passing(sentence))
}

fn fits(first: &str, second: &str) -> bool {
    first.chars().count() + second.chars().count() <= MAX_JOINED
}
