//! Computing the moments of a view.

use super::moments::{Moments, Order, Parts};
use crate::kernels::{
    Panel, Part, Reader, add_product, blocks, large_zeros, reduce, square_task_rows, task_rows,
};
use crate::{Result, Rows, View, require};

impl View<'_> {
    /// The moments of the view's rows: merged from blocks where
    /// [`share_moments`](super::share_moments) has prepared them, and otherwise from one pass.
    ///
    /// NaN, infinity and a view without rows or weight are errors.
    pub fn moments(&self, order: Order) -> Result<Moments> {
        let square = order != Order::Variances;
        let has_blocks = self.shared.as_ref().is_some_and(|shared| shared.has(Order::Covariances));
        if self.is_projected() && !has_blocks {
            return self.written(|written| written.moments(order));
        }
        let needed = if self.is_projected() && !square { Order::Covariances } else { order };
        let mut moments = self.underlying_moments(needed)?;
        if let Some(map) = &self.map {
            moments = moments.mapped(map);
        }
        let columns = moments.columns();
        Ok(if needed == order { moments } else { moments.narrowed(columns, square) })
    }

    /// The moments of the view's rows without its map.
    pub(crate) fn underlying_moments(&self, order: Order) -> Result<Moments> {
        require::at_least("the data", self.row_count(), 1)?;
        let response = match order {
            Order::WithResponse => Some(self.whole_target()?.numbers()?),
            _ => None,
        };
        let square = order != Order::Variances;
        let moments =
            self.shared.as_ref().and_then(|shared| shared.merged(order)).unwrap_or_else(|| {
                let scan = Scan { view: self, response, square };
                let merge = |mut left: Moments, right: Moments| {
                    left.absorb(&right);
                    left
                };
                let leaf_size = scan.task_rows();
                reduce(
                    0..self.row_count(),
                    leaf_size,
                    &|part| scan.of(&self.rows.slice(part)),
                    &merge,
                )
            });
        let moments = moments.narrowed(self.data.ncols() + usize::from(response.is_some()), square);
        self.check(&moments, response)?;
        Ok(moments)
    }

    fn check(&self, moments: &Moments, response: Option<&[f64]>) -> Result<()> {
        let value = |row: usize, column: usize| match self.data.get([row, column]) {
            Some(&value) => value,
            None => response.map_or(0.0, |response| response[row]),
        };
        let last = self.data.ncols();
        let locate = |error: crate::Error, row: usize, column: usize| match column == last {
            true => error.at_row(row).within("the response"),
            false => self.locate(error.at_row(row), column),
        };
        if !moments.is_finite() {
            let is_wild =
                |&row: &usize| value(row, last).is_nan() || value(row, last).abs() > 1e140;
            return Err(match self.rows.iter().find(is_wild).map(|row| (row, value(row, last))) {
                Some((row, y)) if y.is_finite() => locate(require::out_of_range(y), row, last),
                Some((row, y)) => locate(require::not_finite(y), row, last),
                None => self.why_not_finite(),
            });
        }
        let weight = moments.weight();
        require::setting("the rows' summed weight", weight, weight > 0.0, "some rows a weight")?;
        // A column whose squares underflow would pass for constant.
        for (column, (mean, square)) in moments.means().iter().zip(moments.squares()).enumerate() {
            let is_tiny =
                |&row: &usize| (f64::from_bits(1)..1e-140).contains(&value(row, column).abs());
            if square / weight < 1e-290
                && mean.abs() < 1e-120
                && let Some(row) = self.rows.iter().find(is_tiny)
            {
                return Err(locate(require::out_of_range(value(row, column)), row, column));
            }
        }
        Ok(())
    }
}

/// One sequential pass over rows of a view's underlying matrix.
pub(crate) struct Scan<'s, 'a> {
    pub(crate) view: &'s View<'a>,
    pub(crate) response: Option<&'s [f64]>,
    pub(crate) square: bool,
}

impl Scan<'_, '_> {
    pub(super) fn task_rows(&self) -> usize {
        let columns = self.view.data.ncols();
        if self.square { square_task_rows(columns) } else { task_rows(columns) }
    }

