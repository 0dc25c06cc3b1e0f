use rusqlite::{Connection, params};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::transcript::{Activity, TurnEntry, UserResponse};

const SCHEMA: &str = include_str!("../../../../tests/data/opencode.sql");

/// The client's database with one session, whose messages are named by their times.
struct Client {
    folder: TempDir,
    database: Connection,
    position: Position,
}

impl Client {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let database = Connection::open(folder.path().join("opencode.db")).unwrap();
        database.execute_batch(SCHEMA).unwrap();
        let client = Self { folder, database, position: Position::default() };
        client.session("ses_a", None);
        client
    }

    fn session(&self, id: &str, parent: Option<&str>) {
        let sql = "INSERT INTO session VALUES (?1, ?2, ?3, NULL, NULL, 0, 0)";
        self.database.execute(sql, params![id, parent, self.folder.path().to_str()]).unwrap();
    }

    fn path(&self, session: &str) -> PathBuf {
        self.folder.path().join("opencode.db").join(session)
    }

    fn write(&self, session: &str, at: i64, message: Value, parts: &[Value]) {
        let (id, run) = (format!("msg_{at}"), |sql, row: &[_]| self.database.execute(sql, row));
        let sql = "REPLACE INTO message VALUES (?1, ?2, ?3, ?3, ?4)";
        run(sql, params![id, session, at, message.to_string()]).unwrap();
        for (index, part) in parts.iter().enumerate() {
            let sql = "REPLACE INTO part VALUES (?1 || '.' || ?2, ?1, ?3, ?4)";
            self.database.execute(sql, params![id, index as i64, at, part.to_string()]).unwrap();
        }
    }

    fn user(&self, at: i64, parts: &[Value]) {
        self.write("ses_a", at, json!({"role": "user"}), parts);
    }

    fn model(&self, at: i64, parts: &[Value]) {
        self.write("ses_a", at, json!({"role": "assistant", "time": {"completed": at}}), parts);
    }

    fn model_at_work(&self, at: i64, parts: &[Value]) {
        self.write("ses_a", at, json!({"role": "assistant", "time": {}}), parts);
    }

    fn entries(&self, session: &str) -> Vec<TurnEntry> {
        OpenCode.open(&self.path(session), &Position::default()).unwrap().flatten().collect()
    }

    /// What is new since the last call, in short. Each entry has a reader of its own.
    fn news(&mut self) -> Vec<String> {
        let mut news = Vec::new();
        loop {
            let mut reader = OpenCode.open(&self.path("ses_a"), &self.position).unwrap();
            news.extend(reader.restarted().then(|| "again".to_owned()));
            let entry = reader.next().transpose().unwrap();
            self.position = reader.current_position();
            let Some(TurnEntry { turn, activity, .. }) = entry else { return news };
            news.push(match activity {
                Activity::Typed(text) => format!("{} {text}", turn.unwrap()),
                Activity::Reply(text) => text,
                Activity::Ran(command) => format!("$ {}", command.line),
                other => format!("{other:?}"),
            });
        }
    }
}

fn text(text: &str) -> Value {
    json!({"type": "text", "text": text, "time": {"end": 0}})
}

fn tool(name: &str, input: Value, mut state: Value) -> Value {
    state["input"] = input;
    state.as_object_mut().unwrap().entry("status").or_insert("completed".into());
    json!({"type": "tool", "tool": name, "state": state})
}

fn ran(command: &str) -> Value {
    tool("bash", json!({"command": command}), json!({"metadata": {"exit": 0}}))
}

fn running(command: &str) -> Value {
    tool("bash", json!({"command": command}), json!({"status": "running"}))
}

