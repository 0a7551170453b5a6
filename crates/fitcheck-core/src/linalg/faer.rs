//! The pure Rust back end. Every call is sequential, since callers are already parallel.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::{ColMut, MatMut, MatRef, Par};
use ndarray::Array2;

/// A row-major square matrix, as faer's column-major view of its transpose.
fn transposed(matrix: &mut Array2<f64>) -> Option<MatMut<'_, f64>> {
    let size = matrix.nrows();
    Some(MatMut::from_column_major_slice_mut(matrix.as_slice_memory_order_mut()?, size, size))
}

/// Eigenvalues in ascending order, with eigenvectors as columns.
pub(super) fn symmetric_eigen(mut matrix: Array2<f64>) -> Option<(Vec<f64>, Array2<f64>)> {
    let size = matrix.nrows();
    let (mut values, mut vectors) = (vec![0.0; size], Array2::zeros((size, size)));
    let wanted = ComputeEigenvectors::Yes;
    let scratch = self_adjoint_evd_scratch::<f64>(size, wanted, Par::Seq, Default::default());
    self_adjoint_evd(
        transposed(&mut matrix)?.as_ref(),
        ColMut::from_slice_mut(&mut values).as_diagonal_mut(),
        transposed(&mut vectors),
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(scratch)),
        Default::default(),
    )
    .ok()?;
    Some((values, vectors.reversed_axes()))
}

/// The factor in the upper triangle of a row-major matrix; the rest is not to be read.
pub(super) fn cholesky(mut matrix: Array2<f64>) -> Option<Array2<f64>> {
    let scratch = cholesky_in_place_scratch::<f64>(matrix.nrows(), Par::Seq, Default::default());
    cholesky_in_place(
        transposed(&mut matrix)?,
        Default::default(),
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(scratch)),
        Default::default(),
    )
    .ok()?;
    Some(matrix)
}

pub(super) fn invert_upper(factor: &Array2<f64>) -> Option<Array2<f64>> {
    let size = factor.nrows();
    let mut inverse = Array2::zeros((size, size));
    let lower = MatRef::from_column_major_slice(factor.as_slice()?, size, size);
    invert_lower_triangular(transposed(&mut inverse)?, lower, Par::Seq);
    Some(inverse)
}
