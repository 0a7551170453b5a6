//! Coding text by its distinct values.

use rustc_hash::FxHashMap;

use super::{Cells, Column};

/// The distinct texts met so far, numbered in order of arrival.
#[derive(Debug, Default)]
pub(crate) struct Levels(FxHashMap<String, u32>);

impl Levels {
    /// The code of `text`, which is added if it is new.
    #[inline]
    pub(crate) fn code(&mut self, text: &str) -> u32 {
        if let Some(&code) = self.0.get(text) {
            return code;
        }
        let code = self.0.len() as u32;
        self.0.insert(text.to_owned(), code);
        code
    }

    /// The column whose rows have these `codes`.
    pub(crate) fn into_cells(self, codes: Vec<u32>) -> Cells {
        let mut levels = vec![String::new(); self.0.len()];
        for (level, code) in self.0 {
            levels[code as usize] = level;
        }
        sorted(codes, &levels)
    }
}

/// Text cells with only those of the distinct `levels` that occur, sorted.
pub(super) fn sorted(mut codes: Vec<u32>, levels: &[String]) -> Cells {
    let mut ranks = vec![Column::MISSING; levels.len()];
    for &code in &codes {
        if let Some(rank) = ranks.get_mut(code as usize) {
            *rank = 0;
        }
    }
    let mut order: Vec<usize> = (0..levels.len()).filter(|&code| ranks[code] == 0).collect();
    order.sort_unstable_by_key(|&code| &levels[code]);
    for (rank, &code) in order.iter().enumerate() {
        ranks[code] = rank as u32;
    }
    for code in &mut codes {
        *code = ranks.get(*code as usize).copied().unwrap_or(Column::MISSING);
    }
    Cells::Text { codes, levels: order.iter().map(|&code| levels[code].clone()).collect() }
}
