//! Distances between a sample's distribution function and another.

use rayon::prelude::*;

use crate::bulk::sums;
use crate::kernels::{ln, vectorized};
use crate::stats::distribution::Tails;

const BLOCK: usize = 1 << 12;

/// The two distances, which share their costly part: the tails at every value.
#[derive(Clone, Copy, Default)]
pub(super) struct Distances {
    /// Kolmogorov's D.
    pub(super) largest: f64,
    /// Anderson and Darling's A².
    pub(super) weighted: f64,
}

impl Distances {
    /// The distances of `sorted` values from the distribution with these `tails`.
    pub(super) fn new(sorted: &[f64], tails: impl Fn(f64) -> Tails + Sync) -> Self {
        let n = sorted.len() as f64;
        let join = |a: Self, b: Self| Self {
            largest: a.largest.max(b.largest),
            weighted: a.weighted + b.weighted,
        };
        let block = |(block, values): (usize, &[f64])| {
            let (mut terms, first) = (vec![0.0; values.len()], (block * BLOCK) as f64 + 0.5);
            let widest = vectorized(
                #[inline(always)]
                || {
                    // Gaps are never negative, so their bits have the same order, and compare faster.
                    let mut widest = 0;
                    for (index, (term, &value)) in terms.iter_mut().zip(values).enumerate() {
                        let (Tails { lower, upper }, middle) =
                            (tails(value), (first + f64::from(index as i32)) / n);
                        // A tail that underflows gives a huge distance, not an infinite one.
                        let (log_lower, log_upper) =
                            (ln(lower.max(f64::MIN_POSITIVE)), ln(upper.max(f64::MIN_POSITIVE)));
                        *term = -1.0 - 2.0 * (middle * log_lower + (1.0 - middle) * log_upper);
                        widest = widest.max((lower - middle).abs().to_bits());
                    }
                    widest
                },
            );
            Self {
                largest: f64::from_bits(widest) + 0.5 / n,
                weighted: sums(&terms, |term| [term])[0],
            }
        };
        let blocks: Vec<_> = sorted.par_chunks(BLOCK).enumerate().map(block).collect();
        blocks.into_iter().fold(Self::default(), join)
    }
}
