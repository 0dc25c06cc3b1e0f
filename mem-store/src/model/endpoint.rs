//! An embedding model behind an OpenAI-compatible `/v1/embeddings`, as Ollama and llama.cpp serve it.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use mem_core::{EmbedError, Embedder, Embedding, Profile, Redactor};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::pace::Pace;
use crate::{Environment, config, http};

/// Texts in one request: the lowest limit among common servers.
const BATCH: usize = 32;
/// For one request. It leaves a server the time to load its model.
const TIMEOUT: Duration = Duration::from_secs(30);
/// A failed endpoint is left alone for this many times as long as the failure took. One that hangs
/// then costs one wait, and one that refuses at once is used again as soon as it is back.
const BACKOFF: u32 = 10;
/// Sent in place of a blank text, for which servers refuse the whole request.
const BLANK: &str = ".";

pub(crate) struct EndpointEmbedder {
    url: String,
    model: String,
    key: Option<String>,
    profile: Profile,
    redactor: Redactor,
    /// How much longer a hook may wait, over all of its calls.
    budget: Cell<Option<Duration>>,
    /// The last failure, and until when it is the answer to every call.
    outage: RefCell<Option<(Error, Instant)>>,
}

/// It quotes neither the address, which may hold a password, nor any text.
#[derive(Debug, Clone, thiserror::Error)]
enum Error {
    #[error("cannot embed: {0}")]
    Http(#[from] http::Error),
    #[error(
        "the embedding endpoint is slower than a hook can wait; keep its model loaded, or raise MEM_HOOK_DEADLINE_MS"
    )]
    Slow,
    #[error(
        "cannot embed: the endpoint's answer has no `data` list of vectors; give the address that ends in /v1/embeddings"
    )]
    Shape,
    #[error(
        "cannot embed: the endpoint did not give one vector for each text ({got} for {asked}); check that its model is one for embeddings"
    )]
    Count { asked: usize, got: usize },
    #[error(
        "cannot embed: the endpoint gives vectors of {found} numbers, but embedding.dimension is {set}; set it to {found}"
    )]
    Dimension { set: usize, found: usize },
    #[error(
        "cannot embed: the endpoint gave a vector that is empty, all zeros or not finite; check that its model is one for embeddings"
    )]
    Values,
}

#[derive(Deserialize)]
struct Response {
    data: Vec<IndexedVector>,
}

#[derive(Deserialize)]
struct IndexedVector {
    index: Option<usize>,
    /// JSON has no NaN, so servers write null for it.
    embedding: Vec<Option<f32>>,
}

impl EndpointEmbedder {
    /// `None` unless the settings name an endpoint.
    pub(crate) fn new(
        settings: &config::Embedding,
        environment: &Environment,
        redactor: &Redactor,
        pace: Pace,
    ) -> Option<Self> {
        let (model, dimension) = (settings.model.clone()?, settings.dimension?);
        Some(Self {
            url: settings.endpoint.clone()?,
            // Vectors are kept under this name, so it changes with either setting, and it is never
            // that of the built-in model, which a server may run with other weights or pooling.
            profile: Profile::new(format!("{model} ({dimension} dimensions)"), dimension),
            model,
            key: environment.embedding_key.as_ref().map(|key| key.0.clone()),
            redactor: redactor.clone(),
            budget: Cell::new((pace == Pace::Hurried).then(|| environment.hook_deadline / 2)),
            outage: RefCell::default(),
        })
    }

    fn embed_batch(&self, texts: &[&str]) -> Result<Vec<Embedding>, Error> {
        let started = Instant::now();
        if let Some((error, _)) = self.outage.borrow().as_ref().filter(|(_, end)| started < *end) {
            return Err(error.clone());
        }
        let response = self.request(texts);
        self.budget.set(self.budget.get().map(|left| left.saturating_sub(started.elapsed())));
        let vectors = response.and_then(|body| read(body, texts.len(), self.profile.dimension()));
        if let Err(error) = &vectors {
            self.outage.replace(Some((error.clone(), started + started.elapsed() * BACKOFF)));
        }
        vectors
    }

    fn request(&self, texts: &[&str]) -> Result<Value, Error> {
        let budget = self.budget.get();
        if budget == Some(Duration::ZERO) {
            return Err(Error::Slow);
        }
        let redacted = texts.iter().map(|text| self.redactor.redact(text));
        let input =
            Vec::from_iter(redacted.map(|it| if it.trim().is_empty() { BLANK.into() } else { it }));
        let body = json!({ "model": self.model, "input": input, "encoding_format": "float" });
        match http::post_json(&self.url, self.key.as_deref(), &body, budget.unwrap_or(TIMEOUT)) {
            Err(http::Error::Timeout) if budget.is_some() => Err(Error::Slow),
            response => Ok(response?),
        }
    }
}

impl Embedder for EndpointEmbedder {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, EmbedError> {
        let mut embeddings = Vec::with_capacity(texts.len());
        for batch in texts.chunks(BATCH) {
            embeddings.extend(self.embed_batch(batch).map_err(EmbedError::new)?);
        }
        Ok(embeddings)
    }

    fn is_remote(&self) -> bool {
        true
    }
}

/// The vectors for `asked` texts, in the order of those texts.
fn read(response: Value, asked: usize, dimension: usize) -> Result<Vec<Embedding>, Error> {
    let Response { data } = serde_json::from_value(response).map_err(|_| Error::Shape)?;
    let index =
        |(position, item): (_, IndexedVector)| (item.index.unwrap_or(position), item.embedding);
    let mut items = Vec::from_iter(data.into_iter().enumerate().map(index));
    items.sort_by_key(|(index, _)| *index);
    if !items.iter().map(|(index, _)| *index).eq(0..asked) {
        return Err(Error::Count { asked, got: items.len() });
    }
    items.into_iter().map(|(_, values)| vector(values, dimension)).collect()
}

fn vector(values: Vec<Option<f32>>, dimension: usize) -> Result<Embedding, Error> {
    // A vector with no direction, as one with an infinite component, comes out as zeros.
    let vector = Embedding::new(values.into_iter().collect::<Option<_>>().ok_or(Error::Values)?);
    match vector.values().len() {
        _ if vector.values().iter().all(|&value| value == 0.0) => Err(Error::Values),
        found if found != dimension => Err(Error::Dimension { set: dimension, found }),
        _ => Ok(vector),
    }
}
