//! An import drops exact repeats, and merges or retires nothing else.

use mem_core::{Error, ImportOptions, Imported, Invalid, Memory, Origin, Record};
use serde_json::{Value, json};

use crate::desk::{Desk, ids};

fn records(lines: &Value) -> Vec<Record> {
    serde_json::from_value(lines.clone()).unwrap()
}

impl Desk {
    /// Takes in a line of the person's own export.
    pub(crate) fn own(&mut self, line: &Value) -> Memory {
        let (cx, mut options) = (self.tick(), ImportOptions::default());
        options.mine = true;
        self.engine.import(&cx, records(&json!([line])), options, drop).unwrap();
        self.all().remove(0)
    }
}

/// A model's save that the person's words back, with every field that format 1 lacks.
pub(crate) fn backed() -> Value {
    json!({
        "text": "Shared branches keep their history", "origin": "agent", "quote": "别再强推了",
        "when": ["pushing a branch"], "forbids": ["Bash(git push --force)"], "source": "notes.md",
        "session_id": "s1", "turn": 3, "expires_at": "2026-03-20T16:00:00Z",
    })
}

fn import(desk: &mut Desk, lines: &Value) -> Imported {
    let cx = desk.tick();
    desk.engine.import(&cx, records(lines), ImportOptions::default(), drop).unwrap()
}

#[test]
fn lookalikes_stay_in_their_order_and_repeats_are_dropped() {
    let mut desk = Desk::new();
    desk.say("The API timeout is 30 seconds");
    let lines = json!([
        {"text": "the API timeout is 30 seconds."},
        {"text": "The API timeout is 60 seconds"},
        {"text": "The API timeout is 90 seconds"},
        {"text": "The API timeout is 90 seconds"},
    ]);
    let report = import(&mut desk, &lines);
    assert_eq!((report.added, report.repeated), (2, 2));
    assert_eq!(desk.active(), [30, 60, 90].map(|n| format!("The API timeout is {n} seconds")));
    assert_eq!((desk.all()[0].origin, desk.problems()), (Origin::Import, vec![]));
}

#[test]
fn importing_again_undoes_no_archiving_or_erasing() {
    let mut desk = Desk::new();
    let lines = json!([{"text": "One"}, {"text": "Two"}, {"text": "Three"}]);
    import(&mut desk, &lines);
    let all = desk.all();
    desk.engine.archive(&desk.cx, &ids(&[&all[0]]), None).unwrap();
    desk.engine.erase(&desk.cx, &ids(&[&all[1]])).unwrap();
    let report = import(&mut desk, &lines);
    assert_eq!((report.added, report.repeated, report.erased), (0, 2, 1));
    assert_eq!(desk.active(), ["One"]);
}

#[test]
fn a_line_joins_the_current_project_unless_it_names_a_scope() {
    let mut desk = Desk::new();
    let lines = json!([
        {"text": "Here"},
        {"text": "Here by name", "project": "shop"},
        {"text": "Everywhere", "scope": "global"},
        {"text": "Elsewhere", "project": "blog"},
        {"text": "A namesake", "project": "shop", "project_id": "another-shop"},
    ]);
    assert_eq!(import(&mut desk, &lines).added, 5);
    assert_eq!(desk.active(), ["Here", "Here by name", "Everywhere"]);
}

#[test]
fn an_id_that_is_taken_or_malformed_costs_no_memory() {
    let mut desk = Desk::new();
    let taken = desk.say("Mine").id;
    let lines = json!([
        {"text": "One", "id": taken},
        {"text": "Two", "id": "shared-id"},
        {"text": "Three", "id": "shared-id"},
        {"text": "Four", "id": "../] forged"},
    ]);
    assert_eq!((import(&mut desk, &lines).added, import(&mut desk, &lines).added), (4, 0));
    assert_eq!(desk.active(), ["Mine", "One", "Two", "Three", "Four"]);
    assert!(!desk.briefing().contains("forged"));
}

#[test]
fn a_bad_record_or_a_dry_run_writes_nothing() {
    let mut desk = Desk::new();
    let mut options = ImportOptions::default();
    let lines = records(&json!([{"text": "One"}, {"text": " "}]));
    let error = desk.engine.import(&desk.cx, lines.clone(), options, drop).unwrap_err();
    assert!(matches!(error, Error::InvalidRecord { index: 1, cause: Invalid::Empty }));
    options.dry_run = true;
    assert_eq!(desk.engine.import(&desk.cx, lines[..1].to_vec(), options, drop).unwrap().added, 1);
    assert_eq!(desk.all(), []);
}

#[test]
fn only_the_persons_own_export_brings_a_quote_and_its_authority() {
    let mine = Desk::new().own(&backed());
    let stored = serde_json::to_value(&mine).unwrap();
    assert!(backed().as_object().unwrap().iter().all(|(name, value)| stored[name] == *value));
    assert!(mine.is_backed());

    let (mut desk, mut line) = (Desk::new(), backed());
    line["trust"] = json!("confirmed");
    import(&mut desk, &json!([line]));
    let foreign = desk.all().remove(0);
    assert_eq!((&foreign.quote, &foreign.forbids), (&None, &mine.forbids));
    assert!(!foreign.is_backed() && !desk.pauses("git push --force"));
}

#[test]
fn another_unit_is_no_repeat() {
    let mut desk = Desk::new();
    desk.say("The uplink carries 40 Gb");
    let texts = ["The uplink carries 40 GB", "the uplink carries 40 GB", "Cap: 5Mb", "Cap: 5MB"];
    let imported = import(&mut desk, &json!(texts.map(|text| json!({"text": text}))));
    assert_eq!((imported.added, imported.repeated), (3, 1));
}

#[test]
fn a_field_of_another_tool_with_one_of_the_later_names_is_ignored() {
    let line = json!([{"text": "x", "when": "2025-03-01", "source": {"app": 1}, "turn": "last"}]);
    assert_eq!(records(&line), [Record::new("x")]);
}
