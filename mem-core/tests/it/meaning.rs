//! Recall with a model, and when the model fails.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use mem_core::{Edit, EmbedError, Embedder, Embedding, Error, Profile, Search};

use crate::desk::{Desk, Thesaurus, ids};

const GROUPS: &[&[&str]] = &[&["revert", "回滚"], &["invoice", "账单"], &["dashboard"]];

fn best_cosine(desk: &Desk, query: &str) -> Option<f32> {
    let found = desk.engine.recall(&desk.cx, &Search::new(&desk.cx, query)).unwrap();
    found.hits.first()?.breakdown.meaning
}

#[test]
fn a_long_memory_is_found_by_its_last_part() {
    let mut desk = Desk::with(|engine| engine.with_embedder(Thesaurus::new(GROUPS)));
    desk.say("Each invoice has a number");
    let long = desk.say(&("Check the dashboard. ".repeat(50) + "If it is red, revert the tag."));
    assert_eq!(desk.select("怎么回滚").injection.ids, ids(&[&long]));
}

#[test]
fn an_edit_changes_what_a_memory_means() {
    let mut desk = Desk::with(|engine| engine.with_embedder(Thesaurus::new(GROUPS)));
    let memory = desk.say("Each invoice has a number");
    let mut edit = Edit::default();
    edit.text = Some("To revert, push the old tag".into());
    desk.engine.revise(&desk.cx, &ids(&[&memory]), &edit).unwrap();
    assert!(best_cosine(&desk, "回滚") > Some(0.9));
    assert_eq!(desk.select("账单").injection.text, "");
}

struct Flaky {
    model: Thesaurus,
    works: Arc<AtomicBool>,
    failure: fn() -> Result<Vec<Embedding>, EmbedError>,
}

impl Embedder for Flaky {
    fn profile(&self) -> &Profile {
        self.model.profile()
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, EmbedError> {
        if self.works.load(Ordering::Relaxed) { self.model.embed(texts) } else { (self.failure)() }
    }
}

#[test]
fn a_failing_model_loses_nothing_and_is_caught_up_with() {
    let failures: [fn() -> _; 3] = [
        || Err(EmbedError::new("the server is down")),
        || Ok(Vec::new()),
        || Ok(vec![Embedding::new(vec![1.0])]),
    ];
    for failure in failures {
        let works = Arc::new(AtomicBool::new(false));
        let model = Flaky { model: Thesaurus::new(GROUPS), works: works.clone(), failure };
        let mut desk = Desk::with(|engine| engine.with_embedder(model));
        desk.say("Each invoice has a number");
        assert_eq!(desk.search("invoice"), ["Each invoice has a number"]);
        assert_eq!(desk.select("invoice").embed_error.is_some(), failure().is_err());
        assert!(matches!(desk.engine.embed_missing(&desk.cx, 10), Err(Error::Embed(_))));

        works.store(true, Ordering::Relaxed);
        assert_eq!(best_cosine(&desk, "账单"), None);
        assert_eq!(desk.engine.embed_missing(&desk.cx, 10).unwrap(), 1);
        assert_eq!(desk.engine.missing_vectors(10).unwrap(), 0);
        assert!(best_cosine(&desk, "账单") > Some(0.9));
    }
}
