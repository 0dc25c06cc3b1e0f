//! `mem statusline`.

use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use anyhow::Result;
use jiff::Timestamp;

use crate::{app, view};

/// The client shows whatever this prints, so it fails only if it cannot print.
pub(super) fn run(folder: Option<PathBuf>) -> Result<()> {
    std::panic::set_hook(Box::new(|_| {}));
    let is_by_hand = folder.is_some() || io::stdin().is_terminal();
    let input: Box<dyn Read + Send> =
        if is_by_hand { Box::new(io::empty()) } else { Box::new(io::stdin()) };
    let folder = std::path::absolute(folder.unwrap_or_else(|| ".".into())).unwrap_or_default();
    let line =
        app::host().map(|host| mem_hooks::status_line(input, host, folder, Timestamp::now()));
    view::line(line.as_deref().unwrap_or("mem: not working (see: mem status)"))
}
