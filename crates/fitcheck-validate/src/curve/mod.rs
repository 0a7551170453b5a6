//! Training and test scores along a training size or a setting.

mod learning;
mod subsets;
mod validation;

use std::fmt;

use fitcheck_core::Warning;
use fitcheck_core::output::TextTable;
use serde::Serialize;

pub use self::{
    learning::{LearningCurve, learning_curve},
    subsets::Sizes,
    validation::{ValidationCurve, validation_curve},
};
use crate::run::{Ledger, Run, mean_and_std, merged_warnings};
use crate::{Better, Metric, text};

/// The scores at each point of a [`LearningCurve`] or a [`ValidationCurve`]; NaN where undefined.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Curve {
    /// How many rows were used.
    pub n: usize,
    /// The folds, in words.
    pub splitter: String,
    /// The metric.
    pub metric: Metric,
    /// Which way it improves.
    pub better: Better,
    /// The scores on the training rows, by point and then by fold.
    pub train_scores: Vec<Vec<f64>>,
    /// Their mean at each point.
    pub train_mean: Vec<f64>,
    /// Their standard deviation at each point, dividing by the number of folds.
    pub train_std: Vec<f64>,
    /// The scores on the test rows, by point and then by fold.
    pub test_scores: Vec<Vec<f64>>,
    /// Their mean at each point.
    pub test_mean: Vec<f64>,
    /// Their standard deviation at each point, dividing by the number of folds.
    pub test_std: Vec<f64>,
    /// The [estimate](crate::Score::estimate) at each point.
    pub estimates: Vec<f64>,
    /// Dropped and unscored rows, undefined scores, and what the models reported.
    pub warnings: Vec<Warning>,
}

impl Curve {
    fn new(run: &Run<'_>, ledgers: &[Ledger], names: &[String], dropped: Option<Warning>) -> Self {
        let accounts = || ledgers.iter().map(|ledger| &ledger.accounts[0]);
        let train_scores: Vec<_> =
            accounts().map(|account| account.train.by_fold.clone()).collect();
        let test_scores: Vec<_> = accounts().map(|account| account.test.by_fold.clone()).collect();
        let (train_mean, train_std) = train_scores.iter().map(|all| mean_and_std(all)).unzip();
        let (test_mean, test_std) = test_scores.iter().map(|all| mean_and_std(all)).unzip();
        let warnings: Vec<_> = ledgers.iter().map(Ledger::warnings).collect();
        let metric = ledgers[0].accounts[0].metric.clone();
        Self {
            n: run.population.len(),
            splitter: run.plan.description.clone(),
            better: metric.better(),
            metric,
            train_scores,
            train_mean,
            train_std,
            test_scores,
            test_mean,
            test_std,
            estimates: accounts().map(|account| account.estimate()).collect(),
            warnings: dropped.into_iter().chain(merged_warnings(&warnings, names)).collect(),
        }
    }

    fn write(
        &self,
        f: &mut fmt::Formatter<'_>,
        [title, heading]: [&str; 2],
        points: impl Iterator<Item = String>,
    ) -> fmt::Result {
        let header = [heading, "train mean", "train sd", "test mean", "test sd", "estimate"];
        let mut table = TextTable::new(header).left_aligned([]);
        let columns =
            [&self.train_mean, &self.train_std, &self.test_mean, &self.test_std, &self.estimates];
        for (index, point) in points.enumerate() {
            table.row([point].into_iter().chain(columns.map(|column| text::number(column[index]))));
        }
        write!(f, "{title} of {} on {} rows by {}\n\n{table}", self.metric, self.n, self.splitter)?;
        text::warnings(f, &self.warnings)
    }
}
