//! What happens in and between folds.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use fitcheck::prelude::*;
use fitcheck::{ErrorKind, WarningKind};
use ndarray::Axis;
use serde_json::json;

use super::{assert_close, assert_refused, classifier, column, data_set, plane, warning};

#[test]
fn every_splitter_gives_what_refitting_copied_rows_gives() -> Result<()> {
    let ((x, y), model) = (plane(150, 3), StandardScaler::new().then(Ridge::new(5.0)));
    let groups: Vec<_> = (0..150).map(|row| row % 13).collect();
    let splitters: [Box<dyn Splitter>; 8] = [
        Box::new(KFold::new(7).repeats(20)),
        Box::new(StratifiedKFold::new(4)),
        Box::new(GroupKFold::new(4, &groups)),
        Box::new(GivenFolds::by_row(&groups)),
        Box::new(TimeSeriesSplit::new(3).gap(5)),
        Box::new(ShuffleSplit::new(3, 0.2)),
        Box::new(Bootstrap::new(4)),
        Box::new(LeaveOneOut),
    ];
    for splitter in splitters {
        let cv = cross_validate(&model, &x, &y, &splitter, [Mse, Mae])?;
        let (mut by_fold, mut baselines, mut all) = (Vec::new(), Vec::new(), Vec::new());
        let mut first = vec![None; y.len()];
        for Split { train, test } in splitter.split(&y)? {
            let [y_train, y_test] =
                [&train, &test].map(|rows| rows.iter().map(|&r| y[r]).collect::<Vec<_>>());
            let said = model
                .fit(&x.select(Axis(0), &train), &y_train)?
                .predict(&x.select(Axis(0), &test))?;
            let squares: Vec<_> = said.iter().zip(&y_test).map(|(a, b)| (a - b).powi(2)).collect();
            by_fold.push(mean(&squares)?);
            all.extend(squares);
            baselines.push(Mae.score(&y_test, &vec![median(&y_train)?; test.len()])?);
            test.iter().zip(said).for_each(|(&row, said)| first[row] = first[row].or(Some(said)));
        }
        assert_close(&cv.scores, &by_fold, 1e-10, &cv.splitter);
        assert_close(&[cv.estimate], &[mean(&all)?], 1e-10, &cv.splitter);
        assert_close(&cv.metric(Mae)?.baseline_scores, &baselines, 1e-10, &cv.splitter);
        assert!((0..y.len()).filter(|&row| first[row].is_some()).eq(cv.out_of_fold.rows.clone()));
        let first: Vec<_> = first.into_iter().flatten().collect();
        assert_close(cv.out_of_fold.predicted.numbers()?, &first, 1e-10, &cv.splitter);
    }
    Ok(())
}

#[test]
fn closed_form_leave_one_out_reports_what_refitting_does() -> Result<()> {
    let (x, y) = plane(40, 3);
    let weights: Vec<_> = (0..40).map(|row| f64::from(row % 4 + 1)).collect();
    let own = Metric::custom("own", Better::Lower, |outcomes| outcomes.score(&Mse));
    let closed = Validation::new(LeaveOneOut, [Rmse, Mae, own]).weights(&weights);
    // Training scores take real fits.
    let refitted = closed.clone().train_scores();
    let [closed, refitted] =
        [closed, refitted].map(|v| v.cross_validate(&Ridge::new(2.0), &x, &y).unwrap());
    assert_eq!(
        (&closed.folds, &closed.out_of_fold.folds),
        (&refitted.folds, &refitted.out_of_fold.folds)
    );
    for pair in closed.metrics.iter().zip(&refitted.metrics) {
        let [found, expected] = <[_; 2]>::from(pair).map(|score| {
            let (low, high) = score.interval.unwrap();
            [
                &score.scores[..],
                &score.baseline_scores,
                &[score.estimate, score.baseline, low, high],
            ]
            .concat()
        });
        assert_close(&found, &expected, 1e-10, "leave-one-out");
    }
    let r2 = cross_validate(&Ridge::new(2.0), &x, &y, LeaveOneOut, R2)?;
    assert_eq!(r2.estimate, r2.out_of_fold.score(R2)?);
    assert!(warning(&r2.warnings, WarningKind::UndefinedScore).message.contains("every fold"));
    Ok(())
}