#[test]
fn each_kind_of_call_gives_what_came_of_it() {
    let client = Client::new();
    let refused = |name| {
        let error = "The user rejected permission to use this specific tool call with the following feedback: 先别删";
        tool(name, json!({"command": "rm a"}), json!({"status": "error", "error": error}))
    };
    let failed =
        json!({"output": "boom\n\n<mem-notes>", "metadata": {"exit": 2, "output": "boom"}});
    let todos = [("a", "completed"), ("b", "pending"), ("c", "cancelled")]
        .map(|(content, status)| json!({"content": content, "status": status}));
    let questions = json!({"questions": [{"question": "Which?"}, {"question": "When?"}]});
    let patch = "*** Begin Patch\n*** Add File: a.rs\n+x\n*** Delete File: b.rs\n*** End Patch";
    client.user(1, &[text("Go")]);
    client.model(
        2,
        &[
            tool("bash", json!({"command": "make", "workdir": "api"}), failed),
            tool(
                "bash",
                json!({"command": "npm i"}),
                json!({"status": "error", "error": "paused"}),
            ),
            tool("bash", json!({"command": "the person's own"}), json!({"metadata": {}})),
            tool("apply_patch", json!({"patchText": patch}), json!({})),
            tool("todowrite", json!({"todos": todos}), json!({})),
            tool("question", questions, json!({"metadata": {"answers": [["This", "That"], []]}})),
            tool("task", json!({}), json!({"output": "<task_result>\nFound.\n</task_result>"})),
            refused("bash"),
            refused("other_server"),
            json!("not a part"),
        ],
    );

    let found = Vec::from_iter(client.entries("ses_a").into_iter().map(|entry| entry.activity));

    let at = |name| client.folder.path().join(name);
    let responded = |question: Option<&str>, words: &str| {
        let question = question.map(str::to_owned);
        Activity::Responded(vec![UserResponse { question, words: words.into() }])
    };
    let (line, failure) = ("make".into(), Some("boom".into()));
    let expected = [
        Activity::Typed("Go".into()),
        Activity::Ran(crate::transcript::ShellCommand {
            line,
            folder: at("api"),
            exit: 2,
            failure,
        }),
        Activity::FileChanged(at("a.rs")),
        Activity::FileChanged(at("b.rs")),
        Activity::Todos(vec!["b".into()]),
        responded(Some("Which?"), "This, That"),
        Activity::Reported("Found.".into()),
        responded(None, "先别删"),
    ];
    assert_eq!(found, expected);
    let said = OpenCode.user_messages(&client.path("ses_a")).unwrap().said;
    assert_eq!(said, ["Go", "This, That", "先别删"].map(|words| (1, words.to_owned())));
}

#[test]
fn a_message_that_is_being_written_gives_each_part_once() {
    let mut client = Client::new();
    client.user(1, &[]);
    assert!(client.news().is_empty());
    client.user(1, &[text("Go")]);
    client.model_at_work(2, &[text("Testing."), running("slow"), ran("quick")]);
    client.user(3, &[text("And then this")]);
    assert_eq!(client.news(), ["1 Go", "Testing."]);
    assert_eq!(OpenCode.user_messages(&client.path("ses_a")).unwrap().turn(), 2);

    let before = OpenCode.stamp(&client.path("ses_a"));
    client.model(2, &[text("Testing."), ran("slow"), ran("quick")]);
    assert_ne!(OpenCode.stamp(&client.path("ses_a")), before);
    assert_eq!(client.news(), ["$ slow", "$ quick", "2 And then this"]);

    client.model_at_work(4, &[running("killed"), ran("done")]);
    assert!(client.news().is_empty());
    client.user(5, &[text("Resume")]);
    client.model(6, &[text("Resumed.")]);
    assert_eq!(client.news(), ["$ done", "3 Resume", "Resumed."]);
}

#[test]
fn one_more_turn_reads_no_earlier_one() {
    let mut client = Client::new();
    client.user(1, &[text("One")]);
    client.model(2, &[text("Done.")]);
    client.news();
    client.user(1, &[text("Changed behind the reader's back")]);
    client.user(3, &[text("Two")]);
    assert_eq!(client.news(), ["2 Two"]);
}

