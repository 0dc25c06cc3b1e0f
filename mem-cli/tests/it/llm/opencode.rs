//! The review of a session that is no file.

use serde_json::{Value, json};

use super::opt_in_quietly;
use crate::learning::settle;
use crate::opencode::{Database, hook};
use crate::sandbox::Sandbox;

#[test]
fn a_session_is_reviewed_when_the_client_quits_and_each_turn_once() {
    let sandbox = Sandbox::new();
    let (shop, endpoint) =
        (sandbox.project("shop"), opt_in_quietly(&sandbox, "clients = ['opencode']"));
    let database = Database::new(&sandbox.home.join(".local/share"));
    database.session("ses_a", &shop, 0, Value::Null);
    let reviews_after = |event| {
        hook(&shop, event, &["ses_a"], json!({}));
        settle(&sandbox);
        endpoint.reviews()
    };

    database.turn("ses_a", 1, "Make the walrus export faster", &[]);
    assert!(reviews_after("idle").is_empty());
    assert!(reviews_after("dispose")[0].contains("walrus export"));
    assert_eq!(reviews_after("dispose").len(), 1);

    database.turn("ses_a", 2, "Now rename the pelican module", &[]);
    assert!(reviews_after("compacting")[1].contains("pelican module"));
}
