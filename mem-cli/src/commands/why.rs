//! `mem why`.

use anyhow::Result;
use clap::Args;
use console::{Style, style};
use mem_core::{Considered, Memory, Outcome, Prompt, printable};
use mem_store::Channel;
use serde::Serialize;

use crate::app::App;
use crate::view::{self, Table};

/// How many of the memories that fell short on their score are shown.
const NEAR_MISSES: usize = 5;

/// Explain what a prompt would bring to the model, or what the last session was given
#[derive(Debug, Args)]
pub(crate) struct Why {
    /// A prompt to try; nothing is saved from it
    prompt: Vec<String>,
    /// Print a JSON array of memories, each with `injected` and `why`
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Explained {
    #[serde(flatten)]
    memory: Memory,
    score: Option<f32>,
    injected: bool,
    why: String,
}

impl Why {
    pub(crate) fn run(self, mut app: App) -> Result<()> {
        if app.place.ignored || app.host.environment.off {
            view::notice(format!(
                "Hooks inject nothing here, because of {}.",
                if app.place.ignored { "capture.ignore" } else { "MEM_OFF" }
            ));
        }
        if self.prompt.is_empty() { self.last_session(&app) } else { self.try_prompt(&mut app) }
    }

    fn try_prompt(&self, app: &mut App) -> Result<()> {
        app.prepare_recall();
        let prompt = self.prompt.join(" ");
        let selection = app.home.engine.select(&app.cx, &Prompt::new(&prompt))?;
        selection
            .embed_error
            .as_ref()
            .inspect(|cause| view::notice(format!("Matching by keywords only: {cause}")));
        let (mut explained, mut misses) = (Vec::new(), 0);
        for one in &selection.considered {
            misses += usize::from(one.outcome == Outcome::BelowThreshold);
            if one.outcome != Outcome::BelowThreshold || misses <= NEAR_MISSES {
                let why = reason(one, selection.threshold);
                explained.push(Explained {
                    memory: one.memory.clone(),
                    score: one.score,
                    injected: one.outcome.is_injected(),
                    why,
                });
            }
        }
        explained.extend(retired_matches(app, &prompt, selection.threshold)?);
        if self.json {
            return view::json(&explained);
        }
        let (injected, left_out): (Vec<_>, Vec<_>) = explained.iter().partition(|one| one.injected);
        if injected.is_empty() {
            view::line("Nothing would be injected.")?;
        } else {
            section(
                &format!(
                    "Injected in a new session, in at most {} tokens",
                    selection.injection.tokens
                ),
                &injected,
            )?;
        }
        if !left_out.is_empty() {
            view::line("")?;
            section("Left out", &left_out)?;
        }
        Ok(())
    }

    fn last_session(&self, app: &App) -> Result<()> {
        let given = app.home.state.last_session(&app.place.project.id)?;
        let mut explained = Vec::new();
        for injection in &given {
            let how = match injection.channel {
                Channel::Briefing => "in the briefing",
                Channel::Note => "as a note on a tool call",
                Channel::Pause => "as the reason for pausing a tool call",
                _ => "at a prompt",
            };
            let why = format!(
                "{how}, {}",
                app.cx.zone.to_datetime(injection.at).strftime("%Y-%m-%d %H:%M")
            );
            let kept = injection.ids.iter().filter_map(|id| app.home.engine.find(id.as_str()).ok());
            explained.extend(kept.map(|memory| Explained {
                memory,
                score: None,
                injected: true,
                why: why.clone(),
            }));
        }
        match given.first() {
            _ if self.json => view::json(&explained),
            Some(first) => section(
                &format!("The last session ({}) was given", first.session),
                &explained.iter().collect::<Vec<_>>(),
            ),
            None => Ok(view::line(
                "No session in this project has been given a memory yet. To try a prompt: mem why \"how do I run the tests?\"",
            )?),
        }
    }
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
        Outcome::NotAsked => {
            "it is a summary, and the prompt does not ask about the past".to_owned()
        }
        Outcome::OverBudget => "it does not fit in what is left of recall.max_tokens".to_owned(),
        _ => format!("{scored}, and {threshold:.2} is enough"),
    }
}

/// The retired memories that would otherwise have had a chance.
fn retired_matches(app: &App, prompt: &str, threshold: f32) -> Result<Vec<Explained>> {
    let mut search = mem_core::Search::new(&app.cx, prompt);
    (search.filter.retired, search.threshold) = (true, Some(threshold - 0.05));
    let mut explained = Vec::new();
    for hit in app
        .home
        .engine
        .recall(&app.cx, &search)?
        .hits
        .into_iter()
        .filter(|hit| !hit.memory.is_active())
    {
        let cause = app
            .home
            .engine
            .history(&hit.memory.id)?
            .into_iter()
            .rfind(|past| past.memory.is_active())
            .and_then(|past| past.why);
        let why = format!(
            "it is {}{}",
            hit.memory.status,
            cause.map(|cause| format!(" ({cause})")).unwrap_or_default()
        );
        explained.push(Explained {
            memory: hit.memory,
            score: Some(hit.score),
            injected: false,
            why,
        });
    }
    Ok(explained)
}

fn section(title: &str, explained: &[&Explained]) -> Result<()> {
    view::line(style(printable(title)).bold())?;
    for one in explained {
        let marks: String =
            view::memory::marks(&one.memory).iter().map(|mark| format!("[{mark}] ")).collect();
        let mut text = Table::new(vec![Style::new().cyan(), Style::new()]).clipped(3);
        text.row([one.memory.id.as_str(), &format!("{marks}{}", one.memory.text)]);
        text.print()?;
        view::line(format!(
            "{}  {}",
            " ".repeat(one.memory.id.as_str().len()),
            style(printable(&one.why)).dim()
        ))?;
    }
    Ok(())
}
