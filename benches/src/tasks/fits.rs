//! Single fits, transforms and predictions on matrices, and the minimisers.

use std::hint::black_box;

use fitcheck::estimator::Then;
use fitcheck::prelude::*;
use ndarray::s;

use super::Answer;
use crate::Inputs;

pub(super) fn scaled_logistic() -> Then<StandardScaler, LogisticRegression> {
    StandardScaler::new().then(LogisticRegression::new())
}

pub(crate) fn logit_fit(inputs: &Inputs) -> Answer {
    let fit = match &inputs.weights {
        Some(weights) => {
            LogisticRegression::new().fit_weighted(&inputs.x(), &inputs.labels, weights)?
        }
        None => LogisticRegression::new().fit(&inputs.x(), &inputs.labels)?,
    };
    Ok(fit.coefficients().into_iter().collect())
}

pub(crate) fn ols_fit(inputs: &Inputs) -> Answer {
    let fit = match &inputs.weights {
        Some(weights) => LinearRegression::new().fit_weighted(&inputs.x(), &inputs.y, weights)?,
        None => LinearRegression::new().fit(&inputs.x(), &inputs.y)?,
    };
    black_box(fit.std_errors());
    Ok(fit.coefficients().to_vec())
}

pub(crate) fn ridge_fit(inputs: &Inputs) -> Answer {
    Ok(Ridge::new(1.0).fit(&inputs.x(), &inputs.y)?.coefficients().to_vec())
}

pub(crate) fn pca_fit(inputs: &Inputs) -> Answer {
    let scores = Pca::new(10).fit_transform(&inputs.x())?;
    Ok(scores.slice(s![0, ..3]).abs().to_vec())
}

pub(crate) fn pca_inverse(inputs: &Inputs) -> Answer {
    let (pca, scores) = inputs.prepared(|| {
        let pca = Pca::new(10).fit(&inputs.x())?;
        pca.transform(&inputs.x()).map(|scores| (pca, scores))
    })?;
    Ok(pca.inverse_transform(scores)?.row(0).to_vec())
}

pub(crate) fn scale(inputs: &Inputs) -> Answer {
    Ok(StandardScaler::new().fit_transform(&inputs.x())?.row(0).to_vec())
}

pub(crate) fn scale_inverse(inputs: &Inputs) -> Answer {
    let scaler = inputs.prepared(|| StandardScaler::new().fit(&inputs.x()))?;
    Ok(scaler.inverse_transform(&inputs.x())?.row(0).to_vec())
}

pub(crate) fn impute_mean(inputs: &Inputs) -> Answer {
    Ok(Imputer::mean().fit_transform(&inputs.x())?.slice(s![..20, ..]).iter().copied().collect())
}

pub(crate) fn impute_median(inputs: &Inputs) -> Answer {
    Ok(Imputer::median().fit_transform(&inputs.x())?.slice(s![..20, ..]).iter().copied().collect())
}

pub(crate) fn encode_labels(inputs: &Inputs) -> Answer {
    let names = inputs.prepared(|| Ok(inputs.group_names().collect::<Vec<_>>()))?;
    Ok(LabelEncoder::fit_transform(names)?.1[..5].iter().map(|&code| code as f64).collect())
}

pub(crate) fn predict(inputs: &Inputs) -> Answer {
    predict_rows(inputs, inputs.y.len())
}

pub(crate) fn predict_one(inputs: &Inputs) -> Answer {
    predict_rows(inputs, 1)
}

fn predict_rows(inputs: &Inputs, rows: usize) -> Answer {
    let model = inputs.prepared(|| scaled_logistic().fit(&inputs.x(), &inputs.labels))?;
    Ok(model.predict_proba(&inputs.x().slice(s![..rows, ..]))?.row(0).to_vec())
}

/// The mean absolute miss of the line `intercept + slope × x`.
fn line_miss(inputs: &Inputs) -> impl Fn(&[f64]) -> f64 + Sync {
    move |line| {
        let misses = inputs.second().iter().zip(&inputs.y).map(|(x, y)| y - line[0] - line[1] * x);
        misses.map(f64::abs).sum::<f64>() / inputs.y.len() as f64
    }
}

pub(crate) fn minimize_simplex(inputs: &Inputs) -> Answer {
    Ok(vec![nelder_mead(line_miss(inputs), [0.0, 0.0])?.value])
}

pub(crate) fn minimize_on_grid(inputs: &Inputs) -> Answer {
    let axis = Array1::linspace(-5.0, 5.0, 100);
    Ok(vec![minimize_grid(line_miss(inputs), [&axis, &axis])?.best(1)[0].value])
}
