//! Double-double arithmetic: about 32 digits from pairs of `f64`.
//!
//! Reference: Dekker (1971), *Numerische Mathematik* 18, 224-242.

use std::ops::{Add, Div, Mul, Neg, Sub};

/// The unevaluated sum of a number and its rounding error.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Double {
    pub(crate) high: f64,
    pub(crate) low: f64,
}

impl Double {
    /// `a + b`, exactly.
    #[inline(always)]
    pub(crate) fn sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let from_b = high - a;
        Self { high, low: (a - (high - from_b)) + (b - from_b) }
    }

    /// The product, with a low part that may overlap the high one.
    #[inline(always)]
    pub(super) fn loose_product(self, other: Self) -> Self {
        let high = self.high * other.high;
        let error = self.high.mul_add(other.high, -high);
        Self { high, low: self.low.mul_add(other.high, self.high.mul_add(other.low, error)) }
    }

    #[inline(always)]
    fn loose_sum(self, other: Self) -> Self {
        let sum = Self::sum(self.high, other.high);
        Self { high: sum.high, low: self.low + (sum.low + other.low) }
    }

    #[inline(always)]
    fn normalized(self) -> Self {
        Self::sum(self.high, self.low)
    }
}

impl From<f64> for Double {
    #[inline(always)]
    fn from(high: f64) -> Self {
        Self { high, low: 0.0 }
    }
}

impl Add for Double {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.loose_sum(other).normalized()
    }
}

impl Neg for Double {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

impl Sub for Double {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Double {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.loose_product(other).normalized()
    }
}

impl Div for Double {
    type Output = Self;

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        let first = self.high / other.high;
        Self::sum(first, (self - other * first.into()).high / other.high)
    }
}
