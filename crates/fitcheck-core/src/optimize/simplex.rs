//! The Nelder-Mead simplex method.

use std::fmt;

use serde::Serialize;

use crate::output::significant;
use crate::stats::Sample;
use crate::{Error, ErrorKind, Result, require};

/// The simplex holds dimensions² numbers, and the method is of no use long before this.
const MOST_DIMENSIONS: usize = 1000;

/// A local minimum that a restart has confirmed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Minimum {
    /// Where it is.
    pub point: Vec<f64>,
    /// The objective there.
    pub value: f64,
    /// How often the objective was called, restarts included.
    pub evaluations: usize,
}

/// Minimises `objective` from `start` without derivatives, with the defaults of [`NelderMead`].
///
/// ```
/// use fitcheck_core::optimize::nelder_mead;
///
/// let best = nelder_mead(|a| (a[0] - 3.0).powi(2) + (a[1] + 1.0).powi(2), [0.0, 0.0])?;
/// assert!((best.point[0] - 3.0).abs() < 3e-3 && (best.point[1] + 1.0).abs() < 1e-3);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn nelder_mead(objective: impl FnMut(&[f64]) -> f64, start: impl Sample) -> Result<Minimum> {
    NelderMead::new().minimize(objective, start)
}

/// The settings of the Nelder-Mead method, in the variant of R's `optim`.
///
/// A descent stops when the values at the vertices differ by at most
/// tolerance × (|f(start)| + tolerance). That can happen far from a minimum, so the method restarts
/// from there, and answers only once a restart gains nothing or moves no coordinate by a thousandth.
/// Running out of evaluations is an error.
///
/// References: Nelder and Mead (1965), *The Computer Journal* 7(4), 308-313; Nash (1990),
/// *Compact Numerical Methods for Computers*, algorithm 19.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NelderMead {
    tolerance: f64,
    max_evaluations: usize,
}

impl Default for NelderMead {
    fn default() -> Self {
        Self { tolerance: f64::EPSILON.sqrt(), max_evaluations: 100_000 }
    }
}

impl NelderMead {
    /// A tolerance of 2⁻²⁶ and at most 100,000 evaluations.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the relative tolerance on the objective's value.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Sets how many calls of the objective are allowed.
    pub fn max_evaluations(self, max_evaluations: usize) -> Self {
        Self { max_evaluations, ..self }
    }

    /// Minimises `objective` from `start`, where it must be finite.
    pub fn minimize(
        &self,
        mut objective: impl FnMut(&[f64]) -> f64,
        start: impl Sample,
    ) -> Result<Minimum> {
        let (start, tolerance) = (start.to_values(), self.tolerance);
        require::at_least("the start", start.len(), 1)?;
        require::finite("the start", &start)?;
        let (few, wanted) = (start.len() <= MOST_DIMENSIONS, format!("at most {MOST_DIMENSIONS}"));
        require::setting("the number of coordinates", start.len(), few, &wanted)?;
        let valid = tolerance > 0.0 && tolerance < 1.0;
        require::setting("the tolerance", tolerance, valid, "a number between 0 and 1")?;

        let mut run = Run { objective: &mut objective, evaluations: 0, most: self.max_evaluations };
        let start = run.vertex(start.into_owned())?;
        if !start.value.is_finite() {
            let problem = "the objective is NaN or infinite at the start";
            return Err(Error::new(ErrorKind::Undefined, problem, "start where it has a value"));
        }
        let threshold = tolerance * (start.value.abs() + tolerance);
        let simplex = run.simplex_at(&start, 0.1)?;
        let mut best = run.descend(simplex, threshold)?;
        let mut share = 0.1;
        loop {
            // Two vertices can be level on opposite sides of a minimum, so each restart steps differently.
            share = if share > 0.0 { -0.0618 } else { 0.0854 };
            // Measured against the rise around the point, the threshold ignores offset and scale.
            let simplex = run.simplex_at(&best, share)?;
            let rises = simplex.iter().map(|vertex| (vertex.value - best.value).abs());
            let rise = rises.filter(|&rise| rise > 0.0 && rise.is_finite()).reduce(f64::min);
            let threshold = (tolerance * rise.unwrap_or(0.0)).max(f64::EPSILON * best.value.abs());
            let next = run.descend(simplex, threshold)?;
            let near = |(old, new): (&f64, &f64)| (new - old).abs() <= 1e-3 * old.abs();
            if best.value - next.value <= threshold || best.point.iter().zip(&next.point).all(near)
            {
                let Vertex { point, value } = best;
                return Ok(Minimum { point, value, evaluations: run.evaluations });
            }
            best = next;
        }
    }
}

