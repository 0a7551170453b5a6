//! The directions in which a view's rows vary.

use ndarray::{Array1, Array2, Axis, s};

use super::{Moments, Order, RowSpace};
use crate::linalg::leading_eigen;
use crate::{Result, View};

/// The principal axes of a view: the eigenvectors of its centred cross-products.
pub struct PrincipalAxes<'a> {
    moments: Moments,
    squares: Vec<f64>,
    /// A column for each axis: the axis itself or, on wide data, its recipe in `space`.
    vectors: Array2<f64>,
    space: Option<RowSpace<'a>>,
}

impl<'a> PrincipalAxes<'a> {
    /// Finds the axes, from the products of the columns or, on wide data, of the rows.
    ///
    /// It may stop after the first `wanted`.
    pub fn of(view: &View<'a>, wanted: usize) -> Result<Self> {
        if view.is_wide() {
            return Self::of_wide(view, wanted);
        }
        let moments = view.moments(Order::Covariances)?;
        let products = moments.products().expect("covariances have products");
        let (mut squares, mut vectors) = leading_eigen(products, wanted.max(1))?;
        // A constant column has no part in an axis that varies. The rounding left in its place
        // would be magnified by a new row in which that column is large.
        for (mut loadings, _) in vectors
            .rows_mut()
            .into_iter()
            .zip(products.diag())
            .filter(|(_, square)| **square == 0.0)
        {
            loadings.mapv_inplace(|loading| if loading.abs() < 1e-8 { 0.0 } else { loading });
        }
        squares.iter_mut().for_each(|square| *square = square.max(0.0));
        Ok(Self { moments, squares, vectors, space: None })
    }

    fn of_wide(view: &View<'a>, wanted: usize) -> Result<Self> {
        let moments = view.moments(Order::Variances)?;
        let space = RowSpace::of(view, moments.means())?;
        let roots =
            view.weights().map_or_else(|| Array1::ones(view.row_count()), Array1::from).sqrt();
        let by_row = roots.view().insert_axis(Axis(1));
        let (mut squares, vectors) =
            leading_eigen((&space.gram * &roots * by_row).view(), wanted.max(1))?;
        let noise = squares[0] * space.noise();
        squares.retain(|&square| square > noise);
        let vectors =
            &vectors.slice(s![.., ..squares.len()]) * &by_row / ndarray::aview1(&squares).sqrt();
        Ok(Self { moments, squares, vectors, space: Some(space) })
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
        let columns = self.vectors.slice(s![.., ..count.min(self.squares.len())]);
        let rows = columns.t().as_standard_layout().into_owned();
        self.space.as_ref().map(|space| space.combine(&rows)).unwrap_or(rows)
    }
}
