//! `mem why`.

use anyhow::Result;
use clap::Args;
use console::style;
use mem_core::{Considered, Hit, Memory, Outcome, Prompt, Search, printable};
use mem_store::{Channel, Given};
use serde::Serialize;

use crate::app::App;
use crate::view::{self, ID, PLAIN, TextTable};

/// How many of the memories that fell short on their score are shown.
const NEAR_MISSES: usize = 5;

/// Explain what a prompt would bring to the model, or what the last session was given
#[derive(Debug, Args)]
pub(super) struct WhyArgs {
    /// A prompt to try; nothing is saved from it
    prompt: Vec<String>,
    /// Print a JSON array of memories, each with `injected` and `why`
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct ExplainedMemory {
    #[serde(flatten)]
    memory: Memory,
    score: Option<f32>,
    injected: bool,
    why: String,
}

impl WhyArgs {
    pub(super) fn run(self, mut app: App) -> Result<()> {
        mention_switches(&app);
        if self.prompt.is_empty() { self.last_session(&app) } else { self.try_prompt(&mut app) }
    }

    fn try_prompt(&self, app: &mut App) -> Result<()> {
        app.prepare_recall();
        let prompt = self.prompt.join(" ");
        let mut asked = Prompt::new(&prompt);
        asked.goes_to_history = matches!(app.home.inquiry(&app.cx, &prompt), Ok(Some(_)));
        if asked.goes_to_history {
            view::notice(
                "The history answers this in place of summaries: see `mem history search`.",
            );
        }
        let selection = app.home.engine.select(&app.cx, &asked)?;
        selection.embed_error.iter().for_each(view::keywords_only);
        let (mut explained, mut misses) = (Vec::new(), 0);
        for one in &selection.considered {
            misses += usize::from(one.outcome == Outcome::BelowThreshold);
            if one.outcome != Outcome::BelowThreshold || misses <= NEAR_MISSES {
                let (memory, why) = (one.memory.clone(), reason(one, selection.threshold));
                let injected = one.outcome.is_injected();
                explained.push(ExplainedMemory { memory, score: one.score, injected, why });
            }
        }
        explained.extend(retired_matches(app, &prompt, selection.threshold)?);
        for one in explained.iter_mut().filter(|one| one.injected && !app.home.config.recall.inject)
        {
            (one.injected, one.why) =
                (false, format!("recall.inject is false; otherwise {}", one.why));
        }
        if self.json {
            return view::json(&explained);
        }
        let (injected, left_out): (Vec<_>, Vec<_>) =
            explained.into_iter().partition(|one| one.injected);
        if injected.is_empty() {
            view::line("Nothing would be injected.")?;
        } else {
            let tokens = selection.injection.tokens;
            section(&format!("Injected in a new session, in at most {tokens} tokens"), &injected)?;
        }
        if !left_out.is_empty() {
            view::line("")?;
            section("Left out", &left_out)?;
        }
        Ok(())
    }

    fn last_session(&self, app: &App) -> Result<()> {
        let given = app.home.state.last_session(&app.place.project.id)?;
        let explained = explain(app, &given);
        match given.first() {
            _ if self.json => view::json(&explained),
            Some(first) => {
                section(&format!("The last session ({}) was given", first.session), &explained)
            }
            None => view::line(
                "No session in this project has been given a memory yet. To try a prompt: mem why \"how do I run the tests?\"",
            ),
        }
    }
}

/// What `session` was given, the latest first.
pub(super) fn this_session(app: &App, session: &str) -> Result<()> {
    mention_switches(app);
    let given = app.home.state.given_to(session)?;
    match &explain(app, given.iter().rev())[..] {
        [] => view::line(
            "This session has been given no memory. Add a prompt to see what that would bring.",
        ),
        explained => section("This session was given, latest first", explained),
    }
}

fn mention_switches(app: &App) {
    if app.place.ignored || app.host.environment.off {
        let cause = if app.place.ignored { "capture.ignore" } else { "MEM_OFF" };
        view::notice(format!("Hooks inject nothing here, because of {cause}."));
    } else if !app.home.config.recall.inject {
        view::notice("Hooks inject nothing, because recall.inject is false.");
    }
}

fn explain<'a>(app: &App, given: impl IntoIterator<Item = &'a Given>) -> Vec<ExplainedMemory> {
    let mut explained = Vec::new();
    for injection in given {
        let how = match injection.channel {
            Channel::Briefing => "in the briefing",
            Channel::Note => "as a note on a tool call",
            Channel::Pause => "as the reason for pausing a tool call",
            _ => "at a prompt",
        };
        let why = format!("{how}, {}", view::memory::time(&app.cx, injection.at));
        for memory in injection.ids.iter().filter_map(|id| app.home.engine.get(id).ok()) {
            let why = why.clone();
            explained.push(ExplainedMemory { memory, score: None, injected: true, why });
        }
    }
    explained
}

