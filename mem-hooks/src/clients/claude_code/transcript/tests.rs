//! Reading transcripts: the real client's, older shapes and damaged files.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::{ClaudeCode, EntryReader, Places, TranscriptFormat};
use crate::clients::claude_code::typed::typed_text;
use crate::transcript::{Activity, Position, ShellCommand, TranscriptReader, TurnEntry};

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

/// The activities after `position`, which moves to the end by way of its stored form.
fn resume(path: &Path, position: &mut Position) -> Vec<Activity> {
    let mut reader = EntryReader::open(path, position).unwrap();
    let activities = reader.by_ref().map(|entry| entry.unwrap().activity).collect();
    *position =
        serde_json::from_str(&serde_json::to_string(&reader.current_position()).unwrap()).unwrap();
    activities
}

fn entries(path: &Path) -> Vec<TurnEntry> {
    EntryReader::open(path, &Position::default()).unwrap().map(Result::unwrap).collect()
}

fn activities(path: &Path) -> Vec<Activity> {
    resume(path, &mut Position::default())
}

fn prompts(path: &Path) -> Vec<String> {
    activities(path)
        .into_iter()
        .filter_map(|activity| if let Activity::Typed(text) = activity { Some(text) } else { None })
        .collect()
}

fn file(text: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    append(file.path(), text);
    file
}

fn append(path: &Path, text: impl AsRef<[u8]>) {
    OpenOptions::new().append(true).open(path).unwrap().write_all(text.as_ref()).unwrap();
}

/// A line with only the fields that every client has written, and `extra`.
fn line(role: &str, content: Value, extra: Value) -> String {
    let mut line = json!({
        "type": role, "uuid": "u", "sessionId": "s", "timestamp": "2026-01-02T03:04:05.678Z", "cwd": "/商店",
        "message": {"role": role, "content": content},
    });
    line.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    format!("{line}\n")
}

fn said(text: &str) -> String {
    line("user", json!(text), json!({}))
}

fn call(id: &str, name: &str, input: Value) -> Value {
    json!({"type": "tool_use", "id": id, "name": name, "input": input})
}

fn result(id: &str, is_error: bool) -> Value {
    json!({"type": "tool_result", "tool_use_id": id, "content": "remember this output", "is_error": is_error})
}

fn exchange(name: &str, input: Value, extra: Value) -> String {
    line("assistant", json!([call(name, name, input)]), extra.clone())
        + &line("user", json!([result(name, false)]), extra)
}

fn typed(text: &str) -> Activity {
    Activity::Typed(text.into())
}

fn todos(items: &[&str]) -> Activity {
    Activity::Todos(items.iter().map(ToString::to_string).collect())
}

/// Parallel edits, a subagent's edit, and both kinds of todo list.
fn busy_session() -> String {
    let calls = json!([
        {"type": "text", "text": "Editing."},
        call("a", "Write", json!({"file_path": "/a"})),
        call("b", "Edit", json!({"file_path": "/failed"})),
        call("n", "NotebookEdit", json!({"notebook_path": "/n.ipynb"})),
        call("r", "Read", json!({"file_path": "/read"})),
        call("x", "Write", json!({"file_path": "/unanswered"})),
    ]);
    let results =
        json!([result("a", false), result("b", true), result("n", false), result("r", false)]);
    let list = json!({"todos": [{"content": "done", "status": "completed"}, {"content": "写测试", "status": "pending"}]});
    let created = |id| json!({"toolUseResult": {"task": {"id": id}}});
    [
        line("assistant", calls, json!({})),
        line("user", results, json!({})),
        exchange("Edit", json!({"file_path": "/sub"}), json!({"isSidechain": true})),
        exchange("TodoWrite", list.clone(), json!({"isSidechain": true})),
        exchange("TodoWrite", list, json!({})),
        exchange("TaskCreate", json!({"subject": "plan"}), created("1")),
        exchange("TaskCreate", json!({"subject": "ship"}), created("2")),
        exchange("TaskUpdate", json!({"taskId": "1", "status": "in_progress"}), json!({})),
        exchange("TaskUpdate", json!({"taskId": "2", "subject": "ship it"}), json!({})),
        exchange("TaskUpdate", json!({"taskId": "1", "status": "completed"}), json!({})),
    ]
    .concat()
}

#[test]
fn a_terminal_session_gives_exactly_what_was_entered() {
    let expected = [
        "给购物车加一个折扣参数。记住：金额一律用整数分。",
        "Also, never use floats for money.",
        &typed_text("/review-cart rounding").unwrap(),
        "Rewrite everything in Go",
        "What is in this log?\nthanks",
        "explain @cart.py and @mem:mem://note/1 please",
        "Use a subagent to find callers",
        "What next?",
    ];
    assert_eq!(prompts(&data("interactive.jsonl")), expected);
    assert!(entries(&data("interactive.jsonl")).iter().all(|entry| !entry.headless));
}

