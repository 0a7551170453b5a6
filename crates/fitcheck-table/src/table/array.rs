//! Tables to and from matrices.

use std::borrow::Cow;

use fitcheck_core::{Error, ErrorKind, Matrix, Result};
use ndarray::Array2;
use rayon::prelude::*;

use super::Table;
use crate::{Column, Values};

/// Rows transposed at a time: long enough for runs of whole cache lines from each column.
const BLOCK_ROWS: usize = 128;
/// The fewest cells worth handing to another thread.
const TASK_CELLS: usize = 1 << 16;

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
        let columns = names.par_iter().enumerate().with_min_len(TASK_CELLS / matrix.nrows().max(1));
        let columns = columns.map(|(at, name)| Column::new(name, matrix.column(at))).collect();
        Self { row_count: matrix.nrows(), ..Self::new() }.holding(columns)
    }

    /// The table as a row-major matrix. Booleans are 0 and 1, missing cells NaN, and text an error.
    pub fn to_array(&self) -> Result<Array2<f64>> {
        let columns = self.columns.iter().map(|column| match column.values() {
            Values::Numbers(numbers) => Ok(Cow::Borrowed(numbers)),
            _ => column.to_numbers().map(Cow::Owned).map_err(|error| self.locate(error)),
        });
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let width = columns.len().max(1);
        let mut matrix = Array2::zeros((self.row_count, columns.len()));
        let blocks = matrix.as_slice_mut().unwrap_or_default().par_chunks_mut(BLOCK_ROWS * width);
        blocks.with_min_len(TASK_CELLS / (BLOCK_ROWS * width)).enumerate().for_each(
            |(at, block)| {
                for (position, column) in columns.iter().enumerate() {
                    for (row, &value) in
                        block.chunks_exact_mut(width).zip(&column[at * BLOCK_ROWS..])
                    {
                        row[position] = value;
                    }
                }
            },
        );
        Ok(matrix)
    }
}
