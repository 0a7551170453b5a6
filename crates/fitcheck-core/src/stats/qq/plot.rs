//! The points of a QQ plot, and all that is drawn or printed with them.

use std::fmt;

use serde::Serialize;

use super::reference::{quantiles_by, quantiles_of};
use super::{Band, Positions, Reference};
use crate::stats::distribution::logarithms;
use crate::stats::sample::{Sample, THE_SAMPLE, checked};
use crate::stats::spread::Spread;
use crate::stats::testing::{normality_tests, simulated_tests};
use crate::stats::{Distribution, Family, LineFit, TestResult};
use crate::stats::{ks_test, ks_two_sample, order::quantile_of_sorted, sorted};
use crate::{Error, ErrorKind, Result};

/// The points of a QQ plot and the least-squares line through them.
///
/// The [band](Self::band) and the [tests](Self::tests) are computed when asked for.
#[derive(Clone, Debug, Serialize)]
pub struct Qq {
    x: Vec<f64>,
    y: Vec<f64>,
    #[serde(flatten)]
    fit: LineFit,
    distribution: Option<Distribution>,
    positions: Option<Positions>,
    #[serde(skip)]
    against: Against,
}

#[derive(Clone, Debug)]
enum Against {
    Reference(Reference),
    /// The whole of the longer sample, if the plot had to thin it, in the place of its axis.
    Sample {
        first: Option<Vec<f64>>,
        second: Option<Vec<f64>>,
    },
}

/// A QQ plot less its [expected line](Qq::expected_line), which makes small departures visible.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Detrended {
    /// How far each point lies above the line. The x coordinates are those of the plot.
    pub y: Vec<f64>,
    /// The plot's 95% band, less the same line.
    pub band: Option<Band>,
}

/// The normal probability plot, as SciPy's: the sorted sample against standard normal quantiles
/// at [Filliben's positions](Positions::Filliben). It needs 3 values that are not all equal.
///
/// ```
/// let qq = fitcheck_core::stats::probplot([5.0, 1.0, 9.0, 2.0, 4.0])?;
/// assert!((qq.x()[4] - 1.1289975353).abs() < 1e-9 && qq.y()[4] == 9.0);
/// assert!((qq.fit().r - 0.9688157134).abs() < 1e-9);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn probplot(sample: impl Sample) -> Result<Qq> {
    probplot_against(sample, Family::Normal)
}

/// The probability plot against a [`Family`] to be estimated, a given [`Distribution`], or a
/// quantile function.
///
/// The x axis holds the reference's own quantiles, so that points near y = x mean a good fit.
/// Where only a location or scale is estimated, it holds those of the standard form instead.
///
/// ```
/// use fitcheck_core::stats::{Distribution, Family, probplot_against};
///
/// let waits = [0.3, 2.9, 0.8, 1.4, 0.1, 5.2, 0.6];
/// let estimated = probplot_against(waits, Family::Gamma)?;
/// assert_eq!(estimated.band()?.map(|band| band.outside), Some(0));
///
/// let given = probplot_against(waits, Distribution::exponential(2.0)?)?;
/// let by_hand = probplot_against(waits, |p: f64| -2.0 * (1.0 - p).ln())?;
/// assert!((given.fit().slope - by_hand.fit().slope).abs() < 1e-12);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn probplot_against(sample: impl Sample, reference: impl Into<Reference>) -> Result<Qq> {
    probplot_with(sample, reference, Positions::Filliben)
}

/// [`probplot_against`] with a choice of plotting positions; R's give the points of its `qqnorm`.
pub fn probplot_with(
    sample: impl Sample,
    reference: impl Into<Reference>,
    positions: Positions,
) -> Result<Qq> {
    Qq::of_one(&checked(THE_SAMPLE, &sample, 3)?, reference.into(), positions)
}

