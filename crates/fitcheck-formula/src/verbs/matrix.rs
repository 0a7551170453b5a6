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
    let intercept = schema.has_intercept().then(|| ("(Intercept)", vec![1.0; rows.len()]));
    let names = schema.column_names().iter().map(String::as_str);
    let columns = intercept.into_iter().chain(names.zip(schema.design(table)?.to_columns(&rows)?));
    let spread = |(name, values): (&str, Vec<f64>)| {
        if dropped.is_empty() {
            return Column::new(name, values);
        }
        let mut cells = vec![f64::NAN; table.row_count()];
        rows.iter().zip(values).for_each(|(row, value)| cells[row] = value);
        Column::new(name, cells)
    };
    Table::from_columns(columns.collect::<Vec<_>>().into_par_iter().map(spread).collect::<Vec<_>>())
}
