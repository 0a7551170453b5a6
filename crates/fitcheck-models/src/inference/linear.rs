//! Linear models by least squares.

use std::f64::consts::TAU;
use std::ops::Deref;

use fitcheck_core::stats::{Sample, TestResult};
use fitcheck_core::{Matrix, Result, Task, Warning, WarningKind};
use fitcheck_formula::Formula;
use fitcheck_table::Table;

use super::frame::Frame;
use super::{Inference, ToFormula, Weights};
use crate::saved::{Basis, ModelKind, SavedModel, Uncertainty};

/// Fits a linear model by least squares, as R's `lm`.
///
/// ```text
/// minimise Σ (y - offset - x·b)²
/// ```
///
/// Rows with a missing value are dropped, and a column that repeats earlier ones is not estimable.
/// Both are among the fit's warnings, and show when it is printed.
/// Reference: Chambers (1992), chapter 4 of *Statistical Models in S*.
///
/// ```
/// use fitcheck_models::prelude::*;
/// use fitcheck_table::Table;
///
/// let table = Table::new().with_column("x", 1..=6)?.with_column("y", [2, 3, 7, 6, 11, 12])?;
/// let slope = lm("y ~ x", &table)?.coefficient("x")?;
/// assert!((slope.estimate - 2.0857142857).abs() < 1e-10);
/// assert!((slope.p_value - 0.0025263821).abs() < 1e-10);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn lm(formula: impl ToFormula, table: &Table) -> Result<Lm> {
    Lm::fit(formula.to_formula()?, table, None).map_err(|error| table.locate(error))
}

/// Like [`lm`], where a row's variance is σ² over its weight.
///
/// ```
/// use fitcheck_models::prelude::*;
/// use fitcheck_table::Table;
///
/// let table = Table::new().with_column("y", [1, 5])?.with_column("w", [3, 1])?;
/// assert_eq!(lm_weighted("y ~ 1", &table, "w")?.fitted(), [2.0, 2.0]);
/// assert_eq!(lm_weighted("y ~ 1", &table, [1.0, 3.0])?.fitted(), [4.0, 4.0]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn lm_weighted(
    formula: impl ToFormula,
    table: &Table,
    weights: impl Into<Weights>,
) -> Result<Lm> {
    Lm::fit(formula.to_formula()?, table, Some(weights.into())).map_err(|error| table.locate(error))
}

/// Like [`lm`], with an intercept and the columns of `x`, which are named `x1`, `x2` and so on.
pub fn lm_matrix(x: &Matrix, y: impl Sample) -> Result<Lm> {
    let table = Table::from_array((1..=x.ncols()).map(|column| format!("x{column}")), x)?;
    lm("y ~ .", &table.with_column("y", y.to_values().iter())?)
}

/// The result of [`lm`]. It prints as a summary, and has every method of [`Inference`].
#[derive(Clone, Debug)]
pub struct Lm {
    inference: Inference,
    /// What each column explains beyond those before it.
    pub(super) squares: Vec<f64>,
}

