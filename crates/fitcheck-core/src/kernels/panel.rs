//! A small row-major matrix laid out for vector instructions.

use super::prefetch::Upcoming;
use super::{LANES, add_scaled, large_zeros, vectorized};

/// Rows padded with zeros to a multiple of [`LANES`], starting on a cache line.
///
/// There is no padding between the rows of a single column, nor after [`pack`](Self::pack).
pub(crate) struct Panel {
    storage: Vec<f64>,
    start: usize,
    rows: usize,
    columns: usize,
    stride: usize,
    /// For a block of a matrix, the rows of the next one.
    pub(super) upcoming: Upcoming,
}

fn padded(columns: usize) -> usize {
    if columns == 1 { 1 } else { columns.max(1).next_multiple_of(LANES) }
}

impl Panel {
    pub(crate) fn zeros(rows: usize, columns: usize) -> Self {
        let stride = padded(columns);
        let storage: Vec<f64> = large_zeros(rows * stride + 2 * LANES);
        let start = storage.as_ptr().addr().wrapping_neg() / size_of::<f64>() % LANES;
        Self { storage, start, rows, columns, stride, upcoming: Upcoming::default() }
    }

    pub(crate) fn from_fn(rows: usize, columns: usize, at: impl Fn(usize, usize) -> f64) -> Self {
        let mut panel = Self::zeros(rows, columns);
        for (i, row) in panel.rows_mut().enumerate() {
            row[..columns].iter_mut().enumerate().for_each(|(j, value)| *value = at(i, j));
        }
        panel
    }

    #[inline]
    pub(crate) fn row_count(&self) -> usize {
        self.rows
    }

    #[inline]
    pub(crate) fn columns(&self) -> usize {
        self.columns
    }

    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.stride
    }

    /// Uses only the first `rows` of those it was made with. After [`pack`](Self::pack), they must
    /// be written anew, padding and all.
    pub(crate) fn set_rows(&mut self, rows: usize) {
        (self.rows, self.stride) = (rows, padded(self.columns));
        assert!(rows * self.stride + 2 * LANES <= self.storage.len());
    }

    /// Closes up the rows, so that costly work on each value is not spent on padding. In a product,
    /// it can then only be the left operand.
    pub(crate) fn pack(&mut self) {
        let (rows, columns, stride) = (self.rows, self.columns, self.stride);
        if stride == columns {
            return;
        }
        let values = self.values_mut();
        vectorized(
            #[inline(always)]
            || {
                for row in 1..rows {
                    for column in (0..stride / LANES).map(|chunk| chunk * LANES) {
                        let from = row * stride + column;
                        values.copy_within(from..from + LANES, row * columns + column);
                    }
                }
            },
        );
        self.stride = columns;
    }

    /// Every row in use, with its padding.
    #[inline]
    pub(crate) fn values(&self) -> &[f64] {
        &self.storage[self.start..][..self.rows * self.stride]
    }

    #[inline]
    pub(crate) fn values_mut(&mut self) -> &mut [f64] {
        &mut self.storage[self.start..][..self.rows * self.stride]
    }

    /// A single column, padded like a row.
    #[inline]
    pub(super) fn padded_column(&self) -> &[f64] {
        &self.storage[self.start..][..self.rows.next_multiple_of(LANES)]
    }

    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[f64] {
        &self.values()[row * self.stride..][..self.columns]
    }

    /// The rows, with their padding.
    #[inline]
    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values().chunks_exact(self.stride)
    }

    #[inline]
    pub(crate) fn rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, f64> {
        let stride = self.stride;
        self.values_mut().chunks_exact_mut(stride)
    }

    /// Copies the upper triangle of the leading square to the lower one.
    pub(crate) fn mirror(&mut self) {
        let (size, stride, values) = (self.rows, self.stride, self.values_mut());
        // A strip of rows at a time, so that each cache line of a column is fetched once.
        for strip in (0..size).step_by(LANES) {
            let end = size.min(strip + LANES);
            for j in 0..end {
                (strip.max(j + 1)..end)
                    .for_each(|i| values[i * stride + j] = values[j * stride + i]);
            }
        }
    }

    pub(crate) fn plus(mut self, other: Self) -> Self {
        add_scaled(self.values_mut(), 1.0, other.values());
        self
    }

    /// Becomes `source` with each row multiplied by its factor.
    pub(crate) fn scale_rows_of(&mut self, source: &Self, factors: &[f64]) {
        self.set_rows(source.rows);
        vectorized(
            #[inline(always)]
            || {
                for ((to, from), factor) in self.rows_mut().zip(source.rows()).zip(factors) {
                    for (to, from) in to.as_chunks_mut().0.iter_mut().zip(from.as_chunks().0) {
                        *to = <[f64; LANES]>::map(*from, |value| value * factor);
                    }
                }
            },
        );
    }

    /// Multiplies each row by the first row of `scaling`, and adds the second.
    pub(crate) fn scale_columns(&mut self, scaling: &Self) {
        let (factors, shifts) = scaling.values().split_at(self.stride);
        let steps = factors.as_chunks::<LANES>().0.iter().zip(shifts.as_chunks::<LANES>().0);
        vectorized(
            #[inline(always)]
            || {
                for row in self.rows_mut() {
                    for (values, (factors, shifts)) in
                        row.as_chunks_mut::<LANES>().0.iter_mut().zip(steps.clone())
                    {
                        *values =
                            std::array::from_fn(|lane| values[lane] * factors[lane] + shifts[lane]);
                    }
                }
            },
        );
    }

    /// Adds each column's weighted sum to `sums` and its weighted sum of squares to `squares`.
    pub(crate) fn add_powers(&self, weights: &[f64], sums: &mut [f64], squares: &mut [f64]) {
        let totals = sums.as_chunks_mut::<LANES>().0.iter_mut().zip(squares.as_chunks_mut().0);
        vectorized(
            #[inline(always)]
            || {
                for (chunk, (sums, squares)) in totals.enumerate() {
                    let (mut sum, mut square): (_, [f64; LANES]) = (*sums, *squares);
                    for (row, weight) in self.rows().zip(weights) {
                        let values = row.as_chunks::<LANES>().0[chunk];
                        for lane in 0..LANES {
                            sum[lane] += weight * values[lane];
                            square[lane] += weight * values[lane] * values[lane];
                        }
                    }
                    (*sums, *squares) = (sum, square);
                }
            },
        );
    }
}
