//! What a result must disclose although it is not an error.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that happened on the way to a result and bears on how to read it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Warning {
    /// The sort of warning.
    pub kind: WarningKind,
    /// What happened and what to do, in a sentence that gives no row indices.
    pub message: String,
    /// The indices of the rows concerned, in the caller's data.
    pub rows: Vec<usize>,
    /// The names of the columns or classes concerned.
    pub names: Vec<String>,
}

/// The sort of a [`Warning`], for programs that react to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WarningKind {
    /// Rows with missing values were left out.
    DroppedRows,
    /// Columns repeat what earlier ones hold, so their coefficients are not estimable.
    AliasedColumns,
    /// New rows break the pattern of an aliased column, so they have no prediction.
    InestimableRows,
    /// A class has no training rows, so it is never predicted.
    AbsentClass,
    /// Test rows hold a level that training lacks, so they were not scored.
    UnscoredRows,
    /// A score has no value on some rows.
    UndefinedScore,
    /// A few losses dominate, so an interval may cover less often than it says.
    HeavyTailedLoss,
    /// The model fits its rows exactly, so its tests mean little.
    PerfectFit,
    /// Part of a file was set aside, such as a title, or a column's reading is in doubt.
    FileLayout,
    /// Anything that a caller's own estimator reports.
    Other,
}

impl Warning {
    /// A warning about no row or column in particular.
    pub fn new(kind: WarningKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), rows: Vec::new(), names: Vec::new() }
    }

    /// Says that `rows`, out of `total`, were left out for their missing values.
    pub fn dropped_rows(rows: Vec<usize>, total: usize) -> Self {
        let verb = if rows.len() == 1 { "was" } else { "were" };
        let message = format!("{} of {total} rows {verb} dropped for missing values", rows.len());
        Self::new(WarningKind::DroppedRows, message).with_rows(rows)
    }

    /// Says that the columns with these names are not estimable.
    pub fn aliased_columns(names: Vec<String>) -> Self {
        let message = format!(
            "not estimable, being constant or a combination of earlier columns: {}",
            crate::output::listing(&names)
        );
        Self::new(WarningKind::AliasedColumns, message).with_names(names)
    }

    /// Records the rows concerned.
    pub fn with_rows(self, rows: Vec<usize>) -> Self {
        Self { rows, ..self }
    }

    /// Records the columns or classes concerned.
    pub fn with_names(self, names: Vec<String>) -> Self {
        Self { names, ..self }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
