//! The incomplete beta function, as the law of a ratio of two gamma variables with mean 1.
//!
//! That is the F distribution. The t, beta and gamma distributions are transforms or limits of it,
//! and in this form nothing cancels however large the shapes are.

use std::f64::consts::TAU;

use super::normal::{normal_cdf, normal_density, normal_ppf};
use crate::kernels::normal_tail;

/// A shape so much larger than any allowed that it acts as infinity.
pub(super) const BOUNDLESS: f64 = 1e150;
/// With both shapes above this, the saddlepoint formula is good to ten digits.
const LARGE: f64 = 1e7;
/// Shapes under [`LARGE`] need a few thousand terms at worst.
const MOST_TERMS: usize = 100_000;
/// After 100 steps only bisection is used, and the bracket is 64 bits wide.
const MOST_STEPS: usize = 200;

/// The probabilities on the two sides of a point, each to full relative precision.
#[derive(Clone, Copy, Debug)]
pub(in crate::stats) struct Tails {
    pub(in crate::stats) lower: f64,
    pub(in crate::stats) upper: f64,
}

impl Tails {
    pub(in crate::stats) fn below(lower: f64) -> Self {
        Self { lower, upper: 1.0 - lower }
    }

    /// Those of the standard normal distribution. It is quick only within `vectorized`.
    #[inline(always)]
    pub(in crate::stats) fn normal(z: f64) -> Self {
        let less = normal_tail(z);
        let more = 1.0 - less;
        if z < 0.0 { Self { lower: less, upper: more } } else { Self { lower: more, upper: less } }
    }

    pub(in crate::stats) fn swapped(self) -> Self {
        Self { lower: self.upper, upper: self.lower }
    }

    /// The standard exponential point with these tails.
    pub(in crate::stats) fn exponential_score(self) -> f64 {
        if self.lower < self.upper { -(-self.lower).ln_1p() } else { -self.upper.ln() }
    }

    /// The standard normal point with these tails.
    pub(in crate::stats) fn normal_score(self) -> f64 {
        if self.lower <= self.upper { normal_ppf(self.lower) } else { -normal_ppf(self.upper) }
    }
}

/// The F distribution with 2a and 2b degrees of freedom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ratio {
    pub(super) a: f64,
    pub(super) b: f64,
    /// The density of ln F at its mode, F = 1.
    peak: f64,
}

impl Ratio {
    pub(super) fn new(a: f64, b: f64) -> Self {
        let correction = stirling_error(a + b) - stirling_error(a) - stirling_error(b);
        Self { a, b, peak: (a / (a + b) * b / TAU).sqrt() * correction.exp() }
    }

    pub(super) fn tails(&self, f: f64) -> Tails {
        self.evaluate(f, f - 1.0).0
    }

    /// The tails at `f`, and the density of ln F there. `excess` is f - 1, which a caller may
    /// know to more digits.
    pub(super) fn evaluate(&self, f: f64, excess: f64) -> (Tails, f64) {
        if f <= 0.0 || f == f64::INFINITY {
            return (Tails::below(f.clamp(0.0, 1.0)), 0.0);
        }
        let Self { a, b, peak } = *self;
        let odds = b / a;
        let (x, y) = (f / (f + odds), odds / (f + odds));
        let shrink = (1.0 + odds) / (f + odds);
        let deviance =
            deviance(a, f * shrink, excess * y) + deviance(b, shrink, -excess / (f + odds));
        let density = peak * (-deviance).exp();
        let surplus = a * (excess * y);
        let tails = if density == 0.0 {
            Tails::below(if excess < 0.0 { 0.0 } else { 1.0 })
        } else if a.min(b) > LARGE {
            self.saddlepoint(deviance, surplus)
        } else if surplus < y - x {
            Tails::below(density / continued_fraction(a, b, x, -surplus))
        } else {
            Tails::below(density / continued_fraction(b, a, y, surplus)).swapped()
        };
        (tails, density)
    }

    /// Lugannani and Rice (1980), *Advances in Applied Probability* 12(2), 475-490.
    fn saddlepoint(&self, deviance: f64, surplus: f64) -> Tails {
        let Self { a, b, .. } = *self;
        let spread = (a / (a + b) * b).sqrt();
        let root = (2.0 * deviance).sqrt().copysign(surplus);
        let gap = match root.abs() < 1e-3 {
            true => (a - b) / (a + b) / (3.0 * spread),
            false => spread / surplus - 1.0 / root,
        };
        let shift = normal_density(root) * gap;
        Tails {
            lower: (normal_cdf(root) - shift).max(0.0),
            upper: (normal_cdf(-root) + shift).max(0.0),
        }
    }

    /// The point with these tails.
    pub(super) fn quantile(&self, target: Tails) -> f64 {
        self.quantile_near(self.guess(target.normal_score()), target)
    }

