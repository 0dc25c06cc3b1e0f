//! The opt-in model: what it is sent, and what of its answers is kept.

#[cfg(windows)]
mod batch_file;
#[cfg(unix)]
mod claude;
mod codex;
mod endpoint;
mod opencode;
mod schedule;

use serde_json::{Value, json};

use self::endpoint::{Answer, Endpoint, message};
use crate::learning::transcript::Transcript;
use crate::sandbox::{Folder, Sandbox};

const IMPROVED: &str = "Sold at checkout";

fn answer(memories: Value) -> Value {
    let tasks = [json!({"task": "Gift cards", "outcome": IMPROVED})];
    json!({"tasks": tasks, "left": ["Refunds"], "corrected": null, "memories": memories})
}

fn opt_in(sandbox: &Sandbox, answer: Answer, more: &str) -> Endpoint {
    let endpoint = Endpoint::start(answer);
    let url = &endpoint.url;
    sandbox.configure(&format!("[summary]\nprovider = 'endpoint'\nendpoint = '{url}'\n{more}"));
    endpoint
}

/// Opts in to a model that finds nothing to keep.
fn opt_in_quietly(sandbox: &Sandbox, more: &str) -> Endpoint {
    opt_in(sandbox, message(answer(json!([]))), more)
}

fn session(folder: &Folder<'_>, name: &str) -> Transcript {
    let mut session = Transcript::new(folder, name, 1);
    session.typed("Add gift cards").edit("gift.js");
    session
}

fn scanned(folder: &Folder<'_>) -> Vec<String> {
    folder.ok(&["scan"]);
    folder.texts(&["list", "--kind", "summary"])
}

fn log(sandbox: &Sandbox) -> String {
    std::fs::read_to_string(sandbox.data("logs/mem.log")).unwrap()
}

/// Imports one of the person's rules as said on this day of 2026.
fn said_on(folder: &Folder<'_>, id: &str, day: &str, text: &str) {
    let created_at = format!("2026-{day}T09:00:00Z");
    let rule = json!({"id": id, "text": text, "origin": "direct", "created_at": created_at});
    let output = crate::sandbox::run(
        folder.command(&["import", "--mine", "-"]),
        rule.to_string().as_bytes(),
    );
    assert_eq!(output.code, Some(0), "{output:?}");
}

#[test]
fn a_review_writes_the_summary_and_memories_that_count_as_far_as_they_are_backed() {
    let mut sandbox = Sandbox::new();
    // A local endpoint is reached directly, whatever proxy is set.
    sandbox.env.extend([
        ("MEM_SUMMARY_KEY", "opensesame".into()),
        ("HTTP_PROXY", "http://127.0.0.1:1".into()),
    ]);
    let shop = sandbox.project("shop");
    said_on(&shop, "on-jest", "02-01", "We use jest for unit tests");
    said_on(&shop, "review", "02-01", "Every change needs a review");
    said_on(&shop, "on-bun", "04-01", "Unit tests left vitest for bun");
    let memories = json!([
        {"text": "Unit tests run on vitest; jest is gone.", "kind": "decision", "quote": "moved to vitest",
         "replaces": ["on-jest", "on-bun", "unknown"], "when": "add a spec", "forbids": ["Bash(jest)", "Bash(*)"]},
        {"text": "No change needs a review.", "quote": "no change needs a review", "replaces": ["review"],
         "forbids": ["Bash(gh pr create)"]},
        {"text": ""},
    ]);
    let wrapped = format!(
        "<think>{{}}</think>The form is {}, so:\n```json\n{}\n```",
        answer(json!([])),
        answer(memories)
    );
    let endpoint = opt_in(&sandbox, message(wrapped), "model = 'tiny'");
    session(&shop, "a")
        .typed("ok we've moved to vitest, jest is gone")
        .reply("No change needs a review.");

    assert!(scanned(&shop)[0].contains(IMPROVED));
    let [request] = &endpoint.reviews()[..] else { panic!("not one request") };
    assert!(
        ["Bearer opensesame", "\"tiny\"", "We use jest"].iter().all(|sent| request.contains(sent))
    );
    assert!(!sandbox.holds("opensesame"));
    let saved = shop.json(&["list", "--origin", "agent", "--kind", "decision"])[0].take();
    let fields = ["quote", "turn", "session_id", "trust", "replaces", "when", "forbids"]
        .map(|name| &saved[name]);
    let quote = "ok we've moved to vitest, jest is gone";
    assert_eq!(
        json!(fields),
        json!([quote, 2, "a", "likely", ["on-jest"], ["add a spec"], ["Bash(jest)"]])
    );
    let statuses =
        ["on-jest", "review", "on-bun"].map(|id| shop.json(&["show", id])["status"].take());
    assert_eq!(statuses, ["superseded", "active", "active"]);
    assert!(shop.pauses("b", "jest --watch") && !shop.pauses("b", "gh pr create"));
    let told =
        shop.hook("SessionStart", "b", json!({"source": "startup"}))["systemMessage"].to_string();
    assert!(told.contains("mem restore on-jest") && told.contains("It pauses"), "{told}");
}

