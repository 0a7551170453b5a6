//! The value that stands in for a missing one.

use serde::{Deserialize, Serialize};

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
    /// Both vectors are used as scratch space. A whole weight counts like that many copies.
    pub fn value(self, values: &mut Vec<f64>, weights: Option<&mut Vec<f64>>) -> Option<f64> {
        let Some(weights) = weights else {
            values.retain(|value| !value.is_nan());
            return match self {
                Self::Mean => mean(values.iter().map(|&value| (value, 1.0))),
                Self::Median => median(values),
            };
        };
        let pairs = values.iter().copied().zip(weights.iter().copied());
        let present = pairs.filter(|&(value, weight)| !value.is_nan() && weight > 0.0);
        match self {
            Self::Mean => mean(present),
            Self::Median => weighted_median(present.collect()),
        }
    }
}

fn mean(mut pairs: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let (origin, first_weight) = pairs.next()?;
    let add = |(sum, total), (value, weight): (f64, f64)| {
        (sum + weight * (value - origin), total + weight)
    };
    let (sum, total) = pairs.fold((0.0, first_weight), add);
    Some(origin + sum / total)
}

fn median(values: &mut [f64]) -> Option<f64> {
    let count = values.len();
    let (_, &mut lower, above) =
        values.select_nth_unstable_by(count.checked_sub(1)? / 2, f64::total_cmp);
    let upper = if count % 2 == 1 { lower } else { above.iter().copied().reduce(f64::min)? };
    Some(lower.midpoint(upper))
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
