//! `mem mcp`.

use anyhow::Result;
use clap::Args;
use mem_hooks::install::{Client, has_own_server};

use crate::app::Launch;

/// Serve the Model Context Protocol on standard input and output
#[derive(Debug, Args)]
pub(super) struct McpArgs {
    /// The client whose plugin starts it
    #[arg(long, hide = true)]
    plugin: Option<Client>,
}

impl McpArgs {
    pub(super) fn run(self, Launch { host, folder }: Launch) -> Result<()> {
        let start = host.start.as_ref().unwrap_or(&folder);
        let is_second =
            |client| has_own_server(client, &host.places, &mem_store::main_folder(start));
        if self.plugin.is_some_and(is_second) {
            return Ok(mem_mcp::serve_nothing()?);
        }
        // With `-C` there is no start, and no variable names the folder.
        let variable = |name: &str| host.start.as_ref().and(std::env::var_os(name));
        Ok(mem_mcp::serve_session(host.environment, Some(folder), host.session, variable)?)
    }
}
