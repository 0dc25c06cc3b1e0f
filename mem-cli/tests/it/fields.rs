//! A memory's hints, forbidden calls, end date, quote, turn and source, through the commands.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Folder, Sandbox, run, write};

const RULE: &str = "Shared branches keep their history.";
const PAGE: &str = "memory/shop/general.md";
pub(crate) const QUOTE: &str = "别再强推了 --> ever";

impl Folder<'_> {
    /// Imports a model's save that has every one of the fields, and returns its id.
    pub(crate) fn add_backed(&self) -> &'static str {
        let line = json!({
            "id": "backed000001", "text": RULE, "origin": "agent", "quote": QUOTE, "when": ["pushing a branch"],
            "forbids": ["Bash(git push --force)"], "source": "notes.md", "session_id": "s1", "turn": 3,
            "expires_at": "2999-01-01T00:00:00Z",
        });
        let output = run(self.command(&["import", "--mine", "-"]), line.to_string().as_bytes());
        assert!(output.stdout.contains("Imported 1"), "{output:?}");
        "backed000001"
    }

    /// The values of those fields.
    pub(crate) fn added(&self, id: &str) -> Value {
        let memory = self.json(&["show", id]);
        let names = ["when", "forbids", "expires_at", "quote", "turn", "source"];
        Value::from_iter(names.map(|name| memory[name].clone()))
    }
}

#[test]
fn flags_set_change_and_clear_them() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let calls = ["Bash(git branch -d)", "Bash(git branch -D)"];
    let id = shop.add(&[
        RULE,
        "--when",
        "rebasing",
        "--when",
        "推送分支",
        "--forbids",
        calls[0],
        "--forbids",
        calls[1],
        "--until",
        "2999-03-20",
    ]);
    let end = "2999-03-21T00:00:00Z";
    assert_eq!(shop.added(&id), json!([["rebasing", "推送分支"], calls, end, null, null, null]));
    let (shown, document) = (shop.ok(&["show", &id]), shop.ok(&["export", "--format", "markdown"]));
    for words in ["rebasing; 推送分支", &calls.join(", "), "2999-03-21 00:00"] {
        assert!(shown.contains(words) && document.contains(words), "{shown}{document}");
    }

    assert!(shop.fails(&["edit", &id, "--until", "2020-01-01"]).contains("is not a time to come"));
    assert!(shop.fails(&["add", "Code freeze.", "--until", "soon"]).contains("\"soon\""));
    shop.ok(&["edit", &id, "--when", "merging", "--forbids", ""]);
    assert_eq!(shop.added(&id), json!([["merging"], [], end, null, null, null]));
    shop.ok(&["edit", &id, "--when", "", "--until", ""]);
    assert_eq!(shop.added(&id), json!([[], [], null, null, null, null]));
}

#[test]
fn an_export_keeps_them_all_and_a_document_leaves_out_the_quote() {
    let (sandbox, other) = (Sandbox::new(), Sandbox::new());
    let (shop, there) = (sandbox.project("shop"), other.project("shop"));
    let (backed, plain) = (shop.add_backed(), shop.add(&["Deploys go out on Tuesdays."]));
    write(&there.path.join("all.jsonl"), shop.ok(&["export"]));
    there.ok(&["import", "--mine", "all.jsonl"]);
    for id in [backed, &plain] {
        assert_eq!(there.json(&["show", id]), shop.json(&["show", id]));
    }
    let shown = shop.ok(&["show", backed]);
    assert!(
        [QUOTE, "s1, turn 3", "backed by your words"].iter().all(|words| shown.contains(words))
    );
    for format in ["markdown", "html"] {
        assert!(!shop.ok(&["export", "--format", format]).contains("别再强推了"));
    }
}

