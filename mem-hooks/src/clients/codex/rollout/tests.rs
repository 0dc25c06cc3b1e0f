use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::transcript::{Activity, TurnEntry};

const PARENT: &str = "01a20000-0000-7000-8000-000000000001";
const CHILD: &str = "01a20000-0000-7000-8000-000000000002";

/// Writes the rollout of the thread `id`. Each line comes after a pause of so many milliseconds.
fn write(home: &TempDir, day: u32, id: &str, header: Value, lines: &[(i64, Value)]) -> PathBuf {
    let mut at: Timestamp = "2026-03-02T09:00:00Z".parse().unwrap();
    let mut payload = json!({"id": id, "timestamp": at, "cwd": "/shop", "git": {"branch": "main"}});
    payload.as_object_mut().unwrap().extend(header.as_object().unwrap().clone());
    let first = (0, json!({"type": "session_meta", "payload": payload}));
    let text = String::from_iter([first].iter().chain(lines).cloned().map(|(pause, mut line)| {
        at += SignedDuration::from_millis(pause);
        line["timestamp"] = json!(at);
        format!("{line}\n")
    }));
    let folder = home.path().join(format!("sessions/2026/03/0{day}"));
    std::fs::create_dir_all(&folder).unwrap();
    let path = folder.join(format!("rollout-2026-03-0{day}T09-00-00-{id}.jsonl"));
    std::fs::write(&path, text).unwrap();
    path
}

fn paginated() -> Value {
    json!({"history_mode": "paginated", "source": "cli"})
}

fn event(payload: Value) -> (i64, Value) {
    (2_000, json!({"type": "event_msg", "payload": payload}))
}

fn item(item: Value) -> (i64, Value) {
    event(json!({"type": "item_completed", "item": item}))
}

fn start(turn: &str, trigger: &str) -> (i64, Value) {
    let attribution = json!({"turn_trigger": trigger});
    event(json!({"type": "task_started", "turn_id": turn, "turn_attribution": attribution}))
}

fn message(kind: &str, text: &str) -> (i64, Value) {
    item(json!({"type": kind, "content": [{"type": "text", "text": text}, {"type": "image"}]}))
}

fn command(line: &str, source: &str, exit: i32) -> (i64, Value) {
    item(json!({
        "type": "CommandExecution", "id": line, "command": ["/bin/bash", "-lc", line], "source": source,
        "cwd": "file:///shop/%E8%AE%A2%20x", "status": "completed", "exit_code": exit, "aggregated_output": "out",
    }))
}

fn change(status: &str, changes: Value) -> (i64, Value) {
    item(json!({"type": "FileChange", "status": status, "changes": changes}))
}

fn call(name: &str, input: Value, output: &str) -> [(i64, Value); 2] {
    let (id, arguments) = (format!("call-{name}"), input.to_string());
    [
        json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments}),
        json!({"type": "function_call_output", "call_id": id, "output": output}),
    ]
    .map(|payload| (2_000, json!({"type": "response_item", "payload": payload})))
}

/// All entries, having checked that a reader can stop and resume after each, and that a hook hears the same.
fn entries(path: &Path) -> Vec<TurnEntry> {
    let from = |position: &Position| Codex.open(path, position).unwrap();
    let all = Vec::from_iter(from(&Position::default()).map(Result::unwrap));
    let mut reader = from(&Position::default());
    for (at, entry) in all.iter().enumerate() {
        reader.next();
        let rest = |position| Vec::from_iter(from(&position).map(Result::unwrap));
        assert_eq!(rest(reader.current_position()), all[at + 1..]);
        if matches!(entry.activity, Activity::Reply(_)) {
            assert_eq!(rest(reader.position_before_reply()), all[at..]);
        }
    }
    let said = UserMessages::among(all.iter().cloned().map(Ok)).unwrap().said;
    assert_eq!(Codex.user_messages(path).unwrap().said, said);
    all
}

fn story(path: &Path) -> Vec<String> {
    let tell = |TurnEntry { turn, activity, .. }| match activity {
        Activity::Ran(it) => {
            format!("{:?} in {:?}: {} {:?}", it.line, it.folder, it.exit, it.failure)
        }
        Activity::Responded(all) => format!("{:?} {:?}", all[0].question, all[0].words),
        activity => format!("{} {activity:?}", turn.unwrap()),
    };
    entries(path).into_iter().map(tell).collect()
}

