//! Matrix products of blocks that are already in the cache.
//!
//! At a few dozen columns, a general library spends most of its time repacking its operands.
//! Panels need none of that, so they have their own kernel, and only large full products go to faer.

use std::ops::Range;

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::{Accum, MatMut, MatRef, Par};
use pulp::{Simd, WithSimd};

use super::prefetch::Upcoming;
use super::{LANES, Panel, blocks};

/// The part of an operand that stays in the second-level cache while all rows of the other meet it.
/// Processors with more registers have more cache.
const fn cached_entries<S: Simd>() -> usize {
    if S::REGISTER_COUNT >= 32 { 48 << 10 } else { 12 << 10 }
}

/// Which entries of a product are wanted. Others may be written too.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    All,
    Upper,
}

/// Adds `aᵀ b` to `sum`, for as many columns of `a` as `sum` has rows.
pub(crate) fn add_product(sum: &mut Panel, a: &Panel, b: &Panel, part: Part) {
    let left = as_faer(a, a.row_count(), sum.row_count()).transpose();
    multiply::<true>(sum, left, b, part, &b.upcoming);
}

/// Adds `a bᵀ` to `sum`, for operands with long rows.
pub(crate) fn add_wide_product(
    sum: &mut Panel,
    a: MatRef<'_, f64>,
    b: MatRef<'_, f64>,
    part: Part,
) {
    let (rows, columns, stride) = (a.nrows(), b.nrows(), sum.stride());
    // faer's row-major constructor with a stride mislays the layout; transposing is exact.
    let transposed =
        MatMut::from_column_major_slice_with_stride_mut(sum.values_mut(), columns, rows, stride);
    let whole = BlockStructure::Rectangular;
    let wanted = if part == Part::Upper { BlockStructure::TriangularLower } else { whole };
    matmul(transposed, wanted, Accum::Add, b, whole, a.transpose(), whole, 1.0, Par::Seq);
}

/// Sets `scores` to `block` times `coefficients`, for as many columns of `block` as those have rows.
pub(crate) fn project(scores: &mut Panel, block: &Panel, coefficients: &Panel) {
    scores.set_rows(block.row_count());
    if coefficients.columns() == 1 {
        return pulp::Arch::new().dispatch(Dots { scores, block, coefficients });
    }
    scores.values_mut().fill(0.0);
    let left = as_faer(block, block.row_count(), coefficients.row_count());
    multiply::<false>(scores, left, coefficients, Part::All, &block.upcoming);
}

fn as_faer(panel: &Panel, rows: usize, columns: usize) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice_with_stride(panel.values(), columns, rows, panel.stride())
        .transpose()
}

/// Unless it `MAY_REORDER`, equal rows of `a` give equal rows wherever they stand.
fn multiply<const MAY_REORDER: bool>(
    sum: &mut Panel,
    a: MatRef<'_, f64>,
    b: &Panel,
    part: Part,
    upcoming: &Upcoming,
) {
    assert!(a.nrows() == sum.row_count() && a.ncols() == b.row_count());
    assert!(sum.stride() == b.stride() && b.stride() > 1);
    if part == Part::All && b.values().len() > 1 << 15 && a.nrows() > 16 {
        return add_wide_product(sum, a, as_faer(b, b.row_count(), b.columns()).transpose(), part);
    }
    pulp::Arch::new().dispatch(Tiles::<MAY_REORDER> { sum, a, b, part, upcoming, requests: 0..0 });
}

/// The product with one column, summed in an order that no instruction set changes.
struct Dots<'a> {
    scores: &'a mut Panel,
    block: &'a Panel,
    coefficients: &'a Panel,
}

impl WithSimd for Dots<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let coefficients = self.coefficients.padded_column().as_chunks::<LANES>().0;
        let (scores, stride) = (self.scores.values_mut(), self.block.stride());
        for (score, row) in scores.iter_mut().zip(self.block.values().chunks_exact(stride)) {
            let mut sums = [0.0; LANES];
            for (values, coefficients) in row.as_chunks::<LANES>().0.iter().zip(coefficients) {
                let terms = S::as_simd_f64s(values).0.iter().zip(S::as_simd_f64s(coefficients).0);
                for (sum, (&a, &b)) in S::as_mut_simd_f64s(&mut sums).0.iter_mut().zip(terms) {
                    *sum = simd.add_f64s(*sum, simd.mul_f64s(a, b));
                }
            }
            let [a, b, c, d, e, f, g, h] = sums;
            *score = ((a + e) + (c + g)) + ((b + f) + (d + h));
        }
    }
}

/// Whether a tile's sums and operands leave a register spare. Without one, the compiler keeps a sum
/// in memory, which halves the speed.
const fn fits<S: Simd>(rows: usize, width: usize) -> bool {
    rows * width + width + 1 < S::REGISTER_COUNT
}

struct Tiles<'a, const MAY_REORDER: bool> {
    sum: &'a mut Panel,
    a: MatRef<'a, f64>,
    b: &'a Panel,
    part: Part,
    upcoming: &'a Upcoming,
    /// Those of the upcoming rows to ask for with the next tile.
    requests: Range<usize>,
}

