//! Which sessions answer a question. `docs/performance.md` says how the weights were fitted.
//!
//! Each turn gets a score, on the scale of a logarithm, and a session has the sum of its turns' odds.

use std::collections::HashMap;

use super::Question;
use crate::rank::Bm25;
use crate::store::Posting;

/// For the keywords of a turn's best passage. The message that opens it asks, and seldom answers.
const PASSAGE: f32 = 3.75;
/// For those of the whole turn, and of the whole session.
const TURN: f32 = 0.41;
const SESSION: f32 = 1.43;
/// For how far the turn's closest vector is above the average one, and that of the message that
/// opens it: people ask about work in the terms in which they asked for it.
const MEANING: f32 = 29.4;
const OPENING: f32 = 20.1;
/// For how much of the session is among the `CLOSEST` vectors.
const CROWD: f32 = 1.07;
const CLOSEST: usize = 50;
/// A long session has more chances to match by accident.
const LENGTH: f32 = -0.92;
/// How many of a session's turns are looked through for its passages.
const TURNS: usize = 3;

/// Passages of one turn that stand next to each other in the index.
#[derive(Debug, Clone)]
pub struct Segment {
    /// The position of the first.
    pub first: usize,
    /// How many they are.
    pub count: usize,
    /// The store's number for their session.
    pub session: i64,
    /// Their turn.
    pub turn: u32,
    /// Their length in terms.
    pub length: u32,
    /// Whether they may be returned. The others count only towards the statistics.
    pub is_allowed: bool,
}

/// What the index has for a question. Positions count from 0 through all the projects searched.
#[derive(Debug, Default)]
pub struct Matches {
    /// Every segment, in order of position.
    pub segments: Vec<Segment>,
    /// For each of the question's terms, the passages that have it.
    pub postings: Vec<Vec<Posting>>,
    /// The position and the cosine of each passage that has a vector.
    pub cosines: Vec<(usize, f32)>,
}

/// The best sessions, and the figures by which their passages are chosen.
#[derive(Debug)]
pub struct Ranking {
    /// Best first.
    pub sessions: Vec<RankedSession>,
    /// The keyword score at each position.
    pub keywords: Vec<f32>,
    /// How far the vector at each position is above the average one; 0 if it is not, or there is none.
    pub meanings: Vec<f32>,
}

/// One session of a [`Ranking`].
#[derive(Debug)]
pub struct RankedSession {
    /// The store's number for it.
    pub session: i64,
    /// As [`HistoryHit::score`](super::HistoryHit::score).
    pub score: f32,
    /// Its part of the odds of all the sessions.
    pub share: f32,
    /// Its best turns, best first.
    pub turns: Vec<RankedTurn>,
}

/// One turn of a [`RankedSession`].
#[derive(Debug, Clone, Copy)]
pub struct RankedTurn {
    /// Its number.
    pub turn: u32,
    /// How far it is behind the session's best.
    pub lag: f32,
}

/// The turns and the sessions that the positions belong to.
#[derive(Default)]
struct Layout<'a> {
    /// For each position its turn, unless it was erased.
    turn_at: Vec<Option<u32>>,
    /// The first segment of each turn, and its session.
    turns: Vec<(&'a Segment, usize)>,
    turn_lengths: Vec<u32>,
    session_lengths: Vec<u32>,
}

/// What speaks for one turn.
#[derive(Clone, Copy, Default)]
struct Evidence {
    /// The best keyword score of any of its passages, and of any but the first.
    any_passage: f32,
    later_passage: f32,
    /// The similarity of its closest vector, and how far that is above the average.
    similarity: Option<f32>,
    meaning: f32,
}

/// The best `limit` sessions.
pub fn rank(question: &Question, matches: &Matches, limit: usize) -> Ranking {
    let layout = Layout::of(&matches.segments);
    let keywords = passage_scores(question, matches, &layout);
    let (meanings, average) = above_average(question, &matches.cosines, layout.turn_at.len());
    let mut evidence = vec![Evidence::default(); layout.turns.len()];
    for (position, turn) in layout.turn_at.iter().enumerate() {
        let Some(turn) = turn.map(|turn| turn as usize) else { continue };
        let own = &mut evidence[turn];
        own.any_passage = own.any_passage.max(keywords[position]);
        if position != layout.turns[turn].0.first || layout.turns[turn].0.count == 1 {
            own.later_passage = own.later_passage.max(keywords[position]);
        }
        own.meaning = own.meaning.max(meanings[position]);
    }
    for turn in matches.cosines.iter().filter_map(|&(position, _)| layout.turn(position)) {
        evidence[turn].similarity = Some(average + evidence[turn].meaning);
    }

    let of_turns = group_scores(question, matches, &layout.turn_lengths, |at| layout.turn(at));
    let of_sessions =
        group_scores(question, matches, &layout.session_lengths, |at| layout.session(at));
    let crowds = crowds(&meanings, &layout);
    // The better some passage has the question's own words, the less a likeness in meaning counts.
    let vagueness = 1.0 / (1.0 + evidence.iter().map(|it| it.later_passage).fold(0.0, f32::max));
    let mut turns_of = vec![Vec::new(); layout.session_lengths.len()];
    for (turn, (&(segment, session), own)) in layout.turns.iter().zip(&evidence).enumerate() {
        let score = PASSAGE * own.later_passage
            + TURN * of_turns[turn]
            + SESSION * of_sessions[session]
            + vagueness * (MEANING * own.meaning + OPENING * meanings[segment.first])
            + CROWD * crowds[session]
            + LENGTH * (layout.session_lengths[session] as f32 + 50.0).ln();
        if segment.is_allowed && (own.any_passage > 0.0 || own.similarity.is_some()) {
            turns_of[session].push((score, segment, own));
        }
    }
    Ranking { sessions: best_sessions(turns_of, limit), keywords, meanings }
}

