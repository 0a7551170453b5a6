//! Continuous distributions whose tails and quantiles hold nine digits at any degrees of freedom.

mod family;
mod normal;
mod ratio;

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

pub use self::family::Family;
pub use self::normal::{normal_cdf, normal_ppf};
use self::ratio::{BOUNDLESS, Ratio};
pub(super) use self::{family::logarithms, ratio::Tails};
use super::sample::{Sample, require_probability};
use crate::kernels::{filled, vectorized};
use crate::output::significant;
use crate::{Error, ErrorKind, Result, bulk, require};

/// Beyond this the square of t could overflow, and its tail is a pure power.
const FAR_T: f64 = 1e100;

/// How many tails or quantiles are worth a task of their own.
const TASK: usize = 512;

/// A continuous distribution with given parameters.
///
/// Each tail is computed directly, never as one minus the other. Tails and quantiles are right to
/// a relative 1e-9 for shapes and degrees of freedom from 0.001 to 1e100; others are refused.
///
/// ```
/// use fitcheck_core::stats::Distribution;
///
/// let t = Distribution::t(20.0)?;
/// assert!((2.0 * t.sf(40.0) / 1.457469655e-20 - 1.0).abs() < 1e-9);
/// assert!((t.quantile(0.975)? - 2.085963447).abs() < 1e-9);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distribution {
    form: Form,
    location: f64,
    scale: f64,
}

/// A distribution at location 0 and scale 1.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Normal,
    LogNormal { mean_log: f64, sd_log: f64 },
    Exponential,
    Uniform,
    Weibull { shape: f64 },
    Gamma(Ratio),
    ChiSquared(Ratio),
    T(Ratio),
    F(Ratio),
    Beta(Ratio),
}

impl Distribution {
    /// The normal distribution with mean 0 and standard deviation 1.
    pub const STANDARD_NORMAL: Self = Self::standard(Form::Normal);

    /// The normal distribution.
    pub fn normal(mean: f64, sd: f64) -> Result<Self> {
        Self::STANDARD_NORMAL.rescaled(finite("the mean", mean)?, positive("the sd", sd)?)
    }

    /// The distribution whose logarithm is normal with this mean and standard deviation.
    pub fn log_normal(mean_log: f64, sd_log: f64) -> Result<Self> {
        let (mean_log, sd_log) = (finite("mean_log", mean_log)?, positive("sd_log", sd_log)?);
        Ok(Self::standard(Form::LogNormal { mean_log, sd_log }))
    }

    /// The exponential distribution with mean `scale`, which is 1 / rate.
    pub fn exponential(scale: f64) -> Result<Self> {
        Self::standard(Form::Exponential).rescaled(0.0, scale)
    }

    /// The uniform distribution from `low` to `high`.
    pub fn uniform(low: f64, high: f64) -> Result<Self> {
        let width = positive("the upper end less the lower", high - low)?;
        Self::standard(Form::Uniform).rescaled(low, width)
    }

    /// The Weibull distribution, whose upper tail is exp(-(x / scale)^shape).
    pub fn weibull(shape: f64, scale: f64) -> Result<Self> {
        Self::standard(Form::Weibull { shape: in_range("the shape", shape)? }).rescaled(0.0, scale)
    }

    /// The gamma distribution with mean shape × scale.
    pub fn gamma(shape: f64, scale: f64) -> Result<Self> {
        let ratio = Ratio::new(in_range("the shape", shape)?, BOUNDLESS);
        Self::standard(Form::Gamma(ratio)).rescaled(0.0, scale)
    }

    /// The chi-squared distribution with `df` degrees of freedom.
    pub fn chi_squared(df: f64) -> Result<Self> {
        Ok(Self::standard(Form::ChiSquared(Ratio::new(half(df)?, BOUNDLESS))))
    }

    /// Student's t distribution with `df` degrees of freedom.
    pub fn t(df: f64) -> Result<Self> {
        Ok(Self::standard(Form::T(Ratio::new(0.5, half(df)?))))
    }

