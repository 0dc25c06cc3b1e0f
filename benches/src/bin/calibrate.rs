//! Rewrites `mem-core/src/rank/calibration.bin`: the built-in model's mean vector, and the weights that
//! tell a prompt about a project from chat and general knowledge.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result};
use mem_core::{Embedder, Embedding};
use mem_store::model::Model;

/// The strength of the ridge penalty.
const PENALTY: f32 = 1.0;
const PASSES: usize = 500;

fn main() -> Result<()> {
    let cache = env::var_os("MEM_CACHE").context("set MEM_CACHE to the folder with the model")?;
    let model = Model::open(Path::new(&cache))?.context("no model there; `mem init` fetches it")?;
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let embed = |file: &str| -> Result<Vec<Embedding>> {
        let rows = fs::read_to_string(root.join(file)).context(format!("cannot read {file}"))?;
        let texts: Vec<&str> = rows.lines().filter_map(|row| row.rsplit('\t').next()).collect();
        Ok(model.embed(&texts)?)
    };

    let work = embed("data/calibration/work.txt")?;
    let general = embed("data/calibration/general.txt")?;
    let labels = [vec![1.0; work.len()], vec![-1.0; general.len()]].concat();
    let (weights, bias) = ridge(&[work, general].concat(), &labels);
    let messages = [embed("../training/data/en.tsv")?, embed("../training/data/zh.tsv")?].concat();

    let numbers = mean(&messages).into_iter().chain(weights).chain([bias]);
    let path = root.join("../mem-core/src/rank/calibration.bin");
    fs::write(&path, numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>())
        .with_context(|| format!("cannot write {}", path.display()))
}

fn mean(vectors: &[Embedding]) -> Vec<f32> {
    let width = vectors.first().map_or(0, |vector| vector.values().len());
    let sum = |at: usize| vectors.iter().map(|vector| vector.values()[at]).sum::<f32>();
    (0..width).map(|at| sum(at) / vectors.len() as f32).collect()
}

/// Penalised least squares by coordinate descent. Gives the weights and the bias.
fn ridge(vectors: &[Embedding], labels: &[f32]) -> (Vec<f32>, f32) {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let centre = mean(vectors);
    let columns: Vec<Vec<f32>> = (0..centre.len())
        .map(|at| vectors.iter().map(|vector| vector.values()[at] - centre[at]).collect())
        .collect();
    let (mut weights, mut errors) = (vec![0.0; centre.len()], labels.to_vec());
    for _ in 0..PASSES {
        for (weight, column) in weights.iter_mut().zip(&columns) {
            let step = (dot(column, &errors) - PENALTY * *weight) / (dot(column, column) + PENALTY);
            *weight += step;
            errors.iter_mut().zip(column).for_each(|(error, value)| *error -= step * value);
        }
    }
    let bias = labels.iter().sum::<f32>() / labels.len() as f32 - dot(&centre, &weights);
    (weights, bias)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_penalty_shrinks_a_perfect_fit() {
        let vectors = [vec![1.0], vec![-1.0]].map(Embedding::new);
        let (weights, bias) = ridge(&vectors, &[3.0, 1.0]);
        assert!((weights[0] - 2.0 / (2.0 + PENALTY)).abs() < 1e-5 && (bias - 2.0).abs() < 1e-5);
    }
}
