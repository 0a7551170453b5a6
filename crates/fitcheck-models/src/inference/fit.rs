//! What `lm` and `logit` have in common, row by row.

use std::path::Path;
use std::sync::OnceLock;

use fitcheck_core::output::listing;
use fitcheck_core::{Error, ErrorKind, Result, Rows, Target, Task, Warning};
use fitcheck_formula::Schema;
use fitcheck_table::{Column, Table};
use ndarray::Array1;

use super::frame::Frame;
use crate::saved::{Interval, ModelKind, SavedModel, Uncertainty, logistic};

/// A leverage this near to 1 is 1 but for rounding: the fit passes through the row.
const FULL_LEVERAGE: f64 = 1.0 - 1e-12;

/// What [`Lm`](super::Lm) and [`Logit`](super::Logit) share. Both dereference to it.
///
/// Lists of numbers have an entry for each of the [`rows`](Self::rows) that the fit used, ready for
/// a plot or a test. Tables, and [`by_row`](Self::by_row), line up with the caller's rows.
#[derive(Clone, Debug)]
pub struct Inference {
    pub(super) frame: Frame,
    pub(super) model: SavedModel,
    pub(super) intercept: f64,
    /// The columns of the design that are not estimable.
    pub(super) aliased: Vec<usize>,
    pub(super) deviance: f64,
    pub(super) warnings: Vec<Warning>,
    pub(super) cache: Cache,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Cache {
    pub(super) scores: OnceLock<Vec<f64>>,
    fitted: OnceLock<Vec<f64>>,
    residuals: OnceLock<Vec<f64>>,
    leverage: OnceLock<Vec<f64>>,
}

impl Inference {
    pub(super) fn new(
        frame: Frame,
        model: SavedModel,
        intercept: f64,
        aliased: Vec<usize>,
        deviance: f64,
    ) -> Self {
        let warnings = frame.dropped.iter().cloned().chain(model.aliased_warning()).collect();
        Self { frame, model, intercept, aliased, deviance, warnings, cache: Cache::default() }
    }

    /// The formula, with the levels and transforms that were learned for it.
    pub fn schema(&self) -> &Schema {
        &self.model.schema
    }

    /// The table that was fitted, with all its rows.
    pub fn table(&self) -> &Table {
        &self.frame.table
    }

    /// The rows of the table that the fit used.
    pub fn rows(&self) -> &Rows {
        &self.frame.rows
    }

    /// How many rows the fit used.
    pub fn n(&self) -> usize {
        self.frame.rows.len()
    }

    /// How many coefficients are estimable, the intercept among them.
    pub fn rank(&self) -> usize {
        usize::from(self.schema().has_intercept()) + self.df_model()
    }

    /// How many coefficients are estimable, besides the intercept.
    pub fn df_model(&self) -> usize {
        self.frame.width() - self.aliased.len()
    }

    /// The rows less the rank.
    pub fn df_residual(&self) -> usize {
        self.n().saturating_sub(self.rank())
    }

    /// The weighted sum of squared residuals; for `logit`, minus twice the log-likelihood.
    pub fn deviance(&self) -> f64 {
        self.deviance
    }

    /// Dropped rows, aliased columns and an exact fit.
    pub fn warnings(&self) -> Vec<Warning> {
        self.warnings.clone()
    }

    /// The weights, if there are any.
    pub fn weights(&self) -> Option<&[f64]> {
        self.frame.weights.as_deref()
    }

    /// The response as the formula's left side gives it; for `logit`, 0 or 1.
    pub fn observed(&self) -> &[f64] {
        &self.frame.observed
    }

    /// The linear predictor with its offset; for `logit`, the log odds.
    pub fn linear_predictor(&self) -> &[f64] {
        self.cached(&self.cache.scores, || self.model.scores(&self.frame.design()?))
    }

    /// The fitted values; for `logit`, the probabilities of the second class.
    pub fn fitted(&self) -> &[f64] {
        let scores = self.linear_predictor();
        match self.is_logit() {
            true => self.cache.fitted.get_or_init(|| scores.iter().map(|&s| logistic(s)).collect()),
            false => scores,
        }
    }

    /// Observed less fitted.
    pub fn residuals(&self) -> &[f64] {
        let (observed, scores) = (self.observed(), self.linear_predictor());
        self.cache
            .residuals
            .get_or_init(|| self.frame.each(|i| self.residual(observed[i], scores[i])))
    }

