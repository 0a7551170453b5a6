//! What the statistics accept as a list of numbers.

use std::borrow::Cow;

use ndarray::{ArrayBase, ArrayRef1, Ix1};

use crate::{Result, require};

/// A list of numbers: a slice, vector, array or one-dimensional ndarray, or a reference to one.
pub trait Sample {
    /// The numbers in order, copied only if they are not adjacent in memory.
    fn to_values(&self) -> Cow<'_, [f64]>;
}

macro_rules! slices {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<$($generics)*> Sample for $type {
            fn to_values(&self) -> Cow<'_, [f64]> {
                Cow::Borrowed(&self[..])
            }
        }
    )*};
}

slices!([] [f64], [] Vec<f64>, [] Cow<'_, [f64]>, [const N: usize] [f64; N]);

impl Sample for ArrayRef1<f64> {
    fn to_values(&self) -> Cow<'_, [f64]> {
        self.as_slice().map_or_else(|| self.to_vec().into(), Cow::Borrowed)
    }
}

impl<S: ndarray::Data<Elem = f64>> Sample for ArrayBase<S, Ix1> {
    fn to_values(&self) -> Cow<'_, [f64]> {
        (**self).to_values()
    }
}

impl<T: Sample + ?Sized> Sample for &T {
    fn to_values(&self) -> Cow<'_, [f64]> {
        (**self).to_values()
    }
}

/// How errors name the only sample of a call.
pub(super) const THE_SAMPLE: &str = "the sample";

/// The values of `sample`, if they are finite and there are at least `least` of them.
pub(super) fn checked<'a>(
    what: &str,
    sample: &'a impl Sample,
    least: usize,
) -> Result<Cow<'a, [f64]>> {
    let values = sample.to_values();
    require::at_least(what, values.len(), least)?;
    require::finite(what, &values)?;
    Ok(values)
}

/// Refuses a probability outside 0 to 1.
pub(super) fn require_probability(p: f64) -> Result<()> {
    require::setting("the probability", p, (0.0..=1.0).contains(&p), "a number from 0 to 1")
}

/// Refuses a confidence level that is not strictly between 0 and 1.
pub(super) fn require_level(level: f64) -> Result<()> {
    require::setting("the level", level, level > 0.0 && level < 1.0, "a share such as 0.95")
}
