//! Installing into clients' settings, and taking it out again.

use std::fs;
use std::path::{Path, PathBuf};

use mem_hooks::install::{Client, Error, Places, Scope, install, uninstall};
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const SETTINGS: &str = "home/.claude/settings.json";
pub(crate) const STATE: &str = "home/.claude.json";
pub(crate) const LOCAL: &str = "我的 项目/.claude/settings.local.json";
pub(crate) const CODEX: &str = "home/.codex/config.toml";

/// A home, a project and a copy of mem, in a temporary folder.
pub(crate) struct Machine {
    root: TempDir,
    pub(crate) places: Places,
    pub(crate) binary: PathBuf,
    pub(crate) project: PathBuf,
}

impl Machine {
    pub(crate) fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let at = |name| root.path().join(name);
        let mut places = Places::new(at("home"), None, at("config"));
        places.claude_managed_dir = at("managed");
        let machine =
            Self { places, binary: at("张 三's bin/mem"), project: at("我的 项目"), root };
        machine.write("张 三's bin/mem", "");
        fs::create_dir(&machine.places.home).unwrap();
        fs::create_dir(&machine.project).unwrap();
        machine
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        serde_json::from_str(self.read(name).trim_start_matches('\u{feff}')).unwrap()
    }

    pub(crate) fn install(&self, client: Client, scope: &Scope) -> Vec<PathBuf> {
        install(client, scope, &self.places, &self.binary)
            .unwrap()
            .apply(&self.path("backups"))
            .unwrap()
    }

    /// The command line of a hook.
    fn hook(&self) -> String {
        format!("\"{}\" hook", self.binary.to_str().unwrap().replace('\\', "/"))
    }

    pub(crate) fn uninstall(&self, client: Client, scope: &Scope) {
        uninstall(client, scope, &self.places).unwrap().apply(&self.path("backups")).unwrap();
    }

    fn refusal(&self, client: Client, scope: &Scope) -> Error {
        install(client, scope, &self.places, &self.binary).unwrap_err()
    }
}

fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).unwrap().next().is_none()
}

#[test]
fn claude_code_gets_hooks_a_server_and_a_permission() {
    let machine = Machine::new();
    let plan = install(Client::ClaudeCode, &Scope::User, &machine.places, &machine.binary).unwrap();
    assert_eq!(plan.changes()[0].edits[0], "add the SessionStart hook");
    assert_eq!(plan.changes()[1].file, machine.path(STATE));
    assert!(is_empty(&machine.places.home));
    plan.apply(&machine.path("backups")).unwrap();

    let settings = machine.json(SETTINGS);
    let handler = json!({"type": "command", "command": machine.hook(), "timeout": 5});
    assert_eq!(settings["hooks"].as_object().unwrap().len(), 10);
    assert_eq!(settings["hooks"]["Stop"], json!([{"hooks": [handler]}]));
    assert_eq!(
        settings["hooks"]["PostToolUse"][0]["matcher"],
        "mcp__mem__remember|mcp__mem__forget"
    );
    assert_eq!(settings["permissions"], json!({"allow": ["mcp__mem"]}));
    assert_eq!(machine.read(SETTINGS), format!("{settings:#}\n"));
    let server = json!({"type": "stdio", "command": machine.binary, "args": ["mcp"]});
    assert_eq!(machine.json(STATE), json!({"mcpServers": {"mem": server}}));
}

#[test]
fn twice_is_once_and_uninstall_leaves_nothing() {
    let files = [
        STATE,
        "config/Claude/claude_desktop_config.json",
        "home/.cursor/mcp.json",
        CODEX,
        "home/.gemini/settings.json",
    ];
    for (client, file) in Client::ALL.into_iter().zip(files) {
        let machine = Machine::new();
        assert!(uninstall(client, &Scope::User, &machine.places).unwrap().changes().is_empty());
        machine.install(client, &Scope::User);
        assert!(machine.read(file).contains("张 三's bin"), "{client}");
        assert!(
            install(client, &Scope::User, &machine.places, &machine.binary)
                .unwrap()
                .changes()
                .is_empty()
        );
        machine.uninstall(client, &Scope::User);
        assert!(is_empty(&machine.places.home) && !machine.path(file).exists(), "{client}");
        assert_eq!(client.to_string().parse::<Client>().unwrap(), client);
    }
}

#[test]
fn project_scope_writes_only_uncommitted_settings() {
    let machine = Machine::new();
    let scope = Scope::Project(machine.project.clone());
    machine.install(Client::ClaudeCode, &scope);
    assert_eq!(machine.json(LOCAL)["permissions"]["allow"][0], "mcp__mem");
    let key = machine.project.to_str().unwrap().replace('\\', "/");
    assert_eq!(machine.json(STATE)["projects"][key]["mcpServers"]["mem"]["args"][0], "mcp");
    assert!(!machine.path(SETTINGS).exists());
    machine.uninstall(Client::ClaudeCode, &scope);
    assert!(is_empty(&machine.project) && is_empty(&machine.places.home));
    assert!(matches!(
        machine.refusal(Client::Cursor, &scope),
        Error::NoProjectScope(Client::Cursor)
    ));
}

