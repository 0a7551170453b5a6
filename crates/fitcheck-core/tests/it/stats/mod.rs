//! Tests of `stats`. The scripts in `xtask/reference/` write the fixtures.

mod distribution;
mod order;

/// Asserts a relative error of at most `tolerance`.
#[track_caller]
pub(crate) fn assert_close(found: f64, expected: f64, tolerance: f64) {
    let close = (found - expected).abs() <= tolerance * expected.abs();
    assert!(close, "found {found:e}, expected {expected:e}");
}