    /// The point whose normal score is about `z`. Its cube root is nearly normal unless a shape is
    /// small: Paulson (1942), *The Annals of Mathematical Statistics* 13(2), 233-235.
    fn guess(&self, z: f64) -> f64 {
        let (above, below) = (1.0 / (9.0 * self.a), 1.0 / (9.0 * self.b));
        let (level, lead) = ((1.0 - above) * (1.0 - below), (1.0 - below).powi(2) - below * z * z);
        let root = (level + z * (above * lead + below * (1.0 - above).powi(2)).sqrt()) / lead;
        match self.a.min(self.b) >= 1.0 && lead > 0.2 && root > 0.2 {
            true => root.powi(3),
            false => (z * (1.0 / self.a + 1.0 / self.b).sqrt().min(1.0)).exp(),
        }
    }

    /// Newton's method on the logarithms from `f`, inside a bracket.
    pub(super) fn quantile_near(&self, mut f: f64, target: Tails) -> f64 {
        if target.lower == 0.0 || target.upper == 0.0 {
            return if target.lower == 0.0 { 0.0 } else { f64::INFINITY };
        }
        let spread = (1.0 / self.a + 1.0 / self.b).sqrt();
        f = if f.is_normal() { f } else { 1.0 };
        let (mut low, mut high) = (0.0_f64, f64::INFINITY);
        let mut last_step = f64::INFINITY;
        for attempt in 0..MOST_STEPS {
            let (tails, density) = self.evaluate(f, f - 1.0);
            let step = match target.lower <= target.upper {
                true => (target.lower / tails.lower).ln() * tails.lower / density,
                false => -(target.upper / tails.upper).ln() * tails.upper / density,
            };
            let newton = f * step.exp();
            if step.abs() < 1e-7 * spread.min(1.0) || newton == f {
                return newton;
            }
            let short = match target.lower <= target.upper {
                true => tails.lower < target.lower,
                false => tails.upper > target.upper,
            };
            *(if short { &mut low } else { &mut high }) = f;
            if high.to_bits() - low.to_bits() <= 1 {
                return if low == 0.0 { low } else { high };
            }
            let trusted = attempt < 8 || (attempt < 100 && step.abs() < 0.5 * last_step);
            last_step = step.abs();
            f = match trusted && low < newton && newton < high {
                true => newton,
                false => f64::from_bits(low.to_bits().midpoint(high.to_bits())),
            };
        }
        f64::NAN
    }
}

/// xᵃ(1 - x)ᵇ / B(a, b) divided by the incomplete beta function, with `deficit` = a - (a + b)x.
///
/// DiDonato and Morris (1992), *ACM TOMS* 18(3), 360-373, evaluated by Lentz's method.
fn continued_fraction(a: f64, b: f64, x: f64, deficit: f64) -> f64 {
    let mut value = a / (a + 1.0) * (deficit + 1.0);
    let (mut forward, mut backward, mut per_next) = (value, 0.0, 1.0 / (a + 1.0));
    for m in (1..MOST_TERMS).map(|m| m as f64) {
        let per_span = std::mem::replace(&mut per_next, 1.0 / (a + 2.0 * m + 1.0));
        let common = m * (b - m) * x;
        let numerator = (a + m - 1.0) * per_span * common * ((a + b + m - 1.0) * x * per_span);
        let denominator =
            m + common * per_span + (a + m) * per_next * (deficit + 1.0 + m * (2.0 - x));
        backward = 1.0 / (denominator + numerator * backward);
        forward = denominator + numerator / forward;
        value *= forward * backward;
        if (forward * backward - 1.0).abs() <= 2.0 * f64::EPSILON {
            return value;
        }
    }
    f64::NAN
}

/// shape × (excess - ln ratio), where ratio = 1 + excess.
///
/// Loader (2000), "Fast and accurate computation of binomial probabilities".
fn deviance(shape: f64, ratio: f64, excess: f64) -> f64 {
    if excess.abs() > 0.1 {
        return if ratio.is_finite() { shape * (excess - ratio.ln()) } else { ratio };
    }
    shape * small_deviance(excess)
}

/// excess - ln(1 + excess), where the excess is within 0.1 of 0 and the two nearly cancel.
#[inline(always)]
pub(super) fn small_deviance(excess: f64) -> f64 {
    let v = excess / (2.0 + excess);
    // The terms of atanh in pairs, so that few steps wait on each other.
    let (square, fourth) = (v * v, (v * v).powi(2));
    let pair = |k: f64| 1.0 / k + square * (1.0 / (k + 2.0));
    let series =
        (pair(3.0) + fourth * pair(7.0)) + fourth * fourth * (pair(11.0) + fourth * (1.0 / 15.0));
    v * excess - 2.0 * v * square * series
}

/// ln Γ(z) less Stirling's approximation to it.
fn stirling_error(z: f64) -> f64 {
    if z < 15.0 {
        return libm::lgamma(z) - (z - 0.5) * z.ln() + z - 0.5 * TAU.ln();
    }
    let terms = [1.0 / 1188.0, -1.0 / 1680.0, 1.0 / 1260.0, -1.0 / 360.0, 1.0 / 12.0];
    terms.iter().fold(0.0, |sum, term| sum / (z * z) + term) / z
}
