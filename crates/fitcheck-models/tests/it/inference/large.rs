//! Tables that are fitted a chunk at a time.

use fitcheck_core::Result;
use fitcheck_models::prelude::*;
use fitcheck_table::Table;
use ndarray::Array2;

use super::{assert_close, from_r, pair, refusal};

const ROWS: usize = 20_000;

/// The same table as in xtask/reference/inference.R.
fn large() -> Result<Table> {
    let wave = |i: f64, j: f64| (0.37 * i * j + j).sin();
    let x = Array2::from_shape_fn((ROWS, 30), |(i, j)| wave(i as f64 + 1.0, j as f64 + 1.0));
    let noise = |i: usize| ((i * i % 20_011).pow(2) % 20_011) as f64 / 20_011.0;
    let y = (0..ROWS).map(|i| x[[i, 0]] + x[[i, 1]] / 2.0 + noise(i + 1));
    Table::from_array((1..=30).map(|j| format!("V{j}")), &x)?.with_column("y", y)
}

#[test]
fn chunks_give_the_results_of_r() -> Result<()> {
    let table = large()?;
    let fit = lm("y ~ .", &table)?;
    let (robust, cooks) = (fit.robust(Robust::Hc3)?.to_table(), fit.cooks_distance());
    assert_close(&robust.numbers("estimate")?[..3], &from_r("large_estimate"), 1e-10);
    assert_close(&robust.numbers("std.error")?[..3], &from_r("large_hc3"), 1e-10);
    assert_close(&[0, 9_999, 19_999].map(|row| cooks[row]), &from_r("large_cooks"), 1e-9);
    assert_close(&pair(fit.durbin_watson()?), &from_r("large_durbin_watson"), 1e-9);
    assert_close(&pair(fit.breusch_pagan()?), &from_r("large_breusch_pagan"), 1e-9);
    assert_close(&pair(fit.reset()?), &from_r("large_reset"), 1e-8);
    let slope = logit("I(y > 0.5) ~ . - V1", &table)?.coefficient("V2")?;
    assert_close(&[slope.estimate, slope.std_error], &from_r("large_logit"), 1e-6);
    Ok(())
}

#[test]
fn chunks_keep_weights_and_dropped_rows_in_step() -> Result<()> {
    let table = large()?;
    let weight = |row: usize| if row % 41 == 1 { f64::NAN } else { (row % 37) as f64 };
    let weights: Vec<_> = (0..ROWS).map(weight).collect();
    let fit = lm_weighted("y ~ .", &table, &weights)?;
    let used = table.select_rows(fit.rows().to_vec())?;
    let whole = LinearRegression::new().fit_weighted(
        &used.without("y")?.to_array()?,
        used.numbers("y")?,
        &fit.rows().gather(&weights),
    )?;
    assert_close(&fit.tidy().numbers("estimate")?[1..], &whole.coefficients().to_vec(), 1e-8);

    let huge = (0..ROWS).map(|row| if row == 15_000 { 1e200 } else { row as f64 });
    let error = refusal(lm_weighted("y ~ .", &table.with_column("V7", huge)?, &weights), "`V7`");
    assert_eq!(error.place().row, Some(15_000));
    Ok(())
}

#[test]
fn an_aliased_column_is_found_among_many_rows() -> Result<()> {
    let fit = lm("y ~ . + I(V1 / 3 - V2)", &large()?)?;
    assert_eq!(fit.warnings()[0].names, ["I(V1/3 - V2)"]);
    assert_close(&fit.tidy().numbers("estimate")?[..3], &from_r("large_estimate"), 1e-10);
    Ok(())
}

#[test]
fn the_thread_count_changes_no_bit() -> Result<()> {
    let table = large()?;
    let run = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(
            || -> Result<_> {
                let fit = lm("y ~ .", &table)?;
                Ok((fit.summary(), fit.robust(Robust::Hc3)?, fit.durbin_watson()?))
            },
        )
    };
    assert_eq!(run(1)?, run(3)?);
    Ok(())
}