/// The QQ plot of two samples, the first on the x axis.
///
/// As in R, the longer sample is interpolated at as many evenly spaced ranks as the shorter has.
///
/// ```
/// let qq = fitcheck_core::stats::qqplot([5.0, 1.0, 9.0, 2.0, 4.0], [10.0, 40.0, 20.0])?;
/// assert_eq!((qq.x(), qq.y()), (&[1.0, 4.0, 9.0][..], &[10.0, 20.0, 40.0][..]));
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn qqplot(first: impl Sample, second: impl Sample) -> Result<Qq> {
    const FIRST: &str = "the first sample";
    let (first, second) = (checked(FIRST, &first, 2)?, checked("the second sample", &second, 2)?);
    let n = first.len().min(second.len());
    let ((x, first), (y, second)) = (thinned(sorted(first), n), thinned(sorted(second), n));
    let fit = LineFit::new(&x, Spread::of_varying(FIRST, &x)?, &y, Spread::of(&y))?;
    let against = Against::Sample { first, second };
    Ok(Qq { x, y, fit, distribution: None, positions: None, against })
}

/// `n` evenly spaced quantiles of `sorted`, and the whole of it if that is more.
fn thinned(sorted: Vec<f64>, n: usize) -> (Vec<f64>, Option<Vec<f64>>) {
    if sorted.len() == n {
        return (sorted, None);
    }
    let quantile = |index| quantile_of_sorted(&sorted, index as f64 / (n - 1) as f64, 7);
    ((0..n).map(quantile).collect(), Some(sorted))
}

impl Qq {
    fn of_one(values: &[f64], reference: Reference, positions: Positions) -> Result<Self> {
        let (n, y) = (values.len(), sorted(values));
        let spread = Spread::of_varying(THE_SAMPLE, &y)?;
        let tails = |index| positions.tails(index, n);
        let (distribution, x) = match &reference {
            Reference::Estimated(family) => {
                family.require_support(values)?;
                let fitted = family.estimate(&y, spread)?;
                let axis = if has_free_shape(*family) { fitted } else { fitted.standardised().0 };
                (Some(fitted), quantiles_of(axis, n, tails))
            }
            Reference::Given(given) => (Some(*given), quantiles_of(*given, n, tails)),
            Reference::Quantiles(quantile) => (None, quantiles_by(&**quantile, n, tails)),
        };
        let ends_in_order = x[0].is_finite() && x[n - 1].is_finite() && x[0] < x[n - 1];
        if !ends_in_order || (distribution.is_none() && !x.is_sorted()) {
            let problem = "the reference's quantiles are not finite and rising";
            return Err(Error::new(ErrorKind::InvalidValue, problem, "check its parameters"));
        }
        let fit = LineFit::new(&x, Spread::of(&x), &y, spread)?;
        let (positions, against) = (Some(positions), Against::Reference(reference));
        Ok(Self { x, y, fit, distribution, positions, against })
    }

    /// The quantiles of the reference, or of the first sample, ascending.
    pub fn x(&self) -> &[f64] {
        &self.x
    }

    /// The sample, or the second sample, ascending.
    pub fn y(&self) -> &[f64] {
        &self.y
    }

    /// The least-squares line through the points, with their correlation.
    ///
    /// Its p-value and standard errors assume independent points, which these are not.
    pub fn fit(&self) -> &LineFit {
        &self.fit
    }

    /// What the sample is plotted against; `None` for two samples.
    pub fn reference(&self) -> Option<&Reference> {
        match &self.against {
            Against::Reference(reference) => Some(reference),
            Against::Sample { .. } => None,
        }
    }

    /// The given or estimated distribution; `None` for a quantile function or two samples.
    pub fn distribution(&self) -> Option<Distribution> {
        self.distribution
    }

    /// A label for the x axis, such as "Normal quantiles".
    pub fn x_label(&self) -> String {
        let name = match (self.distribution, self.reference()) {
            (Some(distribution), _) => distribution.name(),
            (None, Some(_)) => "reference",
            (None, None) => "first sample's",
        };
        let (initial, rest) = name.split_at(1);
        format!(
            "{}{rest} quantiles",
            if rest.is_empty() { name.into() } else { initial.to_uppercase() }
        )
    }