#[derive(Clone)]
struct Vertex {
    point: Vec<f64>,
    value: f64,
}

struct Run<'a> {
    objective: &'a mut dyn FnMut(&[f64]) -> f64,
    evaluations: usize,
    most: usize,
}

impl Run<'_> {
    fn vertex(&mut self, point: Vec<f64>) -> Result<Vertex> {
        if self.evaluations >= self.most {
            let problem = format!("no minimum was reached in {} evaluations", self.most);
            let remedy = "start nearer, rescale the coordinates or raise `max_evaluations`";
            return Err(Error::new(ErrorKind::NotConverged, problem, remedy));
        }
        self.evaluations += 1;
        let value = (self.objective)(&point);
        if value == f64::NEG_INFINITY || point.iter().any(|coordinate| !coordinate.is_finite()) {
            let remedy = "return NaN for the points that are not allowed";
            return Err(Error::new(
                ErrorKind::NotConverged,
                "the objective falls without end",
                remedy,
            ));
        }
        Ok(Vertex { point, value: if value.is_nan() { f64::INFINITY } else { value } })
    }

    /// The vertex `share` of the way from `from` to `to`.
    fn along(&mut self, from: &[f64], to: &[f64], share: f64) -> Result<Vertex> {
        self.vertex(from.iter().zip(to).map(|(a, b)| (1.0 - share) * a + share * b).collect())
    }

    fn simplex_at(&mut self, start: &Vertex, share: f64) -> Result<Vec<Vertex>> {
        let step = share * start.point.iter().fold(1.0, |largest, a| a.abs().max(largest));
        let mut simplex = vec![start.clone()];
        for axis in 0..start.point.len() {
            let mut point = start.point.clone();
            point[axis] += step;
            simplex.push(self.vertex(point)?);
        }
        Ok(simplex)
    }

    fn descend(&mut self, mut simplex: Vec<Vertex>, threshold: f64) -> Result<Vertex> {
        let last = simplex.len() - 1;
        loop {
            simplex.sort_by(|a, b| a.value.total_cmp(&b.value));
            let (lowest, highest) = (simplex[0].value, simplex[last].value);
            if highest <= lowest + threshold {
                return Ok(simplex.swap_remove(0));
            }
            let mean =
                |axis| simplex[..last].iter().map(move |v| v.point[axis] / last as f64).sum();
            let centroid: Vec<f64> = (0..last).map(mean).collect();
            let reflected = self.along(&centroid, &simplex[last].point, -1.0)?;
            let share = if reflected.value < lowest { 2.0 } else { 0.5 };
            if reflected.value < highest {
                simplex[last] = reflected;
            }
            let second = self.along(&centroid, &simplex[last].point, share)?;
            if second.value < simplex[last].value {
                simplex[last] = second;
            }
            if simplex[last].value >= highest && !self.shrink(&mut simplex)? {
                return Ok(simplex.swap_remove(0));
            }
        }
    }

    /// Moves every vertex halfway to the first, and says whether rounding let any move.
    fn shrink(&mut self, simplex: &mut [Vertex]) -> Result<bool> {
        let mut moved = false;
        for index in 1..simplex.len() {
            let nearer = self.along(&simplex[0].point, &simplex[index].point, 0.5)?;
            moved |= nearer.point != simplex[index].point;
            simplex[index] = nearer;
        }
        Ok(moved)
    }
}

impl fmt::Display for Minimum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let point: Vec<_> = self.point.iter().map(|&a| significant(a, 7)).collect();
        let (value, point) = (significant(self.value, 7), point.join(", "));
        write!(f, "minimum {value} at ({point}), after {} evaluations", self.evaluations)
    }
}
