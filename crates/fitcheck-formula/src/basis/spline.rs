//! Natural cubic splines: the cubic B-splines' combinations that are straight at both ends.
//!
//! Two Householder reflections turn the two constraints on curvature into the first two
//! coordinates, which are then dropped. That choice of basis gives the columns of R's `ns`.
//! Knots are stored in order, with the boundary knots first and last.
//!
//! Reference: de Boor (1978), *A Practical Guide to Splines*, chapter X.

use fitcheck_core::stats::quantile;
use fitcheck_core::{Error, ErrorKind, Result};

use super::length;

/// What a formula says of a spline's knots.
#[derive(Debug)]
pub(crate) struct Knots {
    /// How many inner knots there are. Unless given, they are at evenly spaced quantiles.
    pub(crate) count: usize,
    pub(crate) inner: Option<Vec<f64>>,
    /// Unless given, the range of the values.
    pub(crate) boundary: Option<[f64; 2]>,
}

impl Knots {
    pub(crate) fn are_given(&self) -> bool {
        self.boundary.is_some() && (self.inner.is_some() || self.count == 0)
    }

    pub(crate) fn learn(&self, mut values: Vec<f64>) -> Result<Vec<f64>> {
        let widen = |[low, high]: [f64; 2], &value: &f64| [low.min(value), high.max(value)];
        let range = || values.iter().fold([f64::INFINITY, f64::NEG_INFINITY], widen);
        let [low, high] = self.boundary.unwrap_or_else(range);
        let inner = self.inner.clone().unwrap_or_else(|| {
            values.retain(|value| (low..=high).contains(value));
            let shares = (1..=self.count).map(|knot| knot as f64 / (self.count + 1) as f64);
            shares.filter_map(|share| quantile(&values, share).ok()).collect()
        });
        let knots = [&[low], &inner[..], &[high]].concat();
        if self.could_be(&knots) {
            return Ok(knots);
        }
        let problem = format!("the knots do not lie strictly between the ends, {low} and {high}");
        let remedy = match self.inner {
            Some(_) => "move them, or widen `Boundary.knots`",
            None => "too many values are tied there, so lower `df` or give `knots`",
        };
        Err(Error::new(ErrorKind::Degenerate, problem, remedy))
    }

    pub(crate) fn could_be(&self, knots: &[f64]) -> bool {
        knots.len() == self.count + 2
            && knots.is_sorted()
            && knots[0] < knots[1]
            && knots[self.count] < knots[self.count + 1]
    }
}

/// The natural splines on `knots` at `values`. Beyond the boundary knots they are straight.
pub(crate) fn columns(knots: &[f64], has_constant: bool, values: &[f64]) -> Vec<Vec<f64>> {
    let (low, high) = (knots[0], knots[knots.len() - 1]);
    let unit = |value: f64| (value - low) / (high - low);
    let inner = knots.iter().map(|&knot| unit(knot));
    let splines = BSplines { knots: [0.0; 3].into_iter().chain(inner).chain([1.0; 3]).collect() };
    let skipped = usize::from(!has_constant);

    let mut all = vec![0.0; knots.len() + 2];
    let mut reflections: Vec<Reflection> = Vec::new();
    for end in [0.0, 1.0] {
        all.fill(0.0);
        splines.add(end, 2, 1.0, &mut all);
        let curvature = reflect(&reflections, &mut all[skipped..]);
        reflections.push(Reflection::onto_first_axis(curvature));
    }

    let mut columns = vec![Vec::with_capacity(values.len()); knots.len() - skipped];
    for x in values.iter().map(|&value| unit(value)) {
        let inside = x.clamp(0.0, 1.0);
        all.fill(0.0);
        splines.add(inside, 0, 1.0, &mut all);
        if x != inside {
            splines.add(inside, 1, x - inside, &mut all);
        }
        let natural = reflect(&reflections, &mut all[skipped..]);
        columns.iter_mut().zip(natural).for_each(|(column, &value)| column.push(value));
    }
    columns
}

/// The cubic B-splines on knots from 0 to 1, with each end repeated four times.
struct BSplines {
    knots: Vec<f64>,
}

impl BSplines {
    /// Adds to `out` each spline's derivative of some `order` at `x`, times `weight`.
    fn add(&self, x: f64, order: usize, weight: f64, out: &mut [f64]) {
        let knots = &self.knots;
        let span = 3 + knots[4..knots.len() - 4].partition_point(|&knot| knot <= x);
        let mut local = [weight, 0.0, 0.0, 0.0];
        for degree in 1..=3 {
            let mut carried = 0.0;
            for (place, value) in local[..degree].iter_mut().enumerate() {
                let (left, right) = (knots[span + 1 + place - degree], knots[span + 1 + place]);
                let share = *value / (right - left);
                let (falling, rising) = match degree + order > 3 {
                    true => (-(degree as f64), degree as f64),
                    false => (right - x, x - left),
                };
                *value = carried + falling * share;
                carried = rising * share;
            }
            local[degree] = carried;
        }
        out[span - 3..].iter_mut().zip(local).for_each(|(out, value)| *out += value);
    }
}

/// A Householder reflection, by a normal whose squared length is twice its first entry.
struct Reflection(Vec<f64>);

impl Reflection {
    fn onto_first_axis(vector: &[f64]) -> Self {
        let signed_length = if vector[0] < 0.0 { -length(vector) } else { length(vector) };
        let mut normal: Vec<f64> = vector.iter().map(|entry| entry / signed_length).collect();
        normal[0] += 1.0;
        Self(normal)
    }
}

/// Applies each reflection in turn, dropping the first entry after each.
fn reflect<'v>(reflections: &[Reflection], mut vector: &'v mut [f64]) -> &'v [f64] {
    for Reflection(normal) in reflections {
        let along = normal.iter().zip(&*vector).map(|(n, v)| n * v).sum::<f64>() / normal[0];
        vector.iter_mut().zip(normal).for_each(|(entry, n)| *entry -= along * n);
        vector = &mut vector[1..];
    }
    vector
}
