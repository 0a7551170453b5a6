//! Distances between a sample's distribution function and another.

use rayon::prelude::*;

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
        let term = |(index, &value): (usize, &f64)| {
            let (Tails { lower, upper }, middle) = (tails(value), (index as f64 + 0.5) / n);
            // A tail that underflows gives a huge distance, not an infinite one.
            let [log_lower, log_upper] =
                [lower, upper].map(|tail| tail.max(f64::MIN_POSITIVE).ln());
            Self {
                largest: (lower - middle).abs() + 0.5 / n,
                weighted: -1.0 - 2.0 * (middle * log_lower + (1.0 - middle) * log_upper),
            }
        };
        let block = |(block, values): (usize, &[f64])| {
            (block * BLOCK..).zip(values).map(term).fold(Self::default(), join)
        };
        let blocks: Vec<_> = sorted.par_chunks(BLOCK).enumerate().map(block).collect();
        blocks.into_iter().fold(Self::default(), join)
    }
}
