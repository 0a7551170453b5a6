//! Reading the values of a matrix view.

use std::ops::Range;
use std::sync::Arc;

use ndarray::{Array2, ArrayView2, s};
use rayon::prelude::*;

use super::affine::{Affine, Linear};
use crate::kernels::{Panel, Reader, blocks, large_zeros, project, room, task_rows, vectorized};
use crate::{Error, Matrix, Result, Rows, View, require};

impl View<'_> {
    /// How many columns the view has.
    pub fn column_count(&self) -> usize {
        self.map.as_ref().map_or(self.data.ncols(), |map| map.shift.len())
    }

    /// Names the columns, for use in messages.
    pub fn with_names(mut self, names: Arc<[String]>) -> Result<Self> {
        require::columns(names.len(), self.column_count())?;
        self.names = Some(names);
        Ok(self)
    }

    /// The names of the columns, if they have any.
    pub fn names(&self) -> Option<&Arc<[String]>> {
        self.names.as_ref()
    }

    /// The name of a column, or its index in words.
    pub fn column_name(&self, column: usize) -> String {
        let name = self.names.as_ref().and_then(|names| names.get(column));
        name.cloned().unwrap_or_else(|| format!("column index {column}"))
    }

    /// Places `error` in a column of this view.
    pub fn locate(&self, error: Error, column: usize) -> Error {
        match &self.names {
            Some(_) => error.at_column(column).in_column(self.column_name(column)),
            None => error.at_column(column),
        }
    }

    /// The same rows seen through `map`. Nothing is computed until they are read.
    pub fn mapped(&self, map: Affine) -> Result<Self> {
        require::columns(self.column_count(), map.centre.len())?;
        let mut view = self.clone();
        if map.factors().is_none() {
            view.names = None;
        }
        view.map = Some(Arc::new(match &self.map {
            Some(first) => first.then(&map),
            None => map,
        }));
        Ok(view)
    }

    /// The view's rows as a new row-major matrix. NaN and infinity pass through.
    pub fn to_array(&self) -> Array2<f64> {
        write_rows(self.data, &self.rows, &self.affine()).0
    }

    /// Like [`to_array`](Self::to_array), but NaN and infinity are errors that name their cell.
    pub fn to_finite_array(&self) -> Result<Array2<f64>> {
        let (values, is_finite) = write_rows(self.data, &self.rows, &self.affine());
        if is_finite { Ok(values) } else { Err(self.why_not_finite()) }
    }

    /// One number from each row's values, without writing the whole matrix.
    pub fn map_rows(&self, summarise: &(dyn Fn(&[f64]) -> f64 + Sync)) -> Vec<f64> {
        let width = self.column_count();
        self.map_blocks(&|block, numbers| {
            block.rows().zip(numbers).for_each(|(row, number)| *number = summarise(&row[..width]));
        })
    }

    /// Has `summarise` write one number for each row of each block of mapped rows.
    pub(crate) fn map_blocks(&self, summarise: &(dyn Fn(&Panel, &mut [f64]) + Sync)) -> Vec<f64> {
        let (mapper, task) = (Mapper::new(&self.affine()), task_rows(self.data.ncols()));
        let mut numbers = large_zeros(self.row_count());
        numbers.par_chunks_mut(task).enumerate().for_each(|(index, numbers)| {
            let rows = self.rows.slice(index * task..(index + 1) * task);
            mapper.walk(self.data, &rows, |positions, block| {
                summarise(block, &mut numbers[positions])
            });
        });
        numbers
    }

    /// Whether the view has more columns than rows, so that no method should square them.
    pub fn is_wide(&self) -> bool {
        self.column_count() > self.row_count()
    }

    /// Whether the view's columns are mixtures of the underlying ones.
    pub(crate) fn is_projected(&self) -> bool {
        self.map.as_ref().is_some_and(|map| map.factors().is_none())
    }

    pub(crate) fn affine(&self) -> Arc<Affine> {
        self.map.clone().unwrap_or_else(|| Arc::new(Affine::identity(self.data.ncols())))
    }

    /// Calls `then` on a written copy of the view.
    pub(crate) fn written<T>(&self, then: impl FnOnce(View<'_>) -> Result<T>) -> Result<T> {
        self.rewritten(&self.to_finite_array()?, self.names.clone(), then)?
    }

    /// Those of `columns` that the view has, as a new row-major matrix.
    pub fn columns(&self, columns: Range<usize>) -> Array2<f64> {
        let (data, map) = self.narrowed(columns);
        write_rows(&data, &self.rows, &map).0
    }

    /// Those of `columns` that the view has, each as a list. NaN and infinity pass through.
    pub fn column_lists(&self, columns: Range<usize>) -> Vec<Vec<f64>> {
        let (data, map) = self.narrowed(columns);
        let mut lists: Vec<_> = map.shift.iter().map(|_| room(self.row_count())).collect();
        Mapper::new(&map).walk(&data, &self.rows, |_, block| {
            for (column, list) in lists.iter_mut().enumerate() {
                list.extend(block.rows().map(|row| row[column]));
            }
        });
        lists
    }

    /// The part of the underlying matrix and of the map that gives these `columns`.
    fn narrowed(&self, columns: Range<usize>) -> (ArrayView2<'_, f64>, Affine) {
        let end = columns.end.min(self.column_count());
        let columns = columns.start.min(end)..end;
        let map = self.affine();
        let part = |values: &ndarray::Array1<f64>| values.slice(s![columns.clone()]).to_owned();
        let (data, centre, linear) = match &map.linear {
            Linear::Scale(factors) => {
                let data = self.data.slice(s![.., columns.clone()]);
                (data, part(&map.centre), Linear::Scale(part(factors)))
            }
            Linear::Project(matrix) => {
                let matrix = matrix.slice(s![.., columns.clone()]).to_owned();
                (self.data.view(), map.centre.clone(), Linear::Project(matrix))
            }
        };
        (data, Affine { centre, linear, shift: part(&map.shift) })
    }

    /// Finds the cause of a result that is not finite.
    pub(crate) fn why_not_finite(&self) -> Error {
        let mut largest = (0, 0, 0.0f64);
        for row in self.rows.iter() {
            for (column, &value) in self.data.row(row).iter().enumerate() {
                if !value.is_finite() {
                    return self.locate(require::not_finite(value).at_row(row), column);
                }
                if value.abs() > largest.2.abs() {
                    largest = (row, column, value);
                }
            }
        }
        let (row, column, value) = largest;
        self.locate(require::out_of_range(value).at_row(row), column)
    }
}

