//! `mem review`.

use anyhow::{Context as _, Result, bail, ensure};
use clap::Args;
use console::{Key, Term, style};
use mem_core::{Concern, Memory, Problem, Resolution};
use serde_json::json;

use crate::app::{App, ids};
use crate::concern::{self, Choice, ReviewAction};
use crate::view::memory::MemoryDetails;
use crate::{editor, view};

/// How many concerns a session shows at a time.
const IN_SESSION: usize = 5;

/// Settle conflicts, and keep or drop doubtful and stale memories, one key each
#[derive(Debug, Args)]
pub(super) struct ReviewArgs {
    /// Every project, not only this one and the global scope
    #[arg(long)]
    all_projects: bool,
    /// Print a JSON array of {problem, ids}, and settle nothing
    #[arg(long)]
    json: bool,
    /// Accept all that teammates have shared, or all by one author
    #[arg(long, value_name = "AUTHOR", conflicts_with = "json")]
    accept: Option<Option<String>>,
}

impl ReviewArgs {
    pub(super) fn run(self, mut app: App) -> Result<()> {
        let concerns = concern::pending(&app, self.all_projects)?;
        if let Some(author) = &self.accept {
            return accept(&mut app, concerns, author.as_deref());
        }
        if self.json {
            let object = |it: &Concern| json!({ "problem": it.problem, "ids": ids(&it.memories) });
            return view::json(&Vec::from_iter(concerns.iter().map(object)));
        }
        if concerns.is_empty() {
            return view::line("Nothing needs review.");
        }
        for (index, listed) in concerns.iter().enumerate() {
            // An earlier answer may have changed or retired one of its memories.
            let Some(concern) = concern::refreshed(&app, listed) else { continue };
            show(&app, &concern, index, concerns.len())?;
            if view::is_interactive() && !ask(&mut app, &concern)? {
                break;
            }
            view::line("")?;
        }
        if !view::is_interactive() {
            view::notice("Run `mem review` in a terminal to settle these.");
        }
        Ok(())
    }
}

fn show(app: &App, concern: &Concern, index: usize, total: usize) -> Result<()> {
    let position = style(format!("{}/{total}", index + 1)).dim();
    view::line(format!("{position} {}", style(concern::question(concern.problem)).bold()))?;
    let labels: &[&str] = if concern.memories.len() > 1 { &["new", "old"] } else { &[""] };
    view::memory::labelled_list(&app.cx, labels.iter().zip(&concern.memories))?;
    // A teammate's memory or a model's may reject, protect or forbid more than its text says.
    let says_more = |first: &&Memory| {
        first.is_unaccepted() || (first.is_unconfirmed() && !first.forbids.is_empty())
    };
    let theirs = concern.memories.first().filter(says_more);
    theirs.map_or(Ok(()), |theirs| MemoryDetails::of(theirs).print(&app.cx, 2))
}

/// The review in a session, which has no keys: it carries out an `answer` such as `keep ID`, and
/// lists what is left.
pub(super) fn by_words(mut app: App, prefix: &str, answer: &str) -> Result<()> {
    let command = format!("{prefix}review");
    if let [word, given @ ..] = &Vec::from_iter(answer.split_whitespace())[..] {
        let is_meant = |concern: &Concern| {
            (1..=concern.memories.len()).contains(&given.len())
                && concern.memories.iter().zip(given).all(|(it, id)| it.id.as_str().starts_with(id))
        };
        let meant = Vec::from_iter(concern::pending(&app, false)?.into_iter().filter(is_meant));
        let [concern] = &meant[..] else {
            bail!("that names no single question; {command} lists them, each with its answers")
        };
        let (_, choice) = worded_choices(concern)
            .find(|(known, _)| known == word)
            .with_context(|| format!("`{word}` is no answer to that; {command} lists them"))?;
        concern::settle(&mut app, concern, choice.action, "")?;
        view::memory::outcome(&format!("✓ {}", choice.label), &concern.memories[0])?;
    }
    let concerns = concern::pending(&app, false)?;
    for (index, concern) in concerns.iter().enumerate().take(IN_SESSION) {
        if index > 0 || !answer.is_empty() {
            view::line("")?;
        }
        show(&app, concern, index, concerns.len())?;
        let ids = Vec::from_iter(concern.memories.iter().map(|it| it.id.as_str())).join(" ");
        for (word, Choice { label, .. }) in worded_choices(concern) {
            let gloss = if label == word { String::new() } else { format!("  ({label})") };
            view::line(format!("  {command} {word} {ids}{gloss}"))?;
        }
    }
    if concerns.is_empty() { view::line("Nothing needs review.") } else { Ok(()) }
}

