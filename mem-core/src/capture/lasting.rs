//! What is worth keeping although the person did not ask.

use super::acceptance::accepted;
use super::claim::{Claim, claims, without_preface};
use super::cues::{Cues, Folded, word_count};
use super::features::is_plainly_lasting;
use super::head::{KEEP, Verdict};
use super::intent::{NEWS, before_task, is_passing, is_question, is_task};
use super::prose::{self, Sentence, trim};
use super::request::requests;
use super::statement::{Statement, is_global, kind_of};
use crate::{EmbedError, Embedder, Kind};

/// A statement under this confidence is doubtful: worth finding in a search, but not worth a briefing.
pub const SURE: f32 = 0.75;
/// Only a request is certain.
const MAX_CONFIDENCE: f32 = 0.99;
/// The middle of a very long message is a paste, so only this many sentences at each end are judged.
const EDGE: usize = 50;
/// How many claims of one message are embedded.
const MAX_EMBEDDED: usize = 24;
/// The confidence of a statement that cues alone found.
const CUED: f32 = 0.8;
/// A sentence after a statement joins it from this probability up; below, it is about something else.
const RELATED: f32 = 0.2;
/// A statement takes in no neighbour that would make it longer than this, in characters.
const MAX_JOINED: usize = 300;

/// Opens a sentence that leans on the one before it.
const LEANS_BACK: Cues = Cues(
    "because|otherwise|reason|the reason|it|it's|its|they|they're|that|that's|this is|this way|not|so|which|except|\
     same|goes for|因为|原因|理由|不然|否则|免得|这样|那样|它|所以|因此|主要是|毕竟|除非",
);
/// Points at something that the claim does not name.
const POINTS_BACK: Cues = Cues(
    "do that|do this|doing that|doing this|do it|like that|like this|that way|^never use it|^don't use it|\
     ever do that|这样做|这么做|这么干|这样干|这么写|这样写|别这样|都这样|这么来|这个来",
);
/// The person does not want this kept.
pub(super) const OFF_THE_RECORD: Cues = Cues(
    "don't remember this|don't remember that|do not remember|don't save this|don't save that|do not save this|\
     don't store this|no need to remember|off the record|不用记|不要记住|不要记下|别记|不必记|不需要记住|不用保存",
);

/// The preferences, facts and decisions in `message` that [`requested`](super::requested) does not take.
///
/// `previous_reply` is what the model said last, in case the person is accepting a proposal. The trained
/// head judges when `embedder` is the model that it was trained on; otherwise a few precise cues do.
pub fn lasting(
    message: &str,
    previous_reply: Option<&str>,
    embedder: Option<&dyn Embedder>,
) -> Result<Vec<Statement>, EmbedError> {
    let mut sentences = unrequested(message);
    let mut found = Vec::new();
    if let Some(decision) = previous_reply.and_then(|reply| accepted(&sentences, reply)) {
        sentences.drain(..decision.sentences);
        found.push(decision.statement);
    }
    let mut judged = match embedder.filter(|embedder| embedder.profile().is_tuned()) {
        Some(embedder) => judge_by_head(&sentences, embedder)?,
        None => {
            shortlist(&sentences).into_iter().map(|claim| (claim, judge_by_cues(&claim))).collect()
        }
    };
    for (_, verdict) in judged.iter_mut().filter(|(claim, _)| claim.setting.listed_rule) {
        verdict.lasts = verdict.lasts.max(CUED);
    }
    found.extend(assemble(&sentences, &judged));
    Ok(found)
}

/// The sentences of `message` that no request takes and that the person has not ruled out.
pub(super) fn unrequested(message: &str) -> Vec<Sentence<'_>> {
    if OFF_THE_RECORD.found_in(&Folded::new(message)) {
        return Vec::new();
    }
    let all = prose::sentences(message);
    let mut free = Vec::new();
    let mut from = 0;
    for request in requests(&all) {
        free.extend(&all[from..request.sentences.start]);
        from = request.sentences.end;
    }
    free.extend(&all[from..]);
    if free.len() > 2 * EDGE {
        free.drain(EDGE..free.len() - EDGE);
    }
    free
}

/// The claims that are worth embedding: in a long message, those with a cue and then the earliest.
pub(super) fn shortlist<'a>(sentences: &[Sentence<'a>]) -> Vec<Claim<'a>> {
    let mut claims: Vec<_> = claims(sentences).filter(|claim| !is_plain_chore(claim)).collect();
    if claims.len() > MAX_EMBEDDED {
        claims.sort_by_cached_key(|claim| judge_by_cues(claim).lasts < KEEP);
        claims.truncate(MAX_EMBEDDED);
        claims.sort_by_key(|claim| claim.sentence);
    }
    claims
}

