//! The ways in which memory tools fail their users. `docs/dev/tests.md` says what each test shows.
#![cfg(unix)]

mod client;
mod crowd;
mod data;
mod files;
mod history;
mod host;
mod interruption;
mod limits;
mod page;
mod poison;
mod processes;
mod recall;
mod shell;
