//! The everyday commands: what they print, what they refuse, and that a refusal changes nothing.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{Folder, Sandbox, run, write};

const NOTES: &str = r#"
{"id": "aaaa00000001", "text": "Answer briefly, with no apologies.", "scope": "global", "created_at": "2026-03-01T09:00:00Z"}
{"id": "aaaa00000002", "text": "订单服务用 PostgreSQL，不用 MySQL。", "kind": "decision", "reason": "需要 JSONB", "topics": ["数据库"], "created_at": "2026-03-02T09:00:00Z"}
{"id": "bbbb00000003", "text": "The staging database is on port 5433.", "files": ["config/db.yml"], "created_at": "2026-03-03T09:00:00Z"}
{"id": "cccc00000004", "text": "周五不要部署。", "project": "博客", "created_at": "2026-03-04T09:00:00Z"}
"#;

fn with_notes(sandbox: &Sandbox) -> Folder<'_> {
    let shop = sandbox.project("shop");
    assert_eq!(
        run(shop.command(&["import", "-"]), NOTES.as_bytes()).stdout,
        "Imported 4 memories.\n"
    );
    shop
}

#[test]
fn lists_and_details_read_well() {
    let sandbox = Sandbox::new();
    let shop = with_notes(&sandbox);
    insta::assert_snapshot!("list", shop.ok(&["list", "--all-projects"]));
    insta::assert_snapshot!("show", shop.ok(&["show", "aaaa00000002"]));
}

#[test]
fn a_memory_in_json_has_the_promised_fields() {
    let sandbox = Sandbox::new();
    let mut memory = with_notes(&sandbox).json(&["list", "--kind", "decision"])[0].take();
    for varying in ["project_id", "revision"] {
        assert_eq!(memory[varying].take().as_str().map(str::len), Some(12));
    }
    insta::assert_snapshot!("memory", format!("{memory:#}"));
}

#[test]
fn filters_narrow_lists_and_searches_and_say_when_they_hide_all() {
    let sandbox = Sandbox::new();
    let shop = with_notes(&sandbox);
    shop.add(&["The database is backed up nightly."]);
    let count = |args: &[&str]| shop.texts(args).len();
    assert_eq!(
        [count(&["list"]), count(&["list", "--all-projects"]), count(&["list", "--since", "7d"])],
        [4, 5, 1]
    );
    assert_eq!(
        [count(&["list", "--origin", "import"]), count(&["list", "--topic", "数据库"])],
        [3, 1]
    );
    assert_eq!(
        [count(&["search", "database"]), count(&["query", "database", "--limit", "1"])],
        [3, 1]
    );
    assert_eq!(
        shop.texts(&["search", "database", "--file", "config"]),
        shop.texts(&["search", "--file", "config/db.yml"])
    );
    assert_eq!([count(&["search", "部署"]), count(&["search", "部署", "--all-projects"])], [0, 1]);
    assert_eq!(shop.json(&["search", "--", "-x \"OR* c++"]), json!([]));

    let hidden = shop.run(&["list", "--kind", "summary"]);
    assert_eq!(
        (hidden.code, &*hidden.stdout, &*hidden.stderr),
        (Some(0), "", "The filters hide all 4 memories.\n")
    );
}

#[test]
fn a_repeat_answers_with_the_memory_that_exists() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let first = shop.add(&["Deploys go out on Tuesdays."]);
    assert_eq!(shop.add(&["deploys go out on Tuesdays", "--topic", "deploy"]), first);
    assert_eq!(shop.json(&["show", &first[..5]])["topics"], json!(["deploy"]));
    assert_eq!(shop.texts(&["list", "--all"]).len(), 1);
}

