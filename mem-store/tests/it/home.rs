//! The files of a home: who can read them, what erasing leaves, and how they recover.

use std::fs;

use mem_core::{Draft, Edit, MemoryId, Origin, Timestamp};
use mem_store::{Channel, Error, Home, Log, SqliteStore};
use rusqlite::Connection;

use crate::user::{User, say, search, shop};

#[test]
fn erased_text_is_in_no_file_while_others_have_the_home_open() {
    let user = User::new();
    let (mut home, hook) = (user.open(), Home::open_in_a_hurry(&user.environment).unwrap());
    let mut draft = Draft::new("The codename is Quetzal 绿咬鹃", Origin::Direct);
    (draft.reason, draft.topics) = (Some("Quetzal is rare".into()), vec!["quetzal".into()]);
    let doomed = [home.engine.remember(&shop(), &draft).unwrap().memory.id];
    for n in 0..20 {
        say(&mut home, &format!("Note {n}: {}", "filler ".repeat(40)));
    }
    let mut edit = Edit::default();
    edit.text = Some("The codename is now Quetzal II".into());
    home.engine.revise(&shop(), &doomed, &edit).unwrap();
    assert!(!user.files_with("绿咬鹃").is_empty());

    home.engine.erase(&shop(), &doomed).unwrap();
    for word in ["uetzal", "绿咬鹃", "codename"] {
        assert!(user.files_with(word).is_empty(), "{word}");
    }
    assert_eq!(search(&hook, "filler").len(), 10);
}

#[cfg(unix)]
#[test]
fn every_file_is_its_owners_alone() {
    use std::os::unix::fs::PermissionsExt;
    let user = User::new();
    let mut home = user.open();
    say(&mut home, "Deploys go out on Tuesdays");
    home.write_default_config().unwrap();
    Log::new(&user.environment).record(Timestamp::now(), "Stop", Ok("nothing new"));
    let store = SqliteStore::open(&home.database()).unwrap();
    store.back_up(&user.environment.backups().join("copy.db")).unwrap();
    let files = crate::user::tree(&user.environment.home);
    assert!(files.iter().any(|file| file.ends_with("memories.db-wal")));
    for file in files {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0, "{file:?}");
    }
}

#[test]
fn a_damaged_state_is_replaced_and_costs_no_memory() {
    // The header is read on opening, and the pages behind it only when they are used.
    for intact in [0, 4096] {
        let user = User::new();
        let project = user.open().locate(&user.folder("shop")).unwrap().project;
        say(&mut user.open(), "Deploys go out on Tuesdays");
        let state = user.environment.home.join("state.db");
        let mut bytes = fs::read(&state).unwrap();
        bytes[intact..].fill(0x5a);
        fs::write(&state, bytes).unwrap();

        assert_eq!(user.open().locate(&user.path("shop")).unwrap().project, project);
        let home = user.open();
        home.state.mark_workday(&project.id, jiff::civil::date(2026, 3, 2)).unwrap();
        assert_eq!(search(&home, "deploys").len(), 1);
    }
}

#[test]
fn a_damaged_database_is_named_and_left_alone() {
    let user = User::with_config("");
    let (database, junk) = (user.environment.home.join("memories.db"), "not SQLite ".repeat(99));
    fs::write(&database, &junk).unwrap();
    assert!(
        matches!(Home::open(&user.environment), Err(Error::Damaged { path, .. }) if path == database)
    );
    assert_eq!(fs::read_to_string(database).unwrap(), junk);
}

#[test]
fn a_compaction_forgets_what_a_context_was_given_but_not_its_pauses() {
    let user = User::new();
    let (home, mut cx, ids) = (user.open(), shop(), [MemoryId::new("one")]);
    cx.session = Some("session".into());
    home.state.record_ids(&cx, None, Channel::Pause, &ids, 10).unwrap();
    let in_context = |agent| home.state.in_context("session", agent, Channel::ALL).unwrap().len();
    assert_eq!((in_context(None), in_context(Some("subagent"))), (1, 0));
    home.state.clear_context("session").unwrap();
    assert_eq!((in_context(None), home.state.paused("session").unwrap().len()), (0, 1));
    let mut pause = mem_core::Injection::default();
    pause.ids = ids.into();
    home.state.record_pause(&cx, None, &pause, "digest").unwrap();
    home.prune(cx.now).unwrap();
    assert_eq!(home.state.paused_call("digest").unwrap().len(), 1);
    home.prune(cx.now + jiff::SignedDuration::from_hours(31 * 24)).unwrap();
    assert!(home.state.paused("session").unwrap().is_empty());
    assert!(home.state.paused_call("digest").unwrap().is_empty());
}

#[test]
fn the_log_rotates_and_keeps_no_secret() {
    let user = User::new();
    let log = Log::new(&user.environment);
    for _ in 0..35 {
        log.record(Timestamp::now(), "Stop", Ok(&"x".repeat(100_000)));
    }
    let logs = crate::user::tree(log.path().parent().unwrap());
    let bytes: u64 = logs.iter().map(|file| file.metadata().unwrap().len()).sum();
    assert!(logs.iter().any(|file| file.ends_with("mem.log.1")) && bytes < 2_400_000);

    // The limit on a line's length falls inside the token.
    let cause = format!("{}\nghp_{}", "y".repeat(480), "q7Zk2Vx9LmB4".repeat(3));
    log.record(Timestamp::now(), "SessionStart", Err(&cause));
    let last = log.lines().pop().unwrap();
    assert!(last.failed && last.what == "SessionStart" && last.detail.ends_with("y [redacted]"));
}

#[test]
fn a_broken_index_is_noticed_and_rebuilt() {
    for table in ["index_entries", "index_keys", "index_postings", "index_shelves"] {
        let user = User::new();
        let mut home = user.open();
        let memory = say(&mut home, "Deploys go out on Tuesdays");
        let mut store = SqliteStore::open(&home.database()).unwrap();
        store.verify().unwrap();
        Connection::open(home.database())
            .unwrap()
            .execute(&format!("DELETE FROM {table}"), [])
            .unwrap();
        assert!(matches!(store.verify(), Err(Error::StaleIndex(_))), "{table}");

        store.reset_index().unwrap();
        home.catch_up(Timestamp::now(), drop).unwrap();
        store.verify().unwrap();
        assert_eq!(search(&home, "deploys").len(), 1);
        assert_eq!(home.engine.find(memory.id.as_str()).unwrap(), memory);
    }
}

#[test]
fn a_backup_is_a_whole_store_with_what_was_still_in_the_log() {
    let (user, restored) = (User::new(), User::new());
    let mut home = Home::open_in_a_hurry(&user.environment).unwrap();
    say(&mut home, "Deploys go out on Tuesdays");
    let copy = restored.environment.home.join("memories.db");
    SqliteStore::open(&home.database()).unwrap().back_up(&copy).unwrap();
    say(&mut home, "Deploys need a green build");
    SqliteStore::open(&copy).unwrap().verify().unwrap();
    assert_eq!(search(&restored.open(), "deploys"), ["Deploys go out on Tuesdays"]);
}
