//! Which rows of a new table can be predicted.

use fitcheck_core::output::listing;
use fitcheck_core::{Result, Rows, Warning, WarningKind};
use fitcheck_table::Table;

use super::{Chunks, SavedModel};

impl SavedModel {
    /// The design on the rows of `table` that have a prediction, and warnings of the others.
    pub(crate) fn predictable_rows<'a>(
        &'a self,
        table: &'a Table,
    ) -> Result<(Chunks<'a>, Vec<Warning>)> {
        let (count, incomplete) = (table.row_count(), self.schema.incomplete_rows(table)?);
        let mut design = Chunks::new(&self.schema, table, Rows::all(count).without(&incomplete))?;
        let (inestimable, names) = self.inestimable_rows(&design)?;
        design.rows = design.rows.without(&inestimable);

        let warning = |kind, rows: Vec<usize>, reason: &str| {
            let message = format!("no prediction for {} of {count} rows, {reason}", rows.len());
            (!rows.is_empty()).then(|| Warning::new(kind, message).with_rows(rows))
        };
        let reason = format!("which would need an estimate for {}", listing(&names));
        let warnings = [
            warning(WarningKind::DroppedRows, incomplete, "for missing values"),
            warning(WarningKind::InestimableRows, inestimable, &reason)
                .map(|warning| warning.with_names(names)),
        ];
        Ok((design, warnings.into_iter().flatten().collect()))
    }

    /// The rows that break an aliased column's relation, and the first column that each breaks.
    fn inestimable_rows(&self, design: &Chunks<'_>) -> Result<(Vec<usize>, Vec<String>)> {
        if self.aliased.is_empty() {
            return Ok(Default::default());
        }
        let first_broken = |row: &[f64]| {
            let index = self.aliased.iter().position(|(_, relation)| !relation.holds(row));
            index.map_or(f64::NAN, |index| index as f64)
        };
        let found = design.map(|view| Ok(view.map_rows(&first_broken)))?;
        let broken = design.rows.iter().zip(found).filter(|(_, index)| !index.is_nan());
        let (rows, mut indices): (Vec<_>, Vec<_>) =
            broken.map(|(row, index)| (row, index as usize)).unzip();
        indices.sort_unstable();
        indices.dedup();
        Ok((rows, indices.into_iter().map(|index| self.aliased[index].0.clone()).collect()))
    }
}
