//! Tests of tables and of the files that hold them.

mod ambiguous;
mod large;
mod memory;
mod options;
mod properties;
mod saved_as;
mod writing;

use fitcheck_core::Error;
use fitcheck_table::{CsvReader, Table};

/// The text of a shipped data set.
fn dataset(name: &str) -> String {
    let path = format!("{}/../../datasets/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

#[track_caller]
fn read(text: impl AsRef<[u8]>) -> Table {
    read_with(CsvReader::new(), text)
}

#[track_caller]
fn read_with(reader: CsvReader, text: impl AsRef<[u8]>) -> Table {
    reader.read_from(text.as_ref()).unwrap()
}

#[track_caller]
fn refusal(text: impl AsRef<[u8]>) -> Error {
    CsvReader::new().read_from(text.as_ref()).unwrap_err()
}

/// A column's cells as text, with `_` for a missing one.
#[track_caller]
fn cells(table: &Table, name: &str) -> Vec<String> {
    let column = table.column(name).unwrap();
    column.iter().map(|cell| cell.map_or("_".into(), |cell| cell.to_string())).collect()
}
