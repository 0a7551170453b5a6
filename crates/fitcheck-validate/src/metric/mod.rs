//! Scores of predictions against what was observed, always in that order.

mod baseline;
mod calibration;
mod confusion;
mod counts;
mod curves;
mod custom;
mod input;
mod interval;
mod outcomes;
mod ranking;
mod residuals;
mod tally;

use std::fmt;
use std::str::FromStr;

use fitcheck_core::data::LabelType;
use fitcheck_core::{Error, ErrorKind, Label, Result, Target, Task};
use serde::{Serialize, Serializer};

pub(crate) use self::{
    baseline::{Baseline, Training},
    input::Given,
    interval::Design,
    outcomes::{check_predictions, concatenate, gather},
    tally::{Tally, Undefined, losses},
};
pub use self::{
    calibration::{CalibrationBin, CalibrationCurve, calibration_curve},
    confusion::{ConfusionMatrix, confusion_matrix},
    curves::{PrecisionRecallCurve, RocCurve, precision_recall_curve, roc_curve},
    custom::{Better, CustomMetric},
    input::{Observed, Weighted},
    outcomes::Outcomes,
    residuals::residuals,
};
pub use fitcheck_core::data::Predicted;

/// A way to score predictions. Each knows whether more is better, so none is negated.
///
/// With two classes the second in sorted order is the positive one, unless
/// [`of_class`](Self::of_class) names another. Below, `TP`, `FP` and `FN` count true positives,
/// false positives and false negatives. A score whose denominator is zero is an error of kind
/// [`Undefined`](ErrorKind::Undefined), never a made-up number.
///
/// ```
/// use fitcheck_validate::prelude::*;
///
/// let (observed, predicted) = ([1, 1, 1, 1, 0, 0, 0], [1, 1, 0, 0, 1, 0, 0]);
/// assert_eq!(Recall.score(&observed, &predicted)?, 0.5);
/// assert_eq!(Metric::named("f1")?.score(&observed, &predicted)?, 4.0 / 7.0);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Metric {
    /// The share of rows whose class is predicted.
    Accuracy,
    /// The mean recall of the classes that were observed.
    BalancedAccuracy,
    /// `TP / (TP + FP)`, for two classes.
    Precision,
    /// The plain mean of each class's precision.
    PrecisionMacro,
    /// The mean of each class's precision, weighted by its observed rows.
    PrecisionWeighted,
    /// `TP / (TP + FN)`, for two classes.
    Recall,
    /// The plain mean of each class's recall.
    RecallMacro,
    /// The mean of each class's recall, weighted by its observed rows. It equals accuracy.
    RecallWeighted,
    /// `2 TP / (2 TP + FP + FN)`, for two classes.
    F1,
    /// The plain mean of each class's F1.
    F1Macro,
    /// The mean of each class's F1, weighted by its observed rows.
    F1Weighted,
    /// Matthews' correlation of the observed and predicted class indicators; 0 for a constant
    /// prediction. Reference: Gorodkin (2004), *Computational Biology and Chemistry* 28, 367-374.
    Mcc,
    /// The mean of `-ln p`, where `p` is the observed class's probability and at least 2⁻⁵².
    LogLoss,
    /// The mean squared error of the probabilities, summed over classes, and halved for two.
    /// Reference: Brier (1950), *Monthly Weather Review* 78, 1-3.
    Brier,
    /// The chance that a positive row outranks a negative one, a tie counting half. With more
    /// classes, the plain mean of each against the rest.
    RocAuc,
    /// The area under the precision-recall steps: `Σ (Rᵢ - Rᵢ₋₁) Pᵢ`. With more classes, the plain
    /// mean of each against the rest.
    AveragePrecision,
    /// The root of the mean squared error.
    Rmse,
    /// The mean squared error.
    Mse,
    /// The mean absolute error.
    Mae,
    /// `1 - Σ (y - ŷ)² / Σ (y - ȳ)²`.
    R2,
    /// A metric of one class against the rest, made by [`of_class`](Self::of_class).
    OfClass(Box<Metric>, Label),
    /// A caller's closure, made by [`custom`](Self::custom).
    Custom(CustomMetric),
}

/// What a metric reads of the predictions.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reads {
    Numbers,
    Classes,
    Probabilities,
    /// Anything that orders the rows.
    Scores,
}

const NAMED: [(&str, Metric); 20] = [
    ("accuracy", Metric::Accuracy),
    ("balanced_accuracy", Metric::BalancedAccuracy),
    ("precision", Metric::Precision),
    ("precision_macro", Metric::PrecisionMacro),
    ("precision_weighted", Metric::PrecisionWeighted),
    ("recall", Metric::Recall),
    ("recall_macro", Metric::RecallMacro),
    ("recall_weighted", Metric::RecallWeighted),
    ("f1", Metric::F1),
    ("f1_macro", Metric::F1Macro),
    ("f1_weighted", Metric::F1Weighted),
    ("mcc", Metric::Mcc),
    ("log_loss", Metric::LogLoss),
    ("brier", Metric::Brier),
    ("roc_auc", Metric::RocAuc),
    ("average_precision", Metric::AveragePrecision),
    ("rmse", Metric::Rmse),
    ("mse", Metric::Mse),
    ("mae", Metric::Mae),
    ("r2", Metric::R2),
];

