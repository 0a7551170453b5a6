//! What a fit remembers of its columns, in order to speak of them.

use std::sync::Arc;

use fitcheck_core::{View, Warning};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Columns {
    names: Option<Arc<[String]>>,
    pub(super) aliased: Vec<usize>,
}

impl Columns {
    pub(super) fn new(view: &View<'_>, aliased: Vec<usize>) -> Self {
        Self { names: view.names().cloned(), aliased }
    }

    pub(super) fn name(&self, column: usize) -> String {
        let name = self.names.as_ref().and_then(|names| names.get(column));
        name.cloned().unwrap_or_else(|| format!("x[{column}]"))
    }

    /// A coefficient for printing: NaN, which prints as `NA`, where it is not estimable.
    pub(super) fn estimate(&self, column: usize, coefficient: f64) -> f64 {
        if self.aliased.contains(&column) { f64::NAN } else { coefficient }
    }

    pub(super) fn warning(&self) -> Option<Warning> {
        let names = self.aliased.iter().map(|&column| self.name(column)).collect();
        (!self.aliased.is_empty()).then(|| Warning::aliased_columns(names))
    }
}
