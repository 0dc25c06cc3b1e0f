//! The links of the chain, in the order in which a memory passes them.

use mem_hooks::install::{Client, inspect};
use mem_store::{ModelProblem, SqliteStore};

use super::{Check, Level};
use crate::app::Invocation;

pub(super) fn check(invocation: &Invocation) -> Vec<Check> {
    let mut checks = Vec::new();
    match invocation.clone().open() {
        Err(cause) => checks.push(Check::new("home", Level::Broken, cause)),
        Ok(app) => {
            let database = app.home.database();
            checks.push(match SqliteStore::open(&database).and_then(|store| store.verify()) {
                Ok(()) => Check::new("database", Level::Ok, database.display()),
                Err(cause) => Check::new("database", Level::Broken, cause),
            });
            checks.push(match app.home.model_problem() {
                None => Check::new("model", Level::Ok, "recall is by meaning and by keywords"),
                Some(problem @ ModelProblem::Missing) => {
                    Check::new("model", Level::Warning, format!("keywords only: {problem}"))
                }
                Some(problem) => Check::new("model", Level::Broken, problem),
            });
        }
    }
    let wiring = inspect(
        Client::ClaudeCode,
        &invocation.host.places,
        &mem_store::main_folder(&invocation.folder),
    );
    checks.extend(wiring.problems.iter().map(|problem| {
        Check::new("client", Level::Broken, format!("{}; {}", problem.cause, problem.remedy))
    }));
    if !wiring.installed {
        checks.push(Check::new(
            "client",
            Level::Warning,
            "mem is not wired into Claude Code; run `mem install`",
        ));
    }
    checks
}