fn reason(one: &Considered, threshold: f32) -> String {
    let score = one.score.unwrap_or_default();
    let parts = one.breakdown.iter().flat_map(|breakdown| breakdown.parts());
    let parts: Vec<String> = parts.map(|(name, value)| format!("{name} {value:+.3}")).collect();
    let scored = format!("it scores {score:.3} ({})", parts.join(", "));
    match &one.outcome {
        Outcome::Rejects(option) => format!("the prompt brings up {option}, which it rejects"),
        Outcome::InTopic(topic) => format!("the prompt names its topic, {topic}"),
        Outcome::Resumed => "the prompt asks to go on from the last session".to_owned(),
        Outcome::BelowThreshold => format!("{scored}, under the threshold of {threshold:.2}"),
        Outcome::FarFromBest => format!("{scored}, too far behind the best match"),
        Outcome::PastTopK => format!("{scored}, but recall.top_k others score higher"),
        Outcome::Overridden => "it is global, and a rule of this project overrides it".to_owned(),
        Outcome::Rival => "it may contradict or have changed another of these".to_owned(),
        Outcome::Doubtful => "it is doubtful until you confirm it in `mem review`".to_owned(),
        Outcome::Over => "its end date has come".to_owned(),
        Outcome::NotAsked => "it is a summary, and the prompt does not ask for one".to_owned(),
        Outcome::Obvious => "a glance at the project's files shows as much".to_owned(),
        Outcome::OverBudget => "it does not fit in what is left of recall.max_tokens".to_owned(),
        _ => format!("{scored}, and {threshold:.2} is enough"),
    }
}

/// The retired memories that would otherwise have had a chance.
fn retired_matches(app: &App, prompt: &str, threshold: f32) -> Result<Vec<ExplainedMemory>> {
    let mut search = Search::new(&app.cx, prompt);
    (search.filter.retired, search.threshold) = (true, Some(threshold - 0.05));
    let (engine, mut explained) = (&app.home.engine, Vec::new());
    let hits = engine.recall(&app.cx, &search)?.hits;
    for Hit { memory, score, .. } in hits.into_iter().filter(|hit| !hit.memory.is_active()) {
        let retirement = engine.history(&memory.id)?.into_iter().rfind(|it| it.memory.is_active());
        let cause = retirement.and_then(|past| past.why).map(|why| format!(" ({why})"));
        let why = format!("it is {}{}", memory.status, cause.unwrap_or_default());
        explained.push(ExplainedMemory { memory, score: Some(score), injected: false, why });
    }
    Ok(explained)
}

fn section(title: &str, explained: &[ExplainedMemory]) -> Result<()> {
    view::line(style(printable(title)).bold())?;
    for ExplainedMemory { memory, why, .. } in explained {
        let mut text = TextTable::new(&[ID, PLAIN]).clipped(3);
        text.row([memory.id.as_str(), &view::memory::marked_text(memory)]);
        text.print()?;
        let indent = memory.id.as_str().len();
        view::line(format!("{:indent$}  {}", "", style(printable(why)).dim()))?;
    }
    Ok(())
}
