//! Finding the memories that best answer a query.

use std::collections::HashSet;

use super::Engine;
use crate::rank::{self, Ask, Gate, Period};
use crate::store::{Candidate, Filter, Key, Query};
use crate::text::{Keywords, is_typed, query_parts};
use crate::{Context, EmbedError, Embedding, Error, Hit, MemoryId, Scopes, Search, Trust};

/// Candidates fetched beyond the limit, since their dates and sessions can bring them to the top.
const SLACK: usize = 64;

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
        let period = Period::named_in(&query_parts(&search.query).join("\n"), cx.date(cx.now));
        // "What did we do last week?" resembles no memory, so those of a recent period are fetched apart.
        let since = period.as_ref().and_then(|period| period.recent_start(cx));
        let recent =
            (since > search.filter.since).then(|| Filter { since, ..search.filter.clone() });
        let filters: Vec<Filter> = recent.into_iter().chain([search.filter.clone()]).collect();
        let pool = search.limit.saturating_add(SLACK);
        let mut found = self.rank(cx, &search.query, &filters, pool, |_| None)?;

        let overridden = if search.filter.retired {
            HashSet::new()
        } else {
            self.overridden(&search.filter.scopes)?
        };
        found.hits.retain(|hit| !overridden.contains(&hit.memory.id));
        rank::weigh_circumstances(&mut found.hits, period.as_ref(), cx);
        found.hits.retain(|hit| match search.threshold {
            Some(least) => hit.score.max(0.0) >= least,
            None => !Gate::is_noise(self.profile(), hit),
        });
        if let Some(summary) = self.resumed(cx, &search.query)?
            && search.filter.matches(&summary)
        {
            found.hits.retain(|hit| hit.memory.id != summary.id);
            let score = found.hits.first().map_or(1.0, |best| best.score.max(1.0));
            found.hits.insert(0, Hit::resumed(summary, score));
        }
        found.hits.truncate(search.limit);
        Ok(found)
    }

    /// The best `pool` under each filter, each scored by the part of the query that suits it best,
    /// with what `need` says of that part.
    pub(super) fn rank(
        &self,
        cx: &Context,
        query: &str,
        filters: &[Filter],
        pool: usize,
        need: fn(&Ask) -> Option<f32>,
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
        for (at, part) in parts.iter().enumerate() {
            let mut ask = Ask::new(part, meanings.get(at), self.profile());
            ask.is_pasted = parts.len() > 1 && !part.lines().any(is_typed);
            let need = need(&ask);
            for filter in filters {
                let candidates = self.fetch(&ask.keywords, ask.direction(), filter, pool)?;
                hits.extend(candidates.into_iter().map(|one| Hit::new(one, &ask, need, cx.now)));
            }
        }
        rank::sort(&mut hits);
        let mut seen = HashSet::new();
        hits.retain(|hit| seen.insert(hit.memory.id.clone()));
        Ok(Found { hits, embed_error })
    }

    /// The memories closest to `text`, with their plain cosines to `meaning`.
    pub(super) fn candidates(
        &self,
        text: &str,
        meaning: Option<&Embedding>,
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<Candidate>, Error> {
        self.fetch(&Keywords::of(text), meaning, filter, limit)
    }

    fn fetch(
        &self,
        Keywords { terms, weights }: &Keywords,
        vector: Option<&Embedding>,
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<Candidate>, Error> {
        let meaning = self.profile().map(|profile| profile.name()).zip(vector);
        Ok(self.store.candidates(&Query { terms, weights, meaning, filter, limit })?)
    }

    /// The global memories that give way to a project's own. Across all projects, none does.
    pub(super) fn overridden(&self, scopes: &Scopes) -> Result<HashSet<MemoryId>, Error> {
        if *scopes == Scopes::All {
            return Ok(HashSet::new());
        }
        let overriding = self.store.lookup(scopes, &[Key::overriding()], usize::MAX)?;
        Ok(overriding
            .into_iter()
            .filter(|memory| !memory.scope.is_global() && memory.trust != Trust::Doubtful)
            .flat_map(|memory| memory.overrides)
            .collect())
    }
}