    /// The F distribution with these degrees of freedom above and below the line.
    pub fn f(df1: f64, df2: f64) -> Result<Self> {
        Ok(Self::standard(Form::F(Ratio::new(half(df1)?, half(df2)?))))
    }

    /// The beta distribution with mean a / (a + b).
    pub fn beta(a: f64, b: f64) -> Result<Self> {
        let ratio = Ratio::new(in_range("the first shape", a)?, in_range("the second shape", b)?);
        Ok(Self::standard(Form::Beta(ratio)))
    }

    /// The distribution of location + scale × X, where X has this one.
    pub fn rescaled(self, location: f64, scale: f64) -> Result<Self> {
        let location =
            finite("the location", location + positive("the scale", scale)? * self.location)?;
        Ok(Self { location, scale: positive("the scale", scale * self.scale)?, ..self })
    }

    /// The probability at or below `x`; NaN for NaN.
    pub fn cdf(&self, x: f64) -> f64 {
        self.tails(x).lower
    }

    /// The probability above `x`; NaN for NaN.
    pub fn sf(&self, x: f64) -> f64 {
        self.tails(x).upper
    }

    /// Twice the smaller tail at `x`: the p-value of a two-sided test. NaN for NaN.
    pub fn two_sided(&self, x: f64) -> f64 {
        let Tails { lower, upper } = self.tails(x);
        2.0 * lower.min(upper)
    }

    /// The value with probability `p` below it (SciPy's `ppf`).
    pub fn quantile(&self, p: f64) -> Result<f64> {
        require_probability(p)?;
        self.solved(Tails::below(p))
    }

    /// The value with probability `p` above it (SciPy's `isf`), exact even for tiny `p`.
    pub fn upper_quantile(&self, p: f64) -> Result<f64> {
        require_probability(p)?;
        self.solved(Tails::below(p).swapped())
    }

