//! Reading the values of a matrix view.

use std::ops::Range;
use std::sync::Arc;

use ndarray::{Array2, s};
use rayon::prelude::*;

use super::affine::{Affine, Linear};
use crate::kernels::{Panel, Reader, blocks, project, task_rows, vectorized};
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
        let (writer, width) = (Writer::new(&self.affine()), self.column_count());
        let task = task_rows(4 * width);
        let mut numbers = vec![0.0; self.row_count()];
        let scratch = || vec![0.0; task.min(self.row_count()) * width];
        numbers.par_chunks_mut(task).enumerate().for_each_init(
            scratch,
            |values, (index, numbers)| {
                let rows = self.rows.slice(index * task..(index + 1) * task);
                writer.write(self.data, &rows, &mut values[..rows.len() * width]);
                for (row, number) in numbers.iter_mut().enumerate() {
                    *number = summarise(&values[row * width..][..width]);
                }
            },
        );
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
        write_rows(&data, &self.rows, &Affine { centre, linear, shift: part(&map.shift) }).0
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
    let (writer, task) = (Writer::new(map), task_rows(data.ncols()));
    let tasks =
        output.as_slice_mut().expect("a new array is row-major").par_chunks_mut(task * width);
    let write =
        |(index, output)| writer.write(data, &rows.slice(index * task..(index + 1) * task), output);
    let is_finite = tasks.enumerate().map(write).reduce(|| true, |a, b| a & b);
    (output, is_finite)
}

/// A map, laid out for the kernels.
struct Writer {
    centre: Vec<f64>,
    projection: Option<Panel>,
    factors: Vec<f64>,
    shift: Vec<f64>,
}

impl Writer {
    fn new(map: &Affine) -> Self {
        let width = map.shift.len();
        let (factors, projection) = match &map.linear {
            Linear::Scale(factors) => (factors.to_vec(), None),
            Linear::Project(matrix) => (
                vec![1.0; width],
                Some(Panel::from_fn(matrix.nrows(), width, |i, j| matrix[[i, j]])),
            ),
        };
        Self { centre: map.centre.to_vec(), projection, factors, shift: map.shift.to_vec() }
    }

    /// Fills `output` with the mapped `rows`, and says whether all of it is finite.
    fn write(&self, data: &Matrix, rows: &Rows, output: &mut [f64]) -> bool {
        let mut reader = Reader::new(data, rows, &self.centre);
        let (size, width) = (reader.capacity(), self.shift.len().max(1));
        let mut scores = Panel::zeros(if self.projection.is_some() { size } else { 0 }, width);
        let mut is_finite = true;
        for (block, output) in blocks(0..rows.len(), size).zip(output.chunks_mut(size * width)) {
            let (mut block, _) = reader.load(block);
            if let Some(projection) = &self.projection {
                project(&mut scores, block, projection);
                block = &mut scores;
            }
            is_finite &= vectorized(
                #[inline(always)]
                || {
                    for (to, from) in output.chunks_exact_mut(width).zip(block.rows()) {
                        let steps = self.factors.iter().zip(&self.shift);
                        for ((to, from), (factor, shift)) in to.iter_mut().zip(from).zip(steps) {
                            *to = from * factor + shift;
                        }
                    }
                    output.iter().fold(true, |all, value| all & value.is_finite())
                },
            );
        }
        is_finite
    }
}
