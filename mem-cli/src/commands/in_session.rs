//! `mem in-session`, by which the prompt hook answers `/mem:why` and the like.

use anyhow::{Result, ensure};
use clap::{Args, Parser, ValueEnum};

use super::{Cli, review, why};
use crate::app::Launch;

#[derive(Debug, Args)]
pub(super) struct InSessionArgs {
    session: String,
    /// What the person types before a command's name in that client.
    prefix: String,
    name: Name,
    /// All that followed the name. It is never taken for a flag.
    text: String,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Name {
    Why,
    Undo,
    Review,
    Search,
    History,
}

impl InSessionArgs {
    pub(super) fn run(self, launch: Launch) -> Result<()> {
        let Self { session, prefix, name, text } = &self;
        let words: &[&str] = match (name, &**text) {
            (Name::Why, "") => return why::this_session(&launch.open()?, session),
            (Name::Why, _) => &["why", "--", text],
            (Name::Undo, _) => {
                ensure!(
                    text.is_empty(),
                    "nothing was undone; {prefix}undo alone takes back the latest save"
                );
                &["undo"]
            }
            (Name::Review, _) => return review::by_words(launch.open()?, prefix, text),
            (Name::Search, "") => &["list"],
            (Name::Search, _) => &["search", "--", text],
            (Name::History, "") => &["history", "log"],
            (Name::History, _) => &["history", "search", "--", text],
        };
        let here: &[&str] = if launch.host.start.is_none() { &["-C", "."] } else { &[] };
        Cli::try_parse_from([&["mem"], here, words].concat())?.run()
    }
}
