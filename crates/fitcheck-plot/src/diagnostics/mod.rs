//! Figures that examine a fitted model.

mod coefficients;
mod linear;
mod logistic;
mod shared;

use fitcheck_models::inference::Inference;

pub use self::{linear::PlotLm, logistic::PlotLogit};
use crate::Figure;

/// The diagnostics that `lm` and `logit` both have. [`Plot::plot`](crate::Plot::plot) of either fit
/// is a panel of these and its own.
///
/// ```
/// use fitcheck_models::prelude::*;
/// use fitcheck_plot::prelude::*;
///
/// let x = ndarray::array![[1.0], [2.0], [3.0], [4.0], [5.0], [6.0]];
/// let fit = lm_matrix(&x, [2.0, 3.0, 7.0, 6.0, 11.0, 12.0])?;
/// assert!(fit.plot_leverage().to_svg()?.contains("Cook"));
/// assert!(fit.plot().to_svg()?.contains("Scale-location"));
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub trait PlotFit {
    /// The residuals against the fitted values, where a curve shows a missing term. For `logit` they
    /// are binned.
    fn plot_residuals(&self) -> Figure;

    /// The same against a column of the fitted table, which need not be in the model.
    fn plot_residuals_against(&self, column: &str) -> Figure;

    /// The standardised residuals against the normal, with a simultaneous 95% band. For `logit` they
    /// are the randomised quantile residuals of seed 0.
    fn plot_qq(&self) -> Figure;

    /// The standardised residuals against leverage, with contours of Cook's distance.
    fn plot_leverage(&self) -> Figure;

    /// The coefficients other than the intercept, with their 95% intervals.
    fn plot_coefficients(&self) -> Figure;
}

/// A grid of `figures` under the formula. Those that the fit does not allow are left out.
fn panel(fit: &Inference, figures: impl IntoIterator<Item = Figure>) -> Figure {
    let drawable: Vec<_> = figures.into_iter().filter(|figure| figure.fault.is_none()).collect();
    let columns = if drawable.len() > 4 { 3 } else { 2 };
    let title = fit.schema().formula().to_string();
    Figure::panels(drawable, columns).title(title).disclosing(&fit.warnings())
}
