//! mem for Claude Code: its hook events, transcripts and settings files.

mod json;
pub mod transcript;
