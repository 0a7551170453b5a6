use std::collections::BTreeMap;

use fitcheck_core::{ErrorKind, Random, Result};
use fitcheck_validate::Predicted;
use fitcheck_validate::prelude::*;
use ndarray::{Array2, array};
use serde_json::Value;

use crate::{assert_close, assert_refused, read, reference};

fn assert_scores(case: &Value, predicted: &impl Predicted, weights: &[f64]) -> Result<()> {
    let y: Vec<f64> = read(&case["y"]);
    for (name, plain) in read::<BTreeMap<String, f64>>(&case["plain"]) {
        let metric: Metric = name.parse()?;
        let found =
            [metric.score(&y, predicted)?, metric.score(&Weighted(&y, weights), predicted)?];
        assert_close(&found, &[plain, read(&case["weighted"][&name])], &name);
        assert_eq!(metric.to_string(), name);
    }
    Ok(())
}

fn chances(case: &Value) -> Array2<f64> {
    let rows: Vec<Vec<f64>> = read(&case["chances"]);
    Array2::from_shape_vec((rows.len(), rows[0].len()), rows.concat()).unwrap()
}

#[test]
fn every_metric_matches_scikit_learn() -> Result<()> {
    let all = reference();
    let (weights, numbers): (Vec<f64>, _) = (read(&all["weights"]), &all["numbers"]);
    assert_scores(numbers, &read::<Vec<f64>>(&numbers["said"]), &weights)?;
    for case in read::<Vec<Value>>(&all["classes"]) {
        assert_scores(&case, &chances(&case), &weights)?;
    }
    let is_tested = |name: &&str| {
        [numbers, &all["classes"][0]].iter().any(|case| case["plain"][name].is_number())
    };
    assert!(Metric::names().iter().all(is_tested));
    Ok(())
}

#[test]
fn curves_match_scikit_learn() -> Result<()> {
    let all = reference();
    let (y, weights): (Vec<i32>, Vec<f64>) = (read(&all["classes"][0]["y"]), read(&all["weights"]));
    let (both, weighted) = (chances(&all["classes"][0]), Weighted(&y, &weights));
    let scores = both.column(1);
    let (roc, steps) = (roc_curve(&weighted, &scores)?, precision_recall_curve(&weighted, &both)?);
    let bins = calibration_curve(&y, &scores, 4)?.bins;
    for (name, found) in [
        ("false_positive_rate", roc.false_positive_rate),
        ("true_positive_rate", roc.true_positive_rate),
        ("thresholds", roc.thresholds[1..].to_vec()),
        ("precision", steps.precision),
        ("recall", steps.recall),
        ("calibration_observed", bins.iter().map(|bin| bin.observed).collect()),
        ("calibration_predicted", bins.iter().map(|bin| bin.predicted).collect()),
        ("confusion", confusion_matrix(&weighted, &both)?.counts.concat()),
    ] {
        assert_close(&found, &read::<Vec<f64>>(&all["curves"][name]), name);
    }
    for metric in [LogLoss, Brier, RocAuc, AveragePrecision] {
        assert_eq!(metric.score(&y, &scores)?, metric.score(&y, &both)?);
    }
    Ok(())
}

#[test]
fn precision_and_recall_are_not_swapped() -> Result<()> {
    let (y, said) = ([1, 1, 1, 1, 0, 0, 0], [1, 1, 0, 0, 1, 0, 0]);
    for (metric, expected) in [
        (Precision, 2.0 / 3.0),
        (Recall, 0.5),
        (F1, 4.0 / 7.0),
        (Precision.of_class(0), 0.5),
        (Recall.of_class(0), 2.0 / 3.0),
    ] {
        assert_eq!(metric.score(&y, &said)?, expected, "{metric}");
    }
    let matrix = confusion_matrix(&y, &said)?;
    assert_eq!(matrix.counts, [[2.0, 1.0], [2.0, 2.0]]);
    assert_eq!(matrix.to_string().lines().last(), Some("1                     2  2"));
    Ok(())
}

#[test]
fn labels_that_only_one_side_has_keep_their_places() -> Result<()> {
    let (y, said) = (["b", "c", "c", "b"], ["a", "c", "c", "c"]);
    assert_eq!(Accuracy.score(&y, &said)?, 0.5);
    assert_eq!(confusion_matrix(&y, &said)?.counts, [[0.0; 3], [1.0, 0.0, 1.0], [0.0, 0.0, 2.0]]);
    Ok(())
}

#[test]
fn a_tie_counts_half_in_every_row_order() -> Result<()> {
    let mut rows = [(1, 0.4), (0, 0.7), (1, 0.7), (0, 0.1), (0, 0.4), (1, 0.9)];
    let mut random = Random::new(0);
    for _ in 0..30 {
        random.shuffle(&mut rows);
        let (y, scores): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        let areas = [RocAuc.score(&y, &scores)?, roc_curve(&y, &scores)?.area];
        assert_close(&areas, &[7.0 / 9.0; 2], "area");
    }
    assert_eq!(RocAuc.score(&[0, 1], &[-0.0, 0.0])?, 0.5);
    assert_eq!(roc_curve(&[0, 1], &[-0.0, 0.0])?.area, 0.5);
    Ok(())
}

