//! Fits reach their optimum, alone and among folds.

use fitcheck::ErrorKind::{NotConverged, Separation};
use fitcheck::prelude::*;

use super::case::{Case, FOLDS, numbers};
use super::{agree, for_seeds};

#[test]
fn each_fold_predicts_as_a_fit_to_a_copy_of_its_rows() {
    for_seeds(64, |seed| {
        let case = Case::draw(seed);
        let rows = |is_test: bool, fold| -> Vec<_> {
            (0..case.y.len()).filter(|&row| (case.folds[row] == fold) == is_test).collect()
        };
        let refit =
            |fold| case.at_rows(&rows(false, fold)).predict(&case.at_rows(&rows(true, fold)).x);
        let parts: Result<Vec<_>> = (0..FOLDS).map(refit).collect();
        let cv = case.validation().cross_validate(&case.pipeline, &case.x, &case.y);
        let shared = cv.map(|cv| {
            let all = numbers(&cv.out_of_fold.predicted);
            let width = all.len() / case.y.len();
            let order = (0..FOLDS).flat_map(|fold| rows(true, fold));
            order.flat_map(|row| all[row * width..][..width].to_vec()).collect::<Vec<_>>()
        });
        let parts = parts.map(|parts| parts.concat());
        // A copy that lacks a class has no column for it.
        if matches!((&shared, &parts), (Ok(a), Ok(b)) if a.len() > b.len()) {
            return Ok(());
        }
        agree(&shared, &parts, 1e-5).map_err(|fault| format!("{fault} ({case})"))
    });
}

/// Column 0 is a rare level whose rows all lack the highest class, so no estimate exists.
#[test]
fn a_rare_level_that_lacks_a_class_has_no_estimate() {
    for_seeds(24, |seed| {
        let mut case = Case::draw(seed);
        let highest = case.y.iter().fold(0.0, |most, &y| y.max(most));
        let lower = (0..case.y.len()).filter(|&row| case.y[row] < highest);
        let level: Vec<_> = lower.take(1 + seed as usize % 7).collect();
        if case.classes == 0 || level.is_empty() {
            return Ok(());
        }
        case.x.column_mut(0).fill(0.0);
        level.iter().for_each(|&row| case.x[[row, 0]] = 1.0);
        case.pipeline.model = LogisticRegression::new().c(f64::INFINITY).into();
        match case.predict(&case.x) {
            Err(error) if matches!(error.kind(), Separation | NotConverged) => Ok(()),
            other => Err(format!("{:?} ({case})", other.map(drop))),
        }
    });
}

#[test]
fn separated_rows_get_no_estimate_after_a_warm_start_or_one_long_step() {
    let [warm, far] =
        [127, 159].map(Case::draw).map(|case| case.predict(&case.x).unwrap_err().kind());
    assert_eq!(warm, Separation);
    assert!(matches!(far, Separation | NotConverged));
}

/// At an optimum without a penalty, the weighted residuals are orthogonal to every column.
#[test]
fn residuals_are_orthogonal_to_the_columns() {
    for_seeds(96, |seed| {
        let case = Case::draw(seed);
        let (0.0, Ok(fitted)) = (case.penalty, case.predict(&case.x)) else { return Ok(()) };
        let width = fitted.len() / case.y.len();
        let highest = case.y.iter().fold(0.0, |most, &y| y.max(most));
        let residual = |row: usize| {
            let observed =
                if case.classes == 0 { case.y[row] } else { f64::from(case.y[row] == highest) };
            let weight = case.weights.as_ref().map_or(1.0, |weights| weights[row]);
            (weight * (observed - fitted[(row + 1) * width - 1]), weight * observed.abs().max(1.0))
        };
        for column in case.x.columns() {
            let terms = column
                .iter()
                .enumerate()
                .map(|(row, x)| (x * residual(row).0, x.abs() * residual(row).1));
            let (sum, size) = terms.fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
            if f64::abs(sum) > 1e-7 * size {
                return Err(format!("{sum} of {size} is left ({case})"));
            }
        }
        Ok(())
    });
}
