//! `mem install`, `mem uninstall` and `mem init`.

use crate::sandbox::{MEM, Sandbox, write};

#[test]
fn install_adds_only_our_entries_once_and_uninstall_restores() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let settings = sandbox.home.join(".claude/settings.json");
    let own = "{\n  \"model\": \"opus\",\n  \"permissions\": {\n    \"allow\": [\n      \"Read\"\n    ]\n  }\n}\n";
    write(&settings, own);
    let read = || std::fs::read_to_string(&settings).unwrap();

    assert!(shop.ok(&["install", "--dry-run"]).starts_with("Would change"));
    assert!(read() == own && !sandbox.data("").exists());

    assert!(shop.ok(&["install", "--no-model"]).contains("keywords only"));
    let installed = read();
    assert!(
        installed.contains(MEM) && installed.contains("mcp__mem") && installed.contains("opus")
    );
    assert!(shop.ok(&["install", "--no-model"]).contains("already wired") && read() == installed);
    shop.ok(&["status"]);

    shop.add(&["Deploys go out on Tuesdays."]);
    shop.ok(&["uninstall"]);
    assert!(read() == own && !sandbox.home.join(".claude.json").exists());
    assert_eq!(shop.texts(&["list"]).len(), 1);
}

#[test]
fn malformed_settings_are_named_and_left_alone() {
    let sandbox = Sandbox::new();
    let settings = sandbox.home.join(".claude/settings.json");
    write(&settings, "{\n  \"model\": opus\n}");
    let message = sandbox.project("shop").fails(&["install", "--no-model"]);
    assert!(message.contains("settings.json") && message.contains("line 2"), "{message}");
    assert_eq!(std::fs::read_to_string(settings).unwrap(), "{\n  \"model\": opus\n}");
    assert!(!sandbox.home.join(".claude.json").exists());
}

#[test]
fn an_unreachable_hub_leaves_a_home_that_works() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let message = shop.fails(&["init"]);
    assert!(message.contains("HF_ENDPOINT") && message.contains("keywords"), "{message}");
    assert!(std::fs::read_to_string(sandbox.data("config.toml")).unwrap().contains("# top_k = 5"));
    shop.add(&["Deploys go out on Tuesdays."]);
    assert_eq!(shop.texts(&["search", "deploy"]).len(), 1);
}

#[test]
fn init_keeps_the_settings_that_are_there() {
    let sandbox = Sandbox::new();
    sandbox.configure("[recall]\ntop_k = 2\n");
    sandbox.project("shop").ok(&["init", "--no-model"]);
    assert_eq!(
        std::fs::read_to_string(sandbox.data("config.toml")).unwrap(),
        "[recall]\ntop_k = 2\n"
    );
}