#[test]
fn bad_input_names_its_cause_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let shop = with_notes(&sandbox);
    let before = shop.ok(&["export", "--all-projects"]);
    write(&shop.path.join("syntax.jsonl"), "{\"text\": \"fine\"}\n\n{\"text\": oops}\n");
    write(&shop.path.join("empty.jsonl"), "{\"text\": \"fine\"}\n{\"text\": \" \"}\n");
    write(&shop.path.join("kind.jsonl"), "{\"text\": \"fine\", \"kind\": \"wish\"}\n");
    write(
        &shop.path.join("gbk.jsonl"),
        b"{\"text\": \"fine\"}\n{\"text\": \"\xb2\xbf\xca\xf0\"}\n",
    );
    let long = "长".repeat(8_001);
    for (args, cause) in [
        (&["add", "  "][..], "the text is empty"),
        (&["add", "<private>all of it</private>"], "<private>"),
        (&["add", &long], "8001 characters, and the limit is 8000"),
        (&["add", "x", "--kind", "wish"], "preference, fact, decision, summary"),
        (&["add", "x", "--file", "../../etc"], "outside the project"),
        (&["add", "x", "--replaces", "zzzz"], "no memory has the id \"zzzz\""),
        (&["add", "x", "--replaces", "cccc"], "another project"),
        (&["show", "aaaa"], "several ids start with \"aaaa\""),
        (&["edit", "bbbb", "--text", ""], "the text is empty"),
        (&["edit", "bbbb"], "$EDITOR"),
        (&["archive", "bbbb", "zzzz"], "zzzz"),
        (&["delete", "bbbb", "zzzz"], "zzzz"),
        (&["delete", ""], "no memory has the id"),
        (&["delete", "--session", "zzzz"], "zzzz"),
        (&["search", " "], "the query is empty"),
        (&["list", "--since", "soon"], "soon"),
        (&["-C", "nowhere", "list"], "nowhere is not a folder"),
        (&["project", "merge", "nowhere"], "nowhere"),
        (&["import", "nowhere.jsonl"], "nowhere.jsonl"),
        (&["import", "syntax.jsonl"], "syntax.jsonl, line 3"),
        (&["import", "empty.jsonl"], "empty.jsonl, line 2: the text is empty"),
        (&["import", "kind.jsonl"], "wish"),
        (&["import", "gbk.jsonl"], "gbk.jsonl: line 2 is not UTF-8"),
    ] {
        let message = shop.fails(args);
        assert!(message.contains(cause), "{:?}: {message}", args[0]);
    }
    assert_eq!(shop.ok(&["export", "--all-projects"]), before);
}

