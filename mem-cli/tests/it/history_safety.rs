//! What the history keeps out, and where it never goes.

use jiff::{Timestamp, ToSpan};
use mem_core::Scopes;
use mem_core::history::{HistoryFilter, Inquiry};
use mem_store::{Environment, Home};
use serde_json::json;

use crate::endpoint::mock::{Behaviour, Mock};
use crate::learning::settle;
use crate::learning::transcript::Transcript;
use crate::sandbox::{Folder, Sandbox, run};

pub(crate) const ON: &str = "[history]\nenabled = true\n";
pub(crate) const OFF: &str = "[history]\nenabled = false\n";

pub(crate) fn with_history() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.configure(ON);
    sandbox
}

/// Every passage in the file, in order, as `session turn text`.
pub(crate) fn kept(sandbox: &Sandbox) -> Vec<String> {
    let db = rusqlite::Connection::open(sandbox.data("history.db")).unwrap();
    let sql = "SELECT id || ' ' || turn || ' ' || text FROM segments JOIN sessions ON number = session
               JOIN passages ON passages.slot >= segments.slot AND passages.slot < segments.slot + count
               ORDER BY id, turn, passages.slot";
    let mut select = db.prepare(sql).unwrap();
    select.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

fn open(sandbox: &Sandbox) -> Home {
    let variable = |name: &str| sandbox.env.iter().find(|it| it.0 == name).map(|it| it.1.clone());
    Home::open(&Environment::from_variables(variable, jiff::tz::TimeZone::UTC).unwrap()).unwrap()
}

/// The sessions that a search finds in the project of `folder`, or else in all.
pub(crate) fn found(sandbox: &Sandbox, folder: Option<&Folder<'_>>, query: &str) -> Vec<String> {
    let mut home = open(sandbox);
    let place = folder.map(|folder| home.locate(&folder.path).unwrap());
    let scopes = place.map_or(Scopes::All, |it| home.context(Some(&it), Timestamp::now()).scopes());
    let history = home.history().unwrap().unwrap();
    let inquiry = Inquiry { text: query.into(), period: None, subject: Some(query.into()) };
    let (hits, _) =
        history.find(&home.engine, &inquiry, None, &HistoryFilter::new(scopes), 1_000).unwrap();
    let mut ids = Vec::from_iter(hits.into_iter().map(|hit| hit.session.id));
    ids.sort();
    ids
}

#[test]
fn no_history_is_made_until_the_person_says_yes() {
    for settings in ["", OFF, "[history]\nkeep_days = 9"] {
        let sandbox = Sandbox::new();
        sandbox.configure(settings);
        let shop = sandbox.project("shop");
        Transcript::new(&shop, "s", 1).typed("Why?").reply("The quokka cache was stale.");
        shop.briefing("s");
        shop.hook("Stop", "s", json!({}));
        settle(&sandbox);
        for command in [&["scan"][..], &["backup"], &["status"], &["delete", "--session", "s"]] {
            shop.run(command);
        }
        let mut names = sandbox.data("").read_dir().unwrap().map(|it| it.unwrap().file_name());
        assert!(!names.any(|name| name.to_string_lossy().contains("history")), "{settings}");
    }
}

#[test]
fn secrets_and_private_words_stay_out_of_the_history_in_any_later_scan() {
    let sandbox = Sandbox::new();
    sandbox.configure(&format!("{ON}[capture]\nredact = ['ZX-\\d+']"));
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "s", 1);
    session
        .typed("Bill <private>Wombatco</private> today. The password is hunter2031x")
        .failed("psql postgres://app:hunter2031x@db/shop", "error: ticket ZX-4471 is closed")
        .tool("ExitPlanMode", json!({ "plan": "Close ZX-4471" }), "ok")
        .tool("Task", json!({}), "It needs DB_PASSWORD=hunter2031x");
    shop.ok(&["scan"]);
    session.typed("Go on").ran("./bill wombatco").edit("wombatco.js").reply("Billed Wombatco.");
    shop.ok(&["scan"]);
    let kept = kept(&sandbox).join("\n");
    assert!(kept.contains("s 2 Billed [redacted].") && kept.contains("is closed"), "{kept}");
    for secret in ["ombatco", "hunter2031x", "ZX-4471"] {
        assert!(!sandbox.holds(secret), "{secret}: {kept}");
    }
}

#[test]
fn a_password_that_the_model_repeats_without_its_label_is_hidden() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "s", 1);
    session.typed("Check the admin page. The password is Otter7Lantern").reply("Looking.");
    shop.ok(&["scan"]);
    session.typed("Fix the login form on the admin page").reply("Otter7Lantern opens the form.");
    shop.ok(&["scan"]);
    assert_eq!(kept(&sandbox).last().unwrap(), "s 2 [redacted] opens the form.");
    assert!(!shop.ok(&["export"]).contains("Otter7Lantern"));
}

