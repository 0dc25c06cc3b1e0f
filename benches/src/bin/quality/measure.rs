//! Runs a set's queries as searches and as prompts, and averages the marks.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use mem_core::{Context, Engine, ImportOptions, Memory, Project, Prompt, Search, Timestamp};

use crate::set::Set;

pub(crate) type Figures = BTreeMap<String, Mean>;

/// A figure's name, and one observation of it from 0 to 1.
type Mark = (&'static str, f64);

/// The figures that are also given for each category of query.
const BY_CATEGORY: [&str; 3] = ["search hit@5", "inject hit", "inject false"];

#[derive(Debug, Default)]
pub(crate) struct Mean {
    sum: f64,
    pub(crate) count: u32,
}

impl Mean {
    pub(crate) fn percent(&self) -> f64 {
        100.0 * self.sum / f64::from(self.count)
    }
}

/// Texts stand for memories, since an import keeps only one of two that are the same.
struct Wanted<'a>(HashSet<&'a str>);

impl Wanted<'_> {
    fn has(&self, memory: &Memory) -> bool {
        self.0.contains(memory.text.trim())
    }
}

pub(crate) fn run(engine: &mut Engine, set: &Set, now: Timestamp) -> Result<Figures> {
    let records = set.memories.iter().map(|memory| {
        let mut record = memory.record.clone();
        record.scope = record.project.is_none().then(|| "global".to_owned());
        record
    });
    engine.import(&Context::new(None, now), records.collect(), ImportOptions::default(), |_| ())?;

    let texts: HashMap<&String, &str> =
        set.memories.iter().map(|memory| (&memory.key, memory.record.text.trim())).collect();
    let mut figures = Figures::new();
    for query in &set.queries {
        let cx = Context::new(Some(Project::named(&query.project)), now);
        let wanted = Wanted(query.relevant.iter().map(|key| texts[key]).collect());
        let mut marks = search(engine, &cx, &query.query, &wanted)?;
        marks.extend(inject(engine, &cx, &query.query, &wanted)?);
        for (name, value) in marks {
            let part = BY_CATEGORY.contains(&name).then(|| format!("{name}: {}", query.category));
            for name in part.into_iter().chain([name.to_owned()]) {
                let mean = figures.entry(name).or_default();
                mean.sum += value;
                mean.count += 1;
            }
        }
    }
    Ok(figures)
}

fn search(engine: &Engine, cx: &Context, query: &str, wanted: &Wanted<'_>) -> Result<Vec<Mark>> {
    if wanted.0.is_empty() {
        return Ok(Vec::new());
    }
    let mut search = Search::new(cx, query);
    (search.limit, search.threshold) = (10, Some(0.0));
    let hits = engine.recall(cx, &search)?.hits;
    let ranks: Vec<u32> =
        (1..).zip(&hits).filter(|(_, hit)| wanted.has(&hit.memory)).map(|(rank, _)| rank).collect();
    let in_five = ranks.iter().filter(|&&rank| rank <= 5).count();
    Ok(vec![
        ("search hit@5", f64::from(in_five > 0)),
        ("search recall@5", in_five as f64 / wanted.0.len() as f64),
        ("search recall@10", ranks.len() as f64 / wanted.0.len() as f64),
        ("search mrr@10", ranks.first().map_or(0.0, |&rank| 1.0 / f64::from(rank))),
    ])
}

fn inject(engine: &Engine, cx: &Context, prompt: &str, wanted: &Wanted<'_>) -> Result<Vec<Mark>> {
    let mut shown = engine.select(cx, &Prompt::new(prompt))?.considered;
    shown.retain(|one| one.outcome.is_injected());
    if wanted.0.is_empty() {
        return Ok(vec![("inject false", f64::from(!shown.is_empty()))]);
    }
    let right = shown.iter().filter(|one| wanted.has(&one.memory)).count();
    let mut marks = vec![("inject hit", f64::from(right > 0))];
    if !shown.is_empty() {
        marks.push(("inject precision", right as f64 / shown.len() as f64));
    }
    Ok(marks)
}
