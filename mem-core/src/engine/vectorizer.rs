//! The engine's embedding model, which it may lack: a memory's vectors, and how alike two texts are.

use crate::language::{Keywords, passages};
use crate::store::Vectors;
use crate::{EmbedError, Embedder, Memory, Profile, SessionSummary};

/// How much of a memory's own vector goes into that of each hint. A hint alone is a few words, which
/// any prompt of the same shape resembles.
const TEXT_IN_HINT: f32 = 1.5;
/// The share of the shorter text's keywords that two texts on one subject have in common.
const SHARED_KEYWORDS: f32 = 0.33;
/// From this cosine, they are on one subject in whatever words or language. Together the two pass
/// 94% of real quotes with their own memory, and 4% with another session's in the same project.
const SUBJECT_COSINE: f32 = 0.72;

#[derive(Default)]
pub(super) struct Vectorizer(Option<Box<dyn Embedder>>);

impl Vectorizer {
    pub(super) fn new(embedder: impl Embedder + 'static) -> Self {
        Self(Some(Box::new(embedder)))
    }

    pub(super) fn embedder(&self) -> Option<&dyn Embedder> {
        self.0.as_deref()
    }

    /// Whether cosines mean what the thresholds assume.
    pub(super) fn is_tuned(&self) -> bool {
        self.embedder().map(Embedder::profile).is_some_and(Profile::is_tuned)
    }

    /// A memory's vectors. Without them it is still saved, and `Engine::embed_missing` adds them later.
    pub(super) fn vectors(&self, memory: &Memory) -> Option<Vectors> {
        self.vectors_of_all([memory]).ok()?.pop()?
    }

    /// The vectors of each memory, or `None` for each if there is no model.
    pub(super) fn vectors_of_all<'a>(
        &self,
        memories: impl IntoIterator<Item = &'a Memory>,
    ) -> Result<Vec<Option<Vectors>>, EmbedError> {
        let body = |one: &Memory| {
            SessionSummary::of(one).and_then(|it| it.gist()).unwrap_or_else(|| one.body())
        };
        let bodies: Vec<_> = memories.into_iter().map(|one| (body(one), &one.when)).collect();
        let Some(embedder) = self.embedder().filter(|_| !bodies.is_empty()) else {
            return Ok(vec![None; bodies.len()]);
        };
        let cut = Vec::from_iter(bodies.iter().map(|(body, hints)| {
            Vec::from_iter(passages(body).into_iter().chain(hints.iter().map(String::as_str)))
        }));
        let (texts, profile) = (cut.concat(), embedder.profile());
        let embeddings = embedder.embed(&texts)?;
        if embeddings.len() != texts.len()
            || embeddings.iter().any(|one| one.values().len() != profile.dimension())
        {
            let (name, count, dimension) = (profile.name(), texts.len(), profile.dimension());
            return Err(EmbedError::new(format!(
                "{name} did not answer with {count} vectors of {dimension} numbers"
            )));
        }
        let mut embeddings = embeddings.into_iter();
        let vectors = cut.iter().zip(&bodies).map(|(texts, (_, hints))| {
            let mut passages = Vec::from_iter(embeddings.by_ref().take(texts.len()));
            let (own, hinted) = passages.split_at_mut(texts.len() - hints.len());
            hinted.iter_mut().for_each(|hint| *hint = hint.plus(&own[0], TEXT_IN_HINT));
            Some(Vectors { model: profile.name().to_owned(), passages })
        });
        Ok(vectors.collect())
    }

    pub(super) fn share_subject(&self, one: &str, other: &str) -> bool {
        Keywords::of(one).overlap(&Keywords::of(other)) >= SHARED_KEYWORDS
            || self.mean_alike(one, other)
    }

    /// Whether they have so much as one keyword in common, or else mean alike.
    pub(super) fn are_related(&self, one: &str, other: &str) -> bool {
        Keywords::of(one).overlap(&Keywords::of(other)) > 0.0 || self.mean_alike(one, other)
    }

    fn mean_alike(&self, one: &str, other: &str) -> bool {
        let embedder = self.embedder().filter(|_| self.is_tuned());
        let meanings = embedder.and_then(|embedder| embedder.embed(&[one, other]).ok());
        matches!(meanings.as_deref(), Some([one, other]) if one.cosine(other) >= SUBJECT_COSINE)
    }
}
