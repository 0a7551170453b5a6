//! Robust locally weighted regression.

use std::fmt;

use rayon::prelude::*;
use serde::Serialize;

use crate::output::{TextTable, significant};
use crate::stats::order::select;
use crate::stats::sample::{Sample, checked};
use crate::stats::spread::Spread;
use crate::stats::{between, sort_key, sorted_by_key};
use crate::{Random, Result, require};

/// Longer inputs are thinned to this many points.
const MOST_POINTS: usize = 20_000;
/// Local fits are about this share of the range of x apart.
const GAP: f64 = 0.01;

/// A smooth curve, straight between its points; see [`lowess`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Smooth {
    /// At most about 200 distinct places, ascending from the least x to the greatest.
    pub x: Vec<f64>,
    /// The curve's height at each.
    pub y: Vec<f64>,
}

/// Smooths y against x with R's defaults: [`lowess_with`] a span of 2/3 and 3 robust passes.
///
/// ```
/// let x: Vec<f64> = (0..20).map(f64::from).collect();
/// let mut y: Vec<f64> = x.iter().map(|x| 2.0 * x + 0.01 * x.sin()).collect();
/// y[10] = 500.0;
/// assert!((fitcheck_core::stats::lowess(&x, &y)?.at(10.0) - 20.0).abs() < 0.01);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn lowess(x: impl Sample, y: impl Sample) -> Result<Smooth> {
    lowess_with(x, y, 2.0 / 3.0, 3)
}

/// Smooths y against x by local lines, each fitted to the nearest `span` of the points with
/// tricube weights. Each of the `robust_passes` then weights down large residuals; use none for
/// skewed or binary y.
///
/// Past 20,000 points, the curve follows a fixed random choice of that many and both ends of x.
/// Reference: Cleveland (1979), *JASA* 74(368), 829-836.
pub fn lowess_with(
    x: impl Sample,
    y: impl Sample,
    span: f64,
    robust_passes: usize,
) -> Result<Smooth> {
    let (x, y) = (checked("x", &x, 1)?, checked("y", &y, 1)?);
    require::same_length(("x", x.len()), ("y", y.len()))?;
    require::setting("the span", span, span > 0.0 && span <= 1.0, "a share above 0, up to 1")?;
    require::setting("the number of passes", robust_passes, robust_passes <= 100, "at most 100")?;
    Ok(smooth(&x, &y, span, robust_passes))
}

fn smooth(x: &[f64], y: &[f64], span: f64, robust_passes: usize) -> Smooth {
    let points = sorted_by_key(&thinned(x, y), |point| sort_key(point.0));
    let (mut x, mut y): (Vec<f64>, Vec<f64>) = points.iter().copied().unzip();
    let (across, up) = (Spread::of(&x), Spread::of(&y));
    x.iter_mut().for_each(|x| *x /= across.unit);
    y.iter_mut().for_each(|y| *y = up.deviation(*y));

    let neighbours = ((span * x.len() as f64 + 1e-7) as usize).max(2).min(x.len());
    let anchors = anchors(&x);
    let mut curve = Smooth { x: anchors.iter().map(|&row| x[row]).collect(), y: Vec::new() };
    let mut weights = vec![1.0; x.len()];
    for pass in 0..=robust_passes {
        let fit = |&row: &usize| local_line(&x, &y, &weights, row, neighbours);
        curve.y = anchors.par_iter().with_min_len(20_000 / neighbours + 1).map(fit).collect();
        if pass == robust_passes {
            break;
        }
        let misses: Vec<f64> = x.iter().zip(&y).map(|(&x, y)| (y - curve.at(x)).abs()).collect();
        let cutoff = 6.0 * select(&misses, 0.5, 7);
        if cutoff <= 1e-7 * misses.iter().sum::<f64>() / misses.len() as f64 {
            break;
        }
        weights =
            misses.iter().map(|miss| (1.0 - (miss / cutoff).powi(2)).max(0.0).powi(2)).collect();
    }
    curve.x.iter_mut().for_each(|x| *x *= across.unit);
    curve.y.iter_mut().for_each(|y| *y = up.mean() + *y * up.unit);
    curve
}

