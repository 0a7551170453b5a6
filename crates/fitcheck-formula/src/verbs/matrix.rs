//! The design as a table.

use fitcheck_core::{Result, Rows, View};
use fitcheck_table::{Column, Table};
use rayon::prelude::*;

use crate::Formula;

/// The design of `formula` with R's column names, and `(Intercept)` first if there is one.
///
/// There is a row for each row of `table`. Where a predictor or the response is missing, R drops
/// the row; here all its cells are missing.
///
/// ```
/// use fitcheck_table::Table;
///
/// let table = Table::new().with_column("x", [1, 2, 3])?.with_column("g", ["a", "b", "a"])?;
/// let matrix = fitcheck_formula::model_matrix(&table, "~ x * g")?;
/// assert_eq!(matrix.names(), ["(Intercept)", "x", "gb", "x:gb"]);
/// assert_eq!(matrix.numbers("x:gb")?, [0.0, 2.0, 0.0]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn model_matrix(table: &Table, formula: &str) -> Result<Table> {
    let formula = Formula::parse(formula)?;
    let schema = formula.learn(&View::new(table))?;
    let mut dropped = schema.incomplete_rows(table)?;
    let response = formula.response_columns().into_iter().flat_map(|name| table.column(name));
    dropped.extend(response.flat_map(Column::missing_rows));
    let rows = Rows::all(table.row_count()).without(&dropped);
    let design = schema.design(table)?.to_array(&rows)?;

    let spread = |name: &str, values: &mut dyn Iterator<Item = &f64>| {
        let mut cells = vec![f64::NAN; table.row_count()];
        rows.iter().zip(values).for_each(|(row, &value)| cells[row] = value);
        Column::new(name, cells)
    };
    let intercept =
        schema.has_intercept().then(|| spread("(Intercept)", &mut std::iter::repeat(&1.0)));
    let names = schema.column_names().par_iter().enumerate();
    let columns: Vec<_> =
        names.map(|(at, name)| spread(name, &mut design.column(at).iter())).collect();
    Table::from_columns(intercept.into_iter().chain(columns))
}
