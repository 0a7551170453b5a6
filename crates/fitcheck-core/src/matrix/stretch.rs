//! Grouping a stretch of consecutive rows by which sets hold them.

use std::ops::Range;

use crate::Rows;
use crate::bulk::scatter;

/// The most rows in a stretch, whose bookkeeping then stays in a core's cache.
pub(super) const STRETCH: usize = 8192;

pub(super) struct Stretch {
    /// The rows, cell after cell.
    rows: Vec<u32>,
    /// For each cell, a bit for each set that holds it, and its positions in `rows`.
    cells: Vec<(u128, Range<usize>)>,
}

impl Stretch {
    /// The cells of `span` under the ascending `sets`, unless they are seen to be over `limit`.
    ///
    /// Each set in turn moves its rows from the cell that they are in to a new one.
    pub(super) fn cut(sets: &[Rows], span: Range<usize>, limit: usize) -> Option<Self> {
        let (mut cell_of_row, mut members, mut heirs) =
            (vec![0u32; span.len()], vec![0u128], Vec::new());
        for (bit, set) in sets.iter().enumerate() {
            let first_new = members.len();
            heirs.resize(first_new, 0u32);
            let (cell_of_row, heirs) = (&mut cell_of_row[..], &mut heirs[..]);
            set.slice(set.count_below(span.start)..set.count_below(span.end)).iter().for_each(
                |row| {
                    let cell = &mut cell_of_row[row - span.start];
                    let heir = &mut heirs[*cell as usize];
                    if (*heir as usize) < first_new {
                        *heir = members.len() as u32;
                        members.push(members[*cell as usize] | 1 << bit);
                    }
                    *cell = *heir;
                },
            );
            if members.len() - first_new > limit + 1 {
                return None;
            }
        }
        let mut counts = vec![0; members.len()];
        let mut present = Vec::new();
        for &cell in &cell_of_row {
            if counts[cell as usize] == 0 {
                present.push(cell as usize);
            }
            counts[cell as usize] += 1;
        }
        if present.len() > limit + 1 {
            return None;
        }
        let (mut rows, mut ends) = (vec![0; span.len()], counts.clone());
        scatter(span.map(|row| row as u32), &mut cell_of_row, &mut rows, &mut ends);
        let describe = |cell: usize| {
            (members[cell], (ends[cell] - counts[cell]) as usize..ends[cell] as usize)
        };
        Some(Self { rows, cells: present.into_iter().map(describe).collect() })
    }

    /// Each cell's sets and rows, in order of first row.
    pub(super) fn cells(&self) -> impl Iterator<Item = (u128, &[u32])> {
        self.cells.iter().map(|(members, positions)| (*members, &self.rows[positions.clone()]))
    }
}