    fn weight(&self, row: usize) -> f64 {
        self.view.weights.map_or(1.0, |weights| weights[row])
    }

    /// A point among the rows that equals a constant column's value exactly.
    pub(crate) fn origin(&self, rows: &Rows) -> Vec<f64> {
        let values = |row: usize| {
            let predictors = self.view.data.row(row).into_iter().copied();
            predictors.chain(self.response.map(|response| response[row]))
        };
        let heaviest = match self.view.weights {
            Some(weights) => rows.iter().max_by(|&a, &b| weights[a].total_cmp(&weights[b])),
            None => None,
        };
        let first = heaviest.unwrap_or(rows.at(0));
        let mut origin: Vec<f64> = values(first).collect();
        let mut total = self.weight(first);
        // The mean of a few rows, in case the first is an outlier.
        let others = (rows.len() / 64).min(7);
        for row in (1..=others).map(|k| rows.at(k * (rows.len() - 1) / others)) {
            total += self.weight(row);
            let share = if total > 0.0 { self.weight(row) / total } else { 0.0 };
            origin.iter_mut().zip(values(row)).for_each(|(mean, x)| *mean += share * (x - *mean));
        }
        origin
    }

    /// The moments of `rows`, which must not be empty.
    pub(super) fn of(&self, rows: &Rows) -> Moments {
        let ones = self.view.data.ncols();
        let origin = self.origin(rows);
        let reader = if self.square { Reader::deep } else { Reader::new };
        let mut reader = reader(self.view.data, rows, &origin[..ones]);
        let mut weights = vec![1.0; reader.capacity()];
        let is_weighted = self.view.weights.is_some();
        let mut weighted = Panel::zeros(if is_weighted { weights.len() } else { 0 }, ones + 2);
        let mut sums = Panel::zeros(if self.square { origin.len() + 1 } else { 2 }, ones + 2);
        let mut count = rows.len();
        for block in blocks(0..rows.len(), reader.capacity()) {
            let (block, indices) = reader.load(block);
            if let Some(response) = self.response {
                for (values, &row) in block.rows_mut().zip(indices) {
                    values[ones + 1] = response[row] - origin[ones];
                }
            }
            if is_weighted {
                weights
                    .iter_mut()
                    .zip(indices)
                    .for_each(|(weight, &row)| *weight = self.weight(row));
                count -= weights[..indices.len()].iter().filter(|&&weight| weight == 0.0).count();
            }
            if !self.square {
                let (firsts, seconds) = sums.values_mut().split_at_mut(block.stride());
                block.add_powers(&weights, firsts, seconds);
            } else if is_weighted {
                weighted.scale_rows_of(block, &weights);
                add_product(&mut sums, &weighted, block, Part::Upper);
            } else {
                add_product(&mut sums, block, block, Part::Upper);
            }
        }

        if self.square {
            sums.mirror();
        }
        // The column of ones stands between the predictors and the response.
        let (size, after) = (origin.len(), ones + 1..origin.len() + 1);
        let totals = sums.row(if self.square { ones } else { 0 });
        let weight = totals[ones];
        let share = if weight > 0.0 { weight } else { 1.0 };
        let offset: Vec<f64> = totals[..ones]
            .iter()
            .chain(&totals[after.clone()])
            .map(|total| total / share)
            .collect();
        let sources = if self.square { 0..size } else { 1..2 };
        let mut products: Vec<f64> = large_zeros(sources.len() * size);
        for (products, i) in products.chunks_exact_mut(size.max(1)).zip(sources) {
            let source = sums.row(i + usize::from(self.square && i >= ones));
            products[..ones].copy_from_slice(&source[..ones]);
            products[ones..].copy_from_slice(&source[after.clone()]);
            let own = self.square.then(|| offset[i]);
            for (product, &other) in products.iter_mut().zip(&offset) {
                *product -= weight * (own.unwrap_or(other) * other);
            }
        }
        Moments(Parts { count, weight, origin, offset, products })
    }
}
