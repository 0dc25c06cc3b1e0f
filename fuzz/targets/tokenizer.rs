//! Any text becomes at most 512 tokens, with a mark at each end. This needs the model in `MEM_CACHE`.

#![no_main]

use std::sync::LazyLock;

use mem_store::model::Model;

static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let cache = std::env::var_os("MEM_CACHE").expect("MEM_CACHE names the model's folder");
    Model::open(cache.as_ref()).unwrap().expect("`mem init` has fetched the model")
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let ids = MODEL.tokenize(text).unwrap();
    assert!(ids.len() <= 512 && matches!(ids[..], [0, .., 2]));
});
