//! Centring and scaling each column.

use std::fmt;

use fitcheck_core::estimator::Learns;
use fitcheck_core::matrix::{Affine, Order, share_moments};
use fitcheck_core::{Matrix, Result, Transform, Transformer, View};
use ndarray::{Array1, Array2, Zip};
use serde::{Deserialize, Serialize};

/// Gives each column mean 0 and standard deviation 1.
///
/// ```text
/// z = (x - mean) / sqrt(Σ w (x - mean)² / Σ w)
/// ```
///
/// The divisor is n, as in scikit-learn; R's `scale` uses n - 1. A constant column is only centred.
///
/// ```
/// use fitcheck_preprocess::prelude::*;
///
/// let z = StandardScaler::new().fit_transform(&ndarray::array![[1.0, 5.0], [3.0, 5.0]])?;
/// assert_eq!(z, ndarray::array![[-1.0, 0.0], [1.0, 0.0]]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StandardScaler {}

impl StandardScaler {
    /// The scaler.
    pub fn new() -> Self {
        Self {}
    }
}

/// The means and scales that a [`StandardScaler`] learned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScalerFit {
    means: Array1<f64>,
    scales: Array1<f64>,
}

impl Transformer for StandardScaler {
    type Input = Matrix;
    type Transform = ScalerFit;

    fn fit_view(&self, view: &View<'_>) -> Result<ScalerFit> {
        let moments = view.moments(Order::Variances)?;
        let means = moments.means();
        let scales = Zip::from(&moments.squares()).and(&means).map_collect(|squares, mean| {
            let deviation = (squares / moments.weight()).sqrt();
            // Values such as 0.3 and 0.1 + 0.2 differ only by rounding, which is not to be magnified.
            if deviation > f64::EPSILON * mean.abs() { deviation } else { 1.0 }
        });
        Ok(ScalerFit { means, scales })
    }

    fn same_settings(&self, _: &Self) -> bool {
        true
    }

    fn prepare(&self, views: &mut [View<'_>]) {
        share_moments(views, Order::Variances);
    }

    fn learns(&self, _: &View<'_>) -> Result<Learns> {
        Ok(Learns::Scales)
    }
}

impl ScalerFit {
    /// Each column's mean.
    pub fn means(&self) -> &Array1<f64> {
        &self.means
    }

    /// Each column's standard deviation, or 1 where it is constant.
    pub fn scales(&self) -> &Array1<f64> {
        &self.scales
    }

    /// Returns scaled rows to their original units.
    pub fn inverse_transform(&self, scaled: &Matrix) -> Result<Array2<f64>> {
        let map = Affine::scaling(Array1::zeros(self.scales.len()), self.scales.clone())?;
        View::new(scaled).mapped(map.shifted(&self.means)?)?.to_finite_array()
    }

    fn apply<'a>(&self, view: &View<'a>) -> Result<View<'a>> {
        view.mapped(Affine::scaling(self.means.clone(), self.scales.recip())?)
    }
}

impl Transform for ScalerFit {
    type Input = Matrix;

    fn transform_view(&self, view: &View<'_>) -> Result<Array2<f64>> {
        self.apply(view)?.to_finite_array()
    }

    fn compose<'a>(&self, view: &View<'a>) -> Result<Option<View<'a>>> {
        self.apply(view).map(Some)
    }
}

impl fmt::Display for ScalerFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Standard scaling of {} columns", self.means.len())
    }
}
