//! A few leading eigenvectors of a large matrix, by block Lanczos with full reorthogonalisation.
//!
//! A block as wide as the number wanted cannot overlook a repeated eigenvalue, as one vector can.
//! Reference: Golub and Van Loan (2013), *Matrix Computations*, section 10.3.6.

use faer::MatRef;
use ndarray::{Array2, ArrayView2, s};
use rayon::prelude::*;

use super::symmetric_eigen;
use crate::kernels::{Panel, Part, add_scaled, add_wide_product, blocks, dot, vectorized};
use crate::{Random, Result};

/// The residual, as a share of the largest eigenvalue, that a whole decomposition would leave too.
const TOLERANCE: f64 = 1e-13;

/// Like [`symmetric_eigen`], for a positive semidefinite matrix, but it may stop at the first `count`.
pub(crate) fn leading_eigen(
    matrix: ArrayView2<'_, f64>,
    count: usize,
) -> Result<(Vec<f64>, Array2<f64>)> {
    let (size, width) = (matrix.nrows(), count.saturating_add(2));
    let scale = matrix.diag().fold(0.0, |largest: f64, &entry| largest.max(entry));
    // Past a third of the size, the whole decomposition is cheaper.
    let steps = if size >= 300 && scale > 0.0 { size / 3 / width } else { 0 };
    if let Some(values) = matrix.as_slice().filter(|_| steps >= 8) {
        let mut krylov =
            Krylov { size, basis: Vec::new(), images: Vec::new(), random: Random::new(0) };
        let mut block = krylov.random.normals(width * size);
        for step in 1..=steps {
            block = krylov.extend(values, scale, block);
            if step % 4 == 0
                && let Some((values, vectors)) = krylov.converged(count)?
            {
                return Ok((values.iter().map(|value| value * scale).collect(), vectors));
            }
        }
    }
    symmetric_eigen(matrix.to_owned())
}

/// Orthonormal rows, and each one's product with the matrix.
struct Krylov {
    size: usize,
    basis: Vec<f64>,
    images: Vec<f64>,
    random: Random,
}

impl Krylov {
    /// Adds the rows of `block` to the basis, and returns their images under `matrix / scale`.
    fn extend(&mut self, matrix: &[f64], scale: f64, mut block: Vec<f64>) -> Vec<f64> {
        let (size, width) = (self.size, block.len() / self.size);
        for vector in block.chunks_exact_mut(size) {
            while !self.orthonormalise(vector) {
                vector.copy_from_slice(&self.random.normals(size));
            }
            self.basis.extend_from_slice(vector);
        }
        let slabs: Vec<_> = blocks(0..size, 256).collect();
        let multiply = |rows: std::ops::Range<usize>| {
            let slab = MatRef::from_row_major_slice(
                &matrix[rows.start * size..rows.end * size],
                rows.len(),
                size,
            );
            let mut product = Panel::zeros(rows.len(), width);
            add_wide_product(
                &mut product,
                slab,
                MatRef::from_row_major_slice(&block, width, size),
                Part::All,
            );
            product
        };
        let products: Vec<Panel> = slabs.into_par_iter().map(multiply).collect();
        for (column, entries) in products.iter().flat_map(Panel::rows).enumerate() {
            (0..width).for_each(|row| block[row * size + column] = entries[row] / scale);
        }
        self.images.extend_from_slice(&block);
        block
    }

    /// Takes the basis out of `vector`, twice, and says whether more than rounding is left.
    fn orthonormalise(&self, vector: &mut [f64]) -> bool {
        vectorized(
            #[inline(always)]
            || {
                let mut length = 0.0;
                for _ in 0..2 {
                    for known in self.basis.chunks_exact(self.size) {
                        let share = dot(known, vector);
                        add_scaled(vector, -share, known);
                    }
                    length = dot(vector, vector).sqrt();
                    vector.iter_mut().for_each(|entry| *entry /= length);
                }
                length > 0.5
            },
        )
    }

    /// The best `count` eigenpairs within the basis, if they are those of the matrix.
    fn converged(&self, count: usize) -> Result<Option<(Vec<f64>, Array2<f64>)>> {
        let rank = self.basis.len() / self.size;
        let [basis, images] = [&self.basis, &self.images]
            .map(|rows| MatRef::from_row_major_slice(rows, rank, self.size));
        let mut small = Panel::zeros(rank, rank);
        add_wide_product(&mut small, basis, images, Part::Upper);
        small.mirror();
        let (mut values, mixtures) =
            symmetric_eigen(Array2::from_shape_fn((rank, rank), |(i, j)| small.row(i)[j]))?;
        values.truncate(count);
        let [vectors, images] = [&self.basis, &self.images].map(|rows| {
            let rows = ArrayView2::from_shape((rank, self.size), rows).expect("the rows are whole");
            rows.t().dot(&mixtures.slice(s![.., ..count]))
        });
        let residuals = images - &vectors * &ndarray::aview1(&values);
        let is_small = |residual: ndarray::ArrayView1<'_, f64>| {
            residual.dot(&residual).sqrt() <= TOLERANCE * values[0]
        };
        Ok(residuals.columns().into_iter().all(is_small).then_some((values, vectors)))
    }
}
