//! What was learned about the built-in model's vectors.

use crate::Profile;

/// The contents of `calibration.bin`, in order. `docs/dev/ranking.md` says how it is made.
pub(crate) struct Calibration {
    /// The mean vector of developers' messages.
    pub(crate) mean: Vec<f32>,
    /// With `work_bias`, gives about 1 for a prompt about a project, and -1 for chat or general knowledge.
    pub(crate) work: Vec<f32>,
    pub(crate) work_bias: f32,
}

impl Calibration {
    /// `None` for any other model.
    pub(crate) fn of(profile: &Profile) -> Option<Self> {
        let (numbers, _) = include_bytes!("calibration.bin").as_chunks();
        let mut numbers = numbers.iter().map(|&bytes| f32::from_le_bytes(bytes));
        (profile.is_tuned() && numbers.len() == 2 * profile.dimension() + 1).then(|| Self {
            mean: numbers.by_ref().take(profile.dimension()).collect(),
            work: numbers.by_ref().take(profile.dimension()).collect(),
            work_bias: numbers.sum(),
        })
    }
}