/// All the points, or one from each of [`MOST_POINTS`] stretches and those at the ends of x.
fn thinned(x: &[f64], y: &[f64]) -> Vec<(f64, f64)> {
    let (n, point) = (x.len(), |row: usize| (x[row], y[row]));
    if n <= MOST_POINTS {
        return (0..n).map(point).collect();
    }
    let mut random = Random::new(0);
    let pick = |stretch: usize| {
        let [start, end] = [stretch, stretch + 1].map(|edge| edge * n / MOST_POINTS);
        start + random.below(end - start)
    };
    let keyed = || x.iter().map(|&x| sort_key(x)).zip(0..);
    let ends = [keyed().min(), keyed().max()].into_iter().flatten().map(|(_, row)| row);
    (0..MOST_POINTS).map(pick).chain(ends).map(point).collect()
}

/// The rows of sorted `x` at which to fit: each is the last within [`GAP`] of the one before.
fn anchors(x: &[f64]) -> Vec<usize> {
    let gap = GAP * (x[x.len() - 1] - x[0]);
    let next = |&row: &usize| {
        let distinct = x.partition_point(|&other| other <= x[row]);
        let far = x.partition_point(|&other| other <= x[row] + gap);
        (distinct < x.len()).then_some(distinct.max(far - 1))
    };
    std::iter::successors(Some(0), next).collect()
}

/// The height at `row` of the weighted line through its nearest `neighbours`.
fn local_line(x: &[f64], y: &[f64], weights: &[f64], row: usize, neighbours: usize) -> f64 {
    let here = x[row];
    let reach = |window: &[f64]| (here - window[0]).max(window[neighbours - 1] - here);
    let radius = x.windows(neighbours).map(reach).fold(f64::INFINITY, f64::min);
    let start = x.partition_point(|&other| here - other > radius);
    let end = x.partition_point(|&other| other - here <= radius);
    let per_radius = 1.0 / radius.max(f64::MIN_POSITIVE);

    let [mut total, mut sx, mut sy, mut sxx, mut sxy] = [0.0; 5];
    for ((x, y), robust) in x[start..end].iter().zip(&y[start..end]).zip(&weights[start..end]) {
        let offset = x - here;
        let weight = robust * (1.0 - (offset.abs() * per_radius).powi(3)).max(0.0).powi(3);
        total += weight;
        sx += weight * offset;
        sy += weight * y;
        sxx += weight * offset * offset;
        sxy += weight * offset * y;
    }
    if total < 1e-30 {
        return y[row];
    }
    let (mean_x, mean_y) = (sx / total, sy / total);
    let variance = sxx / total - mean_x * mean_x;
    // Neighbours that are all but tied in x support a level, not a slope.
    match variance.sqrt() > 1e-3 * (x[x.len() - 1] - x[0]) {
        true => mean_y - mean_x * (sxy / total - mean_x * mean_y) / variance,
        false => mean_y,
    }
}

impl Smooth {
    /// The curve's height at `x`, level beyond its ends.
    pub fn at(&self, x: f64) -> f64 {
        let after = self.x.partition_point(|&place| place <= x);
        match after {
            _ if x.is_nan() => x,
            0 => self.y[0],
            _ if after == self.x.len() => self.y[after - 1],
            _ => {
                let share = (x - self.x[after - 1]) / (self.x[after] - self.x[after - 1]);
                (1.0 - share) * self.y[after - 1] + share * self.y[after]
            }
        }
    }
}

impl fmt::Display for Smooth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = TextTable::new(["x", "smooth"]).left_aligned([]);
        for tenth in 0..=10 {
            let x = between(self.x[0], self.x[self.x.len() - 1], f64::from(tenth) / 10.0);
            table.row([x, self.at(x)].map(|value| significant(value, 4)));
        }
        table.fmt(f)
    }
}
