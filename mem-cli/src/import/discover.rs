//! What this machine has that could be imported.

use std::fs::File;
use std::path::{Path, PathBuf};

use mem_hooks::install::Places;
use mem_store::text;
use serde_json::Value;

use super::input::children;
use super::{claude_mem, claude_memory};

const RULE_FILES: [&str; 9] = [
    "CLAUDE.md",
    "CLAUDE.local.md",
    ".claude/CLAUDE.md",
    "AGENTS.md",
    ".claude/rules",
    ".cursor/rules",
    ".cursorrules",
    ".github/copilot-instructions.md",
    ".github/instructions",
];
const DECISION_FOLDERS: [&str; 5] = [
    "docs/adr",
    "doc/adr",
    "docs/decisions",
    "docs/architecture/decisions",
    "doc/architecture/decisions",
];
/// Where the MCP memory server writes by default, inside one of npx's folders.
const GRAPH_FOLDER: &str = "node_modules/@modelcontextprotocol/server-memory/dist";

/// A file or folder that an importer reads.
pub(crate) struct Importable {
    pub(crate) path: PathBuf,
    pub(crate) what: &'static str,
    /// Whether it is about every project.
    pub(crate) is_global: bool,
}

/// What there is for the project at `root`. `claude_mem` is where that tool was told to keep its data.
pub(crate) fn discover(
    places: &Places,
    root: &Path,
    claude_mem: Option<PathBuf>,
) -> Vec<Importable> {
    let personal = places.claude_dir().join("CLAUDE.md");
    let rules = RULE_FILES.iter().map(|name| root.join(name)).filter(|path| *path != personal);
    let groups = [
        (vec![claude_mem_database(places, claude_mem)], "claude-mem's notes", false),
        (graphs(places, root), "the MCP memory server's notes", false),
        (Vec::from_iter(memory_folder(places, root)), "Claude Code's notes on this project", false),
        (rules.collect(), "this project's rules", false),
        (DECISION_FOLDERS.map(|name| root.join(name)).into(), "this project's decisions", false),
        (vec![personal], "your own rules", true),
    ];
    let all = groups.into_iter().flat_map(|(paths, what, is_global)| {
        paths.into_iter().map(move |path| Importable { path, what, is_global })
    });
    all.filter(|found| found.path.exists()).collect()
}

fn claude_mem_database(places: &Places, folder: Option<PathBuf>) -> PathBuf {
    let usual = places.home.join(".claude-mem");
    let settings = settings(&usual.join("settings.json"));
    let set = [&settings, &settings["env"]].map(|table| table["CLAUDE_MEM_DATA_DIR"].as_str());
    let folder = folder.or(set.into_iter().flatten().next().map(PathBuf::from));
    folder.map_or(usual, |folder| expand(places, &folder)).join(claude_mem::DATABASE)
}

fn graphs(places: &Places, root: &Path) -> Vec<PathBuf> {
    let clients = [
        places.claude_config_dir.as_ref().unwrap_or(&places.home).join(".claude.json"),
        places.app_config.join("Claude/claude_desktop_config.json"),
        root.join(".mcp.json"),
    ];
    let mut paths = Vec::new();
    for client in clients.map(|path| settings(&path)) {
        let servers = client["mcpServers"].as_object().into_iter().flat_map(|all| all.values());
        let set = servers.filter_map(|server| server["env"]["MEMORY_FILE_PATH"].as_str());
        paths.extend(set.map(PathBuf::from).filter(|path| path.is_absolute()));
    }
    for cached in children(&places.home.join(".npm/_npx")) {
        let folder = cached.join(GRAPH_FOLDER);
        paths.extend(["memory.jsonl", "memory.json"].map(|name| folder.join(name)));
    }
    paths.sort();
    paths.dedup();
    paths
}

fn memory_folder(places: &Places, root: &Path) -> Option<PathBuf> {
    let claude = places.claude_dir();
    if let Some(moved) = settings(&claude.join("settings.json"))["autoMemoryDirectory"].as_str() {
        return claude_memory::find(&expand(places, Path::new(moved)));
    }
    let root = mem_store::main_folder(root);
    let slug = root.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    claude_memory::find(&claude.join("projects").join(slug))
}

/// Another tool's settings, or null if there are none that can be read.
fn settings(path: &Path) -> Value {
    let text = File::open(path).and_then(text::read);
    text.ok().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

fn expand(places: &Places, path: &Path) -> PathBuf {
    places.home.join(path.strip_prefix("~").unwrap_or(path))
}
