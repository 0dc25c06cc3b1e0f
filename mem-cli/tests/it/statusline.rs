//! `mem statusline`.

use serde_json::json;

use crate::notices::prompt;
use crate::sandbox::{Folder, Sandbox, run, write};

/// The line for a session in `folder`. The command runs elsewhere, and may say nothing else.
fn line(sandbox: &Sandbox, folder: &Folder<'_>, session: &str) -> String {
    let workspace = json!({ "current_dir": folder.path, "project_dir": folder.path });
    let input = json!({ "session_id": session, "cwd": folder.path, "workspace": workspace, "version": "2" });
    let output =
        run(sandbox.project("elsewhere").command(&["statusline"]), input.to_string().as_bytes());
    assert_eq!((output.code, &*output.stderr, output.stdout.lines().count()), (Some(0), "", 1));
    output.stdout.trim_end().to_owned()
}

#[test]
fn it_counts_in_the_persons_language_and_says_where_mem_is_off() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["Deploys go out on Tuesdays."]);
    shop.add(&["--global", "Answer briefly."]);
    assert_eq!(line(&sandbox, &shop, "s"), "mem: 1 in this project · 1 global");
    shop.tool("remember", json!({ "text": "Prefer tabs everywhere.", "scope": "global" }));
    assert_eq!(line(&sandbox, &shop, "s"), "mem: 1 in this project · 2 global · 1 to review");
    prompt(&shop, "s", "mem off");
    assert_eq!(line(&sandbox, &shop, "s"), "mem: off in this session");
    prompt(&shop, "t", "帮我看看这个报错");
    assert_eq!(line(&sandbox, &shop, "t"), "mem: 本项目 1 条 · 全局 2 条 · 1 条待确认");
    sandbox.configure("[capture]\nignore = [\"shop\"]\n");
    assert_eq!(line(&sandbox, &shop, "t"), "mem: 本项目已关闭");
}

#[test]
fn it_changes_nothing_even_in_a_new_project() {
    let sandbox = Sandbox::new();
    let (shop, blog) = (sandbox.project("shop"), sandbox.project("blog"));
    assert_eq!(line(&sandbox, &shop, "s"), "mem: not started yet");
    assert!(!sandbox.data("").exists());
    shop.add(&["Deploys go out on Tuesdays."]);
    let stored =
        || ["memories.db", "state.db"].map(|name| std::fs::read(sandbox.data(name)).unwrap());
    let before = stored();
    assert_eq!(line(&sandbox, &blog, "s"), "mem: 0 in this project · 0 global");
    assert!(stored() == before && !sandbox.holds("blog"));
}

#[test]
fn junk_input_means_this_folder_and_a_broken_home_takes_a_few_words() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["Deploys go out on Tuesdays."]);
    write(&sandbox.data("state.db"), "not a database");
    for input in [&b""[..], b"\xff{", b"{\"cwd\": 7}"] {
        assert_eq!(
            run(shop.command(&["statusline"]), input).stdout,
            "mem: 1 in this project · 0 global\n"
        );
    }
    for file in ["memories.db", "config.toml"] {
        write(&sandbox.data(file), "neither a database nor settings");
        assert_eq!(line(&sandbox, &shop, "s"), "mem: not working (see: mem status)");
    }
}
