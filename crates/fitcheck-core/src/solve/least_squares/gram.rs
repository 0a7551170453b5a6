//! Cross-products of `[1, x, y]` in double-double, which merge as moments do.

use crate::kernels::{Double, DoublePanel, LANES, Reader, blocks, square_task_rows, vectorized};
use crate::matrix::{Cells, Scan};
use crate::{Rows, View};

/// The weighted cross-products of the variables `[1, x, y]`, each less its shift.
pub(super) struct Gram {
    shifts: Vec<f64>,
    /// The upper triangle of a square, with zeros below it.
    pub(super) table: Vec<Double>,
}

impl Gram {
    /// One for each of `cells`, from the underlying matrix. Without a response, `y` is 0.
    pub(super) fn of_cells(cells: &Cells, view: &View<'_>, response: Option<&[f64]>) -> Vec<Self> {
        let task = square_task_rows(view.data.ncols());
        cells.summarise(task, &|rows| Self::of(rows, view, response), Self::absorb)
    }

    fn of(rows: &Rows, view: &View<'_>, response: Option<&[f64]>) -> Self {
        let (ones, size) = (view.data.ncols(), view.data.ncols() + 2);
        // The reader's columns are [x, 1, y]. It must not centre them, since that rounds.
        let (unmoved, mut shifts) =
            (vec![0.0; ones], Scan { view, response, square: true }.origin(rows));
        if view.weights.is_none() {
            leave_near_zero(&mut shifts, rows, view, response);
        }
        shifts.insert(ones, 0.0);
        shifts.resize(size.next_multiple_of(LANES), 0.0);
        let mut reader = Reader::deep(view.data, rows, &unmoved);
        let mut values = DoublePanel::zeros(reader.capacity(), size);
        let mut weighted = DoublePanel::zeros(reader.capacity(), size);
        let mut sums = DoublePanel::zeros(shifts.len(), size);
        for block in blocks(0..rows.len(), reader.capacity()) {
            let (block, indices) = reader.load(block);
            if let Some(response) = response {
                block
                    .rows_mut()
                    .zip(indices)
                    .for_each(|(values, &row)| values[ones + 1] = response[row]);
            }
            values.set_difference(block, &shifts);
            if let Some(weights) = view.weights {
                weighted.scale_rows_of(
                    &values,
                    &indices.iter().map(|&row| weights[row]).collect::<Vec<_>>(),
                );
            }
            sums.add_product(if view.weights.is_some() { &weighted } else { &values }, &values);
        }
        let mut order: Vec<usize> = (0..size).collect();
        order[..=ones].rotate_right(1);
        let mut table = vec![Double::default(); size * size];
        for (i, row) in table.chunks_exact_mut(size).enumerate() {
            (i..size).for_each(|j| row[j] = sums.symmetric(order[i], order[j]));
        }
        Self { shifts: order.iter().map(|&column| shifts[column]).collect(), table }
    }

    /// The cross-products of the rows of all `parts` together, about `shifts`.
    pub(super) fn merged<'p>(shifts: Vec<f64>, parts: impl IntoIterator<Item = &'p Self>) -> Self {
        let mut sum = Self { table: vec![Double::default(); shifts.len().pow(2)], shifts };
        parts.into_iter().for_each(|part| sum.absorb(part));
        sum
    }

    /// Adds the products of `other`, moved to these shifts: `(a + d)(b + e) = ab + ae + d(b + e)`.
    fn absorb(&mut self, other: &Self) {
        let (size, weight) = (self.shifts.len(), other.table[0]);
        let gaps: Vec<_> =
            other.shifts.iter().zip(&self.shifts).map(|(&a, &b)| Double::sum(a, -b)).collect();
        let totals = &other.table[..size];
        let moved: Vec<_> =
            totals.iter().zip(&gaps).map(|(&total, &gap)| total + weight * gap).collect();
        let rows = self.table.chunks_exact_mut(size).zip(other.table.chunks_exact(size));
        vectorized(
            #[inline(always)]
            || {
                for (i, (sums, added)) in rows.enumerate() {
                    let steps = gaps[i..].iter().zip(&moved[i..]);
                    for ((sum, &added), (&gap, &moved)) in
                        sums[i..].iter_mut().zip(&added[i..]).zip(steps)
                    {
                        *sum = *sum + added + totals[i] * gap + gaps[i] * moved;
                    }
                }
            },
        );
    }
}

/// Drops the shift of each variable that some row shows to be large beside its offset. That costs
/// a few of the 32 digits, and unshifted values have no low parts to multiply.
fn leave_near_zero(shifts: &mut [f64], rows: &Rows, view: &View<'_>, response: Option<&[f64]>) {
    for row in rows.iter().take(8) {
        let values = view.data.row(row).into_iter().copied().chain(response.map(|y| y[row]));
        for (shift, value) in shifts.iter_mut().zip(values) {
            if (value - *shift).abs() > 0.1 * shift.abs() {
                *shift = 0.0;
            }
        }
    }
}
