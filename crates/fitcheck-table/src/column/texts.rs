//! Many texts in one buffer.

use fitcheck_core::bulk::room;
use rayon::prelude::*;

/// A list of texts, kept end to end.
#[derive(Debug, Default)]
#[allow(unreachable_pub)]
pub struct Texts {
    joined: String,
    ends: Vec<usize>,
}

impl Texts {
    pub(crate) fn with_room(count: usize, bytes: usize) -> Self {
        Self { joined: String::from_utf8(room(bytes)).unwrap_or_default(), ends: room(count) }
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn joined(&self) -> &str {
        &self.joined
    }

    /// How many bytes the first `count` take.
    #[inline]
    pub(crate) fn bytes(&self, count: usize) -> usize {
        *self.ends.get(count.wrapping_sub(1)).unwrap_or(&0)
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &str {
        &self.joined[self.bytes(index)..self.ends[index]]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Whether any passes `test`, which is tried in parallel.
    pub(crate) fn any(&self, test: impl Fn(&str) -> bool + Sync) -> bool {
        const TASK: usize = 1 << 12;
        let starts = (0..self.len()).into_par_iter().step_by(TASK);
        starts.any(|start| (start..self.len().min(start + TASK)).any(|index| test(self.get(index))))
    }

    #[inline]
    pub(crate) fn push(&mut self, text: &str) {
        self.joined.push_str(text);
        self.ends.push(self.joined.len());
    }

    /// Adds the first `count` of `other`.
    pub(crate) fn append(&mut self, other: &Self, count: usize) {
        let start = self.joined.len();
        self.joined.push_str(&other.joined[..other.bytes(count)]);
        self.ends.extend(other.ends[..count].iter().map(|end| start + end));
    }

    pub(crate) fn clear(&mut self) {
        self.joined.clear();
        self.ends.clear();
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.joined.shrink_to_fit();
        self.ends.shrink_to_fit();
    }
}

impl<T: AsRef<str>> FromIterator<T> for Texts {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut texts = Self::default();
        items.into_iter().for_each(|text| texts.push(text.as_ref()));
        texts
    }
}
