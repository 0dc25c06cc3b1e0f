//! The PostgreSQL store, on a real server.

mod all_projects;
mod database;
mod formats;
mod team;

use std::path::Path;
use std::sync::Barrier;

use mem_core::store::{Filter, Page, Store};
use mem_core::{Draft, Engine, Origin, Scopes, Search};
use mem_store::{Environment, Error, PostgresStore, Secret};

use self::database::{Database, PASSWORD, connect};
use crate::user::shop;

fn environment() -> Environment {
    Environment::new(Path::new("/nonexistent"))
}

fn open(url: &str) -> Result<PostgresStore, Error> {
    PostgresStore::open(url, &environment())
}

fn refusal(url: &str) -> String {
    open(url).unwrap_err().to_string()
}

/// A database that has the schema.
pub(crate) fn prepared() -> Database {
    let database = Database::new();
    open(&database.url()).unwrap();
    database
}

/// An empty store, as a role that row-level security binds.
pub(crate) fn empty_store() -> (PostgresStore, Database) {
    let database = prepared();
    (open(&database.member("dev")).unwrap(), database)
}

mem_core::store_contract!(#[ignore = "needs PostgreSQL"] => empty_store());

#[test]
#[ignore = "needs PostgreSQL"]
fn thirty_two_writers_open_a_new_database_at_once_and_lose_nothing() {
    const WRITERS: usize = 32;
    const EACH: usize = 5;
    let database = Database::new();
    let (url, start) = (database.url(), Barrier::new(WRITERS));
    let write = |writer: usize| {
        start.wait();
        let mut engine = Engine::new(open(&url).unwrap());
        let own = (0..EACH).map(|at| format!("w{writer}n{at}"));
        let texts = ["Everyone says this".to_owned()].into_iter().chain(own);
        let save = |text| engine.remember(&shop(), &Draft::new(text, Origin::Direct)).unwrap();
        texts.map(save).map(|saved| saved.memory.id).collect::<Vec<_>>()
    };
    let mut acknowledged: Vec<_> = std::thread::scope(|scope| {
        let writers = Vec::from_iter((0..WRITERS).map(|writer| scope.spawn(move || write(writer))));
        writers.into_iter().flat_map(|writer| writer.join().unwrap()).collect()
    });
    acknowledged.sort();
    acknowledged.dedup();

    let mut stored = open(&url).unwrap().list(&Filter::new(Scopes::All), Page::ALL).unwrap();
    stored.sort_by(|a, b| a.id.cmp(&b.id));
    assert_eq!(Vec::from_iter(stored.iter().map(|memory| memory.id.clone())), acknowledged);
    assert_eq!(stored.len(), WRITERS * EACH + 1);
    assert_eq!(stored.iter().map(|memory| memory.repeats as usize).sum::<usize>(), WRITERS - 1);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_newer_schema_is_refused_unchanged() {
    let database = prepared();
    database.execute("UPDATE mem.format SET version = 99");
    assert!(refusal(&database.url()).contains("format 99, and this mem reads up to format 2"));
    let row = connect(&database.url()).query_one("SELECT version FROM mem.format", &[]).unwrap();
    assert_eq!(row.get::<_, i32>(0), 99);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn entries_from_an_earlier_release_are_derived_again() {
    let (store, database) = empty_store();
    let mut engine = Engine::new(store);
    engine.remember(&shop(), &Draft::new("部署之前先跑迁移", Origin::Direct)).unwrap();
    database.execute("UPDATE mem.memories SET entry_version = 0, terms = ''");
    assert_eq!([(); 2].map(|()| engine.absorb_edits(&shop(), 9).unwrap()), [1, 0]);
    assert_eq!(engine.recall(&shop(), &Search::new(&shop(), "部署\0")).unwrap().hits.len(), 1);
    assert!(matches!(engine.find("a\0"), Err(mem_core::Error::UnknownId(_))));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_refused_login_names_the_next_step_and_no_password() {
    let database = prepared();
    let url = database.member("dev");
    let bare = url.replace(&format!(":{PASSWORD}"), "");
    for wrong in [&url.replace(PASSWORD, "hunter2"), &bare] {
        let refusal = refusal(wrong);
        assert!(refusal.contains("PGPASSWORD") && !refusal.contains("hunter2"), "{refusal}");
    }
    let mut environment = environment();
    environment.postgres_password = Some(Secret(PASSWORD.into()));
    let store = PostgresStore::open(&bare, &environment).unwrap();
    assert!(!format!("{store:?} {environment:?}").contains(PASSWORD));

    let role = bare.split(['/', '@']).nth(2).unwrap();
    database.execute(&format!("REVOKE USAGE ON SCHEMA mem FROM {role}"));
    assert!(refusal(&url).contains("GRANT USAGE ON SCHEMA mem"));
    database.execute("DROP SCHEMA mem CASCADE");
    assert!(refusal(&url).contains("have an administrator run `mem init`"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_certificate_is_checked_as_far_as_sslmode_says() {
    let database = prepared();
    let authority = std::env::var("MEM_TEST_POSTGRES_CA").unwrap();
    // The server's own certificate stands for an authority that did not issue it.
    let stranger = authority.replace("authority.crt", "server.crt");
    // The certificate has the address as its only name.
    let (right, wrong) = (database.url(), database.url().replace("127.0.0.1", "localhost"));
    let cases = [
        (format!("{right}?sslmode=disable"), Ok(false)),
        (format!("{right}?sslmode=prefer"), Ok(true)),
        (format!("{wrong}?sslmode=require"), Ok(true)),
        (format!("{wrong}?sslmode=verify-ca&sslrootcert={authority}"), Ok(true)),
        (format!("{right}?sslmode=verify-full&sslrootcert={authority}"), Ok(true)),
        (format!("{wrong}?sslmode=verify-full&sslrootcert={authority}"), Err("not valid for name")),
        (format!("{right}?sslmode=verify-full"), Err("UnknownIssuer")),
        (format!("{right}?sslmode=require&sslrootcert={stranger}"), Err("UnknownIssuer")),
        (format!("{right}?sslrootcert=missing.pem"), Err("missing.pem")),
    ];
    for (at, (url, expected)) in cases.into_iter().enumerate() {
        match (open(&format!("{url}&application_name=case{at}")), expected) {
            (Ok(_store), Ok(is_encrypted)) => {
                let sql = "SELECT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = $1";
                let row = connect(&right).query_one(sql, &[&format!("case{at}")]).unwrap();
                assert_eq!(row.get::<_, bool>(0), is_encrypted, "case {at}");
            }
            (Err(error), Err(cause)) => {
                let error = error.to_string();
                assert!(error.contains(cause) && error.contains("sslrootcert"), "{error}");
            }
            (outcome, _) => panic!("case {at}: {outcome:?}"),
        }
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn reading_and_writing_go_on_after_the_server_ends_the_session() {
    let (store, database) = empty_store();
    let mut engine = Engine::new(store);
    database.disconnect_all();
    engine.remember(&shop(), &Draft::new("We deploy on Tuesdays", Origin::Direct)).unwrap();
    database.disconnect_all();
    assert_eq!(engine.count(&Filter::new(Scopes::All)).unwrap(), 1);
}