#[test]
fn steps_learn_only_from_training_rows() -> Result<()> {
    let (x, y) = (column([1, 2, 3, 4, 5, 6, 7, 100]), [0, 1, 0, 0, 1, 1, 0, 1]);
    let model = StandardScaler::new().then(LogisticRegression::new());
    let cv = cross_validate(&model, &x, &y, KFold::new(4).in_order(), LogLoss)?;
    assert_close(
        &[cv.out_of_fold.predicted.probabilities()?[[6, 1]]],
        &[0.77492663],
        1e-6,
        "x = 7",
    );
    Ok(())
}

#[test]
fn a_class_missing_from_training_keeps_its_column() -> Result<()> {
    let x = column([0, 1, 2, 10, 11, 20, 21, 22, 23]);
    let y: Vec<char> = "aaabbcccc".chars().collect();
    let cv =
        cross_validate(&LogisticRegression::new(), &x, &y, KFold::new(3).in_order(), Accuracy)?;
    for (row, chances) in cv.out_of_fold.predicted.probabilities()?.outer_iter().enumerate() {
        assert_close(&[chances.sum()], &[1.0], 1e-12, "sum");
        assert_eq!(
            (chances.len(), chances[0] == 0.0, chances[1] == 0.0),
            (3, row < 3, row / 3 == 1)
        );
    }
    assert_eq!(
        (&cv.folds[1].train_counts, &cv.folds[1].test_counts),
        (&vec![3, 0, 3], &vec![0, 2, 1])
    );
    assert_eq!(warning(&cv.folds[1].warnings, WarningKind::AbsentClass).names, ["b"]);
    assert!(cv.to_string().contains("Warning: fold 2: "));
    Ok(())
}

#[test]
fn learning_subsets_are_stratified_unless_prefixes_are_asked_for() -> Result<()> {
    let (x, y) = (column(0..40), (0..40).map(|row| row / 20).collect::<Vec<_>>());
    let (model, shares) = (LogisticRegression::new(), [0.2, 0.5, 1.0]);
    let curve = learning_curve(&model, &x, &y, 4, LogLoss, shares)?;
    assert_eq!(curve.train_sizes, [6, 15, 30]);
    assert!(curve.test_scores.concat().iter().all(|score| score.is_finite()));
    let whole = cross_validate(&model, &x, &y, 4, LogLoss)?;
    assert_close(&curve.test_scores[2], &whole.scores, 1e-6, "all rows");
    let prefixes = learning_curve(&model, &x, &y, 4, LogLoss, Sizes::prefixes(shares));
    assert_refused(prefixes, ErrorKind::Degenerate, "fold 1, training size 6");
    assert_refused(
        learning_curve(&model, &x, &y, 4, LogLoss, [31]),
        ErrorKind::InvalidValue,
        "1 to 30",
    );
    Ok(())
}

