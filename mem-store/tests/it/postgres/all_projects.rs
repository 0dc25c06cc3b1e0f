//! A search of all projects, which reads indexes, against one that names each project and reads every row.

use mem_core::store::Filter;
use mem_core::{
    Context, Draft, Edit, EmbedError, Embedder, Embedding, Engine, Hit, Kind, Memory, Origin,
    Profile, Project, ProjectId, Scopes, Search, Timestamp,
};

use super::database::{Database, connect};
use super::formats::of_format_1;
use super::{open, prepared, refusal};

const PROJECTS: [&str; 2] = ["shop", "blog"];
const WIDTH: usize = 8;

/// A vector follows from the letters of its text.
struct Letters(Profile);

impl Embedder for Letters {
    fn profile(&self) -> &Profile {
        &self.0
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, EmbedError> {
        let embed = |text: &&str| {
            let mut values = vec![0.0; WIDTH];
            for byte in text.bytes().map(usize::from) {
                values[byte % WIDTH] += if (byte / WIDTH).is_multiple_of(2) { 1.0 } else { -0.9 };
            }
            Embedding::new(values)
        };
        Ok(texts.iter().map(embed).collect())
    }
}

fn engine(url: &str) -> Engine {
    Engine::new(open(url).unwrap()).with_embedder(Letters(Profile::new("Ada's letters", WIDTH)))
}

fn within(project: &str) -> Context {
    Context::new(Some(Project::new(ProjectId::new(project), project)), Timestamp::now())
}

fn say(engine: &mut Engine, project: &str, text: &str, kind: Kind) -> Memory {
    let mut draft = Draft::new(text, Origin::Direct);
    draft.kind = Some(kind);
    engine.remember(&within(project), &draft).unwrap().memory
}

fn best(engine: &Engine, query: &str, filter: Filter) -> Vec<Hit> {
    let mut search = Search::new(&within("shop"), query);
    (search.filter, search.limit, search.threshold) = (filter, 5, Some(0.0));
    engine.recall(&within("shop"), &search).unwrap().hits
}

/// Asserts that both searches give the same scores, and returns the texts.
#[track_caller]
fn agreed(engine: &Engine, query: &str, adjust: impl Fn(&mut Filter)) -> Vec<String> {
    let named = PROJECTS.iter().map(|&name| Some(ProjectId::new(name))).chain([None]).collect();
    let [indexed, exact] = [Scopes::All, Scopes::Only(named)].map(|scopes| {
        let mut filter = Filter::new(scopes);
        adjust(&mut filter);
        best(engine, query, filter)
    });
    let parts = |hits: &[Hit]| {
        Vec::from_iter(hits.iter().map(|hit| (hit.breakdown.meaning, hit.breakdown.keywords)))
    };
    assert_eq!(parts(&indexed), parts(&exact), "{query}");
    indexed.into_iter().map(|hit| hit.memory.text).collect()
}

/// Copies the shared memories, each time with a vector of its own.
fn multiply(database: &Database, times: usize) {
    let kept = "kind, project_id, project, text, topics, files, rejects, origin, status, pinned, created_at, updated_at, \
        trust, confidence, repeats, replaces, overrides, revision, parents, tokens, entry_version, digest, terms, vector_models";
    database.execute(&format!(
        "SELECT setseed(0); INSERT INTO mem.memories (id, vectors, {kept})
         SELECT id || '-' || copy, ARRAY[l2_normalize(ARRAY(SELECT random() - 0.5 FROM generate_series(1, {WIDTH}) WHERE copy > 0)::halfvec)], {kept}
         FROM mem.memories, generate_series(1, {times}) AS copy WHERE private_to = ''"
    ));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_indexes_follow_every_change_and_keep_to_what_a_role_may_see() {
    let database = prepared();
    let [mut lead, mut dev] = ["lead", "dev"].map(|name| engine(&database.member(name)));
    let moved = say(&mut lead, "shop", "Deploys go out on Tuesdays", Kind::Fact);
    let erased = say(&mut dev, "blog", "Deploys need a zeppelin", Kind::Fact);
    let retired = say(&mut dev, "blog", "部署之前先跑迁移 before deploys", Kind::Fact);
    say(&mut lead, "blog", "Worked on payroll deploys", Kind::Summary);
    assert_eq!(agreed(&lead, "payroll deploys", |_| {}).len(), 4);
    assert_eq!(agreed(&dev, "payroll deploys", |_| {}).len(), 3);
    let mut other = connect(&database.member("other"));
    assert_eq!(other.execute("SELECT FROM mem.vectors", &[]).unwrap(), 3);

    let mut edit = Edit::default();
    edit.text = Some("Releases go out on Fridays".into());
    dev.revise(&within("shop"), &[moved.id], &edit).unwrap();
    lead.archive(&within("blog"), &[retired.id], None).unwrap();
    lead.erase(&within("blog"), &[erased.id]).unwrap();
    for query in ["zeppelin deploys on Tuesdays", "releases", "部署"] {
        assert_eq!(agreed(&dev, query, |_| {}), ["Releases go out on Fridays"]);
        assert_eq!(agreed(&lead, query, |filter| filter.retired = true).len(), 3);
    }

    database.execute("DELETE FROM mem.memories");
    let left = "SELECT FROM mem.postings UNION ALL SELECT FROM mem.vectors UNION ALL SELECT FROM mem.totals WHERE memories <> 0 OR length <> 0";
    assert_eq!(connect(&database.url()).execute(left, &[]).unwrap(), 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_writer_does_not_wait_for_another_who_has_the_same_words() {
    let database = prepared();
    let mut dev = engine(&database.member("dev"));
    say(&mut dev, "shop", "Deploys go out on Tuesdays", Kind::Fact);
    let mut slow = connect(&database.url());
    slow.batch_execute("BEGIN; SELECT FROM mem.postings, mem.totals FOR UPDATE").unwrap();
    say(&mut dev, "blog", "Deploys go out on Mondays", Kind::Fact);
    assert_eq!(agreed(&dev, "deploys on Mondays", |_| {}).len(), 2);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_large_store_of_format_1_is_indexed_by_its_upgrade() {
    let database = of_format_1();
    let url = database.member("dev");
    let mut dev = engine(&url);
    say(&mut dev, "shop", "Deploys go out on Tuesdays", Kind::Fact);
    say(&mut dev, "blog", "Caches last a minute", Kind::Fact);
    multiply(&database, 10_000);
    say(&mut dev, "blog", "The zeppelin is moored in Lisbon", Kind::Decision);

    let indexes = "SELECT indexrelid FROM pg_stat_user_indexes WHERE indexrelname ~ '^nearest'";
    let built = [(); 2].map(|()| {
        open(&database.url()).unwrap().upgrade().unwrap();
        connect(&database.url()).query_one(indexes, &[]).unwrap().get::<_, u32>(0)
    });
    assert_eq!(built[0], built[1], "an index that still fits is kept");
    // A session from before the move knows nothing of the indexes.
    say(&mut dev, "shop", "Invoices are numbered by year", Kind::Fact);
    database.execute("DELETE FROM mem.memories WHERE number % 7 = 0 AND id ~ '-[0-9]+$'");

    let dev = engine(&url);
    for text in ["Invoices are numbered by year", "Caches last a minute"] {
        assert_eq!(agreed(&dev, text, |_| {})[0], text);
    }
    let decisions = agreed(&dev, "deploys", |filter| filter.kind = Some(Kind::Decision));
    assert_eq!(decisions, ["The zeppelin is moored in Lisbon"]);
    let by_keywords = Engine::new(open(&url).unwrap());
    assert!(agreed(&by_keywords, "deploys in Lisbon", |_| {})[0].contains("Lisbon"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn pgvector_may_be_in_a_schema_that_is_on_no_search_path() {
    let database = Database::new();
    database.execute(r#"CREATE SCHEMA "Add-ons"; CREATE EXTENSION vector SCHEMA "Add-ons""#);
    open(&database.url()).unwrap().upgrade().unwrap();
    let url = database.member("dev");
    let refusal = refusal(&url);
    assert!(refusal.contains("Add-ons") && refusal.contains("GRANT USAGE"), "{refusal}");

    database.execute(r#"GRANT USAGE ON SCHEMA "Add-ons" TO PUBLIC"#);
    let mut dev = engine(&url);
    let memory = say(&mut dev, "shop", "Deploys go out on Tuesdays", Kind::Fact);
    let mut edit = Edit::default();
    edit.when = Some(vec!["shipping a release".into()]);
    dev.revise(&within("shop"), &[memory.id], &edit).unwrap();
    assert_eq!(agreed(&dev, "when do we ship", |_| {}), [memory.text]);
}
