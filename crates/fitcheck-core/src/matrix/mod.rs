//! Arithmetic on views of a matrix: maps, moments, linear scores and principal axes.

mod affine;
mod axes;
mod cells;
mod impute;
mod linear;
mod moments;
mod read;
mod relation;
mod row_space;
mod scan;
mod stretch;

pub use self::{
    affine::Affine,
    axes::PrincipalAxes,
    cells::share_moments,
    impute::Impute,
    linear::LinearForm,
    moments::{Moments, Order},
    relation::Relation,
};
pub(crate) use self::{
    cells::{Cells, SharedRows},
    row_space::RowSpace,
    scan::Scan,
};

/// The eigenvalues of a finite, symmetric matrix, largest first.
pub fn symmetric_eigenvalues(matrix: ndarray::Array2<f64>) -> crate::Result<Vec<f64>> {
    crate::require::columns(matrix.ncols(), matrix.nrows())?;
    crate::require::at_least("the matrix", matrix.nrows(), 1)?;
    Ok(crate::linalg::symmetric_eigen(matrix)?.0)
}

/// A row-major matrix of zeros that is quick to fill: on Linux, a large one asks for huge pages.
pub fn zeros(rows: usize, columns: usize) -> ndarray::Array2<f64> {
    let values = crate::kernels::large_zeros(rows.saturating_mul(columns));
    ndarray::Array2::from_shape_vec((rows, columns), values)
        .expect("there is a value for each cell")
}
