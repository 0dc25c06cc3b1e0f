//! A page of the mirror is edited: the first two bytes say where and how much is cut, and the rest goes there.
//! No memory is lost, and a second look finds nothing more to do.

#![no_main]

use mem_core::Scopes;
use mem_core::store::{Filter, Page};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [at, cut, typed @ ..] = input else { return };
    let user = mem_fuzz::User::default();
    let mut home = user.home_with_rules();
    let path = home.mirror().join("shop/general.md");
    let mut update = || {
        home.update_mirror(mem_fuzz::now()).unwrap();
        home.engine.list(&Filter::with_retired(Scopes::All), Page::ALL).unwrap()
    };
    let before = update();

    let mut page = std::fs::read(&path).unwrap();
    let start = page.len() * usize::from(*at) / 255;
    let end = page.len().min(start + usize::from(*cut));
    page.splice(start..end, typed.iter().copied());
    std::fs::write(&path, page).unwrap();

    let after = update();
    assert!(before.iter().all(|old| after.iter().any(|memory| memory.id == old.id)));
    assert_eq!(update(), after);
});
