//! The tests of `check`.

mod awkward;
mod faults;
mod output;
mod reference;
mod settings;

use fitcheck_core::Random;
use fitcheck_report::prelude::*;
use fitcheck_table::{Column, CsvReader, Table};

fn dataset(name: &str) -> Table {
    let reader = if name == "wdbc" { CsvReader::new().no_header() } else { CsvReader::new() };
    reader.read(format!("{}/../../datasets/{name}.csv", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Normal columns `a`, `b` and `c`, and a `y` made of them, the row's index and a normal error.
fn simulated(rows: usize, y: impl Fn([f64; 3], usize, f64) -> f64) -> Table {
    let mut random = Random::new(7);
    let [a, b, c, errors] = [(); 4].map(|()| random.normals(rows));
    let y = Column::new("y", (0..rows).map(|i| y([a[i], b[i], c[i]], i, errors[i])));
    Table::from_columns([Column::new("a", a), Column::new("b", b), Column::new("c", c), y]).unwrap()
}

fn linear(rows: usize) -> Table {
    simulated(rows, |[a, b, _], _, error| a + b + error)
}

fn binary(rows: usize) -> Table {
    simulated(rows, |[a, b, _], _, error| f64::from(a + b + error > 0.0))
}

/// The checks that gave a warning or a problem.
fn alarms(report: &Report) -> Vec<FindingId> {
    let raised = report.findings.iter().filter(|finding| finding.severity > Severity::Note);
    raised.map(|finding| finding.id).collect()
}

fn has_passed(report: &Report, id: FindingId) -> bool {
    report.passed.iter().any(|one| one.id == id)
}

fn is_skipped(report: &Report, id: FindingId) -> bool {
    report.not_applicable.iter().any(|one| one.id == id)
}