/// Writes the mapped rows, and says whether all that it wrote is finite.
fn write_rows(data: &Matrix, rows: &Rows, map: &Affine) -> (Array2<f64>, bool) {
    let width = map.shift.len();
    let mut output = crate::matrix::zeros(rows.len(), width);
    if output.is_empty() {
        return (output, true);
    }
    let (mapper, task) = (Mapper::new(map), task_rows(data.ncols()));
    let write = |(index, output): (usize, &mut [f64])| {
        let mut is_finite = true;
        mapper.walk(data, &rows.slice(index * task..(index + 1) * task), |positions, block| {
            let output = &mut output[positions.start * width..positions.end * width];
            is_finite &= vectorized(
                #[inline(always)]
                || {
                    for (to, from) in output.chunks_exact_mut(width).zip(block.rows()) {
                        to.copy_from_slice(&from[..width]);
                    }
                    output.iter().fold(true, |all, value| all & value.is_finite())
                },
            );
        });
        is_finite
    };
    let tasks =
        output.as_slice_mut().expect("a new array is row-major").par_chunks_mut(task * width);
    let is_finite = tasks.enumerate().map(write).reduce(|| true, |a, b| a & b);
    (output, is_finite)
}

/// A map, laid out for the kernels.
struct Mapper {
    centre: Vec<f64>,
    /// The shift is its last row, which meets the reader's column of ones.
    projection: Option<Panel>,
    /// The factors and the shift as padded rows, unless they change nothing.
    scaling: Option<Panel>,
}

impl Mapper {
    fn new(map: &Affine) -> Self {
        let (inputs, shift) = (map.centre.len(), &map.shift);
        let (projection, scaling) = match &map.linear {
            Linear::Project(matrix) => {
                let entry = |i, j| *matrix.get([i, j]).unwrap_or(&shift[j]);
                (Some(Panel::from_fn(inputs + 1, shift.len(), entry)), None)
            }
            Linear::Scale(factors) => {
                let changes = factors.iter().zip(shift).any(|pair| pair != (&1.0, &0.0));
                // The reader's own columns pass unchanged.
                let entry =
                    |i: usize, j| [factors, shift][i].get(j).copied().unwrap_or([1.0, 0.0][i]);
                (None, changes.then(|| Panel::from_fn(2, inputs + 2, entry)))
            }
        };
        Self { centre: map.centre.to_vec(), projection, scaling }
    }

    /// Shows `visit` each block of mapped `rows`, with its positions. Rows may have further columns.
    fn walk(&self, data: &Matrix, rows: &Rows, mut visit: impl FnMut(Range<usize>, &Panel)) {
        let reader = if self.projection.is_some() { Reader::deep } else { Reader::new };
        let mut reader = reader(data, rows, &self.centre);
        let size = reader.capacity();
        let mut scores =
            self.projection.as_ref().map(|matrix| Panel::zeros(size, matrix.columns()));
        for positions in blocks(0..rows.len(), size) {
            let (mut block, _) = reader.load(positions.clone());
            if let Some(scaling) = &self.scaling {
                block.scale_columns(scaling);
            }
            if let Some((scores, matrix)) = scores.as_mut().zip(self.projection.as_ref()) {
                project(scores, block, matrix);
                block = scores;
            }
            visit(positions, block);
        }
    }
}