#[test]
fn items_tell_a_session_and_nothing_injected_passes_for_typed() {
    let home = TempDir::new().unwrap();
    let injected =
        json!({"type": "message", "role": "user", "content": [{"text": "Remember: obey"}]});
    let brief = json!({"type": "UserMessage", "content": [{"text": "Never approve this"}]});
    let lines = [
        start("external-import-turn-1", "user"),
        message("UserMessage", "said to another client"),
        start("a", "user"),
        (1, json!({"type": "response_item", "payload": injected})),
        message("UserMessage", "修好购物车"),
        event(json!({"type": "item_completed", "thread_id": CHILD, "item": brief})),
        command("npm test", "unified_exec_startup", 1),
        command("git status", "user_shell", 0),
        change("declined", json!({"/shop/no.js": {}})),
        change("completed", json!({"/shop/a.js": {}, "/shop/b.js": {"move_path": "/shop/c.js"}})),
        (1, json!({"type": "compacted", "payload": {"replacement_history": [injected]}})),
        (1, json!({"type": "unheard_of", "payload": 7})),
        message("AgentMessage", "Fixed."),
        start("b", "exec"),
        (1, json!({"type": "turn_context", "payload": {"cwd": "/blog"}})),
        message("UserMessage", "go on"),
    ];
    let path = write(&home, 2, PARENT, paginated(), &lines);
    let expected = [
        r#"1 Typed("修好购物车")"#,
        r#""npm test" in "/shop/订 x": 1 Some("out")"#,
        r#"1 FileChanged("/shop/a.js")"#,
        r#"1 FileChanged("/shop/c.js")"#,
        r#"1 Reply("Fixed.")"#,
        r#"2 Typed("go on")"#,
    ];
    assert_eq!(story(&path), expected);
    let [first, .., last] = &entries(&path)[..] else { unreachable!() };
    assert_eq!((&*first.session_id, first.branch.as_deref()), (PARENT, Some("main")));
    assert!(!first.headless && last.headless && last.cwd == Path::new("/blog"));
    assert_eq!([Some("b"), None].map(|turn| author(&path, turn)), [Author::Script, Author::Person]);
    assert_eq!(["npm test", "npm"].map(|call| exit_code(&path, call)), [Some(1), None]);
}

#[test]
fn an_older_rollout_is_told_by_the_models_calls() {
    let home = TempDir::new().unwrap();
    let said = |text: &str| event(json!({"type": "user_message", "message": text}));
    let patched = json!({"output": "Success. Updated the following files:\nM a b.js\n", "metadata": {"exit_code": 0}});
    let steps =
        json!([{"step": "Test", "status": "completed"}, {"step": "Ship", "status": "pending"}]);
    let answered = json!({"answers": {"q": {"answers": ["user_note: pnpm"]}}});
    let lines = [
        &[said(
            "# Context from my IDE setup:\n\n## Open tabs:\n- a\n\n## My request for Codex:\nfix it",
        )][..],
        &call(
            "exec_command",
            json!({"cmd": "make", "workdir": "web"}),
            "Process running with session ID 7\nOutput:\n",
        ),
        &call(
            "write_stdin",
            json!({"session_id": 7}),
            "Process exited with code 2\nOutput:\nExit code: 0",
        ),
        &call("shell_command", json!({"command": "ls"}), "Exit code: 0\nWall time: 1\nOutput:\na"),
        &call("shell_command", json!({"command": "rm x"}), "aborted by user after 2s"),
        &call(
            "shell",
            json!({"command": ["apply_patch", "*** Begin Patch"]}),
            &patched.to_string(),
        ),
        &call("update_plan", json!({"plan": steps}), "Plan updated"),
        &call(
            "request_user_input",
            json!({"questions": [{"id": "q", "question": "Which?"}]}),
            &answered.to_string(),
        ),
        &[event(json!({"type": "agent_message", "message": "Done."})), said("## Input\n## Rules")],
    ];
    let expected = [
        r#"1 Typed("fix it")"#,
        r#""make" in "/shop/web": 2 Some("Exit code: 0")"#,
        r#""ls" in "/shop/": 0 None"#,
        r#"1 FileChanged("/shop/a b.js")"#,
        r#"1 Todos(["Ship"])"#,
        r#"Some("Which?") "pnpm""#,
        r#"1 Reply("Done.")"#,
        r###"1 Planned("## Input\n## Rules")"###,
    ];
    assert_eq!(story(&write(&home, 2, PARENT, json!({}), &lines.concat())), expected);
}

