//! Copying chosen rows of a matrix into the cache, centring them on the way.

use std::ops::Range;

use pulp::{Simd, WithSimd};

use super::Panel;
use crate::{Matrix, Rows};

/// Loads blocks of rows as `[x - centre, 1, 0]`, whatever the layout of `x`.
///
/// The column of ones serves the intercept, and the last is room for a response.
pub(crate) struct Reader<'a> {
    matrix: &'a Matrix,
    rows: &'a Rows,
    /// A single padded row: `[centre, -1, 0]`.
    centre: Panel,
    indices: Vec<usize>,
    block: Panel,
    capacity: usize,
}

/// How many rows ahead to ask the memory for. Scattered rows defeat the hardware's own guess.
const LOOKAHEAD: usize = 12;

impl<'a> Reader<'a> {
    pub(crate) fn new(matrix: &'a Matrix, rows: &'a Rows, centre: &[f64]) -> Self {
        let columns = matrix.ncols();
        let capacity = match columns {
            0..=12 => 256,
            13..=256 => 64,
            // Wide products need deep blocks, but not of more than a few megabytes.
            _ => ((1 << 19) / columns).clamp(4, 256),
        };
        let capacity = capacity.min(rows.len()).max(1);
        let extended = |_, j: usize| centre.get(j).copied().unwrap_or(-f64::from(j == columns));
        Self {
            matrix,
            rows,
            centre: Panel::from_fn(1, columns + 2, extended),
            indices: Vec::with_capacity(capacity + LOOKAHEAD),
            block: Panel::zeros(capacity, columns + 2),
            capacity,
        }
    }

    /// The most rows in a block.
    pub(crate) fn capacity(&self) -> usize {
        self.capacity
    }

    /// Loads the rows at `positions`, and returns them with their indices in the matrix.
    pub(crate) fn load(&mut self, positions: Range<usize>) -> (&mut Panel, &[usize]) {
        self.block.set_rows(positions.len());
        self.indices.clear();
        self.rows.copy_into(positions.start..positions.end + LOOKAHEAD, &mut self.indices);
        let in_bounds =
            self.indices.iter().fold(true, |all, &row| all & (row < self.matrix.nrows()));
        assert!(in_bounds && self.indices.len() >= positions.len());
        if self.matrix.ncols() > 1 && self.matrix.strides()[1] == 1 {
            pulp::Arch::new().dispatch(ByRows(self));
        } else {
            self.load_by_columns();
        }
        (&mut self.block, &self.indices[..positions.len()])
    }

    #[expect(unsafe_code)]
    fn load_by_columns(&mut self) {
        let (columns, centre) = (self.matrix.ncols(), self.centre.row(0));
        let (row_step, column_step) = (self.matrix.strides()[0], self.matrix.strides()[1]);
        let indices = &self.indices[..self.block.row_count()];
        for (column, centre) in centre[..columns].iter().enumerate() {
            let top = self.matrix.as_ptr().wrapping_offset(column as isize * column_step);
            for (target, &row) in self.block.rows_mut().zip(indices) {
                let source = top.wrapping_offset(row as isize * row_step);
                prefetch(source.wrapping_offset(2 * column_step));
                // SAFETY: `load` checked the row, and the column is one of the matrix's.
                target[column] = unsafe { *source } - centre;
            }
        }
        self.block.rows_mut().for_each(|row| row[columns..][..2].copy_from_slice(&[1.0, 0.0]));
    }
}

struct ByRows<'r, 'a>(&'r mut Reader<'a>);

impl WithSimd for ByRows<'_, '_> {
    type Output = ();

    #[inline(always)]
    #[expect(unsafe_code)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Reader { matrix, centre, indices, block, .. } = self.0;
        let columns = matrix.ncols();
        let start =
            |row: usize| matrix.as_ptr().wrapping_offset(row as isize * matrix.strides()[0]);
        let (centre, _) = S::as_simd_f64s(centre.values());
        for (position, target) in block.rows_mut().enumerate() {
            if let Some(&ahead) = indices.get(position + LOOKAHEAD) {
                (0..=columns.min(128) / 8)
                    .for_each(|line| prefetch(start(ahead).wrapping_add(8 * line)));
            }
            // SAFETY: `load` checked the row, and that the entries of a row are adjacent.
            let source = unsafe { std::slice::from_raw_parts(start(indices[position]), columns) };
            let (whole, rest) = S::as_simd_f64s(source);
            let (target, _) = S::as_mut_simd_f64s(target);
            let mut tail = simd.partial_load_f64s(rest);
            for (vector, (target, &centre)) in target.iter_mut().zip(centre).enumerate() {
                let value = match whole.get(vector) {
                    Some(&value) => value,
                    None => std::mem::replace(&mut tail, simd.splat_f64s(0.0)),
                };
                *target = simd.sub_f64s(value, centre);
            }
        }
    }
}

#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code))]
fn prefetch(_address: *const f64) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint; it never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch(_address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
}
