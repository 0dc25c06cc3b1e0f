//! JSON of any size, and its dates.

use serde_json::json;

use crate::sandbox::{Sandbox, run, write};

#[test]
fn a_date_is_that_day_where_the_person_is() {
    let mut sandbox = Sandbox::new();
    sandbox.env.push(("TZ", "Pacific/Auckland".into()));
    let shop = sandbox.project("shop");
    let line = json!({"text": "Freeze", "created_at": "2026-03-02", "expires_at": "2126/3/2"});
    write(&shop.path.join("a.jsonl"), line.to_string());
    shop.ok(&["import", "a.jsonl"]);
    let briefing = shop.briefing("s");
    assert!(
        briefing.contains(", 2026-03-02, ") && briefing.contains("until 2126-03-02"),
        "{briefing}"
    );

    write(&shop.path.join("b.jsonl"), r#"{"text": "Thaw", "created_at": "01/02/2026"}"#);
    let refusal = shop.fails(&["import", "b.jsonl"]);
    assert!(refusal.contains("line 1: created_at is \"01/02/2026\""), "{refusal}");
}

#[test]
fn a_bad_line_after_many_batches_or_in_a_later_file_stops_all_of_it() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let lines: String = (0..5_000).map(|n| format!("{{\"text\": \"{n}\"}}\n")).collect();
    write(&shop.path.join("good.md"), "- Never guess.");
    let output = run(
        shop.command(&["import", "good.md", "-"]),
        format!("{lines}{{\"text\": \" \"}}").as_bytes(),
    );
    assert!(
        output.stderr.contains("line 5001") && output.stderr.contains("Nothing was imported"),
        "{output:?}"
    );
    assert_eq!(shop.json(&["list"]), json!([]));
}

#[test]
fn observations_of_any_shape_come_in() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let entity =
        |name, observations| json!({"name": name, "entityType": "x", "observations": observations});
    let entities = [
        entity("A", json!({"item": ["Tag it", {"content": "Ship it", "at": 1}]})),
        entity("B", json!("One")),
        entity("C", json!({"port": 80})),
    ];
    write(&shop.path.join("graph.json"), format!("{:#}", json!(entities)));
    shop.ok(&["import", "graph.json"]);
    assert_eq!(shop.texts(&["list"]), ["C: port: 80", "B: One", "A: Ship it", "A: Tag it"]);
}
