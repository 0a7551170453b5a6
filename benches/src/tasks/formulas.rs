//! Fits through formulas, and what is asked of them afterwards.

use fitcheck::models::inference::{Coefficients, Lm};
use fitcheck::prelude::*;

use super::{Answer, glimpse, tested};
use crate::Inputs;

/// The slopes of the plain columns.
fn estimates(terms: &Coefficients) -> Vec<f64> {
    terms.iter().filter(|term| term.term.starts_with('x')).map(|term| term.estimate).collect()
}

/// A fit that has computed nothing row by row yet.
fn fitted(inputs: &Inputs) -> Result<Lm> {
    inputs.prepared(|| lm("y ~ .", &inputs.table)).cloned()
}

pub(crate) fn formula_lm(inputs: &Inputs) -> Answer {
    Ok(estimates(&lm("y ~ .", &inputs.table)?.coefficients()))
}

pub(crate) fn formula_splines(inputs: &Inputs) -> Answer {
    Ok(vec![lm("y ~ ns(x0, df = 5) + poly(x1, 3) + x2 * g", &inputs.table)?.r_squared()])
}

pub(crate) fn formula_logit(inputs: &Inputs) -> Answer {
    Ok(estimates(&logit("y ~ .", &inputs.table)?.coefficients()))
}

fn logit_scores(inputs: &Inputs, impute: Option<Impute>) -> Answer {
    let formula = Formula::parse("y ~ .")?;
    let pipeline = Pipeline::new(LogisticRegression::new()).impute(impute).scale(true);
    let (pipeline, folds) = (pipeline.after(&formula), inputs.folds());
    Ok(cross_validate(&pipeline, &inputs.table, &formula, folds, Accuracy)?.scores.clone())
}

pub(crate) fn formula_logit_cv(inputs: &Inputs) -> Answer {
    logit_scores(inputs, None)
}

pub(crate) fn formula_impute_cv(inputs: &Inputs) -> Answer {
    logit_scores(inputs, Some(Impute::Median))
}

pub(crate) fn design_matrix(inputs: &Inputs) -> Answer {
    Ok(glimpse(model_matrix(&inputs.table, "y ~ .")?.numbers("x1")?))
}

pub(crate) fn robust_errors(inputs: &Inputs) -> Answer {
    Ok(fitted(inputs)?.robust(Robust::Hc3)?.iter().map(|term| term.std_error).collect())
}

pub(crate) fn cooks_distances(inputs: &Inputs) -> Answer {
    Ok(glimpse(&fitted(inputs)?.cooks_distance()))
}

pub(crate) fn inflation(inputs: &Inputs) -> Answer {
    Ok(fitted(inputs)?.vif().iter().map(|term| term.vif).collect())
}

pub(crate) fn anova(inputs: &Inputs) -> Answer {
    Ok(fitted(inputs)?.anova().terms.iter().map(|term| term.deviance).collect())
}

pub(crate) fn breusch_pagan(inputs: &Inputs) -> Answer {
    tested(fitted(inputs)?.breusch_pagan())
}

pub(crate) fn reset(inputs: &Inputs) -> Answer {
    tested(fitted(inputs)?.reset())
}

pub(crate) fn durbin_watson_test(inputs: &Inputs) -> Answer {
    tested(fitted(inputs)?.durbin_watson())
}

pub(crate) fn prediction_interval(inputs: &Inputs) -> Answer {
    let bounds = fitted(inputs)?.predict_interval(&inputs.table, Interval::Prediction(0.95))?;
    Ok(glimpse(bounds.numbers("lower")?))
}

pub(crate) fn formula_predict(inputs: &Inputs) -> Answer {
    let model = inputs.prepared(|| Ok(lm("y ~ .", &inputs.table)?.model().clone()))?;
    Ok(glimpse(model.predict(&inputs.table)?.numbers("prediction")?))
}

pub(crate) fn save_and_load(inputs: &Inputs) -> Answer {
    let model = inputs.prepared(|| Ok(lm("y ~ .", &inputs.table)?.model().clone()))?;
    Ok(vec![SavedModel::from_json(model.to_json())?.schema().column_names().len() as f64])
}

pub(crate) fn check_formula(inputs: &Inputs) -> Answer {
    Ok(vec![check("y ~ .", &inputs.table)?.findings.len() as f64])
}
