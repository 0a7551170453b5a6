//! Pieces of text that the results share.

use std::fmt;

use fitcheck_core::Warning;
use fitcheck_core::output::{printable, significant};

/// A score, to the digits that results print.
pub(crate) fn number(value: f64) -> String {
    significant(value, 4)
}

pub(crate) fn interval(interval: Option<(f64, f64)>) -> String {
    interval.map_or("NA".into(), |(low, high)| format!("{} to {}", number(low), number(high)))
}

/// "fold 2" or "folds 1, 3", from indices.
pub(crate) fn folds(indices: &[usize]) -> String {
    let numbers: Vec<_> = indices.iter().map(|index| index + 1).collect();
    let noun = if numbers.len() == 1 { "fold" } else { "folds" };
    format!("{noun} {}", fitcheck_core::output::listing(&numbers))
}

/// Each warning on a new line.
pub(crate) fn warnings(f: &mut fmt::Formatter<'_>, warnings: &[Warning]) -> fmt::Result {
    warnings.iter().try_for_each(|warning| write!(f, "\nWarning: {}", printable(&warning.message)))
}
