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

    /// The texts, each at the position of its code.
    pub(crate) fn into_vec(self) -> Vec<String> {
        let mut levels = vec![String::new(); self.0.len()];
        for (level, code) in self.0 {
            levels[code as usize] = level;
        }
        levels
    }
}

/// Text cells whose levels are those of `levels` that occur, sorted and without repeats.
pub(crate) fn sorted(mut codes: Vec<u32>, levels: Vec<impl Ord + Into<String>>) -> Cells {
    let mut ranks = vec![Column::MISSING; levels.len()];
    for &code in &codes {
        if let Some(rank) = ranks.get_mut(code as usize) {
            *rank = 0;
        }
    }
    let mut used: Vec<_> = levels.into_iter().zip(0..).filter(|&(_, at)| ranks[at] == 0).collect();
    used.sort_unstable();
    let mut levels = Vec::with_capacity(used.len());
    for (level, code) in used {
        if levels.last() != Some(&level) {
            levels.push(level);
        }
        ranks[code] = levels.len() as u32 - 1;
    }
    for code in &mut codes {
        *code = ranks.get(*code as usize).copied().unwrap_or(Column::MISSING);
    }
    Cells::Text { codes, levels: levels.into_iter().map(Into::into).collect() }
}
