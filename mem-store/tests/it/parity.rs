//! SQLite, with its packed indexes, and PostgreSQL answer as the exact store in memory does.

use jiff::SignedDuration;
use mem_core::store::{Filter, InMemoryStore, Page};
use mem_core::{
    Context, Draft, Edit, EmbedError, Embedder, Embedding, Engine, ImportOptions, Kind, Origin,
    Profile, Project, Record, Scope, Scopes, Search, Timestamp,
};
use mem_store::SqliteStore;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::soak::soak;

const STATEMENTS: &[&str] = &[
    "Use pnpm, not npm",
    "We switched from pnpm to npm",
    "从 npm 换成 yarn",
    "The API timeout is 30 seconds",
    "The API timeout is 60 seconds",
    "Never edit src/api/client.rs",
    "部署之前先跑 db/migrations/ 里的迁移",
];
const QUERIES: &[&str] = &["npm or pnpm", "API timeout", "部署 yarn"];

#[derive(Debug, Clone)]
enum Step {
    Add(&'static str, Origin, bool),
    Reword(&'static str),
    MakeGlobal,
    Archive,
    Restore,
    Erase,
    MergeProjects,
}

fn step() -> impl Strategy<Value = Step> {
    let plain = [Step::MakeGlobal, Step::Archive, Step::Restore, Step::Erase, Step::MergeProjects];
    prop_oneof![
        6 => (select(STATEMENTS), select(Origin::ALL), prop::bool::weighted(0.2))
            .prop_map(|(text, origin, global)| Step::Add(text, origin, global)),
        1 => select(STATEMENTS).prop_map(Step::Reword),
        3 => select(plain.to_vec()),
    ]
}

fn take(engine: &mut Engine, cx: &Context, step: &Step, at: Index) -> Result<(), mem_core::Error> {
    let all = engine.list(&Filter::with_retired(Scopes::All), Page::ALL)?;
    let ids = Vec::from_iter((!all.is_empty()).then(|| at.get(&all).id.clone()));
    let mut edit = Edit::default();
    match *step {
        Step::Add(text, origin, global) => {
            let mut draft = Draft::new(text, origin);
            (draft.global, draft.topics) = (global, vec![origin.to_string()]);
            return engine.remember(cx, &draft).map(drop);
        }
        Step::Archive => return engine.archive(cx, &ids, None).map(drop),
        Step::Restore => return engine.restore(cx, &ids).map(drop),
        Step::Erase => return engine.erase(cx, &ids).map(drop),
        Step::MergeProjects => {
            let [from, into] = ["blog", "shop"].map(Project::named);
            return engine.merge_projects(cx, &from, &into).map(drop);
        }
        Step::Reword(text) => edit.text = Some(text.into()),
        Step::MakeGlobal => edit.scope = Some(Scope::Global),
    }
    engine.revise(cx, &ids, &edit).map(drop)
}

/// What every reading verb answers, a line for each.
fn answers(engine: &Engine, cx: &Context) -> Result<Vec<String>, mem_core::Error> {
    let narrowings: [fn(&mut Filter); 7] = [
        |_| {},
        |filter| filter.scopes = Scopes::All,
        |filter| filter.kind = Some(Kind::Fact),
        |filter| filter.topic = Some("Direct".into()),
        |filter| filter.file = Some("src".into()),
        |filter| filter.file = Some("db/migrations/1.sql".into()),
        |filter| filter.file = Some(String::new()),
    ];
    let mut lines = vec![engine.brief(cx)?.text, engine.topics(&cx.scopes())?.join(" ")];
    for (narrow, retired) in narrowings.into_iter().flat_map(|one| [(one, false), (one, true)]) {
        let mut search = Search::new(cx, "");
        (search.filter.retired, search.limit) = (retired, 100);
        narrow(&mut search.filter);
        lines.push(engine.count(&search.filter)?.to_string());
        for memory in engine.list(&search.filter, Page::ALL)? {
            lines.push(format!("{memory:?}"));
        }
        for query in QUERIES {
            search.query = query.to_string();
            let hits = engine.recall(cx, &search)?.hits;
            lines.extend(hits.iter().map(|hit| format!("{} {}", hit.memory.id, hit.score)));
        }
    }
    for memory in engine.list(&Filter::with_retired(Scopes::All), Page::ALL)? {
        lines.push(serde_json::to_string(&engine.history(&memory.id)?).unwrap());
    }
    // Concerns of one sort about one memory come in no fixed order.
    let mut concerns = Vec::from_iter(
        engine.review(&Scopes::All, |_, _| false)?.iter().map(|one| format!("{one:?}")),
    );
    concerns.sort();
    Ok([lines, concerns].concat())
}

/// Each step with its project, and the memory that it is taken on.
type Calls = Vec<(Step, &'static str, Index)>;

fn calls() -> impl Strategy<Value = Calls> {
    prop::collection::vec((step(), select(&["shop", "blog"][..]), any::<Index>()), 1..24)
}

fn compare(mut tested: Engine, calls: Calls) -> Result<(), TestCaseError> {
    let mut exact = Engine::new(InMemoryStore::default());
    let mut cx = Context::new(None, "2026-03-02T09:00:00Z".parse()?);
    for (step, project, at) in calls {
        cx.project = Some(Project::named(project));
        cx.now += SignedDuration::from_mins(1);
        take(&mut exact, &cx, &step, at)?;
        take(&mut tested, &cx, &step, at)?;
    }
    let (expected, actual) = (answers(&exact, &cx)?, answers(&tested, &cx)?);
    prop_assert_eq!(expected.iter().zip(&actual).find(|(one, other)| one != other), None);
    prop_assert_eq!(expected.len(), actual.len());
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(soak(8, 24)))]

    #[test]
    fn both_stores_answer_alike_after_any_calls(calls in calls()) {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("memories.db");
        compare(Engine::new(SqliteStore::open(&path)?), calls)?;
        SqliteStore::open(&path)?.verify()?;
    }

    #[test]
    #[cfg(feature = "postgres")]
    #[ignore = "needs PostgreSQL"]
    fn postgres_answers_alike_too(calls in calls()) {
        let (store, _database) = crate::postgres::empty_store();
        compare(Engine::new(store), calls)?;
    }
}

/// A model whose texts are the numbers of its vectors.
struct Numbered(Profile, Vec<Embedding>);

impl Embedder for Numbered {
    fn profile(&self) -> &Profile {
        &self.0
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, EmbedError> {
        Ok(texts.iter().map(|text| self.1[text.parse::<usize>().unwrap()].clone()).collect())
    }
}

/// Like a real model's, they all lean one way, and gather by field and then by subject.
fn clustered(count: usize, dimension: usize) -> Vec<Embedding> {
    let mut rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut near = |centre: &[f32], spread: f32| -> Vec<f32> {
        centre.iter().map(|value| value + spread * rng.random_range(-1.0..1.0)).collect()
    };
    let mean = near(&vec![0.0; dimension], 1.0);
    let fields = Vec::from_iter((0..6).map(|_| near(&mean, 0.5)));
    let subjects = Vec::from_iter((0..900).map(|at| near(&fields[at % fields.len()], 0.3)));
    (0..count).map(|at| Embedding::new(near(&subjects[at % subjects.len()], 0.6))).collect()
}

#[test]
fn the_sketches_find_nearly_all_of_the_exact_top_five() {
    const MEMORIES: usize = 3_000;
    let searches = soak(30, 100);
    let vectors = clustered(MEMORIES + searches, 384);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("memories.db");
    let model = Numbered(Profile::new("numbered", 384), vectors.clone());
    let mut engine = Engine::new(SqliteStore::open(&path).unwrap()).with_embedder(model);
    let cx = Context::new(Some(Project::named("shop")), Timestamp::now());
    let records = (0..MEMORIES).map(|at| Record::new(at.to_string())).collect();
    engine.import(&cx, records, ImportOptions::default(), drop).unwrap();
    SqliteStore::open(&path).unwrap().verify().unwrap();

    let mut found = 0;
    for query in MEMORIES..vectors.len() {
        let mut exact =
            Vec::from_iter((0..MEMORIES).map(|at| (vectors[at].cosine(&vectors[query]), at)));
        exact.select_nth_unstable_by(5, |a, b| b.0.total_cmp(&a.0));
        let mut search = Search::new(&cx, query.to_string());
        search.limit = 5;
        let hits = engine.recall(&cx, &search).unwrap().hits;
        found += hits
            .iter()
            .filter(|hit| exact[..5].iter().any(|(_, at)| at.to_string() == hit.memory.text))
            .count();
    }
    assert!(found * 100 >= 98 * 5 * searches, "{found} of {}", 5 * searches);
}
