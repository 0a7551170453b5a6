//! Factorisations: on faer, or on LAPACK under the feature `openblas`.
//!
//! Invariant: nothing outside this module knows which back end is in use.

#[cfg_attr(not(feature = "openblas"), path = "faer.rs")]
#[cfg_attr(feature = "openblas", path = "lapack.rs")]
mod backend;
mod leading;

use ndarray::{Array2, s};

pub(crate) use self::leading::leading_eigen;
use crate::kernels::{add_scaled, dot, vectorized};
use crate::{Error, ErrorKind, Result};

/// The eigenvalues of a symmetric matrix, largest first, and their eigenvectors as columns.
pub(crate) fn symmetric_eigen(matrix: Array2<f64>) -> Result<(Vec<f64>, Array2<f64>)> {
    // Entries near 1 keep the iteration's own thresholds relative.
    let size = matrix.diag().fold(f64::MIN_POSITIVE, |size, value| value.abs().max(size));
    let (values, vectors) = backend::symmetric_eigen(matrix / size).ok_or_else(|| {
        let problem = "the eigenvalues did not converge";
        Error::new(ErrorKind::NotConverged, problem, "scale the columns first")
    })?;
    let values = values.iter().rev().map(|value| value * size).collect();
    Ok((values, vectors.slice_move(s![.., ..;-1])))
}

/// The upper triangular `R` with `RᵀR` equal to a positive definite matrix. Row-major.
pub(crate) struct Cholesky(Array2<f64>);

impl Cholesky {
    /// Factorises a symmetric `matrix`, unless rounding shows it not to be positive definite.
    pub(crate) fn new(matrix: Array2<f64>) -> Option<Self> {
        let factor = if matrix.is_empty() { matrix } else { backend::cholesky(matrix)? };
        factor.diag().iter().all(|pivot| pivot.is_finite()).then_some(Self(factor))
    }

    /// Replaces `values` by `R⁻ᵀ values`.
    pub(crate) fn solve_transposed(&self, values: &mut [f64]) {
        vectorized(
            #[inline(always)]
            || {
                for (i, row) in self.rows().enumerate() {
                    values[i] /= row[i];
                    let factor = -values[i];
                    add_scaled(&mut values[i + 1..], factor, &row[i + 1..]);
                }
            },
        );
    }

    /// Replaces `values` by `R⁻¹ values`.
    pub(crate) fn solve_upper(&self, values: &mut [f64]) {
        vectorized(
            #[inline(always)]
            || {
                for (i, row) in self.rows().enumerate().rev() {
                    values[i] = (values[i] - dot(&row[i + 1..], &values[i + 1..])) / row[i];
                }
            },
        );
    }

    /// `R⁻¹`.
    pub(crate) fn inverse_factor(&self) -> Option<Array2<f64>> {
        if self.0.is_empty() { Some(self.0.clone()) } else { backend::invert_upper(&self.0) }
    }

    fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.0.as_slice().expect("the factor is row-major").chunks_exact(self.0.ncols().max(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The covariance of a random walk, min(i, j) + 1, has ones as its factor and differences as
    /// that one's inverse. Scaling its rows and columns makes every entry distinct.
    #[test]
    fn large_factors_and_inverses_match_a_random_walks() {
        let (size, scale) = (803, |i: usize| 1.0 + (i % 17) as f64 / 16.0);
        let mut matrix = Array2::from_shape_fn((size, size), |(i, j)| {
            (i.min(j) + 1) as f64 * scale(i) * scale(j)
        });
        let inverse = Cholesky::new(matrix.clone()).unwrap().inverse_factor().unwrap();
        for ((i, j), entry) in inverse.indexed_iter() {
            let expected = (f64::from(j == i) - f64::from(j == i + 1)) / scale(i);
            assert!((entry - expected).abs() < 1e-10, "{i}, {j}");
        }
        matrix[[700, 700]] *= 0.5;
        assert!(Cholesky::new(matrix).is_none());
    }
}
