//! Which passages of the best sessions hold the answer, and so are shown.
//!
//! The weights were fitted as those of the ranking were, to the passages that had the answer.

use super::{Passage, PassageKind, Question};
use crate::language::clip_chars;

/// The characters that are shown for each session, taken together, of at least `LEAST_SESSIONS`.
const CHARS_A_SESSION: usize = 700;
const LEAST_SESSIONS: usize = 5;
/// What a passage's label takes of those.
const LABEL_CHARS: usize = 25;
/// So much of its best passage is shown even for the last session.
const LEAST_CHARS: usize = 120;
/// Half a passage: in parts, more of them fit, which showed 2 more answers in 100.
const PART_CHARS: usize = 350;
/// Stands for the lines left out between two parts.
const GAP: &str = "\n…\n";
/// A part with less than this share of its session's odds is not worth the reading.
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

/// Some lines of a candidate, which are shown or left out together.
struct Part<'a> {
    of: &'a Passage,
    text: &'a str,
    /// Its place among the parts of its session.
    place: usize,
    odds: f32,
}

/// For each session, given with its share and its candidates in order, the passages to show, best first.
pub fn excerpts(question: &Question, sessions: &[(f32, Vec<Candidate>)]) -> Vec<Vec<Passage>> {
    let mut all = Vec::new();
    for (session, (share, candidates)) in sessions.iter().enumerate() {
        let parts = parts(question, candidates);
        let odds = || parts.iter().map(|part| part.odds);
        let (total, best) = (odds().sum::<f32>(), odds().fold(0.0, f32::max));
        for part in parts.into_iter().filter(|part| part.odds >= best.min(LEAST_ODDS * total)) {
            let chars = part.text.chars().count();
            let worth =
                (part.odds / total).ln() + 0.6 * share.ln() - 0.5 * (chars as f32 + 40.0).ln();
            all.push((worth, session, part, chars));
        }
    }
    all.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut left = CHARS_A_SESSION * sessions.len().max(LEAST_SESSIONS);
    left -= sessions.len() * (LEAST_CHARS + LABEL_CHARS);
    let mut shown = Vec::from_iter(sessions.iter().map(|_| Vec::<Excerpt>::new()));
    for (_, session, part, chars) in all {
        let own = &mut shown[session];
        if own.iter().flat_map(|it| &it.parts).any(|(_, text)| text == part.text) {
            continue;
        }
        let message = own.iter().position(|it| it.first.is_of_same_message(part.of));
        let cost = match message {
            _ if own.is_empty() => chars.saturating_sub(LEAST_CHARS),
            Some(_) => chars + GAP.chars().count(),
            None => chars + LABEL_CHARS,
        };
        let text = match left.checked_sub(cost) {
            Some(rest) => {
                left = rest;
                part.text.to_owned()
            }
            None if own.is_empty() => clip_chars(part.text, LEAST_CHARS),
            None => continue,
        };
        match message {
            Some(message) => own[message].parts.push((part.place, text)),
            None => own.push(Excerpt { first: part.of, parts: vec![(part.place, text)] }),
        }
    }
    shown.into_iter().map(|own| own.into_iter().map(Excerpt::join).collect()).collect()
}

/// What is shown of one message, each part after its place.
struct Excerpt<'a> {
    first: &'a Passage,
    parts: Vec<(usize, String)>,
}

impl Excerpt<'_> {
    fn join(mut self) -> Passage {
        self.parts.sort_unstable();
        let (mut text, mut next) = (String::new(), None);
        for (place, part) in self.parts {
            text.extend(next.map(|next| if next == place { "\n" } else { GAP }));
            text += &part;
            next = Some(place + 1);
        }
        Passage { text, ..*self.first }
    }
}

fn parts<'a>(question: &Question, candidates: &'a [Candidate]) -> Vec<Part<'a>> {
    let mut parts = Vec::new();
    for turn in candidates.chunk_by(|one, next| one.passage.turn == next.passage.turn) {
        for (at, Candidate { passage, .. }) in turn.iter().enumerate() {
            let of_passage = score(question, turn, at);
            let limit = if passage.kind == PassageKind::Command { usize::MAX } else { PART_CHARS };
            for text in runs_of_lines(&passage.text, limit) {
                let own = 1.16 * (text.len() as f32 + 20.0).ln()
                    + 0.37 * (text.matches('`').count() as f32).ln_1p();
                parts.push(Part {
                    of: passage,
                    text,
                    place: parts.len(),
                    odds: (of_passage + own).exp(),
                });
            }
        }
    }
    parts
}

/// `text` in runs of whole lines, each within `limit` characters unless it is one line.
fn runs_of_lines(text: &str, limit: usize) -> Vec<&str> {
    let (mut runs, mut start, mut end) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        if start < end && text[start..end + line.len()].chars().count() > limit {
            runs.push(text[start..end].trim_end());
            start = end;
        }
        end += line.len();
    }
    runs.push(&text[start..]);
    runs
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
        PassageKind::Typed => -4.22,
        PassageKind::Report | PassageKind::File => -3.25,
        PassageKind::Error => -1.9,
        PassageKind::Reply if is_closing() => 0.36,
        PassageKind::Command if question.wants_command() => 4.9,
        _ => 0.0,
    };
    let has_failed = passage.exit.is_some_and(|exit| exit != 0);
    of_kind - 0.53 * lag
        + 1.98 * keywords
        + 2.5 * meaning
        + 0.47 * after(6, 0.7, |_| true)
        + 2.32 * after(10, 0.85, |kind| kind == PassageKind::Error)
        - if has_failed { 2.33 } else { 0.0 }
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
        let lead = |query| excerpts(&Question::new(query, None, None), &session)[0][0].kind;
        assert_eq!([lead("linker cc not found"), lead("装链接器的命令是什么")], [Reply, Command]);
    }

    #[test]
    fn the_parts_of_one_message_stand_together_in_their_order() {
        let [first, second, third] = ["one ", "two ", "six "].map(|word| word.repeat(80));
        let (share, mut candidates) =
            turn(&[(Reply, &first, 2.0), (Reply, &second, -3.0), (Reply, &third, 3.0)]);
        candidates.iter_mut().for_each(|it| it.passage.at = Timestamp::UNIX_EPOCH);
        let shown = excerpts(&Question::new("six", None, None), &[(share, candidates)]);
        assert_eq!(
            Vec::from_iter(shown[0].iter().map(|it| &it.text)),
            [&format!("{first}\n…\n{third}")]
        );
    }

    #[test]
    fn every_session_shows_something_and_all_fit_the_budget() {
        let texts =
            Vec::from_iter((0..8).map(|number| format!("{number} {}", "long ".repeat(140))));
        let passages = Vec::from_iter(texts.iter().map(|text| (Reply, &**text, 1.0)));
        let shown =
            excerpts(&Question::new("long", None, None), &[(); 5].map(|()| turn(&passages)));
        let chars: usize = shown.iter().flatten().map(|passage| passage.text.len()).sum();
        assert!(
            shown.iter().all(|own| !own.is_empty()) && (2_400..=3_500).contains(&chars),
            "{chars}"
        );
    }
}
