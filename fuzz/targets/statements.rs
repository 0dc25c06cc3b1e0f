//! Two texts, apart at the first `|`, pass every judgement of prose: capture, summaries, supersession and recall.

#![no_main]

use mem_core::store::InMemoryStore;
use mem_core::{Context, Draft, Engine, Error, Origin, Project, Prompt, Recap, Search, capture};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (first, second) = text.split_once('|').unwrap_or(("", text));
    let mut engine = Engine::new(InMemoryStore::default());
    let cx = Context::new(Some(Project::named("shop")), mem_fuzz::now());

    let mut kept = capture::requested(second);
    kept.extend(engine.lasting(second, Some(first)).unwrap());
    let mut recap = Recap::default();
    recap.typed(second, &kept);
    recap.replied(first);

    for said in [first, second] {
        let saved = engine.remember(&cx, &Draft::new(said, Origin::Direct));
        assert!(matches!(saved, Ok(_) | Err(Error::Invalid(_))), "{saved:?}");
    }
    engine.recall(&cx, &Search::new(&cx, second)).unwrap();
    mem_fuzz::assert_fenced(&engine.select(&cx, &Prompt::new(second)).unwrap().injection.text);
    mem_fuzz::assert_fenced(&engine.brief(&cx).unwrap().text);
});