fn best_sessions(
    mut turns_of: Vec<Vec<(f32, &Segment, &Evidence)>>,
    limit: usize,
) -> Vec<RankedSession> {
    turns_of.retain(|turns| !turns.is_empty());
    let top = turns_of.iter().flatten().map(|turn| turn.0).fold(f32::MIN, f32::max);
    let odds = |turns: &[(f32, _, _)]| turns.iter().map(|turn| (turn.0 - top).exp()).sum::<f32>();
    let mut sessions = Vec::from_iter(turns_of.into_iter().map(|turns| (odds(&turns), turns)));
    let total: f32 = sessions.iter().map(|session| session.0).sum();
    // Of equals, the later comes first.
    sessions.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1[0].1.session.cmp(&a.1[0].1.session)));
    let mut ceiling = 1.0_f32;
    let ranked = sessions.into_iter().take(limit).map(|(odds, mut turns)| {
        turns.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (&(best, segment, evidence), share) =
            (&turns[0], (odds / total).max(f32::MIN_POSITIVE));
        ceiling = ceiling.min(confidence(share, evidence));
        let turns =
            turns.iter().take(TURNS).map(|it| RankedTurn { turn: it.1.turn, lag: best - it.0 });
        RankedSession { session: segment.session, score: ceiling, share, turns: turns.collect() }
    });
    ranked.collect()
}

/// A logistic fit, in which a question with no answer counts four times, and then made a little stricter.
fn confidence(share: f32, best: &Evidence) -> f32 {
    let log_odds = match best.similarity {
        Some(similarity) => 1.48 * share.ln() + 1.09 * best.any_passage + 13.14 * similarity - 9.72,
        None => 0.63 * share.ln() + 2.06 * best.any_passage - 1.93,
    };
    1.0 / (1.0 + (-log_odds).exp())
}

impl<'a> Layout<'a> {
    fn of(segments: &'a [Segment]) -> Self {
        let positions = segments.last().map_or(0, |last| last.first + last.count);
        let mut layout = Self { turn_at: vec![None; positions], ..Self::default() };
        let (mut sessions, mut turns) = (HashMap::new(), HashMap::with_capacity(segments.len()));
        for segment in segments {
            let session = *sessions.entry(segment.session).or_insert_with(|| {
                layout.session_lengths.push(0);
                layout.session_lengths.len() - 1
            });
            let turn = *turns.entry((segment.session, segment.turn)).or_insert_with(|| {
                layout.turns.push((segment, session));
                layout.turn_lengths.push(0);
                layout.turns.len() - 1
            });
            layout.session_lengths[session] += segment.length;
            layout.turn_lengths[turn] += segment.length;
            layout.turn_at[segment.first..][..segment.count].fill(Some(turn as u32));
        }
        layout
    }

    fn turn(&self, position: usize) -> Option<usize> {
        self.turn_at.get(position).copied()?.map(|turn| turn as usize)
    }

    fn session(&self, position: usize) -> Option<usize> {
        self.turn(position).map(|turn| self.turns[turn].1)
    }
}

fn passage_scores(question: &Question, matches: &Matches, layout: &Layout<'_>) -> Vec<f32> {
    let count = matches.segments.iter().map(|segment| segment.count as u64).sum();
    let length = layout.session_lengths.iter().map(|&length| u64::from(length)).sum();
    let frequencies = matches.postings.iter().map(|list| list.len() as u64);
    let bm25 = Bm25::new(count, length, question.weights().zip(frequencies));
    let mut scores = vec![0.0; layout.turn_at.len()];
    for (term, list) in matches.postings.iter().enumerate() {
        for posting in list {
            if let Some(score) = scores.get_mut(posting.position as usize) {
                *score += bm25.weight(term, posting.count, posting.length.into());
            }
        }
    }
    scores
}

