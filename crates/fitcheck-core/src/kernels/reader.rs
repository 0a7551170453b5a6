//! Copying chosen rows of a matrix into the cache, centring them on the way.

use std::ops::Range;

use pulp::{Simd, WithSimd};

use super::prefetch::prefetch_row;
use super::{LANES, Panel, prefetch};
use crate::{Matrix, Rows};

/// Loads blocks of rows as `[x - centre, 1, spare]`, whatever the layout of `x`.
///
/// The column of ones serves the intercept. The spare one is room for a response, and is 0
/// unless the caller writes to it.
pub(crate) struct Reader<'a> {
    matrix: &'a Matrix,
    rows: &'a Rows,
    centre: &'a [f64],
    indices: Vec<usize>,
    block: Panel,
    capacity: usize,
}

/// How many rows ahead to ask the memory for. Scattered rows defeat the hardware's own guess.
const LOOKAHEAD: usize = 16;

/// A matrix with fewer entries stays in the cache, and needs no such requests.
const CACHED_ENTRIES: usize = 1 << 16;

impl<'a> Reader<'a> {
    /// A reader whose blocks stay in the cache, for work that touches each value a few times.
    pub(crate) fn new(matrix: &'a Matrix, rows: &'a Rows, centre: &'a [f64]) -> Self {
        Self::with_room(matrix, rows, centre, 1 << 14)
    }

    /// A reader for large products, which on wide rows need deeper blocks than the cache holds.
    pub(crate) fn deep(matrix: &'a Matrix, rows: &'a Rows, centre: &'a [f64]) -> Self {
        Self::with_room(matrix, rows, centre, 1 << 19)
    }

    fn with_room(matrix: &'a Matrix, rows: &'a Rows, centre: &'a [f64], entries: usize) -> Self {
        let columns = matrix.ncols();
        assert_eq!(centre.len(), columns);
        let capacity = match columns {
            0..=12 => 256,
            13..=256 => 64,
            _ => (entries / columns).clamp(4, 256),
        };
        let capacity = capacity.min(rows.len()).max(1);
        let mut block = Panel::zeros(capacity, columns + 2);
        block.rows_mut().for_each(|row| row[columns] = 1.0);
        let indices = Vec::with_capacity(2 * capacity + LOOKAHEAD);
        Self { matrix, rows, centre, indices, block, capacity }
    }

    /// The most rows in a block.
    pub(crate) fn capacity(&self) -> usize {
        self.capacity
    }

    /// Loads the rows at `positions`, and returns them with their indices in the matrix.
    pub(crate) fn load(&mut self, positions: Range<usize>) -> (&mut Panel, &[usize]) {
        self.block.set_rows(positions.len());
        self.indices.clear();
        let is_large = self.matrix.len() > CACHED_ENTRIES;
        let ahead = if is_large { self.capacity.max(LOOKAHEAD) } else { 0 };
        self.rows.copy_into(positions.start..positions.end + ahead, &mut self.indices);
        pulp::Arch::new().dispatch(Load(self));
        (&mut self.block, &self.indices[..positions.len()])
    }

    #[inline(always)]
    #[expect(unsafe_code)]
    fn load_by_rows<S: Simd>(&mut self, simd: S) {
        let Self { matrix, centre, indices, block, .. } = self;
        let (columns, first, row_step) = (centre.len(), matrix.as_ptr(), matrix.strides()[0]);
        let start = |row: usize| first.wrapping_offset(row as isize * row_step);
        let is_large = matrix.len() > CACHED_ENTRIES;
        // The last vector overlaps the one before, which costs less than a masked one.
        let last = columns - S::F64_LANES;
        let (centres, last_centre) =
            (S::as_simd_f64s(centre).0, S::as_simd_f64s(&centre[last..]).0[0]);
        for (position, target) in block.rows_mut().enumerate() {
            if is_large && let Some(&ahead) = indices.get(position + LOOKAHEAD) {
                prefetch_row(start(ahead), columns);
            }
            // SAFETY: the caller checked the row, and that the entries of a row are adjacent.
            let source = unsafe { std::slice::from_raw_parts(start(indices[position]), columns) };
            let vectors = S::as_mut_simd_f64s(target).0.iter_mut().zip(S::as_simd_f64s(source).0);
            for ((target, &value), &centre) in vectors.zip(centres) {
                *target = simd.sub_f64s(value, centre);
            }
            S::as_mut_simd_f64s(&mut target[last..columns]).0[0] =
                simd.sub_f64s(S::as_simd_f64s(&source[last..]).0[0], last_centre);
        }
        let later = indices.get(block.row_count() + LOOKAHEAD..).unwrap_or_default();
        block.upcoming.starts.clear();
        if later.last().is_some_and(|&last| last != later[0] + later.len() - 1) {
            block.upcoming.starts.extend(later.iter().map(|&row| start(row).addr()));
            block.upcoming.columns = columns;
        }
    }

    #[inline(always)]
    #[expect(unsafe_code)]
    fn load_by_columns(&mut self) {
        let (row_step, column_step) = (self.matrix.strides()[0], self.matrix.strides()[1]);
        let indices = &self.indices[..self.block.row_count()];
        let is_large = self.matrix.len() > CACHED_ENTRIES && self.centre.len() > 2;
        for (column, centre) in self.centre.iter().enumerate() {
            let top = self.matrix.as_ptr().wrapping_offset(column as isize * column_step);
            for (target, &row) in self.block.rows_mut().zip(indices) {
                let source = top.wrapping_offset(row as isize * row_step);
                if is_large {
                    prefetch(source.wrapping_offset(2 * column_step));
                }
                // SAFETY: the caller checked the row, and the column is one of the matrix's.
                target[column] = unsafe { *source } - centre;
            }
        }
    }
}

struct Load<'r, 'a>(&'r mut Reader<'a>);

impl WithSimd for Load<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self(reader) = self;
        let row_count = reader.matrix.nrows();
        let in_bounds = reader.indices.iter().fold(true, |all, &row| all & (row < row_count));
        assert!(in_bounds && reader.indices.len() >= reader.block.row_count());
        if reader.centre.len() >= LANES && reader.matrix.strides()[1] == 1 {
            reader.load_by_rows(simd);
        } else {
            reader.load_by_columns();
        }
    }
}
