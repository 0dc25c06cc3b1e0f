//! Properties of the Markdown mirror. The `mem` command's tests cover what a person does with it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use mem_core::store::{Filter, Page};
use mem_core::{Context, ImportOptions, Memory, Project, Record, Scopes, Timestamp};
use mem_store::Home;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::Config;

use crate::soak::soak;
use crate::user::{User, say, shop, tree};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n\n", " ", " ", "  ", "\t", "\u{a0}", "\u{3000}", "word", "部署", "🎉", "# ", "## Facts",
    "- ", "* ", "1. ", "> ", "---", "===", "```", "~~~", "`", "``", "<!--", "-->", "<br>", "<b>", "**Why:**", "**原因：**",
    "<!-- 7k2m9x0a1b2c:3f9a1c07 -->", "<!-- mem page 5d41402a:1 -->", "&", "&lt;", "&amp;", "&#10;", "#", ";",
    "\\", "![a](b)", "[a]: b", "</private>",
];
#[rustfmt::skip]
const NAMES: &[&str] = &[
    "..", "../../out", "/etc/x", "a/b", "a\\b", "a:b", "a-b", "CON", "nul.txt", "com1", "general", "global",
    "sessions", ".git", "x.", "#x", "~x", "x (2)", "x", "部署", "é", "e\u{301}", "ß", "ss", "？", "?",
];

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..14).prop_map(|pieces| pieces.concat())
}

fn update(home: &mut Home) {
    home.update_mirror(Timestamp::now()).unwrap();
}

fn pages(home: &Home) -> BTreeMap<PathBuf, String> {
    let files = tree(&home.mirror()).into_iter().filter(|path| path.is_file());
    files.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn all(home: &Home) -> Vec<Memory> {
    home.engine.list(&Filter::with_retired(Scopes::All), Page::ALL).unwrap()
}

fn import(home: &mut Home, records: impl IntoIterator<Item = Record>) {
    let records = records.into_iter().collect();
    home.engine.import(&shop(), records, ImportOptions::default(), |_| {}).unwrap();
}

proptest! {
    #![proptest_config(Config::with_cases(soak(8, 24)))]

    #[test]
    fn any_text_comes_back_from_a_page_as_it_was(
        words in prop::collection::vec((text(), text(), text()), 30),
    ) {
        let user = User::new();
        let mut home = user.open();
        import(&mut home, words.iter().enumerate().map(|(at, (before, after, reason))| {
            let mut record = Record::new(format!("{before}OLD{at}{after}"));
            record.reason = Some(reason.clone());
            record
        }));
        update(&mut home);
        let saved = all(&home);
        let (path, page) = pages(&home).pop_first().unwrap();

        fs::write(&path, page.replace('\n', "\r\n")).unwrap();
        update(&mut home);
        prop_assert_eq!(&all(&home), &saved);

        fs::write(&path, fs::read_to_string(&path).unwrap().replace("OLD", "NEW")).unwrap();
        update(&mut home);
        let words = |memory: &Memory| (memory.text.clone(), memory.reason.clone(), memory.is_active());
        let expected = saved.iter().map(words).map(|it| (it.0.replace("OLD", "NEW"), it.1, it.2));
        prop_assert_eq!(Vec::from_iter(all(&home).iter().map(words)), Vec::from_iter(expected));
        prop_assert_eq!(home.mirror_problems(Timestamp::now()).unwrap(), []);
    }

    #[test]
    fn a_page_that_is_cut_short_anywhere_changes_no_memory(share in 0.0..1.0) {
        let user = User::new();
        let mut home = user.open();
        for text in ["Deploys go out on Tuesdays.", "The queue has two parts:\n- mail\n- reports"] {
            say(&mut home, text);
        }
        update(&mut home);
        let (saved, (path, page)) = (all(&home), pages(&home).pop_first().unwrap());
        fs::write(&path, &page[..(page.len() as f64 * share) as usize]).unwrap();
        update(&mut home);
        prop_assert_eq!(&all(&home), &saved);
        let page = fs::read_to_string(&path).unwrap();
        prop_assert!(saved.iter().all(|memory| page.contains(memory.id.as_str())));
    }
}

#[test]
fn no_name_leaves_the_folder_or_meets_another() {
    let user = User::new();
    let mut home = user.open();
    let long = "长".repeat(200);
    let names = Vec::from_iter(NAMES.iter().copied().chain([&*long]));
    let as_topics = names.iter().map(|name| ("shop", *name));
    let as_projects = names.iter().chain(&["Shop"]).map(|name| (*name, "部署"));
    for (at, (project, topic)) in as_topics.chain(as_projects).enumerate() {
        let mut record = Record::new(format!("Note {at}"));
        record.topics = Some(vec![topic.to_owned()]);
        let cx = Context::new(Some(Project::named(project)), Timestamp::now());
        home.engine.import(&cx, vec![record], ImportOptions::default(), |_| {}).unwrap();
    }
    update(&mut home);

    let (saved, pages) = (all(&home), pages(&home));
    assert_eq!(pages.len(), saved.len());
    let folded = |path: &PathBuf| path.to_str().unwrap().to_uppercase().replace("E\u{301}", "É");
    assert_eq!(BTreeSet::from_iter(pages.keys().map(folded)).len(), pages.len());
    let folders = BTreeSet::from_iter(pages.keys().map(|page| page.parent().unwrap()));
    assert_eq!(folders.len(), names.len() + 2);
    for page in pages.keys() {
        let parts = Vec::from_iter(page.strip_prefix(home.mirror()).unwrap());
        assert_eq!(parts.len(), 2, "{page:?}");
        for part in parts.iter().map(|part| part.to_str().unwrap()) {
            let first = part.split('.').next().unwrap();
            assert!(!["", "con", "nul", "com1"].contains(&first) && part != "global", "{page:?}");
            assert!(!part.contains(['\\', ':', '?']) && !part.ends_with('.'), "{page:?}");
        }
    }
    assert!(pages.contains_key(&home.mirror().join("部署/部署.md")));

    // Every page is still known for its own project and topic when the state is lost.
    drop(home);
    fs::remove_file(user.environment.home.join("state.db")).unwrap();
    let mut home = user.open();
    update(&mut home);
    assert_eq!(all(&home), saved);
    assert!(self::pages(&home).keys().eq(pages.keys()));
}

#[test]
fn pages_are_bounded_and_a_change_rewrites_only_its_own() {
    let user = User::new();
    let mut home = user.open();
    import(&mut home, (0..900).map(|number| Record::new(format!("Note {number}"))));
    update(&mut home);
    let before = pages(&home);
    let sizes = Vec::from_iter(before.values().map(|page| page.matches("\n- ").count()));
    assert_eq!(sizes, [400, 100, 400]);

    say(&mut home, "Deploys go out on Tuesdays.");
    update(&mut home);
    let mut after = pages(&home);
    after.retain(|path, page| before[path] != *page);
    assert!(after.keys().eq([&home.mirror().join("shop/general (3).md")]));
}
