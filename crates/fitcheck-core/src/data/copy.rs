//! Copying some rows of data, in the caller's own type.

use ndarray::{Array1, Array2, ArrayBase, ArrayRef1, Ix1, Ix2};

use super::{Matrix, Rows, View};

/// A list, matrix, table or column, of which some rows can be copied.
pub trait CopyRows {
    /// What holds the copy: a vector for a slice, an owned array for a view.
    type Owned;

    /// How many rows there are to copy from.
    fn height(&self) -> usize;

    /// A copy of these rows.
    ///
    /// # Panics
    /// If a row is past the end, as indexing a slice does.
    fn copy_rows(&self, rows: &Rows) -> Self::Owned;
}

impl<T: Clone> CopyRows for [T] {
    type Owned = Vec<T>;

    fn height(&self) -> usize {
        self.len()
    }

    fn copy_rows(&self, rows: &Rows) -> Vec<T> {
        rows.gather(self)
    }
}

impl<T: Clone> CopyRows for ArrayRef1<T> {
    type Owned = Array1<T>;

    fn height(&self) -> usize {
        self.len()
    }

    fn copy_rows(&self, rows: &Rows) -> Array1<T> {
        rows.iter().map(|row| self[row].clone()).collect()
    }
}

impl CopyRows for Matrix {
    type Owned = Array2<f64>;

    fn height(&self) -> usize {
        self.nrows()
    }

    fn copy_rows(&self, rows: &Rows) -> Array2<f64> {
        View::new(self).at_rows(rows.clone()).to_array()
    }
}

macro_rules! copied_as {
    ($([$($generics:tt)*] $type:ty => $borrowed:ty),*) => {$(
        impl<$($generics)*> CopyRows for $type {
            type Owned = <$borrowed as CopyRows>::Owned;

            fn height(&self) -> usize {
                <$borrowed>::height(self)
            }

            fn copy_rows(&self, rows: &Rows) -> Self::Owned {
                <$borrowed>::copy_rows(self, rows)
            }
        }
    )*};
}

copied_as!(
    [T: Clone] Vec<T> => [T],
    [T: Clone, const N: usize] [T; N] => [T],
    [T: Clone, S: ndarray::Data<Elem = T>] ArrayBase<S, Ix1> => ArrayRef1<T>,
    [S: ndarray::Data<Elem = f64>] ArrayBase<S, Ix2> => Matrix
);