#[test]
fn a_turn_that_is_off_the_record_stays_out_of_the_history() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "s", 1);
    session.typed("Off the record: Annika is leaving");
    shop.ok(&["scan"]);
    session.reply("Sorry that she quits.").typed("我下周离职，这件事别记").reply("祝一切顺利。");
    let refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, \
                   the user said:\nOff the record: Bertil is ill";
    session.typed("Fix the cart");
    shop.ok(&["scan"]);
    session.reply("Looking.").refused("make", refusal).reply("I hope that he recovers.");
    session.typed("Go on").reply("Annika wrote it.");
    shop.ok(&["scan"]);
    assert_eq!(kept(&sandbox), ["s 4 Go on", "s 4 [redacted] wrote it."]);
}

#[test]
fn a_session_under_mem_off_or_a_script_stays_out_of_the_history() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let switch_off = |session: &str| {
        let mut hook = shop.command(&["hook"]);
        hook.env("MEM_OFF", "1");
        run(hook, shop.event("Stop", session, json!({})).to_string().as_bytes());
    };
    Transcript::new(&shop, "off", 1).typed("Look at the quokka");
    Transcript::new(&shop, "resumed", 2).typed("Look at the numbat");
    let mut script = Transcript::new(&shop, "script", 3);
    script.entrypoint = "sdk-cli";
    script.typed("Label the wallaby").reply("Labelled.");
    switch_off("off");
    shop.ok(&["scan"]);
    assert_eq!(kept(&sandbox), ["resumed 1 Look at the numbat"]);
    switch_off("resumed");
    assert_eq!(kept(&sandbox), [""; 0]);

    sandbox.configure(&format!("{ON}[capture]\nheadless = true"));
    script.typed("Label the dingo");
    shop.ok(&["scan"]);
    assert_eq!(kept(&sandbox), ["script 2 Label the dingo"]);
}

#[test]
fn what_is_ignored_stays_out_of_the_history_or_is_hidden_in_it() {
    let sandbox = Sandbox::new();
    let ignore = |patterns: &str| sandbox.configure(&format!("{ON}[capture]\nignore = {patterns}"));
    ignore("['vault', '*.env']");
    let [shop, blog, vault] = ["shop", "blog", "vault"].map(|name| sandbox.project(name));
    Transcript::new(&vault, "v", 1).typed("Count the numbats");
    Transcript::new(&blog, "b", 2).typed("Draw a quokka");
    Transcript::new(&shop, "s", 3)
        .typed("Sell a quokka")
        .edit("prod.env")
        .failed("source prod.env", "error: numbats is not set")
        .edit("cart.js");
    shop.ok(&["scan", "--all-projects"]);
    assert_eq!(kept(&sandbox), ["b 1 Draw a quokka", "s 1 Sell a quokka", "s 1 cart.js"]);

    ignore("['vault', 'blog']");
    assert_eq!(found(&sandbox, None, "quokka"), ["s"]);
    assert!(open(&sandbox).history().unwrap().unwrap().sessions_named("b", 1).unwrap().is_empty());
    shop.ok(&["scan"]);
    ignore("['vault']");
    assert_eq!(found(&sandbox, None, "quokka"), ["b", "s"]);
}

#[test]
fn a_projects_history_is_its_own_until_it_is_merged() {
    let sandbox = with_history();
    let [shop, blog, wiki] = ["shop", "blog", "wiki"].map(|name| sandbox.project(name));
    for (folder, session, day) in [(&shop, "s", 1), (&blog, "b", 2), (&wiki, "w", 3)] {
        Transcript::new(folder, session, day).typed("Feed the quokka");
    }
    shop.ok(&["scan", "--all-projects"]);
    assert_eq!(found(&sandbox, Some(&shop), "quokka"), ["s"]);
    shop.ok(&["project", "merge", blog.json(&["project"])["id"].as_str().unwrap()]);
    assert_eq!(found(&sandbox, Some(&shop), "quokka"), ["b", "s"]);
    assert_eq!(found(&sandbox, Some(&blog), "quokka"), ["b", "s"]);
    assert_eq!(found(&sandbox, Some(&wiki), "quokka"), ["w"]);
}

#[test]
fn the_history_keeps_no_file_contents_and_no_whole_output() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let (file, noise) = (shop.path.join("a.js"), "compiling numbat\n".repeat(50));
    Transcript::new(&shop, "s", 1)
        .typed("Build it")
        .tool("Read", json!({ "file_path": file }), "numbat")
        .tool("Write", json!({ "file_path": file, "content": "numbat" }), "numbat")
        .tool("Bash", json!({ "command": "cat > b.js <<EOF\nnumbat\nEOF" }), "numbat")
        .failed("make", &format!("{noise}error: no rule\n{noise}"));
    shop.ok(&["scan"]);
    assert!(kept(&sandbox).contains(&"s 1 error: no rule".to_owned()));
    assert!(!sandbox.holds("numbat"));
}

