//! Inner loops, compiled for each instruction set and chosen at run time.
//!
//! Invariant: `unsafe` appears in this module and nowhere else.

mod double;
mod double_panel;
mod exponential;
mod pages;
mod panel;
mod prefetch;
mod product;
mod reader;
mod resident;

pub(crate) use self::{
    double::Double,
    double_panel::DoublePanel,
    exponential::{ln, log_loss, normal_tail, softmax},
    panel::Panel,
    prefetch::prefetch,
    product::{Part, add_product, add_wide_product, project},
    reader::Reader,
    resident::{Resident, Supply},
};
pub use self::{
    pages::{filled, large_zeros, room},
    prefetch::prefetch_all,
};

use std::ops::Range;

/// Numbers in the widest vector register, and the multiple to which rows are padded.
pub(crate) const LANES: usize = 8;

/// Runs `work`, which must be marked `#[inline(always)]`, with the processor's widest vectors.
#[inline(always)]
pub(crate) fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// How many rows of this many `columns` are worth a task of their own.
pub(crate) fn task_rows(columns: usize) -> usize {
    ((1 << 18) / columns.max(1)).clamp(512, 16384)
}

/// The same for a task that yields a square of `columns`, which must be small beside its work.
pub(crate) fn square_task_rows(columns: usize) -> usize {
    task_rows(columns).max(2 * columns)
}

/// Computes `leaf` on parts of `range` in parallel and merges the results.
///
/// The tree depends on the sizes alone, so the bits do not depend on the thread count.
pub(crate) fn reduce<T: Send>(
    range: Range<usize>,
    leaf_size: usize,
    leaf: &(dyn Fn(Range<usize>) -> T + Sync),
    merge: &(dyn Fn(T, T) -> T + Sync),
) -> T {
    if range.len() <= leaf_size {
        return leaf(range);
    }
    let middle = range.start + range.len() / 2;
    let (left, right) = rayon::join(
        || reduce(range.start..middle, leaf_size, leaf, merge),
        || reduce(middle..range.end, leaf_size, leaf, merge),
    );
    merge(left, right)
}

/// Cuts `range` into consecutive parts of at most `size`.
pub(crate) fn blocks(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(size).map(move |start| start..range.end.min(start + size))
}

/// The dot product.
#[inline(always)]
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let half: [f64; 4] = std::array::from_fn(|lane| sums[lane] + sums[lane + 4]);
    let whole = (half[0] + half[2]) + (half[1] + half[3]);
    a_rest.iter().zip(b_rest).fold(whole, |sum, (a, b)| sum + a * b)
}

/// Adds `factor` times `source` to `target`.
#[inline(always)]
pub(crate) fn add_scaled(target: &mut [f64], factor: f64, source: &[f64]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += factor * source);
}