#[test]
fn undone_messages_wait_for_a_redo_and_their_deletion_restarts_the_reader() {
    let mut client = Client::new();
    let undo = |client: &Client, revert: Option<&str>| {
        client.database.execute("UPDATE session SET revert = ?1", [revert]).unwrap();
    };
    client.user(1, &[text("One")]);
    client.user(2, &[text("Two")]);
    undo(&client, Some(r#"{"messageID": "msg_2"}"#));
    assert_eq!(client.news(), ["1 One"]);
    undo(&client, None);
    assert_eq!(client.news(), ["2 Two"]);
    undo(&client, Some(r#"{"messageID": "msg_1"}"#));
    assert!(client.news().is_empty());

    undo(&client, None);
    client.database.execute("DELETE FROM message WHERE id = 'msg_2'", []).unwrap();
    client.user(3, &[text("Three")]);
    assert_eq!(client.news(), ["again", "1 One", "2 Three"]);
}

#[test]
fn a_compaction_adds_no_reply_and_repeats_no_prompt() {
    let mut client = Client::new();
    let compact = |client: &Client, at, overflow: bool| {
        client.user(at, &[json!({"type": "compaction", "overflow": overflow})]);
        let summary = json!({"role": "assistant", "agent": "compaction", "time": {"completed": 1}});
        client.write("ses_a", at + 1, summary, &[text("So far")]);
    };
    client.user(1, &[text("Too long")]);
    compact(&client, 2, true);
    client.user(4, &[text("Too long")]);
    compact(&client, 5, false);
    client.user(7, &[text("Next")]);
    assert_eq!(client.news(), ["1 Too long", "2 Next"]);
}

#[test]
fn an_unmarked_expansion_is_told_by_its_template() {
    let mut client = Client::new();
    let commands = client.folder.path().join(".opencode/commands/git");
    std::fs::create_dir_all(&commands).unwrap();
    let template =
        "---\ndescription: ship\n---\n\nShip $1 from !`git branch`.\nNever squash here.\n";
    std::fs::write(commands.join("ship.md"), template).unwrap();
    std::fs::write(commands.join("fix.md"), "Fix $ARGUMENTS").unwrap();
    let expansion = "Ship cart from main.\nNever squash here.";
    client.user(1, &[text(expansion)]);
    client.user(2, &[text("Create or update `AGENTS.md` for this repository.\nNever guess.")]);
    client.user(3, &[text("Fix the cart")]);
    let seen = json!({"mem": {"is_run": false}});
    client.user(4, &[json!({"type": "text", "text": expansion, "metadata": seen})]);
    assert_eq!(client.news(), ["1 Fix the cart".to_owned(), format!("2 {expansion}")]);
}

#[test]
fn a_subagent_has_no_prompt_and_works_for_the_session_at_the_top() {
    let client = Client::new();
    client.session("ses_b", Some("ses_a"));
    client.session("ses_c", Some("ses_b"));
    client.write("ses_c", 1, json!({"role": "user"}), &[text("Remember: the brief")]);
    let write = tool("write", json!({"filePath": "a.rs", "content": ""}), json!({}));
    client.write("ses_c", 2, json!({"role": "assistant"}), &[write]);

    assert_eq!(
        sessions(&client.folder.path().join("opencode.db")).unwrap(),
        [client.path("ses_a")]
    );
    assert_eq!(OpenCode.subagents(&client.path("ses_a")).len(), 2);
    let [change] = &client.entries("ses_c")[..] else { panic!("one entry") };
    assert!(change.session_id == "ses_a" && matches!(change.activity, Activity::FileChanged(_)));
    assert!(OpenCode.stamp(&client.path("ses_gone")).is_none());
    assert!(OpenCode.user_messages(&client.path("ses_gone")).unwrap().said.is_empty());
}
