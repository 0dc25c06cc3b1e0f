//! The built-in model or the endpoint, and the vectors that it should have given.

use mem_store::config::{Config, Embedding};
use mem_store::{Environment, Home, ModelProblem, SqliteStore};

use super::check::Check;
use super::repair::Repair;
use crate::commands::init::MODEL_NOTE;
use crate::view;

const FALLBACK: &str = "mem captures by cue words and injects behind a cautious gate";

pub(super) fn check(
    environment: &Environment,
    config: Option<&Config>,
    home: Option<&Home>,
) -> Vec<Check> {
    let builtin = Embedding::default();
    let embedding = config.map_or(&builtin, |config| &config.embedding);
    let is_served = embedding.endpoint.is_some();
    let name = if is_served { "endpoint" } else { "model" };
    let profile = match embedding.verify(environment) {
        Ok(profile) => profile,
        Err(ModelProblem::Missing) if config.is_none() => {
            return vec![Check::note(name, "not checked, for want of settings")];
        }
        Err(ModelProblem::Missing) => return vec![missing(environment, home)],
        Err(cause) => {
            let repair = (!is_served && home.is_some()).then_some(Repair::Model);
            return vec![Check::failure(name, cause).repair(repair)];
        }
    };
    let model = if profile.is_tuned() {
        Check::ok(name, format!("{}, in {}", profile.name(), environment.cache.display()))
    } else {
        Check::note(name, format!("{} answers, but is unmeasured, so {FALLBACK}", profile.name()))
    };
    [model].into_iter().chain(home.and_then(vectors)).collect()
}

fn missing(environment: &Environment, home: Option<&Home>) -> Check {
    if home.is_some_and(was_in_use) {
        let cache = environment.cache.display();
        let detail =
            format!("a model was in use, but {cache} has none, so recall is by keywords only");
        let remedy = "run `mem init`; `mem init --no-model` does without";
        Check::broken("model", detail, remedy).repair(Repair::Model)
    } else {
        Check::note("model", format!("none, so recall is by keywords only, and {FALLBACK}"))
            .remedy("`mem init` fetches it")
    }
}

/// The last `mem init` settles it. Without one, the vectors tell, unless they may be a teammate's.
fn was_in_use(home: &Home) -> bool {
    home.state.note(MODEL_NOTE).ok().flatten().unwrap_or_else(|| {
        let has_vectors = || SqliteStore::open(&home.database())?.has_vectors();
        home.server().is_none() && has_vectors().unwrap_or(false)
    })
}

/// A failure to count them is the database's, and is reported there.
fn vectors(home: &Home) -> Option<Check> {
    let missing = home.engine.missing_vectors(usize::MAX).ok().filter(|&missing| missing > 0)?;
    let detail = format!("none yet for {}, found by keywords only", view::count(missing, "memory"));
    let check = Check::note("vectors", detail).remedy("the next search or session adds them");
    Some(check.repair(Repair::Vectors))
}
