//! Rearranging one column at a time, for permutation importance.

use fitcheck_core::Rows;
use fitcheck_core::data::Columns;

use super::Table;

impl Columns for Table {
    fn column_labels(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.name().to_owned()).collect()
    }

    fn refill(&self, copy: &mut Self, column: usize, rows: &Rows) {
        assert_eq!(rows.len(), copy.row_count, "a column has one cell for each row");
        copy.columns[column] = self.columns[column].gather(rows);
    }
}
