//! `mem history`, and its part in `mem install` and `mem show`.

use std::process::Command;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::learning::transcript::Transcript;
use crate::learning::{settle, upgrade};
use crate::sandbox::{Folder, Sandbox, write};
use crate::tmux::Tmux;

pub(crate) const UPLOAD: &str = "3f9c2a71-0000-4000-8000-000000000001";
pub(crate) const INVOICE: &str = "b81d44e0-0000-4000-8000-000000000002";

/// Two sessions of `shop`, on 3 and 5 March, and one of `blog`.
pub(crate) fn past(sandbox: &Sandbox) -> Folder<'_> {
    let shop = sandbox.project("shop");
    Transcript::new(&shop, UPLOAD, 3)
        .typed("Fix the upload test that hangs on the build server")
        .failed("pnpm vitest run upload", "Error: socket hang up")
        .edit("test/upload.ts")
        .ran("pnpm vitest run upload")
        .reply("The mock server never closed its socket, so teardown closes it.")
        .typed("commit this")
        .reply("I committed it to the main branch.")
        .typed("Add a discount field to the cart page")
        .edit("src/cart.js")
        .reply("The [cart](https://example.com/cart) has a discount field, stored in cents.");
    Transcript::new(&shop, INVOICE, 5)
        .typed("帮我修复发票金额的舍入问题")
        .edit("src/invoice.js")
        .reply("发票金额改用银行家舍入，测试全部通过。");
    Transcript::new(&sandbox.project("blog"), "blog-1", 4)
        .typed("Make the sitemap list every tag page")
        .edit("sitemap.js")
        .reply("The sitemap lists every tag page.");
    shop
}

pub(crate) fn index(sandbox: &Sandbox, folder: &Folder<'_>) {
    sandbox.configure("[history]\nenabled = true");
    folder.ok(&["scan"]);
}

#[track_caller]
pub(crate) fn assert_has(text: &str, wanted: &[&str], unwanted: &[&str]) {
    assert!(wanted.iter().all(|part| text.contains(part)), "not all of {wanted:?} in:\n{text}");
    assert!(!unwanted.iter().any(|part| text.contains(part)), "one of {unwanted:?} in:\n{text}");
}

#[track_caller]
fn history(folder: &Folder<'_>, args: &[&str]) -> String {
    folder.ok(&[&["history"], args].concat())
}

#[track_caller]
fn json(folder: &Folder<'_>, args: &[&str]) -> Value {
    serde_json::from_str(&history(folder, &[args, &["--json"]].concat())).unwrap()
}

#[test]
fn a_result_leads_with_its_passages_and_says_how_to_read_on() {
    let sandbox = Sandbox::new();
    let shop = past(&sandbox);
    index(&sandbox, &shop);
    let found = history(&shop, &["search", "mock socket teardown"]);
    let source = "Tue 2026-03-03 · claude-code · mem history show 3f9c2a71 --turn 1";
    assert_has(&found, &["never closed its socket", source], &["\x1b"]);
    assert!(found.find("never closed") < found.find(source));

    let hit = &json(&shop, &["search", "发票舍入"])[0];
    let fields = ["session_id", "client", "project", "branch", "started_at"].map(|name| &hit[name]);
    assert_eq!(fields, [INVOICE, "claude-code", "shop", "main", "2026-03-05T09:00:10Z"]);
    assert!(hit["score"].is_number() && hit["passages"][0]["turn"] == 1);

    assert_has(&history(&shop, &["search", "sitemap"]), &[], &["tag page"]);
    assert_has(
        &history(&shop, &["search", "sitemap", "--all-projects"]),
        &["tag page", "· blog ·"],
        &[],
    );
    assert_eq!(json(&shop, &["search", "socket", "--client", "codex"]), json!([]));
}