#[test]
fn an_undefined_fold_is_named_and_not_averaged() -> Result<()> {
    let (x, folds) = (column([1, 2, 3, 4, 5, 6, 7, 8, 9]), KFold::new(3).in_order());
    let y = [0.0, 1.0, 3.0, 0.1, 0.1, 0.1, 5.0, 6.0, 9.0];
    let r2 = cross_validate(&LinearRegression::new(), &x, &y, &folds, R2)?;
    let y = [0, 0, 1, 1, 1, 1, 0, 1, 1];
    let area = cross_validate(&LogisticRegression::new(), &x, &y, &folds, RocAuc)?;
    for cv in [&r2, &area] {
        assert!(cv.scores[1].is_nan() && cv.mean.is_nan());
        assert!(warning(&cv.warnings, WarningKind::UndefinedScore).message.contains("in fold 2"));
    }
    assert_close(&[r2.estimate], &[r2.out_of_fold.score(R2)?], 1e-12, "pooled");
    assert_eq!(area.estimate, (area.scores[0] + area.scores[2]) / 2.0);
    let singly = cross_validate(&LogisticRegression::new(), &x, &y, LeaveOneOut, RocAuc)?;
    assert_eq!((singly.estimate, singly.baseline), (singly.out_of_fold.score(RocAuc)?, 0.5));
    assert!(singly.to_string().contains("pools the predictions of different fits"));
    assert!(json!(r2)["metrics"]["r2"]["scores"][1].is_null());
    Ok(())
}

#[test]
fn bad_input_is_refused_with_its_place() {
    use ErrorKind::*;
    let ((mut x, y), model) = (plane(20, 2), LinearRegression::new());
    assert_refused(cross_validate(&model, &x, &y[1..], 4, Rmse), ShapeMismatch, "has 19");
    assert_refused(cross_validate(&model, &x, &y, 21, Rmse), TooFewValues, "fewer folds");
    assert_refused(cross_validate(&model, &x, &y, 4, Accuracy), WrongType, "the metric accuracy");
    assert_refused(cross_validate(&model, &x, &y, 4, []), TooFewValues, "metrics");
    assert_refused(cross_validate(&model, &x, &y, 4, [R2, R2]), InvalidValue, "twice");
    let one_class = cross_validate(&LogisticRegression::new(), &x, &[1; 20], 4, Accuracy);
    assert_refused(one_class, Degenerate, "fold 1");
    x[[13, 1]] = f64::NAN;
    for folds in 2..6 {
        assert_eq!(cross_validate(&model, &x, &y, folds, Rmse).unwrap_err().cell(), Some((13, 1)));
    }
}

#[test]
fn progress_counts_every_fit_and_a_run_can_be_cancelled() -> Result<()> {
    let ((x, y), calls, stop) = (plane(60, 2), Mutex::new(Vec::new()), AtomicBool::new(false));
    let record = |done, total| calls.lock().unwrap().push((done, total));
    Validation::new(5, Rmse).progress(record).learning_curve(&Ridge::new(1.0), &x, &y, 3)?;
    assert!(calls.lock().unwrap().drain(..).eq((1..=15).map(|done| (done, 15))));

    let validation = Validation::new(KFold::new(5).repeats(1000), Rmse).cancelled_by(&stop);
    let validation = validation.progress(|done, total| {
        record(done, total);
        stop.store(done >= 3, Ordering::Relaxed);
    });
    let error = validation.cross_validate(&Ridge::new(1.0), &x, &y).unwrap_err();
    assert_eq!((error.kind(), error.place().fold), (ErrorKind::Cancelled, None));
    assert!(calls.lock().unwrap().len() <= fitcheck::BATCH);
    Ok(())
}

#[test]
fn results_have_the_same_bits_on_one_and_four_threads() -> Result<()> {
    let ((x, y), model) = (data_set("wdbc")?, classifier(3, 1.0));
    let run = || -> Result<_> {
        let validation = Validation::new(Folds::new(4).repeats(2), [LogLoss, RocAuc, Mcc]);
        let search = Search::grid([0.1, 10.0], |c| classifier(2, c), 3, LogLoss);
        Ok(json!([
            validation.cross_validate(&search, &x, &y)?,
            validation.learning_curve(&model, &x, &y, 3)?,
            validation.permutation_test(&model, &x, &y, 3)?,
            validation.permutation_importance(&model, &x, &y, 1)?,
        ]))
    };
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(run)
    };
    assert!(on(1)? == on(4)?);
    Ok(())
}
