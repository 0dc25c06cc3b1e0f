//! The `mem` binary, run as people and clients run it.

mod backing;
mod browser;
mod claude;
mod commands;
mod elsewhere;
mod end_dates;
mod endpoint;
mod export;
mod faults;
mod fields;
mod filters;
mod formats;
mod guard;
mod history_commands;
mod history_tool;
mod hooks;
mod import;
mod install;
mod learning;
mod llm;
mod mirror;
mod notices;
#[cfg(feature = "postgres")]
mod postgres;
mod project_files;
mod reference;
mod sandbox;
mod soak;
mod status;
mod stories;
mod sync;
mod tmux;
mod undo;
