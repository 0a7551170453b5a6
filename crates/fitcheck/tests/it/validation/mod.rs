//! Validation of the real models.

mod folds;
mod formulas;
mod intervals;
mod own_models;
mod scikit_learn;
mod tuning;

use fitcheck::estimator::Then;
use fitcheck::prelude::*;
use fitcheck::{ErrorKind, Warning, WarningKind};

fn table(name: &str) -> Result<Table> {
    let reader = if name == "wdbc" { CsvReader::new().no_header() } else { CsvReader::new() };
    reader.read(format!("{}/../../datasets/{name}.csv", env!("CARGO_MANIFEST_DIR")))
}

fn data_set(name: &str) -> Result<(Array2<f64>, Column)> {
    let (predictors, response) = match name {
        "wdbc" => (2..32, 1),
        "wine" => (1..14, 0),
        "iris" => (0..4, 4),
        _ => (2..12, 1),
    };
    let table = table(name)?;
    Ok((table.select(predictors)?.to_array()?, table.columns()[response].clone()))
}

fn classifier(components: usize, c: f64) -> Then<Then<StandardScaler, Pca>, LogisticRegression> {
    StandardScaler::new().then(Pca::new(components)).then(LogisticRegression::new().c(c))
}

fn column(values: impl IntoIterator<Item = i32>) -> Array2<f64> {
    Array1::from_iter(values.into_iter().map(f64::from)).insert_axis(ndarray::Axis(1))
}

/// Normal predictors, and a response that is the first plus half the second plus unit noise.
fn plane(rows: usize, columns: usize) -> (Array2<f64>, Vec<f64>) {
    let mut random = Random::new(rows as u64);
    let x = Array2::from_shape_simple_fn((rows, columns), || random.normal());
    let y = x.outer_iter().map(|row| row[0] + 0.5 * row[1] + random.normal()).collect();
    (x, y)
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64, what: &str) {
    assert_eq!(found.len(), expected.len(), "{what}");
    for (found, expected) in found.iter().zip(expected) {
        let is_close = (found - expected).abs() <= tolerance * expected.abs().max(1.0);
        assert!(is_close, "{what}: {found} for {expected}");
    }
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.err().expect("an error");
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

#[track_caller]
fn warning(warnings: &[Warning], kind: WarningKind) -> &Warning {
    let found = warnings.iter().find(|warning| warning.kind == kind);
    found.unwrap_or_else(|| panic!("no {kind:?} among {warnings:?}"))
}
