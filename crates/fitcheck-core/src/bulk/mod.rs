//! Passes over long lists, on every thread and with the processor's widest vectors.

mod transpose;

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

pub use self::transpose::transpose;
use crate::kernels::vectorized;
pub use crate::kernels::{filled, large_zeros, prefetch_all, room};

/// How many items are worth a task of their own, when each costs next to nothing.
pub const TASK: usize = 1 << 15;

/// What a quick `function` gives for each of `items`.
///
/// ```
/// assert_eq!(fitcheck_core::bulk::mapped(&[1, 2], |item| item * 10), [10, 20]);
/// ```
pub fn mapped<S: Sync, T: Copy + Default + Send>(
    items: &[S],
    function: impl Fn(&S) -> T + Copy + Sync,
) -> Vec<T> {
    filled(items.len(), TASK, |start, part| {
        vectorized(
            #[inline(always)]
            || map_into(part, &items[start..], function),
        );
    })
}

/// As an argument, `function` cannot be among the `results`, so its captures stay in registers.
#[inline(always)]
fn map_into<S, T>(results: &mut [T], items: &[S], function: impl Fn(&S) -> T) {
    for (result, item) in results.iter_mut().zip(items) {
        *result = function(item);
    }
}

/// [`filled`] with numbers, and whether all are finite. Looking while each part is in the cache
/// saves a pass over the memory.
pub(crate) fn filled_finite(
    count: usize,
    part: usize,
    fill: impl Fn(usize, &mut [f64]) + Sync,
) -> (Vec<f64>, bool) {
    let is_finite = AtomicBool::new(true);
    let numbers = filled(count, part, |start, part| {
        fill(start, part);
        if find(part, |value| !value.is_finite()).is_some() {
            is_finite.store(false, Ordering::Relaxed);
        }
    });
    (numbers, is_finite.into_inner())
}

/// The position of the first of `items` that passes a quick `test`, which is expected to be rare.
///
/// ```
/// assert_eq!(fitcheck_core::bulk::find(&[1, 4, 6], |item| item % 2 == 0), Some(1));
/// ```
pub fn find<T: Sync>(items: &[T], test: impl Fn(&T) -> bool + Sync) -> Option<usize> {
    let holds_one = |part: &[T]| {
        vectorized(
            #[inline(always)]
            || part.iter().fold(false, |any, item| any | test(item)),
        )
    };
    let start = match items.len() <= 4 * TASK {
        true => holds_one(items).then_some(0)?,
        false => TASK * items.par_chunks(TASK).position_first(holds_one)?,
    };
    items[start..].iter().position(&test).map(|offset| start + offset)
}

/// The positions of the `items` that pass a quick `test`, in order.
///
/// ```
/// assert_eq!(fitcheck_core::bulk::positions::<_, u32>(&[1, 4, 6], |item| item % 2 == 0), [1, 2]);
/// ```
pub fn positions<T, P: TryFrom<usize>>(items: &[T], test: impl Fn(&T) -> bool) -> Vec<P> {
    let mut found = Vec::new();
    vectorized(
        #[inline(always)]
        || each_position(items, test, |position| found.extend(P::try_from(position).ok())),
    );
    found
}

/// Testing 64 items at once leaves one unpredictable branch for them all.
#[inline(always)]
pub(crate) fn each_position<T>(
    items: &[T],
    test: impl Fn(&T) -> bool,
    mut visit: impl FnMut(usize),
) {
    let (groups, rest) = items.as_chunks::<64>();
    for (index, group) in groups.iter().enumerate() {
        let mut passed = 0u64;
        for (bit, item) in group.iter().enumerate() {
            passed |= u64::from(test(item)) << bit;
        }
        while passed != 0 {
            visit(64 * index + passed.trailing_zeros() as usize);
            passed &= passed - 1;
        }
    }
    (items.len() - rest.len()..items.len()).filter(|&at| test(&items[at])).for_each(visit);
}

/// One pass of a counting sort of `items` by their `digits`, which it uses up. It turns the `counts`
/// of the digits into the positions at which they end.
#[inline(always)]
pub(crate) fn scatter<T>(
    items: impl Iterator<Item = T>,
    digits: &mut [u32],
    to: &mut [T],
    counts: &mut [u32],
) {
    let mut start = 0;
    for count in counts.iter_mut() {
        start += std::mem::replace(count, start);
    }
    // In one loop, each count would wait to learn where the last item went.
    for digit in digits.iter_mut() {
        let next = &mut counts[*digit as usize];
        (*digit, *next) = (*next, *next + 1);
    }
    items.zip(digits).for_each(|(item, place)| to[*place as usize] = item);
}

/// The sums of `terms` over `values`.
pub(crate) fn sums<const K: usize>(
    values: &[f64],
    terms: impl Fn(f64) -> [f64; K] + Copy + Sync,
) -> [f64; K] {
    pair_sums(
        values,
        values,
        #[inline(always)]
        move |value, _| terms(value),
    )
}

/// The sums of `terms` over the pairs of `x` and `y`, which have the same length.
///
/// The order of the additions depends on that length alone.
pub(crate) fn pair_sums<const K: usize>(
    x: &[f64],
    y: &[f64],
    terms: impl Fn(f64, f64) -> [f64; K] + Copy + Sync,
) -> [f64; K] {
    let part = |(x, y): (&[f64], &[f64])| {
        vectorized(
            #[inline(always)]
            || sums_in_lanes(x, y, terms),
        )
    };
    if x.len() <= TASK {
        return part((x, y));
    }
    let parts: Vec<_> = x.par_chunks(TASK).zip(y.par_chunks(TASK)).map(part).collect();
    parts.into_iter().fold([0.0; K], add)
}

#[inline(always)]
fn sums_in_lanes<const K: usize>(
    x: &[f64],
    y: &[f64],
    terms: impl Fn(f64, f64) -> [f64; K],
) -> [f64; K] {
    // So many lanes make a loop that vectorises, and keep each one's rounding small.
    const LANES: usize = 128;
    // The processor's own guess stops at the end of each page.
    const AHEAD: usize = 512;
    let mut lanes = [[0.0; LANES]; K];
    for start in (0..x.len().min(y.len())).step_by(LANES) {
        for values in [x, y].into_iter().take(1 + usize::from(x.as_ptr() != y.as_ptr())) {
            values.get(start + AHEAD..start + AHEAD + LANES).into_iter().for_each(prefetch_all);
        }
        for (lane, (&x, &y)) in (0..LANES).zip(x[start..].iter().zip(&y[start..])) {
            let terms = terms(x, y);
            for k in 0..K {
                lanes[k][lane] += terms[k];
            }
        }
    }
    let mut width = x.len().min(LANES).next_power_of_two();
    while width > 1 {
        width /= 2;
        for lanes in &mut lanes {
            let (kept, folded) = lanes.split_at_mut(width);
            kept.iter_mut().zip(folded).for_each(|(kept, folded)| *kept += *folded);
        }
    }
    lanes.map(|lanes| lanes[0])
}

fn add<const K: usize>(a: [f64; K], b: [f64; K]) -> [f64; K] {
    std::array::from_fn(|k| a[k] + b[k])
}