fn is_plain_chore(claim: &Claim<'_>) -> bool {
    (is_task(claim.text) || Cues("don't|do not|skip|别|不要|不用").opens(claim.text))
        && is_passing(claim.text)
}

fn judge_by_head<'a>(
    sentences: &[Sentence<'a>],
    embedder: &dyn Embedder,
) -> Result<Vec<(Claim<'a>, Verdict)>, EmbedError> {
    let claims = shortlist(sentences);
    if claims.is_empty() {
        return Ok(Vec::new());
    }
    let meanings = embedder.embed(&claims.iter().map(Claim::text).collect::<Vec<_>>())?;
    Ok(claims
        .into_iter()
        .zip(&meanings)
        .map(|(claim, meaning)| (claim, Verdict::of(&claim, meaning)))
        .collect())
}

fn judge_by_cues(claim: &Claim<'_>) -> Verdict {
    let alone = !claim.setting.before_question && !claim.setting.before_task;
    if !(claim.setting.listed_rule || alone && is_plainly_lasting(&prose::own_words(claim.text))) {
        return Verdict { lasts: 0.0, global: 0.0, kind: Kind::Fact };
    }
    Verdict { lasts: CUED, global: f32::from(is_global(claim.text)), kind: kind_of(claim.text) }
}

/// Makes a statement of each kept claim, with the neighbouring sentences that it needs or that explain it.
fn assemble(sentences: &[Sentence<'_>], judged: &[(Claim<'_>, Verdict)]) -> Vec<Statement> {
    let verdict_on = |at| {
        judged.binary_search_by_key(&at, |(claim, _)| claim.sentence).ok().map(|i| judged[i].1)
    };
    let mut found = Vec::new();
    let mut free = 0;
    for (claim, verdict) in judged.iter().filter(|(_, verdict)| verdict.lasts >= KEEP) {
        let Some(earlier) = sentences.get(free..claim.sentence) else { continue };
        let own = sentences[claim.sentence];
        let Some(mut text) = standing_alone(claim, own, earlier.last()) else { continue };
        free = claim.sentence + 1;

        let mut last = own.text;
        let mut whole = trim(last).ends_with(claim.text);
        while let Some(next) = sentences.get(free).filter(|next| whole && next.line == own.line) {
            let part = before_task(next.text);
            if !explains(part, verdict_on(free), verdict.kind) || !fits(&text, part) {
                break;
            }
            text.push_str(&last[last.trim_end_matches(prose::is_stop).len()..]);
            prose::append(&mut text, trim(part));
            (last, whole, free) = (part, part.len() == next.text.len(), free + 1);
        }

        let global = verdict.is_global(&text);
        let statement = Statement::new(&text, verdict.lasts.min(MAX_CONFIDENCE));
        found.push(Statement { kind: verdict.kind, global, ..statement });
    }
    found
}

/// The claim, behind the previous sentence if it leans on that. Nothing if it points at what was never typed.
fn standing_alone(
    claim: &Claim<'_>,
    own: Sentence<'_>,
    previous: Option<&Sentence<'_>>,
) -> Option<String> {
    /// Past this length a claim has a subject of its own, whatever else it points at.
    const MAX_EMPTY_WORDS: usize = 7;
    let empty =
        word_count(claim.text) <= MAX_EMPTY_WORDS && POINTS_BACK.found_in(&Folded::new(claim.text));
    let leans = empty || LEANS_BACK.opens(claim.text);
    let previous = previous
        .filter(|previous| leans && previous.line == own.line && fits(previous.text, claim.text));
    let Some(previous) = previous else { return (!empty).then(|| claim.text.to_owned()) };
    let mut text = without_preface(previous.text).to_owned();
    prose::append(&mut text, claim.text);
    Some(text)
}

/// Whether `sentence` belongs with the statement of `kind` just before it.
fn explains(sentence: &str, verdict: Option<Verdict>, kind: Kind) -> bool {
    if is_question(sentence) || is_task(sentence) || is_passing(sentence) {
        return false;
    }
    let news = || NEWS.found_in(&Folded::new(sentence));
    let supports = |verdict: Verdict| match verdict.lasts {
        lasts if lasts >= KEEP => verdict.kind == Kind::Fact && kind != Kind::Fact,
        lasts => (lasts >= RELATED || kind == Kind::Decision) && !news(),
    };
    LEANS_BACK.opens(sentence)
        || (without_preface(sentence).len() == sentence.len() && verdict.is_some_and(supports))
}

fn fits(first: &str, second: &str) -> bool {
    first.chars().count() + second.chars().count() <= MAX_JOINED
}
