//! A choice of rows, by index.

use std::ops::Range;
use std::sync::Arc;

use rayon::iter::Either;

use crate::bulk;
use crate::kernels::{prefetch, vectorized};

/// A longer list is not in the cache, so its entries are asked for this many rows ahead.
const CACHED_BYTES: usize = 1 << 20;
const LOOKAHEAD: usize = 512;

/// A list of row indices that is cheap to clone. Indices may repeat, as in a bootstrap sample.
///
/// Indices are stored in 32 bits; a larger one is refused when the rows are used.
#[derive(Clone, Debug)]
pub struct Rows {
    list: Option<Arc<Vec<u32>>>,
    /// The rows themselves, or their positions in `list`.
    span: Range<usize>,
}

impl Rows {
    /// The most rows that any data may have.
    pub const LIMIT: usize = u32::MAX as usize;

    /// Rows `0..count`.
    pub fn all(count: usize) -> Self {
        (0..count).into()
    }

    /// How many rows there are, counting repeats.
    #[inline]
    pub fn len(&self) -> usize {
        self.span.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.span.is_empty()
    }

    /// The row at `position`.
    ///
    /// # Panics
    /// If `position` is not below [`len`](Self::len), as indexing a slice does.
    #[inline]
    pub fn at(&self, position: usize) -> usize {
        assert!(position < self.len(), "position {position} is past the rows");
        let position = self.span.start + position;
        self.list.as_ref().map_or(position, |list| list[position] as usize)
    }

    /// The indices, in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = usize> + DoubleEndedIterator + Clone + '_ {
        match &self.list {
            None => Either::Left(self.span.clone()),
            Some(list) => Either::Right(list[self.span.clone()].iter().map(|&row| row as usize)),
        }
    }

    /// The indices, in order.
    pub fn to_vec(&self) -> Vec<usize> {
        let mut rows = bulk::room(self.len());
        self.copy_into(0..self.len(), &mut rows);
        rows
    }

    /// The entries of `values` at these rows.
    ///
    /// # Panics
    /// If a row is past the end of `values`, as indexing a slice does.
    pub fn gather<T: Clone>(&self, values: &[T]) -> Vec<T> {
        let mut found = bulk::room(self.len());
        match &self.list {
            None => found.extend_from_slice(&values[self.span.clone()]),
            Some(list) if size_of_val(values) < CACHED_BYTES => {
                found.extend(
                    list[self.span.clone()].iter().map(|&row| values[row as usize].clone()),
                );
            }
            Some(list) => {
                let list = &list[self.span.clone()];
                let ahead = &list[LOOKAHEAD.min(list.len())..];
                found.extend(list.iter().zip(ahead).map(|(&row, &later)| {
                    prefetch(values.as_ptr().wrapping_add(later as usize));
                    values[row as usize].clone()
                }));
                found.extend(list[ahead.len()..].iter().map(|&row| values[row as usize].clone()));
            }
        }
        found
    }

    /// The rows at `positions`, as far as there are any, without a copy.
    pub fn slice(&self, positions: Range<usize>) -> Self {
        Self { list: self.list.clone(), span: self.locate(positions) }
    }

    /// These rows but for those in `unwanted`.
    pub fn without(&self, unwanted: &[usize]) -> Self {
        if unwanted.is_empty() {
            return self.clone();
        }
        let mut keep = vec![true; self.end()];
        for &row in unwanted {
            if let Some(keep) = keep.get_mut(row) {
                *keep = false;
            }
        }
        match self.list.is_none() && self.span.start == 0 {
            true => Self::kept(&keep),
            false => self.iter().filter(|&row| keep[row]).collect(),
        }
    }

    /// The rows at which `keep` is true.
    pub fn kept(keep: &[bool]) -> Self {
        bulk::positions::<_, u32>(keep, |&keep| keep).into()
    }

    /// One more than the largest index.
    pub(crate) fn end(&self) -> usize {
        match &self.list {
            _ if self.is_empty() => 0,
            None => self.span.end,
            Some(list) => {
                let list = &list[self.span.clone()];
                vectorized(
                    #[inline(always)]
                    || list.iter().fold(0, |a, &b| b.max(a)),
                ) as usize
                    + 1
            }
        }
    }

    /// Appends the rows at `positions`, as far as there are any, to `indices`.
    pub(crate) fn copy_into(&self, positions: Range<usize>, indices: &mut Vec<usize>) {
        let span = self.locate(positions);
        match &self.list {
            None => indices.extend(span),
            Some(list) => indices.extend(list[span].iter().map(|&row| row as usize)),
        }
    }

    /// Whether each row comes after the one before, so that none repeats.
    pub(crate) fn is_ascending(&self) -> bool {
        let Some(list) = &self.list else { return true };
        let list = &list[self.span.clone()];
        list.iter().zip(list.iter().skip(1)).fold(true, |all, (row, next)| all & (row < next))
    }

    /// How many of these ascending rows come before `row`.
    pub(crate) fn count_below(&self, row: usize) -> usize {
        match &self.list {
            None => row.clamp(self.span.start, self.span.end) - self.span.start,
            Some(list) => list[self.span.clone()].partition_point(|&own| (own as usize) < row),
        }
    }

    fn locate(&self, positions: Range<usize>) -> Range<usize> {
        let locate = |position: usize| self.span.start + position.min(self.len());
        locate(positions.start)..locate(positions.end.max(positions.start))
    }

    /// The rows at `positions`, which must all be below [`len`](Self::len).
    pub fn pick(&self, positions: &Rows) -> Self {
        match (&self.list, &positions.list) {
            (_, None) => self.slice(positions.span.clone()),
            (None, Some(_)) if self.span.start == 0 => positions.clone(),
            _ => positions.iter().map(|position| self.at(position)).collect(),
        }
    }

    /// Whether the two are clones of one list: equality that costs nothing.
    pub(crate) fn is(&self, other: &Self) -> bool {
        self.span == other.span
            && self.list.as_ref().map(Arc::as_ptr) == other.list.as_ref().map(Arc::as_ptr)
    }
}

impl PartialEq for Rows {
    fn eq(&self, other: &Self) -> bool {
        self.is(other) || (self.len() == other.len() && self.iter().eq(other.iter()))
    }
}

impl From<Range<usize>> for Rows {
    fn from(span: Range<usize>) -> Self {
        Self { list: None, span: if span.is_empty() { 0..0 } else { span } }
    }
}

impl From<Vec<u32>> for Rows {
    fn from(list: Vec<u32>) -> Self {
        Self { span: 0..list.len(), list: Some(Arc::new(list)) }
    }
}

impl From<&[usize]> for Rows {
    fn from(rows: &[usize]) -> Self {
        rows.iter().copied().collect()
    }
}

impl FromIterator<usize> for Rows {
    fn from_iter<I: IntoIterator<Item = usize>>(rows: I) -> Self {
        let narrow = |row| u32::try_from(row).unwrap_or(u32::MAX);
        rows.into_iter().map(narrow).collect::<Vec<_>>().into()
    }
}