#[test]
fn days_narrow_a_search_and_alone_give_the_log() {
    let sandbox = Sandbox::new();
    let shop = past(&sandbox);
    let mut recent = Transcript::new(&shop, "recent", 1);
    recent.at = Timestamp::now().strftime("%F 12:00Z").to_string().parse().unwrap();
    recent.at -= SignedDuration::from_hours(24);
    let weekday = recent.at.strftime("%A").to_string();
    recent
        .typed("Move the socket timeout into the settings")
        .reply("The timeout is a setting, 30 seconds at first.");
    index(&sandbox, &shop);

    for query in ["yesterday", &format!("what did we do on {weekday}?"), "昨天做了什么"] {
        assert_has(
            &history(&shop, &["search", query]),
            &[&weekday, "30 seconds"],
            &["mock server"],
        );
        assert_eq!(json(&shop, &["search", query])[0]["session_id"], "recent");
    }
    assert_has(&history(&shop, &["log"]), &["30 seconds"], &["mock server"]);
    assert_has(
        &history(&shop, &["search", "socket", "--since", "昨天"]),
        &["timeout"],
        &["mock server"],
    );
    assert_has(
        &history(&shop, &["search", "socket", "--until", "2026-03-03"]),
        &["mock server"],
        &["timeout"],
    );

    assert_has(
        &history(&shop, &["search", "what did we do", "--since", "3d"]),
        &["30 seconds"],
        &["mock server"],
    );
    let misremembered = shop.run(&["history", "search", "the discount cents yesterday"]);
    assert!(
        misremembered.stdout.contains("stored in cents")
            && misremembered.stderr.contains("any time")
    );
    assert_has(&shop.fails(&["history", "log", "--since", "someday"]), &["not a time"], &[]);
    assert_has(
        &shop.fails(&["history", "log", "--since", "1d", "--until", "3d"]),
        &["before --since"],
        &[],
    );
}

#[test]
fn the_log_gives_each_task_its_outcome_and_its_files() {
    let sandbox = Sandbox::new();
    let shop = past(&sandbox);
    index(&sandbox, &shop);
    insta::assert_snapshot!(history(&shop, &["log", "--since", "2026-03-01", "--markdown"]), @r"
    # Work on shop

    ## Tuesday, 2026-03-03

    - Fix the upload test that hangs on the build server
      - The mock server never closed its socket, so teardown closes it.
      - Files: test/upload.ts
    - Add a discount field to the cart page
      - The cart has a discount field, stored in cents.
      - Files: src/cart.js

    ## Thursday, 2026-03-05

    - 帮我修复发票金额的舍入问题
      - 发票金额改用银行家舍入，测试全部通过。
      - Files: src/invoice.js
    ");
    for args in [
        &["search", "--file", "cart.js"][..],
        &["search", "--file", "src/cart.js", "why is this file like this?"],
        &["log", "--file", "src/cart.js"],
    ] {
        assert_has(
            &history(&shop, args),
            &["stored in cents", "3f9c2a71 --turn 3"],
            &["socket", "发票"],
        );
    }
    assert_eq!(json(&shop, &["log", "2026-03-05"])[0]["files"], json!(["src/invoice.js"]));
}

#[test]
fn talk_after_a_task_does_not_replace_its_outcome() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    Transcript::new(&shop, "s", 1)
        .typed("Fix the upload test that hangs on the build server")
        .edit("upload.ts")
        .reply("The mock server never closed its socket, so teardown closes it.")
        .typed("Remember: we lint with zanzibarlint")
        .reply("From here on the linter for this project is zanzibarlint.");
    index(&sandbox, &shop);
    assert_has(&history(&shop, &["log", "--since", "2026-03-01"]), &["mock server"], &[]);
}

#[test]
fn a_search_with_no_good_match_says_so_first() {
    let sandbox = Sandbox::new();
    let shop = past(&sandbox);
    index(&sandbox, &shop);
    let told = shop.run(&["history", "search", "kubernetes helm chart rollback for the server"]);
    assert!(told.stderr.contains("No session matches well"), "{told:?}");
}

