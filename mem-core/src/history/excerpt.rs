//! Which passages of the best sessions hold the answer, and so are shown.
//!
//! The weights were fitted as those of the ranking were, to the passages that had the answer.

use super::{Passage, PassageKind, Question};
use crate::language::clip_chars;
use crate::language::words::history::EXPLAINS;

/// The characters that are shown for each session, taken together, of at least `LEAST_SESSIONS`.
const CHARS_A_SESSION: usize = 640;
const LEAST_SESSIONS: usize = 5;
/// What a passage's label takes of those.
const LABEL_CHARS: usize = 25;
/// So much of its best passage is shown even for the last session.
const LEAST_CHARS: usize = 120;
/// A passage with less than this part of its session's odds is not worth the reading.
const LEAST_ODDS: f32 = 0.01;

/// A passage of one of a session's best turns.
#[derive(Debug)]
pub struct Candidate {
    /// The passage.
    pub passage: Passage,
    /// Its keyword score in the [`Ranking`](super::Ranking).
    pub keywords: f32,
    /// Its meaning there.
    pub meaning: f32,
    /// That of its turn.
    pub lag: f32,
}

/// For each session, given with its share and its candidates in order, the passages to show, best first.
pub fn excerpts(question: &Question, sessions: &[(f32, Vec<Candidate>)]) -> Vec<Vec<Passage>> {
    let mut all = Vec::new();
    for (session, (share, candidates)) in sessions.iter().enumerate() {
        let turns = candidates.chunk_by(|one, next| one.passage.turn == next.passage.turn);
        let odds = Vec::from_iter(
            turns.flat_map(|turn| (0..turn.len()).map(|at| score(question, turn, at).exp())),
        );
        let (total, best) = (odds.iter().sum::<f32>(), odds.iter().copied().fold(0.0, f32::max));
        for (Candidate { passage, .. }, odds) in candidates.iter().zip(odds) {
            let chars = passage.text.chars().count();
            let worth = (odds / total).ln() + 0.6 * share.ln() - 0.5 * (chars as f32 + 40.0).ln();
            all.extend(
                (odds >= best.min(LEAST_ODDS * total)).then_some((worth, session, passage, chars)),
            );
        }
    }
    all.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut left = CHARS_A_SESSION * sessions.len().max(LEAST_SESSIONS);
    left -= sessions.len() * (LEAST_CHARS + LABEL_CHARS);
    let mut shown = vec![Vec::<Passage>::new(); sessions.len()];
    for (_, session, passage, chars) in all {
        let own = &mut shown[session];
        let cost =
            if own.is_empty() { chars.saturating_sub(LEAST_CHARS) } else { chars + LABEL_CHARS };
        if own.iter().any(|other| other.text == passage.text) {
            continue;
        }
        if cost <= left {
            left -= cost;
            own.push(passage.clone());
        } else if own.is_empty() {
            own.push(Passage { text: clip_chars(&passage.text, LEAST_CHARS), ..*passage });
        }
    }
    shown
}

/// The logarithm of the odds that the passage `at` this place of its `turn` holds the answer.
fn score(question: &Question, turn: &[Candidate], at: usize) -> f32 {
    let Candidate { passage, keywords, meaning, lag } = &turn[at];
    // An answer follows what matches the question, and above all an error that does.
    let after = |within: usize, decay: f32, is_one: fn(PassageKind) -> bool| {
        let earlier = (0..)
            .zip(turn[..at].iter().rev().take(within))
            .filter(|(_, it)| is_one(it.passage.kind));
        earlier.map(|(gap, it)| it.keywords * decay.powi(gap)).fold(0.0, f32::max)
    };
    let is_closing = || {
        let closing = turn.iter().rfind(|it| it.passage.kind == PassageKind::Reply);
        closing.is_some_and(|closing| closing.passage.at == passage.at)
    };
    let of_kind = match passage.kind {
        PassageKind::Typed => -3.81,
        PassageKind::Report | PassageKind::File => -2.41,
        PassageKind::Error => -1.9,
        PassageKind::Reply if is_closing() => 1.12,
        PassageKind::Command if question.wants_command() => 4.55,
        _ => 0.0,
    };
    let mark = |holds: bool| f32::from(u8::from(holds));
    of_kind - 0.59 * lag
        + 1.95 * keywords
        + 2.7 * meaning
        + 0.47 * after(6, 0.7, |_| true)
        + 2.13 * after(10, 0.85, |kind| kind == PassageKind::Error)
        + 0.7 * (passage.text.len() as f32 + 20.0).ln()
        + 0.25 * mark(EXPLAINS.found_in(&passage.text))
        + 0.34 * (passage.text.matches('`').count() as f32).ln_1p()
        - 1.93 * mark(passage.exit.is_some_and(|exit| exit != 0))
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::PassageKind::*;
    use super::*;

    fn turn(passages: &[(PassageKind, &str, f32)]) -> (f32, Vec<Candidate>) {
        let candidate = |(second, &(kind, text, keywords)): (i64, &(PassageKind, &str, f32))| {
            let at = Timestamp::from_second(second).unwrap();
            let passage = Passage { turn: 1, kind, text: text.to_owned(), at, exit: None };
            Candidate { passage, keywords, meaning: 0.0, lag: 0.0 }
        };
        (0.2, (0..).zip(passages).map(candidate).collect())
    }

    #[test]
    fn the_fix_leads_and_not_the_error_that_matched_unless_a_command_is_wanted() {
        let session = [turn(&[
            (Typed, "The build fails", 0.5),
            (Error, "linker `cc` not found", 1.5),
            (Command, "apt install gcc", 0.0),
            (Reply, "The cause was a missing compiler, which is now installed.", 0.0),
        ])];
        let lead = |query| excerpts(&Question::new(query, None), &session)[0][0].kind;
        assert_eq!([lead("linker cc not found"), lead("装链接器的命令是什么")], [Reply, Command]);
    }

    #[test]
    fn every_session_shows_something_and_all_fit_the_budget() {
        let texts =
            Vec::from_iter((0..8).map(|number| format!("{number} {}", "long ".repeat(140))));
        let passages = Vec::from_iter(texts.iter().map(|text| (Reply, &**text, 1.0)));
        let shown = excerpts(&Question::new("long", None), &[(); 5].map(|()| turn(&passages)));
        let chars: usize = shown.iter().flatten().map(|passage| passage.text.len()).sum();
        assert!(
            shown.iter().all(|own| !own.is_empty()) && (2_400..=3_200).contains(&chars),
            "{chars}"
        );
    }
}
