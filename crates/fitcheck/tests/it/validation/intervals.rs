//! The form of the intervals. `cargo xtask calibrate intervals` measures their coverage.

use fitcheck::WarningKind;
use fitcheck::prelude::*;

use super::{assert_close, classifier, column, data_set, plane, warning};

fn width((low, high): (f64, f64)) -> f64 {
    high - low
}

#[test]
fn accuracy_and_rmse_follow_their_formulas() -> Result<()> {
    let (x, y) = data_set("wdbc")?;
    let cv = cross_validate(&classifier(2, 1.0), &x, &y, 10, Accuracy)?;
    let multiplier =
        |n: f64| Distribution::t(n - 1.0)?.quantile(0.975).map(|t| t * (19f64 / 9.0).sqrt());
    // Wilson's bounds are the shares from which the estimate is just that many standard errors off.
    let distances = <[f64; 2]>::from(cv.interval.unwrap())
        .map(|bound| (cv.estimate - bound) / (bound * (1.0 - bound) / 568.0).sqrt());
    assert_close(&distances, &[multiplier(569.0)?, -multiplier(569.0)?], 1e-10, "accuracy");

    let (x, y) = plane(80, 2);
    let cv = cross_validate(&LinearRegression::new(), &x, &y, 10, Rmse)?;
    let squares =
        (Array1::from(y) - Array1::from(cv.out_of_fold.predicted.numbers()?.to_vec())).pow2();
    let factor =
        (multiplier(80.0)? * squares.std(1.0) / 80f64.sqrt() / mean(&squares)? / 2.0).exp();
    let bounds = <[f64; 2]>::from(cv.interval.unwrap());
    assert_close(&bounds, &[cv.estimate / factor, cv.estimate * factor], 1e-10, "rmse");
    Ok(())
}

#[test]
fn every_metric_is_as_uncertain_as_the_bootstrap_finds() -> Result<()> {
    let (x, numbers) = plane(1500, 2);
    let classes: Vec<_> = numbers.iter().map(|&value| value > 0.7).collect();
    let metrics = Metric::names().into_iter().map(|name| Metric::named(name).unwrap());
    let (losses, rest): (Vec<_>, Vec<_>) = metrics.partition(|m| [Rmse, Mse, Mae, R2].contains(m));
    for cv in [
        cross_validate(&LinearRegression::new(), &x, &numbers, 10, losses)?,
        cross_validate(&LogisticRegression::new(), &x, &classes, 10, rest)?,
    ] {
        let (observed, predicted) = (&cv.out_of_fold.observed, &cv.out_of_fold.predicted);
        for score in &cv.metrics {
            let noise =
                Bootstrap::new(300).score_interval(score.metric.clone(), observed, predicted)?;
            let expected = 2.0 * 1.96 * (19f64 / 9.0).sqrt() * noise.standard_error;
            // 300 samples fix a standard error to 4%.
            let ratio = width(score.interval.unwrap()) / expected;
            assert!((ratio - 1.0).abs() < 0.15, "{}: {ratio}", score.metric);
        }
    }
    Ok(())
}

#[test]
fn perfect_and_constant_scores_still_have_width_and_stay_in_range() -> Result<()> {
    let (x, y) = (column((0..15).chain(100..115)), (0..30).map(|row| row / 15).collect::<Vec<_>>());
    let metrics = [Accuracy, BalancedAccuracy, F1, Mcc, RocAuc, AveragePrecision, Brier];
    let perfect = cross_validate(&LogisticRegression::new(), &x, &y, 5, &metrics)?;
    let constant = cross_validate(&MajorityBaseline, &x, &y, 5, &metrics)?;
    assert_eq!(perfect.estimate, 1.0);
    for score in perfect.metrics.iter().chain(&constant.metrics) {
        let ((low, high), floor) =
            (score.interval.unwrap(), if score.metric == Mcc { -1.0 } else { 0.0 });
        assert!([floor, low, score.estimate, high, 1.0].is_sorted(), "{score}");
        assert!(high - low > if score.metric == Brier { 0.0 } else { 0.1 }, "{score}");
    }
    let line = cross_validate(&LinearRegression::new(), &x, &x.column(0), 5, [Rmse, R2])?;
    let (low, high) = line.interval.unwrap();
    assert!(0.0 <= low && low < high);
    let (low, high) = line.metric(R2)?.interval.unwrap();
    assert!(low < high && high <= 1.0);
    Ok(())
}

#[test]
fn copies_within_groups_do_not_narrow_the_interval() -> Result<()> {
    let (x, y) = plane(60, 2);
    let groups: Vec<_> = (0..1200).map(|row| row / 20).collect();
    let (copied_x, copied_y) =
        (x.select(ndarray::Axis(0), &groups), groups.iter().map(|&g| y[g]).collect::<Vec<_>>());
    let model = LinearRegression::new();
    let single = cross_validate(&model, &x, &y, KFold::new(10), Rmse)?;
    let copied = cross_validate(&model, &copied_x, &copied_y, GroupKFold::new(10, &groups), Rmse)?;
    let ratio = width(copied.interval.unwrap()) / width(single.interval.unwrap());
    assert!((ratio - 1.0).abs() < 0.1, "{ratio}");
    Ok(())
}

#[test]
fn heavy_tailed_losses_are_disclosed() -> Result<()> {
    let (x, mut y) = plane(100, 2);
    assert_eq!(cross_validate(&LinearRegression::new(), &x, &y, 10, Rmse)?.warnings, []);
    y[7] += 10.0;
    let cv = cross_validate(&LinearRegression::new(), &x, &y, 10, Rmse)?;
    assert_eq!(warning(&cv.warnings, WarningKind::HeavyTailedLoss).names, ["rmse"]);
    Ok(())
}

#[test]
fn a_closure_gets_the_corrected_t_interval_within_its_bounds() -> Result<()> {
    let (x, y) = plane(50, 2);
    let own = Metric::custom("own", Better::Lower, |outcomes| outcomes.score(&Mae));
    let run = |metric: Metric| cross_validate(&LinearRegression::new(), &x, &y, 5, [metric, Mae]);
    let cv = run(own.clone())?;
    assert_eq!(cv.scores, cv.metric(Mae)?.scores);
    let margin = 2.776445105 * std_dev(&cv.scores)? * (1.0 / 5.0 + 1.0 / 4.0f64).sqrt();
    assert_close(
        &<[f64; 2]>::from(cv.interval.unwrap()),
        &[cv.mean - margin, cv.mean + margin],
        1e-9,
        "t",
    );
    assert_eq!(run(own.bounded(cv.mean - 0.01, 9.0))?.interval.unwrap().0, cv.mean - 0.01);
    Ok(())
}

#[test]
fn bootstrap_finds_the_standard_errors_of_coefficients() -> Result<()> {
    let (x, y) = plane(400, 2);
    let slopes = Bootstrap::new(500)
        .model_intervals(&LinearRegression::new(), &x, &y, |fit| fit.coefficients().to_vec())?;
    assert_eq!(slopes.len(), 2);
    for (slope, truth) in slopes.iter().zip([1.0, 0.5]) {
        // Unit noise on unit predictors gives 1 / sqrt(rows).
        assert!((slope.standard_error * 20.0 - 1.0).abs() < 0.2, "{slope}");
        assert!(slope.interval.is_some_and(|(low, high)| low < truth && truth < high), "{slope}");
    }
    Ok(())
}
