//! Scores and curves of given predictions.

use fitcheck::prelude::*;

use super::{Answer, glimpse};
use crate::Inputs;

/// A probability that rises with the first column.
fn chances(inputs: &Inputs) -> Result<&Vec<f64>> {
    inputs.prepared(|| Ok(inputs.second().iter().map(|x| 1.0 / (1.0 + (-x).exp())).collect()))
}

/// The labels in reverse order, as predictions that are often wrong.
fn guesses(inputs: &Inputs) -> Result<&Vec<u8>> {
    inputs.prepared(|| Ok(inputs.labels.iter().rev().copied().collect()))
}

pub(crate) fn auc(inputs: &Inputs) -> Answer {
    Ok(vec![match &inputs.weights {
        Some(weights) => RocAuc.score(&Weighted(&inputs.labels, weights), inputs.second())?,
        None => RocAuc.score(&inputs.labels, inputs.second())?,
    }])
}

pub(crate) fn average_precision(inputs: &Inputs) -> Answer {
    Ok(vec![AveragePrecision.score(&inputs.labels, inputs.second())?])
}

pub(crate) fn accuracy(inputs: &Inputs) -> Answer {
    Ok(vec![Accuracy.score(&inputs.labels, guesses(inputs)?)?])
}

pub(crate) fn f1_macro(inputs: &Inputs) -> Answer {
    Ok(vec![F1Macro.score(&inputs.labels, guesses(inputs)?)?])
}

pub(crate) fn confusion(inputs: &Inputs) -> Answer {
    Ok(confusion_matrix(&inputs.labels, guesses(inputs)?)?.counts.concat())
}

pub(crate) fn log_loss(inputs: &Inputs) -> Answer {
    Ok(vec![LogLoss.score(&inputs.labels, chances(inputs)?)?])
}

pub(crate) fn brier(inputs: &Inputs) -> Answer {
    Ok(vec![Brier.score(&inputs.labels, chances(inputs)?)?])
}

pub(crate) fn rmse(inputs: &Inputs) -> Answer {
    Ok(vec![Rmse.score(&inputs.y, inputs.second())?])
}

pub(crate) fn r2(inputs: &Inputs) -> Answer {
    Ok(vec![R2.score(&inputs.y, inputs.second())?])
}

pub(crate) fn roc_points(inputs: &Inputs) -> Answer {
    Ok(glimpse(&roc_curve(&inputs.labels, inputs.second())?.true_positive_rate))
}

pub(crate) fn precision_recall_points(inputs: &Inputs) -> Answer {
    Ok(glimpse(&precision_recall_curve(&inputs.labels, inputs.second())?.precision[1..]))
}

pub(crate) fn calibration(inputs: &Inputs) -> Answer {
    let curve = calibration_curve(&inputs.labels, chances(inputs)?, 10)?;
    Ok(curve.bins.iter().map(|bin| bin.observed).collect())
}
