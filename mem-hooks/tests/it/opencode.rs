//! Installing OpenCode's plugin and its server entry.

use mem_hooks::install::{Client, Scope, inspect, install, uninstall};
use serde_json::json;

use crate::install::Machine;

const PLUGIN: &str = "home/.config/opencode/plugins/mem.js";
const PLAIN: &str = "home/.config/opencode/opencode.json";
const COMMENTED: &str = "home/.config/opencode/opencode.jsonc";

fn remove(machine: &Machine) {
    let plan = uninstall(Client::OpenCode, &Scope::User, &machine.places).unwrap();
    plan.apply(&machine.path("backups")).unwrap();
}

fn problems(machine: &Machine) -> Vec<String> {
    let wiring = inspect(Client::OpenCode, &machine.places, &machine.project);
    wiring.problems.into_iter().map(|problem| problem.cause).collect()
}

#[test]
fn an_uninstall_leaves_either_settings_file_as_it_was() {
    let texts = [
        "{\n  // mine\n  \"mcp\": {\n    \"docs\": {\"type\": \"remote\",},\n  },\n}\n",
        "{\r\n\t\"theme\": \"暗\", /* x */\r\n}",
        r#"{"theme": "dark",}"#,
        r#"{"$schema": "https://opencode.ai/config.json"}"#,
    ];
    for (file, other) in [(PLAIN, COMMENTED), (COMMENTED, PLAIN)] {
        for text in texts {
            let machine = Machine::new();
            machine.write(file, text);
            machine.install(Client::OpenCode, &Scope::User);
            assert!(machine.read(file).contains("\"local\"") && !machine.path(other).exists());
            // The entry is found where it is, whichever file has appeared since.
            machine.write(other, "// later");
            assert!(machine.install(Client::OpenCode, &Scope::User).is_empty());
            remove(&machine);
            assert_eq!([machine.read(file), machine.read(other)], [text, "// later"]);
            assert!(!machine.path(PLUGIN).parent().unwrap().exists());
        }
    }
}

#[test]
fn the_path_is_data_and_follows_the_program() {
    let mut machine = Machine::new();
    machine.install(Client::OpenCode, &Scope::User);
    std::fs::remove_file(&machine.binary).unwrap();
    assert_eq!(problems(&machine).len(), 2, "the server and the plugin");

    machine.binary = machine.path("`${x}` $& '/mem");
    machine.write("`${x}` $& '/mem", "");
    machine.install(Client::OpenCode, &Scope::User);

    assert!(problems(&machine).is_empty());
    assert!(machine.read(PLUGIN).contains(&format!("PROGRAM = {};\n", json!(machine.binary))));
    assert_eq!(machine.json(PLAIN)["mcp"]["mem"]["command"], json!([machine.binary, "mcp"]));
    machine.write(PLUGIN, machine.read(PLUGIN) + "// from another release\n");
    assert!(inspect(Client::OpenCode, &machine.places, &machine.project).is_outdated);
    remove(&machine);
    assert!(!machine.path("home/.config/opencode").exists());
}

#[test]
fn a_plugin_of_that_name_that_is_not_mems_stays() {
    let (machine, theirs) = (Machine::new(), "const PROGRAM = \"mem\";\n");
    machine.write(PLUGIN, theirs);
    let error = install(Client::OpenCode, &Scope::User, &machine.places, &machine.binary);
    assert!(error.unwrap_err().to_string().contains("this plugin is not mem's"));
    remove(&machine);
    assert_eq!(machine.read(PLUGIN), theirs);
    assert!(!inspect(Client::OpenCode, &machine.places, &machine.project).installed);
}

#[test]
fn a_missing_plugin_and_an_unreadable_database_are_named() {
    let machine = Machine::new();
    machine.install(Client::OpenCode, &Scope::User);
    machine.write("home/.local/share/opencode/opencode.db", "not SQLite ".repeat(20));
    let [database] = &problems(&machine)[..] else { panic!("one problem") };
    assert!(database.contains("not a database"), "{database}");
    std::fs::remove_file(machine.path(PLUGIN)).unwrap();
    let wiring = inspect(Client::OpenCode, &machine.places, &machine.project);
    assert!(wiring.installed && !wiring.has_hooks);
}
