//! The evidence against R; `xtask/reference/check.R` prints the figures.

use fitcheck_core::Result;
use fitcheck_report::Evidence;
use fitcheck_report::prelude::{FindingId::*, *};

use crate::dataset;

fn evidence(report: &Report, id: FindingId) -> &Evidence {
    report.finding(id).unwrap().evidence.as_ref().unwrap()
}

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    assert!((actual / expected - 1.0).abs() < 1e-8, "{actual} is not {expected}");
}

#[test]
fn curvature_matches_reset_and_the_score_test() -> Result<()> {
    let report = check("mpg ~ wt + hp", &dataset("mtcars"))?;
    let found = evidence(&report, Nonlinearity);
    assert_close(found.size, 0.34903380018);
    assert_close(found.test.as_ref().unwrap().p_value, 2.0 * 0.00304115761988);

    let report = check("body_mass_g ~ flipper_length_mm", &dataset("penguins"))?;
    let found = evidence(&report, Nonlinearity);
    assert_close(found.size, 0.0864749821021);
    assert_close(found.test.as_ref().unwrap().statistic, 29.4014939147);
    Ok(())
}

#[test]
fn inflation_matches_car() -> Result<()> {
    let report = check("mpg ~ . - model", &dataset("mtcars"))?;
    assert_close(evidence(&report, Collinearity).size, 21.620241029);
    assert_eq!(report.finding(Collinearity).unwrap().columns, ["disp", "cyl", "wt"]);
    Ok(())
}

#[test]
fn a_large_shift_that_chance_explains_is_a_note_with_its_line() -> Result<()> {
    let report = check("mpg ~ hp", &dataset("mtcars"))?;
    let (finding, found) =
        (report.finding(InfluentialRows).unwrap(), evidence(&report, InfluentialRows));
    assert_eq!(
        (finding.severity, &finding.rows, &finding.lines),
        (Severity::Note, &vec![30], &vec![32])
    );
    assert_close(found.size, 1.58020760326);
    // Rows that add under a millionth are left out of the sum.
    assert!((found.test.as_ref().unwrap().p_value - 0.0160414269204).abs() < 2e-6);
    Ok(())
}

#[test]
fn uneven_spread_matches_levene_and_makes_the_intervals_robust() -> Result<()> {
    let report = check("body_mass_g ~ bill_length_mm", &dataset("penguins"))?;
    let found = evidence(&report, Heteroscedasticity);
    assert_close(found.size, 2.4654199997);
    assert_close(found.test.as_ref().unwrap().statistic, 58.5462301234);
    assert_close(evidence(&report, Autocorrelation).size, 0.56348133135);
    let (lower, upper) = report.coefficients.unwrap().terms[1].interval.unwrap();
    assert_close(lower, 73.8470164799);
    assert_close(upper, 100.983537626);
    Ok(())
}
