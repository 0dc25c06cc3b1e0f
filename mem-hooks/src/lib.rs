//! mem inside a coding agent: its hook events, transcripts and settings files.
//!
//! `clients` turns each client's own formats into an `Event` and the entries of a `Turn`, and an
//! `Answer` back. The hook's handlers and the worker know no others.

mod answer;
mod chat;
mod clients;
mod command;
mod event;
mod hook;
mod host;
pub mod install;
mod instructions;
pub mod json;
mod missed_sessions;
mod request;
mod settings;
mod transcript;
pub mod worker;

#[doc(hidden)]
pub use clients::hook_silence;
pub use clients::session_folder;
pub use hook::handle;
#[doc(hidden)]
pub use hook::status_line;
pub use host::Host;
pub use missed_sessions::unheard_sessions;
#[doc(hidden)]
pub use missed_sessions::{logged_client, unheard_sessions_of};