    /// [`cdf`](Self::cdf) at each of `values`, computed in parallel.
    ///
    /// ```
    /// let uniform = fitcheck_core::stats::Distribution::uniform(0.0, 4.0)?;
    /// assert_eq!(uniform.cdf_each([1.0, 5.0]), [0.25, 1.0]);
    /// assert_eq!(uniform.sf_each([1.0, 5.0]), [0.75, 0.0]);
    /// assert_eq!(uniform.quantile_each([0.25, 0.5])?, [1.0, 2.0]);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn cdf_each(&self, values: impl Sample) -> Vec<f64> {
        self.each_tail(&values.to_values(), false)
    }

    /// [`sf`](Self::sf) at each of `values`, computed in parallel.
    pub fn sf_each(&self, values: impl Sample) -> Vec<f64> {
        self.each_tail(&values.to_values(), true)
    }

    /// [`quantile`](Self::quantile) at each of `probabilities`, computed in parallel.
    pub fn quantile_each(&self, probabilities: impl Sample) -> Result<Vec<f64>> {
        let probabilities = probabilities.to_values();
        let point =
            |p| if (0.0..=1.0).contains(&p) { self.point(Tails::below(p)) } else { f64::NAN };
        let points = each(&probabilities, point);
        match bulk::find(&points, |point| point.is_nan()) {
            Some(row) => {
                self.quantile(probabilities[row]).map(|_| points).map_err(|error| error.at_row(row))
            }
            None => Ok(points),
        }
    }

    fn each_tail(&self, values: &[f64], is_upper: bool) -> Vec<f64> {
        let Self { form, location, scale } = *self;
        let pick = move |tails: Tails| if is_upper { tails.upper } else { tails.lower };
        match form {
            Form::Normal => bulk::mapped(
                values,
                #[inline(always)]
                move |x| pick(Tails::normal((x - location) / scale)),
            ),
            _ => each(values, |x| pick(self.tails(x))),
        }
    }

    /// The name of the family, such as "log-normal".
    pub fn name(&self) -> &'static str {
        match self.form {
            Form::Normal => "normal",
            Form::LogNormal { .. } => "log-normal",
            Form::Exponential => "exponential",
            Form::Uniform => "uniform",
            Form::Weibull { .. } => "Weibull",
            Form::Gamma(_) => "gamma",
            Form::ChiSquared(_) => "chi-squared",
            Form::T(_) => "t",
            Form::F(_) => "F",
            Form::Beta(_) => "beta",
        }
    }

    /// The parameters, named and ordered as the constructor takes them, then any rescaling.
    pub fn parameters(&self) -> Vec<(&'static str, f64)> {
        let Self { location, scale, .. } = *self;
        let mut named = match self.form {
            Form::Normal => return vec![("mean", location), ("sd", scale)],
            Form::Uniform => return vec![("low", location), ("high", location + scale)],
            Form::LogNormal { mean_log, sd_log } => {
                vec![("mean_log", mean_log), ("sd_log", sd_log)]
            }
            Form::Exponential => vec![("scale", scale)],
            Form::Weibull { shape } | Form::Gamma(Ratio { a: shape, .. }) => {
                vec![("shape", shape), ("scale", scale)]
            }
            Form::ChiSquared(ratio) => vec![("df", 2.0 * ratio.a)],
            Form::T(ratio) => vec![("df", 2.0 * ratio.b)],
            Form::F(ratio) => vec![("df1", 2.0 * ratio.a), ("df2", 2.0 * ratio.b)],
            Form::Beta(ratio) => vec![("a", ratio.a), ("b", ratio.b)],
        };
        let lacks_scale = scale != 1.0 && !named.contains(&("scale", scale));
        named.extend((location != 0.0).then_some(("location", location)));
        named.extend(lacks_scale.then_some(("scale", scale)));
        named
    }

    /// The same shape at location 0 and scale 1, with the location and scale that it had.
    pub(super) fn standardised(&self) -> (Self, f64, f64) {
        (Self::standard(self.form), self.location, self.scale)
    }

    const fn standard(form: Form) -> Self {
        Self { form, location: 0.0, scale: 1.0 }
    }

    pub(super) fn tails(&self, x: f64) -> Tails {
        let z = (x - self.location) / self.scale;
        if z.is_nan() {
            return Tails::below(z);
        }
        let normal = |z: f64| {
            vectorized(
                #[inline(always)]
                || Tails::normal(z),
            )
        };
        let exponential = |z: f64| Tails { lower: -(-z).exp_m1(), upper: (-z).exp() };
        let gamma = |ratio: Ratio, z: f64| ratio.evaluate(z / ratio.a, (z - ratio.a) / ratio.a).0;
        let (positive, unit) = (z.max(0.0), z.clamp(0.0, 1.0));
        match self.form {
            Form::Normal => normal(z),
            Form::LogNormal { mean_log, sd_log } => normal((positive.ln() - mean_log) / sd_log),
            Form::Exponential => exponential(positive),
            Form::Uniform => Tails::below(unit),
            Form::Weibull { shape } => exponential(positive.powf(shape)),
            Form::Gamma(ratio) => gamma(ratio, z),
            Form::ChiSquared(ratio) => gamma(ratio, 0.5 * z),
            Form::T(ratio) => {
                let near = z.abs().min(FAR_T);
                let decay = if z.abs() > near { (near / z.abs()).powf(2.0 * ratio.b) } else { 1.0 };
                let tails = Tails::below(0.5 * ratio.tails(near * near).upper * decay);
                if z < 0.0 { tails } else { tails.swapped() }
            }
            Form::F(ratio) => ratio.tails(z),
            Form::Beta(ratio) => ratio.tails(unit / (1.0 - unit) * (ratio.b / ratio.a)),
        }
    }

    /// The value with these tails, or NaN if the search for it fails.
    pub(super) fn point(&self, tails: Tails) -> f64 {
        let Tails { lower, upper } = tails;
        let z = match self.form {
            Form::Normal => tails.normal_score(),
            Form::LogNormal { mean_log, sd_log } => {
                (mean_log + sd_log * tails.normal_score()).exp()
            }
            Form::Exponential => tails.exponential_score(),
            Form::Uniform => lower,
            Form::Weibull { shape } => tails.exponential_score().powf(1.0 / shape),
            Form::Gamma(ratio) => ratio.a * ratio.quantile(tails),
            Form::ChiSquared(ratio) => 2.0 * ratio.a * ratio.quantile(tails),
            Form::T(ratio) => {
                let outside = 2.0 * lower.min(upper);
                // From one degree of freedom on, the far tail holds under 1 / FAR_T.
                let may_be_far = ratio.b < 0.5 || outside < 1.0 / FAR_T;
                let far = if may_be_far { ratio.tails(FAR_T * FAR_T).upper } else { 0.0 };
                let guess = t_guess(tails.normal_score(), 2.0 * ratio.b).powi(2);
                let size = match outside < far {
                    true => FAR_T * (far / outside).powf(0.5 / ratio.b),
                    false => ratio.quantile_near(guess, Tails::below(outside).swapped()).sqrt(),
                };
                size.copysign(lower - upper)
            }
            Form::F(ratio) => ratio.quantile(tails),
            Form::Beta(ratio) => 1.0 / (1.0 + ratio.b / ratio.a / ratio.quantile(tails)),
        };
        self.location + self.scale * z
    }

    fn solved(&self, tails: Tails) -> Result<f64> {
        Some(self.point(tails)).filter(|point| !point.is_nan()).ok_or_else(|| {
            let problem = format!("the search for a quantile of {self} did not settle");
            Error::new(ErrorKind::NotConverged, problem, "ask for a less extreme probability")
        })
    }
}

