//! The tests of assumptions, where R's fixtures do not reach.

use fitcheck_core::stats::shapiro_wilk;
use fitcheck_core::{Random, Result};
use fitcheck_models::inference::Alternative;
use fitcheck_models::prelude::*;
use fitcheck_table::Table;

use super::{assert_close, dataset, from_r, pair, refusal, small_table};

#[test]
fn durbin_watson_has_each_alternative_and_is_exact_on_few_rows() -> Result<()> {
    let cars = dataset("mtcars")?;
    let fit = lm("mpg ~ wt", &cars)?;
    for (alternative, name) in [
        (Alternative::Negative, "durbin_watson_negative"),
        (Alternative::TwoSided, "durbin_watson_two_sided"),
    ] {
        assert_close(&pair(fit.durbin_watson_against(alternative)?), &from_r(name), 1e-9);
    }
    let few = lm("mpg ~ wt + hp", &cars.select_rows(0..5)?)?;
    assert_close(&pair(few.durbin_watson()?), &from_r("durbin_watson_five_rows"), 1e-11);
    Ok(())
}

#[test]
fn a_weighted_fit_is_tested_as_the_fit_to_its_rescaled_rows() -> Result<()> {
    let cars = dataset("mtcars")?;
    let weighted = lm_weighted("mpg ~ wt", &cars, "hp")?;
    let rescaled = lm("I(mpg * sqrt(hp)) ~ 0 + sqrt(hp) + I(wt * sqrt(hp))", &cars)?;
    assert_close(&pair(weighted.durbin_watson()?), &pair(rescaled.durbin_watson()?), 1e-9);

    let powers = lm_weighted("mpg ~ poly(wt, 3)", &cars, "hp")?;
    assert_close(&pair(weighted.reset()?), &pair(weighted.nested_test(&powers)?), 1e-9);
    let squares = cars.with_column("e", rescaled.residuals())?;
    assert_close(
        &[weighted.breusch_pagan()?.statistic],
        &[32.0 * lm("I(e^2) ~ wt", &squares)?.r_squared()],
        1e-9,
    );
    Ok(())
}

#[test]
fn a_large_offset_in_the_response_changes_no_test() -> Result<()> {
    let cars = dataset("mtcars")?;
    let (plain, shifted) = (lm("mpg ~ wt + hp", &cars)?, lm("I(mpg + 1e8) ~ wt + hp", &cars)?);
    // The shift consumes eight of sixteen digits.
    assert_close(&pair(shifted.reset()?), &pair(plain.reset()?), 1e-6);
    assert_close(&pair(shifted.breusch_pagan()?), &pair(plain.breusch_pagan()?), 1e-6);
    Ok(())
}

#[test]
fn a_test_that_does_not_apply_says_why() -> Result<()> {
    let table = small_table()?;
    refusal(lm("y ~ g", &table)?.reset(), "already fits any curve");
    refusal(lm("y ~ 1", &table)?.reset(), "already fits any curve");
    refusal(lm("y ~ 1", &table)?.breusch_pagan(), "no predictor varies");
    refusal(lm("y ~ poly(x, 4)", &table)?.durbin_watson(), "more rows");
    refusal(
        lm("y ~ g", &table.with_column("y", [0.1, 0.2, 0.7, 0.3, 0.4, 0.9])?)?.breusch_pagan(),
        "one size",
    );
    Ok(())
}

/// Classes whose log odds are `x + bend x²`.
fn classes(bend: f64) -> Result<Table> {
    let mut random = Random::new(1);
    let x = random.normals(2500);
    let y: Vec<_> =
        x.iter().map(|x| random.uniform() < 1.0 / (1.0 + (-x - bend * x * x).exp())).collect();
    Table::new().with_column("x", x)?.with_column("y", y)
}

#[test]
fn quantile_residuals_are_standard_normal_under_the_model() -> Result<()> {
    let fit = logit("y ~ x", &classes(0.0)?)?;
    let residuals = fit.quantile_residuals(1)?;
    assert!(shapiro_wilk(&residuals)?.p_value > 0.01);
    assert!((residuals.iter().map(|r| r * r).sum::<f64>() / 2500.0 - 1.0).abs() < 0.1);
    for ((r, p), y) in residuals.iter().zip(fit.fitted()).zip(fit.observed()) {
        assert_eq!(fitcheck_core::stats::normal_cdf(*r) > 1.0 - p, *y == 1.0);
    }
    assert!(residuals == fit.quantile_residuals(1)? && residuals != fit.quantile_residuals(2)?);
    Ok(())
}

#[test]
fn binned_residuals_leave_their_band_only_under_a_wrong_model() -> Result<()> {
    let outside = |bend| -> Result<usize> {
        let bins = logit("y ~ x", &classes(bend)?)?.binned_residuals();
        assert!(bins.len() == 50 && bins.iter().all(|bin| bin.count == 50));
        Ok(bins.iter().filter(|bin| bin.residual.abs() > 2.0 * bin.std_error).count())
    };
    assert!(outside(0.0)? <= 6 && outside(1.0)? >= 12);
    Ok(())
}

#[test]
fn equal_values_share_a_bin() -> Result<()> {
    let table = small_table()?.with_column("y", [0, 0, 0, 1, 1, 1])?;
    let fit = logit("y ~ 1", &table)?;
    let bins = fit.binned_residuals_by([5.0, 5.0, 5.0, 5.0, 1.0, 2.0], usize::MAX)?;
    assert_eq!(bins.iter().map(|bin| bin.count).collect::<Vec<_>>(), [1, 1, 4]);
    assert_close(&[bins[2].x, bins[2].residual, bins[2].std_error], &[5.0, -0.25, 0.25], 1e-12);
    assert_eq!(fit.binned_residuals().len(), 1);
    let holed = fit.binned_residuals_by([f64::NAN, 1.0, 2.0, 3.0, 4.0, f64::NAN], 2)?;
    assert!(holed.iter().map(|bin| (bin.count, bin.x)).eq([(2, 1.5), (2, 3.5)]));
    refusal(fit.binned_residuals_by([1.0], 2), "has 1");
    refusal(fit.binned_residuals_by([1.0; 6], 0), "1 or more");
    Ok(())
}
