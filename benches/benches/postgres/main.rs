//! Times recall on a PostgreSQL server that holds a million memories. `benches/README.md` has the method.

#![expect(clippy::print_stdout, reason = "the figures are this program's output")]

#[path = "../speed/corpus.rs"]
#[expect(dead_code, reason = "the other benchmark uses the rest")]
mod corpus;
mod entries;
mod exact;
mod load;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use mem_core::{
    Context, Draft, EmbedError, Embedder, Embedding, Engine, Hit, ImportOptions, Origin, Profile,
    Project, ProjectId, Record, Scopes, Search, Timestamp,
};
use mem_store::model::Model;
use mem_store::{Environment, PostgresStore};

use self::exact::ExactStore;

const PROJECTS: usize = 1_000;
const RUNS: usize = 500;
const PROMPTS: usize = 200;
const GLOBAL: usize = 100;
const SAVES: usize = 50;

fn main() -> Result<()> {
    let Ok(url) = std::env::var("MEM_BENCH_POSTGRES") else {
        println!(
            "Skipped: set MEM_BENCH_POSTGRES to a superuser's postgres://ROLE:PASSWORD@HOST:PORT."
        );
        return Ok(());
    };
    let cache = std::env::var_os("MEM_CACHE").context("set MEM_CACHE to the model's folder")?;
    let model = Model::open(Path::new(&cache))?.context("no model there; `mem init` fetches it")?;
    let model = Cached(Arc::new((model, Mutex::default())));
    let (owner, member) = load::database(&url, &model)?;
    let start = Instant::now();
    store(&owner)?.upgrade()?;
    println!("`mem init --upgrade` takes {:.0?}.", start.elapsed());

    let mut engine = Engine::new(store(&member)?).with_embedder(model.clone());
    let mut unsaved = (load::MEMORIES..).map(|number| corpus::phrases(number).concat());
    let global = unsaved.by_ref().take(GLOBAL).map(Record::new).map(|mut record| {
        record.scope = Some("global".to_owned());
        record
    });
    engine.import(&context("project-0"), global.collect(), ImportOptions::default(), drop)?;
    let prompts = Vec::from_iter((0..PROMPTS).map(corpus::prompt));
    let texts = Vec::from_iter(unsaved.take(2 * SAVES));
    model.embed(&Vec::from_iter(prompts.iter().chain(&texts).map(String::as_str)))?;
    // Each run is in another project than the runs before it.
    let at = |run: usize| context(&format!("project-{}", run * 7 % PROJECTS));

    println!("| Milliseconds | Runs | Median | p95 |\n| --- | --: | --: | --: |");
    time("A recall in one project", RUNS, |run| {
        let mut search = Search::new(&at(run), &prompts[run % PROMPTS]);
        search.threshold = Some(0.0);
        ensure!(engine.recall(&at(run), &search)?.hits.len() == search.limit, "too few were found");
        Ok(())
    })?;
    time("A briefing", 100, |run| {
        ensure!(!engine.brief(&at(run))?.ids.is_empty(), "the briefing is empty");
        Ok(())
    })?;
    let mut saved = Vec::new();
    for (name, global) in [("Saving a global memory", true), ("Saving a project's memory", false)] {
        time(name, SAVES, |run| {
            let cx = at(run);
            let mut draft = Draft::new(&texts[saved.len()], Origin::Direct);
            draft.global = global;
            saved.push(engine.remember(&cx, &draft)?.memory.id);
            Ok(())
        })?;
    }
    time("Erasing a memory", saved.len(), |run| {
        Ok(engine.erase(&at(run), &saved[run..=run]).map(drop)?)
    })?;
    // A loaded memory has its seed's digest, so it loses its vector when a save replaces it.
    engine.embed_missing(&at(0), usize::MAX)?;
    time("Finding that none lacks an entry or vectors", 100, |run| {
        ensure!(engine.absorb_edits(&at(run), 16)? + engine.missing_vectors(16)? == 0, "some do");
        Ok(())
    })?;
    time("Connecting, with TLS and a password", 20, |_| store(&member).map(drop))?;

    let mut found = Vec::new();
    time("A recall in all projects", PROMPTS, |run| {
        found.push(top_five(&engine, &prompts[run])?);
        Ok(())
    })?;
    let by_keywords = Engine::new(store(&member)?);
    time("The same with no model", PROMPTS, |run| top_five(&by_keywords, &prompts[run]).map(drop))?;

    let exact = Engine::new(ExactStore::read(&member)?).with_embedder(model.clone());
    let mut agreed = 0;
    for (prompt, found) in prompts.iter().zip(found) {
        let is_found = |hit: &&Hit| found.iter().any(|other| other.memory.id == hit.memory.id);
        agreed += top_five(&exact, prompt)?.iter().filter(is_found).count();
    }
    let share = 100.0 * agreed as f64 / (5 * PROMPTS) as f64;
    println!("\nA recall in all projects finds {share:.1}% of the exact top 5.");
    Ok(())
}

fn top_five(engine: &Engine, prompt: &str) -> Result<Vec<Hit>> {
    let cx = context("project-0");
    let mut search = Search::new(&cx, prompt);
    (search.filter.scopes, search.threshold) = (Scopes::All, Some(0.0));
    Ok(engine.recall(&cx, &search)?.hits.into_iter().take(5).collect())
}

fn time(name: &str, runs: usize, mut run: impl FnMut(usize) -> Result<()>) -> Result<()> {
    let mut times = Vec::new();
    for number in 0..runs {
        let start = Instant::now();
        run(number)?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    println!("| {name} | {runs} | {:.1} | {:.1} |", times[runs / 2], times[runs * 95 / 100]);
    Ok(())
}

fn store(url: &str) -> Result<PostgresStore> {
    Ok(PostgresStore::open(url, &Environment::new(Path::new("")))?)
}

fn context(project: &str) -> Context {
    Context::new(Some(Project::new(ProjectId::new(project), project)), Timestamp::now())
}

/// The built-in model, which embeds no text twice, so that the times leave it out.
#[derive(Clone)]
struct Cached(Arc<(Model, Mutex<HashMap<String, Embedding>>)>);

impl Embedder for Cached {
    fn profile(&self) -> &Profile {
        self.0.0.profile()
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, EmbedError> {
        let (model, known) = &*self.0;
        let mut known = known.lock().map_err(|_| EmbedError::new("a thread panicked"))?;
        let new = Vec::from_iter(texts.iter().copied().filter(|text| !known.contains_key(*text)));
        if !new.is_empty() {
            known.extend(new.iter().map(|&text| text.to_owned()).zip(model.embed(&new)?));
        }
        Ok(texts.iter().map(|&text| known[text].clone()).collect())
    }
}
