//! Seeded tests on drawn shapes and awkward data. `FITCHECK_CASES` asks for a longer run.

mod case;
mod hostile;
mod invariance;
mod optimum;
mod tables;

use fitcheck::{Error, ErrorKind, Result};

/// Runs `test` on each seed, and fails with every seed on which it found a fault.
fn for_seeds(quick: u64, test: impl Fn(u64) -> Result<(), String>) {
    let count = std::env::var("FITCHECK_CASES").map_or(quick, |count| count.parse().unwrap());
    let fault = |seed| test(seed).err().map(|fault| format!("seed {seed}: {fault}"));
    let faults: Vec<_> = (0..count).filter_map(fault).collect();
    assert!(faults.is_empty(), "{} of {count} failed\n{}", faults.len(), faults.join("\n"));
}

/// Both are errors of one kind, or lists within `tolerance`, relative to values beyond 1.
fn agree(
    found: &Result<Vec<f64>>,
    expected: &Result<Vec<f64>>,
    tolerance: f64,
) -> Result<(), String> {
    // Rounding can keep a fit from proving separation.
    let kind = |error: &Error| match error.kind() {
        ErrorKind::NotConverged => ErrorKind::Separation,
        kind => kind,
    };
    match (found, expected) {
        (Ok(found), Ok(expected)) if found.len() == expected.len() => {
            let is_close = |(a, b): &(&f64, &f64)| {
                (*a - *b).abs() <= tolerance * b.abs().max(1.0) || (a.is_nan() && b.is_nan())
            };
            let gap = found.iter().zip(expected).find(|pair| !is_close(pair));
            gap.map_or(Ok(()), |(a, b)| Err(format!("{a} for {b}")))
        }
        (Err(found), Err(expected)) if kind(found) == kind(expected) => Ok(()),
        _ => {
            let [found, expected] = [found, expected].map(|list| list.as_ref().map(Vec::len));
            Err(format!("{found:?} for {expected:?}"))
        }
    }
}
