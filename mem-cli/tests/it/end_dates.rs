//! A memory's end date, from the prompt that sets it to the day after.

use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use serde_json::json;

use crate::learning::transcript::Transcript;
use crate::sandbox::{Sandbox, write};

#[test]
fn a_request_that_names_its_last_day_ends_then_and_the_person_is_told() {
    let day = TimeZone::UTC.to_datetime(Timestamp::now()).date() + 3.days();
    let end = format!("{}T00:00:00Z", day + 1.day());
    for request in [
        day.strftime("Remember: don't push to main until %A").to_string(),
        format!("记住：{}月{}日之前不要发布", day.month(), day.day()),
    ] {
        let sandbox = Sandbox::new();
        let shop = sandbox.project("shop");
        let told = shop.hook("UserPromptSubmit", "a", json!({ "prompt": request }));
        assert!(told["systemMessage"].as_str().unwrap().contains(&day.to_string()), "{told}");
        assert_eq!(shop.json(&["list"])[0]["expires_at"], end);
        assert_eq!(shop.pauses("a", "git push origin main"), request.is_ascii());
    }
}

#[test]
fn a_request_that_is_read_late_counts_from_when_it_was_made() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    Transcript::new(&shop, "a", 2).typed("Remember: code freeze until Friday");
    shop.ok(&["scan"]);
    let saved = &shop.json(&["list", "--all", "--origin", "direct"])[0];
    assert_eq!(
        json!([saved["status"], saved["expires_at"]]),
        json!(["archived", "2026-03-07T00:00:00Z"])
    );
}

#[test]
fn what_has_ended_is_neither_listed_nor_recalled_though_no_worker_ran() {
    for is_model in [false, true] {
        let sandbox = Sandbox::new();
        let shop = sandbox.project("shop");
        let ended = json!({"text": "Code freeze", "topics": ["release"], "expires_at": "2020-01-01T00:00:00Z"});
        write(&shop.path.join("old.jsonl"), ended.to_string());
        shop.ok(&["import", "old.jsonl"]);
        let shown = match is_model {
            true => shop.tool("recall", json!({"topic": "release"})),
            false => shop.ok(&["list"]),
        };
        assert!(!shown.contains("Code freeze"), "{shown}");
        assert_eq!(shop.json(&["list", "--all"])[0]["status"], "archived");
    }
}
