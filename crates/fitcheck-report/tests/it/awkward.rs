//! Data that allow only some of the checks still give a report.

use fitcheck_core::{ErrorKind, Random, Result};
use fitcheck_models::prelude::*;
use fitcheck_plot::Plot;
use fitcheck_preprocess::Pca;
use fitcheck_report::prelude::{FindingId::*, *};
use fitcheck_table::{Column, Table};

use crate::{alarms, binary, dataset, has_passed, is_skipped, linear, simulated};

fn assert_whole(report: &Report) {
    assert_eq!(report.findings.len() + report.passed.len() + report.not_applicable.len(), 14);
    assert!(report.plot().to_svg().is_ok() || report.metrics.is_empty(), "{report}");
    let (text, page) = (report.to_string(), report.to_html().unwrap());
    assert!(!text.contains("NaN") && !page.contains("NaN") && !text.contains("inf "), "{text}");
}

#[test]
fn any_number_of_rows_from_two_gives_a_report() -> Result<()> {
    let classes = |count| simulated(14, move |_, row, _| (row % count) as f64);
    for (formula, table) in
        [("y ~ a + b", linear(14)), ("y ~ a", classes(2)), ("factor(y) ~ a", classes(3))]
    {
        for rows in [2, 3, 4, 5, 7, 9, 14] {
            let report = check(formula, &table.head(rows))?;
            assert_whole(&report);
            assert!(!report.verdict.starts_with("No fault found:"), "{report}");
        }
    }
    Ok(())
}

#[test]
fn wide_data_overfit_unless_there_is_a_penalty() -> Result<()> {
    let mut random = Random::new(2);
    let noise: Vec<_> = (0..80).map(|j| Column::new(format!("z{j}"), random.normals(30))).collect();
    let table = linear(30).with_columns(noise.clone())?;
    let plain = check("y ~ .", &table)?;
    assert_eq!(plain.finding(Overfitting).unwrap().severity, Severity::Problem);
    let ridge = Check::new().pipeline(Ridge::new(10.0)).run("y ~ .", &table)?;
    assert!(is_skipped(&ridge, Nonlinearity) && ridge.metrics[0].estimate.is_finite());
    assert_eq!(ridge.coefficients.as_ref().unwrap().terms.len(), 84);
    let classes = check("y ~ .", &binary(30).with_columns(noise)?)?;
    assert_eq!(classes.finding(Separation).unwrap().severity, Severity::Note);
    [plain, ridge, classes].iter().for_each(assert_whole);
    Ok(())
}

#[test]
fn a_pca_pipeline_is_judged_on_its_components() -> Result<()> {
    let (table, model) = (dataset("wdbc"), Pipeline::new(LogisticRegression::new()).scale(true));
    let whole = Check::new().curve_sizes(0).run("V2 ~ . - V1", &table)?;
    assert_eq!(alarms(&whole), [Separation, Collinearity]);
    let reduced = Check::new().pipeline(model.pca(Pca::new(2))).run("V2 ~ . - V1", &table)?;
    assert!(has_passed(&reduced, Separation) && is_skipped(&reduced, Collinearity));
    assert_eq!(reduced.coefficients.as_ref().unwrap().terms[2].term, "PC2");
    assert!(reduced.plot().to_svg()?.contains("Learning curve"));
    Ok(())
}

#[test]
fn a_level_of_one_row_is_named() -> Result<()> {
    let report = check("mpg ~ wt + factor(carb)", &dataset("mtcars"))?;
    assert_eq!(report.finding(InfluentialRows).unwrap().rows, [29, 30]);
    assert!(report.to_string().contains("unscored"));
    assert_whole(&report);
    Ok(())
}

#[test]
fn an_offset_leaves_the_model_untested_and_says_so() -> Result<()> {
    let curvature = |formula| {
        let finding = check(formula, &simulated(100, |[a, b, _], _, error| a * a + b + error))?;
        Result::<_>::Ok(
            finding.findings.into_iter().find(|one| one.id == Nonlinearity).unwrap().message,
        )
    };
    assert_eq!(curvature("y ~ a + offset(b)")?, curvature("I(y - b) ~ a")?);
    let report = check("y ~ a + offset(b)", &linear(500))?;
    assert!(has_passed(&report, Nonlinearity) && is_skipped(&report, Overfitting), "{report}");
    assert!(report.verdict.contains("untested") && report.warnings[0].message.contains("offset"));
    assert_whole(&report);
    Ok(())
}

#[test]
fn units_and_offsets_change_no_finding() -> Result<()> {
    let table = simulated(300, |[a, b, c], _, error| a + 0.5 * b * b + (0.5 * c).exp() * error);
    let expected = alarms(&check("y ~ .", &table)?);
    for (factor, shift) in [(1e-30, 0.0), (1e30, 0.0), (1.0, 1e9)] {
        let moved = |one: &Column| {
            Column::new(one.name(), one.numbers().unwrap().iter().map(|x| x * factor + shift))
        };
        let report = check("y ~ .", &Table::from_columns(table.columns().iter().map(moved))?)?;
        assert_eq!(alarms(&report), expected, "{report}");
    }
    Ok(())
}

#[test]
fn what_no_model_can_fit_is_an_error() {
    let kind = |formula, table: &Table| check(formula, table).unwrap_err().kind();
    assert_eq!(kind("y ~ a", &simulated(20, |_, _, _| 1.0)), ErrorKind::Degenerate);
    assert_eq!(kind("y ~ a", &linear(0)), ErrorKind::TooFewValues);
    assert_eq!(kind("y ~ d", &linear(20)), ErrorKind::UnknownColumn);
    assert_eq!(kind("y ~ a", &simulated(20, |_, row, _| 1.0 / row as f64)), ErrorKind::NotFinite);
}