#[test]
fn a_moved_configuration_folder_holds_both_files() {
    let mut machine = Machine::new();
    machine.places.claude_config_dir = Some(machine.path("elsewhere"));
    machine.install(Client::ClaudeCode, &Scope::User);
    assert!(
        machine.path("elsewhere/settings.json").exists()
            && machine.path("elsewhere/.claude.json").exists()
    );
    assert!(is_empty(&machine.places.home));
}

#[test]
fn uninstall_restores_every_byte() {
    let theirs = json!({
        "z": "中文", "permissions": {"allow": ["Bash(ls)"], "deny": []},
        "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "claude-mem hook"}, {"command": "cd x && /bin/mem hook"}]}]},
    });
    let pretty = format!("{theirs:#}\n");
    let cases = [
        (Client::ClaudeCode, SETTINGS, theirs.to_string()),
        (Client::ClaudeCode, SETTINGS, format!("\u{feff}{}", pretty.replace("  ", "\t").replace('\n', "\r\n"))),
        (Client::ClaudeCode, SETTINGS, pretty),
        (Client::ClaudeCode, STATE, r#"{ "n": [1.0, 1e999, 12345678901234567890123], "cut": "\ud83d\u4e2d" }"#.into()),
        (Client::Gemini, "home/.gemini/settings.json", "// top\n{\n  \"mcpServers\": {\n    // none, yet\n  }\n}\n".into()),
        (Client::Gemini, "home/.gemini/settings.json", format!("/* mine */\n{theirs:#}\n").replace("Stop", "AfterAgent")),
        (Client::Codex, CODEX, "# mine\nmodel = 'o3'  # why\n\n[mcp_servers.a]\ncommand = \"a\"\n\n[tui]\nx = 1_0\n# end\n".into()),
        (Client::Codex, CODEX, "\u{feff}a = 1\r\nsince = 2026-01-02\r\nb = 2".into()),
        (Client::Codex, CODEX, "[mcp_servers]\n".into()),
        (Client::Codex, CODEX, "# only a comment\n".into()),
    ];
    for (client, file, before) in cases {
        let machine = Machine::new();
        machine.write(file, &before);
        let backups = machine.install(client, &Scope::User);
        assert_eq!(fs::read_to_string(&backups[0]).unwrap(), before);
        let installed = machine.read(file);
        assert!(installed.contains("bin/mem"), "{installed}");
        assert_eq!(installed.contains('\r'), before.contains('\r'));
        assert!(
            !before.contains('\r') || !installed.replace("\r\n", "").contains('\n'),
            "{installed:?}"
        );
        machine.uninstall(client, &Scope::User);
        assert_eq!(machine.read(file), before);
    }
}

#[test]
fn codex_gets_a_table_or_joins_an_inline_one() {
    let machine = Machine::new();
    machine.write(CODEX, "model = \"o3\"\n");
    machine.install(Client::Codex, &Scope::User);
    let table =
        format!("[mcp_servers.mem]\ncommand = {}\nargs = [\"mcp\"]\n", json!(machine.binary));
    assert!(machine.read(CODEX).starts_with(&format!("model = \"o3\"\n\n{table}")));
    let config: Value = toml_edit::de::from_str(&machine.read(CODEX)).unwrap();

    for before in ["mcp_servers = { a = { command = \"a\" } }\n", "mcp_servers.a.command = \"a\"\n"]
    {
        machine.write(CODEX, before);
        machine.install(Client::Codex, &Scope::User);
        let servers: Value = toml_edit::de::from_str(&machine.read(CODEX)).unwrap();
        assert_eq!(
            servers["mcp_servers"],
            json!({"a": {"command": "a"}, "mem": config["mcp_servers"]["mem"]})
        );
    }
}

#[test]
fn an_empty_file_is_fine() {
    for empty in ["", " \n", "\u{feff}", "{}"] {
        let machine = Machine::new();
        machine.write(SETTINGS, empty);
        machine.install(Client::ClaudeCode, &Scope::User);
        assert_eq!(machine.json(SETTINGS)["permissions"]["allow"][0], "mcp__mem");
    }
}

#[test]
fn a_moved_binary_is_updated_in_place() {
    let mut machine = Machine::new();
    let files = [SETTINGS, STATE, CODEX];
    let install_both = |machine: &Machine| {
        [Client::ClaudeCode, Client::Codex].map(|client| machine.install(client, &Scope::User))
    };
    install_both(&machine);
    machine.write(SETTINGS, machine.read(SETTINGS).replace(": 5", ": 30"));
    machine.write(
        CODEX,
        machine.read(CODEX).replace("/mem\"", "/mem\" # mine") + "env = { MEM_HOME = \"/m\" }\n",
    );
    let expected = files.map(|file| machine.read(file).replace("张 三's bin", "李 四's bin"));
    machine.binary = machine.path("李 四's bin/mem");
    install_both(&machine);
    assert_eq!(files.map(|file| machine.read(file)), expected);
}

#[test]
fn hand_written_and_outdated_entries_are_not_doubled() {
    let machine = Machine::new();
    let (theirs, by_hand) = (
        json!({"type": "command", "command": "say done"}),
        json!({"type": "command", "command": "'/a b/mem' hook"}),
    );
    let hooks = json!({
        "Stop": [{"hooks": [by_hand, theirs]}, {"hooks": [by_hand]}],
        "PreToolUse": [{"matcher": "Bash", "hooks": [by_hand]}],
        "Notification": [{"hooks": [by_hand]}],
    });
    machine.write(SETTINGS, json!({"hooks": hooks}).to_string());
    machine.write(STATE, r#"{"mcpServers": {"mem": {"command": "mem-mcp"}}}"#);
    machine.install(Client::ClaudeCode, &Scope::User);
    let ours = json!({"type": "command", "command": machine.hook()});
    assert_eq!(machine.json(SETTINGS)["hooks"]["Stop"], json!([{"hooks": [ours, theirs]}]));
    assert!(!machine.read(SETTINGS).contains("/a b/mem"));
    assert_eq!(
        machine.json(STATE)["mcpServers"]["mem"],
        json!({"command": machine.binary, "args": ["mcp"]})
    );
    machine.uninstall(Client::ClaudeCode, &Scope::User);
    assert_eq!(machine.json(SETTINGS), json!({"hooks": {"Stop": [{"hooks": [theirs]}]}}));
}

#[test]
fn malformed_settings_are_named_with_their_line() {
    let cases: &[(Client, &str, &[u8], usize)] = &[
        (Client::ClaudeCode, STATE, b"{\n\"a\": 1,\n\"b\": }", 3),
        (Client::ClaudeCode, SETTINGS, b"{\n// no\n}", 2),
        (Client::ClaudeCode, SETTINGS, b"[]", 1),
        (Client::ClaudeCode, SETTINGS, b"{\n\"a\": \"\xff\"}", 2),
        (Client::ClaudeCode, SETTINGS, b"{\n\"hooks\": []\n}", 2),
        (
            Client::ClaudeCode,
            SETTINGS,
            b"{\n\"hooks\": {\n},\n\"permissions\": {\"allow\": \"x\"}\n}",
            4,
        ),
        (Client::ClaudeCode, SETTINGS, &[b'['; 100_000], 1),
        (Client::Codex, CODEX, b"a = 1\nb = \n", 2),
        (Client::Codex, CODEX, b"a = 1\nmcp_servers = 2\n", 2),
    ];
    for &(client, file, text, line) in cases {
        let machine = Machine::new();
        machine.write(file, text);
        let message = machine.refusal(client, &Scope::User).to_string();
        assert!(
            message.starts_with(&format!("{}, line {line}:", machine.path(file).display())),
            "{message}"
        );
    }
}

#[test]
fn another_server_named_mem_is_left_alone() {
    let machine = Machine::new();
    machine.write(STATE, r#"{"mcpServers": {"mem": {"command": "/bin/mem0", "args": ["mcp"]}}}"#);
    machine.write(SETTINGS, r#"{"permissions": {"allow": ["mcp__mem"]}}"#);
    assert!(matches!(machine.refusal(Client::ClaudeCode, &Scope::User), Error::NameTaken(_)));
    assert!(
        uninstall(Client::ClaudeCode, &Scope::User, &machine.places).unwrap().changes().is_empty()
    );
}

#[test]
fn a_binary_that_could_not_be_recognised_later_is_refused() {
    let mut machine = Machine::new();
    for binary in ["mem".into(), machine.path("renamed")] {
        machine.binary = binary;
        assert!(matches!(machine.refusal(Client::ClaudeCode, &Scope::User), Error::Binary(_)));
    }
}

#[test]
fn a_file_changed_since_the_plan_stops_every_write() {
    let machine = Machine::new();
    let plan = install(Client::ClaudeCode, &Scope::User, &machine.places, &machine.binary).unwrap();
    machine.write(STATE, r#"{"new": 1}"#);
    assert!(matches!(plan.apply(&machine.path("backups")), Err(Error::Changed(_))));
    assert_eq!(machine.read(STATE), r#"{"new": 1}"#);
    assert!(!machine.path("home/.claude").exists());
}

#[cfg(unix)]
#[test]
fn links_and_modes_survive_and_backups_are_private() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    let machine = Machine::new();
    machine.write("dotfiles/state.json", "{}\n");
    fs::set_permissions(machine.path("dotfiles/state.json"), fs::Permissions::from_mode(0o664))
        .unwrap();
    symlink("../dotfiles/state.json", machine.path(STATE)).unwrap();
    let backups = machine.install(Client::ClaudeCode, &Scope::User);
    assert!(
        machine.path(STATE).is_symlink()
            && machine.read("dotfiles/state.json").contains("mcpServers")
    );
    assert_eq!(
        [machine.path(STATE), backups[0].clone(), machine.path("backups")].map(|path| mode(&path)),
        [0o664, 0o600, 0o700]
    );
    machine.uninstall(Client::ClaudeCode, &Scope::User);
    assert!(machine.path(STATE).is_symlink());
    assert_eq!(machine.read(STATE), "{}\n");
}
