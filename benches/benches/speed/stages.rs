//! Each stage inside one process, the size of the index, and what the fast search misses.

use std::hint::black_box;

use anyhow::{Context, Result};
use jiff::Timestamp;
use mem_core::{Draft, Embedder, Engine, Origin, Prompt, Search};
use mem_store::model::Model;
use mem_store::{Home, SqliteStore};

use crate::corpus;
use crate::fixture::Fixture;
use crate::report::Report;

/// How many prompts are searched for both ways.
const COMPARED: usize = 40;

pub(crate) fn measure(fixture: &Fixture, report: &mut Report) -> Result<()> {
    fn keep<T, E: Into<anyhow::Error>>(result: Result<T, E>) -> Result<()> {
        result.map(|value| drop(black_box(value))).map_err(Into::into)
    }
    let environment = &fixture.environment;
    let mut home = Home::open(environment)?;
    let place = home.locate(&fixture.project)?;
    let cx = home.context(Some(&place), Timestamp::now());
    let model = Model::open(&environment.cache)?.context("the model is missing")?;
    let by_keywords = Engine::new(SqliteStore::open(&home.database())?);
    let search = |number| Search::new(&cx, corpus::prompt(number));

    report.time("In process: open the home", |_| keep(Home::open_in_a_hurry(environment)))?;
    report.time("In process: find the project", |_| keep(home.locate(&fixture.project)))?;
    report.time("In process: tokenise", |number| keep(model.tokenize(&corpus::prompt(number))))?;
    report.time("In process: embed", |number| keep(model.embed(&[&corpus::prompt(number)])))?;
    report.time("In process: recall by keywords", |number| {
        keep(by_keywords.recall(&cx, &search(number)))
    })?;
    report.time("In process: recall", |number| keep(home.engine.recall(&cx, &search(number))))?;
    report.time("In process: choose for a prompt", |number| {
        keep(home.engine.select(&cx, &Prompt::new(&corpus::prompt(number))))
    })?;
    report.time("In process: brief", |_| keep(home.engine.brief(&cx)))?;

    let mut shared = 0;
    for number in 0..COMPARED {
        let best = |limit| -> Result<Vec<_>> {
            let mut search = search(number);
            (search.limit, search.threshold) = (limit, Some(0.0));
            Ok(home
                .engine
                .recall(&cx, &search)?
                .hits
                .into_iter()
                .take(5)
                .map(|hit| hit.memory.id)
                .collect())
        };
        // With no limit, every memory is scored exactly.
        let exact = best(2 * fixture.size + 2_000)?;
        shared += best(5)?.iter().filter(|id| exact.contains(id)).count();
    }
    report.time("In process: remember", |number| {
        keep(
            home.engine.remember(
                &cx,
                &Draft::new(corpus::memory((1 << 28) + number).text, Origin::Direct),
            ),
        )
    })?;
    report.set(
        "The exact top 5 that the fast search finds, %",
        format!("{:.1}", 100.0 * shared as f64 / (5 * COMPARED) as f64),
    );

    let sizes = "SELECT (SELECT total(pgsize) FROM dbstat JOIN sqlite_schema USING (name) WHERE tbl_name GLOB 'index_*') / count(*) FROM memories";
    let bytes: f64 =
        rusqlite::Connection::open(home.database())?.query_row(sizes, [], |row| row.get(0))?;
    report.set("The index, bytes a memory", format!("{bytes:.0}"));
    Ok(())
}
