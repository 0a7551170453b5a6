//! Grids of predictor values, for looking at a model's predictions.

use fitcheck_core::matrix::Impute;
use fitcheck_core::output::printable;
use fitcheck_core::{Error, ErrorKind, Label, Response, Result, Target, Task, require};
use fitcheck_table::{Column, Table};

use crate::{Formula, limits};

/// Every combination of the values of some columns, the first varying slowest.
///
/// A column's name stands for its distinct values, sorted; see [`Axes`] for the rest.
///
/// ```
/// use fitcheck_formula::{data_grid, seq_range};
/// use fitcheck_table::Table;
///
/// let table = Table::new().with_column("x", [5, 1, 2])?.with_column("g", ["b", "a", "b"])?;
/// assert_eq!(data_grid(&table, "x")?.numbers("x")?, [1.0, 2.0, 5.0]);
///
/// let grid = data_grid(&table, (seq_range(&table, "x", 3)?, "g"))?;
/// assert_eq!(grid.numbers("x")?, [1.0, 1.0, 3.0, 3.0, 5.0, 5.0]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn data_grid(table: &Table, axes: impl Axes) -> Result<Table> {
    let mut columns = Vec::new();
    axes.add_to(&mut columns, table).map_err(|error| table.locate(error))?;
    let size = columns.iter().fold(1, |size, axis| axis.len().saturating_mul(size));
    if size > limits::GRID || size.saturating_mul(columns.len()) > 10 * limits::GRID {
        let sizes: Vec<_> =
            columns.iter().map(|c| format!("{} of `{}`", c.len(), c.name())).collect();
        let problem = format!("a grid of {} is too large", fitcheck_core::output::listing(&sizes));
        return Err(limits::exceeded(problem, "take fewer values with `seq_range`"));
    }
    let mut repeats = size;
    let mut crossed = Vec::new();
    for axis in columns {
        let count = axis.len();
        repeats /= count.max(1);
        let rows = (0..size).map(|row| row / repeats % count);
        crossed.extend_from_slice(Table::from_columns([axis])?.select_rows(rows)?.columns());
    }
    Table::from_columns(crossed)
}

/// A table of `count` evenly spaced numbers, from the least to the greatest in a column.
///
/// ```
/// let table = fitcheck_table::Table::new().with_column("x", [Some(4), None, Some(1)])?;
/// assert_eq!(fitcheck_formula::seq_range(&table, "x", 3)?.numbers("x")?, [1.0, 2.5, 4.0]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn seq_range(table: &Table, column: &str, count: usize) -> Result<Table> {
    let wanted = format!("from 2 to {}", limits::GRID);
    require::setting("the number of values", count, (2..=limits::GRID).contains(&count), &wanted)?;
    let numbers = table.numbers(column)?;
    if let Some(row) = numbers.iter().position(|value| value.is_infinite()) {
        return Err(table
            .locate(require::not_finite(numbers[row]).at_row(row).in_column(printable(column))));
    }
    require_values(table.column(column)?).map_err(|error| table.locate(error))?;
    let [low, high] = [f64::min, f64::max].map(|pick| numbers.iter().copied().fold(f64::NAN, pick));
    // In halves, so that the widest range does not overflow.
    let half_step = (high / 2.0 - low / 2.0) / (count - 1) as f64;
    let inner = (1..count - 1).map(|index| 2.0 * (low / 2.0 + index as f64 * half_step));
    Table::new().with_column(column, [low].into_iter().chain(inner).chain([high]))
}

/// What [`data_grid`] crosses.
///
/// | Given | Values |
/// |---|---|
/// | A column's name | Its distinct values in the table, sorted, without the missing one |
/// | A [`Column`], or a [`Table`] as from [`seq_range`] | Each column's cells, as they are |
/// | A `&`[`Formula`], last | One typical value for each predictor that is not yet in the grid |
/// | An array, vector or tuple of these | Each in turn |
///
/// The typical value is the median of numbers, and the most common level of a factor.
pub trait Axes {
    /// Adds a column of values to `axes` for each axis.
    fn add_to(self, axes: &mut Vec<Column>, table: &Table) -> Result<()>;
}

impl Axes for &str {
    fn add_to(self, axes: &mut Vec<Column>, table: &Table) -> Result<()> {
        axes.push(Column::new(self, distinct(table.column(self)?)?.1));
        Ok(())
    }
}

impl Axes for Column {
    fn add_to(self, axes: &mut Vec<Column>, _: &Table) -> Result<()> {
        axes.push(self);
        Ok(())
    }
}

impl Axes for Table {
    fn add_to(self, axes: &mut Vec<Column>, table: &Table) -> Result<()> {
        self.columns().to_vec().add_to(axes, table)
    }
}

impl Axes for &Formula {
    fn add_to(self, axes: &mut Vec<Column>, table: &Table) -> Result<()> {
        let given = Table::from_columns(axes.iter().map(|axis| Column::new(axis.name(), [0; 0])))?;
        for input in self.plan(table)?.program.inputs {
            if given.position(&input.name).is_some() {
                continue;
            }
            let column = table.column(&input.name)?;
            let typical = if input.imputable {
                require_values(column)?;
                Impute::Median.value(&column.to_numbers()?, None).map(Label::number)
            } else {
                let (target, labels) = distinct(column)?;
                let mut counts = vec![0; labels.len()];
                let present = target.codes()?.iter().filter(|&&code| code != Target::MISSING);
                present.for_each(|&code| counts[code as usize] += 1);
                labels.into_iter().zip(counts).rev().max_by_key(|pair| pair.1).map(|pair| pair.0)
            };
            axes.push(Column::new(&input.name, [typical]));
        }
        Ok(())
    }
}

impl<A: Axes> Axes for Vec<A> {
    fn add_to(self, axes: &mut Vec<Column>, table: &Table) -> Result<()> {
        self.into_iter().try_for_each(|axis| axis.add_to(axes, table))
    }
}

impl<A: Axes, const N: usize> Axes for [A; N] {
    fn add_to(self, axes: &mut Vec<Column>, table: &Table) -> Result<()> {
        Vec::from(self).add_to(axes, table)
    }
}

macro_rules! tuples {
    ($(($($type:ident $place:tt),*))*) => {$(
        impl<$($type: Axes),*> Axes for ($($type,)*) {
            fn add_to(self, axes: &mut Vec<Column>, table: &Table) -> Result<()> {
                $(self.$place.add_to(axes, table)?;)*
                Ok(())
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));

fn distinct(column: &Column) -> Result<(Target, Vec<Label>)> {
    require_values(column)?;
    column.encode(&(), Task::Classification)
}

fn require_values(column: &Column) -> Result<()> {
    if column.missing_count() < column.len() {
        return Ok(());
    }
    let error = Error::new(ErrorKind::TooFewValues, "the column has no values", "leave it out");
    Err(error.in_column(printable(column.name())))
}
