//! Least squares and ridge regression.

use std::fmt;

use fitcheck_core::estimator::{Job, Regression, Sink};
use fitcheck_core::matrix::LinearForm;
use fitcheck_core::output::{TextTable, significant};
use fitcheck_core::solve::{LeastSquares, LeastSquaresSolution};
use fitcheck_core::{Estimator, Matrix, Model, Predictions, Result, View, Warning};
use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

use super::columns::Columns;

/// Ordinary least squares, optionally weighted.
///
/// ```text
/// minimise Σ w (y - a - x·b)²
/// ```
///
/// A column that is constant, or a combination of earlier ones, gets slope 0 and a warning. To
/// predict a row that breaks that pattern is an error.
///
/// ```
/// use fitcheck_models::prelude::*;
///
/// let fit = LinearRegression::new().fit(&ndarray::array![[1.0], [2.0], [4.0]], &[5, 7, 11])?;
/// assert_eq!((fit.intercept(), fit.coefficients()[0]), (3.0, 2.0));
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinearRegression(LeastSquares);

impl LinearRegression {
    /// Least squares with an intercept.
    pub fn new() -> Self {
        Self::default()
    }
}

/// Least squares with a penalty on the slopes, as scikit-learn's `Ridge`.
///
/// ```text
/// minimise Σ w (y - a - x·b)² + alpha ‖b‖²
/// ```
///
/// The penalty depends on the columns' units, so a scaler usually comes first.
/// Reference: Hoerl and Kennard (1970), *Technometrics* 12(1), 55-67.
///
/// ```
/// use fitcheck_models::prelude::*;
///
/// let fit = Ridge::new(2.0).fit(&ndarray::array![[-1.0], [1.0]], &[0, 4])?;
/// assert_eq!(fit.coefficients()[0], 1.0);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ridge(LeastSquares);

impl Ridge {
    /// Ridge regression with the penalty `alpha`, and an intercept that is not penalised.
    pub fn new(alpha: f64) -> Self {
        Self(LeastSquares { intercept: true, penalty: alpha })
    }

    pub(super) fn alpha(&self) -> f64 {
        self.0.penalty
    }
}

impl From<LinearRegression> for Ridge {
    fn from(model: LinearRegression) -> Self {
        Self(model.0)
    }
}

macro_rules! least_squares_estimators {
    ($($type:ty),*) => {$(
        impl $type {
            /// Makes the fit pass through the origin.
            pub fn without_intercept(self) -> Self {
                Self(LeastSquares { intercept: false, ..self.0 })
            }
        }

        impl Estimator for $type {
            type Input = Matrix;
            type Kind = Regression;
            type Model = LinearFit;

            fn fit_view(&self, view: &View<'_>) -> Result<LinearFit> {
                Ok(LinearFit::new(&self.0, self.0.solve(view)?, view))
            }

            fn fit_many(jobs: Vec<Job<'_, Self, Matrix>>, done: &Sink<'_, LinearFit>) {
                let problems = jobs.iter().map(|job| (job.settings.0, job.view.clone())).collect();
                LeastSquares::solve_many(problems, &|index, solution| {
                    let Job { settings, view } = &jobs[index];
                    done(index, solution.map(|solution| LinearFit::new(&settings.0, solution, view)));
                });
            }

            fn leave_one_out(&self, view: &View<'_>, rescaled: bool) -> Result<Option<(LinearFit, Predictions)>> {
                leave_one_out(&self.0, view, rescaled)
            }
        }
    )*};
}

least_squares_estimators!(LinearRegression, Ridge);

/// Leaving a row out divides its residual by one minus its leverage.
fn leave_one_out(
    problem: &LeastSquares,
    view: &View<'_>,
    rescaled: bool,
) -> Result<Option<(LinearFit, Predictions)>> {
    // Nearer to 1, a row all but decides a coefficient, and the division loses its digits.
    const MOST_LEVERAGE: f64 = 1.0 - 1e-6;
    if view.is_wide() || (rescaled && (problem.penalty > 0.0 || !problem.intercept)) {
        return Ok(None);
    }
    let solution = problem.solve(view)?;
    let Some(mut leverages) = problem.fitted_variances(&solution, view)? else { return Ok(None) };
    let weights = view.weights().unwrap_or_default();
    leverages.iter_mut().zip(weights).for_each(|(leverage, weight)| *leverage *= weight);
    if leverages.iter().any(|&leverage| leverage > MOST_LEVERAGE) {
        return Ok(None);
    }
    let mut predictions = solution.form.scores(view)?;
    for ((fitted, y), leverage) in
        predictions.iter_mut().zip(view.target()?.numbers()?).zip(leverages)
    {
        *fitted = y - (y - *fitted) / (1.0 - leverage);
    }
    Ok(Some((LinearFit::new(problem, solution, view), Predictions::Numbers(predictions))))
}

/// A fitted [`LinearRegression`] or [`Ridge`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinearFit {
    form: LinearForm,
    intercept: f64,
    pub(crate) columns: Columns,
    std_errors: Option<Vec<Option<f64>>>,
}

impl LinearFit {
    fn new(problem: &LeastSquares, solution: LeastSquaresSolution, view: &View<'_>) -> Self {
        let LeastSquaresSolution {
            form, intercept, aliased, relations, decomposition, count, ..
        } = solution;
        let rank = view.column_count() - aliased.len() + usize::from(problem.intercept);
        let std_errors =
            decomposition.filter(|_| problem.penalty == 0.0 && count > rank).map(|found| {
                let variance = solution.residual_squares / (count - rank) as f64;
                let factors = found.whitener.rows().into_iter().map(|row| row.dot(&row));
                factors.map(|factor| (factor > 0.0).then(|| (variance * factor).sqrt())).collect()
            });
        Self { form, intercept, columns: Columns::new(view, aliased, relations), std_errors }
    }

    pub(crate) fn form(&self) -> &LinearForm {
        &self.form
    }

    /// The prediction where every column is 0.
    pub fn intercept(&self) -> f64 {
        self.intercept
    }

    /// The slope on each column.
    pub fn coefficients(&self) -> ArrayView1<'_, f64> {
        self.form.slopes().row(0)
    }

    /// The standard error of each slope that is estimable, with weights taken as precisions.
    ///
    /// There are none for a penalised fit, or without residual degrees of freedom.
    pub fn std_errors(&self) -> Option<&[Option<f64>]> {
        self.std_errors.as_deref()
    }

    /// The columns that are constant, or combinations of earlier ones. Their slopes are 0.
    pub fn aliased(&self) -> &[usize] {
        &self.columns.aliased
    }

    /// The name of a column: a formula's term, a component, or `x[index]`.
    pub fn column_name(&self, column: usize) -> String {
        self.columns.name(column)
    }
}

impl Model for LinearFit {
    type Input = Matrix;

    fn predict_view(&self, view: &View<'_>) -> Result<Predictions> {
        self.form.scores(view).map(Predictions::Numbers)
    }

    fn require_estimable(&self, view: &View<'_>) -> Result<()> {
        self.columns.require_estimable(view)
    }

    fn warnings(&self) -> Vec<Warning> {
        self.columns.warning().into_iter().collect()
    }
}

impl fmt::Display for LinearFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = TextTable::new(["term", "estimate"]);
        table.row(["(Intercept)".into(), significant(self.intercept, 6)]);
        for (column, &slope) in self.coefficients().iter().enumerate() {
            table.row([
                self.columns.name(column),
                significant(self.columns.estimate(column, slope), 6),
            ]);
        }
        write!(f, "Linear regression\n{table}")
    }
}
