//! Logistic models by maximum likelihood.

use std::ops::Deref;

use fitcheck_core::matrix::LinearForm;
use fitcheck_core::output::listing;
use fitcheck_core::solve::{Intercept, Logistic, LogisticSolution};
use fitcheck_core::stats::TestResult;
use fitcheck_core::{Error, ErrorKind, Label, Result, Target, Task, View};
use fitcheck_formula::Formula;
use fitcheck_table::Table;
use ndarray::{Array1, Array2, s};

use super::frame::{Frame, Regression};
use super::{Coefficients, Inference, ToFormula, Weights};
use crate::saved::{Basis, ModelKind, SavedModel, Uncertainty, logistic};

/// The error allowed in a standardised coefficient.
const TOLERANCE: f64 = 1e-10;

/// Fits the log odds of the second of two classes, as R's `glm(family = binomial)`.
///
/// ```text
/// ln(p / (1 - p)) = offset + x·b
/// ```
///
/// Classes are sorted, so the model is for `1`, `true` or "yes". Where the predictors split the
/// classes, wholly or in part, no estimate exists: the error is [`ErrorKind::Separation`], and
/// names them.
/// Reference: McCullagh and Nelder (1989), *Generalized Linear Models*, chapter 4.
///
/// ```
/// use fitcheck_models::prelude::*;
/// use fitcheck_table::Table;
///
/// let table = Table::new().with_column("x", 1..=8)?.with_column("y", [0, 0, 1, 0, 1, 0, 1, 1])?;
/// let slope = logit("y ~ x", &table)?.coefficient("x")?;
/// assert!((slope.estimate - 0.594084).abs() < 1e-6 && (slope.std_error - 0.43224).abs() < 1e-5);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn logit(formula: impl ToFormula, table: &Table) -> Result<Logit> {
    Logit::fit(formula.to_formula()?, table, None).map_err(|error| table.locate(error))
}

/// Like [`logit`], where a row's weight is the number of cases that it stands for.
pub fn logit_weighted(
    formula: impl ToFormula,
    table: &Table,
    weights: impl Into<Weights>,
) -> Result<Logit> {
    Logit::fit(formula.to_formula()?, table, Some(weights.into()))
        .map_err(|error| table.locate(error))
}

/// The result of [`logit`]. It prints as a summary, and has every method of [`Inference`].
#[derive(Clone, Debug)]
pub struct Logit {
    inference: Inference,
    null_deviance: f64,
}

impl Logit {
    fn fit(formula: Formula, table: &Table, weights: Option<Weights>) -> Result<Self> {
        let frame = Frame::new(formula, table, weights, Task::Classification)?;
        if frame.classes.len() > 2 {
            let (count, classes) = (frame.classes.len(), listing(&frame.classes));
            let problem =
                format!("the response has {count} classes ({classes}), and logit needs 2");
            let remedy =
                "put a comparison such as `I(y == \"a\")` on the left, or use a logistic pipeline";
            return Err(Error::new(ErrorKind::WrongType, problem, remedy));
        }
        if let [class] = &frame.classes[..] {
            let problem = format!("every training row is of class {:?}", class.to_string());
            return Err(Error::new(ErrorKind::Degenerate, problem, "give rows of both classes"));
        }
        let (full, null) = frame.design()?.with_rows(0..frame.rows.len(), |matrix| {
            Ok((
                Maximum::find(&frame, &matrix, matrix.ncols())?,
                Maximum::find(&frame, &matrix, 0)?,
            ))
        })?;
        let Maximum {
            solution: LogisticSolution { form, aliased, relations, .. },
            scores,
            deviance,
        } = full;

        let weights = frame.each(|i| frame.weight(i) * variance(scores[i]));
        let zeros = vec![0.0; weights.len()];
        let curvature =
            frame.solve(&Regression { weights: Some(&weights), ..frame.regression(&zeros) })?;
        let basis = Basis::of(curvature, frame.schema.has_intercept());
        let intercept = form.intercepts()[0];
        let model = SavedModel {
            kind: ModelKind::Logit,
            schema: frame.schema.clone(),
            form,
            classes: frame.classes.clone(),
            aliased: frame.aliases(&aliased, &relations),
            dropped_rows: frame.dropped_count(),
            uncertainty: Some(Uncertainty { basis, sigma: 1.0, df: None, weights: None }),
        };
        let inference = Inference::new(frame, model, intercept, aliased, deviance);
        inference.cache.scores.get_or_init(|| scores);
        Ok(Self { inference, null_deviance: null.deviance })
    }

    /// The two classes, sorted. The model is for the second.
    pub fn classes(&self) -> &[Label] {
        self.model.classes()
    }

