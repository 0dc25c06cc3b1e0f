//! Index entries for a million memories, which the model would need over an hour to embed.
//!
//! The model embeds a sample. Least squares gives each phrase of the corpus a vector, and what that
//! leaves unexplained is kept. A memory's vector is the sum of its phrases' and a mix of those remainders.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use fastrand::Rng;
use mem_core::Embedder;
use mem_core::store::Terms;

use crate::corpus;

const SAMPLE: usize = 1_200;
const PASSES: usize = 20;
/// How many remainders are mixed into one vector.
const MIXED: usize = 4;

pub(crate) struct Entries {
    mean: Vec<f32>,
    phrases: HashMap<String, Vec<f32>>,
    remainders: Vec<Vec<f32>>,
    words: HashMap<String, Vec<(u32, u8)>>,
}

impl Entries {
    pub(crate) fn fit(model: &dyn Embedder) -> Result<Self> {
        let sample = Vec::from_iter((0..SAMPLE).map(corpus::phrases));
        let texts = Vec::from_iter(sample.iter().map(|phrases| phrases.concat()));
        let real = model.embed(&Vec::from_iter(texts.iter().map(String::as_str)))?;
        let mut remainders = Vec::from_iter(real.iter().map(|vector| vector.values().to_vec()));
        let mean = take_mean(&mut remainders, &Vec::from_iter(0..SAMPLE));
        let spread = squares(&remainders);

        let mut holders = BTreeMap::<&str, Vec<usize>>::new();
        for (at, phrases) in sample.iter().enumerate() {
            // A number is too rare to be learned.
            for phrase in phrases.iter().filter(|phrase| phrase.parse::<u32>().is_err()) {
                holders.entry(phrase).or_default().push(at);
            }
        }
        let mut phrases = HashMap::new();
        for (&phrase, holders) in (0..PASSES).flat_map(|_| &holders) {
            let vector = phrases.entry(phrase.to_owned()).or_insert_with(|| vec![0.0; mean.len()]);
            add(vector, &take_mean(&mut remainders, holders), 1.0);
        }
        let explained = 100.0 * (1.0 - squares(&remainders) / spread);
        println!("{} phrases explain {explained:.0}% of the sample's variance.", phrases.len());
        Ok(Self { mean, phrases, remainders, words: HashMap::new() })
    }

    pub(crate) fn vector(&self, phrases: &[String], rng: &mut Rng) -> Vec<f32> {
        let mut vector = self.mean.clone();
        for part in phrases.iter().filter_map(|phrase| self.phrases.get(phrase)) {
            add(&mut vector, part, 1.0);
        }
        // A fit leaves less of its own sample unexplained than of other texts.
        let size = (SAMPLE as f32 / ((SAMPLE - self.phrases.len()) * MIXED) as f32).sqrt();
        for _ in 0..MIXED {
            let remainder = &self.remainders[rng.usize(..SAMPLE)];
            add(&mut vector, remainder, if rng.bool() { size } else { -size });
        }
        vector
    }

    /// The column `terms`. Each distinct word passes through the core once.
    pub(crate) fn terms(&mut self, text: &str) -> Vec<u8> {
        let mut counts = BTreeMap::<u32, u8>::new();
        for word in text.split([' ', ',', '`', '，', '。']) {
            let terms = self.words.entry(word.to_owned()).or_insert_with(|| {
                Terms::of(word).iter().map(|(term, count)| (term.0, count)).collect()
            });
            terms.iter().for_each(|&(term, count)| *counts.entry(term).or_default() += count);
        }
        let pack = |(term, count): (u32, u8)| term.to_be_bytes().into_iter().chain([count]);
        counts.into_iter().flat_map(pack).collect()
    }
}

/// Subtracts from the `chosen` vectors their mean, and returns it.
fn take_mean(vectors: &mut [Vec<f32>], chosen: &[usize]) -> Vec<f32> {
    let mut mean = vec![0.0; vectors[0].len()];
    chosen.iter().for_each(|&at| add(&mut mean, &vectors[at], 1.0 / chosen.len() as f32));
    chosen.iter().for_each(|&at| add(&mut vectors[at], &mean, -1.0));
    mean
}

fn add(sum: &mut [f32], part: &[f32], factor: f32) {
    sum.iter_mut().zip(part).for_each(|(sum, part)| *sum += factor * part);
}

fn squares(vectors: &[Vec<f32>]) -> f32 {
    vectors.iter().flatten().map(|value| value * value).sum()
}