#[test]
fn a_long_session_takes_a_few_calls_of_bounded_size_with_no_secret() {
    let sandbox = Sandbox::new();
    let endpoint = opt_in_quietly(&sandbox, "");
    let shop = sandbox.project("shop");
    let mut session = session(&shop, "a");
    for turn in 0..40 {
        session.typed(&format!("step {turn}?")).reply(&"很长的回答 ".repeat(200));
    }
    session.typed("Can you log in with password: hunter2-Xq9z <private>Zanzibar</private>?");
    session.reply("I am in.").typed("Where?").reply("In Zanzibar.");
    shop.ok(&["scan"]);

    let requests = endpoint.reviews();
    let sent = requests.concat();
    assert!((2..=3).contains(&requests.len()), "{}", requests.len());
    assert!((0..40).all(|turn| sent.matches(&format!("step {turn}?")).count() == 1));
    assert!(
        sent.contains("Can you log in") && !sent.contains("hunter2") && !sent.contains("Zanzibar")
    );
    assert!(!requests[0].contains(IMPROVED) && requests[1].contains(IMPROVED));
    for request in requests {
        let body: Value = serde_json::from_str(request.split_once("\r\n\r\n").unwrap().1).unwrap();
        let tokens = [0, 1]
            .map(|at| mem_core::count_tokens(body["messages"][at]["content"].as_str().unwrap()));
        assert!(tokens.iter().sum::<usize>() <= 6_500, "{tokens:?}");
    }
}

#[test]
fn tool_output_is_sent_only_with_leave_and_only_of_a_command_that_was_then_mended() {
    for (setting, is_sent) in
        [("", false), ("tool_output = false", false), ("tool_output = true", true)]
    {
        let sandbox = Sandbox::new();
        let endpoint =
            opt_in_quietly(&sandbox, &format!("{setting}\n[capture]\nignore = ['.env']"));
        let shop = sandbox.project("shop");
        let mut session = session(&shop, "a");
        session.failed("make test", "Quokka is down").ran("make test DB=local");
        session
            .failed("cat .env", "Zanzibar")
            .ran("sudo cat .env")
            .failed("ls /nowhere", "Zanzibar");
        shop.ok(&["scan"]);
        let sent = endpoint.reviews().concat();
        assert_eq!([sent.contains("Quokka"), sent.contains("DB=local")], [is_sent; 2], "{setting}");
        assert!(sent.contains("Add gift cards") && !sent.contains("Zanzibar"));
        let is_asked = |session| {
            shop.hook("SessionStart", session, json!({})).to_string().contains("unless you agree")
        };
        assert_eq!([is_asked("b"), is_asked("c")], [setting.is_empty(), false]);
    }
}

#[test]
fn an_answer_passes_the_write_gate() {
    let sandbox = Sandbox::new();
    let secret = "Rotate the password: hunter2-Xq9z";
    let memories = [json!({"text": secret, "when": [secret]}), json!({"text": "x".repeat(50_000)})];
    let answer =
        json!({"tasks": [{"task": secret}], "left": ["x".repeat(50_000)], "memories": memories});
    let _endpoint = opt_in(&sandbox, message(answer), "");
    let shop = sandbox.project("shop");
    session(&shop, "a");
    let summary = &scanned(&shop)[0];
    assert!(summary.contains("Rotate") && summary.len() < 400 && !sandbox.holds("hunter2"));
    assert_eq!(shop.texts(&["list", "--origin", "agent"]).len(), 1);
}

#[test]
fn a_review_is_shown_what_was_corrected_before_unless_that_was_erased() {
    let sandbox = Sandbox::new();
    let endpoint = opt_in(&sandbox, message(json!({"corrected": [2, 9], "memories": []})), "");
    let shop = sandbox.project("shop");
    session(&shop, "a").typed("no, put Quokka in a helper");
    for name in ["b", "c"] {
        shop.ok(&["scan"]);
        if name == "c" {
            shop.ok(&["delete", "--session", "a"]);
        }
        Transcript::new(&shop, name, if name == "b" { 2 } else { 3 })
            .typed("Add refunds to the cart");
    }
    shop.ok(&["scan"]);
    let shown = Vec::from_iter(endpoint.reviews().iter().map(|sent| sent.contains("Quokka")));
    assert_eq!(shown, [true, true, false]);
}

#[test]
fn what_mem_may_not_learn_from_is_not_sent() {
    for (setting, entrypoint) in
        [("auto = false", "cli"), ("ignore = ['shop']", "cli"), ("", "sdk-cli")]
    {
        let sandbox = Sandbox::new();
        let endpoint = opt_in_quietly(&sandbox, &format!("[capture]\n{setting}"));
        let shop = sandbox.project("shop");
        let mut session = Transcript::new(&shop, "a", 1);
        session.entrypoint = entrypoint;
        session.typed("Add gift cards").edit("gift.js");
        shop.ok(&["scan"]);
        assert!(endpoint.reviews().is_empty(), "{setting} {entrypoint}");
    }
}