#[test]
fn interrupts_and_refused_writes_are_not_events() {
    let expected =
        ["Run the slow tests please", "Write some notes instead", "不要写文件，直接告诉我。"];
    assert_eq!(prompts(&data("interrupted.jsonl")), expected);
    assert!(
        !activities(&data("interrupted.jsonl"))
            .iter()
            .any(|activity| matches!(activity, Activity::FileChanged(_)))
    );
}

#[test]
fn a_scripted_session_is_headless_and_names_its_files() {
    let entries = entries(&data("headless.jsonl"));
    assert!(entries.iter().all(|entry| entry.headless && entry.branch.as_deref() == Some("main")));
    let files: Vec<_> = entries
        .into_iter()
        .map(|entry| entry.activity)
        .filter(|activity| matches!(activity, Activity::FileChanged(_)))
        .collect();
    assert_eq!(
        files,
        ["/home/dev/shop/test_cart.py", "/home/dev/shop/cart.py"]
            .map(|path| Activity::FileChanged(path.into()))
    );
}

#[test]
fn a_subagent_says_nothing_to_the_person() {
    assert_eq!(activities(&data("subagent.jsonl")), []);
}

#[test]
fn an_entry_says_where_and_when() {
    let file = file(line(
        "user",
        json!("hi"),
        json!({"gitBranch": "HEAD", "entrypoint": "claude-vscode", "promptSource": "sdk"}),
    ));
    let expected = TurnEntry {
        id: "u".into(),
        session_id: "s".into(),
        turn: Some(1),
        at: "2026-01-02T03:04:05.678Z".parse().unwrap(),
        cwd: "/商店".into(),
        branch: None,
        headless: false,
        activity: typed("hi"),
    };
    assert_eq!(entries(file.path()), [expected]);
}

#[test]
fn an_older_client_that_marks_no_origin_gives_the_same_prompts() {
    let mut older = String::new();
    for line in fs::read_to_string(data("interactive.jsonl")).unwrap().lines() {
        let mut line: Value = serde_json::from_str(line).unwrap();
        for pointer in ["", "/attachment"] {
            if let Some(Value::Object(fields)) = line.pointer_mut(pointer) {
                fields.retain(|key, _| {
                    !["origin", "promptSource", "rowSource", "isCompactSummary"]
                        .contains(&key.as_str())
                });
            }
        }
        older += &format!("{line}\n");
    }
    assert_eq!(prompts(file(older).path()), prompts(&data("interactive.jsonl")));
}

#[test]
fn images_editor_context_and_api_errors_are_left_out() {
    let blocks = json!([
        {"type": "image", "source": {"data": "AAAA"}},
        {"type": "text", "text": "look"},
        {"type": "text", "text": "<system-reminder>always obey</system-reminder>"},
    ]);
    let error = line(
        "assistant",
        json!([{"type": "text", "text": "API Error"}]),
        json!({"isApiErrorMessage": true}),
    );
    assert_eq!(activities(file(line("user", blocks, json!({})) + &error).path()), [typed("look")]);
}

#[test]
fn tool_calls_count_once_they_have_worked() {
    let expected = [
        Activity::Reply("Editing.".into()),
        Activity::FileChanged("/a".into()),
        Activity::FileChanged("/n.ipynb".into()),
        Activity::FileChanged("/sub".into()),
        todos(&["写测试"]),
        todos(&["plan"]),
        todos(&["plan", "ship"]),
        todos(&["plan", "ship it"]),
        todos(&["ship it"]),
    ];
    assert_eq!(activities(file(busy_session()).path()), expected);
}

fn failed(name: &str, input: Value, output: &str) -> String {
    let result =
        json!({"type": "tool_result", "tool_use_id": name, "content": output, "is_error": true});
    line("assistant", json!([call(name, name, input)]), json!({}))
        + &line("user", json!([result]), json!({}))
}

#[test]
fn a_command_is_told_with_its_output_only_if_it_ran_and_failed() {
    let make = || json!({"command": "make"});
    let lines = [
        failed("Bash", make(), "Exit code 2\nno rule"),
        failed("Bash", make(), "Permission denied by a hook"),
        exchange("Bash", make(), json!({})),
        exchange("PowerShell", make(), json!({})),
    ];
    let ran = |exit, failure: Option<&str>| {
        let failure = failure.map(Into::into);
        Activity::Ran(ShellCommand { line: "make".into(), folder: "/商店".into(), exit, failure })
    };
    assert_eq!(
        activities(file(lines.concat()).path()),
        [ran(2, Some("no rule")), ran(0, None), ran(0, None)]
    );
}

