//! How long a process can afford to wait.

use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    /// A person or a worker, who would rather wait than fail.
    Patient,
    /// A hook, which holds up the client.
    Hurried,
}

impl Pace {
    pub(crate) fn lock_timeout(self) -> Duration {
        match self {
            Self::Patient => Duration::from_secs(30),
            Self::Hurried => Duration::from_millis(400),
        }
    }
}
