//! `docs/dev/tests.md` names only tests that exist.

use std::path::Path;

use super::files::walk;

#[test]
fn every_test_that_the_page_names_exists() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let crates = ["mem-core", "mem-store", "mem-hooks", "mem-mcp", "mem-cli"];
    let files = crates.iter().flat_map(|name| walk(&root.join(name)));
    let sources = files.filter(|path| path.extension().is_some_and(|ending| ending == "rs"));
    let code = String::from_iter(sources.map(|path| std::fs::read_to_string(path).unwrap()));
    let bodies = ["#[test]", "#[tokio::test"].into_iter().flat_map(|mark| code.split(mark).skip(1));
    let tests =
        Vec::from_iter(bodies.filter_map(|body| body.split_once("fn ")?.1.split('(').next()));

    let page = std::fs::read_to_string(root.join("docs/dev/tests.md")).unwrap();
    let is_test_name = |span: &&str| {
        span.matches('_').count() > 1
            && span.chars().all(|c| c == '_' || c.is_ascii_lowercase() || c.is_ascii_digit())
    };
    let mut named = Vec::from_iter(page.split('`').filter(is_test_name));
    assert!(named.len() > 50, "{named:?}");
    named.retain(|name| !tests.contains(name));
    assert_eq!(named, [""; 0]);
}
