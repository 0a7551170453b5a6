//! The simultaneous band of a QQ plot.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;

use super::Reference;
use super::curve::tabulate;
use super::envelope::{Envelope, Estimated};
use super::plot::has_free_shape;
use super::reference::{quantiles_by, quantiles_of};
use crate::stats::distribution::Tails;
use crate::stats::{Distribution, Family};
use crate::{Error, ErrorKind, Result, require};

/// A band that holds *all* the points of a true sample with probability `level`.
///
/// It allows for estimated parameters, and gives every rank about the same chance of leaving it.
/// The width comes from 4,000 or more seeded simulations, whose cost hardly grows with the sample.
///
/// Reference: Weine, McPeek and Abney (2023), *Journal of Statistical Software* 106(10).
///
/// ```
/// use fitcheck_core::{Random, stats::probplot};
///
/// let normal = Random::new(1).normals(200);
/// let skewed: Vec<f64> = normal.iter().map(|z| z.exp()).collect();
/// assert!(probplot(&normal)?.band()?.is_some_and(|band| band.outside == 0));
/// assert!(probplot(&skewed)?.band()?.is_some_and(|band| band.outside > 100));
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Band {
    /// The share of true samples that stay inside.
    pub level: f64,
    /// The lower edge at each point of the plot.
    pub lower: Vec<f64>,
    /// The upper edge at each point of the plot.
    pub upper: Vec<f64>,
    /// How many points lie outside. Even one is evidence against the reference.
    pub outside: usize,
}

impl Band {
    pub(super) fn new(
        sorted: &[f64],
        reference: &Reference,
        fitted: Option<Distribution>,
        level: f64,
    ) -> Result<Self> {
        let valid = (0.5..=0.99).contains(&level);
        require::setting("the level of the band", level, valid, "a share from 0.5 to 0.99")?;
        let n = sorted.len();
        let [lower, upper] = match (reference, fitted) {
            (Reference::Estimated(family), Some(fitted)) => {
                estimated(sorted, *family, fitted, level)
            }
            _ => {
                let envelope = remembered((n, level, None), || {
                    Envelope::new(n, Estimated::Nothing, &|tails| tails.lower, level)
                });
                [0, 1].map(|side| {
                    let tails = |index| envelope.edge(side, index);
                    match reference {
                        Reference::Quantiles(quantile) => quantiles_by(&**quantile, n, tails),
                        _ => fitted.map_or(Vec::new(), |given| quantiles_of(given, n, tails)),
                    }
                })
            }
        };
        if lower.iter().chain(&upper).any(|edge| edge.is_nan()) {
            let problem = "the reference's quantiles have no value far enough out for a band";
            return Err(Error::new(ErrorKind::Undefined, problem, "check its parameters"));
        }
        let edges = lower.iter().zip(&upper);
        let outside =
            sorted.iter().zip(edges).filter(|&(y, (low, high))| y < low || y > high).count();
        Ok(Self { level, lower, upper, outside })
    }
}

/// Both edges for an estimated family. A free shape acts as a scale of the logarithms: exactly
/// for the log-normal and the Weibull, and to first order for the gamma.
fn estimated(sorted: &[f64], family: Family, fitted: Distribution, level: f64) -> [Vec<f64>; 2] {
    let in_logs = has_free_shape(family);
    let forward = |value: f64| if in_logs { value.ln() } else { value };
    let (standard, ..) = fitted.standardised();
    let quantile = |tails: Tails| match family {
        Family::LogNormal => tails.normal_score(),
        Family::Weibull => tails.exponential_score().ln(),
        _ => forward(standard.point(tails)),
    };
    let estimated = match family {
        Family::Exponential | Family::ChiSquared(_) => Estimated::Scale,
        Family::Uniform => Estimated::Ends,
        Family::T(_) => Estimated::RobustLine,
        _ => Estimated::Line,
    };
    let n = sorted.len();
    let shape = (family == Family::Gamma).then_some(standard);
    let envelope = remembered((n, level, Some((family, shape))), || {
        Envelope::new(n, estimated, &quantile, level)
    });
    let (location, scale) = envelope.line(|index| forward(sorted[index]));
    [0, 1].map(|side| {
        let mut edge = tabulate(n, &|index| {
            let height = location + scale * quantile(envelope.edge(side, index));
            if in_logs { height.exp() } else { height }
        });
        if estimated == Estimated::Ends {
            // The line passes through both, so only rounding could put them outside.
            (edge[0], edge[n - 1]) = (sorted[0], sorted[n - 1]);
        }
        edge
    })
}

/// All that an envelope depends on: the size, the level, any estimated family, and a gamma's shape.
type Design = (usize, f64, Option<(Family, Option<Distribution>)>);

/// Keeps the latest envelope, since a count, a plot and a detrended plot all ask for the same one.
fn remembered(design: Design, simulate: impl FnOnce() -> Envelope) -> Arc<Envelope> {
    static LATEST: Mutex<Option<(Design, Arc<Envelope>)>> = Mutex::new(None);
    let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, envelope)) = latest().as_ref().filter(|(known, _)| *known == design) {
        return envelope.clone();
    }
    // Unlocked meanwhile, since rayon may hand this thread another caller's work.
    let envelope = Arc::new(simulate());
    *latest() = Some((design, envelope.clone()));
    envelope
}

impl fmt::Display for Band {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (percent, n) = ((self.level * 1e4).round() / 100.0, self.lower.len());
        write!(f, "Points outside the simultaneous {percent}% band: {} of {n}", self.outside)
    }
}