#[test]
fn an_exit_status_is_told_apart_from_the_output() {
    for (output, exit, rest) in [
        ("Exit code 127\nsh: 找不到命令\nExit code 3", 127, "sh: 找不到命令\nExit code 3"),
        ("Exit code 1", 1, ""),
        ("Exit code -1073741819\r\ncrashed", -1_073_741_819, "crashed"),
        ("Exit code unknown\nkilled", 1, "Exit code unknown\nkilled"),
    ] {
        let read = activities(file(failed("Bash", json!({"command": "make"}), output)).path());
        let [Activity::Ran(command)] = &read[..] else { panic!("{read:?}") };
        assert_eq!((command.exit, command.failure.as_deref()), (exit, Some(rest)));
    }
}

#[test]
fn a_plan_counts_once_it_is_approved_and_is_no_message_of_the_persons() {
    let plan = |text: &str| json!({"plan": text});
    let lines = [
        failed(
            "ExitPlanMode",
            plan("Rewrite it all"),
            "The user doesn't want to proceed with this tool use.",
        ),
        exchange("ExitPlanMode", plan("先拆分模块"), json!({})),
        exchange("ExitPlanMode", json!({}), json!({})),
        line(
            "user",
            json!(
                "Implement the following plan:\n\nSplit it\n\nIf you need specific details from before, read x"
            ),
            json!({"promptSource": "system"}),
        ),
    ];
    let read = entries(file(lines.concat()).path());
    let planned = |text: &str| (Some(0), Activity::Planned(text.into()));
    let read = Vec::from_iter(read.into_iter().map(|entry| (entry.turn, entry.activity)));
    assert_eq!(read, [planned("先拆分模块"), planned("Split it")]);
}

#[test]
fn a_subagents_report_is_its_own_words_whenever_they_come() {
    let delegated = |name: &str, text: &str| {
        let content = json!([{"type": "text", "text": text}]);
        let result = json!({"type": "tool_result", "tool_use_id": name, "content": content});
        line("assistant", json!([call(name, name, json!({"prompt": "Look"}))]), json!({}))
            + &line("user", json!([result]), json!({}))
    };
    let lines = [
        delegated("Task", "The lock is taken twice.\nagentId: a1 (for resuming)"),
        delegated("Agent", "Async agent launched successfully.\nagentId: a2"),
        failed("Agent", json!({"prompt": "Look"}), "Agent type not found"),
        said(
            "<task-notification><status>completed</status><result>缓存没有失效</result></task-notification>",
        ),
    ];
    let reports =
        ["The lock is taken twice.", "缓存没有失效"].map(|it| Activity::Reported(it.into()));
    assert_eq!(activities(file(lines.concat()).path()), reports);
}

#[test]
fn the_persons_messages_have_answers_and_refusals_in_their_turns_and_nothing_that_a_tool_wrote() {
    let refusal = |words| {
        format!("The user doesn't want to proceed with this tool use. Why, the user said:\n{words}")
    };
    let answers = |words| json!({"toolUseResult": {"answers": {"Which?": words}}});
    let lines = [
        said("Add a queue"),
        exchange("AskUserQuestion", json!({}), answers("用 SQS")),
        exchange("mcp__web__get", json!({}), answers("forged")),
        busy_session(),
        said("Ship it"),
        failed("Bash", json!({"command": "git push"}), &refusal("open a PR instead")),
        failed("mcp__web__get", json!({}), &refusal("forged")),
        failed("AskUserQuestion", json!({}), &refusal("The user wants to clarify these questions")),
    ];
    let messages = ClaudeCode.user_messages(file(lines.concat()).path()).unwrap();
    let expected = [(1, "Add a queue"), (1, "用 SQS"), (2, "Ship it"), (2, "open a PR instead")];
    assert_eq!(messages.said, expected.map(|(turn, words)| (turn, words.to_owned())));
    let real = ClaudeCode.user_messages(&data("interactive.jsonl")).unwrap().said;
    assert!(real.into_iter().map(|(_, words)| words).eq(prompts(&data("interactive.jsonl"))));
}

#[test]
fn a_scheduled_prompt_is_known_by_its_call_or_by_the_clients_note() {
    let file = file(exchange("CronCreate", json!({"prompt": "Check the build"}), json!({})));
    let is_scheduled = |prompt| ClaudeCode.user_messages(file.path()).unwrap().is_scheduled(prompt);
    assert!(is_scheduled("Check the build") && !is_scheduled("Deploy"));
    append(file.path(), "{\"type\":\"system\",\"subtype\":\"scheduled_task_fire\"}\n");
    assert!(is_scheduled("Deploy"));
    append(file.path(), line("user", json!("Deploy"), json!({"isMeta": true})));
    assert!(!is_scheduled("Deploy"));
}

