//! Tests of the public interface, a module for each subject.

mod authority;
mod backing;
mod briefing;
mod desk;
mod guard;
mod hints;
mod import;
mod meaning;
mod properties;
mod recapture;
mod redact;
mod remember;
mod review;
mod rivals;
mod silence;
mod soak;
mod supersede;
mod sync;
mod team;
mod topics;
