//! `lm` and `logit`.

mod checks;
mod large;
mod linear;
mod logit;
mod reference;

use fitcheck_core::stats::TestResult;
use fitcheck_core::{Error, Result};
use fitcheck_table::{CsvReader, Table};

pub(crate) fn dataset(name: &str) -> Result<Table> {
    let path = format!("{}/../../datasets/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    if name == "wdbc" { CsvReader::new().no_header().read(path) } else { Table::read_csv(path) }
}

/// Six rows on which `y ~ x` has slope 73/35.
pub(crate) fn small_table() -> Result<Table> {
    let table = Table::new().with_column("x", 1..=6)?.with_column("y", [2, 3, 7, 6, 11, 12])?;
    table.with_column("g", ["a", "b", "c", "a", "b", "c"])
}

/// NaN is close only to NaN.
fn is_close(found: f64, expected: f64, tolerance: f64) -> bool {
    found == expected
        || (found - expected).abs() <= tolerance * expected.abs()
        || (found.is_nan() && expected.is_nan())
}

#[track_caller]
pub(crate) fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let is_each_close = found.iter().zip(expected).all(|(&a, &b)| is_close(a, b, tolerance));
    assert!(found.len() == expected.len() && is_each_close, "{found:?} is not {expected:?}");
}

/// The error of a call, whose message must hold `words`.
#[track_caller]
pub(crate) fn refusal<T>(outcome: Result<T>, words: &str) -> Error {
    let Err(error) = outcome else { panic!("expected an error with {words:?}") };
    assert!(error.to_string().contains(words), "{error} lacks {words:?}");
    error
}

/// A list that xtask/reference/inference.R computed.
pub(crate) fn from_r(name: &str) -> Vec<f64> {
    let values: serde_json::Value =
        serde_json::from_str(include_str!("fixtures/values.json")).unwrap();
    values[name]
        .as_array()
        .unwrap()
        .iter()
        .map(|value| value.as_f64().unwrap_or(f64::NAN))
        .collect()
}

fn pair(test: TestResult) -> Vec<f64> {
    vec![test.statistic, test.p_value]
}
