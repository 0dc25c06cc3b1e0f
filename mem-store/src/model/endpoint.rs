//! An embedding model behind an OpenAI-compatible `/v1/embeddings`, as Ollama and llama.cpp serve it.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use mem_core::{EmbedError, Embedder, Embedding, Profile, Redactor};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::http::Failure;
use crate::pace::Pace;
use crate::{Environment, config, http};

/// Texts in one request, until the server refuses so many.
const BATCH: usize = 32;
/// For one request with its retries. It leaves a server the time to load its model.
const TIMEOUT: Duration = Duration::from_secs(30);
/// A failed endpoint is left alone for this many times as long as the failure took. One that hangs
/// then costs one wait, and one that refuses at once is used again as soon as it is back.
const BACKOFF: u32 = 10;
/// The longest that it is left alone because it asked to be.
const LONGEST_REST: Duration = Duration::from_secs(600);
/// Sent in place of a blank text, for which servers refuse the whole request.
const BLANK: &str = ".";

pub(crate) struct EndpointEmbedder {
    url: String,
    model: String,
    key: Option<String>,
    profile: Profile,
    redactor: Redactor,
    /// The most texts that the server is thought to take at once.
    batch: Cell<usize>,
    /// How much longer a hook may wait, over all of its calls.
    budget: Cell<Option<Duration>>,
    /// The last failure, and until when it is the answer to every call.
    outage: RefCell<Option<(Error, Instant)>>,
}

/// It quotes neither the address, which may hold a password, nor any text.
#[derive(Debug, Clone, thiserror::Error)]
enum Error {
    #[error("cannot embed: {0}")]
    Http(#[from] Failure),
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
            batch: Cell::new(BATCH),
            budget: Cell::new((pace == Pace::Hurried).then(|| environment.hook_deadline / 2)),
            outage: RefCell::default(),
        })
    }

    /// Halves the batch for as long as the server refuses it.
    fn embed_all(&self, mut texts: &[&str]) -> Result<Vec<Embedding>, Error> {
        let (mut embeddings, mut size) = (Vec::with_capacity(texts.len()), self.batch.get());
        while !texts.is_empty() {
            let (batch, rest) = texts.split_at(size.min(texts.len()));
            match self.embed_batch(batch) {
                Err(Error::Http(Failure::Refused(refusal)))
                    if refusal.may_be_for_size() && batch.len() > 1 =>
                {
                    size = batch.len().div_ceil(2);
                }
                vectors => {
                    embeddings.extend(vectors?);
                    texts = rest;
                }
            }
        }
        // After a failure it is not kept, as the size may not have been the cause.
        self.batch.set(size);
        Ok(embeddings)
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
            let rest = match error {
                // This request was at fault, and a smaller one or another may do.
                Error::Http(Failure::Refused(refusal)) if refusal.may_be_for_size() => {
                    Duration::ZERO
                }
                Error::Http(Failure::Refused(refusal)) if !refusal.retry_after.is_zero() => {
                    refusal.retry_after.min(LONGEST_REST)
                }
                _ => started.elapsed() * (BACKOFF - 1),
            };
            self.outage.replace(Some((error.clone(), Instant::now() + rest)));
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
        match http::post(&self.url, self.key.as_deref(), &body, budget.unwrap_or(TIMEOUT)) {
            Err(Failure::Unanswered(http::Error::Timeout)) if budget.is_some() => Err(Error::Slow),
            response => Ok(response?),
        }
    }
}

impl Embedder for EndpointEmbedder {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, EmbedError> {
        self.embed_all(texts).map_err(EmbedError::new)
    }

    fn is_remote(&self) -> bool {
        true
    }
}

/// The vectors for `asked` texts, in the order of those texts.
fn read(response: Value, asked: usize, dimension: usize) -> Result<Vec<Embedding>, Error> {
    let Response { mut data } = serde_json::from_value(response).map_err(|_| Error::Shape)?;
    // Some servers leave out an index of 0, and some give no other and answer in order.
    let index = |item: &IndexedVector| item.index.unwrap_or(0);
    data.sort_by_key(index);
    let is_unnumbered = data.len() == asked && data.iter().all(|item| index(item) == 0);
    if !is_unnumbered && !data.iter().map(index).eq(0..asked) {
        return Err(Error::Count { asked, got: data.len() });
    }
    data.into_iter().map(|item| vector(item.embedding, dimension)).collect()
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