#[test]
fn what_the_person_erased_is_not_sent() {
    let sandbox = Sandbox::new();
    let endpoint = opt_in_quietly(&sandbox, "");
    let shop = sandbox.project("shop");
    let mut erased = session(&shop, "erased");
    erased.typed("Move billing to Zanzibar");
    shop.ok(&["delete", "--session", "erased"]);
    shop.ok(&["delete", &shop.add(&["we decided to drop Quokka"])]);
    let mut fork = erased.fork(&shop, "fork");
    fork.typed("Add refunds to it").edit("refund.js").typed("Remember: we decided to drop Quokka");
    fork.typed("Off the record, Zanzibar is late").reply("Zanzibar, I see.");
    shop.ok(&["scan"]);
    let [request] = &endpoint.reviews()[..] else { panic!("not one request") };
    assert!(
        request.contains("Add refunds")
            && !request.contains("Quokka")
            && !request.contains("Zanzibar")
    );
}

#[test]
fn an_erased_memory_does_not_come_back_in_other_words_when_the_state_is_lost() {
    let sandbox = Sandbox::new();
    let memory = json!({"text": "Vouchers lapse after 90 days.", "quote": "vouchers lapse"});
    let endpoint = opt_in(&sandbox, message(answer(json!([memory]))), "");
    let shop = sandbox.project("shop");
    session(&shop, "a").typed("our vouchers lapse in ninety days");
    let id = shop.json(&["scan"])["learned"][0]["id"].take();
    shop.ok(&["delete", id.as_str().unwrap()]);
    std::fs::remove_file(sandbox.data("state.db")).unwrap();
    shop.ok(&["scan"]);
    let shown = Vec::from_iter(endpoint.reviews().iter().map(|sent| sent.contains("ninety")));
    assert_eq!(shown, [true, false]);
    assert!(shop.texts(&["list", "--origin", "agent"]).is_empty());
}

#[test]
fn a_call_that_sees_only_memories_hints_them_guards_the_persons_and_merges_paraphrases() {
    let sandbox = Sandbox::new();
    let endpoint = opt_in_quietly(&sandbox, "");
    let shop = sandbox.project("shop");
    let own = shop.add(&["Wiping the shared database cost us a week"]);
    let second = shop.add(&["Invoice numbers restart in each new year"]);
    let [first, note] = ["Invoices are numbered per year", "The linter is slow"].map(|text| {
        shop.tool("remember", json!({"text": text}));
        shop.json(&["list", "--origin", "agent"])[0]["id"].take()
    });
    endpoint.hint_with(json!({
        "memories": [
            {"id": own, "when": ["start afresh", "清库"], "forbids": ["Bash(prisma migrate reset)"]},
            {"id": note, "forbids": ["Bash(eslint)"]},
        ],
        "same": [[first, second], [own, note]],
    }));
    session(&shop, "a");
    for _ in 0..2 {
        shop.ok(&["scan"]);
    }

    let [request] = &endpoint.hints()[..] else { panic!("not one request") };
    assert!(request.contains("cost us a week") && !request.contains("ift cards"));
    assert!(shop.texts(&["search", "start afresh"])[0].contains("Wiping"));
    assert!(shop.pauses("b", "npx prisma migrate reset"));
    let shown = [first.as_str().unwrap(), &second, note.as_str().unwrap()]
        .map(|id| shop.json(&["show", id]));
    assert_eq!(
        shown.each_ref().map(|memory| &memory["status"]),
        ["superseded", "active", "active"]
    );
    assert_eq!(shown[2]["forbids"], json!([]));
    let told = shop.hook("SessionStart", "b", json!({}))["systemMessage"].to_string();
    assert!(told.contains("mem pauses `prisma migrate reset`"), "{told}");
}

#[test]
fn an_import_is_followed_by_hints_without_a_session() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let rules = shop.path.join("AGENTS.md");
    crate::sandbox::write(&rules, "## Money\n- Store cents.");
    shop.ok(&["import", "AGENTS.md"]);
    let endpoint = opt_in_quietly(&sandbox, "");
    let id = shop.json(&["list"])[0]["id"].take();
    endpoint.hint_with(json!({"memories": [{"id": id, "when": ["add a price column"]}]}));

    crate::sandbox::write(&rules, "## Money\n- Store cents.\n- Round half up.");
    shop.ok(&["import", "AGENTS.md"]);
    crate::learning::settle(&sandbox);
    assert_eq!(shop.json(&["show", id.as_str().unwrap()])["when"], json!(["add a price column"]));
    assert!(endpoint.hints()[0].contains("Money: Round half up."));
}
