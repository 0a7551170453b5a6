//! Against the answers that `xtask/reference/validation.py` wrote.

use fitcheck::prelude::*;
use fitcheck::validate::CrossValidation;
use serde_json::Value;

use super::{assert_close, classifier, data_set};

/// The accuracy that logistic fits promise. Least squares is held to rounding error.
const ITERATED: f64 = 1e-6;
const EXACT: f64 = 1e-10;

fn reference() -> Value {
    serde_json::from_str(include_str!("reference.json")).unwrap()
}

fn numbers(value: &Value) -> Vec<f64> {
    serde_json::from_value(value.clone()).unwrap()
}

fn validation(expected: &Value) -> Validation<'static> {
    let names = expected.as_object().unwrap().keys();
    let metrics: Vec<_> = names.map(|name| Metric::named(name).unwrap()).collect();
    Validation::new(Folds::new(5).in_order(), metrics).train_scores()
}

fn assert_scores(cv: &CrossValidation, expected: &Value, tolerance: f64) {
    for score in &cv.metrics {
        let name = score.metric.to_string();
        let (own, scores) = (&expected[&name], numbers(&expected[&name]["scores"]));
        assert_close(&score.scores, &scores, tolerance, &name);
        let train_scores = score.train_scores.as_ref().unwrap();
        assert_close(train_scores, &numbers(&own["train_scores"]), tolerance, &name);
        let pooled = own["pooled"].as_f64().unwrap();
        let estimate = match score.metric {
            RocAuc | AveragePrecision => scores.iter().sum::<f64>() / 5.0,
            _ => pooled,
        };
        let found = [score.estimate, cv.out_of_fold.score(score.metric.clone()).unwrap()];
        assert_close(&found, &[estimate, pooled], tolerance, &name);
    }
}

#[test]
fn classifiers_match_under_every_metric() -> Result<()> {
    for name in ["wdbc", "wine", "iris"] {
        let ((x, y), expected) = (data_set(name)?, &reference()[name]);
        let cv = validation(expected).cross_validate(&classifier(3, 1.0), &x, &y)?;
        assert_scores(&cv, expected, ITERATED);
    }
    Ok(())
}

#[test]
fn ridge_matches_with_and_without_weights() -> Result<()> {
    let ((x, y), all) = (data_set("mtcars")?, reference());
    let (model, validation) =
        (StandardScaler::new().then(Ridge::new(10.0)), validation(&all["mtcars"]));
    assert_scores(&validation.cross_validate(&model, &x, &y)?, &all["mtcars"], EXACT);
    let weights: Vec<_> = (0..32).map(|row| f64::from(row % 3 + 1)).collect();
    let weighted = validation.weights(&weights).cross_validate(&model, &x, &y)?;
    assert_scores(&weighted, &all["weighted"], EXACT);
    Ok(())
}

#[test]
fn baselines_match_the_dummy_estimators() -> Result<()> {
    let models = [
        ("wine", Pipeline::new(LogisticRegression::new())),
        ("mtcars", Pipeline::new(Ridge::new(1.0))),
    ];
    for (name, model) in models {
        let ((x, y), expected) = (data_set(name)?, &reference()["baselines"][name]);
        // Given splits do not promise to train on the rest, so their baseline takes another path.
        let given = GivenFolds::new(Folds::new(5).in_order().split(&y)?);
        let by_rule = validation(expected).cross_validate(&model, &x, &y)?;
        for score in &by_rule.metrics {
            let listed = cross_validate(&model, &x, &y, &given, &score.metric)?;
            let expected = expected[score.metric.to_string()].as_f64().unwrap();
            assert_close(&[score.baseline, listed.baseline], &[expected; 2], EXACT, name);
        }
    }
    Ok(())
}

#[test]
fn leave_one_out_predictions_match() -> Result<()> {
    let (x, y) = data_set("mtcars")?;
    for (name, model) in [
        ("linear", Pipeline::new(LinearRegression::new()).scale(true)),
        ("ridge", Pipeline::new(Ridge::new(10.0)).scale(false)),
        ("scaled_ridge", Pipeline::new(Ridge::new(10.0)).scale(true)),
    ] {
        let predicted = cross_validate(&model, &x, &y, LeaveOneOut, Rmse)?.out_of_fold.predicted;
        assert_close(
            predicted.numbers()?,
            &numbers(&reference()["leave_one_out"][name]),
            EXACT,
            name,
        );
    }
    Ok(())
}

#[test]
fn curves_match() -> Result<()> {
    let ((x, y), all, folds) = (data_set("wdbc")?, reference(), Folds::new(5).in_order());
    let sizes = Sizes::prefixes([0.3, 0.6, 1.0]);
    let by_size = learning_curve(&classifier(3, 1.0), &x, &y, &folds, LogLoss, sizes)?;
    assert_eq!(serde_json::json!(by_size)["train_sizes"], all["learning"]["sizes"]);
    let by_c = validation_curve([0.01, 1.0, 100.0], |c| classifier(3, c), &x, &y, &folds, LogLoss)?;
    for (name, curve) in [("learning", by_size.curve), ("validation", by_c.curve)] {
        assert_close(&curve.train_scores.concat(), &numbers(&all[name]["train"]), ITERATED, name);
        assert_close(&curve.test_scores.concat(), &numbers(&all[name]["test"]), ITERATED, name);
    }
    Ok(())
}

#[test]
fn grid_search_matches_alone_and_nested() -> Result<()> {
    let ((x, y), expected) = (data_set("wdbc")?, &reference()["search"]);
    let (grid, folds) = (combinations([2, 5, 10], [0.01, 1.0, 100.0]), Folds::new(5).in_order());
    let search = Search::grid(grid.clone(), |(k, c)| classifier(k, c), &folds, LogLoss);
    let tuned = search.fit(&x, &y)?;
    let means: Vec<_> = tuned.results.candidates.iter().map(|candidate| candidate.mean).collect();
    assert_close(&means, &numbers(&expected["means"]), ITERATED, "means");
    assert_eq!(tuned.setting, grid[expected["best"].as_u64().unwrap() as usize]);
    let chances = tuned.predict_proba(&x.slice(ndarray::s![18..22, ..]))?.column(1).to_vec();
    assert_close(&chances, &numbers(&expected["first_chances"]), ITERATED, "refit");
    let nested = cross_validate(&search, &x, &y, &folds, LogLoss)?;
    assert_close(&nested.scores, &numbers(&expected["nested"]), ITERATED, "nested");
    Ok(())
}

#[test]
fn paired_tests_match() -> Result<()> {
    let ((x, y), expected) = (data_set("mtcars")?, &reference()["paired"]);
    let comparison = compare("ridge", &StandardScaler::new().then(Ridge::new(10.0)))
        .with("linear", &LinearRegression::new())
        .with("mean", &MeanBaseline)
        .run(&x, &y, KFold::new(8).in_order(), Rmse)?;
    for (index, test) in comparison.tests.iter().enumerate() {
        let own = ["t", "p", "adjusted"].map(|key| numbers(&expected[key])[index]);
        assert_close(&[test.statistic, test.p_value, test.adjusted_p_value], &own, 1e-9, "test");
    }
    assert_eq!(comparison.tests.len(), 3);
    Ok(())
}
