//! mem for Claude Code: its hook events, transcripts and settings files.

mod hook;
mod host;
pub mod install;
pub mod json;
mod request;
mod transcript;
mod unheard;
pub mod worker;

pub use hook::handle;
pub use host::Host;
pub use transcript::session_folder;
pub use unheard::unheard_sessions;
