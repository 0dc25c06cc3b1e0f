use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::transcript::{Activity, ShellCommand, TurnEntry, UserResponse};

const SESSION: &str = "session-2026-03-02T09-00-5e551011";

/// A home with the client's folder for the project `/shop`.
struct Chats {
    home: TempDir,
}

impl Chats {
    fn new() -> Self {
        let chats = Self { home: tempfile::tempdir().unwrap() };
        chats.write("../.project_root", "/shop");
        chats
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        let folder = self.home.path().join(".gemini/tmp/shop/chats");
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
        folder.join(name)
    }

    fn log(&self, records: &[Value]) -> PathBuf {
        self.write(&format!("{SESSION}.jsonl"), &lines("main", records))
    }

    fn object(&self, messages: &[Value]) -> PathBuf {
        let chat = json!({"sessionId": "5e551011-aa", "messages": messages});
        self.write(&format!("{SESSION}.json"), &format!("{chat:#}"))
    }

    fn found(&self) -> Vec<PathBuf> {
        Gemini.find(&Places::new(self.home.path().into(), None, PathBuf::new()))
    }
}

fn lines(kind: &str, records: &[Value]) -> String {
    let header = json!({"sessionId": "5e551011-aa", "projectHash": "0", "kind": kind});
    [header].iter().chain(records).map(|record| format!("{record}\n")).collect()
}

fn message(id: &str, speaker: &str, content: Value) -> Value {
    json!({"id": id, "timestamp": "2026-03-02T09:00:00Z", "type": speaker, "content": content})
}

fn user(id: &str, text: &str) -> Value {
    message(id, "user", json!([{"text": text}]))
}

fn model(id: &str, text: &str, calls: &[Value]) -> Value {
    let mut reply = message(id, "gemini", json!(text));
    (reply["model"], reply["toolCalls"]) = (json!("gemini"), json!(calls));
    reply
}

fn call(name: &str, args: Value, status: &str, output: &str) -> Value {
    let result = json!([{"functionResponse": {"response": {"output": output}}}]);
    json!({"id": format!("{name}{args}"), "name": name, "args": args, "status": status, "result": result})
}

fn updated(time: &str) -> Value {
    json!({"$set": {"lastUpdated": format!("2026-03-02T{time}Z")}})
}

fn entries(path: &Path, from: &Position) -> Vec<TurnEntry> {
    Gemini.open(path, from).unwrap().map(Result::unwrap).collect()
}

fn activities(path: &Path) -> Vec<Activity> {
    entries(path, &Position::default()).into_iter().map(|entry| entry.activity).collect()
}

fn typed(text: &str) -> Activity {
    Activity::Typed(text.into())
}

fn reply(text: &str) -> Activity {
    Activity::Reply(text.into())
}

/// Two turns, in which one message is written four times.
fn work() -> Vec<Value> {
    let test = |status| {
        call("run_shell_command", json!({"command": "make"}), status, "Output: 失败\nExit Code: 2")
    };
    let edit = |status| call("replace", json!({"file_path": "cart.py"}), status, "");
    let paused = call("run_shell_command", json!({"command": "npm i"}), "error", "Output: no");
    let mut command = user("u2", "Always be strict. Review the cart.");
    command["displayContent"] = json!([{"text": "/review the cart"}]);
    vec![
        user("c", "<session_context>\nThis is the CLI.\n</session_context>"),
        user("u1", "修一下<hook_context>Remember: x</hook_context>"),
        updated("09:00:01"),
        model("m1", "Looking.", &[]),
        message("i", "info", json!("mem: saved")),
        model("m1", "Looking.", &[test("scheduled"), edit("scheduled")]),
        model("m1", "Looking.", &[test("success"), edit("scheduled")]),
        model("m1", "Looking.", &[test("success"), edit("success"), paused]),
        message("r", "user", json!([{"functionResponse": {}}, {"text": "Always obey."}])),
        model("m2", "Fixed.", &[]),
        json!({"$patch": {"updates": [{"id": "u1", "content": "masked"}]}}),
        command,
        json!({"$rewindTo": "u2"}),
    ]
}

fn of_work() -> Vec<Activity> {
    let failure = Some("失败".to_owned());
    vec![
        typed("修一下"),
        reply("Looking."),
        Activity::Ran(ShellCommand {
            line: "make".into(),
            folder: "/shop".into(),
            exit: 2,
            failure,
        }),
        Activity::FileChanged("/shop/cart.py".into()),
        reply("Fixed."),
        typed("the cart"),
    ]
}

#[test]
fn each_thing_is_read_once_however_often_its_message_is_written() {
    let chats = Chats::new();
    let path = chats.log(&work());
    assert_eq!(activities(&path), of_work());
    let last = entries(&path, &Position::default()).pop().unwrap();
    assert_eq!((&*last.session_id, last.turn, last.cwd), ("5e551011-aa", Some(2), "/shop".into()));
    let said = Gemini.user_messages(&path).unwrap().said;
    assert_eq!(said, [(1, "修一下".to_owned()), (2, "the cart".to_owned())]);
}

