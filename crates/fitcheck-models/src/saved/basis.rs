//! The orthonormal coordinates from which every variance of a fit follows.

use fitcheck_core::matrix::Affine;
use fitcheck_core::solve::LeastSquaresSolution;
use fitcheck_core::{Result, View};
use ndarray::{Array1, Array2, s};

/// The map `x ↦ [constant, (x - centre) U]`, which makes the training rows orthonormal under their
/// weights.
///
/// Variances are sums of squares of these coordinates, so they never suffer cancellation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Basis {
    /// One over the root of the summed weight; 0 without an intercept.
    pub(crate) constant: f64,
    pub(crate) centre: Array1<f64>,
    /// The upper triangular `U`, with zeros for aliased columns.
    pub(crate) whitener: Array2<f64>,
}

impl Basis {
    pub(crate) fn of(solution: LeastSquaresSolution, has_intercept: bool) -> Self {
        Self {
            constant: f64::from(has_intercept) / solution.weight.sqrt(),
            centre: solution.form.centre().clone(),
            whitener: solution.decomposition.expect("there is no penalty").whitener,
        }
    }

    /// The map itself.
    pub(crate) fn map(&self) -> Result<Affine> {
        let columns = self.centre.len();
        let mut matrix = Array2::zeros((columns, columns + 1));
        matrix.slice_mut(s![.., 1..]).assign(&self.whitener);
        let mut shift = Array1::zeros(columns + 1);
        shift[0] = self.constant;
        Affine::projection(self.centre.clone(), matrix)?.shifted(&shift)
    }

    /// The variance of each row's linear predictor, in units of the dispersion.
    pub(crate) fn variances(&self, view: &View<'_>) -> Result<Vec<f64>> {
        let squared_length = |row: &[f64]| ndarray::aview1(row).dot(&ndarray::aview1(row));
        Ok(view.mapped(self.map()?)?.map_rows(&squared_length))
    }

    /// Each coefficient as a combination of the coordinates' effects, the intercept first.
    pub(crate) fn loadings(&self) -> Array2<f64> {
        let size = self.centre.len() + 1;
        let mut loadings = Array2::zeros((size, size));
        loadings[[0, 0]] = self.constant;
        loadings.slice_mut(s![0, 1..]).assign(&-self.centre.dot(&self.whitener));
        loadings.slice_mut(s![1.., 1..]).assign(&self.whitener);
        loadings
    }
}
