//! A formula in a pipeline.

use fitcheck_core::estimator::Learns;
use fitcheck_core::matrix::Impute;
use fitcheck_core::{ErrorKind, Response, Result, Rows, Task, Transform, Transformer, View};
use fitcheck_formula::{Formula, Schema};
use fitcheck_table::Table;
use ndarray::array;

use crate::support::{made, refused, small};

fn fit(formula: &Formula, table: &Table, rows: impl Into<Rows>) -> Result<Schema> {
    formula.fit_view(&View::new(table).subset(&rows.into())?)
}

fn with_gap() -> Result<Table> {
    small()?.with_column("x", [1.0, f64::NAN, 2.0, 9.0, 100.0, 200.0])
}

#[test]
fn a_fold_learns_what_a_copy_of_its_rows_would() -> Result<()> {
    let table = made()?.with_column("x", (0..36).map(|row| (row % 7 > 0).then_some(row * row)))?;
    let rows: Rows = (0..30).map(|row| row * row % 31).collect();
    let text = "y ~ scale(x) * a + poly(z, 2) + ns(x, 3) + factor(z %% 5) + relevel(b, 'w')";
    for impute in [None, Some(Impute::Mean), Some(Impute::Median)] {
        let formula = Formula::parse(text)?.impute(impute);
        let in_fold = fit(&formula, &table, rows.clone())?;
        assert_eq!(in_fold, formula.fit(&table.select_rows(rows.iter())?)?);
        assert_ne!(in_fold, formula.fit(&table)?);
    }
    Ok(())
}

#[test]
fn imputation_comes_before_terms_and_from_training_rows() -> Result<()> {
    let table = with_gap()?;
    let gap_row = View::new(&table).subset(&(1..2).into())?;
    let formula = Formula::parse("y ~ I(x^2) + I(x - median(x))")?;
    assert_eq!(formula.incomplete_rows(&table)?, [1]);

    let by_mean = formula.clone().impute(Impute::Mean);
    assert!(by_mean.incomplete_rows(&table)?.is_empty());
    assert_eq!(fit(&by_mean, &table, 0..4)?.transform_view(&gap_row)?, array![[16.0, 1.0]]);
    let by_median = formula.impute(Impute::Median);
    assert_eq!(fit(&by_median, &table, 0..4)?.transform_view(&gap_row)?, array![[4.0, 0.0]]);

    let weighted = View::new(&table).with_weights(Some(&[1.0, 1.0, 0.0, 3.0, 0.0, 0.0]))?;
    assert_eq!(by_mean.fit_view(&weighted)?.transform_view(&gap_row)?[[0, 0]], 49.0);
    assert_eq!(Formula::parse("y ~ factor(x)")?.impute(Impute::Mean).incomplete_rows(&table)?, [1]);
    refused(fit(&by_mean, &table, 1..2), ErrorKind::TooFewValues, &["column `x`", "impute"]);
    Ok(())
}

#[test]
fn folds_share_a_matrix_exactly_when_theirs_would_be_the_same() -> Result<()> {
    for (text, table, same) in [
        ("y ~ log(x) * g + poly(x, 2, raw = TRUE) + I(x > 1)", small()?, true),
        ("y ~ ns(x, knots = 3, Boundary.knots = c(0, 9))", small()?, true),
        ("y ~ x", with_gap()?, false),
        ("y ~ scale(x)", small()?, false),
        ("y ~ factor(x)", small()?, false),
    ] {
        let formula = Formula::parse(text)?.impute(Impute::Mean);
        let (early, late) = (fit(&formula, &table, 0..4)?, fit(&formula, &table, 2..6)?);
        assert_eq!(early.same_output(&late, &table), same, "{text}");
        assert_eq!(early.transform(&table) == late.transform(&table), same, "{text}");
    }
    let [a, b] = ["y ~ x", "y ~ log(x)"].map(|text| Formula::parse(text)?.fit(&small()?));
    assert!(!a?.same_output(&b?, &small()?));
    Ok(())
}

#[test]
fn it_learns_nothing_only_if_no_row_matters() -> Result<()> {
    for (text, table, expected) in [
        ("y ~ log(x) * g + I(x > 5)", small()?, Learns::Nothing),
        ("y ~ ns(x, knots = 3, Boundary.knots = c(0, 9))", small()?, Learns::Nothing),
        ("y ~ scale(x) + g", small()?, Learns::Scales),
        ("y ~ scale(x):g", small()?, Learns::More),
        ("y ~ I(scale(x)^2)", small()?, Learns::More),
        ("y ~ scale(abs(x - mean(x)))", small()?, Learns::More),
        ("y ~ poly(x, 2)", small()?, Learns::More),
        ("y ~ g", small()?.head(5), Learns::More),
        ("y ~ x", with_gap()?, Learns::More),
    ] {
        let formula = Formula::parse(text)?.impute(Impute::Mean);
        assert_eq!(formula.learns(&View::new(&table))?, expected, "{text}");
    }
    Ok(())
}

#[test]
fn a_fold_may_lack_any_level() -> Result<()> {
    let table = small()?;
    let schema = fit(&Formula::parse("y ~ relevel(g, 'c') * x")?, &table, 0..2)?;
    assert_eq!(schema.column_names(), ["relevel(g, \"c\")b", "x", "relevel(g, \"c\")b:x"]);
    assert_eq!(schema.unseen_rows(&View::new(&table).without_rows(&[0]))?, [2, 5]);

    let schema = fit(&Formula::parse("y ~ g * x")?, &table, vec![0, 3])?;
    assert_eq!(schema.unseen_rows(&View::new(&table))?, [1, 2, 4, 5]);
    assert_eq!(schema.transform(&table.select_rows([3])?)?, array![[4.0]]);
    Ok(())
}

#[test]
fn what_a_matrix_cannot_carry_is_refused() -> Result<()> {
    let table = made()?;
    let fit = |text| Formula::parse(text)?.fit(&table);
    refused(fit("y ~ x + offset(z)"), ErrorKind::InvalidValue, &["offset", "`lm`"]);
    for text in ["y ~ 0 + x", "y ~ a:x - 1", "y ~ 0"] {
        refused(fit(text), ErrorKind::InvalidValue, &["intercept"]);
    }
    assert_eq!(fit("y ~ 0 + x + a")?.column_names(), ["x", "ap", "aq"]);
    assert_eq!(fit("y ~ 0 + a:b")?.column_names().len(), 6);
    let leak = Formula::parse("scale(y) ~ x")?.encode(&table, Task::Regression);
    refused(leak, ErrorKind::InvalidValue, &["`scale(y)`", "test rows"]);
    refused(
        Formula::parse("~ x")?.encode(&table, Task::Regression),
        ErrorKind::Syntax,
        &["no response"],
    );
    Ok(())
}

#[test]
fn excluded_columns_leave_the_dot_but_can_be_named() -> Result<()> {
    let table = made()?;
    let fit = |text, excluded: [&str; 2]| Formula::parse(text)?.excluding(excluded).fit(&table);
    assert_eq!(fit("y ~ .", ["b", "z"])?.predictors(), ["a", "l", "x"]);
    assert_eq!(fit("y ~ . + z", ["b", "z"])?.predictors(), ["a", "l", "x", "z"]);
    refused(fit("y ~ .", ["b", "weight"]), ErrorKind::UnknownColumn, &["`weight`"]);
    Ok(())
}
