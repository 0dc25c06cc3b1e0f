//! mem for Claude Code: its hook events, transcripts and settings files.

pub mod install;
mod json;
pub mod transcript;
