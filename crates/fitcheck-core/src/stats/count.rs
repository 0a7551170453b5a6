//! Counts of small whole numbers.

use std::fmt::Display;
use std::ops::AddAssign;

use super::sample::{Sample, checked};
use crate::{Error, ErrorKind, Result, require};

const MOST_BINS: usize = 100_000_000;

/// How often each of 0, 1, 2, ... occurs, up to the largest value, which must be under 10⁸.
///
/// ```
/// assert_eq!(fitcheck_core::stats::bincount(&[0, 1, 1, 3, 1])?, [1, 3, 0, 1]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn bincount<'a, T>(values: impl IntoIterator<Item = &'a T>) -> Result<Vec<usize>>
where
    T: Copy + Display + TryInto<usize> + 'a,
{
    tally(values.into_iter().map(|&value| (value, 1)))
}

/// The sum of the `weights` at each of 0, 1, 2, ...; see [`bincount`]. Weights may be negative.
///
/// ```
/// let totals = fitcheck_core::stats::bincount_weighted(&[0, 2, 2], [0.3, 1.0, -0.25])?;
/// assert_eq!(totals, [0.3, 0.0, 0.75]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn bincount_weighted<'a, T>(
    values: impl IntoIterator<Item = &'a T, IntoIter: ExactSizeIterator>,
    weights: impl Sample,
) -> Result<Vec<f64>>
where
    T: Copy + Display + TryInto<usize> + 'a,
{
    let (values, weights) = (values.into_iter(), checked("the weights", &weights, 0)?);
    require::same_length(("the data", values.len()), ("the list of weights", weights.len()))?;
    tally(values.copied().zip(weights.iter().copied()))
}

fn tally<T, W>(pairs: impl Iterator<Item = (T, W)>) -> Result<Vec<W>>
where
    T: Copy + Display + TryInto<usize>,
    W: Copy + Default + AddAssign,
{
    let mut totals = Vec::new();
    for (row, (value, weight)) in pairs.enumerate() {
        let Some(bin) = value.try_into().ok().filter(|&bin| bin < MOST_BINS) else {
            let remedy = format!("give whole numbers from 0 to {}", MOST_BINS - 1);
            let problem = format!("the value is {value}");
            return Err(Error::new(ErrorKind::InvalidValue, problem, remedy).at_row(row));
        };
        if bin >= totals.len() {
            totals.resize(bin + 1, W::default());
        }
        totals[bin] += weight;
    }
    Ok(totals)
}