#[test]
fn nothing_of_the_history_reaches_an_endpoint_or_the_memories_store() {
    let (mock, sandbox) = (Mock::start(Behaviour::Embed(3)), Sandbox::new());
    sandbox.configure(&format!("{ON}{}", mock.settings("first", 3)));
    let shop = sandbox.project("shop");
    Transcript::new(&shop, "s", 1)
        .typed("Remember: deploys go out on Tuesdays")
        .tool("Task", json!({}), "The quokka cache was stale, and so the deploy failed.")
        .reply("Looking at the quokka cache, which may be stale.")
        .reply("Noted.");
    shop.ok(&["scan"]);
    assert_eq!(found(&sandbox, None, "quokka"), ["s"]);
    let sent = String::from_iter(mock.take_requests().into_iter().flat_map(|it| it.texts));
    assert!(sent.contains("Tuesdays") && !sent.contains("quokka"), "{sent}");
    // A sync and a server get only what is in the store.
    std::fs::remove_file(sandbox.data("history.db")).unwrap();
    assert!(!sandbox.holds("quokka"));
}

#[test]
fn turns_past_keep_days_are_erased_and_not_read_again() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "s", 1);
    session.at = Timestamp::now() - (24 * 40).hours();
    session.typed("Hello").tool("Task", json!({}), "A numbat");
    session.at = Timestamp::now() - 24.hours();
    session.typed("Again");
    shop.ok(&["scan"]);
    assert_eq!(kept(&sandbox).len(), 3);
    for settings in [OFF, ON] {
        sandbox.configure(&format!("{settings}keep_days = 30"));
        shop.ok(&["scan"]);
        assert_eq!(kept(&sandbox), ["s 2 Again"]);
        assert!(!sandbox.holds("numbat"));
        std::fs::remove_file(sandbox.data("history.db")).unwrap();
    }
}

#[test]
fn a_session_that_was_ignored_by_mistake_is_read_once_the_pattern_is_gone() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    sandbox.configure(&format!("{ON}[capture]\nignore = [{}]", json!(shop.path)));
    Transcript::new(&shop, "s", 2).typed("Rename the cart").reply("It is a basket.");
    sandbox.project("blog").ok(&["scan"]);
    assert!(kept(&sandbox).is_empty());
    sandbox.configure(ON);
    shop.ok(&["scan"]);
    assert_eq!(kept(&sandbox), ["s 1 Rename the cart", "s 1 It is a basket."]);
}

#[test]
fn a_line_from_an_ignored_file_is_left_out_of_an_error() {
    let sandbox = Sandbox::new();
    sandbox.configure(&format!("{ON}[capture]\nignore = [\"**/.env\"]"));
    let shop = sandbox.project("shop");
    Transcript::new(&shop, "s", 2).failed("./check.sh", "./.env:3: MODE=error\nerror: no mode");
    shop.ok(&["scan"]);
    assert_eq!(kept(&sandbox), ["s 0 ./check.sh", "s 0 error: no mode"]);
}

#[test]
fn erasing_a_memory_from_a_rewritten_transcript_takes_its_own_turn_alone() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "s", 2);
    session.typed("Rename the cart").typed("Add a footer");
    shop.ok(&["scan"]);
    let text = std::fs::read_to_string(&session.path).unwrap();
    std::fs::write(&session.path, text.split_once('\n').unwrap().1).unwrap();
    session.typed("From now on always use pnpm instead of npm in this project.");
    shop.ok(&["scan"]);
    let learned = shop.json(&["list", "--origin", "auto", "--kind", "preference"]);
    let id = learned[0]["id"].as_str().unwrap();
    assert!(shop.ok(&["show", id]).contains("--turn 3"));
    shop.ok(&["delete", id, "--yes"]);
    assert_eq!(kept(&sandbox), ["s 1 Rename the cart", "s 2 Add a footer"]);
}

#[test]
fn a_weekday_that_is_part_of_a_name_is_searched_for_in_all_time() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    Transcript::new(&shop, "s", 2).typed("Fix the billing").reply("The Friday job has a lock now.");
    Transcript::new(&shop, "t", 3).typed("Add a footer").reply("The page has a footer.");
    shop.ok(&["scan"]);
    assert!(shop.ok(&["history", "search", "the Friday job"]).contains("has a lock"));
    assert!(shop.ok(&["history", "search", "--file", "."]).contains("Add a footer"));
}