    /// The residuals over their standard deviations, up to the dispersion: `e √w` for `lm`, and
    /// `e √(w / p(1 - p))` for `logit`.
    pub fn pearson_residuals(&self) -> Vec<f64> {
        let residuals = self.residuals();
        self.frame.each(|i| residuals[i] * self.frame.weight(i).sqrt() / self.variance(i).sqrt())
    }

    /// The signed root of each row's share of the [`deviance`](Self::deviance).
    pub fn deviance_residuals(&self) -> Vec<f64> {
        if !self.is_logit() {
            return self.pearson_residuals();
        }
        let (observed, scores) = (self.observed(), self.linear_predictor());
        self.frame.each(|i| {
            let share = self.frame.weight(i) * super::logit::deviance(observed[i], scores[i]);
            share.sqrt().copysign(observed[i] - 0.5)
        })
    }

    /// The diagonal of the hat matrix, `h = w xᵀ (XᵀWX)⁻¹ x`. It sums to the rank.
    pub fn leverage(&self) -> &[f64] {
        self.cached(&self.cache.leverage, || {
            let variances =
                self.frame.design()?.map(|view| self.uncertainty().basis.variances(view))?;
            Ok(self.frame.each(|i| match self.frame.weight(i) * self.variance(i) * variances[i] {
                leverage if leverage > FULL_LEVERAGE => 1.0,
                leverage => leverage,
            }))
        })
    }

    /// R's `rstandard`: the deviance residuals over `σ √(1 - h)`. Undefined where `h` is 1.
    pub fn standardized_residuals(&self) -> Vec<f64> {
        self.standardise(self.deviance_residuals())
    }

    /// The same of the Pearson residuals, as in R's `rstandard(type = "pearson")`.
    pub fn standardized_pearson_residuals(&self) -> Vec<f64> {
        self.standardise(self.pearson_residuals())
    }

    /// How far leaving out each row would move the coefficients. Undefined where `h` is 1.
    ///
    /// ```text
    /// D = r² h / (rank (1 - h)),   r = Pearson residual / (σ √(1 - h))
    /// ```
    ///
    /// Reference: Cook (1977), *Technometrics* 19(1), 15-18.
    ///
    /// ```
    /// # use fitcheck_models::prelude::*;
    /// # use fitcheck_table::Table;
    /// let table = Table::new().with_column("x", 1..=6)?.with_column("y", [2, 3, 7, 6, 11, 12])?;
    /// let distance = lm("y ~ x", &table)?.cooks_distance()[3];
    /// assert!((distance - 0.2832).abs() < 1e-4);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn cooks_distance(&self) -> Vec<f64> {
        let (residuals, leverage) = (self.standardized_pearson_residuals(), self.leverage());
        let rank = self.rank() as f64;
        self.frame.each(|i| residuals[i].powi(2) * leverage[i] / (rank * (1.0 - leverage[i])))
    }

    /// One of this fit's lists, with an entry for each row of the table: `None` where the row was
    /// not used or the value is undefined.
    pub fn by_row(&self, values: &[f64]) -> Vec<Option<f64>> {
        let mut cells = vec![None; self.table().row_count()];
        for (row, &value) in self.rows().iter().zip(values) {
            cells[row] = (!value.is_nan()).then_some(value);
        }
        cells
    }

    /// The table, with broom's columns `.fitted`, `.resid`, `.hat`, `.cooksd` and `.std.resid`.
    pub fn augment(&self) -> Result<Table> {
        let columns = [
            (".fitted", self.fitted()),
            (".resid", self.residuals()),
            (".hat", self.leverage()),
            (".cooksd", &self.cooks_distance()),
            (".std.resid", &self.standardized_residuals()),
        ];
        self.table()
            .with_columns(columns.map(|(name, values)| Column::new(name, self.by_row(values))))
    }

    /// `table` with a column `pred` of predictions; for `logit`, the second class's probability.
    pub fn add_predictions(&self, table: &Table) -> Result<Table> {
        self.add_column(table, "pred", |_, score| self.model.mean(score))
    }

    /// `table` with a column `resid`: its response less the prediction.
    pub fn add_residuals(&self, table: &Table) -> Result<Table> {
        let observed = self.response_of(table).map_err(|error| table.locate(error))?;
        self.add_column(table, "resid", |row, score| self.residual(observed[row], score))
    }

