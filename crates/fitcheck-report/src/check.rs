//! The settings of a check.

use std::fmt;
use std::sync::Arc;

use fitcheck_core::Result;
use fitcheck_models::Pipeline;
use fitcheck_models::inference::ToFormula;
use fitcheck_table::Table;
use fitcheck_validate::{Metric, Splitter};

use crate::Report;
use crate::study::Study;

/// Fits `formula` to `table`, and examines the model's assumptions and its score on new rows.
///
/// The model is least squares, or logistic regression with C = 1, as [`task_of`](crate::task_of)
/// decides, on standardised predictors. [`Check`] has the settings.
///
/// ```
/// use fitcheck_report::prelude::*;
///
/// let y = (0..40).map(|x| f64::from(x * x + 31 * (x * 7 % 11)));
/// let table = fitcheck_table::Table::new().with_column("x", 0..40)?.with_column("y", y)?;
/// let report = check("y ~ x", &table)?;
/// assert_eq!(report.finding(FindingId::Nonlinearity).unwrap().columns, ["x"]);
/// assert!(check("y ~ poly(x, 2)", &table)?.finding(FindingId::Nonlinearity).is_none());
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn check(formula: impl ToFormula, table: &Table) -> Result<Report> {
    Check::new().run(formula, table)
}

type Progress<'a> = dyn Fn(usize, usize) + Send + Sync + 'a;

/// [`check`] with settings.
#[derive(Clone)]
#[must_use = "a check does nothing until it is run"]
pub struct Check<'a> {
    pub(crate) pipeline: Option<Pipeline>,
    pub(crate) splitter: Option<Arc<dyn Splitter + 'a>>,
    pub(crate) metrics: Vec<Metric>,
    pub(crate) seed: u64,
    pub(crate) weights: Option<String>,
    pub(crate) curve_sizes: usize,
    pub(crate) progress: Option<Arc<Progress<'a>>>,
}

impl<'a> Check<'a> {
    /// The settings of [`check`].
    pub fn new() -> Self {
        Self {
            pipeline: None,
            splitter: None,
            metrics: Vec::new(),
            seed: 0,
            weights: None,
            curve_sizes: 6,
            progress: None,
        }
    }

    /// Checks this pipeline, or this model alone.
    pub fn pipeline(self, pipeline: impl Into<Pipeline>) -> Self {
        Self { pipeline: Some(pipeline.into()), ..self }
    }

    /// Cross-validates by this splitter or number of folds, instead of ten shuffled folds.
    pub fn folds(self, splitter: impl Splitter + 'a) -> Self {
        Self { splitter: Some(Arc::new(splitter)), ..self }
    }

    /// Reports these metrics. RMSE or log loss is always added, because the checks judge by it.
    pub fn metrics(self, metrics: impl AsRef<[Metric]>) -> Self {
        Self { metrics: metrics.as_ref().to_vec(), ..self }
    }

    /// Seeds the default folds and the learning curve.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Weights the rows by this column, which `.` then leaves out.
    pub fn weights(self, column: impl Into<String>) -> Self {
        Self { weights: Some(column.into()), ..self }
    }

    /// Sets the number of points on the learning curve, instead of 6. No check needs it, so 0 saves
    /// time where no page is wanted.
    pub fn curve_sizes(self, count: usize) -> Self {
        Self { curve_sizes: count, ..self }
    }

    /// Calls `report` with the number of fits done and their total, one call at a time.
    pub fn progress(self, report: impl Fn(usize, usize) + Send + Sync + 'a) -> Self {
        Self { progress: Some(Arc::new(report)), ..self }
    }

    /// Runs every check.
    ///
    /// What the data do not allow is listed as not applicable. Only a fault in the formula or the
    /// settings, or data that no model can be fitted to, is an error.
    pub fn run(&self, formula: impl ToFormula, table: &Table) -> Result<Report> {
        let study = Study::new(self, formula.to_formula()?, table);
        Ok(Report::new(study.map_err(|error| table.locate(error))?))
    }
}

impl Default for Check<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Check<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Check")
            .field("pipeline", &self.pipeline)
            .field("metrics", &self.metrics)
            .field("seed", &self.seed)
            .field("weights", &self.weights)
            .finish_non_exhaustive()
    }
}
