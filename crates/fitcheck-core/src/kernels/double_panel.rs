//! Cross-products in double-double.

use pulp::{Simd, WithSimd};

use super::{Double, LANES, Panel, vectorized};

/// A block of rows, each entry the sum of its parts in two panels.
pub(crate) struct DoublePanel {
    high: Panel,
    low: Panel,
}

impl DoublePanel {
    pub(crate) fn zeros(rows: usize, columns: usize) -> Self {
        Self { high: Panel::zeros(rows, columns), low: Panel::zeros(rows, columns) }
    }

    /// Becomes `values` less `shifts`, exactly. `shifts` is one padded row.
    pub(crate) fn set_difference(&mut self, values: &Panel, shifts: &[f64]) {
        self.fill_from(
            values,
            values,
            #[inline(always)]
            |_, chunk, values, _| {
                let shifts = shifts.as_chunks::<LANES>().0[chunk];
                std::array::from_fn(|lane| Double::sum(values[lane], -shifts[lane]))
            },
        );
    }

    /// Becomes `source` with each row multiplied by its factor.
    pub(crate) fn scale_rows_of(&mut self, source: &Self, factors: &[f64]) {
        self.fill_from(
            &source.high,
            &source.low,
            #[inline(always)]
            |row, _, high, low| {
                let factor = factors[row].into();
                std::array::from_fn(|lane| {
                    Double { high: high[lane], low: low[lane] }.loose_product(factor)
                })
            },
        );
    }

    /// Sets each chunk of each row from those of `first` and `second`.
    #[inline(always)]
    fn fill_from(
        &mut self,
        first: &Panel,
        second: &Panel,
        at: impl Fn(usize, usize, [f64; LANES], [f64; LANES]) -> [Double; LANES],
    ) {
        self.high.set_rows(first.row_count());
        self.low.set_rows(first.row_count());
        let (high, low) =
            (self.high.values_mut().as_chunks_mut().0, self.low.values_mut().as_chunks_mut().0);
        let (chunks, rows) = (first.stride() / LANES, first.row_count());
        let (first, second) = (first.values().as_chunks().0, second.values().as_chunks().0);
        vectorized(
            #[inline(always)]
            || {
                for row in 0..rows {
                    for chunk in 0..chunks {
                        let place = row * chunks + chunk;
                        let values = at(row, chunk, first[place], second[place]);
                        (high[place], low[place]) = (values.map(|v| v.high), values.map(|v| v.low));
                    }
                }
            },
        );
    }

    fn has_low_parts(&self) -> bool {
        vectorized(
            #[inline(always)]
            || self.low.values().iter().fold(false, |any, &low| any | (low != 0.0)),
        )
    }

    fn column_norms(&self) -> Vec<f64> {
        let (mut sums, mut squares) =
            (vec![0.0; self.high.stride()], vec![0.0; self.high.stride()]);
        self.high.add_powers(&vec![1.0; self.high.row_count()], &mut sums, &mut squares);
        squares.iter().map(|square| square.sqrt()).collect()
    }

    /// Adds the upper triangle of `aᵀ b`, and perhaps more. It has a row for each padded column.
    pub(crate) fn add_product(&mut self, a: &Self, b: &Self) {
        let left = a.column_norms();
        let right = if std::ptr::eq(a, b) { left.clone() } else { b.column_norms() };
        let (sum, norms) = (self, (left, right));
        match a.has_low_parts() || (!std::ptr::eq(a, b) && b.has_low_parts()) {
            true => pulp::Arch::new().dispatch(DoubleProduct::<true> { sum, a, b, norms }),
            false => pulp::Arch::new().dispatch(DoubleProduct::<false> { sum, a, b, norms }),
        }
    }

    /// The entry of a symmetric matrix of which the upper triangle is known.
    pub(crate) fn symmetric(&self, i: usize, j: usize) -> Double {
        let (i, j) = (i.min(j), i.max(j));
        Double::sum(self.high.row(i)[j], self.low.row(i)[j])
    }
}

