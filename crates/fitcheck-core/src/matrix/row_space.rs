//! Wide data, seen through the products of its rows.

use faer::MatRef;
use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;

use super::{Affine, LinearForm};
use crate::kernels::{Panel, Part, add_scaled, add_wide_product, blocks, reduce, vectorized};
use crate::{Result, View};

/// The span of a wide view's rows, taken from a centre.
///
/// Principal axes lie in that span, and so do the slopes of any model with an L2 penalty. Both
/// can be found there, without a matrix the square of the columns.
pub(crate) struct RowSpace<'a> {
    centred: View<'a>,
    centre: Array1<f64>,
    /// The product of each pair of rows.
    pub(super) gram: Array2<f64>,
}

/// An orthonormal basis of a [`RowSpace`].
pub(crate) struct Basis {
    /// A row for each row of the view, and a column for each basis vector.
    pub(crate) coordinates: Array2<f64>,
    /// A row for each basis vector: the multiples of the view's rows that add up to it.
    recipes: Array2<f64>,
}

/// How many columns are written out at a time.
const SLAB: usize = 256;

fn as_faer(matrix: &Array2<f64>) -> MatRef<'_, f64> {
    let values = matrix.as_slice().expect("the matrix is row-major");
    MatRef::from_row_major_slice(values, matrix.nrows(), matrix.ncols())
}

impl<'a> RowSpace<'a> {
    /// The rows of `view` are finite.
    pub(crate) fn of(view: &View<'a>, centre: Array1<f64>) -> Result<Self> {
        let (rows, columns) = (view.row_count(), view.column_count());
        let centred = view.mapped(Affine::scaling(centre.clone(), Array1::ones(columns))?)?;
        let leaf = |part| {
            let mut gram = Panel::zeros(rows, rows);
            for slab in blocks(part, SLAB).map(|slab| centred.columns(slab)) {
                add_wide_product(&mut gram, as_faer(&slab), as_faer(&slab), Part::Upper);
            }
            gram
        };
        let mut gram = reduce(0..columns, (columns / 4).max(SLAB) + 1, &leaf, &Panel::plus);
        gram.mirror();
        Ok(Self {
            centred,
            centre,
            gram: Array2::from_shape_fn((rows, rows), |(i, j)| gram.row(i)[j]),
        })
    }

    /// The share of a sum of squares that rounding in the products could account for.
    pub(super) fn noise(&self) -> f64 {
        4.0 * f64::EPSILON * (self.gram.nrows() as f64).sqrt()
    }

    /// Gram-Schmidt on the products, always taking the row with most left: pivoted Cholesky.
    pub(crate) fn basis(&self) -> Basis {
        let rows = self.gram.nrows();
        let mut left = self.gram.diag().to_vec();
        // For each basis vector, every row's coordinate and then the vector's recipe.
        let mut found: Vec<f64> = Vec::new();
        loop {
            let candidates =
                (0..rows).filter(|&row| left[row] > self.noise() * self.gram[[row, row]]);
            let Some(pivot) = candidates.max_by(|&a, &b| left[a].total_cmp(&left[b])) else {
                break;
            };
            let mut next = [self.gram.row(pivot).to_vec(), vec![0.0; rows]].concat();
            next[rows + pivot] = 1.0;
            vectorized(
                #[inline(always)]
                || {
                    for known in found.chunks_exact(2 * rows) {
                        add_scaled(&mut next, -known[pivot], known);
                    }
                },
            );
            let share = 1.0 / left[pivot].sqrt();
            next.iter_mut().for_each(|entry| *entry *= share);
            left.iter_mut().zip(&next).for_each(|(left, taken)| *left -= taken * taken);
            left[pivot] = 0.0;
            found.extend(next);
        }
        let rank = found.len() / (2 * rows);
        Basis {
            coordinates: Array2::from_shape_fn((rows, rank), |(row, axis)| {
                found[2 * rows * axis + row]
            }),
            recipes: Array2::from_shape_fn((rank, rows), |(axis, row)| {
                found[2 * rows * axis + rows + row]
            }),
        }
    }

    /// For each row of `recipes`, the sum of those multiples of the view's rows.
    pub(super) fn combine(&self, recipes: &Array2<f64>) -> Array2<f64> {
        let recipes = recipes.as_standard_layout().into_owned();
        let mut directions = Array2::zeros((recipes.nrows(), self.centre.len()));
        let slabs: Vec<_> = directions.axis_chunks_iter_mut(Axis(1), SLAB).collect();
        slabs.into_par_iter().enumerate().for_each(|(index, mut target)| {
            let slab = self.centred.columns(index * SLAB..index * SLAB + target.ncols());
            let mut product = Panel::zeros(target.nrows(), target.ncols());
            add_wide_product(
                &mut product,
                as_faer(&recipes),
                as_faer(&slab).transpose(),
                Part::All,
            );
            for (row, mut target) in target.rows_mut().into_iter().enumerate() {
                target.assign(&ndarray::aview1(product.row(row)));
            }
        });
        directions
    }

    /// A `form` on the coordinates of `basis`, as a form on the view's own columns.
    pub(crate) fn expand(&self, basis: &Basis, form: &LinearForm) -> LinearForm {
        let slopes = self.combine(&form.slopes.dot(&basis.recipes));
        LinearForm { centre: self.centre.clone(), slopes, levels: form.intercepts() }
    }
}