    /// What [`fitted`](Self::fitted) is for the rows of any table.
    ///
    /// A row that cannot be predicted is an error. [`add_predictions`](Self::add_predictions)
    /// leaves it empty instead, as does the [`model`](Self::model), which gives classes too.
    pub fn predict(&self, table: &Table) -> Result<Array1<f64>> {
        let (design, warnings) = self.model.predictable_rows(table)?;
        if let Some(gap) = warnings.first() {
            let remedy = "drop such rows, or use `add_predictions`, which leaves them empty";
            let error = Error::new(ErrorKind::Undefined, &gap.message, remedy);
            return Err(table.locate(error.at_row(gap.rows[0])));
        }
        Ok(self.model.scores(&design)?.into_iter().map(|score| self.model.mean(score)).collect())
    }

    /// See [`SavedModel::predict_interval`].
    pub fn predict_interval(&self, table: &Table, interval: Interval) -> Result<Table> {
        self.model.predict_interval(table, interval)
    }

    /// The model without its training rows.
    pub fn model(&self) -> &SavedModel {
        &self.model
    }

    /// Writes the model to a file that [`SavedModel::load`] reads.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.model.save(path)
    }

    pub(super) fn is_logit(&self) -> bool {
        self.model.kind == ModelKind::Logit
    }

    pub(super) fn uncertainty(&self) -> &Uncertainty {
        self.model.uncertainty.as_ref().expect("lm and logit record it")
    }

    /// The variance of a row's response, up to its weight and the dispersion.
    pub(super) fn variance(&self, position: usize) -> f64 {
        if self.is_logit() {
            super::logit::variance(self.linear_predictor()[position])
        } else {
            1.0
        }
    }

    /// The weights of the least-squares problem that the fit solves at its answer.
    pub(super) fn working_weights(&self) -> Vec<f64> {
        self.frame.each(|i| self.frame.weight(i) * self.variance(i))
    }

    fn residual(&self, observed: f64, score: f64) -> f64 {
        // 1 - p would lose the digits of a small residual.
        match self.is_logit() && observed == 1.0 {
            true => logistic(-score),
            false => observed - self.model.mean(score),
        }
    }

    fn standardise(&self, residuals: Vec<f64>) -> Vec<f64> {
        let (leverage, sigma) = (self.leverage(), self.uncertainty().sigma);
        self.frame.each(|i| match sigma * (1.0 - leverage[i]).sqrt() {
            0.0 => f64::NAN,
            spread => residuals[i] / spread,
        })
    }

    /// Computes outside the lock: a thread that waits on parallel work may pick up a task that asks
    /// for the same list. A pass over rows that were fitted can fail only by overflow.
    fn cached<'a>(
        &self,
        cell: &'a OnceLock<Vec<f64>>,
        compute: impl FnOnce() -> Result<Vec<f64>>,
    ) -> &'a [f64] {
        cell.get().unwrap_or_else(|| {
            let values = compute().unwrap_or_else(|_| vec![f64::NAN; self.n()]);
            cell.get_or_init(|| values)
        })
    }

    /// `table` with a `cell` for each row and its linear predictor, and warnings of rows without one.
    fn add_column(
        &self,
        table: &Table,
        name: &str,
        cell: impl Fn(usize, f64) -> f64,
    ) -> Result<Table> {
        let (design, mut warnings) = self.model.predictable_rows(table)?;
        warnings.retain(|warning| !table.warnings().contains(warning));
        let scores = design.rows.iter().zip(self.model.scores(&design)?);
        let cells = design.spread(scores.map(|(row, score)| cell(row, score)));
        Ok(table.with_column(name, cells)?.with_warnings(warnings))
    }

    fn response_of(&self, table: &Table) -> Result<Vec<f64>> {
        let task = if self.is_logit() { Task::Classification } else { Task::Regression };
        let (codes, classes) = match self.schema().response(table, task)? {
            Target::Numbers(numbers) => return Ok(numbers),
            Target::Classes { codes, classes } => (codes, classes),
        };
        let known = self.model.classes();
        let recode = |(row, &code): (usize, &u32)| {
            let Some(class) = classes.get(code as usize) else { return Ok(f64::NAN) };
            known.iter().position(|known| known == class).map(|code| code as f64).ok_or_else(|| {
                let problem = format!("class {:?} was absent from training", class.to_string());
                Error::new(ErrorKind::UnseenLevel, problem, format!("use {}", listing(known)))
                    .at_row(row)
            })
        };
        codes.iter().enumerate().map(recode).collect()
    }
}
