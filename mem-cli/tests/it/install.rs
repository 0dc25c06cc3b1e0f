//! `mem install`, `mem uninstall` and `mem init`.

use serde_json::{Value, json};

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
fn other_clients_are_named_and_an_absent_claude_code_is_not_wired() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    write(&sandbox.home.join(".codex/config.toml"), "model = 'o3'\n");
    let said = shop.ok(&["install", "--no-model"]);
    assert!(said.contains("mem install --client codex") && !said.contains("Ready"), "{said}");
    assert!(
        !sandbox.home.join(".claude").exists() && !shop.ok(&["status"]).contains("claude-code")
    );

    write(&sandbox.home.join(".claude.json"), "{\"theme\": \"dark\"}");
    let said = shop.ok(&["install", "--no-model"]);
    let wired = "Wired mem into Claude Code: ~/.claude/settings.json, ~/.claude.json, ~/.claude/commands/mem.";
    assert!(said.starts_with(wired) && said.contains("--client codex"), "{said}");
    assert_eq!(shop.ok(&["uninstall"]).lines().count(), 3);
    assert!(!sandbox.home.join(".claude").exists());
    let codex = std::fs::read_to_string(sandbox.home.join(".codex/config.toml")).unwrap();
    assert_eq!(codex, "model = 'o3'\n");
}

#[test]
fn a_client_with_the_plugin_is_left_alone_and_its_questions_are_raised() {
    let sandbox = Sandbox::new();
    let config = sandbox.home.join(".codex/config.toml");
    let enabled = "[plugins.\"mem@mem\"]\nenabled = true\n";
    write(&config, enabled);
    let said = sandbox.project("shop").ok(&["install", "--no-model"]);
    assert!(said.contains("Codex runs mem already") && said.contains("mem history on"), "{said}");
    assert_eq!(std::fs::read_to_string(config).unwrap(), enabled);
}

#[test]
fn what_an_earlier_release_installed_is_named_until_it_is_renewed() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.ok(&["install", "--no-model"]);
    let path = sandbox.home.join(".claude/settings.json");
    let mut settings: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    settings["hooks"].as_object_mut().unwrap().remove("PostToolUseFailure").unwrap();
    write(&path, settings.to_string());
    let server = json!({"mcpServers": {"mem": {"command": MEM, "args": ["mcp"]}}});
    write(&sandbox.home.join(".cursor/mcp.json"), server.to_string());

    let is_named = || shop.run(&["history", "on"]).stderr.contains("mem status --fix");
    assert!(is_named());
    shop.ok(&["status", "--fix"]);
    assert!(!is_named());
    let said = shop.ok(&["install", "--no-model"]);
    assert!(said.contains("Cursor has only mem's server. To add the hooks"), "{said}");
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

#[cfg(unix)]
mod through_a_link {
    use std::ffi::OsStr;
    use std::path::PathBuf;
    use std::process::Command;

    use serde_json::{Value, json};

    use crate::sandbox::{MEM, Output, Sandbox, run, write};

    const FILES: [&str; 2] = [".claude/settings.json", ".claude.json"];

    fn link(sandbox: &Sandbox) -> PathBuf {
        let link = sandbox.root.join("张's \"$HOME\" `bin` \\!/mem");
        std::fs::create_dir(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(MEM, &link).unwrap();
        link
    }

    /// Runs `line` in a shell that finds `link` on its `PATH`.
    fn shell(sandbox: &Sandbox, link: &std::path::Path, line: &str, input: &str) -> Output {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", line]).current_dir(sandbox.project("shop").path).env_clear();
        let path = [link.parent().unwrap().as_os_str(), OsStr::new("/usr/bin:/bin")];
        command.envs(sandbox.env.iter().cloned()).env("PATH", path.join(OsStr::new(":")));
        let output = run(command, input.as_bytes());
        assert_eq!(output.code, Some(0), "{line}: {output:?}");
        output
    }

    fn read(sandbox: &Sandbox) -> [Value; 2] {
        FILES.map(|file| std::fs::read_to_string(sandbox.home.join(file)).unwrap().parse().unwrap())
    }

    #[test]
    fn the_link_is_written_and_a_shell_runs_it() {
        for call in ["mem", "../../张*/mem"] {
            let sandbox = Sandbox::new();
            let link = link(&sandbox);
            shell(&sandbox, &link, &format!("{call} install --no-model"), "");
            let [settings, servers] = read(&sandbox);
            assert_eq!(servers["mcpServers"]["mem"]["command"], json!(link));
            let hook = &settings["hooks"]["UserPromptSubmit"][0]["hooks"][0];
            let prompt = json!({ "prompt": "Remember: deploys go out on Tuesdays." });
            let event = sandbox.project("shop").event("UserPromptSubmit", "s", prompt).to_string();
            let answer = shell(&sandbox, &link, hook["command"].as_str().unwrap(), &event).stdout;
            assert!(hook["args"].is_null() && answer.contains("mem saved"), "{hook}: {answer}");
            assert!(
                shell(&sandbox, &link, "mem install --no-model", "").stdout.contains("already")
            );
            shell(&sandbox, &link, "mem uninstall", "");
            assert!(FILES.iter().all(|file| !sandbox.home.join(file).exists()));
        }
    }

    #[test]
    fn an_earlier_install_is_healthy_and_is_mended_or_removed() {
        let sandbox = Sandbox::new();
        let link = link(&sandbox);
        shell(&sandbox, &link, "mem install --no-model", "");
        let today = read(&sandbox);
        let real = std::fs::canonicalize(MEM).unwrap();
        let age = |program: &std::path::Path, args: Option<Value>| {
            let [mut settings, mut servers] = today.clone();
            for groups in settings["hooks"].as_object_mut().unwrap().values_mut() {
                let hook = groups[0]["hooks"][0].as_object_mut().unwrap();
                hook["command"] = json!(program);
                hook.extend(args.clone().map(|args| ("args".to_owned(), args)));
            }
            settings["hooks"]["PreToolUse"][0]["matcher"] =
                json!("Bash|Read|Edit|MultiEdit|Write|NotebookEdit");
            servers["mcpServers"]["mem"]["command"] = json!(program);
            write(&sandbox.home.join(FILES[0]), format!("{settings:#}"));
            write(&sandbox.home.join(FILES[1]), format!("{servers:#}"));
        };
        for (program, args) in
            [(&real, Some(json!(["hook"]))), (&link, Some(json!(["hook"]))), (&link, None)]
        {
            for mend in ["mem status --fix", "mem install --no-model"] {
                age(program, args.clone());
                assert!(shell(&sandbox, &link, "mem status", "").stdout.contains("status --fix"));
                shell(&sandbox, &link, mend, "");
                assert_eq!(read(&sandbox), today, "{mend}");
            }
            assert!(!shell(&sandbox, &link, "mem status", "").stdout.contains("status --fix"));
            age(program, args);
            shell(&sandbox, &link, "mem uninstall", "");
            assert!(FILES.iter().all(|file| !sandbox.home.join(file).exists()));
        }
    }
}
