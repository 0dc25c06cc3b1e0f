//! Logistic regression with an L2 penalty, by coordinate descent on its dual, which needs no step size.

use mem_core::capture::training::WIDTH;

use crate::data::Features;

/// The inverse of the penalty's strength.
const COST: f64 = 2.0;
const PASSES: usize = 25;
const BISECTIONS: usize = 24;

/// The weights that best predict each example's answer from its features.
pub fn fit(examples: &[(&Features, bool)]) -> Vec<f32> {
    let mut weights = vec![0.0; WIDTH];
    // The weights are always the sum of each example's signed features times its share.
    let mut shares = vec![0.0; examples.len()];
    let mut order: Vec<_> = (0..examples.len()).collect();
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..PASSES {
        random.shuffle(&mut order);
        for &at in &order {
            let (features, answer) = examples[at];
            let sign = if answer { 1.0 } else { -1.0 };
            let signed = || features.iter().map(|&(index, value)| (index, sign * f64::from(value)));
            let margin = signed().map(|(index, value)| weights[index] * value).sum();
            let norm = signed().map(|(_, value)| value * value).sum();
            let change = best_share(shares[at], margin, norm) - shares[at];
            shares[at] += change;
            signed().for_each(|(index, value)| weights[index] += change * value);
        }
    }
    weights.into_iter().map(|weight| weight as f32).collect()
}

/// Where the dual's slope along one example's share is zero. The slope rises from 0 to [`COST`].
fn best_share(share: f64, margin: f64, norm: f64) -> f64 {
    let (mut low, mut high) = (0.0, COST);
    for _ in 0..BISECTIONS {
        let middle = f64::midpoint(low, high);
        let slope = norm * (middle - share) + margin + (middle / (COST - middle)).ln();
        *(if slope > 0.0 { &mut high } else { &mut low }) = middle;
    }
    f64::midpoint(low, high)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_is_where_the_penalty_balances_the_errors() {
        let features = vec![(0, 1.0)];
        let examples =
            [(&features, true), (&features, true), (&features, true), (&features, false)];
        let weight = f64::from(fit(&examples)[0]);
        let predicted = 1.0 / (1.0 + (-weight).exp());
        assert!((weight - COST * (3.0 - 4.0 * predicted)).abs() < 1e-3, "{weight}");
    }
}
