//! The LAPACK back end. Inputs fill both triangles, so it does not matter which one is read.

use ndarray::Array2;
use ndarray_linalg::{CholeskyInto, Diag, EighInto, SolveTriangularInto, UPLO};

/// Eigenvalues in ascending order, with eigenvectors as columns.
pub(super) fn symmetric_eigen(matrix: Array2<f64>) -> Option<(Vec<f64>, Array2<f64>)> {
    let (values, vectors) = matrix.eigh_into(UPLO::Upper).ok()?;
    Some((values.to_vec(), vectors))
}

/// The factor in the upper triangle of a row-major matrix.
pub(super) fn cholesky(matrix: Array2<f64>) -> Option<Array2<f64>> {
    Some(matrix.cholesky_into(UPLO::Upper).ok()?.as_standard_layout().into_owned())
}

pub(super) fn invert_upper(factor: &Array2<f64>) -> Option<Array2<f64>> {
    factor.solve_triangular_into(UPLO::Upper, Diag::NonUnit, Array2::eye(factor.nrows())).ok()
}
