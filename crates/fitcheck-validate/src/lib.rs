//! Splitters, metrics, cross-validation, curves and search for any fitcheck estimator.
//!
//! [`cross_validate`] is the everyday call. [`Validation`] adds weights, training scores, progress
//! and cancellation, and offers the other procedures.
//!
//! Invariant: this crate names no concrete model and draws nothing.
//! Invariant: the seed decides the splits; thread count never does.

mod cross;
mod curve;
mod metric;
mod run;
mod search;
mod significance;
mod split;
mod text;

pub use crate::{
    cross::{CrossValidation, FoldSummary, OutOfFold, Score, cross_validate},
    curve::{Curve, LearningCurve, Sizes, ValidationCurve, learning_curve, validation_curve},
    metric::*,
    run::Validation,
    search::{Candidate, Search, SearchResults, Tuned, combinations},
    significance::*,
    split::*,
};

/// The names that most programs need.
pub mod prelude {
    pub use crate::Metric::{
        Accuracy, AveragePrecision, BalancedAccuracy, Brier, F1, F1Macro, F1Weighted, LogLoss, Mae,
        Mcc, Mse, Precision, PrecisionMacro, PrecisionWeighted, R2, Recall, RecallMacro,
        RecallWeighted, Rmse, RocAuc,
    };
    pub use crate::{
        Better, Bootstrap, Folds, GivenFolds, GroupKFold, KFold, LeaveOneOut, Metric, Search,
        ShuffleSplit, Sizes, Split, Splitter, StratifiedGroupKFold, StratifiedKFold,
        TimeSeriesSplit, Validation, Weighted, calibration_curve, combinations, compare,
        confusion_matrix, cross_validate, learning_curve, precision_recall_curve, residuals,
        roc_curve, stratified_train_test_split, train_test_split, validation_curve,
    };
}