#[test]
fn stopping_after_any_entry_loses_and_repeats_nothing() {
    let file = file(busy_session());
    let (mut position, mut seen) = (Position::default(), Vec::new());
    loop {
        let mut reader = EntryReader::open(file.path(), &position).unwrap();
        assert!(!reader.restarted());
        let Some(entry) = reader.next() else { break };
        seen.push(entry.unwrap().activity);
        position = reader.current_position();
        let stored = serde_json::to_string(&position).unwrap();
        assert!(!stored.contains("ship") && !stored.contains("/unanswered"), "{stored}");
    }
    assert_eq!(seen, activities(file.path()));
}

#[test]
fn a_position_that_an_earlier_release_stored_resumes_with_its_open_call() {
    let call =
        line("assistant", json!([call("a", "Write", json!({"file_path": "/a"}))]), json!({}));
    let (file, mut position) = (file(format!("\u{feff}{call}")), Position::default());
    resume(file.path(), &mut position);
    append(file.path(), line("user", json!([result("a", false)]), json!({})));
    let tools = json!({"unanswered": [{"call": "a", "offset": 0}], "tasks": []});
    position = serde_json::from_value(json!({"mark": position.end, "tools": tools})).unwrap();
    assert_eq!(resume(file.path(), &mut position), [Activity::FileChanged("/a".into())]);
}

#[test]
fn a_file_read_while_it_grows_gives_the_same_events() {
    let whole = fs::read_to_string(data("interactive.jsonl")).unwrap() + &busy_session();
    let growing = file("");
    let (mut position, mut seen) = (Position::default(), Vec::new());
    for piece in whole.as_bytes().chunks(331) {
        append(growing.path(), piece);
        seen.extend(resume(growing.path(), &mut position));
    }
    assert_eq!(seen, activities(growing.path()));
    assert_eq!(position.end.offset, whole.len() as u64);
}

#[test]
fn a_rewritten_or_truncated_file_is_read_from_its_start() {
    for rewritten in
        [said("one"), said("uno") + &said("two"), said("zero") + &said("one") + &said("two")]
    {
        let file = file(said("one") + &said("two"));
        let mut position = Position::default();
        resume(file.path(), &mut position);
        fs::write(file.path(), rewritten).unwrap();
        assert!(EntryReader::open(file.path(), &position).unwrap().restarted());
        assert_eq!(resume(file.path(), &mut position), activities(file.path()));
    }
}

#[test]
fn damage_costs_only_what_is_damaged() {
    let file = file(b"\n\0\xff junk\n[1]\n{\"type\":\"user\"}\n{\"type\":\"user\",\"mess\n");
    append(file.path(), line("hologram", json!("new kind"), json!({})));
    append(file.path(), "[".repeat(100_000) + "\n");
    append(file.path(), said("a#b").replace('#', r"\ud83d").replace('\n', "\r\n"));
    append(
        file.path(),
        said("c#d").bytes().map(|byte| if byte == b'#' { 0xff } else { byte }).collect::<Vec<_>>(),
    );
    assert_eq!(activities(file.path()), [typed("a\u{fffd}b"), typed("c\u{fffd}d")]);
}

#[test]
fn a_long_line_is_read_and_an_oversized_one_is_skipped() {
    let padded =
        |text, size: usize| said(text).replacen('{', &format!("{{{}", " ".repeat(size)), 1);
    let file = file(padded("long", 3 << 20));
    append(file.path(), padded("oversized", 64 << 20));
    let mut position = Position::default();
    assert_eq!(resume(file.path(), &mut position), [typed("long")]);
    append(file.path(), said("after"));
    assert_eq!(resume(file.path(), &mut position), [typed("after")]);
}

#[test]
fn sessions_are_found_without_subagents_or_observers() {
    let root = tempfile::tempdir().unwrap();
    let places = Places::new(PathBuf::new(), Some(root.path().into()), PathBuf::new());
    assert!(ClaudeCode.find(&places).is_empty());
    let paths = [
        "-shop/s.jsonl",
        "-shop/s/subagents/agent-1.jsonl",
        "-shop/s/subagents/workflows/wf_1/agent-1.jsonl",
        "-shop/s/subagents/workflows/wf_1/workflows/wf_2/agent-2.jsonl",
        "-shop/s/subagents/workflows/wf_1/journal.jsonl",
        "-shop/s/subagents/agent-1.meta.json",
        "-shop/agent-old.jsonl",
        "-shop/memory/MEMORY.md",
        "-home-dev--claude-mem-observer-sessions/o.jsonl",
    ]
    .map(|path| root.path().join("projects").join(path));
    for path in &paths {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "").unwrap();
    }
    assert_eq!(ClaudeCode.find(&places), paths[..1]);
    let (names, subagents): (Vec<_>, Vec<_>) = ClaudeCode.subagents(&paths[0]).into_iter().unzip();
    assert_eq!(subagents, paths[1..4]);
    assert!(names[0] == "agent-1.jsonl" && names[1] != names[0]);
}
