//! Copying columns into row-major storage.

use crate::kernels::prefetch;

/// How many rows ahead to ask the memory for.
const AHEAD: usize = 128;

/// Writes the cells of `columns` at `rows` into `out`, whose rows are `width` long, from column
/// `first` on.
///
/// # Panics
/// If a row or a column is past the end, as indexing a slice does.
pub fn transpose(
    columns: &[impl AsRef<[f64]>],
    rows: impl Iterator<Item = usize> + Clone,
    out: &mut [f64],
    width: usize,
    first: usize,
) {
    // Eight columns fill a cache line of output, and are few enough streams to be prefetched.
    let mut done = 0;
    while done < columns.len() {
        let (columns, rows, first) = (&columns[done..], rows.clone(), first + done);
        done += match columns.len() {
            8.. => copy::<8>(columns, rows, out, width, first),
            4.. => copy::<4>(columns, rows, out, width, first),
            2.. => copy::<2>(columns, rows, out, width, first),
            _ => copy::<1>(columns, rows, out, width, first),
        };
    }
}

/// Copies the first `N` columns, and returns `N`.
#[inline]
fn copy<const N: usize>(
    columns: &[impl AsRef<[f64]>],
    rows: impl Iterator<Item = usize>,
    out: &mut [f64],
    width: usize,
    first: usize,
) -> usize {
    // With one known length, a row needs one bounds check rather than one for each column.
    let length = columns[0].as_ref().len();
    let columns: [&[f64]; N] = std::array::from_fn(|column| &columns[column].as_ref()[..length]);
    for (place, (out, row)) in out.chunks_exact_mut(width).zip(rows).enumerate() {
        if place % 4 == 0 {
            columns.iter().for_each(|column| prefetch(column.as_ptr().wrapping_add(row + AHEAD)));
        }
        for (cell, column) in out[first..first + N].iter_mut().zip(&columns) {
            *cell = column[row];
        }
    }
    N
}
