//! Data whose columns can be rearranged one at a time.

use std::borrow::Borrow;

use ndarray::Array2;

use super::{CopyRows, Data, Matrix, Rows, View};

/// Data whose columns can be shuffled one at a time, as permutation importance does.
///
/// Its methods panic on a row or column past the end, as indexing a slice does.
pub trait Columns: Data + CopyRows<Owned: Borrow<Self>> {
    /// What to call each column.
    fn column_labels(&self) -> Vec<String>;

    /// Overwrites one column of `copy` with this data's values at as many `rows`.
    fn refill(&self, copy: &mut Self::Owned, column: usize, rows: &Rows);
}

impl Columns for Matrix {
    fn column_labels(&self) -> Vec<String> {
        let view = View::new(self);
        (0..self.ncols()).map(|column| view.column_name(column)).collect()
    }

    fn refill(&self, copy: &mut Array2<f64>, column: usize, rows: &Rows) {
        let (from, mut to) = (self.column(column), copy.column_mut(column));
        rows.iter().enumerate().for_each(|(place, row)| to[place] = from[row]);
    }
}
