//! Polynomials that are orthonormal on the training values, by their three-term recurrence.
//!
//! ```text
//! p(0) = 1 / b(0)
//! p(k) = ((x - centre - a(k)) p(k-1) - b(k-1) p(k-2)) / b(k)
//! ```
//!
//! The recurrence is stored as `centre, b(0), a(1), b(1), a(2), b(2), ...`.
//! Reference: Forsythe (1957), *Journal of the SIAM* 5(2), 74-88.

use fitcheck_core::matrix::Impute;
use fitcheck_core::{Error, ErrorKind, Result};

use super::length;

pub(crate) fn learn(mut values: Vec<f64>, degree: usize) -> Result<Vec<f64>> {
    require_distinct(&values, degree)?;
    let centre = Impute::Mean.value(&values, None).unwrap_or_default();
    values.iter_mut().for_each(|value| *value -= centre);
    let mut norm = (values.len() as f64).sqrt();
    let mut recurrence = vec![centre, norm];
    let (mut older, mut newer) = (vec![0.0; values.len()], vec![1.0 / norm; values.len()]);
    for _ in 0..degree {
        let shift: f64 = values.iter().zip(&newer).map(|(x, p)| x * p * p).sum();
        for ((older, x), newer) in older.iter_mut().zip(&values).zip(&newer) {
            *older = (x - shift) * newer - norm * *older;
        }
        norm = length(&older);
        older.iter_mut().for_each(|value| *value /= norm);
        std::mem::swap(&mut older, &mut newer);
        recurrence.extend([shift, norm]);
    }
    Ok(recurrence)
}

fn require_distinct(values: &[f64], degree: usize) -> Result<()> {
    let mut distinct = Vec::new();
    for value in values {
        if !distinct.contains(value) {
            distinct.push(*value);
        }
        if distinct.len() > degree {
            return Ok(());
        }
    }
    let (needed, found) = (degree + 1, distinct.len());
    let problem = format!("degree {degree} needs {needed} distinct values, not {found}");
    Err(Error::new(ErrorKind::TooFewValues, problem, "lower the degree"))
}

pub(crate) fn is_recurrence(numbers: &[f64], degree: usize) -> bool {
    numbers.len() == 2 * (degree + 1) && numbers.chunks(2).all(|pair| pair[1] > 0.0)
}

/// The polynomials of degree 1 and up at `values`.
pub(crate) fn columns(recurrence: &[f64], values: &[f64]) -> Vec<Vec<f64>> {
    let centre = recurrence[0];
    let mut columns = vec![vec![0.0; values.len()], vec![1.0 / recurrence[1]; values.len()]];
    for (k, step) in recurrence[1..].windows(3).step_by(2).enumerate() {
        let (last_norm, shift, norm) = (step[0], step[1], step[2]);
        let earlier = columns[k].iter().zip(&columns[k + 1]);
        let next = |(x, (older, newer))| ((x - centre - shift) * newer - last_norm * older) / norm;
        columns.push(values.iter().zip(earlier).map(next).collect());
    }
    columns.split_off(2)
}
