//! A question about the past, made ready for the index.

use crate::language::words::history::COMMAND;
use crate::language::{Term, head};
use crate::rank::QueryPart;
use crate::{Embedder, Embedding};

/// So much of a pasted error or a long prompt is searched for.
const MAX_SIZE: usize = 1_000;

/// What is searched for.
pub struct Question {
    part: QueryPart,
    wants_command: bool,
}

impl Question {
    /// Goes by keywords alone if there is no model, or if it fails. A `known` vector of the
    /// model's spares it the work.
    pub fn new(text: &str, embedder: Option<&dyn Embedder>, known: Option<Embedding>) -> Self {
        let text = head(text, MAX_SIZE);
        let meaning =
            embedder.and_then(|embedder| known.or_else(|| embedder.embed(&[text]).ok()?.pop()));
        let part = QueryPart::new(text, meaning.as_ref(), embedder.map(Embedder::profile));
        Self { part, wants_command: COMMAND.found_in(text) }
    }

    /// Its distinct keywords.
    pub fn terms(&self) -> &[Term] {
        &self.part.keywords.terms
    }

    /// The vector with which passages are compared.
    pub fn direction(&self) -> Option<&Embedding> {
        self.part.direction()
    }

    pub(super) fn weights(&self) -> impl Iterator<Item = f32> {
        self.part.keywords.weights.iter().copied()
    }

    pub(super) fn wants_command(&self) -> bool {
        self.wants_command
    }

    pub(super) fn similarity(&self, cosine: f32) -> f32 {
        self.part.similarity(cosine)
    }
}
