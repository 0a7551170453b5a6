//! How often one group's values exceed another's, counted without sorting either.

use rayon::prelude::*;

use super::buckets::{Buckets, Ranges, bit_length};
use super::sort_key;
use crate::bulk::{positions, scatter};
use crate::kernels::vectorized;

/// How many keys are compared at once. A cell with more is sorted and searched.
const WINDOW: usize = 4;

/// Each range of values has two buckets.
const MOST_RANGES: usize = 512;

/// The chance that a value whose code is `group` exceeds one whose code is not, a tie counting
/// one half. `None` unless there are values of both sorts.
///
/// This is the Mann-Whitney U over the number of pairs, and the area under the ROC curve.
/// Reference: Mann and Whitney (1947), *Annals of Mathematical Statistics* 18(1), 50-60.
///
/// ```
/// let chance = fitcheck_core::stats::exceedance(&[0.4, 0.7, 0.7, 0.1], &[1, 0, 1, 0], 1);
/// assert_eq!(chance, Some(0.625));
/// ```
pub fn exceedance(values: &[f64], codes: &[u32], group: u32) -> Option<f64> {
    let length = values.len().min(codes.len());
    let (values, codes) = (&values[..length], &codes[..length]);
    let key = |&value: &f64| sort_key(value);
    let ranges = Ranges::new(values, &key, MOST_RANGES);
    let buckets = Buckets::deal(
        values,
        2 * ranges.count,
        #[inline(always)]
        |start, buckets| {
            ranges.classify(&values[start..], key, buckets);
            for (bucket, &code) in buckets.iter_mut().zip(&codes[start..]) {
                *bucket = 2 * *bucket + u32::from(code == group);
            }
        },
        key,
    );
    let within = |(table, sides): &mut (Table, [Vec<u64>; 2]), range: usize| {
        for (side, bucket) in sides.iter_mut().zip(2 * range..) {
            side.resize(buckets.len(bucket), 0);
            buckets.copy(bucket, side);
        }
        (table.half_wins(&sides[0], &sides[1]), sides[0].len() as u64, sides[1].len() as u64)
    };
    let counts: Vec<_> =
        (0..ranges.count).into_par_iter().map_init(Default::default, within).collect();
    let (mut halves, mut others, mut members) = (0, 0, 0);
    for (own_halves, own_others, own_members) in counts {
        halves += own_halves + 2 * others * own_members;
        others += own_others;
        members += own_members;
    }
    (others > 0 && members > 0).then(|| halves as f64 / 2.0 / (others as f64 * members as f64))
}

/// Keys grouped into cells so narrow that most hold one at the most.
#[derive(Default)]
struct Table {
    keys: Vec<u64>,
    starts: Vec<u32>,
    /// The cell of each key in the list at hand.
    cells: Vec<u32>,
}

impl Table {
    /// Over all pairs of one of the `members` and one of the `others`: 2 if the member is the
    /// greater, and 1 if they are equal.
    fn half_wins(&mut self, others: &[u64], members: &[u64]) -> u64 {
        if others.is_empty() || members.is_empty() {
            return 0;
        }
        vectorized(
            #[inline(always)]
            || {
                let (low, high) = others
                    .iter()
                    .fold((u64::MAX, 0), |(low, high), &key| (low.min(key), high.max(key)));
                let shift = bit_length(high - low).saturating_sub(others.len().ilog2().min(30) + 2);
                let cell = move |key: u64| ((key.max(low).min(high) - low) >> shift) as u32;
                self.find_cells(others, cell);
                self.fill(others, cell(high) as usize + 1);
                self.find_cells(members, cell);
                let (keys, starts) = (&self.keys[..], &self.starts[..]);
                let mut halves = 0;
                for (&key, &cell) in members.iter().zip(&self.cells) {
                    let (start, end) =
                        (starts[cell as usize] as usize, starts[cell as usize + 1] as usize);
                    halves += 2 * start
                        + if end - start <= WINDOW {
                            // Keys beyond the cell are greater, and so add nothing.
                            let window = keys[start..][..WINDOW].iter();
                            window
                                .map(|&other| usize::from(other < key) + usize::from(other <= key))
                                .sum()
                        } else {
                            let crowd = &keys[start..end];
                            crowd.partition_point(|&other| other < key)
                                + crowd.partition_point(|&other| other <= key)
                        };
                }
                halves as u64
            },
        )
    }

    #[inline(always)]
    fn find_cells(&mut self, keys: &[u64], cell: impl Fn(u64) -> u32) {
        self.cells.resize(keys.len(), 0);
        self.cells.iter_mut().zip(keys).for_each(|(own, &key)| *own = cell(key));
    }

    /// A counting sort of `keys` by their `cells`, of which there are `count`.
    #[inline(always)]
    fn fill(&mut self, keys: &[u64], count: usize) {
        self.starts.clear();
        self.starts.resize(count + 2, 0);
        self.keys.resize(keys.len() + WINDOW, 0);
        self.keys[keys.len()..].fill(u64::MAX);
        let counts = &mut self.starts[1..];
        self.cells.iter().for_each(|&cell| counts[cell as usize] += 1);
        let crowded: Vec<usize> = positions(counts, |&count| count as usize > WINDOW);
        scatter(keys.iter().copied(), &mut self.cells, &mut self.keys, counts);
        for cell in crowded {
            self.keys[self.starts[cell] as usize..self.starts[cell + 1] as usize].sort_unstable();
        }
    }
}
