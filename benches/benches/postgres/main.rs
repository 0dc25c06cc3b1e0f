//! Times recall on a PostgreSQL server that holds a million memories. `benches/README.md` has the method.

#![expect(clippy::print_stdout, reason = "the figures are this program's output")]

#[path = "../speed/corpus.rs"]
#[expect(dead_code, reason = "the other benchmark uses the rest")]
mod corpus;
mod load;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use fastrand::Rng;
use mem_core::{
    Context, Draft, EmbedError, Embedder, Embedding, Engine, Origin, Profile, Project, ProjectId,
    Scopes, Search, Timestamp,
};
use mem_store::{Environment, PostgresStore};

const PROJECTS: usize = 1_000;
const RUNS: usize = 500;

fn main() -> Result<()> {
    let Ok(url) = std::env::var("MEM_BENCH_POSTGRES") else {
        println!(
            "Skipped: set MEM_BENCH_POSTGRES to a superuser's postgres://ROLE:PASSWORD@HOST:PORT."
        );
        return Ok(());
    };
    let member = load::database(&url)?;
    let mut engine = open(&member)?;
    // Each run is in another project than the runs before it.
    let at = |run: usize| context(&format!("project-{}", run * 7 % PROJECTS));

    println!("| Milliseconds | Runs | Median | p95 |\n| --- | --: | --: | --: |");
    time("A recall in one project", RUNS, |run| {
        let mut search = Search::new(&at(run), corpus::prompt(run));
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
        time(name, 50, |run| {
            let cx = at(run);
            let mut draft = Draft::new(format!("n{}", cx.now.as_nanosecond()), Origin::Direct);
            draft.global = global;
            saved.push(engine.remember(&cx, &draft)?.memory.id);
            Ok(())
        })?;
    }
    time("Erasing a memory", saved.len(), |run| {
        Ok(engine.erase(&at(run), &saved[run..=run]).map(drop)?)
    })?;
    time("Finding that none lacks an entry or vectors", 100, |run| {
        ensure!(engine.absorb_edits(&at(run), 16)? + engine.missing_vectors(16)? == 0, "some do");
        Ok(())
    })?;
    time("Connecting, with TLS and a password", 20, |_| open(&member).map(drop))?;
    time("A recall in all projects", 1, |run| {
        let mut search = Search::new(&at(run), corpus::prompt(run));
        search.filter.scopes = Scopes::All;
        Ok(engine.recall(&at(run), &search).map(drop)?)
    })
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

fn open(url: &str) -> Result<Engine> {
    let store = PostgresStore::open(url, &Environment::new(Path::new("")))?;
    Ok(Engine::new(store).with_embedder(Synthetic(Profile::new("synthetic", 384))))
}

fn context(project: &str) -> Context {
    Context::new(Some(Project::new(ProjectId::new(project), project)), Timestamp::now())
}

/// Random vectors as wide as the built-in model's. An exact search takes as long whatever they are.
struct Synthetic(Profile);

impl Embedder for Synthetic {
    fn profile(&self) -> &Profile {
        &self.0
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, EmbedError> {
        let embed = |text| {
            let mut rng = Rng::with_seed(BuildHasherDefault::<DefaultHasher>::new().hash_one(text));
            Embedding::new((0..self.0.dimension()).map(|_| rng.f32() - 0.5).collect())
        };
        Ok(texts.iter().map(embed).collect())
    }
}
