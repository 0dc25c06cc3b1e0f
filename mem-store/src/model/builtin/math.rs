//! The encoder's arithmetic, on matrices stored row by row.
//!
//! Apart from the products, it is loops without branches or calls, which the compiler vectorises.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use super::product::{PanelRow, Strided, multiply};
use super::weights::{Bf16, Linear, Matrix, Norm, PANEL, WIDTH};

const NORM_EPSILON: f32 = 1e-12;

pub(super) fn linear(layer: &Linear<'_>, rows: &[f32]) -> Vec<f32> {
    let mut output = project(&layer.matrix, rows);
    for row in output.chunks_exact_mut(layer.matrix.outputs) {
        row.iter_mut().zip(layer.bias).for_each(|(value, &bias)| *value += widen(bias));
    }
    output
}

/// Multiplies `rows` by `matrix`, widening one panel at a time so that it never leaves the cache.
pub(super) fn project(matrix: &Matrix<'_>, rows: &[f32]) -> Vec<f32> {
    let &Matrix { panels, inputs, outputs } = matrix;
    let count = rows.len() / inputs;
    let mut output = vec![0.0; count * outputs];
    let widened = &mut [PanelRow::default(); WIDTH][..inputs];
    for (index, panel) in panels.as_chunks::<PANEL>().0.chunks_exact(inputs).enumerate() {
        for (PanelRow(wide), narrow) in widened.iter_mut().zip(panel) {
            *wide = narrow.map(widen);
        }
        let to = Strided { values: &mut output[index * PANEL..], step: outputs };
        multiply(count, Strided { values: rows, step: inputs }, widened, to);
    }
    output
}

pub(super) fn widen(weight: Bf16) -> f32 {
    f32::from_bits(u32::from(u16::from_le_bytes(weight)) << 16)
}

pub(super) fn normalize(norm: &Norm<'_>, rows: &mut [f32]) {
    for row in rows.chunks_exact_mut(WIDTH) {
        row.iter_mut().zip(norm.bias).for_each(|(value, &bias)| *value += widen(bias));
        let mean = sum(row, |value| value) / WIDTH as f32;
        let variance = sum(row, |value| (value - mean) * (value - mean)) / WIDTH as f32;
        let factor = (variance + NORM_EPSILON).sqrt().recip();
        for ((value, &scale), &shift) in row.iter_mut().zip(norm.scale).zip(norm.shift) {
            *value = (*value - mean) * factor * widen(scale) + widen(shift);
        }
    }
}

pub(super) fn softmax(row: &mut [f32], temperature: f32) {
    let highest = fold(row, f32::MIN, |a, b| if a > b { a } else { b }, |value| value);
    let factor = temperature.recip();
    row.iter_mut().for_each(|value| *value = exp((*value - highest) * factor));
    let factor = sum(row, |value| value).recip();
    row.iter_mut().for_each(|value| *value *= factor);
}

/// Takes the error function from Abramowitz and Stegun's formula 7.1.28, which needs no exponential.
pub(super) fn gelu(values: &mut [f32]) {
    const SERIES: [f32; 7] =
        [1.0, 7.052308e-2, 4.228201e-2, 9.270527e-3, 1.520143e-4, 2.765672e-4, 4.30638e-5];
    for value in values {
        let mut power = polynomial(SERIES, value.abs() * FRAC_1_SQRT_2);
        for _ in 0..4 {
            power *= power;
        }
        *value = 0.5 * (*value + value.abs() - value.abs() / power);
    }
}

/// `e` to a power of at most zero, as a whole power of two times a short Taylor series.
fn exp(x: f32) -> f32 {
    const SERIES: [f32; 6] = [1.0, 1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0];
    /// Adding this rounds to a whole number, and leaves it in the low bits as a biased exponent.
    const ROUNDER: f32 = (3 << 22) as f32 + 127.0;
    /// Far enough from zero that no later product is subnormal, and slow.
    const FLOOR: f32 = -40.0;
    let x = if x < FLOOR { FLOOR } else { x };
    let rounded = x * LOG2_E + ROUNDER;
    f32::from_bits(rounded.to_bits() << 23) * polynomial(SERIES, x - (rounded - ROUNDER) * LN_2)
}

fn polynomial<const N: usize>(coefficients: [f32; N], x: f32) -> f32 {
    coefficients.into_iter().rev().reduce(|sum, coefficient| sum * x + coefficient).unwrap_or(0.0)
}

fn sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    fold(values, 0.0, |a, b| a + b, term)
}

/// Works in eight lanes, because the compiler may not reorder a plain fold of floats.
fn fold(
    values: &[f32],
    identity: f32,
    combine: impl Fn(f32, f32) -> f32,
    term: impl Fn(f32) -> f32,
) -> f32 {
    let (chunks, rest) = values.as_chunks::<8>();
    let mut lanes = [identity; 8];
    for chunk in chunks {
        lanes.iter_mut().zip(chunk).for_each(|(lane, &value)| *lane = combine(*lane, term(value)));
    }
    rest.iter().map(|&value| term(value)).chain(lanes).fold(identity, combine)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_follows_the_standard_one() {
        for x in (0..4000).map(|step| step as f32 / -100.0) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 1e-5, "{x}");
        }
    }

    #[test]
    fn gelu_follows_the_normal_distribution() {
        let mut values = [-1e6, -3.0, -1.0, 0.0, 0.5, 2.0, 1e6];
        gelu(&mut values);
        for (found, expected) in
            values.into_iter().zip([0.0, -0.0040497, -0.1586553, 0.0, 0.3457312, 1.9544997, 1e6])
        {
            assert!((found - expected).abs() < 1e-5, "{found} is not {expected}");
        }
    }
}
