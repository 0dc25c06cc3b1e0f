//! Each broken link in a client's settings is named, with its remedy.

use mem_hooks::install::{Client, Scope, Wiring, inspect};
use serde_json::{Value, json};

use crate::install::{LOCAL, Machine, SETTINGS, STATE};

const SHARED: &str = "我的 项目/.claude/settings.json";
const MANAGED: &str = "managed/managed-settings.json";

fn installed() -> Machine {
    let machine = Machine::new();
    machine.install(Client::ClaudeCode, &Scope::User);
    machine
}

fn wiring(machine: &Machine) -> Wiring {
    inspect(Client::ClaudeCode, &machine.places, &machine.project)
}

/// Replaces top-level keys of a file.
fn overwrite(machine: &Machine, file: &str, keys: Value) {
    let mut settings = if machine.path(file).exists() { machine.json(file) } else { json!({}) };
    settings.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    machine.write(file, settings.to_string());
}

#[test]
fn a_fresh_install_is_healthy() {
    let machine = Machine::new();
    for &client in Client::EVERY {
        let before = inspect(client, &machine.places, &machine.project);
        assert!(!before.installed && before.problems.is_empty());
        machine.install(client, &Scope::User);
        let mut after = inspect(client, &machine.places, &machine.project);
        // That is the person's step.
        after.problems.retain(|problem| !problem.cause.contains("not trusted"));
        assert_eq!(
            (after.installed, after.scopes, after.problems),
            (true, vec![Scope::User], vec![])
        );
        assert_eq!(
            after.server.map(|server| (server.command, server.args)),
            Some((machine.binary.clone(), vec!["mcp".into()]))
        );
    }
}

#[test]
fn a_project_install_counts_only_in_its_project() {
    let machine = Machine::new();
    let scope = Scope::Project(machine.project.clone());
    machine.install(Client::ClaudeCode, &scope);
    assert_eq!((wiring(&machine).scopes, wiring(&machine).problems), (vec![scope], vec![]));
    assert!(!inspect(Client::ClaudeCode, &machine.places, &machine.path("other")).installed);
    overwrite(&machine, LOCAL, json!({"permissions": {}}));
    assert_eq!(wiring(&machine).problems[0].remedy, "run `mem install --scope project`");
}

#[test]
fn each_broken_link_is_the_one_problem() {
    let cases = [
        (LOCAL, json!({"disableAllHooks": true}), "disableAllHooks", "set it to false"),
        (
            "managed/managed-settings.d/10.json",
            json!({"disableAllHooks": true}),
            "10.json",
            "administrator",
        ),
        (MANAGED, json!({"allowManagedHooksOnly": true}), "allowManagedHooksOnly", "administrator"),
        (MANAGED, json!({"allowedMcpServers": []}), "allowedMcpServers", "administrator"),
        (
            MANAGED,
            json!({"deniedMcpServers": [{"serverName": "mem"}]}),
            "deniedMcpServers",
            "administrator",
        ),
        (
            SETTINGS,
            json!({"hooks": {}}),
            "no hook for SessionStart, SubagentStart",
            "`mem install`",
        ),
        (SETTINGS, json!({"permissions": {}}), "no permission", "`mem install`"),
        (
            SHARED,
            json!({"permissions": {"deny": ["mcp__mem__*"]}}),
            "permissions.deny",
            "off that list",
        ),
        (STATE, json!({"mcpServers": {}}), "not registered", "`mem install`"),
        (
            STATE,
            json!({"projects": {"ROOT": {"disabledMcpServers": ["mem"]}}}),
            "disabledMcpServers",
            "off that list",
        ),
        (
            "我的 项目/.mcp.json",
            json!({"mcpServers": {"mem": {"command": "npx"}}}),
            "another program",
            "rename",
        ),
    ];
    for (file, keys, cause, remedy) in cases {
        let machine = installed();
        let keys =
            keys.to_string().replace("ROOT", &machine.project.to_str().unwrap().replace('\\', "/"));
        overwrite(&machine, file, keys.parse().unwrap());
        let problems = wiring(&machine).problems;
        assert!(
            matches!(&problems[..], [one] if one.cause.contains(cause) && one.remedy.contains(remedy)),
            "{problems:?}"
        );
        if problems[0].install_mends {
            machine.install(Client::ClaudeCode, &Scope::User);
            assert_eq!(wiring(&machine).problems, []);
        }
    }
}

#[test]
fn the_nearest_layer_decides_whether_hooks_run() {
    let machine = installed();
    overwrite(&machine, SETTINGS, json!({"disableAllHooks": true, "allowManagedHooksOnly": true}));
    assert_eq!(wiring(&machine).problems.len(), 1);
    overwrite(&machine, SHARED, json!({"disableAllHooks": false}));
    assert_eq!(wiring(&machine).problems, []);
}

#[test]
fn a_moved_binary_is_named_for_the_server_and_the_hooks() {
    let machine = installed();
    std::fs::remove_file(&machine.binary).unwrap();
    let problems = wiring(&machine).problems;
    assert_eq!(problems.len(), 2);
    assert!(
        problems.iter().all(|problem| problem.install_mends
            && problem.cause.contains("bin/mem, which does not exist"))
    );
}

#[test]
fn a_malformed_file_is_named_instead_of_what_it_hides() {
    let machine = installed();
    machine.write(SETTINGS, "{\n oops");
    let problems = wiring(&machine).problems;
    assert!(
        matches!(&problems[..], [one] if one.cause.contains("settings.json, line 2")),
        "{problems:?}"
    );
}

#[test]
fn other_clients_can_switch_the_server_off() {
    let machine = Machine::new();
    machine.install(Client::Codex, &Scope::User);
    machine.install(Client::Gemini, &Scope::User);
    machine.write(
        "home/.codex/config.toml",
        machine.read("home/.codex/config.toml") + "enabled = false\n",
    );
    overwrite(&machine, "home/.gemini/settings.json", json!({"mcp": {"excluded": ["mem"]}}));
    for client in [Client::Codex, Client::Gemini] {
        assert!(
            inspect(client, &machine.places, &machine.project).problems[0].cause.contains(" off")
        );
    }
}
