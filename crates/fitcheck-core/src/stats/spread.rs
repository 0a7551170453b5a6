//! The mean and spread of a sample, accurate at any offset and scale.

use rayon::prelude::*;

use super::sample::{Sample, THE_SAMPLE, checked};
use crate::{Error, ErrorKind, Result};

/// Sums run over blocks of this length, which are added in order whatever the thread count.
const BLOCK: usize = 1 << 14;
const LANES: usize = 4;

/// The arithmetic mean.
///
/// ```
/// assert_eq!(fitcheck_core::stats::mean([1e308, 1e308, -0.5e308])?, 0.5e308);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn mean(sample: impl Sample) -> Result<f64> {
    Ok(Spread::of(&checked(THE_SAMPLE, &sample, 1)?).mean())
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
    Ok(Spread::of(&checked(THE_SAMPLE, &sample, 2)?).sd())
}

/// A sample's centre and spread, held in a unit in which squares neither overflow nor vanish.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spread {
    /// A power of two near the largest magnitude.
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
        // Only the exponent matters, and the high bits compare faster than the numbers.
        let exponent = |value: &f64| (value.abs().to_bits() >> 52) as i16;
        let largest = values.par_chunks(BLOCK).filter_map(|block| block.iter().map(exponent).max());
        // Within this range the reciprocal is exact.
        let unit = f64::from_bits((largest.max().unwrap_or(0).clamp(2, 2044) as u64) << 52);

        let (count, per_unit) = (values.len() as f64, 1.0 / unit);
        let first = values[0] * per_unit;
        let [total] = sums(values, |value| [value * per_unit - first]);
        let origin = first + total / count;
        let [total, squares] = sums(values, |value| {
            let deviation = value * per_unit - origin;
            [deviation, deviation * deviation]
        });
        let shift = total / count;
        Self { unit, squares: (squares - total * shift).max(0.0), count, per_unit, origin, shift }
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

/// The sums of `terms` over `values`.
pub(super) fn sums<const K: usize>(
    values: &[f64],
    terms: impl Fn(f64) -> [f64; K] + Sync,
) -> [f64; K] {
    pair_sums(values, values, |value, _| terms(value))
}

/// The sums of `terms` over the pairs of `x` and `y`, which have the same length.
pub(super) fn pair_sums<const K: usize>(
    x: &[f64],
    y: &[f64],
    terms: impl Fn(f64, f64) -> [f64; K] + Sync,
) -> [f64; K] {
    let add = |a: [f64; K], b: [f64; K]| std::array::from_fn(|k| a[k] + b[k]);
    let block = |(x, y): (&[f64], &[f64])| {
        let ((x, x_rest), (y, y_rest)) = (x.as_chunks::<LANES>(), y.as_chunks::<LANES>());
        let mut lanes = [[0.0; K]; LANES];
        for (x, y) in x.iter().zip(y) {
            lanes = std::array::from_fn(|lane| add(lanes[lane], terms(x[lane], y[lane])));
        }
        x_rest.iter().zip(y_rest).map(|(&x, &y)| terms(x, y)).chain(lanes).fold([0.0; K], add)
    };
    let blocks: Vec<_> = x.par_chunks(BLOCK).zip(y.par_chunks(BLOCK)).map(block).collect();
    blocks.into_iter().fold([0.0; K], add)
}
