//! Splits, and everything that fits or scores on each of them.

use fitcheck::prelude::*;
use fitcheck::validate::CrossValidation;
use fitcheck::{Matrix, Response};

use super::Answer;
use super::fits::scaled_logistic;
use crate::Inputs;

fn penalties() -> Array1<f64> {
    Array1::logspace(10.0, -4.0, 4.0, 20)
}

fn validate<E: Estimator<Input = Matrix>>(
    model: &E,
    inputs: &Inputs,
    y: &impl Response<Matrix>,
    metric: Metric,
) -> Result<CrossValidation> {
    let validation = Validation::new(inputs.folds(), metric);
    let validation = match &inputs.weights {
        Some(weights) => validation.weights(weights),
        None => validation,
    };
    validation.cross_validate(model, &inputs.x(), y)
}

pub(crate) fn logit_cv(inputs: &Inputs) -> Answer {
    Ok(validate(&scaled_logistic(), inputs, &inputs.labels, Accuracy)?.scores.clone())
}

pub(crate) fn pca_logit_cv(inputs: &Inputs) -> Answer {
    let pipeline = StandardScaler::new().then(Pca::new(2)).then(LogisticRegression::new());
    Ok(validate(&pipeline, inputs, &inputs.labels, Accuracy)?.scores.clone())
}

pub(crate) fn impute_logit_cv(inputs: &Inputs) -> Answer {
    let pipeline = Imputer::median().then(scaled_logistic());
    Ok(validate(&pipeline, inputs, &inputs.labels, Accuracy)?.scores.clone())
}

fn curve(inputs: &Inputs, sizes: Sizes) -> Answer {
    let (x, folds) = (inputs.x(), inputs.folds());
    let curve = learning_curve(&scaled_logistic(), &x, &inputs.labels, folds, Accuracy, sizes)?;
    Ok([&curve.train_mean[..], &curve.test_mean].concat())
}

/// Trains on the first rows of each fold, as scikit-learn does.
pub(crate) fn logit_curve(inputs: &Inputs) -> Answer {
    curve(inputs, Sizes::prefixes(10))
}

/// Trains on stratified subsets, as fitcheck does by default.
pub(crate) fn logit_curve_shuffled(inputs: &Inputs) -> Answer {
    curve(inputs, 10.into())
}

pub(crate) fn logit_grid(inputs: &Inputs) -> Answer {
    let search =
        Search::grid(penalties(), |c| LogisticRegression::new().c(c), inputs.folds(), Accuracy);
    let tuned = search.fit(&inputs.x(), &inputs.labels)?;
    Ok(tuned.results.candidates.iter().map(|candidate| candidate.mean).collect())
}

pub(crate) fn ols_cv(inputs: &Inputs) -> Answer {
    Ok(validate(&LinearRegression::new(), inputs, &inputs.y, Rmse)?.scores.clone())
}

pub(crate) fn ridge_grid(inputs: &Inputs) -> Answer {
    let search = Search::grid(penalties(), Ridge::new, inputs.folds(), Rmse);
    let tuned = search.fit(&inputs.x(), &inputs.y)?;
    Ok(tuned.results.candidates.iter().map(|candidate| candidate.mean).collect())
}

pub(crate) fn ridge_leave_one_out(inputs: &Inputs) -> Answer {
    Ok(vec![cross_validate(&Ridge::new(1.0), &inputs.x(), &inputs.y, LeaveOneOut, Mse)?.estimate])
}

pub(crate) fn ols_bootstrap(inputs: &Inputs) -> Answer {
    let slope = |fit: &fitcheck::models::LinearFit| [fit.coefficients()[0]];
    let slopes = Bootstrap::new(500).model_intervals(
        &LinearRegression::new(),
        &inputs.x(),
        &inputs.y,
        slope,
    )?;
    Ok(vec![slopes[0].standard_error])
}

pub(crate) fn permutation_test(inputs: &Inputs) -> Answer {
    let validation = Validation::new(inputs.folds(), Accuracy);
    let test = validation.permutation_test(&scaled_logistic(), &inputs.x(), &inputs.labels, 50)?;
    Ok(vec![test.score, test.p_value])
}

pub(crate) fn logit_cv_auc(inputs: &Inputs) -> Answer {
    Ok(validate(&scaled_logistic(), inputs, &inputs.labels, RocAuc)?.scores.clone())
}

pub(crate) fn ols_time_series(inputs: &Inputs) -> Answer {
    let (model, folds) = (LinearRegression::new(), TimeSeriesSplit::new(10));
    Ok(cross_validate(&model, &inputs.x(), &inputs.y, folds, Rmse)?.scores.clone())
}

pub(crate) fn ols_shuffle_split(inputs: &Inputs) -> Answer {
    let (model, splits) = (LinearRegression::new(), ShuffleSplit::new(20, 0.2));
    Ok(vec![cross_validate(&model, &inputs.x(), &inputs.y, splits, Rmse)?.estimate])
}

pub(crate) fn ridge_nested(inputs: &Inputs) -> Answer {
    let search = Search::grid(penalties(), Ridge::new, KFold::new(5).in_order(), Rmse);
    Ok(validate(&search, inputs, &inputs.y, Rmse)?.scores.clone())
}

pub(crate) fn ridge_comparison(inputs: &Inputs) -> Answer {
    let (weak, strong) = (Ridge::new(1.0), Ridge::new(1e4));
    let rivals = compare("weak", &weak).with("strong", &strong);
    let models = rivals.run(&inputs.x(), &inputs.y, inputs.folds(), Rmse)?.models;
    Ok(models.iter().flat_map(|model| model.result.scores.clone()).collect())
}

pub(crate) fn pca_validation_curve(inputs: &Inputs) -> Answer {
    let make = |count| StandardScaler::new().then(Pca::new(count)).then(LogisticRegression::new());
    let (x, y) = (inputs.x(), &inputs.labels);
    Ok(validation_curve([2, 5, 10, 20], make, &*x, y, inputs.folds(), Accuracy)?.test_mean.clone())
}

pub(crate) fn importance(inputs: &Inputs) -> Answer {
    let validation = Validation::new(inputs.folds(), Rmse);
    let found =
        validation.permutation_importance(&LinearRegression::new(), &inputs.x(), &inputs.y, 5)?;
    Ok(found.columns.iter().map(|column| column.mean).collect())
}

pub(crate) fn bootstrap_mean(inputs: &Inputs) -> Answer {
    Ok(vec![Bootstrap::new(2000).interval(&inputs.y, |sample| mean(sample))?.standard_error])
}

pub(crate) fn bootstrap_auc(inputs: &Inputs) -> Answer {
    let found = Bootstrap::new(1000).score_interval(RocAuc, &inputs.labels, inputs.second())?;
    Ok(vec![found.standard_error])
}

pub(crate) fn holdout(inputs: &Inputs) -> Answer {
    let (_, test, ..) = train_test_split(&inputs.x(), &inputs.y, 0.2, 0)?;
    Ok(test.row(0).to_vec())
}

pub(crate) fn stratified_holdout(inputs: &Inputs) -> Answer {
    let (.., test) = stratified_train_test_split(&inputs.x(), &inputs.labels, 0.2, 0)?;
    Ok(vec![test.iter().filter(|&&label| label == 1).count() as f64])
}

pub(crate) fn split_folds(inputs: &Inputs) -> Answer {
    Ok(inputs.test_rows()?.iter().map(|rows| rows.len() as f64).collect())
}
