//! Tests that need no real model. Those that do are in the facade crate.

mod metrics;
mod splitters;

use fitcheck_core::{ErrorKind, Result};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// scikit-learn's and SciPy's answers, written by `xtask/reference/validation.py`.
fn reference() -> Value {
    serde_json::from_str(include_str!("reference.json")).unwrap()
}

fn read<T: DeserializeOwned>(value: &Value) -> T {
    T::deserialize(value).unwrap()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], what: &str) {
    assert_eq!(found.len(), expected.len(), "{what}");
    for (found, expected) in found.iter().zip(expected) {
        assert!(
            (found - expected).abs() <= 1e-11 * expected.abs(),
            "{what}: {found} for {expected}"
        );
    }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}
