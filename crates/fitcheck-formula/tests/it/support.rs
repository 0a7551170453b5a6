//! Tables and checks that the tests share.

use fitcheck_core::{Error, ErrorKind, Result, View};
use fitcheck_formula::{Formula, Schema};
use fitcheck_table::{Column, Table};

pub(crate) fn dataset(name: &str) -> Result<Table> {
    Table::read_csv(format!("{}/../../datasets/{name}.csv", env!("CARGO_MANIFEST_DIR")))
}

pub(crate) fn small() -> Result<Table> {
    Table::new()
        .with_column("x", 1..=6)?
        .with_column("y", [2, 3, 7, 6, 11, 12])?
        .with_column("g", ["a", "b", "c", "a", "b", "c"])
}

/// The table `made` of `xtask/reference/formulas.R`.
pub(crate) fn made() -> Result<Table> {
    let rows = || 1..=36_usize;
    Table::from_columns([
        Column::new("y", rows().map(|i| i % 7)),
        Column::new("a", rows().map(|i| ["p", "q"][i % 2])),
        Column::new("b", rows().map(|i| ["u", "v", "w"][i / 2 % 3])),
        Column::new("l", rows().map(|i| i % 5 < 2)),
        Column::new("x", rows().map(|i| i as f64 / 4.0)),
        Column::new("z", rows().map(|i| i * i % 11 + 1)),
    ])
}

pub(crate) fn learn(formula: &str, table: &Table) -> Result<Schema> {
    Formula::parse(formula)?.learn(&View::new(table))
}

/// Requires an error of this `kind` whose message has each of `parts`.
#[track_caller]
pub(crate) fn refused<T>(result: Result<T>, kind: ErrorKind, parts: &[&str]) -> Error {
    let Err(error) = result else { panic!("no error with {parts:?}") };
    assert_eq!(error.kind(), kind, "{error}");
    for part in parts {
        assert!(error.to_string().contains(part), "`{part}` is not in: {error}");
    }
    error
}
