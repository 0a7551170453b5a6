//! Cutting overlapping training sets into the blocks of rows that they share.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::moments::{Moments, Order};
use super::scan::Scan;
use crate::estimator::group;
use crate::kernels::reduce;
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

    /// The cells of the `sets` among each row's `memberships`, unless there are over `limit`.
    fn new(memberships: &[u128], sets: u128, limit: usize) -> Option<Self> {
        let mut numbers = FxHashMap::default();
        let mut found: Vec<(u128, usize)> = Vec::new();
        let mut cell_of_row = Vec::with_capacity(memberships.len());
        for membership in memberships {
            let cell = *numbers.entry(membership & sets).or_insert_with(|| {
                found.push((membership & sets, 0));
                found.len() - 1
            });
            if cell > limit {
                return None;
            }
            found[cell].1 += 1;
            cell_of_row.push(cell as u16);
        }
        // Rows that no set holds go last, and are cut off.
        let mut order: Vec<usize> = (0..found.len()).collect();
        order.sort_by_key(|&cell| (found[cell].0 == 0, found[cell].1));
        let (mut next, mut ends, mut members) = (vec![0; found.len()], Vec::new(), Vec::new());
        for cell in order {
            next[cell] = ends.last().copied().unwrap_or(0);
            if found[cell].0 != 0 {
                ends.push(next[cell] + found[cell].1);
                members.push(found[cell].0);
            }
        }
        let mut rows = vec![0; memberships.len()];
        for (row, &cell) in cell_of_row.iter().enumerate() {
            rows[next[usize::from(cell)]] = row as u32;
            next[usize::from(cell)] += 1;
        }
        Some(Self { rows: Rows::from(rows).slice(0..*ends.last()?), ends, members })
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
    let rows: Vec<&Rows> = plain.iter().map(|&set| &sets[set][0].rows).collect();
    let memberships = memberships(&rows, sets[0][0].data.nrows());
    sets.iter_mut().flatten().for_each(|view| view.shared = None);
    let (mut first, mut count) = (0, plain.len());
    while first < plain.len() {
        count = count.min(plain.len() - first);
        let bits = (u128::MAX >> (128 - count)) << first;
        let Some(cells) = Cells::new(&memberships, bits, limit).map(Arc::new) else {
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

/// For each row, a bit for each of the ascending `sets` that holds it.
fn memberships(sets: &[&Rows], row_count: usize) -> Vec<u128> {
    const STRETCH: usize = 8192;
    let mut memberships = vec![0; if sets.is_empty() { 0 } else { row_count }];
    memberships.par_chunks_mut(STRETCH).enumerate().for_each(|(stretch, memberships)| {
        let start = stretch * STRETCH;
        for (bit, rows) in sets.iter().enumerate() {
            let bit = 1u128 << bit;
            let own = rows.slice(rows.count_below(start)..rows.count_below(start + STRETCH));
            own.iter().for_each(|row| memberships[row - start] |= bit);
        }
    });
    memberships
}
