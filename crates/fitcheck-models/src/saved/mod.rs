//! Models that hold no training rows: they predict tables, and go to and from files.
//!
//! Invariant: a fit predicts through its [`SavedModel`], so saving changes no bit.
//! Invariant: the file's layout is declared in `file`, and changes only with its version.

mod basis;
mod chunks;
mod file;
mod pipeline;
mod predict;
mod rows;

use std::fmt;

use fitcheck_core::matrix::{LinearForm, Relation};
use fitcheck_core::output::listing;
use fitcheck_core::stats::Distribution;
use fitcheck_core::{Classes, Label, Result, Warning, WarningKind, require};
use fitcheck_formula::Schema;
use serde::{Deserialize, Serialize};

pub(crate) use self::{basis::Basis, chunks::Chunks, predict::logistic};
pub use self::{
    pipeline::{FormulaPipeline, Save},
    predict::Interval,
};

/// What a fit needs in order to predict: its formula, levels, learned transforms and coefficients.
///
/// ```
/// use fitcheck_models::prelude::*;
/// use fitcheck_table::Table;
///
/// let table = Table::new().with_column("x", [1, 2, 4])?.with_column("y", [5, 7, 11])?;
/// let json = lm("y ~ x", &table)?.model().to_json();
/// let new = Table::new().with_column("x", [10])?;
/// assert_eq!(SavedModel::from_json(&json)?.predict(&new)?.numbers("prediction")?, [23.0]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SavedModel {
    pub(crate) kind: ModelKind,
    pub(crate) schema: Schema,
    /// The response, or the log odds of each later class to the first, less any offset.
    pub(crate) form: LinearForm,
    /// Empty for a regression.
    pub(crate) classes: Classes,
    /// The name of each column that was not estimable, and its relation among the design's columns.
    pub(crate) aliased: Vec<(String, Relation)>,
    /// How many training rows were left out for missing values.
    pub(crate) dropped_rows: usize,
    pub(crate) uncertainty: Option<Uncertainty>,
}

/// How a [`SavedModel`] was fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ModelKind {
    /// By [`lm`](crate::inference::lm).
    Lm,
    /// By [`logit`](crate::inference::logit).
    Logit,
    /// By a pipeline that ends in least squares or ridge regression.
    Linear,
    /// By a pipeline that ends in logistic regression.
    Logistic,
}

/// What intervals need.
#[derive(Clone, Debug)]
pub(crate) struct Uncertainty {
    pub(crate) basis: Basis,
    /// The root of the dispersion: 1 for `logit`, and NaN without degrees of freedom.
    pub(crate) sigma: f64,
    /// The degrees of freedom of `sigma`, where it is estimated.
    pub(crate) df: Option<usize>,
    /// The name of the column of weights.
    pub(crate) weights: Option<String>,
}

impl SavedModel {
    /// How it was fitted.
    pub fn kind(&self) -> ModelKind {
        self.kind
    }

    /// The formula, with the levels and transforms that were learned for it.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The classes, sorted; none for a regression.
    pub fn classes(&self) -> &[Label] {
        &self.classes
    }

    /// The column of weights, which a prediction interval reads from new rows too.
    pub fn weights(&self) -> Option<&str> {
        self.uncertainty.as_ref()?.weights.as_deref()
    }

    /// What bears on every prediction: how many training rows were dropped, and the columns that
    /// were not estimable.
    pub fn warnings(&self) -> Vec<Warning> {
        let count = self.dropped_rows;
        let rows = if count == 1 { "row was" } else { "rows were" };
        let message = format!("{count} training {rows} dropped for missing values");
        let dropped = (count > 0).then(|| Warning::new(WarningKind::DroppedRows, message));
        dropped.into_iter().chain(self.aliased_warning()).collect()
    }

    pub(crate) fn aliased_warning(&self) -> Option<Warning> {
        let names = self.aliased.iter().map(|(name, _)| name.clone()).collect();
        (!self.aliased.is_empty()).then(|| Warning::aliased_columns(names))
    }
}

/// The distribution of an estimate's error over its standard error, if there is one: Student's t
/// where the dispersion is estimated on `df` degrees of freedom, and otherwise the normal.
pub(crate) fn error_distribution(df: Option<usize>) -> Option<Distribution> {
    df.map_or(Some(Distribution::STANDARD_NORMAL), |df| Distribution::t(df as f64).ok())
}

/// How many standard errors an interval at `level` reaches to each side.
pub(crate) fn reach(df: Option<usize>, level: f64) -> Result<f64> {
    let is_valid = level > 0.0 && level < 1.0;
    require::setting("the level", level, is_valid, "a number between 0 and 1, such as 0.95")?;
    error_distribution(df).map_or(Ok(f64::NAN), |errors| errors.upper_quantile((1.0 - level) / 2.0))
}

impl fmt::Display for SavedModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            ModelKind::Lm => "Linear model",
            ModelKind::Logit => "Logistic model",
            ModelKind::Linear => "Linear pipeline",
            ModelKind::Logistic => "Logistic pipeline",
        };
        write!(f, "{kind}: {}", self.schema.formula())?;
        if !self.classes.is_empty() {
            write!(f, "\nClasses: {}", listing(&self.classes))?;
        }
        self.warnings().iter().try_for_each(|warning| write!(f, "\nWarning: {warning}"))
    }
}