#[test]
fn counted_area_equals_that_of_the_curve_on_many_rows() -> Result<()> {
    let mut random = Random::new(1);
    for grain in [1.0, 1e3, 1e12] {
        let y: Vec<_> = (0..150_000).map(|_| random.uniform() < 0.7).collect();
        let score = |&y| ((random.normal() + f64::from(y)) * grain).round();
        let scores: Vec<_> = y.iter().map(score).collect();
        assert_close(&[RocAuc.score(&y, &scores)?], &[roc_curve(&y, &scores)?.area], "area");
    }
    Ok(())
}

#[test]
fn probabilities_that_round_to_one_still_rank() -> Result<()> {
    let chances = array![[1e-20, 1.0], [1e-30, 1.0], [0.0, 1.0], [0.5, 0.5]];
    assert_eq!(RocAuc.score(&[0, 1, 1, 0], &chances)?, 1.0);
    assert_eq!(roc_curve(&[0, 1, 1, 0], &chances)?.thresholds[1..], [1.0, 1.0, 1.0, 0.5]);
    Ok(())
}

#[test]
fn an_undefined_score_is_never_a_number() {
    use ErrorKind::Undefined;
    assert_refused(RocAuc.score(&[1, 1, 1], &[0.2, 0.4, 0.6]), Undefined, "the class 1");
    assert_refused(R2.score(&[0.1; 3], &[0.1, 0.2, 0.3]), Undefined, "all equal");
    let constant_but_for_no_weight = Weighted(&[5.0, 0.1, 0.1, 0.1], &[0.0, 1.0, 2.0, 0.3]);
    assert_refused(R2.score(&constant_but_for_no_weight, &[0.0; 4]), Undefined, "all equal");
    assert_refused(Precision.score(&[0, 1], &[0, 0]), Undefined, "never predicted");
    assert_refused(Mcc.score(&[1, 1], &[0, 1]), Undefined, "no rows");
    assert_refused(
        RocAuc.score(&Weighted(&[0, 1], &[1.0, 0.0]), &[0.2, 0.4]),
        Undefined,
        "no rows",
    );
}

#[test]
fn an_offset_costs_r2_no_digits() -> Result<()> {
    let [y, said] = [[1.0, 2.0, 6.0], [2.0, 2.0, 5.0]].map(|values| values.map(|v| v + 1e14));
    assert_close(&[R2.score(&y, &said)?], &[6.0 / 7.0], "r2");
    Ok(())
}

#[test]
fn bad_input_is_refused() {
    use ErrorKind::*;
    let y = [0, 1, 1];
    assert_refused(Rmse.score(&y, &[1.0]), ShapeMismatch, "has 3 rows");
    assert_refused(Rmse.score(&[0.0; 0], &[0.0; 0]), TooFewValues, "empty");
    assert_refused(Rmse.score(&y, &[0.0, f64::NAN, 1.0]), NotFinite, "predictions, row index 1");
    assert_refused(Rmse.score(&[1e300], &[-1e300]), NotFinite, "larger units");
    assert_refused(Rmse.score(&Weighted(&y, &[1.0, -1.0, 1.0]), &y), InvalidValue, "row index 1");
    assert_refused(LogLoss.score(&y, &[0.5, 1.5, 0.5]), InvalidValue, "row index 1");
    assert_refused(LogLoss.score(&y, &Array2::from_elem((3, 4), 0.25)), ShapeMismatch, "4 columns");
    assert_refused(LogLoss.score(&y, &Array2::zeros((3, 0))), ShapeMismatch, "give");
    assert_refused(Accuracy.score(&y, &[0.2, 0.9, 0.6]), WrongType, "same type");
    assert_refused(Accuracy.score(&y, &["0", "1", "1"]), WrongType, "same type");
    assert_refused(F1.score(&[0, 1, 2], &y), WrongType, "macro");
    assert_refused(F1.of_class(7).score(&y, &y), UnseenLevel, "choose from 0, 1");
    assert_refused(Metric::named("neg_rmse"), InvalidValue, "rmse, mse");
    assert_refused(calibration_curve(&y, &[0.5; 3], 0), InvalidValue, "bins");
}

#[test]
fn bootstrap_interval_matches_scipy() -> Result<()> {
    let case = &reference()["bootstrap"];
    let (values, expected): (Vec<f64>, (f64, f64)) =
        (read(&case["values"]), read(&case["interval"]));
    let mean =
        Bootstrap::new(40_000).interval(&values, |sample| fitcheck_core::stats::mean(sample))?;
    let (low, high) = mean.interval.unwrap();
    // Resampling noise is about 0.03 standard errors; plain percentiles would be 0.2 or more off.
    let miss = (low - expected.0).abs().max((high - expected.1).abs());
    assert!(miss < 0.1 * mean.standard_error, "{mean} for {expected:?}");

    let error = Bootstrap::new(40_000).score_interval(Mae, &values, &[0.0; 40])?;
    assert_close(&error.replicates, &mean.replicates, "replicates");
    assert_eq!(Bootstrap::new(100).interval(&[1, 2], |_| Ok(1.0))?.interval, None);
    let undefined = Bootstrap::new(100).score_interval(RocAuc, &[0, 1], &[0.2, 0.4]);
    assert_refused(undefined, ErrorKind::Undefined, "bootstrap sample");
    Ok(())
}
