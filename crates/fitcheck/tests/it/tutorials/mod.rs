//! The three tutorial examples run, and their numbers are those of SciPy, scikit-learn and R.

// Each example declares the same `support` module.
#![allow(clippy::duplicate_mod)]

mod cross_validation;
mod model_basics;
mod qq_plot;

fn dataset(name: &str) -> String {
    format!("{}/../../datasets/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Asserts agreement to within rounding: about fifty units in the last place.
#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!(
            (found - expected).abs() <= 1e-14 * expected.abs().max(1.0),
            "{found} for {expected}"
        );
    }
}
