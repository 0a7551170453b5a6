//! Each setting reaches the fits.

use std::sync::Mutex;

use fitcheck_core::matrix::Impute;
use fitcheck_core::{ErrorKind, Result, Task};
use fitcheck_formula::Formula;
use fitcheck_models::prelude::*;
use fitcheck_report::prelude::{FindingId::*, *};
use fitcheck_report::task_of;
use fitcheck_validate::prelude::*;

use crate::{alarms, dataset, has_passed, linear, simulated};

#[test]
fn the_response_chooses_the_model() -> Result<()> {
    let (cars, birds) = (dataset("mtcars"), dataset("penguins"));
    for formula in ["am ~ wt", "mpg > 20 ~ wt", "factor(cyl) ~ wt", "I(am / 2) ~ wt"] {
        assert_eq!(task_of(formula, &cars)?, Task::Classification, "{formula}");
    }
    assert_eq!(task_of("sex ~ year", &birds)?, Task::Classification);
    assert_eq!(task_of("hp ~ wt", &cars)?, Task::Regression);
    let error = check("cyl ~ wt", &cars).unwrap_err();
    assert!(error.kind() == ErrorKind::Ambiguous && error.remedy().contains("--model"));
    assert_eq!(Check::new().pipeline(LinearRegression::new()).run("cyl ~ wt", &cars)?.n, 32);
    Ok(())
}

#[test]
fn scores_are_those_of_cross_validate() -> Result<()> {
    let (table, formula) = (dataset("penguins"), Formula::parse("body_mass_g ~ .")?);
    let (model, folds) = (Pipeline::new(Ridge::new(3.0)).scale(true), Folds::new(4).seed(9));
    let report = Check::new()
        .pipeline(model.clone())
        .folds(folds.clone())
        .metrics(Mae)
        .run(&formula, &table)?;
    let plain = cross_validate(&model.after(&formula), &table, &formula, folds, [Mae, Rmse])?;
    assert_eq!(report.metrics[0].scores, plain.metrics[0].scores);
    assert_eq!(report.metrics[1].scores, plain.metrics[1].scores);
    Ok(())
}

#[test]
fn faulty_settings_are_errors() {
    for settings in [
        Check::new().folds(1),
        Check::new().metrics(Accuracy),
        Check::new().weights("a"),
        Check::new().curve_sizes(usize::MAX),
    ] {
        assert!(settings.run("y ~ .", &linear(50)).is_err(), "{settings:?}");
    }
}

#[test]
fn the_right_weights_cure_an_uneven_spread() -> Result<()> {
    let table = simulated(400, |[a, _, c], _, error| 3.0 * a + (0.5 * c).exp() * error);
    assert!(alarms(&check("y ~ .", &table)?).contains(&Heteroscedasticity));
    let mut weights: Vec<_> = table.numbers("c")?.iter().map(|c| (-c).exp()).collect();
    (weights[0], weights[1]) = (0.0, f64::NAN);
    let report = Check::new().weights("w").run("y ~ .", &table.with_column("w", weights)?)?;
    assert_eq!((alarms(&report), report.n), (vec![], 398));
    assert_eq!(report.finding(DroppedRows).unwrap().rows, [1]);
    assert_eq!(report.coefficients.unwrap().terms.len(), 4);
    Ok(())
}

#[test]
fn imputing_keeps_the_rows() -> Result<()> {
    let table = linear(200);
    let holed = table.numbers("c")?.iter().enumerate().map(|(row, &c)| (row % 4 > 0).then_some(c));
    let table = table.with_column("c", holed)?;
    assert_eq!(alarms(&check("y ~ .", &table)?), [DroppedRows]);
    let model = Pipeline::new(LinearRegression::new()).impute(Impute::Median);
    let report = Check::new().pipeline(model).run("y ~ .", &table)?;
    assert!(
        report.n == 200 && has_passed(&report, DroppedRows) && has_passed(&report, Collinearity)
    );
    Ok(())
}

#[test]
fn progress_rises_to_one_total() -> Result<()> {
    let calls = Mutex::new(Vec::new());
    let record = |done, total| calls.lock().unwrap().push((done, total));
    Check::new().folds(5).curve_sizes(3).progress(record).run("y ~ .", &linear(100))?;
    let calls = calls.into_inner().unwrap();
    assert!(calls.is_sorted() && calls.iter().all(|call| call.1 == 20));
    assert_eq!(calls.last(), Some(&(20, 20)));
    Ok(())
}

#[test]
fn the_seed_decides_the_report_and_the_threads_do_not() {
    let json = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let report = pool.install(|| Check::new().seed(seed).run("sex ~ .", &dataset("penguins")));
        serde_json::to_string(&report.unwrap()).unwrap()
    };
    let first = json(1, 5);
    assert_eq!(first, json(3, 5));
    assert_ne!(first, json(1, 6));
}

#[test]
fn a_gap_under_folds_by_time_is_not_blamed_on_noise() -> Result<()> {
    let table = simulated(400, |_, row, error| (row as f64).powf(0.7) + 0.1 * error);
    let report = Check::new()
        .folds(TimeSeriesSplit::new(9))
        .run("y ~ t", &table.with_column("t", 0..400)?)?;
    assert!(report.finding(Overfitting).unwrap().message.contains("other times"), "{report}");
    Ok(())
}

#[test]
fn an_imputed_column_is_not_blamed_for_dropped_rows() -> Result<()> {
    let model = Pipeline::new(LogisticRegression::new()).impute(Impute::Mean);
    let report = Check::new().pipeline(model).run("sex ~ bill_depth_mm", &dataset("penguins"))?;
    assert_eq!(report.finding(DroppedRows).unwrap().columns, ["sex"]);
    Ok(())
}

#[test]
fn collinearity_is_judged_on_the_formula_as_written() -> Result<()> {
    let table = linear(200);
    let rest = table.numbers("a")?.iter().map(|a| 1.0 - a);
    let table = table.with_column("rest", rest)?;
    // Columns that sum to 1 repeat an intercept, and nothing else.
    assert_eq!(check("y ~ a + rest + b", &table)?.finding(Collinearity).unwrap().columns, ["rest"]);
    for formula in ["y ~ 0 + a + rest + b", "y ~ a + (b > 0)", "y ~ a * (b > 0)", "y ~ . - rest"] {
        assert!(has_passed(&check(formula, &table)?, Collinearity), "{formula}");
    }
    Ok(())
}