impl Lm {
    fn fit(formula: Formula, table: &Table, weights: Option<Weights>) -> Result<Self> {
        let frame = Frame::new(formula, table, weights, Task::Regression)?;
        let shifted =
            frame.offset.as_ref().map(|offset| frame.each(|i| frame.observed[i] - offset[i]));
        let solution =
            frame.solve(&frame.regression(shifted.as_ref().unwrap_or(&frame.observed)))?;

        let (intercept, aliased) = (solution.intercept, solution.aliased.clone());
        let has_intercept = frame.schema.has_intercept();
        let rank = usize::from(has_intercept) + frame.width() - aliased.len();
        let df = frame.rows.len().saturating_sub(rank);
        let deviance = if df == 0 { 0.0 } else { solution.residual_squares };
        // Rounding in the response alone leaves residuals of this size.
        let level = solution.form.levels()[0];
        let rounding =
            1e-26 * solution.total_squares + solution.weight * (f64::EPSILON * level).powi(2);
        let effects = solution.decomposition.iter().flat_map(|found| &found.effects);
        let squares = effects.map(|effect| effect * effect).collect();

        let model = SavedModel {
            kind: ModelKind::Lm,
            schema: frame.schema.clone(),
            form: solution.form.clone(),
            classes: frame.classes.clone(),
            aliased: frame.aliases(&aliased, &solution.relations),
            dropped_rows: frame.dropped_count(),
            uncertainty: Some(Uncertainty {
                basis: Basis::of(solution, has_intercept),
                sigma: (deviance / df as f64).sqrt(),
                df: Some(df),
                weights: frame.weights_name.clone(),
            }),
        };
        let mut inference = Inference::new(frame, model, intercept, aliased, deviance);
        if deviance <= rounding {
            let message = match df {
                0 => "there are no more rows than coefficients, so errors and tests are undefined",
                _ => "the model fits its rows exactly, so errors and tests reflect only rounding",
            };
            inference.warnings.push(Warning::new(WarningKind::PerfectFit, message));
        }
        Ok(Self { inference, squares })
    }

    /// The residual standard error, `√(Σ w e² / (n - rank))`.
    pub fn sigma(&self) -> f64 {
        self.uncertainty().sigma
    }

    /// The share of the sum of squares that the terms explain.
    ///
    /// Without an intercept the squares are about 0, not the mean. An offset is taken off first.
    pub fn r_squared(&self) -> f64 {
        self.explained() / (self.explained() + self.deviance)
    }

    /// R² with each sum of squares over its degrees of freedom.
    pub fn adj_r_squared(&self) -> f64 {
        let total =
            (self.explained() + self.deviance) / (self.df_model() + self.df_residual()) as f64;
        1.0 - self.deviance / self.df_residual() as f64 / total
    }

    /// The F test of all terms together. It is undefined if there are none.
    pub fn f_test(&self) -> TestResult {
        self.test(self.explained(), self.df_model())
    }

    /// The normal log-likelihood at its maximum: `(Σ ln w - n (1 + ln(2π Σ w e² / n))) / 2`.
    pub fn log_likelihood(&self) -> f64 {
        let n = self.n() as f64;
        let weights: f64 =
            self.weights().unwrap_or_default().iter().map(|weight| weight.ln()).sum();
        (weights - n * (1.0 + (TAU * self.deviance / n).ln())) / 2.0
    }

    /// Akaike's criterion. As in R, σ counts as a parameter.
    pub fn aic(&self) -> f64 {
        2.0 * (self.rank() + 1) as f64 - 2.0 * self.log_likelihood()
    }

    /// Schwarz's criterion. As in R, σ counts as a parameter.
    pub fn bic(&self) -> f64 {
        (self.n() as f64).ln() * (self.rank() + 1) as f64 - 2.0 * self.log_likelihood()
    }

    /// R's `rstudent`: each residual standardised by the σ of the fit without its row.
    ///
    /// ```text
    /// t = r √((df - 1) / (df - r²)),   r = the standardised residual
    /// ```
    ///
    /// ```
    /// # use fitcheck_models::prelude::*;
    /// # use fitcheck_table::Table;
    /// let table = Table::new().with_column("x", 1..=6)?.with_column("y", [2, 3, 7, 6, 11, 12])?;
    /// let t = lm("y ~ x", &table)?.studentized_residuals()[3];
    /// assert!((t + 2.3144).abs() < 1e-4);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn studentized_residuals(&self) -> Vec<f64> {
        let df = if self.df_residual() > 1 { self.df_residual() as f64 } else { f64::NAN };
        let studentise = |r: f64| r * ((df - 1.0) / (df - r * r).max(0.0)).sqrt();
        self.standardized_residuals().into_iter().map(studentise).collect()
    }

    fn explained(&self) -> f64 {
        self.squares.iter().fold(0.0, |sum, square| sum + square)
    }
}

impl Deref for Lm {
    type Target = Inference;

    fn deref(&self) -> &Inference {
        &self.inference
    }
}