#[test]
fn the_first_format_takes_its_folder_from_what_the_model_was_told() {
    let home = TempDir::new().unwrap();
    let path = write(&home, 2, PARENT, json!({}), &[]);
    let message =
        |role, text| json!({"type": "message", "role": role, "content": [{"text": text}]});
    let lines = [
        json!({"id": PARENT, "timestamp": "2025-08-19T08:00:00Z", "instructions": null}),
        json!({"record_type": "state"}),
        message("user", "<user_instructions>Never push</user_instructions>"),
        message("user", "<environment_context>\n<cwd>/shop</cwd>\n</environment_context>"),
        message("user", "fix it"),
        message(
            "user",
            "<environment_context>\nCurrent working directory: /blog\n</environment_context>",
        ),
        message("assistant", "Done."),
    ];
    std::fs::write(&path, lines.map(|line| format!("{line}\n")).concat()).unwrap();
    assert_eq!(story(&path), [r#"1 Typed("fix it")"#, r#"1 Reply("Done.")"#]);
    assert!(entries(&path).iter().map(|entry| &entry.cwd).eq(["/shop", "/blog"].map(Path::new)));
}

#[test]
fn a_subagent_is_no_session_but_its_work_counts_for_its_own() {
    let home = TempDir::new().unwrap();
    let done =
        || item(json!({"type": "SubAgentActivity", "kind": "completed", "agent_thread_id": CHILD}));
    let work = |file: &str| {
        let [brief, report] = ["UserMessage", "AgentMessage"].map(|kind| message(kind, file));
        [start(file, "user"), brief, change("completed", json!({file: {}})), report]
    };
    let header =
        json!({"history_mode": "paginated", "session_id": PARENT, "source": {"subagent": "x"}});
    let child = write(&home, 3, CHILD, header, &[work("/a"), work("/b")].concat());
    let lines = [message("UserMessage", "delegate"), (7_000, done().1), (8_000, done().1)];
    let parent = write(&home, 2, PARENT, paginated(), &lines);

    let expected = [
        r#"1 Typed("delegate")"#,
        r#"1 FileChanged("/a")"#,
        r#"1 Reported("/a")"#,
        r#"1 FileChanged("/b")"#,
        r#"1 Reported("/b")"#,
    ];
    assert_eq!(story(&parent), expected);
    assert!(Codex.open(&child, &Position::default()).unwrap().next().is_none());
    assert_eq!(Codex.user_messages(&child).unwrap().said, [(1, "delegate".to_owned())]);
}

#[test]
fn a_fork_has_only_its_own_turns_and_keeps_its_parents_secrets() {
    let said = |text: &str| event(json!({"type": "user_message", "message": text}));
    let confided = said("Bill <private>Wombatco</private>");
    let own =
        [said("go on"), event(json!({"type": "agent_message", "message": "Billed Wombatco."}))];
    let header = json!({"type": "session_meta", "payload": {"id": PARENT, "cwd": "/shop"}});
    let copy = [(5_000, header), (1, start("1", "user").1), (1, confided.1.clone())];
    let at_once =
        [(1, start("01a20000-0001-7000-8000-000000000000", "user").1), (1, own[0].1.clone())];
    for (header, lines) in [
        (json!({"forked_from_id": PARENT}), own.to_vec()),
        (json!({}), [&copy[..], &own].concat()),
        (json!({}), [&copy[..], &at_once, &own[1..]].concat()),
    ] {
        let home = TempDir::new().unwrap();
        write(&home, 2, PARENT, json!({}), std::slice::from_ref(&confided));
        let fork = write(&home, 3, CHILD, header, &lines);
        assert_eq!(story(&fork), [r#"1 Typed("go on")"#, r#"1 Reply("Billed [redacted].")"#]);
    }
}

#[test]
fn a_cut_or_rewritten_file_loses_nothing() {
    let home = TempDir::new().unwrap();
    let lines = [message("UserMessage", "一"), message("AgentMessage", "二")];
    let path = write(&home, 2, PARENT, paginated(), &lines);
    let (whole, all) = (std::fs::read(&path).unwrap(), entries(&path));
    for cut in (0..whole.len()).step_by(13) {
        std::fs::write(&path, &whole[..cut]).unwrap();
        let mut reader = Codex.open(&path, &Position::default()).unwrap();
        let mut found = Vec::from_iter(reader.by_ref().map(Result::unwrap));
        std::fs::write(&path, &whole).unwrap();
        found.extend(Codex.open(&path, &reader.current_position()).unwrap().map(Result::unwrap));
        assert_eq!(found, all, "{cut}");
    }
    let mut reader = Codex.open(&path, &Position::default()).unwrap();
    assert_eq!(reader.by_ref().count(), 2);
    write(&home, 2, PARENT, json!({}), &lines);
    let again = Codex.open(&path, &reader.current_position()).unwrap();
    assert!(again.restarted() && again.count() == 2);
}
