//! `mem mcp`.

use anyhow::Result;

use crate::app::Invocation;

pub(crate) fn run(invocation: Invocation) -> Result<()> {
    let Invocation { host, folder } = invocation;
    Ok(mem_mcp::serve(host.environment, Some(host.start.unwrap_or(folder)))?)
}
