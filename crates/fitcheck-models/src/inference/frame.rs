//! The rows that a fit uses, with their response, weights and offset.

use std::ops::Range;

use fitcheck_core::matrix::{Moments, Order, Relation};
use fitcheck_core::solve::{LeastSquares, LeastSquaresSolution};
use fitcheck_core::{
    Classes, Error, ErrorKind, Result, Rows, Target, Task, View, Warning, require,
};
use fitcheck_formula::{Formula, Schema};
use fitcheck_table::{Column, Table};
use ndarray::{Axis, aview1};

use super::arguments::{Source, Weights};
use crate::saved::Chunks;

/// The most columns of a design. Inference holds a few matrices of their square.
const MOST_COLUMNS: usize = 5_000;

/// Up to this many cells the design is written whole, which lets the solver be most precise.
const WHOLE_CELLS: usize = 1 << 19;

/// Every list here has an entry for each of `rows`.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub(super) table: Table,
    pub(super) schema: Schema,
    pub(super) rows: Rows,
    /// The response; for classes, their codes.
    pub(super) observed: Vec<f64>,
    pub(super) classes: Classes,
    pub(super) offset: Option<Vec<f64>>,
    pub(super) weights: Option<Vec<f64>>,
    pub(super) weights_name: Option<String>,
    pub(super) dropped: Option<Warning>,
}

/// A least-squares problem on a frame's design.
pub(super) struct Regression<'a> {
    pub(super) response: &'a [f64],
    pub(super) weights: Option<&'a [f64]>,
    pub(super) intercept: bool,
    /// Columns to put after the design's.
    pub(super) added: &'a [Vec<f64>],
}

impl Frame {
    pub(super) fn new(
        mut formula: Formula,
        table: &Table,
        weights: Option<Weights>,
        task: Task,
    ) -> Result<Self> {
        let count = table.row_count();
        require::at_least("the table", count, 1)?;
        let weights = match weights.map(|weights| weights.0) {
            Some(Source::Named(name)) => {
                formula = formula.excluding([&name]);
                Some(table.column(&name)?.clone())
            }
            Some(Source::Given(column)) => Some(column),
            None => None,
        };
        let values = weights.as_ref().map(|column| column.to_weights(count)).transpose()?;
        let mut dropped = weights.as_ref().map(Column::missing_rows).unwrap_or_default();
        let schema = formula.learn(&View::new(table).without_rows(&dropped))?;
        let width = schema.column_names().len();
        if width > MOST_COLUMNS {
            let problem =
                format!("the model has {width} columns, over the limit of {MOST_COLUMNS}");
            let remedy = "use fewer terms or levels, or a penalised pipeline";
            return Err(Error::new(ErrorKind::LimitExceeded, problem, remedy));
        }
        let target = schema.response(table, task)?;
        dropped.extend([schema.incomplete_rows(table)?, target.missing_rows()].concat());
        dropped.sort_unstable();
        dropped.dedup();

        let mut rows = Rows::all(count).without(&dropped);
        if let Some(values) = values.as_ref().filter(|values| values.contains(&0.0)) {
            rows = rows.iter().filter(|&row| values[row] > 0.0).collect();
        }
        if rows.is_empty() {
            let problem = "every row has a missing value or a weight of 0";
            return Err(Error::new(
                ErrorKind::TooFewValues,
                problem,
                "give some complete rows a weight",
            ));
        }
        let (observed, classes) = response_at(target, &rows);
        Ok(Self {
            offset: schema.design(table)?.offset(&rows)?,
            weights: values.map(|values| rows.gather(&values)),
            weights_name: weights.map(|column| column.name().into()),
            dropped: (!dropped.is_empty()).then(|| Warning::dropped_rows(dropped, count)),
            table: table.clone(),
            schema,
            rows,
            observed,
            classes,
        })
    }

