//! `lm` on awkward input.

use fitcheck_core::{ErrorKind, Result, WarningKind};
use fitcheck_formula::Formula;
use fitcheck_models::inference::Lm;
use fitcheck_models::prelude::*;
use fitcheck_table::Table;

use super::{assert_close, dataset, from_r, pair, refusal, small_table};

const NA: f64 = f64::NAN;

fn kinds(fit: &Lm) -> Vec<WarningKind> {
    fit.warnings().iter().map(|warning| warning.kind).collect()
}

fn line(fit: &Lm, term: &str) -> Result<[f64; 3]> {
    fit.coefficient(term).map(|line| [line.estimate, line.std_error, line.p_value])
}

#[test]
fn the_later_of_collinear_terms_is_not_estimable() -> Result<()> {
    let table = small_table()?.with_column("z", (1..=6).map(|x| 0.1 * f64::from(x) + 0.3))?;
    let fit = lm("y ~ x + z", &table)?;
    assert_close(&line(&fit, "x")?, &[2.0857142857, 0.3094871773, 0.002526382099], 1e-9);
    assert_close(&line(&fit, "z")?, &[NA; 3], 0.0);
    assert_close(&[fit.df_residual() as f64, fit.sigma()], &[4.0, 1.29467775], 1e-8);
    assert_eq!(fit.warnings()[0].names, ["z"]);
    assert_eq!(
        fit.vif().iter().map(|term| term.vif.round()).collect::<Vec<_>>(),
        [1.0, f64::INFINITY]
    );
    Ok(())
}

#[test]
fn offset_and_scale_never_make_a_column_collinear() -> Result<()> {
    let table = small_table()?.with_column("t", (0..6).map(|i| 1_800_000_000 + 10 * i))?;
    let fit = lm("y ~ t", &table)?;
    assert_close(&line(&fit, "t")?, &[0.2085714286, 0.03094871773, 0.002526382099], 1e-9);
    assert_close(&line(&fit, "(Intercept)")?[..1], &[-375428569.81], 1e-10);
    assert_close(fit.leverage(), lm("y ~ x", &table)?.leverage(), 1e-14);
    let tiny = line(&lm("y ~ I(x * 1e-12)", &table)?, "I(x * 1e-12)")?;
    assert_close(&tiny, &[2.0857142857e12, 0.3094871773e12, 0.002526382099], 1e-9);
    Ok(())
}

#[test]
fn without_an_intercept_r_squared_is_uncentred_and_says_so() -> Result<()> {
    let fit = lm("y ~ 0 + x", &small_table()?)?;
    let found = [line(&fit, "x")?[0], fit.r_squared(), fit.adj_r_squared(), fit.f_test().statistic];
    assert_close(&found, &[1.978021978, 0.9808373445, 0.9770048134, 255.9241706], 1e-9);
    assert_eq!(fit.f_test().df, [1.0, 5.0]);
    assert!(fit.to_string().contains("Uncentred R² 0.9808"));
    Ok(())
}

#[test]
fn an_offset_is_not_explained_variation() -> Result<()> {
    let table = dataset("mtcars")?;
    let [with, less] = [lm("mpg ~ wt + offset(qsec)", &table)?, lm("I(mpg - qsec) ~ wt", &table)?];
    assert_eq!(with.glance(), less.glance());
    Ok(())
}

#[test]
fn prediction_uses_the_levels_and_transforms_of_training() -> Result<()> {
    let table = small_table()?;
    let by_group = lm("y ~ g", &table)?;
    let predicted = by_group.add_predictions(&Table::new().with_column("g", ["c", "b"])?)?;
    assert_close(predicted.numbers("pred")?, &[9.5, 7.0], 1e-14);
    let error = refusal(by_group.predict(&Table::new().with_column("g", ["d"])?), "\"d\"");
    assert_eq!(
        (error.kind(), error.place().column_name.as_deref()),
        (ErrorKind::UnseenLevel, Some("g"))
    );

    let eight = Table::new().with_column("x", [8])?;
    for (formula, expected) in [
        ("y ~ poly(x, 2)", 17.45714286),
        ("y ~ x + I(x^2)", 17.45714286),
        ("y ~ scale(x)", 16.21904762),
    ] {
        assert_close(&lm(formula, &table)?.predict(&eight)?.to_vec(), &[expected], 1e-9);
    }
    assert_close(&line(&lm("y ~ scale(x)", &table)?, "scale(x)")?[..1], &[3.902014132], 1e-9);
    Ok(())
}

