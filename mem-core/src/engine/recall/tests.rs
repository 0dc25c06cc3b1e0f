//! Ranking and its cutoffs through the engine, with an embedder whose cosines the test chooses.

use jiff::ToSpan;

use crate::rank::calibration::Calibration;
use crate::store::InMemoryStore;
use crate::{
    Context, EmbedError, Embedder, Embedding, Engine, ImportOptions, Profile, Project, Prompt,
    RecallSettings, Record, Search,
};

/// Gives each text the vector of the first entry that it starts with.
struct Table(Profile, Vec<(&'static str, Vec<f32>)>);

impl Embedder for Table {
    fn profile(&self) -> &Profile {
        &self.0
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, EmbedError> {
        let entry = |text: &str| self.1.iter().find(|(start, _)| text.starts_with(start)).unwrap();
        Ok(texts.iter().map(|text| Embedding::new(entry(text).1.clone())).collect())
    }
}

/// An unmeasured model in which each of these texts has its cosine to any other text.
fn with_cosines(cosines: &[(&'static str, f32)]) -> Engine {
    let entries = cosines.iter().chain(&[("", 1.0)]);
    let vectors = entries.map(|&(text, cosine)| (text, vec![cosine, cosine.acos().sin()]));
    keywords().with_embedder(Table(Profile::new("other", 2), vectors.collect()))
}

fn keywords() -> Engine {
    Engine::new(InMemoryStore::default())
}

fn cx() -> Context {
    Context::new(Some(Project::named("shop")), "2026-04-15T12:00:00Z".parse().unwrap())
}

fn said(text: &str, hours_ago: i32, session: Option<&str>) -> Record {
    let (created_at, session_id) = (Some(cx().now - hours_ago.hours()), session.map(str::to_owned));
    Record { created_at, session_id, ..Record::new(text) }
}

fn holding(mut engine: Engine, records: impl IntoIterator<Item = Record>) -> Engine {
    let records = records.into_iter().collect();
    engine.import(&cx(), records, ImportOptions::default(), |_| ()).unwrap();
    engine
}

fn found(engine: &Engine, query: &str) -> Vec<String> {
    let hits = engine.recall(&cx(), &Search::new(&cx(), query)).unwrap().hits;
    hits.into_iter().map(|hit| hit.memory.text).collect()
}

fn injected(engine: &Engine, prompt: &str) -> usize {
    engine.select(&cx(), &Prompt::new(prompt)).unwrap().injection.ids.len()
}

#[test]
fn keywords_alone_gate_a_store_of_one() {
    let text = "Add new dependencies with pnpm, and never try npm again.";
    let engine = holding(keywords(), [Record::new(text)]);
    for prompt in ["which dependencies does pnpm hoist?", "怎么加依赖 pnpm", "npm"] {
        assert_eq!(injected(&engine, prompt), 1, "{prompt}");
    }
    for prompt in ["add a new login page", "try again", "今天天气怎么样"] {
        assert_eq!(injected(&engine, prompt), 0, "{prompt}");
    }
}

#[test]
fn an_unmeasured_model_must_be_surer() {
    for (cosine, expected) in [(0.8, 0), (0.9, 1)] {
        let engine = holding(with_cosines(&[("Ship", cosine)]), [Record::new("Ship on Tuesdays.")]);
        assert_eq!(injected(&engine, "release plan"), expected);
    }
}

#[test]
fn a_prompt_with_no_subject_is_silent_until_the_threshold_is_lowered() {
    let engine = holding(with_cosines(&[("Ship", 0.9)]), [Record::new("Ship on Tuesdays.")]);
    assert_eq!(injected(&engine, "ok, thanks") + injected(&engine, "继续"), 0);
    let settings = RecallSettings { threshold: Some(0.5), ..RecallSettings::default() };
    assert_eq!(injected(&engine.with_settings(settings), "ok, thanks"), 1);
}

#[test]
fn a_pasted_line_must_match_better_than_a_typed_one() {
    let engine = holding(with_cosines(&[("Ship", 0.9), ("Look", 0.0)]), [Record::new("Ship it.")]);
    let log = "09:00:01 GET /v1/items 200\n".repeat(100);
    assert_eq!(injected(&engine, &format!("Look at the log\n{log}")), 0);
    assert_eq!(injected(&engine, &format!("{log}Is the release blocked?")), 1);
}

#[test]
fn a_whole_match_beats_a_closer_meaning() {
    let texts = ["Retry on E4417.", "Errors go to Sentry."];
    let engine = with_cosines(&[("Retry", 0.55), ("Errors", 0.7)]);
    assert_eq!(found(&holding(engine, texts.map(Record::new)), "seeing E4417 again"), texts);
}

#[test]
fn the_newer_of_equals_is_first_unless_the_query_names_the_others_period() {
    let (new, old) = ("Tuned the cache again.", "Tuned the cache first.");
    let engine = holding(keywords(), [said(new, 1, None), said(old, 24 * 7, None)]);
    assert_eq!(found(&engine, "cache tuning"), [new, old]);
    assert_eq!(found(&engine, "cache tuning last week"), [old, new]);
}

#[test]
fn a_recent_period_is_searched_even_among_many_closer_memories() {
    let old = (0..200).map(|n| said(&format!("Old note {n}"), 2_000, None));
    let engine = with_cosines(&[("Old", 0.62), ("Moved", 0.6)]);
    let engine = holding(engine, old.chain([said("Moved the queue.", 24, None)]));
    assert_eq!(found(&engine, "what did we do yesterday?")[0], "Moved the queue.");
}

#[test]
fn a_query_that_is_only_a_period_gives_what_is_from_it_newest_first() {
    let (earlier, later, rule) =
        ("Moved the queue.", "缓存改到磁盘。", "Deploys go out on Tuesdays.");
    let records = [(earlier, 30), (later, 20), ("Fixed the cart.", 1), (rule, 900)];
    let engine = holding(keywords(), records.map(|(text, hours)| said(text, hours, None)));
    for query in ["yesterday", "What happened yesterday?", "昨天", "昨天发生了什么", "这周二的决定"]
    {
        assert_eq!(found(&engine, query), [later, earlier], "{query}");
    }
    assert_eq!(found(&engine, "tuesday"), [rule, later, earlier]);
    assert_eq!(found(&engine, "the queue yesterday"), [earlier]);
    assert_eq!(found(&engine, "last week"), [""; 0]);
}

#[test]
fn a_reply_follows_its_question_in_a_search_but_not_at_a_prompt() {
    let engine = with_cosines(&[("Which", 0.9), ("Frankfurt", 0.6), ("Logs", 0.7), ("Hi", 0.6)]);
    let records = [
        said("Hi there.", 4, Some("s")),
        said("Which zone?", 3, Some("s")),
        said("Frankfurt.", 2, Some("s")),
        said("Logs rotate.", 1, None),
    ];
    let engine = holding(engine, records);
    assert_eq!(
        found(&engine, "hosting"),
        ["Which zone?", "Frankfurt.", "Logs rotate.", "Hi there."]
    );
    let weighed = engine.select(&cx(), &Prompt::new("hosting")).unwrap().considered;
    assert_eq!(weighed[1].memory.text, "Logs rotate.");
}

#[test]
fn the_built_in_model_discounts_bland_memories() {
    let mean = Calibration::of(&Profile::builtin()).unwrap().mean;
    let opposite = mean.iter().map(|value| -value).collect();
    // At right angles to the mean, so that both memories have a cosine of zero.
    let mut across = vec![0.0; mean.len()];
    (across[0], across[1]) = (mean[1], -mean[0]);
    let table = Table(Profile::builtin(), vec![("Bland", mean), ("Sharp", opposite), ("", across)]);
    let engine = holding(keywords().with_embedder(table), ["Sharp", "Bland"].map(Record::new));
    assert_eq!(found(&engine, "query"), ["Sharp"]);

    let search = Search { threshold: Some(0.0), ..Search::new(&cx(), "query") };
    assert_eq!(engine.recall(&cx(), &search).unwrap().hits.len(), 2);
}

#[test]
fn the_built_in_model_asks_more_of_a_general_question() {
    let work = Calibration::of(&Profile::builtin()).unwrap().work;
    let general = work.iter().map(|value| -value).collect();
    let table = Table(Profile::builtin(), vec![("general", general), ("", work)]);
    let engine = holding(keywords().with_embedder(table), [Record::new("Ship on Tuesdays.")]);
    let need = |prompt| {
        let weighed = engine.select(&cx(), &Prompt::new(prompt)).unwrap().considered;
        weighed[0].breakdown.unwrap().prompt
    };
    assert!(need("invoices") > 0.0 && need("general") < -0.1);
}
