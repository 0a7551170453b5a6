//! What is timed. Each task returns numbers that its peer of the same name must reproduce.

use std::hint::black_box;

use fitcheck::estimator::{self, ThenFit};
use fitcheck::models::LogisticFit;
use fitcheck::prelude::*;
use fitcheck::preprocess::ScalerFit;
use fitcheck::validate::CrossValidation;
use fitcheck::{Matrix, Response};
use ndarray::s;

use crate::Inputs;

pub(crate) type Answer = Result<Vec<f64>>;
pub(crate) type Classifier = estimator::Classifier<ThenFit<ScalerFit, LogisticFit>, u8>;

fn scaled_logistic(c: f64) -> estimator::Then<StandardScaler, LogisticRegression> {
    StandardScaler::new().then(LogisticRegression::new().c(c))
}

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

pub(crate) fn logit_fit(inputs: &Inputs) -> Answer {
    let fit = match &inputs.weights {
        Some(weights) => {
            LogisticRegression::new().fit_weighted(&inputs.x(), &inputs.labels, weights)?
        }
        None => LogisticRegression::new().fit(&inputs.x(), &inputs.labels)?,
    };
    Ok(fit.coefficients().into_iter().collect())
}

pub(crate) fn logit_cv(inputs: &Inputs) -> Answer {
    Ok(validate(&scaled_logistic(1.0), inputs, &inputs.labels, Accuracy)?.scores.clone())
}

pub(crate) fn pca_logit_cv(inputs: &Inputs) -> Answer {
    let pipeline = StandardScaler::new().then(Pca::new(2)).then(LogisticRegression::new());
    Ok(validate(&pipeline, inputs, &inputs.labels, Accuracy)?.scores.clone())
}

pub(crate) fn impute_logit_cv(inputs: &Inputs) -> Answer {
    let pipeline = Imputer::median().then(scaled_logistic(1.0));
    Ok(validate(&pipeline, inputs, &inputs.labels, Accuracy)?.scores.clone())
}

fn curve(inputs: &Inputs, sizes: Sizes) -> Answer {
    let (x, folds) = (inputs.x(), inputs.folds());
    let curve = learning_curve(&scaled_logistic(1.0), &x, &inputs.labels, folds, Accuracy, sizes)?;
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
    let test =
        validation.permutation_test(&scaled_logistic(1.0), &inputs.x(), &inputs.labels, 50)?;
    Ok(vec![test.score, test.p_value])
}

pub(crate) fn pca_fit(inputs: &Inputs) -> Answer {
    let scores = Pca::new(10).fit_transform(&inputs.x())?;
    Ok(scores.slice(s![0, ..3]).abs().to_vec())
}

pub(crate) fn scale(inputs: &Inputs) -> Answer {
    Ok(StandardScaler::new().fit_transform(&inputs.x())?.row(0).to_vec())
}

pub(crate) fn predict(inputs: &Inputs) -> Answer {
    predict_rows(inputs, inputs.y.len())
}

pub(crate) fn predict_one(inputs: &Inputs) -> Answer {
    predict_rows(inputs, 1)
}

/// The first run also fits the model, and so is never the best.
fn predict_rows(inputs: &Inputs, rows: usize) -> Answer {
    let model = match inputs.model.get() {
        Some(model) => model,
        None => {
            let model = scaled_logistic(1.0).fit(&inputs.x(), &inputs.labels)?;
            inputs.model.get_or_init(|| model)
        }
    };
    Ok(model.predict_proba(&inputs.x().slice(s![..rows, ..]))?.row(0).to_vec())
}

pub(crate) fn qq(inputs: &Inputs) -> Answer {
    let qq = probplot(&inputs.y)?;
    Ok(vec![qq.fit().slope, qq.fit().intercept, qq.fit().r])
}

pub(crate) fn auc(inputs: &Inputs) -> Answer {
    Ok(vec![RocAuc.score(&inputs.labels, &inputs.x().column(0))?])
}

pub(crate) fn csv(inputs: &Inputs) -> Answer {
    let table = Table::read_csv(&inputs.file)?;
    Ok(table.numbers("y")?.iter().rev().take(5).copied().collect())
}

fn estimates(fit: &fitcheck::models::inference::Inference) -> Vec<f64> {
    let terms = fit.coefficients();
    terms.iter().filter(|term| term.term.starts_with('x')).map(|term| term.estimate).collect()
}

pub(crate) fn formula_lm(inputs: &Inputs) -> Answer {
    let fit = lm("y ~ .", &inputs.table)?;
    Ok(estimates(&fit))
}

pub(crate) fn formula_logit(inputs: &Inputs) -> Answer {
    let fit = logit("y ~ .", &inputs.table)?;
    Ok(estimates(&fit))
}

pub(crate) fn formula_logit_cv(inputs: &Inputs) -> Answer {
    let formula = Formula::parse("y ~ .")?;
    let pipeline = Pipeline::new(LogisticRegression::new()).scale(true).after(&formula);
    Ok(cross_validate(&pipeline, &inputs.table, &formula, inputs.folds(), Accuracy)?.scores.clone())
}

pub(crate) fn check_formula(inputs: &Inputs) -> Answer {
    Ok(vec![check("y ~ .", &inputs.table)?.findings.len() as f64])
}

pub(crate) fn qq_band(inputs: &Inputs) -> Answer {
    Ok(probplot(&inputs.y)?.band()?.iter().map(|band| band.outside as f64).collect())
}

pub(crate) fn scatter_svg(inputs: &Inputs) -> Answer {
    let figure = Figure::new().with(Layer::points(inputs.x().column(0), &inputs.y));
    Ok(vec![figure.to_svg()?.len() as f64])
}
