//! The directions in which a view's rows vary.

use faer::MatRef;
use ndarray::{Array1, Array2, Axis, s};
use rayon::prelude::*;

use super::{Affine, LinearForm, Moments, Order};
use crate::kernels::{Panel, Part, add_wide_product, blocks, reduce};
use crate::linalg::leading_eigen;
use crate::{Result, View};

/// The principal axes of a view: the eigenvectors of its centred cross-products.
pub struct PrincipalAxes<'a> {
    moments: Moments,
    squares: Vec<f64>,
    vectors: Vectors<'a>,
}

enum Vectors<'a> {
    Columns(Array2<f64>),
    Rows(Box<RowSpace<'a>>),
}

impl<'a> PrincipalAxes<'a> {
    /// Finds the axes, from the products of the columns or, on wide data, of the rows.
    ///
    /// It may stop after the first `wanted`.
    pub fn of(view: &View<'a>, wanted: usize) -> Result<Self> {
        if view.is_wide() {
            let moments = view.moments(Order::Variances)?;
            let space = RowSpace::leading(view, moments.means(), wanted)?;
            return Ok(Self {
                moments,
                squares: space.squares.clone(),
                vectors: Vectors::Rows(Box::new(space)),
            });
        }
        let moments = view.moments(Order::Covariances)?;
        let products = moments.products().expect("covariances have products");
        let (mut squares, vectors) = leading_eigen(products, wanted.max(1))?;
        squares.iter_mut().for_each(|square| *square = square.max(0.0));
        Ok(Self { moments, squares, vectors: Vectors::Columns(vectors) })
    }

    /// The means and sums of squares of the view's own columns.
    pub fn moments(&self) -> &Moments {
        &self.moments
    }

    /// The sum of squares along each axis, largest first. Wide data has an axis for each
    /// dimension that its rows span.
    pub fn squares(&self) -> &[f64] {
        &self.squares
    }

    /// Up to `count` of the first axes, as rows of unit length.
    pub fn leading(&self, count: usize) -> Array2<f64> {
        let count = count.min(self.squares.len());
        match &self.vectors {
            Vectors::Columns(vectors) => {
                vectors.slice(s![.., ..count]).t().as_standard_layout().into_owned()
            }
            Vectors::Rows(space) => {
                space.directions(&Array2::eye(self.squares.len()).slice_move(s![..count, ..]))
            }
        }
    }
}

/// Orthonormal coordinates for the span of a wide view's rows.
///
/// A model with an L2 penalty has its slopes in that span, so it can be fitted to these few
/// coordinates instead, and no matrix with the square of the columns is formed.
pub(crate) struct RowSpace<'a> {
    centred: View<'a>,
    centre: Array1<f64>,
    squares: Vec<f64>,
    /// A row for each axis: the multiples of the centred rows that add up to it.
    recipes: Array2<f64>,
    /// A row for each row of the view, and a column for each axis.
    pub(crate) coordinates: Array2<f64>,
}

/// How many columns of a wide view are written out at a time.
const SLAB: usize = 256;

fn as_faer(matrix: &Array2<f64>) -> MatRef<'_, f64> {
    let values = matrix.as_slice().expect("the matrix is row-major");
    MatRef::from_row_major_slice(values, matrix.nrows(), matrix.ncols())
}

impl<'a> RowSpace<'a> {
    /// The span of the rows of `view`, which are finite, taken from `centre`.
    pub(crate) fn of(view: &View<'a>, centre: Array1<f64>) -> Result<Self> {
        Self::leading(view, centre, usize::MAX)
    }

    fn leading(view: &View<'a>, centre: Array1<f64>, wanted: usize) -> Result<Self> {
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
        let gram = Array2::from_shape_fn((rows, rows), |(i, j)| gram.row(i)[j]);
        let weights = view.weights().map_or_else(|| Array1::ones(rows), Array1::from);
        let roots = weights.mapv(f64::sqrt);
        let weighted = &gram * &roots * roots.view().insert_axis(Axis(1));
        let (mut squares, vectors) = leading_eigen(weighted.view(), wanted.max(1))?;
        let noise = squares[0] * f64::EPSILON * (rows as f64).sqrt() * 4.0;
        squares.retain(|&square| square > noise);
        let recipes = Array2::from_shape_fn((squares.len(), rows), |(axis, row)| {
            vectors[[row, axis]] * roots[row] / squares[axis].sqrt()
        });
        // A row without weight has no say in any fit, so it may as well sit at the centre.
        let coordinates = Array2::from_shape_fn((rows, squares.len()), |(row, axis)| {
            if weights[row] > 0.0 {
                recipes[[axis, row]] * squares[axis] / weights[row]
            } else {
                0.0
            }
        });
        Ok(Self { centred, centre, squares, recipes, coordinates })
    }

    /// The rows of `mixtures`, given in these coordinates, in the view's own columns.
    fn directions(&self, mixtures: &Array2<f64>) -> Array2<f64> {
        let recipes = mixtures.dot(&self.recipes).as_standard_layout().into_owned();
        let mut directions = Array2::zeros((mixtures.nrows(), self.centre.len()));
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

    /// A `form` on these coordinates, as a form on the view's own columns.
    pub(crate) fn expand(&self, form: &LinearForm) -> LinearForm {
        let slopes = self.directions(&form.slopes);
        LinearForm { centre: self.centre.clone(), slopes, levels: form.intercepts() }
    }
}
