//! Finding the memories that best answer a query.

use std::collections::HashSet;

use super::Engine;
use crate::rank::{self, Gate};
use crate::store::{Candidate, Filter, Key, Query, Term, Terms};
use crate::text::query_parts;
use crate::{Context, EmbedError, Embedding, Error, Hit, MemoryId, Scopes, Search};

/// Candidates fetched beyond the limit, since the final score can reorder close ones.
const SLACK: usize = 16;

/// The answer to a search.
#[derive(Debug)]
#[non_exhaustive]
pub struct Found {
    /// Best first.
    pub hits: Vec<Hit>,
    /// Why keywords alone were used although there is a model.
    pub embed_error: Option<EmbedError>,
}

impl Engine {
    /// The best matches, with no injection gate.
    pub fn recall(&self, cx: &Context, search: &Search) -> Result<Found, Error> {
        let mut found = self.rank(cx, &search.query, &search.filter, search.limit)?;
        let overridden = if search.filter.retired {
            HashSet::new()
        } else {
            self.overridden(&search.filter.scopes)?
        };
        found.hits.retain(|hit| {
            let passes = search.threshold.map_or_else(
                || !Gate::is_noise(self.profile(), hit),
                |least| hit.score.max(0.0) >= least,
            );
            passes && !overridden.contains(&hit.memory.id)
        });
        if let Some(summary) = self.resumed(cx, &search.query)?
            && search.filter.matches(&summary)
        {
            found.hits.retain(|hit| hit.memory.id != summary.id);
            let score = found.hits.first().map_or(1.0, |best| best.score.max(1.0));
            found.hits.insert(0, Hit { memory: summary, score, cosine: None, lexical: 0.0 });
        }
        found.hits.truncate(search.limit);
        Ok(found)
    }

    /// At least the best `limit`, each scored by the part of the query that suits it best.
    pub(super) fn rank(
        &self,
        cx: &Context,
        query: &str,
        filter: &Filter,
        limit: usize,
    ) -> Result<Found, Error> {
        // A cut could leave half of a secret, or of a private span, that is no longer recognised.
        let is_remote = self.embedder.as_ref().is_some_and(|embedder| embedder.is_remote());
        let query = if is_remote { self.redactor.redact(query) } else { query.into() };
        let parts = query_parts(&query);
        let (meanings, embed_error) =
            match self.embedder.as_ref().map(|embedder| embedder.embed(&parts)) {
                Some(Err(error)) => (Vec::new(), Some(error)),
                embedded => (embedded.and_then(Result::ok).unwrap_or_default(), None),
            };
        let mut hits = Vec::new();
        for (at, part) in parts.iter().enumerate().filter(|(_, part)| !part.is_empty()) {
            let candidates =
                self.candidates(part, meanings.get(at), filter, limit.saturating_add(SLACK))?;
            hits.extend(candidates.into_iter().map(|candidate| Hit::new(candidate, cx.now)));
        }
        rank::sort(&mut hits);
        let mut seen = HashSet::new();
        hits.retain(|hit| seen.insert(hit.memory.id.clone()));
        Ok(Found { hits, embed_error })
    }

    pub(super) fn candidates(
        &self,
        text: &str,
        meaning: Option<&Embedding>,
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<Candidate>, Error> {
        let terms: Vec<Term> = Terms::of(text).iter().map(|(term, _)| term).collect();
        let meaning = self.profile().map(|profile| profile.name()).zip(meaning);
        Ok(self.store.candidates(&Query { terms: &terms, meaning, filter, limit })?)
    }

    /// The global memories that give way to a project's own. Across all projects, none does.
    pub(super) fn overridden(&self, scopes: &Scopes) -> Result<HashSet<MemoryId>, Error> {
        if *scopes == Scopes::All {
            return Ok(HashSet::new());
        }
        let overriding = self.store.lookup(scopes, &[Key::overriding()], usize::MAX)?;
        Ok(overriding
            .into_iter()
            .filter(|memory| !memory.scope.is_global())
            .flat_map(|memory| memory.overrides)
            .collect())
    }
}
