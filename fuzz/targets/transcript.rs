//! Any file can be scanned as a transcript, and a second scan learns nothing.

#![no_main]

use mem_hooks::worker::{History, scan};
use mem_store::Home;

libfuzzer_sys::fuzz_target!(|transcript: &[u8]| {
    let user = mem_fuzz::User::default();
    let folder = user.host.environment.user_home.join(".claude/projects/-shop");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("session.jsonl"), transcript).unwrap();

    let mut home = Home::open(&user.host.environment).unwrap();
    let mut read = || scan(&mut home, &user.host, History::All, mem_fuzz::now, |_| {}).unwrap();
    let failures = read().failures;
    assert!(failures.is_empty(), "{failures:?}");
    assert!(read().learned.is_empty());
});
