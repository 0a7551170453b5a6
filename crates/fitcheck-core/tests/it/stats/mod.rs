//! Tests of `stats`. The scripts in `xtask/reference/` write the fixtures.

mod band;
mod distribution;
mod hostile;
mod order;
mod qq;
mod series;
mod summary;
mod testing;

use serde::de::DeserializeOwned;
use serde_json::Value;

/// Asserts a relative error of at most `tolerance`.
#[track_caller]
pub(crate) fn assert_close(found: f64, expected: f64, tolerance: f64) {
    let close = (found - expected).abs() <= tolerance * expected.abs();
    assert!(close, "found {found:e}, expected {expected:e}");
}

/// Asserts errors of at most `tolerance` times the largest expected magnitude.
#[track_caller]
fn assert_all_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let allowed = tolerance * expected.iter().fold(0.0, |most, value| value.abs().max(most));
    let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= allowed);
    assert!(close && found.len() == expected.len(), "found {found:?}, expected {expected:?}");
}

fn from_r<T: DeserializeOwned>(key: &str) -> T {
    field(&serde_json::from_str(include_str!("fixtures/r.json")).unwrap(), key)
}

fn from_scipy<T: DeserializeOwned>(key: &str) -> T {
    field(&serde_json::from_str(include_str!("fixtures/scipy.json")).unwrap(), key)
}

fn field<T: DeserializeOwned>(object: &Value, key: &str) -> T {
    T::deserialize(&object[key]).unwrap()
}

fn numbers(object: &Value, key: &str) -> Vec<f64> {
    field(object, key)
}

/// A numeric column of one of the project's data sets.
pub(crate) fn column(file: &str, name: &str) -> Vec<f64> {
    let path = format!("{}/../../datasets/{file}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let mut rows = text.lines().map(|line| line.split(','));
    let index = rows.next().unwrap().position(|cell| cell == name).unwrap();
    rows.map(|mut cells| cells.nth(index).unwrap().parse().unwrap()).collect()
}