impl Metric {
    /// The metric with one of the [`names`](Self::names), in any case.
    pub fn named(name: &str) -> Result<Self> {
        let spelled = name.replace('-', "_");
        let found = NAMED.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(&spelled));
        found.map(|(_, metric)| metric).ok_or_else(|| {
            let remedy = format!("choose from {}", Self::names().join(", "));
            Error::new(ErrorKind::InvalidValue, format!("no metric is called {name:?}"), remedy)
        })
    }

    /// The names of the built-in metrics.
    pub fn names() -> Vec<&'static str> {
        NAMED.map(|(name, _)| name).to_vec()
    }

    /// Accuracy for a classifier and RMSE for a regressor.
    pub fn default_for(task: Task) -> Self {
        match task {
            Task::Classification => Self::Accuracy,
            Task::Regression => Self::Rmse,
        }
    }

    /// This metric with `class` as the positive class, and all others as the negative one.
    ///
    /// ```
    /// use fitcheck_validate::prelude::*;
    ///
    /// assert_eq!(Recall.of_class("a").score(&["a", "a", "b", "c"], &["a", "c", "b", "c"])?, 0.5);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn of_class(self, class: impl LabelType) -> Self {
        Self::OfClass(Box::new(self.inner().clone()), class.to_label())
    }

    /// Whether a higher or a lower score is better.
    pub fn better(&self) -> Better {
        match self.inner() {
            Self::LogLoss | Self::Brier | Self::Rmse | Self::Mse | Self::Mae => Better::Lower,
            Self::Custom(custom) => custom.better,
            _ => Better::Higher,
        }
    }

    /// The score of `predicted` against `observed`, which may be [`Weighted`].
    ///
    /// `predicted` holds numbers, labels, or probabilities with a column for each sorted class.
    /// With two classes it may be just the positive class's probability or, for the two areas,
    /// any score that rises with it.
    pub fn score(
        &self,
        observed: &(impl Observed + ?Sized),
        predicted: &(impl Predicted + ?Sized),
    ) -> Result<f64> {
        Given::for_metric(self, observed, predicted)?.outcomes().score(self)
    }

    /// The lowest and the highest score of a closure, whose interval comes from its fold scores.
    pub(crate) fn custom_range(&self) -> Option<(f64, f64)> {
        if let Self::Custom(custom) = self.inner() { Some(custom.range) } else { None }
    }

    /// Whether folds add up to one score of all their rows, rather than to a mean of scores.
    ///
    /// Scores from different fits do not rank against each other, and a closure may not pool.
    pub(crate) fn pools(&self) -> bool {
        !matches!(self.reads(), None | Some(Reads::Scores))
    }

    /// Refuses a response that this cannot score, before any work is spent on fits.
    pub(crate) fn require_fit_for(&self, target: &Target) -> Result<()> {
        let suits = match (self, self.reads()) {
            (_, Some(Reads::Numbers)) => target.numbers().map(drop),
            (Self::OfClass(_, class), _) => {
                target.classes().and_then(|classes| outcomes::class_code(classes, class)).map(drop)
            }
            (Self::Precision | Self::Recall | Self::F1, _) => {
                outcomes::positive_class(target, &"it").map(drop)
            }
            (_, Some(_)) => target.classes().map(drop),
            (_, None) => Ok(()),
        };
        suits.map_err(|error| error.within(format!("the metric {self}")))
    }

    /// The metric itself, without the choice of a class.
    pub(crate) fn inner(&self) -> &Self {
        match self {
            Self::OfClass(metric, _) => metric.inner(),
            metric => metric,
        }
    }

    /// What it reads, which only a closure keeps to itself.
    pub(crate) fn reads(&self) -> Option<Reads> {
        Some(match self.inner() {
            Self::Rmse | Self::Mse | Self::Mae | Self::R2 => Reads::Numbers,
            Self::LogLoss | Self::Brier => Reads::Probabilities,
            Self::RocAuc | Self::AveragePrecision => Reads::Scores,
            Self::Custom(_) => return None,
            _ => Reads::Classes,
        })
    }
}

/// Its name, such as `log_loss`.
impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OfClass(metric, class) => write!(f, "{metric}[{class}]"),
            Self::Custom(custom) => f.pad(&custom.name),
            _ => f.pad(NAMED.iter().find(|(_, metric)| metric == self).map_or("", |named| named.0)),
        }
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::named(name)
    }
}

impl Serialize for Metric {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// One metric serves wherever a list of them does.
impl AsRef<[Metric]> for Metric {
    fn as_ref(&self) -> &[Metric] {
        std::slice::from_ref(self)
    }
}
