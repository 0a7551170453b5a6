//! The pure Rust back end. Every call to faer is sequential, and large triangles are halved by
//! their size alone, so the bits do not depend on the thread count.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::linalg::matmul::triangular::BlockStructure::{Rectangular, TriangularLower};
use faer::linalg::matmul::triangular::matmul;
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::{Accum, ColMut, MatMut, MatRef, Par};
use ndarray::Array2;

/// The order of the largest triangle that is not shared among threads.
const MOST_ON_ONE_THREAD: usize = 384;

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
    factorise(transposed(&mut matrix)?)?;
    Some(matrix)
}

fn factorise(matrix: MatMut<'_, f64>) -> Option<()> {
    let size = matrix.nrows();
    if size <= MOST_ON_ONE_THREAD {
        let scratch = cholesky_in_place_scratch::<f64>(size, Par::Seq, Default::default());
        let mut buffer = MemBuffer::new(scratch);
        let stack = MemStack::new(&mut buffer);
        let outcome =
            cholesky_in_place(matrix, Default::default(), Par::Seq, stack, Default::default());
        return outcome.ok().map(drop);
    }
    let (mut first, _, mut below, mut rest) = matrix.split_at_mut(size / 2, size / 2);
    factorise(first.as_mut())?;
    solve_in_halves(first.as_ref(), below.as_mut().transpose_mut());
    let half = rest.nrows() / 2;
    let (upper, lower) = below.as_ref().split_at_row(half);
    let (top, _, corner, bottom) = rest.as_mut().split_at_mut(half, half);
    let subtract = |from: MatMut<'_, f64>, shape, a: MatRef<'_, f64>, b: MatRef<'_, f64>| {
        matmul(from, shape, Accum::Add, a, Rectangular, b.transpose(), Rectangular, -1.0, Par::Seq);
    };
    rayon::join(
        || subtract(corner, Rectangular, lower, upper),
        || {
            subtract(top, TriangularLower, upper, upper);
            subtract(bottom, TriangularLower, lower, lower);
        },
    );
    factorise(rest)
}

pub(super) fn invert_upper(factor: &Array2<f64>) -> Option<Array2<f64>> {
    let size = factor.nrows();
    let mut inverse = crate::matrix::zeros(size, size);
    invert(
        transposed(&mut inverse)?,
        MatRef::from_column_major_slice(factor.as_slice()?, size, size),
    );
    Some(inverse)
}

/// The corner of the inverse is `-last⁻¹ below first⁻¹`.
fn invert(inverse: MatMut<'_, f64>, lower: MatRef<'_, f64>) {
    let half = lower.nrows() / 2;
    if lower.nrows() <= MOST_ON_ONE_THREAD {
        return invert_lower_triangular(inverse, lower, Par::Seq);
    }
    let (first, _, below, last) = lower.split_at(half, half);
    let (mut top, _, mut corner, bottom) = inverse.split_at_mut(half, half);
    rayon::join(|| invert(top.as_mut(), first), || invert(bottom, last));
    let multiply = |to: MatMut<'_, f64>, rows: MatRef<'_, f64>| {
        let (top, accumulation) = (top.as_ref(), Accum::Replace);
        matmul(
            to,
            Rectangular,
            accumulation,
            rows,
            Rectangular,
            top,
            TriangularLower,
            -1.0,
            Par::Seq,
        );
    };
    let (to, from) = (corner.as_mut().split_at_row_mut(half / 2), below.split_at_row(half / 2));
    rayon::join(|| multiply(to.0, from.0), || multiply(to.1, from.1));
    solve_in_halves(last, corner);
}

/// Replaces `columns` by `lower⁻¹ columns`.
fn solve_in_halves(lower: MatRef<'_, f64>, columns: MatMut<'_, f64>) {
    let half = columns.ncols() / 2;
    let (left, right) = columns.split_at_col_mut(half);
    let solve = |part: MatMut<'_, f64>| solve_lower_triangular_in_place(lower, part, Par::Seq);
    rayon::join(|| solve(left), || solve(right));
}
