//! The numerical side of `^`, `poly` and `ns`.

pub(crate) mod polynomial;
mod power;
pub(crate) mod spline;

pub(crate) use self::{power::power, spline::Knots};

/// The Euclidean length of `values`, without overflow or underflow in their squares.
pub(crate) fn length(values: &[f64]) -> f64 {
    match values.iter().fold(0.0, |largest: f64, value| largest.max(value.abs())) {
        0.0 => 0.0,
        largest => {
            largest * values.iter().map(|value| (value / largest).powi(2)).sum::<f64>().sqrt()
        }
    }
}
