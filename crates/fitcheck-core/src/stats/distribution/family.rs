//! Families of distributions, and the estimation of their parameters.

use std::hint::select_unpredictable;
use std::str::FromStr;

use statrs::function::gamma::digamma;

use super::Distribution;
use super::ratio::small_deviance;
use crate::bulk::sums;
use crate::kernels::ln;
use crate::stats::sample::{Sample, THE_SAMPLE, checked};
use crate::stats::spread::Spread;
use crate::{Error, ErrorKind, Result, bulk};

const MOST_ITERATIONS: usize = 1000;
const TOLERANCE: f64 = 1e-11;

/// A family of distributions whose parameters are estimated from a sample.
///
/// It parses from `normal`, `lognormal`, `exponential`, `uniform`, `weibull`, `gamma`, `t:DF` and
/// `chisq:DF`.
///
/// ```
/// use fitcheck_core::stats::{Distribution, Family};
///
/// let family: Family = "exponential".parse()?;
/// assert_eq!(family.fit([1.0, 2.0, 6.0])?, Distribution::exponential(3.0)?);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Family {
    /// By the mean and the standard deviation (divisor n - 1).
    #[default]
    Normal,
    /// By the mean and the standard deviation of the logarithms.
    LogNormal,
    /// Starting at 0, with the mean as its scale.
    Exponential,
    /// By the extremes, each moved outwards by the mean gap between neighbours.
    Uniform,
    /// Shape and scale by maximum likelihood.
    Weibull,
    /// Shape and scale by maximum likelihood.
    Gamma,
    /// With these degrees of freedom; location and scale by maximum likelihood.
    T(f64),
    /// With these degrees of freedom, scaled to the sample's mean.
    ChiSquared(f64),
}

impl Family {
    /// The member of the family that fits `sample`. Values outside its support are an error.
    pub fn fit(self, sample: impl Sample) -> Result<Distribution> {
        let values = checked(THE_SAMPLE, &sample, 2)?;
        self.require_support(&values)?;
        self.estimate(&values, Spread::of_varying(THE_SAMPLE, &values)?)
    }

    pub(in crate::stats) fn require_support(self, values: &[f64]) -> Result<()> {
        let (row, wanted) = match self {
            Self::Normal | Self::Uniform | Self::T(_) => return Ok(()),
            Self::Exponential | Self::ChiSquared(_) => {
                (bulk::find(values, |&value| value < 0.0), "values of 0 or more")
            }
            _ => (bulk::find(values, |&value| value <= 0.0), "values above 0"),
        };
        row.map_or(Ok(()), |row| {
            let problem =
                format!("the value is {}, but this family has only {wanted}", values[row]);
            let remedy = "shift the sample or choose another family";
            Err(Error::new(ErrorKind::InvalidValue, problem, remedy).at_row(row).within(THE_SAMPLE))
        })
    }

    /// The fit to values that vary and lie in the support.
    pub(in crate::stats) fn estimate(self, values: &[f64], spread: Spread) -> Result<Distribution> {
        match self {
            Self::Normal => Distribution::normal(spread.mean(), spread.sd()),
            Self::LogNormal => {
                let (_, spread) = logarithms(values)?;
                Distribution::log_normal(spread.mean(), spread.sd())
            }
            Self::Exponential => Distribution::exponential(spread.mean()),
            Self::Uniform => {
                let widen = |(low, high): (f64, f64), &value| (low.min(value), high.max(value));
                let (low, high) = values.iter().fold((values[0], values[0]), widen);
                let gap = (high - low) / (values.len() - 1) as f64;
                Distribution::uniform(low - gap, high + gap)
            }
            Self::Weibull => fit_weibull(values),
            Self::Gamma => fit_gamma(values, spread),
            Self::T(df) => fit_t(values, spread, df),
            Self::ChiSquared(df) => {
                Distribution::chi_squared(df)?.rescaled(0.0, spread.mean() / df)
            }
        }
    }
}

pub(in crate::stats) fn logarithms(values: &[f64]) -> Result<(Vec<f64>, Spread)> {
    let logs = bulk::mapped(
        values,
        #[inline(always)]
        |&value| ln(value),
    );
    let spread = Spread::of_varying("the sample's logarithm", &logs)?;
    Ok((logs, spread))
}