/// The keyword score of each turn or session, taken as one text.
fn group_scores(
    question: &Question,
    matches: &Matches,
    lengths: &[u32],
    group_at: impl Fn(usize) -> Option<usize>,
) -> Vec<f32> {
    let mut counts = vec![0_u32; lengths.len()];
    let grouped = |list: &Vec<Posting>| {
        let mut groups = Vec::new();
        for posting in list {
            if let Some(group) = group_at(posting.position as usize) {
                groups.extend((counts[group] == 0).then_some(group));
                counts[group] += u32::from(posting.count);
            }
        }
        Vec::from_iter(groups.into_iter().map(|group| (group, std::mem::take(&mut counts[group]))))
    };
    let lists = Vec::from_iter(matches.postings.iter().map(grouped));
    let length = lengths.iter().map(|&length| u64::from(length)).sum();
    let frequencies = lists.iter().map(|list| list.len() as u64);
    let bm25 = Bm25::new(lengths.len() as u64, length, question.weights().zip(frequencies));
    let mut scores = vec![0.0; lengths.len()];
    for (term, list) in lists.iter().enumerate() {
        for &(group, count) in list {
            scores[group] += bm25.weight_in_long_text(term, count, lengths[group]);
        }
    }
    scores
}

/// At each position, how far its similarity is above the average; and that average.
fn above_average(
    question: &Question,
    cosines: &[(usize, f32)],
    positions: usize,
) -> (Vec<f32>, f32) {
    let mean = cosines.iter().map(|&(_, cosine)| f64::from(cosine)).sum::<f64>()
        / cosines.len().max(1) as f64;
    let (mut above, average) = (vec![0.0; positions], question.similarity(mean as f32));
    for &(position, cosine) in cosines.iter().filter(|&&(position, _)| position < positions) {
        above[position] = (question.similarity(cosine) - average).max(0.0);
    }
    (above, average)
}

/// For each session, the logarithm of how far its vectors rise among the closest.
fn crowds(meanings: &[f32], layout: &Layout<'_>) -> Vec<f32> {
    let mut close = Vec::from_iter(meanings.iter().copied().enumerate().filter(|it| it.1 > 0.0));
    let floor = match close.len() > CLOSEST {
        true => close.select_nth_unstable_by(CLOSEST, |a, b| b.1.total_cmp(&a.1)).1.1,
        false => 0.0,
    };
    let mut rises = vec![0.0_f32; layout.session_lengths.len()];
    for &(position, meaning) in close.iter().take(CLOSEST) {
        layout.session(position).into_iter().for_each(|session| rises[session] += meaning - floor);
    }
    rises.into_iter().map(|rise| (20.0 * rise).ln_1p()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Terms;

    /// The sessions, by their places in `sessions`, each of turns of passages.
    fn ranked(query: &str, sessions: &[&[&[&str]]]) -> Vec<RankedSession> {
        let question = Question::new(query, None, None);
        let mut matches =
            Matches { postings: vec![Vec::new(); question.terms().len()], ..Matches::default() };
        let mut position = 0;
        for (session, turns) in (0..).zip(sessions) {
            for (turn, passages) in (1..).zip(*turns) {
                let (first, mut length) = (position, 0);
                for terms in passages.iter().map(|text| Terms::of(text)) {
                    for (&term, list) in question.terms().iter().zip(&mut matches.postings) {
                        let (count, length) = (terms.count(term), terms.length() as u16);
                        list.extend((count > 0).then_some(Posting {
                            position: position as u32,
                            count,
                            length,
                        }));
                    }
                    (position, length) = (position + 1, length + terms.length());
                }
                matches.segments.push(Segment {
                    first,
                    count: passages.len(),
                    session,
                    turn,
                    length,
                    is_allowed: session != 3,
                });
            }
        }
        rank(&question, &matches, 5).sessions
    }

    const SESSIONS: &[&[&[&str]]] = &[
        &[&["Why does the coupon rounding drift?", "I will look tomorrow."]],
        &[
            &["Add a footer", "Done."],
            &["Totals are off", "The coupon rounding drifted, as it used floats."],
        ],
        &[&["Rename the logo", "Renamed."]],
        &[&["Again", "The coupon rounding drifted, as it used floats."]],
    ];

    #[test]
    fn the_session_that_answers_comes_before_the_one_that_only_asks() {
        let found = ranked("coupon rounding drift", SESSIONS);
        assert_eq!(
            Vec::from_iter(found.iter().map(|it| (it.session, it.turns[0].turn))),
            [(1, 2), (0, 1)]
        );
        assert!(found[0].score >= found[1].score);
    }

    #[test]
    fn one_shared_word_of_many_is_a_weak_match() {
        let score = |query| ranked(query, SESSIONS)[0].score;
        assert!(
            score("rename the logo") > 0.5
                && score("migrate the logo service onto kubernetes operators") < 0.5
        );
        assert!(ranked("kubernetes", SESSIONS).is_empty() && ranked("logo", &[]).is_empty());
    }
}
