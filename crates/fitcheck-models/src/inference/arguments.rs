//! The forms in which a formula and weights can be given.

use fitcheck_core::Result;
use fitcheck_core::stats::Sample;
use fitcheck_formula::Formula;
use fitcheck_table::Column;

/// A [`Formula`], its text, or a reference to either.
pub trait ToFormula {
    /// The formula, parsed if it is text.
    fn to_formula(&self) -> Result<Formula>;
}

impl ToFormula for Formula {
    fn to_formula(&self) -> Result<Formula> {
        Ok(self.clone())
    }
}

impl ToFormula for str {
    fn to_formula(&self) -> Result<Formula> {
        Formula::parse(self)
    }
}

impl ToFormula for String {
    fn to_formula(&self) -> Result<Formula> {
        Formula::parse(self)
    }
}

impl<T: ToFormula + ?Sized> ToFormula for &T {
    fn to_formula(&self) -> Result<Formula> {
        (**self).to_formula()
    }
}

/// The weights of a fit: the name of a column, which `.` then leaves out, or a number for each row.
///
/// Rows whose weight is missing are dropped and reported. Rows of weight 0 take no part.
#[derive(Clone, Debug)]
pub struct Weights(pub(super) Source);

#[derive(Clone, Debug)]
pub(super) enum Source {
    Named(String),
    Given(Column),
}

impl From<&str> for Weights {
    fn from(name: &str) -> Self {
        Self(Source::Named(name.into()))
    }
}

impl From<&String> for Weights {
    fn from(name: &String) -> Self {
        name.as_str().into()
    }
}

macro_rules! given_weights {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<$($generics)*> From<$type> for Weights {
            fn from(weights: $type) -> Self {
                Self(Source::Given(Column::new("(weights)", weights.to_values().iter())))
            }
        }
    )*};
}

given_weights!(
    [] &[f64], [] Vec<f64>, [] &Vec<f64>, [const N: usize] [f64; N], [const N: usize] &[f64; N],
    [] &ndarray::Array1<f64>
);
