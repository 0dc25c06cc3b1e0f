//! A question about the past, made ready for the index.

use crate::language::{Keywords, Term, head};
use crate::rank::QueryPart;
use crate::{Embedder, Embedding};

/// So much of a pasted error or a long prompt is searched for.
const MAX_SIZE: usize = 1_000;

/// What is searched for.
pub struct Question(QueryPart);

impl Question {
    /// Goes by keywords alone if there is no model, or if it fails.
    pub fn new(text: &str, embedder: Option<&dyn Embedder>) -> Self {
        let text = head(text, MAX_SIZE);
        let meaning = embedder.and_then(|embedder| embedder.embed(&[text]).ok()?.pop());
        Self(QueryPart::new(text, meaning.as_ref(), embedder.map(Embedder::profile)))
    }

    /// Its distinct keywords.
    pub fn terms(&self) -> &[Term] {
        &self.0.keywords.terms
    }

    /// The vector with which passages are compared.
    pub fn direction(&self) -> Option<&Embedding> {
        self.0.direction()
    }

    pub(super) fn keywords(&self) -> &Keywords {
        &self.0.keywords
    }

    pub(super) fn similarity(&self, cosine: f32) -> f32 {
        self.0.similarity(cosine)
    }
}
