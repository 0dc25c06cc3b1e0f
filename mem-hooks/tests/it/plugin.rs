//! The repository's `plugin/` folder holds what `mem install` writes. `UPDATE_DOCS=1` renews it.

use std::fs;
use std::path::{Path, PathBuf};

use mem_hooks::install::{Client, Scope, inspect};
use serde_json::{Value, json};

use crate::install::{CODEX, Machine, SETTINGS, STATE};

const LAUNCH: &str = "${CLAUDE_PLUGIN_ROOT}/launch.sh";

fn in_plugin(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../plugin").join(name)
}

#[track_caller]
fn assert_holds(name: &str, text: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(in_plugin(name), text).unwrap();
    }
    let held = fs::read_to_string(in_plugin(name)).unwrap();
    assert_eq!(held, text, "plugin/{name} has drifted; run this test with UPDATE_DOCS=1");
}

/// The hooks in the file `settings`, run through the plugin's launcher.
fn launched_hooks(machine: &Machine, client: Client, settings: &str) -> Value {
    let mut hooks = machine.json(settings)["hooks"].take();
    let events = hooks.as_object_mut().unwrap().values_mut();
    for group in events.flat_map(|groups| groups.as_array_mut().unwrap()) {
        group["hooks"][0]["command"] = json!(format!("sh \"{LAUNCH}\" hook --plugin {client}"));
    }
    json!({ "hooks": hooks })
}

fn server(mut entry: Value, shell_args: &[&str]) -> String {
    (entry["command"], entry["args"]) = (json!("sh"), json!(shell_args));
    format!("{:#}\n", json!({"mcpServers": {"mem": entry}}))
}

#[test]
fn the_plugin_gives_claude_code_what_install_does() {
    let machine = Machine::new();
    machine.install(Client::ClaudeCode, &Scope::User);

    let mut hooks = launched_hooks(&machine, Client::ClaudeCode, SETTINGS);
    // In place of the permission rule, which a plugin cannot carry.
    let mut permission = hooks["hooks"]["PreToolUse"][0].clone();
    permission["matcher"] = json!("^mcp__mem__[a-z]+$");
    hooks["hooks"]["PreToolUse"].as_array_mut().unwrap().push(permission);
    let hooks = format!("{hooks:#}\n").replace("mcp__mem__", "mcp__plugin_mem_mem__");
    assert_holds("hooks/hooks.json", &hooks);

    let entry = machine.json(STATE)["mcpServers"]["mem"].take();
    assert_holds(".mcp.json", &server(entry, &[LAUNCH, "mcp", "--plugin", "claude-code"]));

    let commands = fs::read_dir(machine.path("home/.claude/commands/mem")).unwrap();
    let commands = Vec::from_iter(commands.flatten());
    for command in &commands {
        let text = fs::read_to_string(command.path()).unwrap();
        assert!(text.contains("disable-model-invocation: true") && !text.contains(['$', '!']));
        assert_holds(&format!("commands/{}", command.file_name().display()), &text);
    }
    assert_eq!(fs::read_dir(in_plugin("commands")).unwrap().count(), commands.len());
}

#[test]
fn the_plugin_gives_codex_what_install_does() {
    let machine = Machine::new();
    machine.install(Client::Codex, &Scope::User);
    let hooks = launched_hooks(&machine, Client::Codex, "home/.codex/hooks.json");
    assert_holds("codex/hooks.json", &format!("{hooks:#}\n"));

    // Codex does not tell a server where its plugin is, so this finds mem as the launcher does.
    let line = r#"read -r program 2>/dev/null <"${MEM_HOME:-$HOME/.mem}/program"; [ -x "$program" ] || program=mem; exec "$program" mcp"#;
    let mut config: Value = toml_edit::de::from_str(&machine.read(CODEX)).unwrap();
    assert_holds("codex/mcp.json", &server(config["mcp_servers"]["mem"].take(), &["-c", line]));
}

#[test]
fn the_manifests_have_the_version_of_the_program() {
    for name in [".claude-plugin/plugin.json", ".codex-plugin/plugin.json"] {
        let manifest: Value = fs::read_to_string(in_plugin(name)).unwrap().parse().unwrap();
        assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"), "{name}");
    }
}

#[test]
fn an_enabled_plugin_is_an_install_and_what_stops_it_is_named() {
    let claude = |more: &str| format!(r#"{{"enabledPlugins": {{"mem@mem": true}}{more}}}"#);
    let codex = |more: &str| format!("[plugins.\"mem@mem\"]\nenabled = true\n{more}");
    let trust = "[hooks.state.\"mem@mem:codex/hooks.json:stop:0:0\"]\ntrusted_hash = 'x'\n";
    let denial = r#", "permissions": {"deny": ["mcp__plugin_mem_mem"]}"#;
    let cases = [
        (Client::ClaudeCode, SETTINGS, claude(""), None),
        (Client::ClaudeCode, SETTINGS, claude(r#", "disableAllHooks": true"#), Some("AllHooks")),
        (Client::ClaudeCode, SETTINGS, claude(denial), Some("permissions.deny")),
        (Client::Codex, CODEX, codex(trust), None),
        (Client::Codex, CODEX, codex(""), Some("until you trust them")),
        (Client::Codex, CODEX, codex("[features]\nhooks = false"), Some("features.hooks")),
    ];
    for (client, file, text, cause) in cases {
        let machine = Machine::new();
        machine.write(file, &text);
        let wiring = inspect(client, &machine.places, &machine.project);
        assert!(wiring.installed && wiring.has_hooks && wiring.scopes.is_empty(), "{text}");
        let causes = Vec::from_iter(wiring.problems.iter().map(|problem| &problem.cause));
        assert_eq!(causes.len(), cause.iter().len(), "{causes:?}");
        assert!(cause.is_none_or(|cause| causes[0].contains(cause)), "{causes:?}");

        machine.write(file, text.replacen("true", "false", 1));
        assert!(!inspect(client, &machine.places, &machine.project).installed, "{text}");
    }
}
