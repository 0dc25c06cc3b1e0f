//! An endpoint that is busy, or takes only small batches.

use serde_json::json;

use super::mock::{Behaviour, Mock};
use super::{DATABASE, DEPLOYS, best, served};
use crate::sandbox::{Folder, write};

fn import_many(folder: &Folder<'_>) {
    let others = (0..70).map(|number| format!("Aisle {number} is full."));
    let texts = others.chain([DEPLOYS, DATABASE].map(str::to_owned));
    let lines = Vec::from_iter(texts.map(|text| json!({ "text": text }).to_string()));
    write(&folder.path.join("notes.jsonl"), lines.join("\n"));
    folder.ok(&["import", "notes.jsonl"]);
}

fn sizes(mock: &Mock) -> Vec<usize> {
    mock.take_requests().iter().map(|request| request.texts.len()).collect()
}

#[test]
fn a_refused_batch_is_halved_and_stays_so() {
    for status in [400, 413, 422] {
        let (mock, sandbox) = served();
        let shop = sandbox.project("shop");
        mock.behave(Behaviour::Limited(10, status));
        import_many(&shop);
        assert_eq!(Vec::from_iter(sizes(&mock).into_iter().filter(|&size| size > 10)), [32, 16]);
        assert_eq!(best(&shop, "什么时候部署").unwrap(), DEPLOYS);
        assert_eq!(best(&shop, "storage").unwrap(), DATABASE);
    }
}

#[test]
fn halving_ends_when_one_text_is_refused() {
    let (mock, sandbox) = served();
    let shop = sandbox.project("shop");
    mock.behave(Behaviour::Limited(0, 400));
    import_many(&shop);
    assert_eq!(sizes(&mock)[..6], [32, 16, 8, 4, 2, 1]);
    assert_eq!(shop.texts(&["search", "Tuesdays"]), [DEPLOYS]);
}

#[test]
fn a_busy_endpoint_is_asked_again() {
    let (mock, sandbox) = served();
    let shop = sandbox.project("shop");
    shop.add(&[DEPLOYS]);
    for (status, wait) in [(429, "1"), (503, "Mon, 02 Mar 2020 09:00:00 GMT"), (429, "soon")] {
        mock.take_requests();
        mock.behave(Behaviour::Busy(status, wait));
        assert_eq!(best(&shop, "when do we ship").unwrap(), DEPLOYS);
        assert_eq!(sizes(&mock), [1, 1]);
    }
}

#[test]
fn a_hook_neither_waits_past_its_deadline_nor_asks_again_too_early() {
    let (mock, mut sandbox) = served();
    sandbox.env.push(("MEM_HOOK_DEADLINE_MS", "30000".into()));
    let shop = sandbox.project("shop");
    mock.behave(Behaviour::Busy(429, "20"));
    let prompt = json!({ "prompt": format!("Remember: {DEPLOYS}") });
    let answer = shop.hook("UserPromptSubmit", "one", prompt);
    let told = answer["systemMessage"].as_str().unwrap();
    assert!(told.contains("mem saved") && told.contains("Slow down"), "{told}");
    assert_eq!(mock.take_requests().len(), 1);
}