impl fmt::Display for Distribution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |&(name, value): &(&str, f64)| match value.fract() == 0.0 && value.abs() < 1e9 {
            true => format!("{name} = {value}"),
            false => format!("{name} = {}", significant(value, 4)),
        };
        let parameters: Vec<_> = self.parameters().iter().map(show).collect();
        write!(f, "{}({})", self.name(), parameters.join(", "))
    }
}

/// An object with the `family` and its named parameters.
impl Serialize for Distribution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let parameters = self.parameters();
        let mut map = serializer.serialize_map(Some(1 + parameters.len()))?;
        map.serialize_entry("family", self.name())?;
        parameters.iter().try_for_each(|(name, value)| map.serialize_entry(name, value))?;
        map.end()
    }
}

/// What a costly `function` gives for each of `values`.
fn each(values: &[f64], function: impl Fn(f64) -> f64 + Sync) -> Vec<f64> {
    filled(values.len(), TASK, |start, part| {
        part.iter_mut().zip(&values[start..]).for_each(|(to, &from)| *to = function(from));
    })
}

/// About the point of Student's t whose normal score is `z`: Abramowitz and Stegun (1964), 26.7.5.
fn t_guess(z: f64, df: f64) -> f64 {
    let square = z * z;
    let terms = [
        (((79.0 * square + 776.0) * square + 1482.0) * square - 1920.0) * square / 92160.0
            - 945.0 / 92160.0,
        (((3.0 * square + 19.0) * square + 17.0) * square - 15.0) / 384.0,
        ((5.0 * square + 16.0) * square + 3.0) / 96.0,
        (square + 1.0) / 4.0,
        1.0,
    ];
    let per_df = 1.0 / df.max(1.0);
    z * terms.iter().fold(0.0, |sum, term| sum * per_df + term)
}

fn finite(name: &str, value: f64) -> Result<f64> {
    require::setting(name, value, value.is_finite(), "a finite number").map(|()| value)
}

fn positive(name: &str, value: f64) -> Result<f64> {
    let valid = value > 0.0 && value.is_finite();
    require::setting(name, value, valid, "a positive, finite number").map(|()| value)
}

fn in_range(name: &str, shape: f64) -> Result<f64> {
    let valid = (1e-3..=1e100).contains(&shape);
    require::setting(name, format_args!("{shape:?}"), valid, "a number from 0.001 to 1e100")?;
    Ok(shape)
}

fn half(df: f64) -> Result<f64> {
    Ok(0.5 * in_range("the number of degrees of freedom", df)?)
}
