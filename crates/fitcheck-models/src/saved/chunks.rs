//! A design matrix that is written a chunk of rows at a time.

use std::ops::Range;

use fitcheck_core::output::printable;
use fitcheck_core::{Error, Result, Rows, View, bulk};
use fitcheck_formula::{Design, Schema};
use fitcheck_table::Table;
use ndarray::Array2;
use rayon::prelude::*;

/// The cells of a chunk that stays in the processor's cache.
const CHUNK_CELLS: usize = 1 << 16;

/// The columns of a schema on some rows of a table. A position is an index into those rows.
pub(crate) struct Chunks<'a> {
    design: Design<'a>,
    names: &'a [String],
    pub(crate) table: &'a Table,
    pub(crate) rows: Rows,
}

impl<'a> Chunks<'a> {
    pub(crate) fn new(schema: &'a Schema, table: &'a Table, rows: Rows) -> Result<Self> {
        Ok(Self { design: schema.design(table)?, names: schema.column_names(), table, rows })
    }

    /// The rows in a chunk: enough to outweigh merging its cross-products.
    pub(crate) fn size(&self) -> usize {
        let width = self.names.len();
        (CHUNK_CELLS / (width + 1)).clamp((8 * width).min(4096), 8192)
    }

    /// Calls `then` on the rows at `positions`, and places its error in the table.
    pub(crate) fn with_rows<T>(
        &self,
        positions: Range<usize>,
        then: impl FnOnce(Array2<f64>) -> Result<T>,
    ) -> Result<T> {
        let rows = self.rows.slice(positions);
        then(self.design.to_array(&rows)?).map_err(|error| self.locate(error, &rows))
    }

    fn locate(&self, mut error: Error, rows: &Rows) -> Error {
        if let Some(position) = error.place().row.filter(|&position| position < rows.len()) {
            error = error.at_row(rows.at(position));
        }
        if let Some(name) = error.place().column.and_then(|column| self.names.get(column)) {
            error = error.in_column(printable(name));
        }
        self.table.locate(error)
    }

    /// The numbers that `compute` gives for each chunk, one chunk after another.
    pub(crate) fn map(
        &self,
        compute: impl Fn(&View<'_>) -> Result<Vec<f64>> + Sync,
    ) -> Result<Vec<f64>> {
        let size = self.size();
        let part = |start| self.with_rows(start..start + size, |x| compute(&View::new(&*x)));
        let parts: Vec<_> = (0..self.rows.len()).into_par_iter().step_by(size).map(part).collect();
        let parts = parts.into_iter().collect::<Result<Vec<_>>>()?;
        let (count, part) = (parts.iter().map(Vec::len).sum(), parts.first().map_or(1, Vec::len));
        Ok(bulk::filled(count, part, |start, joined| joined.copy_from_slice(&parts[start / part])))
    }

    /// Merges what `leaf` gives for the positions of each chunk, in an order that sizes decide.
    pub(crate) fn reduce<T: Send>(
        &self,
        leaf: impl Fn(Range<usize>) -> Result<T> + Sync,
        merge: impl Fn(T, T) -> Result<T> + Sync,
    ) -> Result<T> {
        reduce(0..self.rows.len(), self.size(), &leaf, &merge)
    }

    /// The formula's offset on each row, if it has one.
    pub(crate) fn offset(&self) -> Result<Option<Vec<f64>>> {
        self.design.offset(&self.rows)
    }

    /// One value for each row of the table from one for each position; NaN on the other rows.
    pub(crate) fn spread(&self, values: impl IntoIterator<Item = f64>) -> Vec<f64> {
        if self.rows == Rows::all(self.table.row_count()) {
            // A vector is collected where it is.
            return values.into_iter().collect();
        }
        let mut cells = vec![f64::NAN; self.table.row_count()];
        self.rows.iter().zip(values).for_each(|(row, value)| cells[row] = value);
        cells
    }
}

fn reduce<T: Send>(
    positions: Range<usize>,
    size: usize,
    leaf: &(dyn Fn(Range<usize>) -> Result<T> + Sync),
    merge: &(dyn Fn(T, T) -> Result<T> + Sync),
) -> Result<T> {
    if positions.len() <= size {
        return leaf(positions);
    }
    let middle = positions.start + positions.len() / 2;
    let (left, right) = rayon::join(
        || reduce(positions.start..middle, size, leaf, merge),
        || reduce(middle..positions.end, size, leaf, merge),
    );
    merge(left?, right?)
}