#[test]
fn per_row_output_lines_up_with_the_table() -> Result<()> {
    let table = Table::new()
        .with_column("x", [1.0, NA, 3.0, 4.0, 5.0, 6.0])?
        .with_column("y", [2.0, 3.0, 7.0, 6.0, NA, 12.0])?
        .with_column("g", [None, Some("b"), Some("c"), Some("a"), Some("b"), Some("c")])?;
    let fit = lm("y ~ x", &table)?;
    assert_close(fit.tidy().numbers("estimate")?, &[2.0 / 13.0, 49.0 / 26.0], 1e-14);
    assert_eq!(
        (fit.warnings()[0].rows.clone(), fit.rows().to_vec()),
        (vec![1, 4], vec![0, 2, 3, 5])
    );
    assert!(fit.to_string().contains("2 of 6 rows were dropped"));

    let expected = [-1.0, NA, 31.0, -44.0, NA, 14.0].map(|value| value / 26.0);
    assert_close(fit.augment()?.numbers(".resid")?, &expected, 1e-13);
    assert_close(fit.add_residuals(&table)?.numbers("resid")?, &expected, 1e-13);
    assert_close(fit.residuals(), &fit.rows().gather(&expected), 1e-13);
    assert_eq!(fit.add_predictions(&table)?.column("pred")?.missing_rows(), [1]);
    Ok(())
}

#[test]
fn weights_come_by_name_or_by_value() -> Result<()> {
    let weights = [1.0, 2.0, 0.0, NA, 3.0, 0.5];
    let table = small_table()?.without("g")?;
    let named = lm_weighted("y ~ .", &table.with_column("w", weights)?, "w")?;
    assert_eq!(named.tidy(), lm_weighted(Formula::parse("y ~ x")?, &table, weights)?.tidy());
    assert_eq!(
        (named.rows().to_vec(), named.warnings()[0].rows.clone()),
        (vec![0, 1, 4, 5], vec![3])
    );
    refusal(
        named.predict_interval(&table, Interval::Prediction(0.95)),
        "depends on the row's weight",
    );
    let bounds = named.predict_interval(named.table(), Interval::Prediction(0.95))?;
    assert_eq!(bounds.column("upper")?.missing_rows(), [2, 3]);

    let negative = refusal(lm_weighted("y ~ x", &table, [1.0, -1.0, 1.0, 1.0, 1.0, 1.0]), "is -1");
    assert_eq!(negative.place().row, Some(1));
    refusal(lm_weighted("y ~ x", &table, [1.0; 5]), "has 5");
    refusal(lm_weighted("y ~ x", &table, [0.0; 6]), "sum of the weights");
    refusal(lm_weighted("y ~ x", &table, [f64::INFINITY; 6]), "inf");
    refusal(lm_weighted("y ~ x", &small_table()?, "g"), "holds text");
    Ok(())
}

#[test]
fn a_matrix_gives_the_same_fit_as_a_table() -> Result<()> {
    let table = dataset("mtcars")?;
    let fit = lm_matrix(&table.select(["wt", "hp"])?.to_array()?, table.numbers("mpg")?)?;
    assert_eq!(fit.glance(), lm("mpg ~ wt + hp", &table)?.glance());
    assert_close(&fit.covariance().into_iter().collect::<Vec<_>>(), &from_r("covariance"), 1e-10);
    Ok(())
}

#[test]
fn without_degrees_of_freedom_errors_are_undefined() -> Result<()> {
    let table = Table::new().with_column("x", [1, 3])?.with_column("y", [2, 8])?;
    let fit = lm("y ~ x + I(x^2)", &table)?;
    assert_close(&line(&fit, "x")?, &[3.0, NA, NA], 1e-15);
    assert_close(&[fit.sigma(), fit.adj_r_squared(), fit.f_test().p_value], &[NA; 3], 0.0);
    assert_close(&[fit.cooks_distance(), fit.studentized_residuals()].concat(), &[NA; 4], 0.0);
    assert_eq!(kinds(&fit), [WarningKind::AliasedColumns, WarningKind::PerfectFit]);
    refusal(fit.robust(Robust::Hc0), "more rows than coefficients");
    let loaded = SavedModel::from_json(fit.model().to_json())?;
    assert_close(
        loaded.predict_interval(&table, Interval::Confidence(0.9))?.numbers("lower")?,
        &[NA; 2],
        0.0,
    );
    Ok(())
}

#[test]
fn an_exact_fit_is_reported() -> Result<()> {
    let table = small_table()?.with_column("c", [0.1; 6])?;
    let constant = lm("c ~ x", &table)?;
    assert_close(&line(&constant, "x")?, &[0.0, 0.0, NA], 0.0);
    assert!(constant.r_squared().is_nan());
    for fit in [constant, lm("I(0.1 * x + 0.7) ~ x", &table)?, lm("I(0.1 * x + 1e9) ~ x", &table)?]
    {
        assert_eq!(kinds(&fit), [WarningKind::PerfectFit]);
        refusal(fit.breusch_pagan(), "the fit is exact");
    }
    assert_eq!(kinds(&lm("I(y + 1e13) ~ x", &table)?), []);
    Ok(())
}

#[test]
fn a_row_that_decides_a_coefficient_has_no_standardised_residual() -> Result<()> {
    let fit = lm("mpg ~ factor(carb) + wt", &dataset("mtcars")?)?;
    assert_eq!(fit.augment()?.column(".cooksd")?.missing_rows(), [29, 30]);
    assert_eq!(refusal(fit.robust(Robust::Hc3), "use HC1").place().line, Some(31));
    Ok(())
}

