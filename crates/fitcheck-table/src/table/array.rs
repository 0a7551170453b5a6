//! Tables to and from matrices.

use std::borrow::Cow;

use fitcheck_core::bulk::{filled, room, transpose};
use fitcheck_core::{Error, ErrorKind, Matrix, Result, require};
use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;

use super::{TASK_CELLS, Table};
use crate::Column;
use crate::column::Cells;

/// Rows transposed at a time: long enough for runs of whole cache lines from each column.
const BLOCK_ROWS: usize = 128;
/// Columns copied together: a cache line of a row-major matrix.
const GROUP_COLUMNS: usize = 8;

impl Table {
    /// A table with a column for each of the matrix's, under these `names`.
    ///
    /// ```
    /// use fitcheck_table::Table;
    ///
    /// let x = ndarray::array![[1.0, 2.0], [3.0, 4.0]];
    /// assert_eq!(Table::from_array(["a", "b"], &x)?.to_array()?, x);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn from_array(names: impl IntoIterator<Item: AsRef<str>>, matrix: &Matrix) -> Result<Self> {
        let names: Vec<String> = names.into_iter().map(|name| name.as_ref().into()).collect();
        if names.len() != matrix.ncols() {
            let problem = format!("there are {} names for {} columns", names.len(), matrix.ncols());
            return Err(Error::new(ErrorKind::ShapeMismatch, problem, "give one name for each"));
        }
        require::rows(matrix.nrows())?;
        let copy = |(names, group): (&[String], ArrayView2<f64>)| {
            let mut columns: Vec<_> = names.iter().map(|_| room(group.nrows())).collect();
            for block in group.axis_chunks_iter(Axis(0), BLOCK_ROWS) {
                for (numbers, part) in columns.iter_mut().zip(block.columns()) {
                    numbers.extend((0..part.len()).map(|row| part[row]));
                }
            }
            let named = names.iter().zip(columns);
            named.map(|(name, numbers)| Column::from_cells(name, Cells::Numbers(numbers))).collect()
        };
        let groups = matrix.axis_chunks_iter(Axis(1), GROUP_COLUMNS);
        let groups: Vec<_> = names.chunks(GROUP_COLUMNS).zip(groups).collect();
        let least = TASK_CELLS / GROUP_COLUMNS / matrix.nrows().max(1);
        let columns = groups.into_par_iter().with_min_len(least).map(copy);
        let columns = columns.collect::<Vec<Vec<_>>>().concat();
        Self { row_count: matrix.nrows(), ..Self::new() }.holding(columns)
    }

    /// The table as a row-major matrix. Booleans are 0 and 1, missing cells NaN, and text an error.
    pub fn to_array(&self) -> Result<Array2<f64>> {
        let columns = self.columns.iter().map(|column| match column.cells() {
            Cells::Numbers(numbers) => Ok(Cow::Borrowed(&numbers[..])),
            _ => column.to_numbers().map(Cow::Owned).map_err(|error| self.locate(error)),
        });
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let width = columns.len().max(1);
        let part = (TASK_CELLS / 2 / width).max(BLOCK_ROWS) * width;
        let cells = filled(self.row_count * columns.len(), part, |start, cells| {
            transpose(&columns, start / width.., cells, width, 0);
        });
        Ok(Array2::from_shape_vec((self.row_count, columns.len()), cells)
            .expect("each row is whole"))
    }
}
