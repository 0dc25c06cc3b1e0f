//! What is said right after a good match often answers it, in words that the query does not have.

use super::Hit;

/// The share of the gap to a better match that is closed for the hits that follow it in its session.
const FOLLOWER_PULL: f32 = 0.55;
/// How many do: the reply, and the first speaker's next words.
const FOLLOWERS: usize = 2;
/// The share for the other hits of that session.
const SESSION_PULL: f32 = 0.25;

/// Draws each hit towards the better ones of its session. It never passes them.
pub(super) fn boost_sessions(hits: &mut [Hit]) {
    hits.sort_by(|Hit { memory: a, .. }, Hit { memory: b, .. }| {
        (&a.session_id, a.created_at, &a.id).cmp(&(&b.session_id, b.created_at, &b.id))
    });
    let together = |a: &Hit, b: &Hit| {
        a.memory.session_id.is_some() && a.memory.session_id == b.memory.session_id
    };
    for session in hits.chunk_by_mut(together) {
        let scores: Vec<f32> = session.iter().map(|hit| hit.score).collect();
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        for (at, hit) in session.iter_mut().enumerate() {
            let before = scores[at.saturating_sub(FOLLOWERS)..at].iter();
            let pull = before
                .map(|score| FOLLOWER_PULL * (score - hit.score))
                .fold(SESSION_PULL * (best - hit.score), f32::max);
            hit.adjust(|breakdown| breakdown.session = pull);
        }
    }
}
