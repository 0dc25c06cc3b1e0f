//! Which embedder the settings ask for, and whether it works.

use mem_core::{Embedder, Profile, Redactor};

use crate::pace::Pace;
use crate::{Environment, config};

/// Why recall is by keywords alone.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelProblem {
    /// The model has not been fetched, which may be the person's choice.
    #[error("the model is not installed; `mem init` fetches it")]
    Missing,
    /// The model is there, but cannot be used.
    #[error(transparent)]
    Broken(Box<dyn std::error::Error + Send + Sync>),
}

/// The endpoint if one is set, and otherwise the built-in model. Neither is tried yet.
#[cfg_attr(not(feature = "http"), expect(unused_variables))]
pub(crate) fn open(
    settings: &config::Embedding,
    environment: &Environment,
    redactor: &Redactor,
    pace: Pace,
) -> Result<Box<dyn Embedder>, ModelProblem> {
    #[cfg(feature = "http")]
    if let Some(endpoint) =
        super::endpoint::EndpointEmbedder::new(settings, environment, redactor, pace)
    {
        return Ok(Box::new(endpoint));
    }
    if settings.endpoint.is_some() {
        return Err(broken("this build cannot reach an endpoint; enable the `http` feature"));
    }
    #[cfg(feature = "model")]
    if let Some(model) = super::Model::open(&environment.cache).map_err(broken)? {
        return Ok(Box::new(model));
    }
    Err(ModelProblem::Missing)
}

/// Fetches and prepares the built-in model, unless it is ready or an endpoint takes its place.
#[cfg(feature = "model")]
pub(crate) fn install(
    settings: &config::Embedding,
    environment: &Environment,
    progress: &mut dyn FnMut(super::Progress),
) -> Result<(), super::Error> {
    use super::{DEFAULT_HUB, Source};
    let source = match &settings.path {
        _ if settings.endpoint.is_some() => return Ok(()),
        Some(folder) => Source::Folder(environment.resolve(folder)),
        None => Source::Hub(environment.hub.clone().unwrap_or_else(|| DEFAULT_HUB.to_owned())),
    };
    let token = environment.hub_token.as_ref().map(|token| token.0.as_str());
    super::builtin::prepare_with_token(&environment.cache, &source, token, progress)
}

impl config::Embedding {
    /// Checks the whole of the built-in model's file, or has the endpoint embed a word, and returns
    /// the profile of the model.
    pub fn verify(&self, environment: &Environment) -> Result<Profile, ModelProblem> {
        #[cfg(feature = "model")]
        if self.endpoint.is_none() {
            let model = super::Model::open(&environment.cache).map_err(broken)?;
            let model = model.ok_or(ModelProblem::Missing)?;
            return model.verify().map(|()| model.profile().clone()).map_err(broken);
        }
        let embedder = open(self, environment, &Redactor::default(), Pace::Patient)?;
        embedder.embed(&["memory"]).map(|_| embedder.profile().clone()).map_err(broken)
    }
}

fn broken(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> ModelProblem {
    ModelProblem::Broken(cause.into())
}