impl<const MAY_REORDER: bool> WithSimd for Tiles<'_, MAY_REORDER> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let entries =
            self.a.nrows() * self.b.columns() / (1 + usize::from(self.part == Part::Upper));
        let tiles = entries / (S::F64_LANES * S::REGISTER_COUNT * 3 / 4);
        self.requests = 0..self.upcoming.starts.len().div_ceil(tiles.max(1));
        // Whole tiles of the widest kind.
        let cached =
            cached_entries::<S>().div_ceil(self.a.ncols().max(1)).next_multiple_of(3 * LANES);
        for columns in blocks(0..self.b.columns(), cached) {
            let vectors = columns.start / S::F64_LANES..columns.end.div_ceil(S::F64_LANES);
            let rows =
                self.a.nrows().min(if self.part == Part::Upper { columns.end } else { usize::MAX });
            let mut row = 0;
            while row < rows {
                row += match rows - row {
                    8.. if fits::<S>(8, 3) => self.strip::<S, 8>(simd, row, vectors.clone()),
                    6 | 7 | 9.. if !fits::<S>(8, 3) => {
                        self.strip::<S, 6>(simd, row, vectors.clone())
                    }
                    4.. => self.strip::<S, 4>(simd, row, vectors.clone()),
                    2.. => self.strip::<S, 2>(simd, row, vectors.clone()),
                    _ => self.strip::<S, 1>(simd, row, vectors.clone()),
                };
            }
        }
    }
}

impl<const MAY_REORDER: bool> Tiles<'_, MAY_REORDER> {
    #[inline(always)]
    fn strip<S: Simd, const ROWS: usize>(
        &mut self,
        simd: S,
        row: usize,
        vectors: Range<usize>,
    ) -> usize {
        let mut vector =
            vectors.start.max(if self.part == Part::Upper { row / S::F64_LANES } else { 0 });
        while vector < vectors.end {
            self.upcoming.request(self.requests.clone());
            self.requests = self.requests.end..self.requests.end + self.requests.len();
            vector += match vectors.end - vector {
                7.. if ROWS == 1 => self.tile::<S, ROWS, 7>(simd, row, vector),
                4.. if ROWS <= 2 => self.tile::<S, ROWS, 4>(simd, row, vector),
                3 | 5.. if fits::<S>(ROWS, 3) => self.tile::<S, ROWS, 3>(simd, row, vector),
                2.. => self.tile::<S, ROWS, 2>(simd, row, vector),
                _ => self.tile::<S, ROWS, 1>(simd, row, vector),
            };
        }
        ROWS
    }

    /// Keeps `ROWS` by `WIDTH` vectors of the result in registers for the whole depth.
    #[inline(always)]
    #[expect(unsafe_code, clippy::needless_range_loop)]
    fn tile<S: Simd, const ROWS: usize, const WIDTH: usize>(
        &mut self,
        simd: S,
        row: usize,
        vector: usize,
    ) -> usize {
        let stride = self.b.stride() / S::F64_LANES;
        assert!(row + ROWS <= self.a.nrows() && vector + WIDTH <= stride);
        let (b, _) = S::as_simd_f64s(self.b.values());
        // A tile too small to keep the processor busy sums several depths apart.
        let (chains, whole) =
            (if MAY_REORDER && ROWS * WIDTH <= 2 { 4 } else { 1 }, self.a.ncols());
        let mut tiles = [[[simd.splat_f64s(0.0); WIDTH]; ROWS]; 4];
        macro_rules! add {
            ($tile:expr, $depth:expr) => {{
                // SAFETY: `b` has `a.ncols()` rows of `stride` vectors, and the tile is within a row.
                let b = unsafe { b.get_unchecked($depth * stride + vector..).get_unchecked(..WIDTH) };
                for i in 0..ROWS {
                    // SAFETY: the tile's rows were checked above, and the depth is one of the columns.
                    let a = simd.splat_f64s(unsafe { *self.a.get_unchecked(row + i, $depth) });
                    for j in 0..WIDTH {
                        $tile[i][j] = simd.mul_add_e_f64s(a, b[j], $tile[i][j]);
                    }
                }
            }};
        }
        for round in 0..whole / chains {
            for chain in 0..chains {
                add!(tiles[chain], round * chains + chain);
            }
        }
        for depth in whole / chains * chains..whole {
            add!(tiles[0], depth);
        }
        let (sum, _) = S::as_mut_simd_f64s(self.sum.values_mut());
        for i in 0..ROWS {
            let sum = &mut sum[(row + i) * stride + vector..][..WIDTH];
            for j in 0..WIDTH {
                for chain in 0..chains {
                    sum[j] = simd.add_f64s(sum[j], tiles[chain][i][j]);
                }
            }
        }
        WIDTH
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_of_whole_numbers_are_exact_at_every_shape_of_tile() {
        let entry = |i: usize, j: usize| ((7 * i + 3 * j + i * j) % 11) as f64 - 5.0;
        for (depth, size) in (2..40).map(|size| (5, size)).chain([(256, 101), (255, 203)]) {
            let (mut a, b) = (
                Panel::from_fn(depth, size, entry),
                Panel::from_fn(depth, size, |i, j| entry(j, i)),
            );
            a.pack();
            for part in [Part::All, Part::Upper] {
                let mut sum = Panel::zeros(size, size);
                add_product(&mut sum, &a, &b, part);
                for i in 0..size {
                    for j in if part == Part::Upper { i } else { 0 }..size {
                        let expected: f64 = (0..depth).map(|k| entry(k, i) * entry(j, k)).sum();
                        assert_eq!(sum.row(i)[j], expected, "{depth} by {size} at {i}, {j}");
                    }
                }
            }
        }
    }
}
