//! Cutting overlapping training sets into the blocks of rows that they share.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::moments::{Moments, Order};
use super::scan::Scan;
use super::stretch::{STRETCH, Stretch};
use crate::estimator::group;
use crate::kernels::{reduce, room};
use crate::{BATCH, Rows, View};

/// Rows grouped into cells, so that each of some row sets is a union of whole cells.
pub(crate) struct Cells {
    /// The rows, cell after cell, from the smallest cell to the largest.
    pub(crate) rows: Rows,
    /// The position in `rows` at which each cell ends.
    ends: Vec<usize>,
    /// For each cell, a bit for each set that holds it.
    members: Vec<u128>,
}

/// A view's place among [`Cells`], with whichever of their moments are known.
#[derive(Clone)]
pub(crate) struct SharedRows {
    pub(crate) cells: Arc<Cells>,
    /// The bit that stands for the view's rows.
    pub(crate) set: u128,
    variances: Option<Arc<[Moments]>>,
    covariances: Option<Arc<[Moments]>>,
}

impl SharedRows {
    fn blocks(&self, order: Order) -> Option<&Arc<[Moments]>> {
        let variances = self.variances.as_ref().filter(|_| order == Order::Variances);
        variances.or(self.covariances.as_ref())
    }

    /// Of one summary for each cell, those of the view's own cells, the largest first.
    pub(crate) fn own<'s, T>(&'s self, summaries: &'s [T]) -> impl Iterator<Item = &'s T> {
        let cells = summaries.iter().zip(&self.cells.members).rev();
        cells.filter(|&(_, members)| members & self.set != 0).map(|(summary, _)| summary)
    }

    pub(super) fn has(&self, order: Order) -> bool {
        self.blocks(order).is_some()
    }

    /// The moments of the view's rows. They are merged, never subtracted, so no other row
    /// can leave a trace in them.
    pub(super) fn merged(&self, order: Order) -> Option<Moments> {
        let mut own = self.own(self.blocks(order)?);
        let mut merged = own.next()?.clone();
        own.for_each(|block| merged.absorb(block));
        Some(merged)
    }
}

impl View<'_> {
    /// Whether the rows of both are unions of the same cells.
    pub(crate) fn has_cells_of(&self, other: &Self) -> bool {
        let both = self.shared.as_ref().zip(other.shared.as_ref());
        both.is_some_and(|(ours, theirs)| Arc::ptr_eq(&ours.cells, &theirs.cells))
    }
}

impl Cells {
    /// One cell that holds all of `rows`, as set 1.
    pub(crate) fn single(rows: &Rows) -> Self {
        Self { rows: rows.clone(), ends: vec![rows.len()], members: vec![1] }
    }

    /// The rows in the order that is quickest to read.
    pub(crate) fn ascending(&self) -> Rows {
        let end = self.rows.end();
        if end == self.rows.len() {
            return Rows::all(end);
        }
        let mut is_held = vec![false; end];
        self.rows.iter().for_each(|row| is_held[row] = true);
        Rows::kept(&is_held)
    }

    /// The cells that meet `positions`: each one's index, sets, and positions among those.
    pub(crate) fn within(
        &self,
        positions: Range<usize>,
    ) -> impl Iterator<Item = (usize, u128, Range<usize>)> + Clone {
        let first = self.ends.partition_point(|&end| end <= positions.start);
        (first..self.ends.len()).map_while(move |cell| {
            let start = if cell == first { positions.start } else { self.ends[cell - 1] };
            let part = start..self.ends[cell].min(positions.end);
            (start < positions.end).then_some((cell, self.members[cell], part))
        })
    }

    /// The cells of the ascending `sets`, whose bits count from `first`. `limit` is the most there
    /// may be, beside one for the rows that no set holds.
    fn new(sets: &[Rows], first: usize, row_count: usize, limit: usize) -> Option<Self> {
        let starts = (0..row_count).into_par_iter().step_by(STRETCH);
        let cut = |start: usize| Stretch::cut(sets, start..row_count.min(start + STRETCH), limit);
        let stretches: Vec<_> = starts.map(cut).collect::<Option<_>>()?;
        let mut numbers = FxHashMap::default();
        let mut found: Vec<(u128, Vec<&[u32]>)> = Vec::new();
        for stretch in &stretches {
            for (members, rows) in stretch.cells() {
                let cell = *numbers.entry(members).or_insert_with(|| {
                    found.push((members << first, Vec::new()));
                    found.len() - 1
                });
                found[cell].1.push(rows);
            }
            if found.len() > limit + 1 {
                return None;
            }
        }
        found.retain(|&(members, _)| members != 0);
        let size =
            |(_, pieces): &(u128, Vec<&[u32]>)| pieces.iter().map(|rows| rows.len()).sum::<usize>();
        found.sort_by_cached_key(size);
        let (mut rows, mut ends) = (room(found.iter().map(size).sum()), Vec::new());
        for (_, pieces) in &found {
            pieces.iter().for_each(|piece| rows.extend_from_slice(piece));
            ends.push(rows.len());
        }
        (!ends.is_empty()).then(|| Self {
            rows: rows.into(),
            ends,
            members: found.into_iter().map(|(members, _)| members).collect(),
        })
    }

    fn moments(&self, view: &View<'_>, order: Order) -> Arc<[Moments]> {
        let square = order != Order::Variances;
        let response = view.target.and_then(|target| target.numbers().ok()).filter(|_| square);
        let scan = Scan { view, response, square };
        self.summarise(scan.task_rows(), &|rows| scan.of(rows), Moments::absorb).into()
    }

