//! The mean and spread of a sample, accurate at any offset and scale.

use super::sample::{Sample, THE_SAMPLE};
use crate::bulk::{TASK, sums};
use crate::{Error, ErrorKind, Result, require};

/// How many values give the first guess at the mean.
const PROBES: usize = 32;

/// The arithmetic mean.
///
/// ```
/// assert_eq!(fitcheck_core::stats::mean([1e308, 1e308, -0.5e308])?, 0.5e308);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn mean(sample: impl Sample) -> Result<f64> {
    Ok(Spread::checked(THE_SAMPLE, &sample.to_values(), 1)?.mean())
}

/// The standard deviation, √(Σ(x - mean)² / (n - 1)), by the corrected two-pass algorithm.
///
/// Reference: Chan, Golub and LeVeque (1983), *The American Statistician* 37(3), 242-247.
///
/// ```
/// assert_eq!(fitcheck_core::stats::std_dev([1e15 + 1.0, 1e15 + 3.0, 1e15 + 2.0])?, 1.0);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn std_dev(sample: impl Sample) -> Result<f64> {
    Ok(Spread::checked(THE_SAMPLE, &sample.to_values(), 2)?.sd())
}

/// A sample's centre and spread, held in a unit in which squares neither overflow nor vanish.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spread {
    /// 1 for ordinary values, and otherwise a power of two near the largest magnitude.
    pub(super) unit: f64,
    /// The sum of the squared [`deviation`](Self::deviation)s; exactly 0 for a constant sample.
    pub(super) squares: f64,
    count: f64,
    per_unit: f64,
    origin: f64,
    /// What rounding left out of `origin`.
    shift: f64,
}

impl Spread {
    /// The spread of finite values, of which there is at least one.
    pub(super) fn of(values: &[f64]) -> Self {
        Self::ordinary(values).unwrap_or_else(|| Self::rescaled(values))
    }

    /// The spread of `what`, if its values are finite and there are at least `least` of them.
    fn checked(what: &str, values: &[f64], least: usize) -> Result<Self> {
        require::at_least(what, values.len(), least)?;
        match Self::ordinary(values) {
            Some(spread) => Ok(spread),
            None => require::finite(what, values).map(|()| Self::rescaled(values)),
        }
    }

    /// The spread, if the values are finite and need no other unit.
    fn ordinary(values: &[f64]) -> Option<Self> {
        Some(Self::in_unit(values, 1.0)).filter(|spread| (1e-60..1e60).contains(&spread.squares))
    }

    fn rescaled(values: &[f64]) -> Self {
        // Only the exponent matters, and the high bits compare faster than the numbers.
        let largest = values.iter().map(|value| (value.abs().to_bits() >> 52) as i16).max();
        // Within this range the reciprocal is exact.
        Self::in_unit(values, f64::from_bits((largest.unwrap_or(0).clamp(2, 2044) as u64) << 52))
    }

    fn in_unit(values: &[f64], unit: f64) -> Self {
        let (count, per_unit) = (values.len() as f64, 1.0 / unit);
        let about = |origin: f64| {
            let [total, squares] = sums(values, |value| {
                let deviation = value * per_unit - origin;
                [deviation, deviation * deviation]
            });
            let shift = total / count;
            let squares = (squares - total * shift).max(0.0);
            Self { unit, squares, count, per_unit, origin, shift }
        };
        let guess = about(guess_centre(values, per_unit));
        // In a long list, a guess within a standard deviation spares the second pass, and costs
        // the squares at most one bit.
        match values.len() > TASK && count * guess.shift.powi(2) <= guess.squares {
            true => guess,
            false => about(guess.origin + guess.shift),
        }
    }

    /// The same, but an error if the values of `what` are all equal.
    pub(super) fn of_varying(what: &str, values: &[f64]) -> Result<Self> {
        Some(Self::of(values)).filter(|spread| spread.squares > 0.0).ok_or_else(|| {
            let problem = format!("every value of {what} is {}", values[0]);
            Error::new(ErrorKind::Degenerate, problem, "give values that vary")
        })
    }

    /// `value` less the mean, in [`unit`](Self::unit)s.
    #[inline]
    pub(super) fn deviation(&self, value: f64) -> f64 {
        (value * self.per_unit - self.origin) - self.shift
    }

    pub(super) fn mean(&self) -> f64 {
        (self.origin + self.shift) * self.unit
    }

    /// The standard deviation in [`unit`](Self::unit)s.
    pub(super) fn scaled_sd(&self) -> f64 {
        (self.squares / (self.count - 1.0)).sqrt()
    }

    pub(super) fn sd(&self) -> f64 {
        self.scaled_sd() * self.unit
    }
}

/// About the mean of `values` times `factor`, from a few of them. It has few digits, so that
/// taking it from whole numbers rounds nothing, and is 0 where the mean is small beside the spread.
fn guess_centre(values: &[f64], factor: f64) -> f64 {
    let probes = values.iter().step_by(values.len().div_ceil(PROBES)).map(|value| value * factor);
    let (first, count) = (values[0] * factor, probes.len() as f64);
    let mean = first + probes.clone().map(|probe| probe - first).sum::<f64>() / count;
    let spread = probes.map(|probe| (probe - mean).abs()).sum::<f64>() / count;
    let step = f64::from_bits((spread / 8.0).to_bits() >> 52 << 52);
    match mean.abs() < spread {
        true => 0.0,
        false if step > 0.0 => (mean / step).round() * step,
        false => mean,
    }
}
