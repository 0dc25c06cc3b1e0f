//! Multiplies rows by one narrow panel, with the kernels of the `gemm` crate.
//!
//! They are called directly. `gemm`'s own driver would only block and pack what is already in
//! panels, and on Linux its first call reads some fifty files in `/sys` for every processor, which
//! took 1.3 ms on two.

use gemm_common::microkernel::MicroKernelFn;
use gemm_f32::microkernel;

use super::weights::PANEL;

/// One row of a panel, aligned so that no vector load straddles two cache lines.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct PanelRow(pub(super) [f32; PANEL]);

/// The rows of a matrix, `step` values apart, from some column onwards.
pub(super) struct Strided<T> {
    pub(super) values: T,
    pub(super) step: usize,
}

/// Multiplies `count` rows of `input` by `panel`, into the first [`PANEL`] columns of `output`.
pub(super) fn multiply(
    count: usize,
    input: Strided<&[f32]>,
    panel: &[PanelRow],
    output: Strided<&mut [f32]>,
) {
    Kernels::best().multiply(count, input, panel, output);
}

/// The kernels for one instruction set, which this processor has.
struct Kernels {
    /// The first computes one row, the second two, and so on.
    by_rows: &'static [MicroKernelFn<f32>],
    /// How many columns each computes: its vectors times their lanes. It divides [`PANEL`].
    columns: usize,
}

impl Kernels {
    const PORTABLE: Self = Self { by_rows: &microkernel::scalar::f32::UKR[1], columns: 2 };

    fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("fma") {
            return Self { by_rows: &microkernel::fma::f32::UKR[1], columns: 2 * 8 };
        }
        #[cfg(target_arch = "aarch64")]
        if std::arch::is_aarch64_feature_detected!("neon") {
            return Self { by_rows: &microkernel::neon::f32::UKR[3], columns: 4 * 4 };
        }
        Self::PORTABLE
    }

    #[expect(unsafe_code)]
    fn multiply(
        &self,
        count: usize,
        input: Strided<&[f32]>,
        panel: &[PanelRow],
        output: Strided<&mut [f32]>,
    ) {
        for first in (0..count).step_by(self.by_rows.len()) {
            let rows = self.by_rows.len().min(count - first);
            let from = &input.values[first * input.step..][..(rows - 1) * input.step + panel.len()];
            let to = &mut output.values[first * output.step..][..(rows - 1) * output.step + PANEL];
            for column in (0..PANEL).step_by(self.columns) {
                // SAFETY: the processor has the kernel's instructions. It reads `panel.len()` values
                // from each of `rows` rows and writes at most `PANEL` to each, and `from` and `to`
                // were cut to exactly those extents.
                #[rustfmt::skip]
                unsafe {
                    // Kernels think in columns, so to them this is output' = panel' × input'.
                    self.by_rows[rows - 1](
                        self.columns, rows, panel.len(),
                        to.as_mut_ptr().add(column), panel.as_ptr().cast::<f32>().wrapping_add(column), from.as_ptr(),
                        output.step as isize, 1, PANEL as isize, 1, input.step as isize,
                        // Overwrite the output with the plain product: no scaling, conjugates or prefetching.
                        0.0, 1.0, 0, false, false, false, std::ptr::null(),
                    );
                };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kernels_match_the_definition_and_write_nothing_else() {
        let (input_step, output_step) = (40, PANEL + 3);
        let input: Vec<_> = (0..14 * input_step).map(|index| (index % 11) as f32).collect();
        for kernels in [Kernels::best(), Kernels::PORTABLE] {
            for (count, depth) in
                (0..14).flat_map(|count| [1, 2, 7, 32].map(|depth| (count, depth)))
            {
                let row = |row: usize| {
                    PanelRow(std::array::from_fn(|column| ((row * 5 + column) % 17) as f32))
                };
                let panel: Vec<_> = (0..depth).map(row).collect();
                let mut output = vec![-1.0; 14 * output_step];
                let to = Strided { values: &mut output[..], step: output_step };
                kernels.multiply(count, Strided { values: &input, step: input_step }, &panel, to);
                for (index, found) in output.into_iter().enumerate() {
                    let (row, column) = (index / output_step, index % output_step);
                    let terms =
                        panel.iter().zip(&input[row * input_step..]).map(|(a, b)| a.0[column] * b);
                    assert_eq!(
                        found,
                        if row < count && column < PANEL { terms.sum() } else { -1.0 }
                    );
                }
            }
        }
    }
}