    /// The intercept and slope of the line that the points follow if the fit is perfect: the
    /// estimated location and scale where the x axis is in standard form, and otherwise y = x.
    pub fn expected_line(&self) -> (f64, f64) {
        match (self.reference(), self.distribution) {
            (Some(Reference::Estimated(family)), Some(fitted)) if !has_free_shape(*family) => {
                let (_, location, scale) = fitted.standardised();
                (location, scale)
            }
            _ => (0.0, 1.0),
        }
    }

    /// The simultaneous 95% [`Band`]; `None` for two samples.
    pub fn band(&self) -> Result<Option<Band>> {
        self.band_at(0.95)
    }

    /// The simultaneous [`Band`] at a `level` from 0.5 to 0.99; `None` for two samples.
    pub fn band_at(&self, level: f64) -> Result<Option<Band>> {
        self.reference()
            .map(|reference| Band::new(&self.y, reference, self.distribution, level))
            .transpose()
    }

    /// The points and the 95% band, less the [expected line](Self::expected_line).
    pub fn detrended(&self) -> Result<Detrended> {
        let (intercept, slope) = self.expected_line();
        let level = |heights: &mut [f64]| {
            heights.iter_mut().zip(&self.x).for_each(|(y, x)| *y -= intercept + slope * x);
        };
        let (mut y, mut band) = (self.y.clone(), self.band()?);
        level(&mut y);
        if let Some(Band { lower, upper, .. }) = &mut band {
            level(lower);
            level(upper);
        }
        Ok(Detrended { y, band })
    }

    /// The tests of fit that apply to this reference and sample size.
    ///
    /// | Reference | Tests |
    /// |---|---|
    /// | Estimated normal or log-normal | Shapiro-Wilk (n ≤ 5,000), Anderson-Darling (n ≥ 8), Lilliefors (n ≥ 5) |
    /// | Another estimated family | Anderson-Darling and Lilliefors, by 999 seeded simulations, so p ≥ 0.001 |
    /// | A given distribution, or a second sample | Kolmogorov-Smirnov |
    /// | A quantile function | None |
    pub fn tests(&self) -> Result<Vec<TestResult>> {
        let reference = match &self.against {
            Against::Reference(reference) => reference,
            Against::Sample { first, second } => {
                let (first, second) = (first.as_ref(), second.as_ref());
                return Ok(vec![ks_two_sample(
                    first.unwrap_or(&self.x),
                    second.unwrap_or(&self.y),
                )?]);
            }
        };
        Ok(match (reference, self.distribution) {
            (Reference::Estimated(Family::Normal), _) => {
                normality_tests(&self.y, Spread::of(&self.y))
            }
            (Reference::Estimated(Family::LogNormal), _) => {
                let (logs, spread) = logarithms(&self.y)?;
                normality_tests(&logs, spread)
            }
            (Reference::Estimated(family), Some(fitted)) => {
                simulated_tests(&self.y, *family, fitted)?
            }
            (_, Some(given)) => vec![ks_test(&self.y, given)?],
            (_, None) => Vec::new(),
        })
    }
}

/// Whether the family has no one standard form, because its shape is estimated too.
pub(super) fn has_free_shape(family: Family) -> bool {
    matches!(family, Family::LogNormal | Family::Weibull | Family::Gamma)
}

impl fmt::Display for Qq {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "QQ plot of {} points against ", self.y.len())?;
        match (self.reference(), self.distribution) {
            (Some(Reference::Estimated(_)), Some(fitted)) => writeln!(f, "the estimated {fitted}"),
            (_, Some(given)) => writeln!(f, "{given}"),
            (Some(_), None) => writeln!(f, "a quantile function"),
            (None, None) => writeln!(f, "another sample"),
        }?;
        write!(f, "Line: {}", self.fit)
    }
}
