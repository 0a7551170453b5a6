//! Coding text by its distinct values.

use indexmap::IndexSet;
use rayon::slice::ParallelSliceMut;
use rustc_hash::FxBuildHasher;

use super::{Cells, Column};

/// The distinct texts met so far, numbered in order of arrival.
#[derive(Debug, Default)]
pub(crate) struct Levels(IndexSet<String, FxBuildHasher>);

impl Levels {
    /// The code of `text`, which is added if it is new.
    #[inline]
    pub(crate) fn code(&mut self, text: &str) -> u32 {
        self.0.get_index_of(text).unwrap_or_else(|| self.0.insert_full(text.to_owned()).0) as u32
    }

    /// The texts, each at the position of its code.
    pub(crate) fn into_vec(self) -> Vec<String> {
        self.0.into_iter().collect()
    }
}

/// Text cells whose levels are those of `levels` that occur, sorted and without repeats.
pub(crate) fn sorted<T>(mut codes: Vec<u32>, levels: Vec<T>) -> Cells
where
    T: AsRef<str> + Ord + Into<String> + Send,
{
    let mut ranks = vec![Column::MISSING; levels.len()];
    for &code in &codes {
        if let Some(rank) = ranks.get_mut(code as usize) {
            *rank = 0;
        }
    }
    let used = levels.into_iter().zip(0..).filter(|&(_, code)| ranks[code] == 0);
    let mut used: Vec<_> =
        used.map(|(level, code)| ((prefix(level.as_ref()), level), code)).collect();
    used.par_sort_unstable();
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
    Cells::Text { codes, levels: levels.into_iter().map(|(_, level)| level.into()).collect() }
}

/// A number that sorts as the start of `text` does, which saves most visits to the heap.
fn prefix(text: &str) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| text.as_bytes().get(at).copied().unwrap_or(0)))
}
