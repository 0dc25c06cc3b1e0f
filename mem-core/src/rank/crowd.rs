//! The higher bar at a prompt for a model's notes, once a project has many.
//!
//! In a real project every prompt is on the subject of some note, and most such notes change
//! nothing. Those that helped were mostly rules and recent lessons.

use jiff::{SignedDuration, Timestamp};

use super::{Hit, sort};
use crate::{Kind, Memory, Origin};

/// So many of a model's notes among the candidates make a crowd.
const CROWD: usize = 12;
/// What a rule or a recent lesson loses there.
const ADVICE: f32 = -0.04;
/// What any other note loses: the project has often moved on since.
const DESCRIPTION: f32 = -0.15;
const RECENT: SignedDuration = SignedDuration::from_hours(60 * 24);

pub(crate) fn discount_crowd(hits: &mut [Hit], now: Timestamp) {
    if hits.iter().filter(|hit| is_models(&hit.memory)).count() < CROWD {
        return;
    }
    for hit in hits.iter_mut().filter(|hit| is_models(&hit.memory)) {
        let memory = &hit.memory;
        let is_recent_lesson = memory.kind == Kind::Fact
            && memory.is_unbacked()
            && now.duration_since(memory.created_at) < RECENT;
        let is_advice = memory.kind == Kind::Preference || is_recent_lesson;
        hit.adjust(|breakdown| breakdown.crowd = if is_advice { ADVICE } else { DESCRIPTION });
    }
    sort(hits);
}

fn is_models(memory: &Memory) -> bool {
    memory.origin == Origin::Agent && !memory.is_asked_for() && !memory.pinned
}