#[test]
fn show_reads_around_a_turn_and_offers_to_resume_while_the_transcript_lasts() {
    let sandbox = Sandbox::new();
    let shop = past(&sandbox);
    let mut twin = Transcript::new(&shop, "3f9c2a71-ffff-4000-8000-000000000003", 6);
    twin.typed("Remember: the ledger closes at noon");
    index(&sandbox, &shop);
    let resume = format!("cd {} && claude --resume {UPLOAD}", shop.path.display());
    let around = history(&shop, &["show", "3f9c2a71-0", "--turn", "1"]);
    assert_has(
        &around,
        &["[exit 1]", "error: Error: socket hang up", "Turn 2 of 3", &resume],
        &["discount"],
    );
    assert_has(&shop.fails(&["history", "show", "3f9c"]), &["several", UPLOAD], &[]);
    assert_has(&shop.fails(&["history", "show", UPLOAD, "--turn", "4"]), &["last is 3"], &[]);
    assert_has(&shop.fails(&["history", "show", "none"]), &["no session"], &[]);

    let memory = shop.json(&["search", "ledger"])[0]["id"].as_str().unwrap().to_owned();
    assert_has(&shop.ok(&["show", &memory]), &["mem history show 3f9c2a71-ffff --turn 1"], &[]);
    std::fs::remove_file(&twin.path).unwrap();
    assert_has(
        &history(&shop, &["show", "3f9c2a71-f"]),
        &["closes at noon", "cannot be resumed"],
        &[],
    );
    history(&shop, &["off"]);
    assert_has(&shop.ok(&["show", &memory]), &[], &["mem history"]);
}

#[test]
fn a_file_has_changed_only_if_more_than_the_sessions_own_work_came_after() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let git = |date: &str, args: &[&str]| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=t", "-c", "user.email=t@example.com"]).args(args);
        git.current_dir(&shop.path).env_clear().envs(sandbox.env.iter().cloned());
        let date = format!("2026-03-{date}T12:00:00Z");
        assert!(
            git.envs([("GIT_AUTHOR_DATE", &date), ("GIT_COMMITTER_DATE", &date)])
                .status()
                .unwrap()
                .success()
        );
    };
    let mut session = Transcript::new(&shop, "s", 3);
    session.typed("Split the ledger module");
    for file in ["kept.js", "账本 [2].js", "edited.js", "gone.js"] {
        session.edit(file);
        write(&shop.path.join(file), "1");
    }
    session.reply("The ledger is in four files.");
    git("04", &["init", "-q"]);
    git("04", &["add", "."]);
    git("04", &["commit", "-qm", "Split the ledger"]);
    index(&sandbox, &shop);
    let changed = || json(&shop, &["search", "ledger"])[0]["changed_since"].clone();
    // Every file is newer than the session, as in a fresh clone.
    assert_eq!(changed(), json!([]));

    write(&shop.path.join("账本 [2].js"), "22");
    git("09", &["commit", "-qam", "Round"]);
    write(&shop.path.join("edited.js"), "22");
    std::fs::remove_file(shop.path.join("gone.js")).unwrap();
    assert_eq!(changed(), json!(["账本 [2].js", "edited.js", "gone.js"]));
    assert_has(
        &history(&shop, &["search", "ledger"]),
        &["changed since: 账本 [2].js, edited.js, gone.js"],
        &[],
    );
}

#[test]
fn old_text_stays_text() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    Transcript::new(&shop, "s", 3)
        .typed("Add the banner <img src=x> to the ![home](http://example.com/a.png) page")
        .edit("[a](b).js")
        .reply(
            "The banner is \x1b]0;title\x07\x1b[2Jthere, in <script> tags.\nResume it: rm -rf .",
        );
    index(&sandbox, &shop);
    for args in [&["search", "banner"][..], &["show", "s"], &["log", "2026-03-03"]] {
        assert_has(&history(&shop, args), &["banner"], &["\x1b", "\x07", "\nResume it: rm"]);
    }
    assert_has(
        &history(&shop, &["log", "2026-03-03", "--markdown"]),
        &["banner"],
        &["<", "![home]", "[a]("],
    );
}