#[test]
fn edits_are_kept_in_the_history() {
    let sandbox = Sandbox::new();
    let shop = with_notes(&sandbox);
    shop.ok(&[
        "edit",
        "bbbb",
        "--text",
        "The staging cache is on port 6380.",
        "--pin",
        "--global",
        "--topic",
        "infra",
    ]);
    let edited = shop.json(&["show", "bbbb"]);
    assert_eq!(
        json!([edited["pinned"], edited["scope"], edited["project"], edited["topics"]]),
        json!([true, "global", null, ["infra"]])
    );
    assert!(
        shop.ok(&["show", "bbbb"])
            .contains("edited; it read: The staging database is on port 5433.")
    );
    assert_eq!(
        [shop.texts(&["search", "5433"]).len(), shop.texts(&["search", "6380"]).len()],
        [0, 1]
    );

    let mut in_editor = shop.command(&["edit", "bbbb"]);
    in_editor.env("EDITOR", r#"sh -c 'printf "\357\273\277Reworded.\r\n" > "$0"'"#);
    assert_eq!(run(in_editor, b"").stdout, "Changed bbbb00000003: Reworded.\n");
}

#[test]
fn archiving_can_be_undone_and_deleting_cannot() {
    let sandbox = Sandbox::new();
    let shop = with_notes(&sandbox);
    let found = |args: &[&str]| shop.texts(&[&["search", "5433"], args].concat()).len();
    shop.ok(&["archive", "bbbb"]);
    assert_eq!([found(&[]), found(&["--all"])], [0, 1]);
    shop.ok(&["restore", "bbbb"]);
    assert_eq!(found(&[]), 1);

    shop.ok(&["delete", "bbbb"]);
    assert!(!sandbox.holds("staging database") && found(&["--all"]) == 0);
    let again = run(shop.command(&["import", "-"]), NOTES.as_bytes());
    assert_eq!(
        again.stdout,
        "Imported 0 memories; 3 already here; 1 erased earlier, and left out.\n"
    );
    shop.add(&["The staging database is on port 5433."]);
    assert_eq!(found(&[]), 1);
}

#[test]
fn a_backup_opens_as_a_home_and_is_named_when_it_holds_what_is_erased() {
    let (sandbox, restored) = (Sandbox::new(), Sandbox::new());
    let shop = with_notes(&sandbox);
    let backup = shop.ok(&["backup"]);
    write(&restored.data("memories.db"), std::fs::read(backup.trim()).unwrap());
    assert_eq!(
        restored.project("any").ok(&["export", "--all-projects"]),
        shop.ok(&["export", "--all-projects"])
    );
    assert!(
        std::path::Path::new(shop.ok(&["backup", "new/"]).trim())
            .starts_with(shop.path.join("new"))
    );
    assert!(shop.run(&["delete", "bbbb"]).stderr.contains(backup.trim()));
}

#[test]
fn secrets_are_redacted_on_every_path() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    sandbox.configure("[capture]\nredact = ['10\\.\\d+\\.\\d+\\.\\d+']\n");
    let id = shop.add(&[
        "The admin password is Hq7-one-zz",
        "--reason",
        "密码是 Hq7-two-zz",
        "--topic",
        "10.1.2.3",
    ]);
    shop.ok(&["edit", &id, "--text", "Use postgres://app:Hq7-three-zz@db/app"]);
    shop.prompt("s", "Remember: the VPN password is Hq7-four-zz <private>Hq7 five</private>");
    run(shop.command(&["import", "-"]), br#"{"text": "DB_PASSWORD=Hq7-six-zz goes in the env"}"#);
    assert_eq!(shop.texts(&["list"]).len(), 3);
    assert!(!sandbox.holds("Hq7") && !sandbox.holds("10.1.2.3"));
}

#[test]
fn an_export_moves_whole_to_another_home_however_the_file_was_saved() {
    let sandbox = Sandbox::new();
    let shop = with_notes(&sandbox);
    shop.add(&["Staging moved to port 5434.", "--replaces", "bbbb"]);
    let export = shop.ok(&["export", "--all-projects"]);
    let utf16: Vec<u8> =
        format!("\u{feff}{export}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}", export.replace('\n', "\r\n\r\n"));
    for saved in [
        export.as_bytes(),
        windows.as_bytes(),
        &utf16,
        shop.ok(&["list", "--all", "--all-projects", "--json"]).as_bytes(),
    ] {
        let other = Sandbox::new();
        let folder = other.project("elsewhere");
        assert_eq!(
            run(folder.command(&["import", "--mine", "-"]), saved).stdout,
            "Imported 5 memories.\n"
        );
        assert_eq!(folder.ok(&["export", "--all-projects"]), export);
    }
}

#[test]
fn projects_are_listed_and_merged() {
    let sandbox = Sandbox::new();
    let shop = with_notes(&sandbox);
    let names = || {
        shop.json(&["project", "list"])
            .as_array()
            .unwrap()
            .iter()
            .map(|project| project["name"].clone())
            .collect::<Value>()
    };
    assert_eq!(
        (shop.json(&["project"])["memories"].clone(), names()),
        (json!(2), json!(["shop", "博客"]))
    );
    shop.ok(&["project", "merge", "博客"]);
    assert_eq!((shop.json(&["project"])["memories"].clone(), names()), (json!(3), json!(["shop"])));
    assert_eq!(sandbox.project("other").json(&["list", "-C", "../shop"]), shop.json(&["list"]));
}

#[test]
fn why_explains_a_prompt_and_the_last_session() {
    let sandbox = Sandbox::new();
    let shop = with_notes(&sandbox);
    let explained = shop.ok(&["why", "should the orders service move to MySQL, on another port?"]);
    let (injected, left_out) = explained.split_once("Left out").unwrap();
    assert!(
        injected.contains("aaaa00000002") && injected.contains("brings up MySQL, which it rejects"),
        "{explained}"
    );
    assert!(
        left_out.contains("bbbb00000003") && left_out.contains("under the threshold of 0.70"),
        "{explained}"
    );

    assert_eq!(shop.json(&["why"]), json!([]));
    shop.briefing("morning");
    let last = shop.ok(&["why"]);
    assert!(last.contains("(morning)") && last.matches("in the briefing").count() == 3, "{last}");
}

#[test]
fn why_does_not_take_an_erased_id_for_the_start_of_another() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let parts = [
        json!({ "id": "aaaa00000001", "text": "Always use pnpm" }),
        json!({ "id": "aaaa00000001-2", "text": "Never deploy on Fridays" }),
    ];
    let file = sandbox.data("parts.jsonl");
    write(&file, json!(parts).to_string());
    shop.ok(&["import", "--mine", file.to_str().unwrap()]);
    assert!(shop.briefing("morning").contains("pnpm"));
    shop.ok(&["delete", "aaaa00000001"]);
    assert_eq!(shop.texts(&["why"]), ["Never deploy on Fridays"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new();
    let shop = with_notes(&sandbox);
    for args in [&["list"][..], &["list", "--json"], &["export"], &["show", "bbbb"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = shop.command(args).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{args:?}");
    }
}

#[test]
fn thirty_two_processes_create_the_home_and_write_at_once() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let ids: Vec<[String; 2]> = std::thread::scope(|scope| {
        let shop = &shop;
        let write = |number| {
            [
                shop.add(&[&format!("Worker {number} owns queue q{number}.")]),
                shop.add(&["All share one broker."]),
            ]
        };
        let writers: Vec<_> = (0..32).map(|number| scope.spawn(move || write(number))).collect();
        writers.into_iter().map(|writer| writer.join().unwrap()).collect()
    });
    let listed = shop.ok(&["list"]);
    assert_eq!(listed.lines().count(), 33);
    assert!(ids.iter().all(|[own, shared]| listed.contains(own) && *shared == ids[0][1]));
    assert_eq!(shop.json(&["show", &ids[0][1]])["repeats"], 31);
    mem_store::SqliteStore::open(&sandbox.data("memories.db")).unwrap().verify().unwrap();
}
