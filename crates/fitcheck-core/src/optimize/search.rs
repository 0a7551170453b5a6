//! Random and grid search.

use std::fmt;
use std::ops::RangeInclusive;

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::output::{TextTable, significant};
use crate::stats::{Sample, between, sort_key};
use crate::{Error, ErrorKind, Random, Result, require};

/// The most coordinates that a search may hold: points × dimensions.
const MOST_COORDINATES: usize = 200_000_000;

/// Every point that a search tried, with its value. Prints the best ten.
#[derive(Clone, Debug, PartialEq)]
pub struct Trials {
    dimensions: usize,
    coordinates: Vec<f64>,
    values: Vec<f64>,
}

/// One point of a search.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Trial<'a> {
    /// Its place in the order of trial.
    pub index: usize,
    /// Its coordinates.
    pub point: &'a [f64],
    /// The objective there.
    pub value: f64,
}

/// Evaluates `objective`, in parallel, at `count` points drawn uniformly from a box.
///
/// ```
/// use fitcheck_core::optimize::minimize_random;
///
/// let trials = minimize_random(|a| a[0].hypot(a[1] - 2.0), [-5.0..=5.0, 0.0..=3.0], 500, 1)?;
/// assert!(trials.best(1)[0].value < 0.5);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn minimize_random(
    objective: impl Fn(&[f64]) -> f64 + Sync,
    ranges: impl IntoIterator<Item = RangeInclusive<f64>>,
    count: usize,
    seed: u64,
) -> Result<Trials> {
    let ranges: Vec<_> = ranges.into_iter().map(RangeInclusive::into_inner).collect();
    require::at_least("the list of ranges", ranges.len(), 1)?;
    require::setting("the number of points", count, count > 0, "at least 1")?;
    for (index, &(low, high)) in ranges.iter().enumerate() {
        let valid = low.is_finite() && high.is_finite() && low <= high;
        let (name, range) = (format!("range index {index}"), format!("{low}..={high}"));
        require::setting(&name, range, valid, "finite ends, the lower first")?;
    }
    let mut random = Random::new(seed);
    let draws = ranges.iter().cycle().take(room_for(count, ranges.len())?);
    let coordinates = draws.map(|&(low, high)| between(low, high, random.uniform())).collect();
    Trials::evaluate(objective, ranges.len(), coordinates)
}

/// Evaluates `objective`, in parallel, at every combination of one value from each axis.
///
/// The first axis varies fastest, as in R's `expand.grid`.
///
/// ```
/// use fitcheck_core::optimize::minimize_grid;
/// use ndarray::Array1;
///
/// let axes = [Array1::linspace(-5.0, 5.0, 11), Array1::linspace(0.0, 3.0, 7)];
/// let trials = minimize_grid(|a| a[0].hypot(a[1] - 2.0), axes)?;
/// assert_eq!(trials.best(1)[0].point, [0.0, 2.0]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn minimize_grid(
    objective: impl Fn(&[f64]) -> f64 + Sync,
    axes: impl IntoIterator<Item: Sample>,
) -> Result<Trials> {
    let axes: Vec<_> = axes.into_iter().map(|axis| axis.to_values().into_owned()).collect();
    require::at_least("the list of axes", axes.len(), 1)?;
    for (index, axis) in axes.iter().enumerate() {
        let name = format!("axis index {index}");
        require::at_least(&name, axis.len(), 1)?;
        require::finite(&name, axis)?;
    }
    let count = axes.iter().map(Vec::len).fold(1, usize::saturating_mul);
    let mut coordinates = Vec::with_capacity(room_for(count, axes.len())?);
    for mut index in 0..count {
        for axis in &axes {
            coordinates.push(axis[index % axis.len()]);
            index /= axis.len();
        }
    }
    Trials::evaluate(objective, axes.len(), coordinates)
}

fn room_for(points: usize, dimensions: usize) -> Result<usize> {
    Some(points.saturating_mul(dimensions)).filter(|&size| size <= MOST_COORDINATES).ok_or_else(
        || {
            let most = MOST_COORDINATES / dimensions;
            let problem =
                format!("a search in {dimensions} dimensions is limited to {most} points");
            Error::new(ErrorKind::LimitExceeded, problem, "try fewer, or use `nelder_mead`")
        },
    )
}

impl Trials {
    fn evaluate(
        objective: impl Fn(&[f64]) -> f64 + Sync,
        dimensions: usize,
        coordinates: Vec<f64>,
    ) -> Result<Self> {
        let values: Vec<f64> = coordinates.par_chunks(dimensions).map(&objective).collect();
        if !values.iter().any(|value| value.is_finite()) {
            let problem = "the objective is NaN or infinite at every point tried";
            return Err(Error::new(ErrorKind::Undefined, problem, "search where it has a value"));
        }
        Ok(Self { dimensions, coordinates, values })
    }

    /// How many coordinates a point has.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// Every trial, in the order of trial.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Trial<'_>> + Clone {
        (0..self.values.len()).map(|index| self.trial(index))
    }

    /// The `count` trials with the lowest values, best first. Ties go to the earlier trial, and
    /// NaN is left out.
    pub fn best(&self, count: usize) -> Vec<Trial<'_>> {
        let defined = self.values.iter().enumerate().filter(|(_, value)| !value.is_nan());
        let mut ranked: Vec<_> = defined.map(|(index, &value)| (sort_key(value), index)).collect();
        if count < ranked.len() {
            ranked.select_nth_unstable(count);
            ranked.truncate(count);
        }
        ranked.sort_unstable();
        ranked.iter().map(|&(_, index)| self.trial(index)).collect()
    }

    fn trial(&self, index: usize) -> Trial<'_> {
        let point = &self.coordinates[index * self.dimensions..][..self.dimensions];
        Trial { index, point, value: self.values[index] }
    }
}

impl fmt::Display for Trials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = (1..=self.dimensions).map(|axis| format!("a{axis}"));
        let mut table = TextTable::new(header.chain(["value".into()])).left_aligned([]);
        let best = self.best(10);
        for Trial { point, value, .. } in &best {
            table.row(point.iter().chain([value]).map(|&number| significant(number, 5)));
        }
        write!(f, "The best {} of {} points\n{table}", best.len(), self.values.len())
    }
}

/// A list of trials, in the order of trial.
impl Serialize for Trials {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
