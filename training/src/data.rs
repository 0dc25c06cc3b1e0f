//! The labelled messages, as the classifier sees them.

use std::fs;
use std::path::Path;

use anyhow::{Context, bail};
use mem_core::capture::training::{Claim, claims, features};
use mem_core::{Embedder, Kind};

/// Each has a file of its name.
pub const LANGUAGES: [&str; 2] = ["en", "zh"];

/// The features that are not zero, each with its index.
pub type Features = Vec<(usize, f32)>;

/// What a message that is worth keeping says.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Label {
    pub kind: Kind,
    pub global: bool,
}

pub struct Message {
    pub language: &'static str,
    pub text: String,
    /// Nothing for a message that should be dropped.
    pub label: Option<Label>,
    pub claims: Vec<Features>,
}

/// Reads every language's file in `folder`, and embeds its claims.
pub fn load(folder: &Path, embedder: &dyn Embedder) -> anyhow::Result<Vec<Message>> {
    let mut messages = Vec::new();
    for language in LANGUAGES {
        let path = folder.join(language).with_extension("tsv");
        let file =
            fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        eprintln!("Embedding {}", path.display());
        for (number, line) in (1..).zip(file.lines()) {
            let (label, text) =
                parse(line).with_context(|| format!("{}, line {number}", path.display()))?;
            let claims = claims(text);
            let meanings = embedder.embed(&claims.iter().map(Claim::text).collect::<Vec<_>>())?;
            let claims = claims
                .iter()
                .zip(&meanings)
                .map(|(claim, meaning)| features(claim, meaning))
                .collect();
            messages.push(Message { language, text: text.to_owned(), label, claims });
        }
    }
    Ok(messages)
}

fn parse(line: &str) -> anyhow::Result<(Option<Label>, &str)> {
    match line.split('\t').collect::<Vec<_>>()[..] {
        ["drop", "-", text] => Ok((None, text)),
        [kind @ ("preference" | "fact" | "decision"), scope @ ("project" | "global"), text] => {
            Ok((Some(Label { kind: kind.parse()?, global: scope == "global" }), text))
        }
        _ => {
            bail!("expected a label, a scope and a text, separated by tabs; see training/README.md")
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_row_is_well_formed_and_distinct_in_its_file() {
        for file in [include_str!("../data/en.tsv"), include_str!("../data/zh.tsv")] {
            let mut seen = HashSet::new();
            for line in file.lines() {
                let (_, text) = parse(line).expect(line);
                assert!(seen.insert(text), "repeated: {text}");
            }
        }
    }

    #[test]
    fn a_malformed_row_is_refused() {
        for line in ["", "drop\tproject\tx", "summary\tproject\tx", "fact\tglobal", "fact\t-\tx"] {
            assert!(parse(line).is_err(), "{line}");
        }
    }
}
