//! ROC and precision-recall curves.

use std::fmt;

use fitcheck_core::output::{TextTable, printable, significant};
use fitcheck_core::{Label, Result, bulk};
use serde::Serialize;

use super::outcomes::positive_class;
use super::ranking::{Ranking, Step, threshold};
use super::{Given, Metric, Observed, Outcomes, Predicted, Reads, Undefined};

/// The rates of true and false positives as the threshold falls, from (0, 0) to (1, 1).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RocCurve {
    /// The positive class.
    pub positive: Label,
    /// Infinity, then each distinct score. A row is called positive if it scores at least this.
    pub thresholds: Vec<f64>,
    /// The share of negative rows that are called positive.
    pub false_positive_rate: Vec<f64>,
    /// The share of positive rows that are called positive.
    pub true_positive_rate: Vec<f64>,
    /// The area under the curve: [`Metric::RocAuc`].
    pub area: f64,
}

/// Precision and recall as the threshold falls, from (recall 0, precision 1).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PrecisionRecallCurve {
    /// The positive class.
    pub positive: Label,
    /// Infinity, then each distinct score. A row is called positive if it scores at least this.
    pub thresholds: Vec<f64>,
    /// The share of the rows called positive that are.
    pub precision: Vec<f64>,
    /// The share of positive rows that are called positive.
    pub recall: Vec<f64>,
    /// The area under the steps: [`Metric::AveragePrecision`].
    pub area: f64,
    /// The share of rows that are positive, which is the precision of guessing.
    pub prevalence: f64,
}

/// The ROC curve of `scores` for the second of two classes.
///
/// Each threshold gives `TP / (TP + FN)` against `FP / (FP + TN)`.
/// Reference: Fawcett (2006), *Pattern Recognition Letters* 27, 861-874.
///
/// ```
/// let curve = fitcheck_validate::roc_curve(&[0, 0, 1, 1], &[0.1, 0.4, 0.35, 0.8])?;
/// assert_eq!(curve.true_positive_rate, [0.0, 0.5, 0.5, 1.0, 1.0]);
/// assert_eq!(curve.area, 0.75);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn roc_curve(
    observed: &(impl Observed + ?Sized),
    scores: &(impl Predicted + ?Sized),
) -> Result<RocCurve> {
    Given::new(Reads::Scores, None, observed, scores)?.outcomes().roc_curve()
}

/// The precision-recall curve of `scores` for the second of two classes.
///
/// Each threshold gives `TP / (TP + FP)` against `TP / (TP + FN)`, and points are not interpolated.
/// Reference: Davis and Goadrich (2006), *Proceedings of ICML*, 233-240.
///
/// ```
/// let curve = fitcheck_validate::precision_recall_curve(&[0, 1, 1], &[0.5, 0.2, 0.8])?;
/// assert_eq!(curve.precision, [1.0, 1.0, 0.5, 2.0 / 3.0]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn precision_recall_curve(
    observed: &(impl Observed + ?Sized),
    scores: &(impl Predicted + ?Sized),
) -> Result<PrecisionRecallCurve> {
    Given::new(Reads::Scores, None, observed, scores)?.outcomes().precision_recall_curve()
}

impl Outcomes<'_> {
    pub(crate) fn roc_curve(self) -> Result<RocCurve> {
        let (positive, ranking) = self.ranked(&Metric::RocAuc)?;
        Ok(RocCurve {
            positive,
            thresholds: self.thresholds(&ranking),
            false_positive_rate: trace(&ranking, 0.0, |step| step.negatives / ranking.negatives),
            true_positive_rate: trace(&ranking, 0.0, |step| step.positives / ranking.positives),
            area: ranking.area(&Metric::RocAuc),
        })
    }

    pub(crate) fn precision_recall_curve(self) -> Result<PrecisionRecallCurve> {
        let (positive, ranking) = self.ranked(&Metric::AveragePrecision)?;
        Ok(PrecisionRecallCurve {
            positive,
            thresholds: self.thresholds(&ranking),
            precision: trace(&ranking, 1.0, Step::precision),
            recall: trace(&ranking, 0.0, |step| step.positives / ranking.positives),
            area: ranking.area(&Metric::AveragePrecision),
            prevalence: ranking.positives / (ranking.positives + ranking.negatives),
        })
    }

    fn ranked(self, metric: &Metric) -> Result<(Label, Ranking)> {
        let positive = positive_class(self.observed, &"the curve")?.clone();
        Ok((positive, Ranking::new(self, 1)?.ok_or_else(|| Undefined::ONE_CLASS.error(metric))?))
    }

    fn thresholds(self, ranking: &Ranking) -> Vec<f64> {
        trace(ranking, f64::INFINITY, |step| threshold(self.predicted, step.score))
    }
}

fn trace(ranking: &Ranking, start: f64, value: impl Fn(&Step) -> f64 + Sync) -> Vec<f64> {
    bulk::filled(ranking.steps.len() + 1, bulk::TASK, |first, points| {
        for (point, index) in points.iter_mut().zip(first..) {
            *point = index.checked_sub(1).map_or(start, |step: usize| value(&ranking.steps[step]));
        }
    })
}

/// About ten evenly spaced points of a curve.
fn outline(columns: [(&str, &[f64]); 3]) -> TextTable {
    let mut table = TextTable::new(columns.map(|(name, _)| name)).left_aligned([]);
    let steps = columns[0].1.len().saturating_sub(1);
    let shown = steps.min(10);
    for point in (1..=shown).map(|point| point * steps / shown) {
        table.row(columns.map(|(_, values)| significant(values[point], 4)));
    }
    table
}

impl fmt::Display for RocCurve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let table = outline([
            ("threshold", &self.thresholds),
            ("false positive rate", &self.false_positive_rate),
            ("true positive rate", &self.true_positive_rate),
        ]);
        let (class, area) = (printable(&self.positive.to_string()), significant(self.area, 4));
        write!(f, "ROC curve for class {class}: area {area}\n\n{table}")
    }
}

impl fmt::Display for PrecisionRecallCurve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let table = outline([
            ("threshold", &self.thresholds),
            ("recall", &self.recall),
            ("precision", &self.precision),
        ]);
        let (class, area) = (printable(&self.positive.to_string()), significant(self.area, 4));
        write!(f, "Precision-recall curve for class {class}: average precision {area}\n\n{table}")
    }
}