#[test]
fn an_import_names_its_file_whatever_the_file_claims() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let outside = sandbox.root.join("theirs.jsonl");
    write(&shop.path.join("docs/规则.md"), "- Deploys go out on Tuesdays.\n");
    write(&outside, json!({ "text": RULE, "source": "CLAUDE.md" }).to_string());
    for (path, source) in
        [("docs/规则.md", "docs/规则.md"), (outside.to_str().unwrap(), "theirs.jsonl")]
    {
        shop.ok(&["import", path]);
        let newest = &shop.json(&["list"])[0];
        assert_eq!(newest["source"], source);
        let shown = shop.ok(&["show", newest["id"].as_str().unwrap()]);
        assert!(shown.contains(&format!("imported from {source}")), "{shown}");
    }
}

#[test]
fn erasing_leaves_no_quote_or_hint_in_the_home() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let id = shop.add_backed();
    shop.ok(&["edit", id, "--when", "rebasing"]);
    let traces = ["别再强推了", "pushing a branch", "rebasing", "git push"];
    assert!(traces.iter().all(|words| sandbox.holds(words)));
    shop.ok(&["delete", id]);
    assert_eq!(traces.map(|words| sandbox.holds(words)), [false; 4]);
}

#[test]
fn a_row_that_is_reworded_in_the_database_loses_its_quote() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let id = shop.add_backed();
    let db = rusqlite::Connection::open(sandbox.data("memories.db")).unwrap();
    db.execute("UPDATE memories SET text = 'Push freely.'", []).unwrap();
    let memory = shop.json(&["show", id]);
    assert_eq!(
        (&memory["quote"], &memory["history"][0]["memory"]["quote"]),
        (&Value::Null, &json!(QUOTE))
    );
}

#[test]
fn the_mirror_shows_them_and_takes_edits_to_them() {
    let sandbox = Sandbox::new();
    let (shop, page) = (sandbox.project("shop"), sandbox.data(PAGE));
    let replace = |old: &str, new: &str| {
        let text = fs::read_to_string(&page).unwrap();
        assert!(text.contains(old), "{text}");
        write(&page, text.replace(old, new));
    };
    let id = shop.add_backed();
    let before = shop.json(&["show", id]);
    let text = fs::read_to_string(&page).unwrap();
    assert!(
        text.contains(r#"from "notes.md" turn 3 quote "别再强推了 --&#62; ever" -->"#),
        "{text}"
    );
    replace(
        "pushing a branch **Forbids:** Bash(git push",
        "pushing a\n  branch **Forbids:**\n  Bash(git push",
    );
    assert_eq!(shop.json(&["show", id]), before);

    replace("pushing a branch", "pushing | a &#124; b");
    replace(" **Until:** 2999-01-01T00:00:00Z", "");
    let edited = json!([["pushing", "a | b"], before["forbids"], null, QUOTE, 3, "notes.md"]);
    assert_eq!(shop.added(id), edited);

    replace(RULE, &format!("{RULE} **Until:** soon"));
    assert!(shop.run(&["list"]).stderr.contains("is not a time to come"));
    assert_eq!(shop.added(id), edited);
    replace("**Until:** soon", "**Until:** 2999-03-20");
    assert_eq!(shop.added(id)[2], "2999-03-21T00:00:00Z");

    replace(
        "<!-- mem page",
        "- 代码冻结。 **禁止：** Bash(make deploy) **原因：** 发版\n\n<!-- mem page",
    );
    let added = &shop.json(&["list"])[0];
    let fields = json!([added["text"], added["reason"], added["forbids"]]);
    assert_eq!(fields, json!(["代码冻结。", "发版", ["Bash(make deploy)"]]));
}

#[test]
fn a_label_inside_a_text_stays_text_also_on_a_page_of_an_older_mem() {
    let sandbox = Sandbox::new();
    let (shop, page) = (sandbox.project("shop"), sandbox.data(PAGE));
    let id = shop.add(&["Each ticket has a line **When:** for its date."]);
    let (before, text) = (shop.json(&["show", &id]), fs::read_to_string(&page).unwrap());
    assert!(text.contains("&#42;*When:**"), "{text}");
    write(&page, text.replace("&#42;", "*"));
    assert_eq!(shop.json(&["show", &id]), before);
}