    /// A summary of each cell, merged in order from those of parts of at most `task` rows.
    pub(crate) fn summarise<T: Send>(
        &self,
        task: usize,
        of: &(dyn Fn(&Rows) -> T + Sync),
        absorb: fn(&mut T, &T),
    ) -> Vec<T> {
        let leaf = |positions| {
            self.within(positions)
                .map(|(cell, _, part)| (cell, of(&self.rows.slice(part))))
                .collect()
        };
        let merge = |mut left: Vec<(usize, T)>, right: Vec<(usize, T)>| {
            for (cell, part) in right {
                match left.last_mut() {
                    Some((last, begun)) if *last == cell => absorb(begun, &part),
                    _ => left.push((cell, part)),
                }
            }
            left
        };
        let summaries = reduce(0..self.rows.len(), task, &leaf, &merge);
        summaries.into_iter().map(|(_, summary)| summary).collect()
    }
}

/// Makes one pass over the rows of all `views`, after which [`View::moments`] needs none.
///
/// Views that cannot gain, such as those with repeated rows, are left to make their own pass.
pub fn share_moments<'v, 'a: 'v>(views: impl IntoIterator<Item = &'v mut View<'a>>, order: Order) {
    let gains = |view: &&mut View<'_>| {
        let lacks = !view.shared.as_ref().is_some_and(|shared| shared.has(order));
        lacks && view.row_count() > 0 && (order == Order::Variances || !view.is_wide())
    };
    let wanting = views.into_iter().filter(gains).filter(|view| !view.is_projected()).collect();
    for mut views in group(wanting, |a, b| a.has_source_of(b)) {
        if views.len() == 1 {
            continue;
        }
        let limit = cell_limit(views[0], order);
        let is_cut = |view: &&mut View<'_>| {
            view.shared.as_ref().is_some_and(|shared| shared.cells.ends.len() <= limit)
        };
        if !views.iter().all(is_cut) {
            let mut sets = group(views.iter_mut().map(|view| &mut **view).collect(), |a, b| {
                a.rows.is(&b.rows)
            });
            sets.chunks_mut(BATCH).for_each(|sets| cut(sets, limit));
        }
        views.retain(|view| view.shared.is_some());

        group(views, |a, b| a.has_cells_of(b)).into_par_iter().for_each(|views| {
            let blocks =
                views[0].shared.as_ref().map(|shared| shared.cells.moments(views[0], order));
            for shared in views.into_iter().filter_map(|view| view.shared.as_mut()) {
                match order {
                    Order::Variances => shared.variances = blocks.clone(),
                    _ => shared.covariances = blocks.clone(),
                }
            }
        });
    }
}

/// Beyond this many cells, merging costs more than reading, or moments outgrow an eighth of
/// the matrix.
fn cell_limit(view: &View<'_>, order: Order) -> usize {
    let rows_per_cell = if order == Order::Variances { 32 } else { 32.max(8 * view.data.ncols()) };
    (view.data.nrows() / rows_per_cell).clamp(16, 4096)
}

/// Gives cells to each group of views with the same rows, sharing them as widely as `limit` allows.
fn cut(sets: &mut [Vec<&mut View<'_>>], limit: usize) {
    let is_plain: Vec<bool> = sets.par_iter().map(|same| same[0].rows.is_ascending()).collect();
    let plain: Vec<usize> = (0..sets.len()).filter(|&set| is_plain[set]).collect();
    let rows: Vec<Rows> = plain.iter().map(|&set| sets[set][0].rows.clone()).collect();
    let row_count = sets[0][0].data.nrows();
    sets.iter_mut().flatten().for_each(|view| view.shared = None);
    let (mut first, mut count) = (0, plain.len());
    while first < plain.len() {
        count = count.min(plain.len() - first);
        let cells = Cells::new(&rows[first..first + count], first, row_count, limit);
        let Some(cells) = cells.map(Arc::new) else {
            count -= count.div_ceil(3);
            continue;
        };
        for bit in first..first + count {
            let shared = SharedRows {
                cells: cells.clone(),
                set: 1 << bit,
                variances: None,
                covariances: None,
            };
            sets[plain[bit]].iter_mut().for_each(|view| view.shared = Some(shared.clone()));
        }
        first += count;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_hold_each_row_with_the_sets_that_have_it() {
        let (count, divisors) = (3 * STRETCH + 5, [2, 3, 4, 20_000]);
        let sets = divisors.map(|divisor| (0..count).step_by(divisor).collect::<Rows>());
        let members_of = |row: usize| {
            let bits =
                divisors.iter().zip(5..).filter(|(divisor, _)| row.is_multiple_of(**divisor));
            bits.map(|(_, bit)| 1u128 << bit).sum::<u128>()
        };
        let cells = Cells::new(&sets, 5, count, 7).unwrap();
        let mut sizes = Vec::new();
        for (_, members, part) in cells.within(0..cells.rows.len()) {
            let expected: Rows = (0..count).filter(|&row| members_of(row) == members).collect();
            assert_eq!(cells.rows.slice(part), expected);
            sizes.push(expected.len());
        }
        assert!(sizes.len() == 7 && sizes.is_sorted());
        assert_eq!(cells.ascending(), (0..count).filter(|&row| members_of(row) != 0).collect());
        // The seventh cell appears only in the third stretch.
        assert!(Cells::new(&sets, 5, count, 6).is_none());
    }
}
