//! What a fit remembers of its columns, in order to speak of them.

use std::sync::Arc;

use fitcheck_core::matrix::Relation;
use fitcheck_core::output::printable;
use fitcheck_core::{Error, ErrorKind, Result, View, Warning};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Columns {
    names: Option<Arc<[String]>>,
    pub(super) aliased: Vec<usize>,
    relations: Vec<Relation>,
}

impl Columns {
    pub(super) fn new(view: &View<'_>, aliased: Vec<usize>, relations: Vec<Relation>) -> Self {
        Self { names: view.names().cloned(), aliased, relations }
    }

    pub(super) fn name(&self, column: usize) -> String {
        let name = self.names.as_ref().and_then(|names| names.get(column));
        name.cloned().unwrap_or_else(|| format!("x[{column}]"))
    }

    /// A coefficient for printing: NaN, which prints as `NA`, where it is not estimable.
    pub(super) fn estimate(&self, column: usize, coefficient: f64) -> f64 {
        if self.aliased.contains(&column) { f64::NAN } else { coefficient }
    }

    /// The name and relation of each aliased column.
    pub(crate) fn aliases(&self) -> impl Iterator<Item = (String, &Relation)> {
        self.aliased.iter().map(|&column| self.name(column)).zip(&self.relations)
    }

    pub(super) fn require_estimable(&self, view: &View<'_>) -> Result<()> {
        let broken = |row: &[f64]| self.relations.iter().position(|relation| !relation.holds(row));
        let found = view.map_rows(&|row| broken(row).map_or(f64::NAN, |index| index as f64));
        let Some(position) = found.iter().position(|index| !index.is_nan()) else { return Ok(()) };
        let name =
            self.aliases().nth(found[position] as usize).map(|(name, _)| name).unwrap_or_default();
        let problem = format!(
            "there is no estimate for this row: `{}` was constant or a combination of earlier columns in training, and is not here",
            printable(&name)
        );
        let remedy = "drop that column, add a penalty, or train on rows like this one";
        Err(Error::new(ErrorKind::Undefined, problem, remedy).at_row(view.rows().at(position)))
    }

    pub(super) fn warning(&self) -> Option<Warning> {
        let names = self.aliased.iter().map(|&column| self.name(column)).collect();
        (!self.aliased.is_empty()).then(|| Warning::aliased_columns(names))
    }
}