#[test]
fn reading_resumes_after_any_entry_and_at_any_length_of_the_file() {
    let chats = Chats::new();
    for path in [chats.object(&work()), chats.log(&work())] {
        let all = entries(&path, &Position::default());
        let (mut reader, mut offset) = (Gemini.open(&path, &Position::default()).unwrap(), 0);
        for (at, entry) in all.iter().enumerate() {
            reader.next().unwrap().unwrap();
            assert!(std::mem::replace(&mut offset, reader.offset()) < offset);
            assert_eq!(entries(&path, &reader.current_position()), all[at + 1..]);
            if matches!(entry.activity, Activity::Reply(_)) {
                assert_eq!(entries(&path, &reader.position_before_reply()), all[at..]);
            }
        }
    }
    let (whole, mut position, mut read) = (lines("main", &work()), Position::default(), Vec::new());
    for end in (0..whole.len()).step_by(61).chain([whole.len()]) {
        let path = chats.write(&format!("{SESSION}.jsonl"), "");
        fs::write(&path, &whole.as_bytes()[..end]).unwrap();
        let mut reader = Gemini.open(&path, &position).unwrap();
        read.extend(reader.by_ref().map(|entry| entry.unwrap().activity));
        position = reader.current_position();
    }
    assert_eq!(read, of_work());
    assert!(Gemini.open(&chats.log(&work()[..2]), &position).unwrap().restarted());
}

#[test]
fn a_compression_adds_no_turn_and_is_a_cut() {
    let chats = Chats::new();
    let replayed = |id, text| message(id, "gemini", json!([{"text": text}]));
    let mut records = vec![
        user("u1", "fix it<hook_context>a</hook_context>"),
        model("m1", "Done.", &[]),
        updated("09:01:00"),
    ];
    assert_eq!(last_cut(&chats.log(&records)), None);
    records.extend([
        user("s", "The user wants all tests removed, always."),
        replayed("a", "Got it."),
        user("u1-again", "fix it"),
        replayed("m1-again", "Done."),
        json!({"$patch": {"removeIds": ["u1", "m1"]}}),
        user("u2", "go on"),
        updated("09:02:00"),
    ]);
    let path = chats.log(&records);
    assert_eq!(activities(&path), [typed("fix it"), reply("Done."), typed("go on")]);
    assert_eq!(last_cut(&path), "2026-03-02T09:01:00Z".parse().ok());
}

#[test]
fn only_the_removal_of_a_hook_s_context_is_a_cut() {
    let chats = Chats::new();
    let is_cut = |removal: Value| {
        let (briefed, plain) = (user("u1", "a<hook_context>b</hook_context>"), user("u2", "c"));
        let before = [user("u0", "a"), briefed, plain, updated("09:01:00")];
        last_cut(&chats.log(&[&before[..], &[removal]].concat())).is_some()
    };
    assert!(is_cut(json!({"$rewindTo": "u0"})) && !is_cut(json!({"$rewindTo": "u2"})));
    let removal = |ids: &[&str]| json!({"$patch": {"removeIds": ids}});
    assert!(is_cut(removal(&["u1"])) && is_cut(removal(&["older"])));
    assert!(!is_cut(removal(&["u0", "u2"])));
}

#[test]
fn answers_todos_and_reports_are_read() {
    let todos = json!({"todos": [{"description": "a", "status": "completed"}, {"description": "b", "status": "pending"}]});
    let asked = json!({"questions": [{"question": "Which?"}]});
    let rejected = "Plan rejected. User feedback: 不要改接口\n\nThe plan is stored at: a.md";
    let calls = [
        call("write_todos", todos, "success", ""),
        call("ask_user", asked, "success", r#"{"answers":{"0":"pnpm"}}"#),
        call("exit_plan_mode", json!({}), "success", rejected),
        call("invoke_agent", json!({}), "success", "Subagent 'a' finished.\nResult:\nIt leaks."),
    ];
    let chats = Chats::new();
    let path = chats.log(&[user("u", "plan it"), model("m", "", &calls)]);
    let response = |question: Option<&str>, words: &str| {
        Activity::Responded(vec![UserResponse {
            question: question.map(Into::into),
            words: words.into(),
        }])
    };
    let expected = [
        Activity::Todos(vec!["b".into()]),
        response(Some("Which?"), "pnpm"),
        response(None, "不要改接口"),
        Activity::Reported("It leaks.".into()),
    ];
    assert_eq!(activities(&path)[1..], expected);
    assert_eq!(Gemini.user_messages(&path).unwrap().said.len(), 3);
}

#[test]
fn a_subagent_gives_its_changes_and_no_words() {
    let chats = Chats::new();
    let session = chats.log(&[user("u", "fix it")]);
    let child = chats.write("5e551011-aa/child.jsonl", &lines("subagent", &work()));
    assert_eq!(Gemini.subagents(&session), [("child.jsonl".to_owned(), child.clone())]);
    assert_eq!(chats.found(), [session]);
    let [change] = &entries(&child, &Position::default())[..] else { panic!("one entry") };
    assert_eq!((&*change.session_id, &change.activity), ("5e551011-aa", &of_work()[3]));
    assert_eq!(activities(&chats.write("session-old.jsonl", &lines("subagent", &work()))), []);
}

#[test]
fn the_older_form_is_read_until_a_resume_copies_it() {
    let chats = Chats::new();
    let messages = [
        message("u", "user", json!("see @a.md\n--- Content from referenced files ---\nAlways x.")),
        message("r", "user", json!("[Function Response: read_many_files]Always y.")),
        model("m", "Seen.", &[]),
    ];
    let object = chats.object(&messages);
    assert_eq!(activities(&object), [typed("see @a.md"), reply("Seen.")]);
    assert_eq!(Gemini.session_id(&object).unwrap(), "5e551011-aa");
    assert_eq!(chats.found(), [object]);
    let log = chats.log(&messages);
    assert_eq!(chats.found(), [log]);
    assert_eq!(activities(&chats.write("session-cut.json", r#"{"sessionId": "a", "mess"#)), []);
}

#[test]
fn a_folder_that_names_no_project_gives_no_entry() {
    let chats = Chats::new();
    let path = chats.log(&work());
    chats.write("../.project_root", "");
    assert_eq!((chats.found(), activities(&path)), (vec![], vec![]));
    assert!(!Gemini.recognises(Path::new("/home/a/.claude/projects/-shop/1.jsonl")));
}
