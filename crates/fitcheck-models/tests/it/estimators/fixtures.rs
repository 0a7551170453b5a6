//! Seeded data, and comparison of numbers.

use fitcheck_core::{Predictions, Random};
use ndarray::{Array1, Array2, Axis};

/// Correlated columns in unlike units, with a numeric response and classes that depend on them.
pub(super) struct Sample {
    pub(super) x: Array2<f64>,
    pub(super) y: Vec<f64>,
    pub(super) two: Vec<bool>,
    pub(super) three: Vec<u8>,
    pub(super) weights: Vec<f64>,
}

pub(super) fn sample(rows: usize, columns: usize, seed: u64) -> Sample {
    let mut random = Random::new(seed);
    let mut x = Array2::from_shape_simple_fn((rows, columns), || random.normal());
    x.accumulate_axis_inplace(Axis(1), |&before, value| *value = 0.6 * before + 0.8 * *value);
    let mut signal =
        || x.dot(&Array1::from(random.normals(columns))) * 1.5 / (columns as f64).sqrt();
    let (first, second) = (signal(), signal());
    for (index, mut column) in x.columns_mut().into_iter().enumerate() {
        let scale = [1.0, 30.0, 0.1, 4.0][index % 4];
        column.mapv_inplace(|value| scale * (value + 3.0));
    }
    let y: Vec<f64> = first.iter().map(|signal| signal + random.normal()).collect();
    let two = y.iter().map(|&y| y > 0.3).collect();
    let third = |(y, other): (&f64, &f64)| {
        if other + random.normal() > 0.7 { 2 } else { u8::from(*y > 0.0) }
    };
    let three = y.iter().zip(&second).map(third).collect();
    let weights = (0..rows).map(|_| random.below(4) as f64).collect();
    Sample { x, y, two, three, weights }
}

pub(super) fn column(values: impl IntoIterator<Item = f64>) -> Array2<f64> {
    Array1::from_iter(values).insert_axis(Axis(1))
}

/// A regressor's numbers or a classifier's probabilities.
pub(super) fn numbers(predictions: &Predictions) -> Vec<f64> {
    match predictions.probabilities() {
        Ok(probabilities) => probabilities.iter().copied().collect(),
        Err(_) => predictions.numbers().unwrap().to_vec(),
    }
}

#[track_caller]
pub(super) fn assert_relative(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance * expected.abs(), "{found} is not {expected}");
}

#[track_caller]
pub(super) fn assert_near(found: &[f64], expected: &[f64], tolerance: f64, what: &str) {
    assert_eq!(found.len(), expected.len(), "{what}");
    for (found, expected) in found.iter().zip(expected) {
        assert!((found - expected).abs() <= tolerance, "{what}: {found} is not {expected}");
    }
}
