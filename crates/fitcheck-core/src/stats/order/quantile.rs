//! Sample quantiles.

use super::select::{LONG, neighbours};
use super::sorted;
use crate::stats::sample::{Sample, THE_SAMPLE, checked, require_probability};
use crate::{Result, require};

/// The middle value, or the mean of the middle two.
///
/// ```
/// assert_eq!(fitcheck_core::stats::median([4.0, 1.0, 9.0, 2.0])?, 3.0);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn median(sample: impl Sample) -> Result<f64> {
    quantile(sample, 0.5)
}

/// The quantile at probability `p` by the default rule of R and NumPy: type 7 of [`quantiles`].
///
/// ```
/// assert_eq!(fitcheck_core::stats::quantile([4.0, 1.0, 9.0, 2.0], 0.25)?, 1.75);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn quantile(sample: impl Sample, p: f64) -> Result<f64> {
    require_probability(p)?;
    Ok(select(&checked(THE_SAMPLE, &sample, 1)?, p, 7))
}

/// The quantiles at `probabilities` by one of the nine rules that R numbers as `type`.
///
/// ```text
/// 1  the inverse of the ECDF       4  rank np               7  rank (n - 1)p + 1
/// 2  the same, averaged at jumps   5  rank np + 1/2         8  rank (n + 1/3)p + 1/3
/// 3  rank np, rounded to even      6  rank (n + 1)p         9  rank (n + 1/4)p + 3/8
/// ```
///
/// Types 4 to 9 interpolate between neighbouring ranks.
/// Reference: Hyndman and Fan (1996), *The American Statistician* 50(4), 361-365.
///
/// ```
/// let quartiles = fitcheck_core::stats::quantiles([4.0, 1.0, 9.0, 2.0], [0.25, 0.75], 6)?;
/// assert_eq!(quartiles, [1.25, 7.75]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn quantiles(sample: impl Sample, probabilities: impl Sample, rule: u8) -> Result<Vec<f64>> {
    require::setting("the quantile type", rule, (1..=9).contains(&rule), "a type from 1 to 9")?;
    let probabilities = probabilities.to_values();
    probabilities.iter().try_for_each(|&p| require_probability(p))?;
    let values = checked(THE_SAMPLE, &sample, 1)?;
    // A sort costs as much as about ten selections.
    if values.len() >= LONG && probabilities.len() < 10 {
        return Ok(probabilities.iter().map(|&p| select(&values, p, rule)).collect());
    }
    let sorted = sorted(values);
    Ok(probabilities.iter().map(|&p| quantile_of_sorted(&sorted, p, rule)).collect())
}

/// The quantile of values that are in order and not empty.
pub(in crate::stats) fn quantile_of_sorted(sorted: &[f64], p: f64, rule: u8) -> f64 {
    let (index, share) = locate(sorted.len(), p, rule);
    between(sorted[index], sorted[(index + 1).min(sorted.len() - 1)], share)
}

/// One quantile, in linear time.
pub(in crate::stats) fn select(values: &[f64], p: f64, rule: u8) -> f64 {
    let (index, share) = locate(values.len(), p, rule);
    let (low, high) = neighbours(values, values.len(), index);
    between(low, high, share)
}

/// The index of the value at or below the quantile, and the share of the way to the next.
fn locate(n: usize, p: f64, rule: u8) -> (usize, f64) {
    let n = n as f64;
    let rank = match rule {
        1 | 2 | 4 => n * p,
        3 | 5 => n * p + 0.5,
        6 => (n + 1.0) * p,
        7 => (n - 1.0) * p + 1.0,
        8 => (n + 1.0 / 3.0) * p + 1.0 / 3.0,
        _ => (n + 0.25) * p + 0.375,
    };
    // 100 × 0.07 is a whole rank, although rounding makes it a little more.
    let whole = (rank - rank.round()).abs() <= 2.0 * f64::EPSILON * rank;
    let rank = match (rule, whole) {
        (1 | 2, false) => rank.ceil(),
        (2, true) => rank.round() + 0.5,
        (3, false) => rank.floor(),
        (3, true) => (rank.round() - 0.5).round_ties_even(),
        (_, true) => rank.round(),
        (_, false) => rank,
    };
    let rank = rank.clamp(1.0, n);
    (rank as usize - 1, rank.fract())
}

/// Interpolates without overflow, exactly at ties, and never falling as `share` rises.
pub(crate) fn between(low: f64, high: f64, share: f64) -> f64 {
    match (high - low).is_finite() {
        true => (low + share * (high - low)).min(high),
        false => (1.0 - share) * low + share * high,
    }
}
