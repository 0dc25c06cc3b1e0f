//! What this machine has that could be imported.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::folders::children;
use super::{claude_mem, claude_memory, read_text};
use crate::app::{self, App};
use crate::view;

const RULE_FILES: [&str; 4] = ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "AGENTS.md"];
/// Where the MCP memory server writes by default, inside one of npx's folders.
const GRAPH_FOLDER: &str = "node_modules/@modelcontextprotocol/server-memory/dist";

/// Prints the command for each source that there is.
pub(crate) fn mention_sources(app: &App) -> io::Result<()> {
    let personal = app.host.places.claude_dir().join("CLAUDE.md");
    let rules = RULE_FILES.iter().map(|name| app.place.root.join(name));
    let mut sources = vec![(claude_mem_database(app), "", "claude-mem's notes")];
    sources.extend(graphs(app).into_iter().map(|path| (path, "", "the MCP memory server's notes")));
    sources
        .extend(memory_folder(app).map(|path| (path, "", "Claude Code's notes on this project")));
    sources.extend(
        rules.filter(|path| *path != personal).map(|path| (path, "", "this project's rules")),
    );
    sources.push((personal, " --global", "your own rules"));
    sources.retain(|(path, ..)| path.exists());
    if !sources.is_empty() {
        view::line("Found notes that you can import; add --dry-run to look first:")?;
    }
    sources.iter().try_for_each(|(path, flag, what)| {
        let path = view::path(path);
        let quoted = shlex::try_quote(&path).unwrap_or_default();
        view::line(format!("  mem import{flag} {quoted}  # {what}"))
    })
}

fn claude_mem_database(app: &App) -> PathBuf {
    let usual = app.host.places.home.join(".claude-mem");
    let settings = settings(&usual.join("settings.json"));
    let set = [&settings, &settings["env"]].map(|table| table["CLAUDE_MEM_DATA_DIR"].as_str());
    let folder = app::claude_mem_folder().or(set.into_iter().flatten().next().map(PathBuf::from));
    folder.map_or(usual, |folder| expand(app, &folder)).join(claude_mem::DATABASE)
}

fn graphs(app: &App) -> Vec<PathBuf> {
    let places = &app.host.places;
    let clients = [
        places.claude_config_dir.as_ref().unwrap_or(&places.home).join(".claude.json"),
        places.app_config.join("Claude/claude_desktop_config.json"),
        app.place.root.join(".mcp.json"),
    ];
    let mut paths = Vec::new();
    for client in clients.map(|path| settings(&path)) {
        let servers = client["mcpServers"].as_object().into_iter().flat_map(|all| all.values());
        let set = servers.filter_map(|server| server["env"]["MEMORY_FILE_PATH"].as_str());
        paths.extend(set.map(PathBuf::from).filter(|path| path.is_absolute()));
    }
    for cached in children(&places.home.join(".npm/_npx")) {
        paths.extend(
            ["memory.jsonl", "memory.json"].map(|name| cached.join(GRAPH_FOLDER).join(name)),
        );
    }
    paths.sort();
    paths.dedup();
    paths
}

fn memory_folder(app: &App) -> Option<PathBuf> {
    let claude = app.host.places.claude_dir();
    if let Some(moved) = settings(&claude.join("settings.json"))["autoMemoryDirectory"].as_str() {
        return claude_memory::folder_at(&expand(app, Path::new(moved)));
    }
    let root = mem_store::main_folder(&app.place.root);
    let slug = root.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    claude_memory::folder_at(&claude.join("projects").join(slug))
}

/// Another tool's settings, or null if there are none that can be read.
fn settings(path: &Path) -> Value {
    read_text(path).ok().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

fn expand(app: &App, path: &Path) -> PathBuf {
    app.host.places.home.join(path.strip_prefix("~").unwrap_or(path))
}
