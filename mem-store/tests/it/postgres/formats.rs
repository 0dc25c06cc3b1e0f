//! The fields that format 2 added, on a server of either format.

use mem_core::store::{Filter, Page};
use mem_core::{Edit, Engine, ImportOptions, Memory, Scopes, Search, Trust};
use mem_store::PostgresStore;
use serde_json::json;

use super::database::{Database, connect};
use super::{open, prepared};
use crate::user::{User, shop};

const QUOTE: &str = "stop force-pushing, seriously";

pub(super) fn of_format_1() -> Database {
    let database = Database::new();
    database.execute(include_str!("../../../src/database/postgres/migrations/1.sql"));
    database.execute("UPDATE mem.format SET version = 1");
    database
}

mod contract_in_format_1 {
    use super::*;

    fn empty_store() -> (PostgresStore, (Database, User)) {
        let (database, user) = (of_format_1(), User::new());
        (PostgresStore::open(&database.member("dev"), &home(&user)).unwrap(), (database, user))
    }

    mem_core::store_contract!(#[ignore = "needs PostgreSQL"] => empty_store());
}

fn home(user: &User) -> mem_store::Environment {
    std::fs::create_dir_all(&user.environment.home).unwrap();
    user.environment.clone()
}

fn engine(url: &str, user: &User) -> Engine {
    Engine::new(PostgresStore::open(url, &home(user)).unwrap())
}

/// A model's save in the shared project, with every field that format 1 lacks.
fn save(engine: &mut Engine, confidence: f64) -> Memory {
    let line = json!({
        "text": "Shared branches keep their history", "origin": "agent", "quote": QUOTE,
        "when": ["pushing a branch"], "forbids": ["Bash(git push --force)"], "source": "notes.md",
        "session_id": "s1", "turn": 3, "expires_at": "2999-01-01T00:00:00Z", "confidence": confidence,
    });
    let mut options = ImportOptions::default();
    options.mine = true;
    engine.import(&shop(), vec![serde_json::from_value(line).unwrap()], options, drop).unwrap();
    engine.list(&Filter::new(Scopes::All), Page::ALL).unwrap().remove(0)
}

fn edit(engine: &mut Engine, memory: &Memory, adjust: impl FnOnce(&mut Edit)) -> Memory {
    let mut edit = Edit::default();
    adjust(&mut edit);
    engine.revise(&shop(), std::slice::from_ref(&memory.id), &edit).unwrap().remove(0)
}

/// Every row of the schema that the role can read.
fn readable(url: &str) -> String {
    let sql = "SELECT schema_to_xml('mem', false, false, '')::text";
    connect(url).query_one(sql, &[]).unwrap().get(0)
}

#[test]
#[ignore = "needs PostgreSQL"]
fn no_other_role_can_read_a_quote_or_make_one_back_other_words() {
    for database in [prepared(), of_format_1()] {
        let (user, other) = (User::new(), database.member("other"));
        let mut dev = engine(&database.member("dev"), &user);
        let memory = save(&mut dev, 0.5);
        let memory = edit(&mut dev, &memory, |edit| edit.topics = Some(vec!["git".into()]));
        assert_eq!(memory.quote.as_deref(), Some(QUOTE));
        let rows = readable(&other);
        assert!(rows.contains(&memory.text) && !rows.contains(QUOTE));

        for change in ["confidence = 1", "text = 'Push freely'"] {
            connect(&other).batch_execute(&format!("UPDATE mem.memories SET {change}")).unwrap();
            assert!(!dev.get(&memory.id).unwrap().is_backed(), "{change}");
        }
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_call_that_its_writer_forbids_later_needs_accepting_again() {
    let database = prepared();
    let [mut lead, mut dev] =
        ["lead", "dev"].map(|name| Engine::new(open(&database.member(name)).unwrap()));
    let memory = save(&mut lead, 1.0);
    let theirs = dev.get(&memory.id).unwrap();
    assert!(theirs.is_unaccepted() && theirs.forbids == memory.forbids && theirs.quote.is_none());
    assert_eq!(dev.accept(&shop(), &[theirs]).unwrap(), 1);
    assert!(lead.get(&memory.id).unwrap().is_backed());
    edit(&mut lead, &memory, |edit| edit.forbids = Some(vec!["Bash(make deploy)".into()]));
    assert_eq!(dev.get(&memory.id).unwrap().trust, Trust::Likely);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_of_format_1_stays_so_and_gets_the_fields_once_its_owner_moves_it() {
    let (database, user, laptop) = (of_format_1(), User::new(), User::new());
    let url = database.member("dev");
    let mut dev = engine(&url, &user);
    let saved = save(&mut dev, 1.0);
    assert_eq!(
        dev.recall(&shop(), &Search::new(&shop(), "history")).unwrap().hits[0].memory,
        saved
    );

    // Another machine knows as little of the fields as an older mem.
    let edited = edit(&mut engine(&url, &laptop), &saved, |edit| edit.pinned = Some(true));
    assert!(edited.fits_format_1());
    assert_eq!([(); 2].map(|()| dev.absorb_edits(&shop(), 9).unwrap()), [1, 0]);
    let kept = dev.get(&saved.id).unwrap();
    assert!(kept.pinned && (&kept.forbids, &kept.quote) == (&saved.forbids, &saved.quote));

    let mut member = open(&url).unwrap();
    assert!(member.upgrade().unwrap_err().to_string().contains("the schema's owner"));
    assert!(open(&url).unwrap().is_upgradable());
    open(&database.url()).unwrap().upgrade().unwrap();
    // A session from before the move goes on working.
    assert_eq!(dev.get(&saved.id).unwrap(), kept);
    let mut dev = engine(&url, &user);
    assert_eq!([(); 2].map(|()| dev.absorb_edits(&shop(), 9).unwrap()), [1, 0]);
    assert_eq!(engine(&url, &laptop).get(&saved.id).unwrap(), kept);
    assert!(user.files_with(QUOTE).is_empty());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn erasing_takes_the_quote_and_the_hints_wherever_they_are() {
    for (database, is_erased_elsewhere) in
        [(prepared(), false), (of_format_1(), false), (of_format_1(), true)]
    {
        let (url, user, laptop) = (database.member("dev"), User::new(), User::new());
        let mut dev = engine(&url, &user);
        let memory = save(&mut dev, 1.0);
        let eraser = if is_erased_elsewhere { &laptop } else { &user };
        engine(&url, eraser).erase(&shop(), &[memory.id]).unwrap();
        if is_erased_elsewhere {
            dev.absorb_edits(&shop(), 9).unwrap();
        }
        for words in [QUOTE, "pushing a branch"] {
            assert!(
                user.files_with(words).is_empty() && !readable(&database.url()).contains(words)
            );
        }
    }
}
