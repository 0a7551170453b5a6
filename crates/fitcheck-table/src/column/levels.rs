//! Coding text by its distinct values.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rayon::slice::ParallelSliceMut;
use rustc_hash::FxBuildHasher;

use super::{Column, Texts};

/// The distinct texts met so far, numbered in order of arrival.
#[derive(Debug, Default)]
pub(crate) struct Levels {
    texts: Texts,
    codes: HashTable<(Outline, u32)>,
}

/// A text's length and its first and last bytes, which for a short one are all of them.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Outline(usize, u64, u64);

impl Outline {
    const WHOLE: usize = 16;

    #[inline(always)]
    fn of(bytes: &[u8]) -> Self {
        let length = bytes.len();
        if let Some((&first, &last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            return Self(length, u64::from_le_bytes(first), u64::from_le_bytes(last));
        }
        if let Some((&first, &last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            return Self(length, u32::from_le_bytes(first).into(), u32::from_le_bytes(last).into());
        }
        Self(length, bytes.iter().fold(0, |all, &byte| all << 8 | u64::from(byte)), 0)
    }
}

impl Levels {
    /// The code of `text`, which is added if it is new.
    #[inline(always)]
    pub(crate) fn code(&mut self, text: &str) -> u32 {
        let outline = Outline::of(text.as_bytes());
        let is_it = |&(other, code): &(Outline, u32)| {
            other == outline
                && (text.len() <= Outline::WHOLE || self.texts.get(code as usize) == text)
        };
        match self.codes.find(hash(outline, text), is_it) {
            Some(&(_, code)) => code,
            None => self.add(text),
        }
    }

    #[inline(never)]
    fn add(&mut self, text: &str) -> u32 {
        let entry = (Outline::of(text.as_bytes()), self.texts.len() as u32);
        self.texts.push(text);
        let rehash =
            |&(outline, code): &(Outline, u32)| hash(outline, self.texts.get(code as usize));
        self.codes.insert_unique(hash(entry.0, text), entry, rehash);
        entry.1
    }

    /// The texts, each at the position of its code.
    pub(crate) fn texts(&self) -> &Texts {
        &self.texts
    }

    pub(crate) fn clear(&mut self) {
        self.texts.clear();
        self.codes.clear();
    }
}

#[inline(always)]
fn hash(Outline(length, first, last): Outline, text: &str) -> u64 {
    match length <= Outline::WHOLE {
        // Only a second round carries the last bytes into every bit.
        true => FxBuildHasher.hash_one(FxBuildHasher.hash_one(first) ^ last ^ last >> 32),
        false => FxBuildHasher.hash_one(text),
    }
}

/// Text as [`Values::Text`](super::Values::Text) has it.
#[derive(Debug)]
#[allow(unreachable_pub)]
pub struct Coded {
    pub(crate) codes: Vec<u32>,
    pub(crate) levels: Vec<String>,
}

impl Coded {
    pub(super) fn of(cells: impl Iterator<Item = Option<impl AsRef<str>>>) -> Self {
        let mut levels = Levels::default();
        let codes =
            cells.map(|cell| cell.map_or(Column::MISSING, |text| levels.code(text.as_ref())));
        let codes = codes.collect();
        sorted(codes, levels.texts.iter().collect())
    }
}

/// Text cells whose levels are those of `levels` that occur, sorted and without repeats.
pub(crate) fn sorted<T>(mut codes: Vec<u32>, levels: Vec<T>) -> Coded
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
    Coded { codes, levels: levels.into_iter().map(|(_, level)| level.into()).collect() }
}

/// A number that sorts as the start of `text` does, which saves most visits to the heap.
fn prefix(text: &str) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| text.as_bytes().get(at).copied().unwrap_or(0)))
}