    pub(super) fn design(&self) -> Result<Chunks<'_>> {
        Chunks::new(&self.schema, &self.table, self.rows.clone())
    }

    /// How many columns the design has, without the intercept.
    pub(super) fn width(&self) -> usize {
        self.schema.column_names().len()
    }

    /// The relation of each of the `aliased` columns, with that column's name.
    pub(super) fn aliases(
        &self,
        aliased: &[usize],
        relations: &[Relation],
    ) -> Vec<(String, Relation)> {
        let names = aliased.iter().map(|&column| self.schema.column_names()[column].clone());
        names.zip(relations.iter().cloned()).collect()
    }

    pub(super) fn dropped_count(&self) -> usize {
        self.dropped.as_ref().map_or(0, |dropped| dropped.rows.len())
    }

    pub(super) fn weight(&self, position: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[position])
    }

    pub(super) fn offset(&self, position: usize) -> f64 {
        self.offset.as_ref().map_or(0.0, |offset| offset[position])
    }

    /// The value of `compute` at each position.
    pub(super) fn each(&self, compute: impl Fn(usize) -> f64) -> Vec<f64> {
        (0..self.rows.len()).map(compute).collect()
    }

    /// The problem of explaining `response` as the model does its own.
    pub(super) fn regression<'a>(&'a self, response: &'a [f64]) -> Regression<'a> {
        let (weights, intercept) = (self.weights.as_deref(), self.schema.has_intercept());
        Regression { response, weights, intercept, added: &[] }
    }

    /// Solves from the merged moments of chunks, and writes the whole design only if it is small or
    /// the moments hold too few digits.
    pub(super) fn solve(&self, problem: &Regression<'_>) -> Result<LeastSquaresSolution> {
        let solver = LeastSquares { intercept: problem.intercept, penalty: 0.0 };
        let (design, count) = (self.design()?, self.rows.len());
        if count > design.size().max(self.width()) && count * self.width() > WHOLE_CELLS {
            let moments = design.reduce(
                |chunk| problem.posed(&design, chunk, |view| view.moments(Order::WithResponse)),
                |mut left: Moments, right| left.merge(&right).map(|()| left),
            )?;
            if let Some(solution) = solver.solve_moments(&moments) {
                return Ok(solution);
            }
        }
        problem.posed(&design, 0..count, |view| solver.solve(view))
    }
}

impl Regression<'_> {
    /// Calls `then` on the part of the problem that is at `positions`.
    fn posed<T>(
        &self,
        design: &Chunks<'_>,
        positions: Range<usize>,
        then: impl FnOnce(&View<'_>) -> Result<T>,
    ) -> Result<T> {
        design.with_rows(positions.clone(), |mut matrix| {
            for column in self.added {
                matrix.push(Axis(1), aview1(&column[positions.clone()])).expect("the rows agree");
            }
            let target = Target::Numbers(self.response[positions.clone()].to_vec());
            let weights = self.weights.map(|weights| &weights[positions]);
            then(&View::new(&*matrix).with_weights(weights)?.with_target(&target)?)
        })
    }
}

/// The response at `rows` as numbers, and the classes that occur there.
fn response_at(target: Target, rows: &Rows) -> (Vec<f64>, Classes) {
    match target {
        Target::Numbers(numbers) if numbers.len() == rows.len() => (numbers, Classes::default()),
        Target::Numbers(numbers) => (rows.gather(&numbers), Classes::default()),
        Target::Classes { codes, classes } => {
            let mut occurs = vec![false; classes.len()];
            rows.iter().for_each(|row| occurs[codes[row] as usize] = true);
            let kept: Vec<_> = (0..classes.len()).filter(|&code| occurs[code]).collect();
            let rank = |row: usize| kept.partition_point(|&code| code < codes[row] as usize) as f64;
            (
                rows.iter().map(rank).collect(),
                kept.iter().map(|&code| classes[code].clone()).collect(),
            )
        }
    }
}
