//! `mem mcp`.

use std::path::PathBuf;

use anyhow::Result;

use crate::app::Launch;

pub(super) fn run(mut folder: Option<PathBuf>) -> Result<()> {
    // An editor with no folder open may hand over its `${workspaceFolder}` as it was written.
    let placeholder = folder.take_if(|it| it.to_string_lossy().starts_with("${") && !it.is_dir());
    let Launch { host, folder } = Launch::new(folder)?;
    let folder = placeholder.is_none().then(|| host.start.unwrap_or(folder));
    Ok(mem_mcp::serve_session(host.environment, folder, host.session)?)
}
