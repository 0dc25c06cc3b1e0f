//! Retrains the capture classifier from `data/`, and prints how well it does on messages that it has not seen.

mod data;
mod regression;
mod report;

use std::path::Path;
use std::{env, fs};

use anyhow::Context;
use mem_core::capture::training::{Question, Verdict};
use mem_store::model::Model;

use data::{Features, Label, Message};

const FOLDS: usize = 5;

fn main() -> anyhow::Result<()> {
    let cache = env::var_os("MEM_CACHE")
        .context("set MEM_CACHE to the folder in which `mem init` put the model")?;
    let model = Model::open(Path::new(&cache))?
        .context("MEM_CACHE holds no model; run `mem init` to fetch it")?;
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let messages = data::load(&root.join("data"), &model)?;

    report::print(&messages, &cross_validate(&messages))?;

    let path = root.join("../mem-core/src/capture/classifier.bin");
    fs::write(&path, train(&messages.iter().collect::<Vec<_>>()))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// For each message, the verdict on its likeliest claim from a classifier that was trained without it.
fn cross_validate(messages: &[Message]) -> Vec<Option<Verdict>> {
    let classifiers: Vec<_> = (0..FOLDS)
        .map(|fold| {
            let others = messages.iter().enumerate().filter(|(at, _)| at % FOLDS != fold);
            train(&others.map(|(_, message)| message).collect::<Vec<_>>())
        })
        .collect();
    let held_out = messages.iter().zip(classifiers.iter().cycle());
    held_out
        .map(|(message, classifier)| likeliest(message, classifier).map(|(_, verdict)| verdict))
        .collect()
}

/// A label belongs to a whole message, and only one claim of a kept message need be the lasting one.
/// So a first classifier learns from the messages that leave no doubt, and picks that claim in the others.
fn train(messages: &[&Message]) -> Vec<u8> {
    let (plain, mixed): (Vec<&Message>, Vec<_>) =
        messages.iter().partition(|message| message.label.is_none() || message.claims.len() == 1);
    let mut examples: Vec<_> = plain
        .iter()
        .flat_map(|message| message.claims.iter().map(|claim| (claim, message.label)))
        .collect();
    let first = fit(&examples);
    examples.extend(
        mixed.iter().filter_map(|message| Some((likeliest(message, &first)?.0, message.label))),
    );
    fit(&examples)
}

fn likeliest<'a>(message: &'a Message, classifier: &[u8]) -> Option<(&'a Features, Verdict)> {
    let verdicts =
        message.claims.iter().map(|claim| (claim, Verdict::from_weights(classifier, claim)));
    verdicts.max_by(|(_, a), (_, b)| a.lasts.total_cmp(&b.lasts))
}

/// The contents of the weights file. Kind and scope are learned from kept claims alone.
fn fit(examples: &[(&Features, Option<Label>)]) -> Vec<u8> {
    let weights = Question::ALL.into_iter().flat_map(|question| {
        let answer = |label: Option<Label>| match question {
            Question::Lasts => Some(label.is_some()),
            Question::Global => label.map(|label| label.global),
            Question::Is(kind) => label.map(|label| label.kind == kind),
        };
        let answered =
            examples.iter().filter_map(|&(features, label)| Some((features, answer(label)?)));
        regression::fit(&answered.collect::<Vec<_>>())
    });
    weights.flat_map(f32::to_le_bytes).collect()
}
