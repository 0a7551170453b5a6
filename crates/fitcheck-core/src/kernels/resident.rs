//! Rows so few that they are loaded once for all the passes of a fit.

use std::ops::Range;

use super::{Panel, Reader, blocks};
use crate::{Matrix, Rows};

/// The most entries that stay in a core's cache.
const MOST_ENTRIES: usize = 1 << 16;

/// Every block that a [`Reader`] loads, with its rows' indices.
pub(crate) struct Resident(Vec<(Panel, Vec<usize>)>);

impl Resident {
    /// `None` unless the rows fit the cache.
    pub(crate) fn new(matrix: &Matrix, rows: &Rows, centre: &[f64]) -> Option<Self> {
        if rows.len() * (matrix.ncols() + 8) > MOST_ENTRIES {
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

    /// The rows at `positions`, and their indices in the matrix. Resident rows come only in
    /// whole blocks.
    pub(crate) fn load(&mut self, positions: Range<usize>) -> (&Panel, &[usize]) {
        let capacity = self.capacity();
        match self {
            Self::Read(reader) => {
                let (block, indices) = reader.load(positions);
                (block, indices)
            }
            Self::Resident(Resident(blocks)) => {
                let (block, indices) = &blocks[positions.start / capacity];
                assert!(
                    positions.start.is_multiple_of(capacity) && positions.len() == indices.len()
                );
                (block, indices)
            }
        }
    }
}
