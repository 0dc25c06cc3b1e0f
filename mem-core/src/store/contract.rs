//! The behaviour that every [`Store`] must have, as functions that panic when it does not.

use jiff::Timestamp;

use super::{
    Batch, Filter, Flag, Key, KnownProject, Page, Put, Query, Store, StoreError, Term, Terms,
    Tombstone, Vectors,
};
use crate::memory::write_gate::Validated;
use crate::{
    Change, Embedding, Kind, Memory, MemoryId, Origin, Past, Problem, Project, Redactor, Scope,
    Scopes, Status, Trust, Verdict,
};

/// Defines a test for each rule of the contract. `$open` gives a new, empty store together with
/// whatever must outlive it, such as its folder. `#[attribute] => $open` marks each test.
#[macro_export]
macro_rules! store_contract {
    (@each $attributes:tt $open:expr; $($rule:ident),+) => {
        $($crate::store_contract!(@one $attributes $open; $rule);)+
    };
    (@one [$(#[$attribute:meta])*] $open:expr; $rule:ident) => {
        #[test]
        $(#[$attribute])*
        fn $rule() {
            let (mut store, _keep) = $open;
            $crate::store::contract::$rule(&mut store);
        }
    };
    ($(#[$attribute:meta])+ => $open:expr) => {
        $crate::store_contract!(@all [$(#[$attribute])+] $open);
    };
    (@all $attributes:tt $open:expr) => {
        $crate::store_contract!(@each $attributes $open;
            gives_back_every_field, lists_by_filter_and_page, applies_all_or_nothing, keeps_one_of_two_twins,
            looks_up_by_key_and_rank, scores_keywords_within_the_scopes, scores_meaning_by_the_best_passage,
            keeps_vectors_while_the_text_holds, never_mixes_models, erases_all_that_belongs_to_a_memory,
            keeps_tombstones_and_flags, keeps_project_aliases, takes_a_synced_twin_with_its_history);
    };
    ($open:expr) => {
        $crate::store_contract!(@all [] $open);
    };
}

pub fn gives_back_every_field(store: &mut dyn Store) {
    let put = create(Memory {
        reason: Some("因为 it's \"quoted\"\n🎉".into()),
        topics: vec!["Deploy".into(), "部署".into()],
        files: vec!["src/**/*.rs".into()],
        rejects: vec!["npm".into()],
        when: vec!["adding a package".into(), "安装依赖".into()],
        forbids: vec!["Bash(git branch -d)".into(), "Bash(git branch -D)".into()],
        quote: Some("别用 npm, it's \"slow\"".into()),
        source: Some("docs/规则.md".into()),
        turn: Some(u32::MAX),
        expires_at: Some("2026-04-05T06:07:08.009Z".parse().unwrap()),
        status: Status::Superseded,
        replaces: vec![id("older1")],
        overrides: vec![id("global")],
        pinned: true,
        trust: Trust::Doubtful,
        confidence: 0.57,
        repeats: 3,
        author: Some("a teammate".into()),
        session_id: Some("session".into()),
        branch: Some("feature/支付".into()),
        updated_at: "2026-03-04T05:06:07.089Z".parse().unwrap(),
        ..memory("m1", Some("shop"), "'); DROP TABLE memories; --", 1)
    });
    let mut puts = vec![put.clone()];
    puts.extend([memory("m2", None, "plain", 2), memory("n1", None, "other", 3)].map(create));
    apply(store, puts);
    assert_eq!(store.get(&id("m1")).unwrap().as_ref(), Some(put.memory()));
    assert_eq!(store.get(&id("m")).unwrap(), None);
    assert_eq!(store.ids("m", 9).unwrap(), [id("m1"), id("m2")]);
    assert_eq!(store.ids("m", 1).unwrap(), [id("m1")]);
    assert_eq!(store.ids("%", 9).unwrap(), []);
}

pub fn lists_by_filter_and_page(store: &mut dyn Store) {
    let labelled = |memory| Memory {
        topics: vec!["Pay".into()],
        files: vec!["src/pay/auth.rs".into()],
        ..memory
    };
    let in_shop = |name, day| memory(name, Some("shop"), name, day);
    let memories = [
        Memory { source: Some("docs/adr/1.md".into()), ..memory("a", None, "a", 1) },
        Memory { kind: Kind::Decision, ..labelled(in_shop("b", 2)) },
        Memory { origin: Origin::Auto, files: vec!["src/".into()], ..in_shop("c", 2) },
        Memory { status: Status::Archived, ..labelled(in_shop("d", 4)) },
        labelled(memory("e", Some("blog"), "e", 5)),
    ];
    add(store, memories);
    let shop = || Filter::new(sees("shop"));
    for (filter, expected) in [
        (shop(), "b c a"),
        (Filter::new(Scopes::All), "e b c a"),
        (Filter::new(Scopes::Only(Vec::new())), ""),
        (Filter::with_retired(sees("shop")), "d b c a"),
        (Filter { kind: Some(Kind::Decision), ..shop() }, "b"),
        (Filter { origin: Some(Origin::Auto), ..shop() }, "c"),
        (Filter { since: Some(time(2)), ..shop() }, "b c"),
        (Filter { before: Some(time(2)), ..shop() }, "a"),
        (Filter { source: Some("docs/".into()), ..shop() }, "a"),
        (Filter { source: Some("docs/adr/1.md".into()), ..shop() }, "a"),
        (Filter { source: Some("docs/ad".into()), ..shop() }, ""),
        (Filter { source: Some(String::new()), ..shop() }, "a"),
        (Filter { topic: Some("PAY".into()), ..shop() }, "b"),
        (Filter { topic: Some("pay".into()), retired: true, ..shop() }, "d b"),
        (Filter { file: Some("src/pay".into()), ..shop() }, "b c"),
        (Filter { file: Some("src/main.rs".into()), ..shop() }, "c"),
    ] {
        assert_eq!(names(store.list(&filter, Page::ALL).unwrap()), expected, "{filter:?}");
        let count = expected.split_whitespace().count();
        assert_eq!(store.count(&filter).unwrap(), count, "{filter:?}");
    }
    assert_eq!(names(store.list(&shop(), Page { offset: 1, limit: 1 }).unwrap()), "c");
}

pub fn applies_all_or_nothing(store: &mut dyn Store) {
    let first = create(memory("a", None, "first", 1));
    apply(store, vec![first.clone()]);
    let second = update(first.memory(), |memory| memory.text = "second".into());
    apply(store, vec![second.clone()]);
    let history = store.history(&id("a")).unwrap();
    assert_eq!(Vec::from_iter(history.iter().map(|past| &past.memory.text)), ["first"]);

    let outdated = update(first.memory(), |memory| memory.text = "third".into());
    for loser in [outdated, create(memory("a", None, "same id", 1))] {
        assert_conflict(store, vec![create(memory("b", None, "bystander", 1)), loser]);
        let all = store.list(&Filter::new(Scopes::All), Page::ALL).unwrap();
        assert_eq!(all, [second.memory().clone()]);
    }
}

pub fn keeps_one_of_two_twins(store: &mut dyn Store) {
    add(store, [memory("a", Some("shop"), "Use pnpm.", 1)]);
    assert_conflict(store, vec![create(memory("b", Some("shop"), "use  pnpm", 2))]);
    add(store, [memory("c", Some("blog"), "Use pnpm.", 2)]);
    add(store, [Memory { status: Status::Archived, ..memory("d", Some("shop"), "Use pnpm.", 2) }]);
}

pub fn takes_a_synced_twin_with_its_history(store: &mut dyn Store) {
    add(store, [memory("a", Some("shop"), "Use pnpm.", 1)]);
    let pasts = ["Use npm.", "Use yarn."].map(|text| Past {
        change: Change::Edited,
        why: None,
        at: time(9),
        memory: memory("b", Some("shop"), text, 2),
    });
    let twin = validated(memory("b", Some("shop"), "Use pnpm.", 2));
    apply(store, vec![Put::synced(None, twin, pasts.to_vec())]);
    assert_eq!(store.count(&Filter::new(Scopes::All)).unwrap(), 2);
    assert_eq!(store.history(&id("b")).unwrap(), pasts);
}

pub fn looks_up_by_key_and_rank(store: &mut dyn Store) {
    let on = |topics: &[&str], memory| {
        create(Memory { topics: topics.iter().map(|&topic| topic.into()).collect(), ..memory })
    };
    let newest = on(&["pay", "部署"], memory("c", Some("shop"), "c", 3));
    apply(
        store,
        vec![
            on(&["pay"], Memory { pinned: true, ..memory("a", Some("shop"), "a", 1) }),
            on(&["pay"], memory("b", None, "b", 2)),
            on(&["pay", "seo"], memory("d", Some("blog"), "d", 4)),
            newest.clone(),
        ],
    );
    let keys = [Key::topic("pay"), Key::topic("部署")];
    assert_eq!(names(store.lookup(&sees("shop"), &keys, 9).unwrap()), "a c b");
    assert_eq!(names(store.lookup(&Scopes::All, &keys, 2).unwrap()), "a d");
    assert_eq!(store.keys(&sees("shop"), Key::TOPIC).unwrap(), keys);

    apply(store, vec![update(newest.memory(), |memory| memory.status = Status::Archived)]);
    assert_eq!(names(store.lookup(&sees("shop"), &keys, 9).unwrap()), "a b");
    assert_eq!(store.keys(&sees("shop"), Key::TOPIC).unwrap(), keys[..1]);
}

pub fn scores_keywords_within_the_scopes(store: &mut dyn Store) {
    let moved = create(memory("c", Some("shop"), "deploy friday", 1));
    let puts = vec![
        create(Memory { kind: Kind::Decision, ..memory("a", Some("shop"), "deploy nightly", 1) }),
        create(memory("b", None, "review carefully", 1)),
        create(memory("d", Some("blog"), "deploy friday again", 1)),
        moved.clone(),
    ];
    apply(store, puts);
    let shop = Filter::new(sees("shop"));
    // Of three memories of two terms, two have `deploy` and one has `friday`.
    let (deploy, friday) = (1.6_f32.ln(), (8.0_f32 / 3.0).ln());
    let scale = ((deploy + friday) * friday).sqrt();
    let found = search(store, "deploy friday", None, &shop, 9);
    assert_eq!(ids(&found), ["c", "a"]);
    assert!((found[0].2 - (deploy + friday) / scale).abs() < 1e-4, "{found:?}");
    assert!((found[1].2 - deploy / scale).abs() < 1e-4, "{found:?}");
    assert_eq!(search(store, "deploy friday", None, &shop, 1), found[..1]);
    let decisions = Filter { kind: Some(Kind::Decision), ..shop.clone() };
    assert_eq!(search(store, "deploy friday", None, &decisions, 1), found[1..]);

    apply(store, vec![update(moved.memory(), |memory| memory.status = Status::Archived)]);
    assert_eq!(search(store, "friday", None, &shop, 9), []);
    assert_eq!(search(store, "deploy friday", None, &Filter::with_retired(sees("shop")), 9), found);
}

pub fn scores_meaning_by_the_best_passage(store: &mut dyn Store) {
    apply(
        store,
        vec![
            embedded(memory("a", Some("shop"), "a1", 1), "model", &[0.0, 1.0]),
            embedded(memory("b", None, "b1", 1), "model", &[0.4]),
            embedded(memory("c", Some("blog"), "c1", 1), "model", &[1.0]),
            create(memory("d", Some("shop"), "unembedded", 1)),
        ],
    );
    let found = search(store, "unembedded", Some(("model", 1.0)), &Filter::new(sees("shop")), 9);
    assert_eq!(ids(&found), ["a", "b", "d"]);
    assert!((found[0].1.unwrap() - 1.0).abs() < 0.005, "{found:?}");
    assert!((found[1].1.unwrap() - 0.6_f32.cos()).abs() < 0.005, "{found:?}");
    assert_eq!(found[2].1, None);
}

pub fn keeps_vectors_while_the_text_holds(store: &mut dyn Store) {
    let first = embedded(memory("a", Some("shop"), "text", 1), "model", &[0.0]);
    let moved = update(first.memory(), |memory| memory.scope = Scope::Global);
    let reworded = update(moved.memory(), |memory| memory.text = "other".into());
    apply(store, vec![first]);
    apply(store, vec![moved]);
    assert_eq!(store.unembedded("model", 9).unwrap(), []);
    assert_eq!(search(store, "", Some(("model", 0.0)), &Filter::new(sees("blog")), 9).len(), 1);
    apply(store, vec![reworded]);
    assert_eq!(store.unembedded("model", 9).unwrap(), [id("a")]);
    assert_eq!(search(store, "text", Some(("model", 0.0)), &Filter::new(Scopes::All), 9), []);
}

pub fn never_mixes_models(store: &mut dyn Store) {
    let all = Filter::new(Scopes::All);
    apply(store, vec![embedded(memory("a", None, "a1", 1), "old", &[0.0])]);
    assert_eq!(search(store, "", Some(("new", 0.0)), &all, 9), []);
    assert_eq!(store.unembedded("new", 9).unwrap(), [id("a")]);
    apply(store, vec![embedded(memory("b", None, "b1", 1), "new", &[0.0])]);
    assert_eq!(ids(&search(store, "", Some(("new", 0.0)), &all, 9)), ["b"]);
    assert!(search(store, "", Some(("old", 0.0)), &all, 9).iter().all(|found| found.0 == "a"));
    assert_eq!(store.unembedded("new", 9).unwrap(), [id("a")]);
}

pub fn erases_all_that_belongs_to_a_memory(store: &mut dyn Store) {
    let a = embedded(memory("a", None, "erased", 1), "model", &[0.0]);
    let b = create(memory("b", None, "kept", 1));
    apply(store, vec![a.clone(), b.clone()]);
    let puts = [&a, &b].map(|put| update(put.memory(), |memory| memory.pinned = true)).into();
    let flags = vec![Flag::new(Problem::Conflict, vec![id("b"), id("a")], None)];
    store.apply(&Batch { puts, flags, ..Batch::default() }).unwrap();
    let erasure = Batch { erase: vec![id("a")], erase_history: vec![id("b")], ..Batch::default() };
    store.apply(&erasure).unwrap();
    store.scrub().unwrap();
    assert_eq!(names(store.lookup(&Scopes::All, &[Key::pinned()], 9).unwrap()), "b");
    let all = Filter::with_retired(Scopes::All);
    assert_eq!(search(store, "erased", Some(("model", 0.0)), &all, 9), []);
    assert_eq!((store.get(&id("a")).unwrap(), store.flags().unwrap()), (None, Vec::new()));
    assert_eq!([id("a"), id("b")].map(|id| store.history(&id).unwrap().len()), [0, 0]);
    assert_eq!(store.unindexed(9).unwrap(), []);
}

pub fn keeps_tombstones_and_flags(store: &mut dyn Store) {
    let tombstone = |mark: &str, project: Option<&str>, at| {
        Tombstone::new(mark.into(), project.map(|name| Project::named(name).id), time(at))
    };
    let flag = |verdict| Flag::new(Problem::Duplicate, vec![id("b"), id("a")], verdict);
    let tombstones =
        vec![tombstone("x", None, 1), tombstone("y", Some("shop"), 1), tombstone("z", None, 1)];
    store.apply(&Batch { tombstones, flags: vec![flag(None)], ..Batch::default() }).unwrap();
    assert_eq!(store.flags().unwrap(), [flag(None)]);
    let (tombstones, flags) = (vec![tombstone("x", None, 2)], vec![flag(Some(Verdict::Kept))]);
    store.apply(&Batch { tombstones, flags, ..Batch::default() }).unwrap();

    let mut found = store.tombstones(&["x".into(), "y".into(), "none".into()]).unwrap();
    found.sort_by_key(|tombstone| tombstone.at);
    assert_eq!(found, [tombstone("y", Some("shop"), 1), tombstone("x", None, 2)]);
    assert_eq!(store.tombstones_under("y").unwrap(), found[..1]);
    assert_eq!(["", "%"].map(|prefix| store.tombstones_under(prefix).unwrap().len()), [3, 0]);
    assert_eq!(store.flags().unwrap(), [flag(Some(Verdict::Kept))]);
}

pub fn keeps_project_aliases(store: &mut dyn Store) {
    let (shop, blog) = (Project::named("商店"), Project::named("blog"));
    let link = [(&shop, "root:1"), (&shop, "path:/shop"), (&blog, "root:1"), (&shop, "root:1")];
    let link = link.map(|(project, alias)| (project.clone(), alias.into())).into();
    store.apply(&Batch { link, ..Batch::default() }).unwrap();
    assert_eq!(store.projects(Some("root:1")).unwrap().len(), 2);
    let found = store.projects(Some("path:/shop")).unwrap();
    assert_eq!(found, [KnownProject::new(shop, vec!["path:/shop".into(), "root:1".into()])]);

    store.apply(&Batch { unlink: vec![(blog.id, "root:1".into())], ..Batch::default() }).unwrap();
    assert_eq!(store.projects(None).unwrap(), found);
}

fn id(name: &str) -> MemoryId {
    MemoryId::new(name)
}

fn time(day: i64) -> Timestamp {
    Timestamp::from_second(1_767_225_600 + day * 86_400).unwrap()
}

fn sees(project: &str) -> Scopes {
    Scopes::Only(vec![Some(Project::named(project).id), None])
}

fn memory(name: &str, project: Option<&str>, text: &str, day: i64) -> Memory {
    let scope = project.map_or(Scope::Global, |name| Scope::Project(Project::named(name)));
    Memory::new(id(name), scope, Kind::Fact, Origin::Direct, text.into(), time(day))
}

fn validated(memory: Memory) -> Validated {
    Validated::new(memory, &Redactor::default()).unwrap()
}

fn create(memory: Memory) -> Put {
    Put::create(validated(memory))
}

fn update(before: &Memory, change: impl FnOnce(&mut Memory)) -> Put {
    let mut after = before.clone();
    change(&mut after);
    let past = Past { change: Change::Edited, why: None, at: time(9), memory: before.clone() };
    Put::update(&before.revision, validated(after), Some(past))
}

/// A vector at `angle` in the plane of the first and the last component.
fn vector(angle: f32) -> Embedding {
    Embedding::new([vec![angle.cos()], vec![0.0; 10], vec![angle.sin()]].concat())
}

fn embedded(memory: Memory, model: &str, angles: &[f32]) -> Put {
    create(memory).with_vectors(Some(Vectors {
        model: model.into(),
        passages: angles.iter().copied().map(vector).collect(),
    }))
}

fn apply(store: &mut dyn Store, puts: Vec<Put>) {
    store.apply(&Batch { puts, ..Batch::default() }).unwrap();
}

fn add(store: &mut dyn Store, memories: impl IntoIterator<Item = Memory>) {
    apply(store, memories.into_iter().map(create).collect());
}

fn assert_conflict(store: &mut dyn Store, puts: Vec<Put>) {
    assert!(matches!(store.apply(&Batch { puts, ..Batch::default() }), Err(StoreError::Conflict)));
}

fn ids(found: &[(String, Option<f32>, f32)]) -> Vec<&str> {
    found.iter().map(|(id, ..)| id.as_str()).collect()
}

fn names(memories: Vec<Memory>) -> String {
    memories.iter().map(|memory| memory.id.as_str()).collect::<Vec<_>>().join(" ")
}

/// The id, the cosine and the keyword score of each candidate, best first.
fn search(
    store: &dyn Store,
    words: &str,
    meaning: Option<(&str, f32)>,
    filter: &Filter,
    limit: usize,
) -> Vec<(String, Option<f32>, f32)> {
    let terms: Vec<Term> = Terms::of(words).iter().map(|(term, _)| term).collect();
    let meaning = meaning.map(|(model, angle)| (model, vector(angle)));
    let meaning = meaning.as_ref().map(|(model, vector)| (*model, vector));
    let query = Query { terms: &terms, weights: &vec![1.0; terms.len()], meaning, filter, limit };
    let mut found = store.candidates(&query).unwrap();
    found.sort_by(|a, b| {
        b.cosine.partial_cmp(&a.cosine).unwrap().then(b.lexical.total_cmp(&a.lexical))
    });
    found.iter().map(|one| (one.memory.id.to_string(), one.cosine, one.lexical)).collect()
}
