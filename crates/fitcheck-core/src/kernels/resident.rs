//! Rows so few that they are loaded once for all the passes of a fit.

use std::ops::Range;

use super::{Panel, Reader, blocks, task_rows};
use crate::{Matrix, Rows};

/// The most entries that stay in a core's cache.
const MOST_ENTRIES: usize = 1 << 16;

/// Every block that a [`Reader`] loads, with its rows' indices.
pub(crate) struct Resident(Vec<(Panel, Vec<usize>)>);

impl Resident {
    /// `None` unless the rows fit the cache, and make one task, which starts at the first block.
    pub(crate) fn new(matrix: &Matrix, rows: &Rows, centre: &[f64]) -> Option<Self> {
        let columns = matrix.ncols();
        if rows.len() > task_rows(columns) || rows.len() * (columns + 8) > MOST_ENTRIES {
            return None;
        }
        let mut reader = Reader::new(matrix, rows, centre);
        let capacity = reader.capacity();
        let keep = |positions| {
            let (block, indices) = reader.load(positions);
            let mut copy = Panel::zeros(block.row_count(), block.columns());
            copy.values_mut().copy_from_slice(block.values());
            (copy, indices.to_vec())
        };
        Some(Self(blocks(0..rows.len(), capacity).map(keep).collect()))
    }
}

/// Where a pass gets its blocks.
pub(crate) enum Supply<'a> {
    Read(Reader<'a>),
    Resident(&'a Resident),
}

impl Supply<'_> {
    /// The most rows in a block.
    pub(crate) fn capacity(&self) -> usize {
        match self {
            Self::Read(reader) => reader.capacity(),
            Self::Resident(Resident(blocks)) => blocks.first().map_or(1, |block| block.1.len()),
        }
    }

    /// The rows at `positions`, and their indices in the matrix.
    pub(crate) fn load(&mut self, positions: Range<usize>) -> (&Panel, &[usize]) {
        let index = positions.start / self.capacity();
        match self {
            Self::Read(reader) => {
                let (block, indices) = reader.load(positions);
                (block, indices)
            }
            Self::Resident(Resident(blocks)) => (&blocks[index].0, &blocks[index].1),
        }
    }
}