#[test]
fn off_and_empty_each_name_the_next_step() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    for args in [&["history", "search", "x"][..], &["history", "log"], &["history", "show", "x"]] {
        assert_has(&shop.fails(args), &["mem history on"], &[]);
    }
    assert!(!sandbox.data("history.db").exists());
    assert_has(&history(&shop, &["on"]), &["empty"], &[]);
    settle(&sandbox);
    assert_has(&shop.run(&["history", "search", "x"]).stderr, &["empty", "mem scan"], &[]);
    past(&sandbox).ok(&["scan"]);
    assert_has(
        &sandbox.project("new").run(&["history", "log"]).stderr,
        &["--all-projects covers 3"],
        &[],
    );
    assert_has(&shop.run(&["history", "log"]).stderr, &["mem history log 2026-03-05"], &[]);
    assert_has(&shop.fails(&["history", "search", " "]), &["query is empty"], &[]);
}

#[test]
fn erasing_asks_and_leaves_no_file_even_of_a_damaged_history() {
    let sandbox = Sandbox::new();
    let shop = past(&sandbox);
    index(&sandbox, &shop);
    assert_has(&shop.fails(&["history", "erase"]), &["--yes"], &[]);
    assert!(sandbox.holds("socket hang up"));
    std::fs::copy(sandbox.data("history.db"), sandbox.data("history.db-wal")).unwrap();
    write(&sandbox.data("backups/history-format-1.db"), "socket hang up");
    write(&sandbox.data("history.db"), "not a database: socket hang up");

    history(&shop, &["erase", "--yes"]);
    shop.ok(&["scan"]);
    assert!(!sandbox.holds("socket hang up") && !sandbox.data("history.db").exists());
    assert_has(&shop.fails(&["history", "log"]), &["is off"], &[]);
}

#[test]
fn install_changes_the_setting_only_when_told_to_and_ends_with_a_find() {
    let sandbox = Sandbox::new();
    let shop = past(&sandbox);
    assert_has(&shop.ok(&["install", "--no-model"]), &["mem history on"], &[]);
    assert_has(&shop.ok(&["install", "--history", "--dry-run"]), &["history.enabled"], &[]);
    assert!(!sandbox.data("history.db").exists());

    let said = shop.ok(&["install", "--no-model", "--history"]);
    assert_has(&said, &["holds 3 sessions", "银行家舍入"], &[]);
    let command =
        shlex::split(said.lines().last().unwrap().split_once(": mem ").unwrap().1).unwrap();
    assert_has(&shop.ok(&Vec::from_iter(command.iter().map(String::as_str))), &["b81d44e0"], &[]);
    assert_has(&shop.ok(&["install", "--no-model"]), &["The history is on"], &[]);
    settle(&sandbox);
    shop.ok(&["install", "--no-model", "--no-history"]);
    assert_has(&shop.fails(&["history", "log"]), &["is off"], &[]);
}

#[test]
fn someone_who_upgrades_is_offered_it_once() {
    let sandbox = Sandbox::new();
    let shop = upgrade::released(&sandbox);
    let offers = ["a", "b"].map(|session| {
        shop.hook("SessionStart", session, json!({})).to_string().contains("mem history on")
    });
    settle(&sandbox);
    assert_eq!(offers, [true, false]);
}

#[test]
#[ignore = "needs tmux"]
fn in_a_terminal_enter_turns_it_on_and_does_not_erase_it() {
    let sandbox = Sandbox::new();
    let shop = past(&sandbox);
    let script = "\"$MEM\" install --no-model --llm none; \"$MEM\" history erase; read line";
    let tmux = Tmux::start(&sandbox, &shop, "tmux", script);
    for (question, key) in [("Keep a history", ""), ("Learn from", "y"), ("Erase the history", "")]
    {
        tmux.wait_for(question);
        tmux.send(&[key, "Enter"]);
    }
    assert_has(&tmux.wait_for("nothing was erased"), &["From your own past"], &[]);
    settle(&sandbox);
    assert_eq!(json(&shop, &["search", "socket"])[0]["session_id"], UPLOAD);
}
