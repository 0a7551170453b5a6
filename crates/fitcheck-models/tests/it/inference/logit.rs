//! `logit` on awkward input.

use fitcheck_core::{ErrorKind, Result};
use fitcheck_models::prelude::*;
use fitcheck_table::Table;

use super::{assert_close, dataset, from_r, pair, refusal, small_table};

#[test]
fn separation_is_an_error_that_names_the_term_and_the_remedy() -> Result<()> {
    let complete = small_table()?.with_column("y", [0, 0, 0, 1, 1, 1])?;
    let partial = Table::new()
        .with_column("x", [0, 0, 0, 0, 1, 1, 1])?
        .with_column("y", [0, 1, 0, 1, 1, 1, 1])?;
    let cases = [
        ("y ~ x", complete, "complete", "from x,"),
        ("y ~ x", partial, "partial", "from x,"),
        ("am ~ hp + I(gear == 5)", dataset("mtcars")?, "partial", "from I(gear == 5)TRUE,"),
        (
            "I(Species == \"setosa\") ~ Petal.Length",
            dataset("iris")?,
            "complete",
            "from Petal.Length,",
        ),
    ];
    for (formula, table, sort, term) in cases {
        let error = refusal(logit(formula, &table), term);
        assert_eq!(error.kind(), ErrorKind::Separation);
        assert!(error.problem().starts_with(sort) && error.remedy().contains("penalty"), "{error}");
    }
    Ok(())
}

#[test]
fn an_extreme_but_finite_fit_is_not_separation() -> Result<()> {
    let table = Table::new().with_column("x", [1, 2, 3, 4, 5, 6, 7, 8, 5000])?;
    let fit = logit("y ~ x", &table.with_column("y", [0, 0, 1, 0, 1, 0, 1, 1, 1])?)?;
    let slope = fit.coefficient("x")?;
    assert_close(&[slope.estimate, slope.std_error], &[0.59408436, 0.43224158], 1e-6);
    assert!(
        fit.cooks_distance()
            .iter()
            .chain(&fit.quantile_residuals(0)?)
            .all(|value| value.is_finite())
    );
    Ok(())
}

#[test]
fn scale_and_offset_change_only_the_units() -> Result<()> {
    let table = Table::new().with_column("x", 1..=8)?.with_column("y", [0, 0, 1, 0, 1, 0, 1, 1])?;
    let plain = logit("y ~ x", &table)?;
    assert_close(plain.tidy().numbers("estimate")?, &[-2.67337962, 0.59408436], 1e-8);
    for (factor, shift) in [(1.0, 0.0), (1e8, 0.0), (1e-8, 0.0), (1.0, 1e6)] {
        let moved = table.with_column("x", (1..=8).map(|x| f64::from(x) * factor + shift))?;
        let fit = logit("y ~ x", &moved)?;
        let slope = fit.coefficient("x")?;
        assert_close(
            &[slope.estimate * factor, slope.std_error * factor],
            &[0.59408436, 0.43224158],
            1e-6,
        );
        assert_close(fit.fitted(), plain.fitted(), 1e-9);
    }
    Ok(())
}

#[test]
fn the_model_is_for_the_later_class_and_says_so() -> Result<()> {
    let answers = ["yes", "no", "no", "yes", "no", "no", "no"];
    let table = Table::new().with_column("x", 1..=7)?.with_column("y", answers)?;
    let reversed = table.select_rows([6, 5, 4, 3, 2, 1, 0])?;
    let booleans = table.with_column("y", answers.map(|answer| answer == "yes"))?;
    for (table, words) in [
        (table, "of yes against no"),
        (reversed, "of yes against no"),
        (booleans, "of true against false"),
    ] {
        let fit = logit("y ~ x", &table)?;
        assert_close(fit.tidy().numbers("estimate")?, &[1.35878955, -0.65270843], 1e-8);
        assert!(fit.to_string().contains(words), "{fit}");
    }
    Ok(())
}

#[test]
fn the_response_has_two_classes_among_the_rows_used() -> Result<()> {
    refusal(logit("Species ~ .", &dataset("iris")?), "3 classes");
    refusal(logit("I(x > 0) ~ y", &small_table()?), "give rows of both classes");
    let table =
        small_table()?.with_column("x", [None, Some(1), Some(2), None, Some(4), Some(3)])?;
    let fit = logit("g ~ x", &table)?;
    assert_close(fit.fitted(), &[0.5; 4], 1e-12);
    assert_eq!(refusal(fit.add_residuals(&table), "class \"a\"").kind(), ErrorKind::UnseenLevel);
    let later = Table::new().with_column("x", [9])?.with_column("g", ["c"])?;
    assert_close(fit.add_residuals(&later)?.numbers("resid")?, &[0.5], 1e-12);
    Ok(())
}

#[test]
fn a_weight_counts_cases() -> Result<()> {
    let table = small_table()?.with_column("y", [0, 1, 0, 1, 1, 0])?;
    let weighted = logit_weighted("y ~ x", &table, [2.0, 1.0, 1.0, 3.0, 1.0, 0.0])?;
    let repeated = logit("y ~ x", &table.select_rows([0, 0, 1, 2, 3, 3, 3, 4])?)?;
    for column in ["estimate", "std.error"] {
        assert_close(weighted.tidy().numbers(column)?, repeated.tidy().numbers(column)?, 1e-9);
    }
    assert_close(&[weighted.aic()], &[repeated.aic()], 1e-12);
    refusal(weighted.quantile_residuals(0), "binned residuals");
    Ok(())
}

#[test]
fn odds_ratios_and_likelihood_ratios_match_r() -> Result<()> {
    let cars = dataset("mtcars")?;
    let (small, large) = (logit("am ~ wt", &cars)?, logit("am ~ wt + hp", &cars)?);
    let ratio = &small.odds_ratios()[1];
    assert_close(&[ratio.estimate, ratio.lower, ratio.upper], &from_r("odds_ratio"), 1e-6);
    assert_close(&pair(small.nested_test(&large)?), &from_r("nested_logit"), 1e-8);
    assert_close(&pair(large.likelihood_ratio_test()), &from_r("likelihood_ratio"), 1e-8);
    let linear = lm("am ~ wt", &cars)?;
    refusal(large.nested_test(&linear), "differ in kind");
    refusal(large.predict_interval(&cars, Interval::Prediction(0.95)), "confidence interval");
    Ok(())
}
