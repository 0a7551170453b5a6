//! The value that stands in for a missing one.

use serde::{Deserialize, Serialize};

use crate::bulk::{pair_sums, sums};
use crate::stats::neighbours;

/// How to fill in a missing number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Impute {
    /// The mean of the values present.
    Mean,
    /// Their median.
    Median,
}

impl Impute {
    /// The mean or median of the `values` that are not NaN, or `None` if none has any weight.
    ///
    /// A whole weight counts like that many copies.
    pub fn value(self, values: &[f64], weights: Option<&[f64]>) -> Option<f64> {
        let weight = |row: usize| weights.map_or(1.0, |weights| *weights.get(row).unwrap_or(&0.0));
        let pairs = values.iter().enumerate().map(|(row, &value)| (value, weight(row)));
        let mut present = pairs.filter(|&(value, weight)| !value.is_nan() && weight > 0.0);
        match (self, weights) {
            (Self::Mean, _) => Some(mean(values, weights, present.next()?.0)),
            (Self::Median, None) => median(values),
            (Self::Median, Some(_)) => weighted_median(present.collect()),
        }
    }
}

/// Measured from one of the values, the mean of equal values is exact.
fn mean(values: &[f64], weights: Option<&[f64]>, origin: f64) -> f64 {
    let terms = move |value: f64, weight: f64| {
        let counts = !value.is_nan() & (weight > 0.0);
        [weight * (value - origin), weight].map(|term| if counts { term } else { 0.0 })
    };
    let [sum, total] = match weights {
        Some(weights) => {
            let count = values.len().min(weights.len());
            pair_sums(&values[..count], &weights[..count], terms)
        }
        None => sums(values, move |value| terms(value, 1.0)),
    };
    origin + sum / total
}

fn median(values: &[f64]) -> Option<f64> {
    let count = sums(values, |value| [f64::from(!value.is_nan())])[0] as usize;
    let (lower, upper) = neighbours(values, count, count.checked_sub(1)? / 2);
    Some(if count % 2 == 1 { lower } else { lower.midpoint(upper) })
}

fn weighted_median(mut pairs: Vec<(f64, f64)>) -> Option<f64> {
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    // Short of a half by more than rounding, so that equal weights of 0.1 act like equal weights.
    let half = pairs.iter().map(|pair| pair.1).sum::<f64>() * (0.5 - 1e-13);
    let reach = |pairs: &mut dyn Iterator<Item = &(f64, f64)>| {
        let mut passed = 0.0;
        pairs
            .filter(|pair| {
                passed += pair.1;
                passed >= half
            })
            .map(|pair| pair.0)
            .next()
    };
    Some(reach(&mut pairs.iter())?.midpoint(reach(&mut pairs.iter().rev())?))
}
