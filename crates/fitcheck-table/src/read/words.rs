//! Gathering the cells of a column that is not parsed as it comes.

use fitcheck_core::bulk::room;

use crate::column::{Levels, Texts};

/// With more values than this, a column may hold ids, which coding would not shrink.
const COLUMN_LEVELS: usize = 1 << 16;
/// The same for one block.
const BLOCK_LEVELS: usize = 1 << 10;
/// The most bytes for which room is made on a guess.
const RESERVED_BYTES: usize = 1 << 28;

/// The cells of a block or of a whole column.
pub(super) enum Words {
    /// Coded in order of arrival.
    Coded(Vec<u32>, Levels),
    Listed(Texts),
}

impl Words {
    pub(super) fn with_room(rows: usize) -> Self {
        Self::Coded(room(rows), Levels::default())
    }

    /// Adds a cell to a block.
    #[inline(always)]
    pub(super) fn push(&mut self, cell: &str) {
        self.push_within(cell, BLOCK_LEVELS);
    }

    /// Adds the first `rows` of a block to a column.
    pub(super) fn extend(&mut self, block: &Self, rows: usize) {
        match (&mut *self, block) {
            (Self::Coded(codes, levels), Self::Coded(own, own_levels)) => {
                // Later levels are those of a row that the block left unfinished.
                let used = own[..rows].iter().max().map_or(0, |&last| last as usize + 1);
                let renamed: Vec<u32> =
                    own_levels.texts().iter().take(used).map(|level| levels.code(level)).collect();
                codes.extend(own[..rows].iter().map(|&code| renamed[code as usize]));
                if levels.texts().len() > COLUMN_LEVELS {
                    self.list_if_distinct();
                }
            }
            (Self::Listed(texts), Self::Listed(own)) => texts.append(own, rows),
            _ => (0..rows).for_each(|row| self.push_within(block.get(row), COLUMN_LEVELS)),
        }
    }

    pub(super) fn clear(&mut self) {
        match self {
            Self::Coded(codes, levels) => {
                codes.clear();
                levels.clear();
            }
            Self::Listed(texts) => texts.clear(),
        }
    }

    fn get(&self, row: usize) -> &str {
        match self {
            Self::Coded(codes, levels) => levels.texts().get(codes[row] as usize),
            Self::Listed(texts) => texts.get(row),
        }
    }

    #[inline(always)]
    fn push_within(&mut self, cell: &str, most_levels: usize) {
        match self {
            Self::Coded(codes, levels) => {
                let code = levels.code(cell);
                codes.push(code);
                if code as usize >= most_levels {
                    self.list_if_distinct();
                }
            }
            Self::Listed(texts) => texts.push(cell),
        }
    }

    /// Stops coding if so few cells repeat that most of the expected rows will be distinct.
    #[cold]
    fn list_if_distinct(&mut self) {
        let Self::Coded(codes, levels) = self else { return };
        let (levels, rows) = (levels.texts(), codes.capacity());
        // Drawing n cells from m values gives about n² / 2m repeats.
        let (seen, repeats) = (codes.len() as f64, (codes.len() - levels.len()) as f64);
        if seen * seen <= repeats * rows as f64 || repeats > seen / 2.0 {
            return;
        }
        let bytes = levels.bytes(levels.len()).div_ceil(levels.len()).saturating_mul(rows);
        let mut texts = Texts::with_room(rows, bytes.min(RESERVED_BYTES));
        codes.iter().for_each(|&code| texts.push(levels.get(code as usize)));
        *self = Self::Listed(texts);
    }
}
