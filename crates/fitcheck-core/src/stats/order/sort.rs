//! A stable, parallel radix sort on 64-bit keys.
//!
//! One pass deals the items into buckets that fit the cache. Two passes over the leading bits
//! then all but sort each bucket, and the few runs still out of order are sorted again.

use std::ops::Range;

use rayon::prelude::*;

use crate::kernels::{blocks, large_zeros};
use crate::stats::sample::Sample;

/// Comparison sorting is faster below this length.
const SHORT: usize = 96;
/// Dealing into buckets pays from this length.
const LONG: usize = 1 << 16;
const BUCKET_LENGTH: usize = 1 << 13;
const MOST_BUCKETS: usize = 512;
const MOST_DIGIT_BITS: u32 = 11;

/// An integer that sorts as `value` does. Both zeros have one key; NaN sorts to an end.
#[inline]
pub fn sort_key(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

/// The values in ascending order. Unlike the statistics, this accepts NaN, which goes to an end.
///
/// ```
/// assert_eq!(fitcheck_core::stats::sorted([2.0, -1.0, 0.5]), [-1.0, 0.5, 2.0]);
/// ```
pub fn sorted(sample: impl Sample) -> Vec<f64> {
    sorted_values(&sample.to_values())
}

// Not generic, so that the sort is compiled once, here.
fn sorted_values(values: &[f64]) -> Vec<f64> {
    let mut output = large_zeros(values.len());
    sort_into(values, &mut output, |&value| sort_key(value));
    output
}

/// The `items` in ascending order of `key`; equal keys keep their order.
///
/// ```
/// use fitcheck_core::stats::{sort_key, sorted_by_key};
///
/// let pairs = sorted_by_key(&[(0.7, 0), (0.1, 1), (0.7, 2)], |pair| sort_key(pair.0));
/// assert_eq!(pairs, [(0.1, 1), (0.7, 0), (0.7, 2)]);
/// ```
pub fn sorted_by_key<T>(items: &[T], key: impl Fn(&T) -> u64 + Sync) -> Vec<T>
where
    T: Copy + Default + Send + Sync,
{
    let mut output = large_zeros(items.len());
    sort_into(items, &mut output, key);
    output
}

fn sort_into<T: Copy + Send + Sync>(items: &[T], output: &mut [T], key: impl Fn(&T) -> u64 + Sync) {
    if items.len() < LONG {
        output.copy_from_slice(items);
        return sort_in_cache(output, &mut Vec::new(), &key);
    }
    let ranges = Buckets::new(items, &key, MOST_BUCKETS);
    let buckets =
        deal(items.len(), |i| items[i], |i| ranges.of(key(&items[i])), ranges.count, output);
    buckets
        .into_par_iter()
        .for_each_init(Vec::new, |scratch, bucket| sort_in_cache(bucket, scratch, &key));
}

/// A rising map from keys to buckets of about equal size, learned from a subsample.
pub(super) struct Buckets {
    pub(super) count: usize,
    low: u64,
    shift: u32,
    of_cell: Vec<u16>,
}

impl Buckets {
    pub(super) fn new<T>(items: &[T], key: &impl Fn(&T) -> u64, most: usize) -> Self {
        const PROBES: usize = 8;
        if items.len() < LONG {
            return Self { count: 1, low: 0, shift: 0, of_cell: vec![0] };
        }
        let count = (items.len() / BUCKET_LENGTH).min(most);
        let stride = (items.len() / (count * PROBES)) | 1;
        let mut probes: Vec<u64> = items.iter().step_by(stride).map(key).collect();
        probes.sort_unstable();
        let edges: Vec<u64> = (1..count).map(|edge| probes[edge * probes.len() / count]).collect();
        let (low, span) = (edges[0], edges[count - 2] - edges[0]);
        let shift = bit_length(span).saturating_sub(count.ilog2() + 10);
        let mut of_cell = Vec::new();
        for (bucket, edge) in edges.iter().enumerate() {
            of_cell.resize(((edge - low) >> shift) as usize + 1, bucket as u16);
        }
        of_cell.push(edges.len() as u16);
        Self { count, low, shift, of_cell }
    }

    #[inline]
    pub(super) fn of(&self, key: u64) -> usize {
        let cell = key.saturating_sub(self.low) >> self.shift;
        self.of_cell[cell.min(self.of_cell.len() as u64 - 1) as usize].into()
    }
}

/// Writes the `item` at each index below `length` to `output`, grouped by its `bucket` out of
/// `count`, and returns the buckets.
pub(super) fn deal<T: Send>(
    length: usize,
    item: impl Fn(usize) -> T + Sync,
    bucket: impl Fn(usize) -> usize + Sync,
    count: usize,
    output: &mut [T],
) -> Vec<&mut [T]> {
    let parts: Vec<_> =
        blocks(0..length, length.div_ceil(2 * rayon::current_num_threads()).max(LONG / 2))
            .collect();
    let tally = |part: &Range<usize>| {
        let mut counts = vec![0; count];
        part.clone().for_each(|index| counts[bucket(index)] += 1);
        counts
    };
    let counts: Vec<Vec<usize>> = parts.par_iter().map(tally).collect();

    // Each part gets its own stretch of every bucket.
    let mut slots: Vec<Vec<_>> = counts.iter().map(|_| Vec::new()).collect();
    let mut rest = &mut *output;
    for bucket in 0..count {
        for (slots, counts) in slots.iter_mut().zip(&counts) {
            slots.extend(rest.split_off_mut(..counts[bucket]).map(<[T]>::iter_mut));
        }
    }
    parts.into_par_iter().zip(slots).for_each(|(part, mut slots)| {
        for index in part {
            if let Some(slot) = slots[bucket(index)].next() {
                *slot = item(index);
            }
        }
    });
    let mut rest = output;
    let lengths =
        (0..count).map(|bucket| counts.iter().map(|counts| counts[bucket]).sum::<usize>());
    lengths.filter_map(|length| rest.split_off_mut(..length)).collect()
}

/// Each level of recursion settles at least ten bits of the keys, which bounds the depth.
fn sort_in_cache<T: Copy>(items: &mut [T], scratch: &mut Vec<T>, key: &impl Fn(&T) -> u64) {
    let n = items.len();
    if n < SHORT {
        return items.sort_by_key(key);
    }
    let (low, high) =
        items.iter().map(key).fold((u64::MAX, 0), |(low, high), k| (low.min(k), high.max(k)));
    if low == high {
        return;
    }
    let bits = (n.ilog2() / 2 + 4).min(MOST_DIGIT_BITS);
    let shift = bit_length(high - low).saturating_sub(2 * bits);
    let prefix = |item: &T| ((key(item) - low) >> shift) as usize;
    let mask = (1 << bits) - 1;

    let mut counts = vec![0; 2 << bits];
    let (minor, major) = counts.split_at_mut(1 << bits);
    for prefix in items.iter().map(prefix) {
        minor[prefix & mask] += 1;
        major[prefix >> bits] += 1;
    }
    scratch.resize(scratch.len().max(n), items[0]);
    scatter(items, &mut scratch[..n], minor, |item| prefix(item) & mask);
    scatter(&scratch[..n], items, major, |item| prefix(item) >> bits);

    let mut done = 0;
    while let Some(offset) = items[done..].windows(2).position(|pair| key(&pair[0]) > key(&pair[1]))
    {
        let (before, after) = items.split_at(done + offset);
        let in_run = |item: &&T| prefix(item) == prefix(&after[0]);
        let start = before.len() - before.iter().rev().take_while(in_run).count();
        done = before.len() + after.iter().take_while(in_run).count();
        sort_in_cache(&mut items[start..done], scratch, key);
    }
}

/// One pass of a counting sort, given how many items have each digit.
fn scatter<T: Copy>(from: &[T], to: &mut [T], counts: &mut [usize], digit: impl Fn(&T) -> usize) {
    let mut start = 0;
    for count in counts.iter_mut() {
        start += std::mem::replace(count, start);
    }
    for item in from {
        let next = &mut counts[digit(item)];
        to[*next] = *item;
        *next += 1;
    }
}

pub(super) fn bit_length(value: u64) -> u32 {
    u64::BITS - value.leading_zeros()
}