#[test]
fn models_with_no_terms_are_fitted() -> Result<()> {
    let table = small_table()?;
    let mean = lm("y ~ 1", &table)?;
    assert_close(&[mean.r_squared(), mean.f_test().p_value], &[0.0, NA], 0.0);
    let nothing = lm("y ~ 0 + offset(2 * x)", &table)?;
    assert_eq!(nothing.residuals(), [0.0, -1.0, 1.0, -2.0, 1.0, 0.0]);
    assert_eq!((nothing.leverage(), nothing.df_residual()), (&[0.0; 6][..], 6));
    assert!(nothing.coefficients().is_empty() && nothing.vif().is_empty());
    Ok(())
}

#[test]
fn only_nested_models_are_tested_against_each_other() -> Result<()> {
    let cars = dataset("mtcars")?;
    let large = lm("mpg ~ wt * hp", &cars)?;
    let small = lm("mpg ~ I(wt + hp)", &cars)?;
    assert_close(&pair(large.nested_test(&small)?), &from_r("nested_lm"), 1e-10);
    assert_eq!(small.nested_test(&large)?, large.nested_test(&small)?);
    let (mean, fixed) = (lm("mpg ~ 1", &cars)?, lm("mpg ~ offset(-wt)", &cars)?);
    assert_close(&pair(large.nested_test(&mean)?), &pair(large.f_test()), 1e-12);
    assert_eq!(large.nested_test(&fixed)?.df, [3.0, 28.0]);

    for (formula, words) in
        [("mpg ~ qsec", "neither"), ("mpg ~ wt * hp", "neither"), ("log(mpg) ~ wt", "response")]
    {
        let other = lm(formula, &cars)?;
        refusal(large.nested_test(&other), words);
    }
    let penguins = dataset("penguins")?;
    let with_sex = lm("body_mass_g ~ year + sex", &penguins)?;
    refusal(lm("body_mass_g ~ year", &penguins)?.nested_test(&with_sex), "different rows");
    Ok(())
}

#[test]
fn bad_input_names_its_place() -> Result<()> {
    let table = small_table()?;
    for (column, value) in [("x", f64::INFINITY), ("y", f64::INFINITY), ("x", 1e200), ("y", -1e200)]
    {
        let broken = table.with_column(column, [NA, 1.0, 2.0, value, 4.0, 6.0])?;
        assert_eq!(refusal(lm("y ~ x", &broken), "the value").place().row, Some(3), "{column}");
    }
    refusal(lm("y ~ x", &table.with_column("x", [NA; 6])?), "every row has a missing value");
    refusal(lm("y ~ x", &Table::new()), "empty");
    refusal(lm("g ~ x", &table), "holds text");
    refusal(lm("~ x", &table), "no response");
    let fit = lm("y ~ x", &table)?;
    refusal(fit.coefficient("z"), "(Intercept), x");
    refusal(fit.coefficients().at_level(95.0), "such as 0.95");
    refusal(fit.predict_interval(&table, Interval::Confidence(NA)), "such as 0.95");
    refusal("hc4".parse::<Robust>(), "hc3");

    let wide = Table::from_array(
        (0..5_002).map(|j| format!("x{j}")),
        &ndarray::Array2::zeros((3, 5_002)),
    )?;
    refusal(lm("x0 ~ .", &wide), "over the limit of 5000");
    Ok(())
}

#[test]
fn a_fit_prints_and_serialises_as_its_summary() -> Result<()> {
    let fit = lm("y ~ x", &small_table()?)?;
    let expected = "\
Linear model: y ~ x (6 rows)

term         estimate  std. error       t        p    2.5%  97.5%
(Intercept)  -0.46667       1.205  -0.387    0.718  -3.813  2.880
x              2.0857      0.3095    6.74  0.00253   1.226  2.945

Residual standard error 1.295 on 4 df
R² 0.9191, adjusted 0.8988
F 45.42 on 1 and 4 df, p 0.00253
Log-likelihood -8.85, AIC 23.69, BIC 23.07";
    assert_eq!(fit.to_string(), expected);
    let expected = "\
term       df  sum of squares  mean square      F        p
x           1          76.129       76.129  45.42  0.00253
Residuals   4          6.7048       1.6762";
    assert_eq!(fit.anova().to_string(), expected);
    assert_close(fit.anova().to_table().numbers("p.value")?, &[0.002526382099, NA], 1e-9);

    let json = serde_json::to_value(lm("y ~ x + I(2 * x)", &small_table()?)?).unwrap();
    assert_eq!((&json["n"], &json["terms"][1]["term"]), (&6.into(), &"x".into()));
    assert!(json["terms"][2]["estimate"].is_null());
    assert_eq!(json["warnings"][0]["kind"], "aliased_columns");
    Ok(())
}
