//! The least-squares line through points.

use std::fmt;

use serde::Serialize;

use super::Distribution;
use super::sample::{Sample, checked};
use super::spread::Spread;
use crate::bulk::pair_sums;
use crate::output::significant;
use crate::{Error, ErrorKind, Result, require};

/// A least-squares line; see [`linregress`]. NaN marks what the data leave undefined.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LineFit {
    /// The rise in y for a unit of x.
    pub slope: f64,
    /// The line's height at x = 0.
    pub intercept: f64,
    /// Pearson's correlation; undefined if y is constant.
    pub r: f64,
    /// The square of `r`.
    pub r_squared: f64,
    /// The two-sided p-value for a slope of 0; undefined for two points or a constant y.
    pub p_value: f64,
    /// The standard error of the slope; undefined for two points.
    pub slope_std_error: f64,
    /// The standard error of the intercept; undefined for two points.
    pub intercept_std_error: f64,
    /// The number of points.
    pub n: usize,
}

/// Fits y = intercept + slope × x by least squares. A constant x is an error.
///
/// ```text
/// slope = Sxy / Sxx    r = Sxy / √(Sxx Syy)    se(slope)² = Σ residual² / ((n - 2) Sxx)
/// ```
///
/// ```
/// let line = fitcheck_core::stats::linregress([1.0, 2.0, 3.0], [2.0, 5.0, 5.0])?;
/// assert_eq!((line.slope, line.intercept), (1.5, 1.0));
/// assert!((line.p_value - 1.0 / 3.0).abs() < 1e-12);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn linregress(x: impl Sample, y: impl Sample) -> Result<LineFit> {
    let (x, y) = (checked("x", &x, 2)?, checked("y", &y, 2)?);
    require::same_length(("x", x.len()), ("y", y.len()))?;
    LineFit::new(&x, Spread::of_varying("x", &x)?, &y, Spread::of(&y))
}

impl LineFit {
    /// The line through finite points, given their spreads; x varies.
    pub(super) fn new(x: &[f64], across: Spread, y: &[f64], up: Spread) -> Result<Self> {
        let [product] = pair_sums(x, y, |x, y| [across.deviation(x) * up.deviation(y)]);
        let slope = product / across.squares;
        // From the residuals themselves, since 1 - r² cancels on a close fit.
        let [residual] =
            pair_sums(x, y, |x, y| [(up.deviation(y) - slope * across.deviation(x)).powi(2)]);
        let (n, centre) = (x.len() as f64, across.mean() / across.unit);
        let variance = if x.len() > 2 { residual / (n - 2.0) } else { f64::NAN };
        let error = (variance / across.squares).sqrt();
        let r = (product / (across.squares * up.squares).sqrt()).clamp(-1.0, 1.0);
        let fit = Self {
            slope: slope * up.unit / across.unit,
            intercept: (up.mean() / up.unit - slope * centre) * up.unit,
            r,
            r_squared: r * r,
            p_value: Distribution::t(n - 2.0).map_or(f64::NAN, |t| t.two_sided(slope / error)),
            slope_std_error: error * up.unit / across.unit,
            intercept_std_error: (variance / n).sqrt().hypot(error * centre) * up.unit,
            n: x.len(),
        };
        if !(fit.slope.is_finite() && fit.intercept.is_finite()) {
            let problem = "the line's slope or intercept is too large to hold";
            return Err(Error::new(ErrorKind::NotFinite, problem, "rescale the values"));
        }
        Ok(fit)
    }

    /// The line's height at `x`.
    pub fn at(&self, x: f64) -> f64 {
        self.intercept + self.slope * x
    }
}

impl fmt::Display for LineFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [slope, intercept, r, r_squared] =
            [self.slope, self.intercept, self.r, self.r_squared].map(|value| significant(value, 4));
        write!(f, "slope {slope}, intercept {intercept}, ")?;
        match self.r.is_nan() {
            true => write!(f, "r undefined as y is constant"),
            false => write!(f, "r {r}, R² {r_squared}"),
        }
    }
}
