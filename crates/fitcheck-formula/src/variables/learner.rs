//! The numbers that functions take from the training rows.

use fitcheck_core::matrix::Impute;
use fitcheck_core::{Error, ErrorKind, Result};

use super::Calculation;
use crate::basis::{Knots, length, polynomial, spline};

#[derive(Debug)]
pub(crate) struct Learner {
    /// The call that asks for it.
    pub(crate) label: String,
    pub(crate) statistic: Statistic,
    pub(crate) argument: Calculation,
}

#[derive(Debug)]
pub(crate) enum Statistic {
    Mean,
    Median,
    /// The root of the sum of squares over n - 1.
    Spread,
    /// Orthogonal polynomials up to this degree.
    Polynomials(usize),
    Splines {
        knots: Knots,
        has_constant: bool,
    },
}

impl Statistic {
    /// Learns from `values`, which are finite.
    pub(crate) fn learn(&self, values: Vec<f64>) -> Result<Vec<f64>> {
        let learned = match self {
            Self::Mean => Impute::Mean.value(&values, None).into_iter().collect(),
            Self::Median => Impute::Median.value(&values, None).into_iter().collect(),
            Self::Spread => match length(&values) / (values.len().max(2) as f64 - 1.0).sqrt() {
                0.0 => {
                    let problem = "the values are all the same, so they have no spread";
                    return Err(Error::new(ErrorKind::Degenerate, problem, "leave the term out"));
                }
                spread => vec![spread],
            },
            Self::Polynomials(degree) => polynomial::learn(values, *degree)?,
            Self::Splines { knots, .. } => knots.learn(values)?,
        };
        if !self.could_learn(&learned) {
            let problem = "the values are too large or too close together to compute this";
            return Err(Error::new(ErrorKind::NotFinite, problem, "change their units"));
        }
        Ok(learned)
    }

    /// Whether `numbers` are of the kind that [`learn`](Self::learn) gives.
    pub(crate) fn could_learn(&self, numbers: &[f64]) -> bool {
        numbers.iter().all(|number| number.is_finite())
            && match self {
                Self::Mean | Self::Median => numbers.len() == 1,
                Self::Spread => matches!(numbers, [spread] if *spread > 0.0),
                Self::Polynomials(degree) => polynomial::is_recurrence(numbers, *degree),
                Self::Splines { knots, .. } => knots.could_be(numbers),
            }
    }

    /// Whether the formula itself gives all its numbers.
    pub(crate) fn is_given(&self) -> bool {
        matches!(self, Self::Splines { knots, .. } if knots.are_given())
    }

    /// The columns of a basis at `values`.
    pub(crate) fn basis(&self, learned: &[f64], values: &[f64]) -> Vec<Vec<f64>> {
        match self {
            Self::Splines { has_constant, .. } => spline::columns(learned, *has_constant, values),
            _ => polynomial::columns(learned, values),
        }
    }
}