    /// The factor on the odds for each unit of each column, with 95% intervals.
    ///
    /// ```
    /// # use fitcheck_models::prelude::*;
    /// # use fitcheck_table::Table;
    /// let table = Table::new().with_column("x", 1..=8)?.with_column("y", [0, 0, 1, 0, 1, 0, 1, 1])?;
    /// let ratio = logit("y ~ x", &table)?.odds_ratios().term("x")?.estimate;
    /// assert!((ratio - 1.8114).abs() < 1e-4);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn odds_ratios(&self) -> Coefficients {
        self.coefficients().exponentiated()
    }

    /// The deviance with no terms: only the intercept and the offset, where the model has them.
    pub fn null_deviance(&self) -> f64 {
        self.null_deviance
    }

    /// The test of all terms together. It is undefined if there are none.
    pub fn likelihood_ratio_test(&self) -> TestResult {
        self.test(self.null_deviance - self.deviance, self.df_model())
    }

    /// The weighted log-likelihood at its maximum.
    pub fn log_likelihood(&self) -> f64 {
        -self.deviance / 2.0
    }

    /// Akaike's criterion.
    pub fn aic(&self) -> f64 {
        self.deviance + 2.0 * self.rank() as f64
    }

    /// Schwarz's criterion. As in R, it counts rows whatever their weights.
    pub fn bic(&self) -> f64 {
        self.deviance + (self.n() as f64).ln() * self.rank() as f64
    }

    /// The deviance of the fit to the first columns of the design, for each of these counts.
    pub(super) fn deviances(&self, counts: impl Iterator<Item = usize>) -> Result<Vec<f64>> {
        self.frame.design()?.with_rows(0..self.n(), |matrix| {
            counts.map(|count| Ok(Maximum::find(&self.frame, &matrix, count)?.deviance)).collect()
        })
    }
}

/// The best fit to some of the design's columns.
struct Maximum {
    solution: LogisticSolution,
    scores: Vec<f64>,
    deviance: f64,
}

impl Maximum {
    fn find(frame: &Frame, matrix: &Array2<f64>, columns: usize) -> Result<Self> {
        let codes = frame.observed.iter().map(|&code| code as u32).collect();
        let target = Target::Classes { codes, classes: frame.classes.clone() };
        let matrix = matrix.slice(s![.., ..columns]);
        let view = View::new(&*matrix)
            .with_names(frame.schema.column_names()[..columns].into())?
            .with_weights(frame.weights.as_deref())?
            .with_target(&target)?;
        let intercept =
            if frame.schema.has_intercept() { Intercept::Free } else { Intercept::Absent };
        let solution = if columns == 0 && intercept == Intercept::Absent {
            let form = LinearForm::new(Array1::zeros(0), Array2::zeros((1, 0)), Array1::zeros(1))?;
            LogisticSolution {
                form,
                present: vec![0, 1],
                aliased: Vec::new(),
                relations: Vec::new(),
            }
        } else {
            let offset = frame.offset.as_deref();
            Logistic { intercept, offset, tolerance: TOLERANCE, ..Logistic::default() }
                .solve(&view)
                .map_err(advise)?
        };
        let mut scores = solution.form.scores(&view)?;
        scores
            .iter_mut()
            .zip(frame.offset.iter().flatten())
            .for_each(|(score, offset)| *score += offset);
        let share = |i: usize| frame.weight(i) * deviance(frame.observed[i], scores[i]);
        Ok(Self { deviance: (0..scores.len()).map(share).sum(), solution, scores })
    }
}

/// Replaces remedies that speak of a penalty or of folds, which `logit` does not have.
fn advise(error: Error) -> Error {
    match error.kind() {
        ErrorKind::Separation => error.with_remedy(
            "drop the predictor, merge its rare levels, or use a logistic pipeline, which has a penalty",
        ),
        ErrorKind::NotConverged => error.with_remedy("look for extreme values and rare levels, or use a logistic pipeline"),
        _ => error,
    }
}

/// `p (1 - p)` at these log odds, kept far enough from 0 to divide by.
pub(super) fn variance(score: f64) -> f64 {
    let rarer = logistic(-score.abs());
    (rarer * (1.0 - rarer)).max(1e-100)
}

/// Minus twice the log of the probability that these log odds give the `observed` 0 or 1.
pub(super) fn deviance(observed: f64, score: f64) -> f64 {
    let against = if observed == 1.0 { -score } else { score };
    2.0 * (against.max(0.0) + libm::log1p(libm::exp(-score.abs())))
}

impl Deref for Logit {
    type Target = Inference;

    fn deref(&self) -> &Inference {
        &self.inference
    }
}
