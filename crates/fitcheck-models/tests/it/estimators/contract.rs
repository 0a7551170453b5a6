//! What every estimator and step promises. Adding one to the list enrols it.

use fitcheck_core::data::Dataset;
use fitcheck_core::matrix::Impute;
use fitcheck_core::{ErrorKind, Matrix, Model, Response, Result, Task, View};
use fitcheck_models::prelude::*;
use fitcheck_preprocess::prelude::*;
use ndarray::{Array2, Axis, ShapeBuilder, s};
use serde::{Serialize, de::DeserializeOwned};

use super::fixtures::{assert_near, numbers, sample};

#[test]
fn every_estimator_and_step_keeps_the_contract() -> Result<()> {
    let (scaler, logistic) = (StandardScaler::new(), LogisticRegression::new);
    keeps_contract(LinearRegression::new(), Reads::Finite)?;
    keeps_contract(Ridge::new(2.0).without_intercept(), Reads::Finite)?;
    keeps_contract(logistic(), Reads::Finite)?;
    keeps_contract(logistic().class_weights(ClassWeights::Balanced), Reads::Finite)?;
    keeps_contract(MeanBaseline, Reads::Nothing)?;
    keeps_contract(MajorityBaseline, Reads::Nothing)?;
    keeps_contract(scaler.then(Ridge::new(2.0)), Reads::Finite)?;
    keeps_contract(Pca::explaining(0.999).then(scaler).then(logistic()), Reads::Finite)?;
    keeps_contract(Imputer::median().then(LinearRegression::new()), Reads::Gaps)?;
    let pipeline = Pipeline::new(logistic()).impute(Impute::Mean).scale(true).pca(Pca::new(2));
    keeps_contract(pipeline, Reads::Gaps)
}

#[derive(PartialEq)]
enum Reads {
    Nothing,
    Finite,
    Gaps,
}

fn keeps_contract<E>(estimator: E, reads: Reads) -> Result<()>
where
    E: Estimator<Input = Matrix, Model: Serialize + DeserializeOwned>,
{
    let name = std::any::type_name::<E>();
    let mut data = sample(90, 5, 11);
    if estimator.task() == Task::Classification {
        data.y = data.three.iter().map(|&class| f64::from(class)).collect();
    }
    if reads == Reads::Gaps {
        data.x.slice_mut(s![..;7, 2]).fill(f64::NAN);
    }
    let (x, y) = (&data.x, &data.y[..]);
    let fit = |x: &Matrix, y: &[f64], weights| fit(&estimator, x, y, weights);
    let predict = |model: &E::Model, x: &Matrix| model.predict_view(&View::new(x));
    let model = fit(x, y, None)?;
    let expected = predict(&model, x)?;

    let restored = serde_json::from_str(&serde_json::to_string(&model).unwrap()).unwrap();
    assert_eq!(predict(&restored, x)?, expected, "{name}: saved and loaded");
    let first = numbers(&predict(&model, &x.slice(s![..1, ..]))?);
    assert_eq!(first, numbers(&expected)[..first.len()], "{name}: one row");
    assert!(predict(&model, &x.slice(s![..0, ..]))?.is_empty(), "{name}: no rows");

    let mut by_columns = Array2::zeros(x.raw_dim().f());
    let mut padded = Array2::zeros((180, 15));
    by_columns.assign(x);
    padded.slice_mut(s![..;-2, ..;3]).assign(x);
    for layout in [by_columns.view(), padded.slice(s![..;-2, ..;3])] {
        assert_eq!(predict(&fit(&layout, y, None)?, &layout)?, expected, "{name}: layout");
    }

    let copies: Vec<usize> =
        (0..90).flat_map(|row| vec![row; data.weights[row] as usize]).collect();
    let copied: Vec<f64> = copies.iter().map(|&row| y[row]).collect();
    let repeated = predict(&fit(&x.select(Axis(0), &copies), &copied, None)?, x)?;
    let weighted = predict(&fit(x, y, Some(&data.weights))?, x)?;
    assert_near(&numbers(&weighted), &numbers(&repeated), 1e-7, name);

    let kind = |outcome: Result<E::Model>| outcome.err().map(|error| error.kind());
    assert_eq!(kind(fit(x, &y[1..], None)), Some(ErrorKind::ShapeMismatch), "{name}");
    assert_eq!(kind(fit(x, y, Some(&[1.0]))), Some(ErrorKind::ShapeMismatch), "{name}");
    assert_eq!(kind(fit(x, y, Some(&[0.0; 90]))), Some(ErrorKind::InvalidValue), "{name}");
    assert_eq!(kind(fit(x, y, Some(&[-1.0; 90]))), Some(ErrorKind::InvalidValue), "{name}");
    assert_eq!(
        kind(fit(&x.slice(s![..0, ..]), &[], None)),
        Some(ErrorKind::TooFewValues),
        "{name}"
    );
    assert_eq!(kind(fit(x, &[f64::NAN; 90], None)), Some(ErrorKind::NotFinite), "{name}");
    for degenerate in [
        Array2::ones((90, 5)),
        Array2::zeros((90, 5)),
        Array2::zeros((90, 0)),
        Array2::ones((90, 200)),
    ] {
        if let Ok(model) = fit(&degenerate, y, None) {
            assert!(
                numbers(&predict(&model, &degenerate)?).iter().all(|value| value.is_finite()),
                "{name}"
            );
        }
    }
    if reads == Reads::Nothing {
        return Ok(());
    }
    assert_eq!(
        predict(&model, &x.slice(s![.., 1..])).unwrap_err().kind(),
        ErrorKind::ShapeMismatch
    );
    for bad in [f64::INFINITY, f64::NAN].into_iter().take(if reads == Reads::Gaps { 1 } else { 2 })
    {
        let mut holed = x.clone();
        holed[[4, 1]] = bad;
        assert_eq!(
            fit(&holed, y, None).err().and_then(|error| error.cell()),
            Some((4, 1)),
            "{name}"
        );
        assert_eq!(predict(&model, &holed).unwrap_err().cell(), Some((4, 1)), "{name}");
    }
    Ok(())
}

fn fit<E: Estimator<Input = Matrix>>(
    estimator: &E,
    x: &Matrix,
    y: &(impl Response<Matrix> + ?Sized),
    weights: Option<&[f64]>,
) -> Result<E::Model> {
    estimator.fit_view(&Dataset::new(estimator, x, y, weights)?.view())
}
