//! Finding the memories that best answer a query.

use std::collections::HashSet;

use super::Engine;
use crate::language::{Keywords, Period, Tense, is_prose};
use crate::rank::{self, Cutoff, QueryPart, names_subject, query_parts};
use crate::store::{Candidate, Filter, Key, Page, Query};
use crate::{Context, EmbedError, Embedding, Error, Hit, MemoryId, Scopes, Trust};

/// Candidates fetched beyond the limit, since their dates and sessions can bring them to the top.
const SLACK: usize = 64;

/// A request for the best matches, with none of the cutoffs that apply at a prompt.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Search {
    /// Plain text, in any language. Nothing in it is syntax.
    pub query: String,
    /// Which memories may be found.
    pub filter: Filter,
    /// The most to return.
    pub limit: usize,
    /// The lowest score to return; with `None`, only plain noise is left out.
    pub threshold: Option<f32>,
}

impl Search {
    /// The ten best among the active memories in sight.
    pub fn new(cx: &Context, query: impl Into<String>) -> Self {
        Self { query: query.into(), filter: Filter::new(cx.scopes()), limit: 10, threshold: None }
    }
}

/// The answer to a search.
#[derive(Debug)]
#[non_exhaustive]
pub struct Found {
    /// Best first.
    pub hits: Vec<Hit>,
    /// Why keywords alone were used although there is a model.
    pub embed_error: Option<EmbedError>,
    /// The query's vector, if it was embedded whole.
    pub(super) meaning: Option<Embedding>,
}

impl Engine {
    /// The best matches, with none of the cutoffs that apply at a prompt.
    pub fn recall(&self, cx: &Context, search: &Search) -> Result<Found, Error> {
        let (typed, today) = (query_parts(&search.query).join("\n"), cx.date(cx.now));
        let (period, rest) = Period::split_from(&typed, today, Tense::Past).unzip();
        // Many older memories may be closer to the query, so those of a recent period are fetched apart.
        let since = period.filter(|it| it.is_recent(today)).and_then(|it| cx.times_of(&it));
        let since = since.map(|times| times.start);
        let recent =
            (since > search.filter.since).then(|| Filter { since, ..search.filter.clone() });
        let filters: Vec<Filter> = recent.into_iter().chain([search.filter.clone()]).collect();
        let pool = search.limit.saturating_add(SLACK);
        let mut found = self.rank(cx, &search.query, &filters, pool, |_| None)?;

        let overridden = match search.filter.retired {
            true => HashSet::new(),
            false => self.overridden(&search.filter.scopes)?,
        };
        let holds = |hit: &Hit| {
            !overridden.contains(&hit.memory.id)
                && (search.filter.retired || !hit.memory.is_over(cx.now))
        };
        found.hits.retain(holds);
        rank::rerank(&mut found.hits, period.as_ref(), cx);
        if let Some(period) = period.filter(|_| !names_subject(&rest.unwrap_or_default(), &[])) {
            found.hits = self.all_from(cx, &period, search, found.hits)?;
            found.hits.retain(holds);
        }
        found.hits.retain(|hit| match search.threshold {
            Some(least) => hit.score.max(0.0) >= least,
            None => !Cutoff::is_noise(self.profile(), hit),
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

    /// The answer to a query that is only a period: its memories, newest first, and those of the
    /// `ranked` that have the query's words.
    fn all_from(
        &self,
        cx: &Context,
        period: &Period,
        search: &Search,
        mut ranked: Vec<Hit>,
    ) -> Result<Vec<Hit>, Error> {
        let Some(times) = cx.times_of(period) else { return Ok(ranked) };
        let mut filter = search.filter.clone();
        filter.since = filter.since.max(Some(times.start));
        filter.before = Some(filter.before.map_or(times.end, |before| before.min(times.end)));
        let dated = self.store.list(&filter, Page::first(search.limit.saturating_add(SLACK)))?;

        let words = Keywords::of(&search.query);
        ranked.retain(|hit| words.are_all_in(&hit.memory.body()));
        // "Friday" is more often what a memory is about than when it was said.
        let scores = ranked.iter().map(|hit| hit.score);
        let score = match period.recurs() {
            true => scores.map(|score| score.next_down()).fold(1.0, f32::min),
            false => scores.map(|score| score.next_up()).fold(1.0, f32::max),
        };
        ranked.extend(dated.into_iter().map(|memory| Hit::dated(memory, score)));
        Ok(distinct(ranked))
    }

    /// The store's best matches for `keywords` and, with a model, for `vector`.
    pub(super) fn candidates(
        &self,
        keywords: &Keywords,
        vector: Option<&Embedding>,
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<Candidate>, Error> {
        let meaning = self.profile().map(|profile| profile.name()).zip(vector);
        Ok(self.store.candidates(&Query { meaning, ..Query::new(keywords, filter, limit) })?)
    }

    /// The best `pool` under each filter, each scored by the part of the query that suits it best,
    /// with what `boost` says of that part.
    pub(super) fn rank(
        &self,
        cx: &Context,
        query: &str,
        filters: &[Filter],
        pool: usize,
        boost: fn(&QueryPart) -> Option<f32>,
    ) -> Result<Found, Error> {
        // A cut could leave half of a secret, or of a private span, that is no longer recognised.
        let is_remote = self.vectorizer.embedder().is_some_and(|embedder| embedder.is_remote());
        let query = if is_remote { self.redactor.redact(query) } else { query.into() };
        let parts = query_parts(&query);
        let (mut meanings, embed_error) =
            match self.vectorizer.embedder().map(|embedder| embedder.embed(&parts)) {
                Some(Err(error)) => (Vec::new(), Some(error)),
                embedded => (embedded.and_then(Result::ok).unwrap_or_default(), None),
            };
        let mut hits = Vec::new();
        for (at, text) in parts.iter().enumerate() {
            let mut part = QueryPart::new(text, meanings.get(at), self.profile());
            part.is_pasted = parts.len() > 1 && !text.lines().any(is_prose);
            let boost = boost(&part);
            for filter in filters {
                for found in self.candidates(&part.keywords, part.direction(), filter, pool)? {
                    let Candidate { memory, cosine, lexical } = found;
                    hits.push(Hit::new(memory, cosine, lexical, &part, boost, cx.now));
                }
            }
        }
        Ok(Found {
            hits: distinct(hits),
            embed_error,
            meaning: meanings.pop().filter(|_| parts.len() == 1),
        })
    }

    /// The global memories that give way to a project's own. Across all projects, none does.
    pub(super) fn overridden(&self, scopes: &Scopes) -> Result<HashSet<MemoryId>, Error> {
        if *scopes == Scopes::All {
            return Ok(HashSet::new());
        }
        let mut overriding = self.store.lookup(scopes, &[Key::overriding()], usize::MAX)?;
        overriding.retain(|memory| !memory.scope.is_global() && memory.trust != Trust::Doubtful);
        Ok(overriding.into_iter().flat_map(|memory| memory.overrides).collect())
    }
}

/// Best first, and each memory with its best score.
fn distinct(mut hits: Vec<Hit>) -> Vec<Hit> {
    rank::sort(&mut hits);
    let mut seen = HashSet::new();
    hits.retain(|hit| seen.insert(hit.memory.id.clone()));
    hits
}

#[cfg(test)]
mod tests;