/// The choices that need no editor and no second question, each after its word.
fn worded_choices(concern: &Concern) -> impl Iterator<Item = (&'static str, Choice)> {
    concern::choices(concern).into_iter().filter_map(|choice| match choice.action {
        ReviewAction::Resolve(Resolution::Keep) => Some(("keep", choice)),
        ReviewAction::Resolve(Resolution::Merge) => Some(("merge", choice)),
        ReviewAction::Resolve(Resolution::Archive) => Some(("archive", choice)),
        ReviewAction::Pin => Some(("pin", choice)),
        _ => None,
    })
}

/// A pair is left for the review, as accepting one of the two does not say which holds.
fn accept(app: &mut App, concerns: Vec<Concern>, author: Option<&str>) -> Result<()> {
    let (shared, others): (Vec<_>, Vec<_>) =
        concerns.into_iter().partition(|concern| concern.problem == Problem::Shared);
    if others.iter().any(concern::has_unaccepted) {
        view::notice("A teammate's memory clashes with another; settle that in `mem review`.");
    }
    let mut memories: Vec<_> = shared.into_iter().flat_map(|concern| concern.memories).collect();
    memories.retain(|memory| author.is_none() || memory.author.as_deref() == author);
    if memories.is_empty() {
        let by = author.map(|author| format!(" by {author}")).unwrap_or_default();
        return view::line(format!("Nothing{by} waits to be accepted."));
    }
    for memory in &memories {
        let text = format!("{} (by {})", memory.text, memory.author.as_deref().unwrap_or_default());
        MemoryDetails::of(memory).print_under(&app.cx, &memory.id, &text)?;
    }
    let question = format!("Accept {}?", view::count(memories.len(), "memory"));
    ensure!(
        !view::is_interactive() || view::confirm(&question)?,
        "nothing was accepted; `mem review` goes through them one by one"
    );
    let accepted = app.home.engine.accept(&app.cx, &memories)?;
    view::line(format!("Accepted {}.", view::count(accepted, "memory")))
}

/// Carries out the person's answer, and returns whether to go on.
fn ask(app: &mut App, concern: &Concern) -> Result<bool> {
    let choices = concern::choices(concern);
    let keys = choices.iter().map(|choice| (choice.key, choice.label));
    let keys = keys.chain([('s', "skip"), ('q', "quit")]);
    let keys =
        keys.map(|(key, label)| format!("{} {label}", style(key).for_stderr().yellow().bold()));
    let terminal = Term::stderr();
    terminal.write_line(&Vec::from_iter(keys).join("   "))?;
    let choice = loop {
        let key = terminal.read_key_raw()?;
        match (choices.iter().find(|choice| key == Key::Char(choice.key)), key) {
            (Some(choice), _) => break choice,
            (_, Key::Char('q') | Key::Escape | Key::CtrlC) => return Ok(false),
            (_, Key::Char('s' | ' ') | Key::Enter) => return Ok(true),
            _ => {}
        }
    };
    let mut topic = String::new();
    match choice.action {
        ReviewAction::Edit => drop(editor::reword(app, &concern.memories[0])?),
        ReviewAction::Topic => topic = view::ask("Topic:")?,
        _ => {}
    }
    concern::settle(app, concern, choice.action, &topic)?;
    terminal.write_line(&style(format!("✓ {}", choice.label)).for_stderr().green().to_string())?;
    Ok(true)
}
