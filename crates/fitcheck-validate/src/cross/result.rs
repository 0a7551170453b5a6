//! What cross-validation returns.

use std::fmt;
use std::ops::Deref;

use fitcheck_core::output::TextTable;
use fitcheck_core::{Error, ErrorKind, Label, Result, Warning};
use serde::{Serialize, Serializer};

use crate::run::mean_and_std;
use crate::{Better, Metric, OutOfFold, text};

/// The result of [`cross_validate`](crate::cross_validate).
///
/// It dereferences to the first metric's [`Score`], so `cv.estimate` and `cv.scores` work.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CrossValidation {
    /// How many rows were used.
    pub n: usize,
    /// The folds, in words.
    pub splitter: String,
    /// The sorted classes; none for regression.
    pub classes: Vec<Label>,
    /// The scores under each metric. They serialise as a map by name.
    #[serde(serialize_with = "by_name")]
    pub metrics: Vec<Score>,
    /// What each fold held.
    pub folds: Vec<FoldSummary>,
    /// Each row's prediction by a model that did not train on it.
    pub out_of_fold: OutOfFold,
    /// Dropped and unscored rows, undefined scores, and what the folds' models reported.
    pub warnings: Vec<Warning>,
}

/// The cross-validated scores under one metric. NaN stands for undefined.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The metric.
    pub metric: Metric,
    /// Which way it improves.
    pub better: Better,
    /// Each fold's score on its test rows.
    pub scores: Vec<f64>,
    /// Their plain mean.
    pub mean: f64,
    /// Their standard deviation, dividing by the number of folds.
    pub std: f64,
    /// The score to expect on new data from the model fitted to all rows.
    ///
    /// It scores the test rows of all folds together; for the two areas and for a closure, it is the
    /// mean over the folds that have a score.
    pub estimate: f64,
    /// A 95% confidence interval for that score on new data.
    pub interval: Option<(f64, f64)>,
    /// The estimate for the best constant prediction, on the same folds and rows.
    pub baseline: f64,
    /// That constant's score in each fold.
    pub baseline_scores: Vec<f64>,
    /// Each fold's score on its own training rows, if those were asked for.
    pub train_scores: Option<Vec<f64>>,
}

/// What one fold held.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FoldSummary {
    /// The number of training rows.
    pub train_size: usize,
    /// The number of test rows, scored or not.
    pub test_size: usize,
    /// The training rows of each class; none for regression.
    pub train_counts: Vec<usize>,
    /// The test rows of each class; none for regression.
    pub test_counts: Vec<usize>,
    /// What its model reported.
    pub warnings: Vec<Warning>,
}

impl CrossValidation {
    /// The scores under one of the metrics that were asked for.
    pub fn metric(&self, metric: Metric) -> Result<&Score> {
        self.metrics.iter().find(|score| score.metric == metric).ok_or_else(|| {
            let problem = format!("{metric} was not scored");
            Error::new(ErrorKind::InvalidValue, problem, "add it to the list of metrics")
        })
    }
}

impl Deref for CrossValidation {
    type Target = Score;

    fn deref(&self) -> &Score {
        &self.metrics[0]
    }
}

fn by_name<S: Serializer>(scores: &[Score], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(scores.iter().map(|score| (&score.metric, score)))
}

impl Score {
    /// The table of these scores, each headed by a name.
    pub(crate) fn table<'a>(
        heading: &str,
        scores: impl Iterator<Item = (String, &'a Self)> + Clone,
    ) -> TextTable {
        let has_train = scores.clone().any(|(_, score)| score.train_scores.is_some());
        let header = [heading, "estimate", "95% interval", "baseline", "fold mean", "fold sd"];
        let mut table = TextTable::new(header.into_iter().chain(has_train.then_some("train mean")));
        for (name, score) in scores {
            let train = score.train_scores.as_deref().map(|scores| mean_and_std(scores).0);
            let rest = [score.baseline, score.mean, score.std].into_iter().chain(train);
            let first = [name, text::number(score.estimate), text::interval(score.interval)];
            table.row(first.into_iter().chain(rest.map(text::number)));
        }
        table
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Self::table("metric", std::iter::once((self.metric.to_string(), self))).fmt(f)
    }
}

impl fmt::Display for CrossValidation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scores = self.metrics.iter().map(|score| (score.metric.to_string(), score));
        let table = Score::table("metric", scores);
        write!(f, "Cross-validation of {} rows by {}\n\n{table}", self.n, self.splitter)?;
        text::warnings(f, &self.warnings)
    }
}
