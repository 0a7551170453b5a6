//! Dealing a long list into buckets that fit the cache, by ranges of its keys.

use std::sync::OnceLock;

use crate::bulk::scatter;
use crate::kernels::{filled, prefetch_all, vectorized};

/// Dealing into buckets pays from this length.
pub(super) const LONG: usize = 1 << 16;
const BUCKET_LENGTH: usize = 1 << 12;
/// The bytes that are dealt at a time, which stay in a core's cache.
const HAND_BYTES: usize = 1 << 18;

/// A rising map from keys to ranges of about equal size, learned from a subsample.
pub(super) struct Ranges {
    pub(super) count: usize,
    low: u64,
    shift: u32,
    of_cell: Vec<u16>,
}

impl Ranges {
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

    /// Writes the range of each of `items`.
    #[inline(always)]
    pub(super) fn classify<T>(&self, items: &[T], key: impl Fn(&T) -> u64, ranges: &mut [u32]) {
        let (low, shift, of_cell) = (self.low, self.shift, &self.of_cell[..]);
        // Finding the cells vectorises, and looking them up does not.
        for (range, item) in ranges.iter_mut().zip(items) {
            *range = (key(item).saturating_sub(low) >> shift).min(of_cell.len() as u64 - 1) as u32;
        }
        ranges.iter_mut().for_each(|range| *range = of_cell[*range as usize].into());
    }
}

/// A list in hands, each of which is in order of bucket.
///
/// Dealing straight into whole buckets would write to hundreds of places in memory at once.
pub(super) struct Buckets<T> {
    items: Vec<T>,
    /// For each hand, the position among its items at which each bucket ends.
    ends: Vec<Vec<u32>>,
}

impl<T: Copy + Default + Send + Sync> Buckets<T> {
    const HAND: usize = HAND_BYTES.div_ceil(if size_of::<T>() == 0 { 1 } else { size_of::<T>() });

    /// Deals what `convert` makes of `source` into `count` buckets, keeping their order.
    /// `classify` writes the bucket of each item from a position on.
    pub(super) fn deal<S: Sync>(
        source: &[S],
        count: usize,
        classify: impl Fn(usize, &mut [u32]) + Sync,
        convert: impl Fn(&S) -> T + Sync,
    ) -> Self {
        let ends = vec![OnceLock::new(); source.len().div_ceil(Self::HAND)];
        let items = filled(source.len(), Self::HAND, |start, hand: &mut [T]| {
            let (mut buckets, mut places) = (vec![0; hand.len()], vec![0; count]);
            vectorized(
                #[inline(always)]
                || {
                    let (buckets, places) = (&mut buckets[..], &mut places[..]);
                    classify(start, buckets);
                    buckets.iter().for_each(|&bucket| places[bucket as usize] += 1);
                    scatter(source[start..].iter().map(&convert), buckets, hand, places);
                },
            );
            ends[start / Self::HAND].get_or_init(|| places);
        });
        Self { items, ends: ends.into_iter().filter_map(OnceLock::into_inner).collect() }
    }

    /// The items of a `bucket`, hand by hand.
    pub(super) fn pieces(&self, bucket: usize) -> impl Iterator<Item = &[T]> + Clone {
        self.items.chunks(Self::HAND).zip(&self.ends).map(move |(hand, ends)| {
            &hand[*ends.get(bucket.wrapping_sub(1)).unwrap_or(&0) as usize..ends[bucket] as usize]
        })
    }

    pub(super) fn len(&self, bucket: usize) -> usize {
        self.pieces(bucket).map(<[T]>::len).sum()
    }

    /// Copies a `bucket` to a slice of its length.
    pub(super) fn copy(&self, bucket: usize, mut to: &mut [T]) {
        let mut ahead = self.pieces(bucket).skip(2);
        for piece in self.pieces(bucket) {
            ahead.next().into_iter().for_each(prefetch_all);
            let (own, rest) = to.split_at_mut(piece.len());
            own.copy_from_slice(piece);
            to = rest;
        }
    }
}

pub(super) fn bit_length(value: u64) -> u32 {
    u64::BITS - value.leading_zeros()
}
