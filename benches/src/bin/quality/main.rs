//! Measures how well mem recalls on a labelled set. `docs/performance.md` defines the figures.

#![expect(clippy::print_stdout, reason = "the figures are this program's output")]

mod locomo;
mod madial;
mod measure;
mod set;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use mem_core::store::Filter;
use mem_core::{Scopes, Timestamp};
use mem_store::{Environment, Home};

use crate::set::Set;

const OWN_SET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data/coding");
const QUERIES: &str = "queries.jsonl";

/// Imports a labelled set into a temporary home, and prints how well it is searched and injected.
#[derive(Parser)]
struct Arguments {
    /// A folder with memories.jsonl and queries.jsonl, LoCoMo's locomo10.json, or MADial-Bench's
    /// MADial-Bench-zh-dialogue.json with its memory file beside it
    #[arg(default_value = OWN_SET)]
    set: PathBuf,
    /// The file in that folder that has the queries
    #[arg(long, value_name = "NAME", default_value = QUERIES)]
    queries: String,
    /// Recall by keywords alone
    #[arg(long)]
    no_model: bool,
    /// Give the memories the `when` hints in the folder's hints.jsonl
    #[arg(long)]
    hints: bool,
    /// Use this empty PostgreSQL database in place of SQLite
    #[arg(long, value_name = "URL")]
    postgres: Option<String>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut set = Set::read(&arguments.set, &arguments.queries)?;
    if arguments.hints {
        set.hint(&arguments.set)?;
    }
    let figures = score(&set, !arguments.no_model, arguments.postgres.as_deref())?;
    println!("{:<32}{:>7}{:>7}", "figure", "%", "of");
    for (name, mean) in &figures {
        println!("{name:<32}{:>7.1}{:>7}", mean.percent(), mean.count);
    }
    Ok(())
}

fn score(set: &Set, with_model: bool, server: Option<&str>) -> Result<measure::Figures> {
    let folder = tempfile::tempdir().context("cannot create a temporary home")?;
    let mut environment = Environment::new(folder.path());
    if with_model {
        let zone = environment.zone.clone();
        environment.cache = Environment::from_variables(|name| std::env::var_os(name), zone)?.cache;
    }
    if let Some(url) = server {
        std::fs::create_dir(&environment.home)?;
        std::fs::write(environment.config_file(), format!("storage.url = {url:?}"))?;
    }
    let mut home = Home::open(&environment)?;
    let held = home.engine.count(&Filter::with_retired(Scopes::All))?;
    anyhow::ensure!(held == 0, "the database holds {held} memories; give an empty one");
    if let Some(problem) = home.model_problem().filter(|_| with_model) {
        anyhow::bail!("{problem}; or set MEM_CACHE to a folder that has it, or pass --no-model");
    }
    measure::run(&mut home.engine, set, Timestamp::now())
}