struct DoubleProduct<'a, const HAS_LOW_PARTS: bool> {
    sum: &'a mut DoublePanel,
    a: &'a DoublePanel,
    b: &'a DoublePanel,
    norms: (Vec<f64>, Vec<f64>),
}

/// Each running sum starts from a bias that outweighs all its terms. Successive sums then differ
/// exactly, so one more fused operation recovers each step's rounding error.
impl<const HAS_LOW_PARTS: bool> WithSimd for DoubleProduct<'_, HAS_LOW_PARTS> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        const ROWS: usize = 4;
        let Self { sum, a, b, norms } = self;
        let (columns, stride, zero) = (b.high.columns(), b.high.stride(), simd.splat_f64s(0.0));
        let (b_high, b_low) =
            (S::as_simd_f64s(b.high.values()).0, S::as_simd_f64s(b.low.values()).0);
        let (a_high, a_low) =
            (a.high.values().as_chunks::<ROWS>().0, a.low.values().as_chunks::<ROWS>().0);
        let sum_high = S::as_mut_simd_f64s(sum.high.values_mut()).0;
        let sum_low = S::as_mut_simd_f64s(sum.low.values_mut()).0;
        let (strips, vectors) = (stride / ROWS, stride / S::F64_LANES);
        for strip in 0..columns.div_ceil(ROWS) {
            for vector in strip * ROWS / S::F64_LANES..columns.div_ceil(S::F64_LANES) {
                let mut biases = [S::as_simd_f64s(&norms.1).0[vector]; ROWS];
                for (bias, norm) in biases.iter_mut().zip(&norms.0[strip * ROWS..]) {
                    *bias = simd.mul_f64s(*bias, simd.splat_f64s(4.0 * norm));
                }
                let (mut highs, mut lows) = (biases, [zero; ROWS]);
                assert!(strip < strips && vector < vectors);
                let left = a_high.chunks_exact(strips).zip(a_low.chunks_exact(strips));
                let right = b_high.chunks_exact(vectors).zip(b_low.chunks_exact(vectors));
                for ((a_high, a_low), (b_high, b_low)) in left.zip(right) {
                    let (a_high, a_low, b_high, b_low) =
                        (&a_high[strip], &a_low[strip], b_high[vector], b_low[vector]);
                    for i in 0..ROWS {
                        let a = simd.splat_f64s(a_high[i]);
                        let next = simd.mul_add_f64s(a, b_high, highs[i]);
                        let mut error = simd.mul_add_f64s(a, b_high, simd.sub_f64s(highs[i], next));
                        if HAS_LOW_PARTS {
                            error = simd.mul_add_f64s(a, b_low, error);
                            error = simd.mul_add_f64s(simd.splat_f64s(a_low[i]), b_high, error);
                        }
                        (highs[i], lows[i]) = (next, simd.add_f64s(lows[i], error));
                    }
                }
                for i in 0..ROWS {
                    let place = (strip * ROWS + i) * vectors + vector;
                    let (high, error) =
                        exact_sum(simd, sum_high[place], simd.sub_f64s(highs[i], biases[i]));
                    let low = simd.add_f64s(sum_low[place], simd.add_f64s(error, lows[i]));
                    (sum_high[place], sum_low[place]) = exact_sum(simd, high, low);
                }
            }
        }
    }
}

/// [`Double::sum`] for whole vectors.
#[inline(always)]
fn exact_sum<S: Simd>(simd: S, a: S::f64s, b: S::f64s) -> (S::f64s, S::f64s) {
    let high = simd.add_f64s(a, b);
    let from_b = simd.sub_f64s(high, a);
    let from_a = simd.sub_f64s(high, from_b);
    (high, simd.add_f64s(simd.sub_f64s(a, from_a), simd.sub_f64s(b, from_b)))
}