/// Solves 1 / shape = Σ xᵏ ln x / Σ xᵏ - mean(ln x) by Newton's method, inside a bracket.
fn fit_weibull(values: &[f64]) -> Result<Distribution> {
    let (logs, spread) = logarithms(values)?;
    let top = spread.deviation(logs.iter().copied().fold(f64::MIN, f64::max));
    let (mut low, mut high) = (1.0 / top, f64::INFINITY);
    let mut shape = (1.28 / spread.scaled_sd()).max(low);
    for _ in 0..MOST_ITERATIONS {
        let [total, first, second] = sums(&logs, |log| {
            let deviation = spread.deviation(log);
            let weight = (shape * (deviation - top)).exp();
            [weight, weight * deviation, weight * deviation * deviation]
        });
        let (tilted, inverse) = (first / total, 1.0 / shape);
        let step = (inverse - tilted) / (second / total - tilted * tilted + inverse * inverse);
        if step.abs() <= TOLERANCE * shape {
            let offset = top + (total / logs.len() as f64).ln() / shape;
            let scale = (spread.mean() + offset * spread.unit).exp();
            return Distribution::weibull((shape + step) / spread.unit, scale);
        }
        *(if step > 0.0 { &mut low } else { &mut high }) = shape;
        shape =
            if (low..high).contains(&(shape + step)) { shape + step } else { low.midpoint(high) };
    }
    Err(not_converged())
}

/// Solves ln shape - ψ(shape) = ln mean - mean(ln x). The left side is close to 1 / (2 shape), so
/// rescaling by the ratio of the two sides converges quickly.
fn fit_gamma(values: &[f64], spread: Spread) -> Result<Distribution> {
    let (mean, per_mean) = (spread.mean(), spread.unit / spread.mean());
    // Only in a narrow sample do the terms that cancel make up much of the total.
    let is_narrow = spread.sd() < 0.1 * mean;
    let (per_unit, log_mean) = (1.0 / spread.unit, mean.ln());
    let [total] = sums(
        values,
        #[inline(always)]
        move |value| {
            let excess = (value - mean) * per_unit * per_mean;
            // The ratio keeps more digits of a small logarithm, unless it underflows.
            let (ratio, is_tiny) = (value * per_unit * per_mean, value < 1e-300 * mean);
            let log = ln(if is_tiny { value } else { ratio }) - f64::from(is_tiny) * log_mean;
            match is_narrow {
                true => {
                    [select_unpredictable(excess.abs() > 0.1, excess - log, small_deviance(excess))]
                }
                false => [excess - log],
            }
        },
    );
    let target = total / values.len() as f64;
    let mut shape = 0.5 / target;
    for _ in 0..MOST_ITERATIONS {
        let gap = match shape > 200.0 {
            true => (0.5 + (1.0 - 0.1 / (shape * shape)) / (12.0 * shape)) / shape,
            false => shape.ln() - digamma(shape),
        };
        shape *= gap / target;
        if (gap / target - 1.0).abs() <= TOLERANCE {
            return Distribution::gamma(shape, mean / shape);
        }
    }
    Err(not_converged())
}

/// Iterated reweighting: Kent, Tyler and Vardi (1994), *Communications in Statistics: Simulation
/// and Computation* 23(2), 441-453.
fn fit_t(values: &[f64], spread: Spread, df: f64) -> Result<Distribution> {
    let standard = Distribution::t(df)?;
    let median = crate::stats::order::select(values, 0.5, 7);
    let (mut shift, mut scale) = (0.0, spread.sd());
    for _ in 0..MOST_ITERATIONS {
        let [total, first, second] = sums(values, |value| {
            let z = (value - median - shift) / scale;
            let weight = 1.0 / (1.0 + z * z / df);
            [weight, weight * z, weight * z * z]
        });
        let step = first / total;
        let factor = (second / total - step * step).sqrt();
        (shift, scale) = (shift + scale * step, scale * factor);
        if step.abs().max((factor - 1.0).abs()) <= TOLERANCE && scale.is_normal() {
            return standard.rescaled(median + shift, scale);
        }
    }
    Err(not_converged())
}

fn not_converged() -> Error {
    let problem = "the estimates of the parameters did not settle, as when most values are tied";
    Error::new(ErrorKind::NotConverged, problem, "give the parameters, or choose another family")
}

impl FromStr for Family {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_lowercase().replace('-', "");
        let df = text.split_once(':').and_then(|(_, df)| df.trim().parse().ok());
        match (name.split_once(':').map_or(&*name, |(name, _)| name), df, name.contains(':')) {
            ("normal", _, false) => Ok(Self::Normal),
            ("lognormal", _, false) => Ok(Self::LogNormal),
            ("exponential", _, false) => Ok(Self::Exponential),
            ("uniform", _, false) => Ok(Self::Uniform),
            ("weibull", _, false) => Ok(Self::Weibull),
            ("gamma", _, false) => Ok(Self::Gamma),
            ("t", Some(df), _) => Distribution::t(df).map(|_| Self::T(df)),
            ("chisq", Some(df), _) => Distribution::chi_squared(df).map(|_| Self::ChiSquared(df)),
            _ => Err(Error::new(
                ErrorKind::InvalidValue,
                format!("{text:?} is not a family of distributions"),
                "give normal, lognormal, exponential, uniform, weibull, gamma, t:DF or chisq:DF",
            )),
        }
    }
}
