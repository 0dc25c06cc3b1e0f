//! The part of `mem install` that asks whether a model may review sessions, and whose.

use anyhow::Result;
use clap::ValueEnum;
use mem_hooks::install::{Client, Plan, inspect, set_review};
use mem_hooks::worker::llm::{provider_of, withheld_clients};
use mem_store::config::{Config, Provider, Summary};
use serde_json::{Value, json};

use crate::app::Launch;
use crate::view;

const TOOL_OUTPUT: &str = "the commands that failed and then worked, with their errors";

/// The keys of `[summary]` to set. A null removes one.
type Keys = Vec<(&'static str, Value)>;

/// Who reviews sessions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Reviewer {
    /// Your own Claude Code, with your login and at your cost
    Claude,
    /// Your own Codex, likewise
    Codex,
    /// Nobody: mem calls no model
    None,
}

/// Each client that can review, with its name for `--llm` and in the settings.
const REVIEWERS: [(Reviewer, Client, &str); 2] =
    [(Reviewer::Claude, Client::ClaudeCode, "claude"), (Reviewer::Codex, Client::Codex, "codex")];

/// The change to the settings that the person has `chosen`, or chooses now in a terminal.
pub(super) fn plan(launch: &Launch, chosen: Option<Reviewer>) -> Result<Plan> {
    let (environment, places) = (&launch.host.environment, &launch.host.places);
    let mut settings = Config::read(environment)?.summary;
    let root = mem_store::main_folder(&launch.folder);
    let is_wired = |client| inspect(client, places, &root).installed;
    let is_off = settings.provider == Provider::Builtin;
    let offered = REVIEWERS.into_iter().find(|&(reviewer, client, _)| match chosen {
        Some(chosen) => chosen == reviewer,
        None => is_off && is_wired(client),
    });
    let mut keys = match offered {
        Some((_, client, name)) if chosen.is_none() && !view::is_interactive() => {
            let terms = terms(&settings, client);
            view::line(format!("Recommended: `mem install --llm {name}`. {terms}"))?;
            Vec::new()
        }
        Some((_, client, name)) => {
            view::line(terms(&settings, client))?;
            let question = format!("Have {} review your sessions?", client.title());
            let agrees = chosen.is_some() || view::recommend(&question)?;
            if agrees { choose(&mut settings, client, name) } else { Vec::new() }
        }
        None if chosen.is_some() => {
            settings.provider = Provider::Builtin;
            vec![("provider", json!("builtin"))]
        }
        None if !is_off && settings.tool_output.is_none() && view::is_interactive() => {
            let question = format!("May the review of a session also see {TOOL_OUTPUT}?");
            vec![("tool_output", json!(view::recommend(&question)?))]
        }
        None => Vec::new(),
    };
    if settings.provider != Provider::Builtin {
        let others = withheld_clients(&settings).into_iter().filter(|&client| is_wired(client));
        keys.extend(ask_for_others(launch, &settings, others)?.map(|all| ("clients", json!(all))));
    }
    Ok(set_review(environment.config_file(), places, &keys)?)
}

fn terms(settings: &Summary, reviewer: Client) -> String {
    let more = if settings.tool_output == Some(false) {
        String::new()
    } else {
        format!(", and {TOOL_OUTPUT}")
    };
    format!(
        "A review finds the rules, decisions and lessons in a session, most of which mem misses without one. \
         It costs a call of at most 8,000 tokens when a session ends, and at most {} calls a day, on your \
         {} login. It sends, with secrets removed, what you typed, the closing replies, your \
         memories{more}.",
        settings.daily_limit,
        reviewer.title()
    )
}

/// Makes `client` the reviewer in `settings`, and returns the keys for that.
fn choose(settings: &mut Summary, client: Client, name: &str) -> Keys {
    let mut keys = vec![
        ("provider", json!(name)),
        ("tool_output", json!(settings.tool_output.unwrap_or(true))),
    ];
    let provider = provider_of(client).unwrap_or(Provider::Builtin);
    let former = std::mem::replace(&mut settings.provider, provider);
    // Leave to send sessions to one vendor is none for another, to whom its model's name means nothing.
    if former != provider {
        settings.clients.clear();
        keys.push(("clients", Value::Null));
        keys.extend((former != Provider::Builtin).then_some(("model", Value::Null)));
    }
    keys
}

/// The new `summary.clients`, if the person agrees to any of the `others`. Without a terminal it says how to.
fn ask_for_others(
    launch: &Launch,
    settings: &Summary,
    others: impl Iterator<Item = Client>,
) -> Result<Option<Vec<String>>> {
    let own = Client::EVERY.iter().find(|&&client| provider_of(client) == Some(settings.provider));
    let reviewer = own.map_or("your endpoint", |client| client.title());
    let mut clients = settings.clients.clone();
    for client in others {
        let title = client.title();
        if !view::is_interactive() {
            view::line(format!(
                "Your {title} sessions are not sent to {reviewer} for review. To allow that, add \"{client}\" to summary.clients in {}.",
                view::path(&launch.host.environment.config_file())
            ))?;
        } else if view::confirm(&format!(
            "Send your {title} sessions to {reviewer} for review too?"
        ))? {
            clients.push(client.to_string());
        }
    }
    Ok((clients != settings.clients).then_some(clients))
}
