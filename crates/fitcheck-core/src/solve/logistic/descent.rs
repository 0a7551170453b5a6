//! The iteration for one problem. It asks for losses one at a time, so that many can run in step.
//!
//! Directions are L-BFGS on top of a factorised Hessian, which is renewed when progress is slow
//! for its price. Reference: Nocedal and Wright (2006), *Numerical Optimization*, chapter 7.

use std::collections::VecDeque;
use std::sync::Arc;

use ndarray::Array2;

use super::objective::Objective;
use super::pass::{curvature, joint_scores};
use super::separation::{Watch, separation_along};
use crate::kernels::{add_scaled, dot};
use crate::linalg::Cholesky;
use crate::{Error, ErrorKind, Result};

const MOST_PASSES: usize = 2000;
const HISTORY: usize = 40;

/// An unpenalised fit that needs more steps than this may be running off to infinity.
const TRUSTED_STEPS: usize = 12;

/// Steps this small do not run off to infinity, and are within the promised accuracy.
const SETTLED: f64 = 1e-7;

/// Curvature below this, per unit of weight and in standard units, is all but none.
const FLAT: f64 = 1e-9;

/// Where curvatures cancel to this share, rounding decides the steps.
const SINGULAR: f64 = 1e-13;

/// A point to start from, and the loss's curvature near it per unit of weight.
#[derive(Clone)]
pub(super) struct Start {
    pub(super) point: Vec<f64>,
    pub(super) curvature: Arc<[Array2<f64>]>,
}

impl Start {
    pub(super) fn at(objective: &Objective<'_>, point: Vec<f64>) -> Self {
        Self { curvature: curvature(objective, &point).into(), point }
    }
}

/// A step, the change in gradient that it made, and their product.
struct Secant {
    step: Vec<f64>,
    change: Vec<f64>,
    product: f64,
}

pub(super) struct Descent<'p, 'a> {
    pub(super) objective: &'p Objective<'a>,
    /// Where the loss is wanted next; at the end, the answer.
    pub(super) trial: Start,
    point: Vec<f64>,
    value: f64,
    gradient: Vec<f64>,
    direction: Vec<f64>,
    length: f64,
    factors: Vec<Cholesky>,
    history: VecDeque<Secant>,
    last_size: f64,
    passes: usize,
    steps: usize,
    steps_on_hessian: usize,
    /// A fit from a warm start is not watched: where it would need to be, it gives up.
    watch: Option<Watch>,
}

impl<'p, 'a> Descent<'p, 'a> {
    pub(super) fn new(
        objective: &'p Objective<'a>,
        mut start: Start,
        is_cold: bool,
    ) -> Result<Self> {
        objective.hold(&mut start.point);
        Ok(Self {
            factors: factorise(objective, &start.curvature)?,
            point: start.point.clone(),
            value: f64::INFINITY,
            gradient: Vec::new(),
            direction: Vec::new(),
            length: 1.0,
            history: VecDeque::new(),
            last_size: f64::INFINITY,
            passes: 0,
            steps: 0,
            steps_on_hessian: 0,
            watch: is_cold.then(Watch::default),
            objective,
            trial: start,
        })
    }

    /// Takes the loss and its gradient at the trial point, and says whether the answer is reached.
    pub(super) fn advance(&mut self, loss: f64, gradient: Vec<f64>) -> Result<bool> {
        self.objective.view.check_cancelled()?;
        let outcome = self.try_advance(loss, gradient).map_err(|error| match &self.watch {
            Some(watch) => watch.explain(self.objective, error),
            None => error,
        });
        match outcome {
            _ if self.objective.penalty > 0.0 || self.objective.is_guide => outcome,
            Ok(true) if self.flattest().1 < SINGULAR => Err(self.explain_flatness()),
            Err(error) if error.kind() == ErrorKind::NotConverged && self.watch.is_some() => {
                Err(self.explain_flatness())
            }
            outcome => outcome,
        }
    }

    /// One long step can carry separated rows so far that no later step shows them.
    fn explain_flatness(&self) -> Error {
        separation_along(self.objective, &self.flattest().0).unwrap_or_else(not_converged)
    }

    /// The part of the point along which the loss curves least, by inverse iteration, and the share
    /// of its coefficients' own curvatures that is left there.
    fn flattest(&self) -> (Vec<f64>, f64) {
        let (mut direction, mut curvature) = (self.point.clone(), f64::INFINITY);
        for _ in 0..3 {
            let standardised = |values: &[f64]| -> Vec<f64> {
                let spreads = self.objective.spreads.iter().cycle();
                values.iter().zip(spreads).map(|(value, spread)| value * spread * spread).collect()
            };
            let pull = standardised(&direction);
            direction.clone_from(&pull);
            self.divide_by_hessian(&mut direction);
            let square = dot(&direction, &standardised(&direction));
            curvature = dot(&direction, &pull) / square;
            direction.iter_mut().for_each(|entry| *entry /= square.sqrt());
        }
        let diagonal = self.trial.curvature.iter().flat_map(|block| block.diag());
        let own: f64 = diagonal.zip(&direction).map(|(own, entry)| own * entry * entry).sum();
        (direction, curvature / (own * self.objective.weight()))
    }

    /// Takes the Hessian at the point, and gives the size of its Newton step.
    fn renew(&mut self) -> Result<f64> {
        self.trial.curvature = curvature(self.objective, &self.point).into();
        self.factors = factorise(self.objective, &self.trial.curvature)?;
        self.history.clear();
        self.steps_on_hessian = 0;
        self.direction = self.newton_direction();
        Ok(self.objective.size_of(&self.direction, &self.point))
    }

    fn try_advance(&mut self, loss: f64, mut gradient: Vec<f64>) -> Result<bool> {
        let objective = self.objective;
        let value = loss + objective.add_penalty(&self.trial.point, &mut gradient);
        objective.hold(&mut gradient);
        self.passes += 1;
        if self.passes > MOST_PASSES || self.length < 1e-30 {
            return Err(not_converged());
        }
        if self.steps > 0 && self.shorten_unless_better(value) {
            return Ok(false);
        }
        self.accept(value, gradient);

        let is_suspect = objective.penalty == 0.0 && self.steps > TRUSTED_STEPS;
        if is_suspect && self.watch.is_none() {
            return Err(not_converged());
        }
        self.direction = self.newton_direction();
        let mut size = objective.size_of(&self.direction, &self.point);
        let is_slow = self.length < 1.0 || size > 0.25 * self.last_size;
        let renew = is_suspect
            || (is_slow
                && size > objective.tolerance
                && self.steps_on_hessian >= self.hessian_price());
        if renew {
            size = self.renew()?;
        }
        if !size.is_finite() {
            return Err(not_converged());
        }

        // Steps shrink at least geometrically, so the next would be about this one times the rate.
        let rate =
            if self.steps == 1 { 1.0 } else { (4.0 * size / self.last_size).clamp(0.01, 1.0) };
        let margin = if self.factors.len() > 1 { 0.02 } else { 1.0 };
        let gain = -dot(&self.gradient, &self.direction);
        // Along a direction that the rows barely determine, rounding can exceed the tolerance.
        let is_at_rounding = renew && is_slow && gain <= 1e-19 * value;
        let mut is_done = size * rate <= objective.tolerance * margin
            || (is_at_rounding && (objective.penalty > 0.0 || size <= SETTLED));
        // An old Hessian makes steps look small where the loss has since flattened.
        if is_done && !renew && !objective.is_guide && objective.least_penalty() < FLAT {
            size = self.renew()?;
            is_done = 0.01 * size <= objective.tolerance * margin || size <= SETTLED;
        }
        if !is_done && let Some(watch) = self.watch.as_mut().filter(|_| is_suspect) {
            watch.observe(objective, &self.point, &self.direction, gain <= 1e-15 * value)?;
        }
        (self.last_size, self.length) = (size, 1.0);
        self.place_trial();
        Ok(is_done)
    }

    /// Backs up along the direction unless `value` meets Armijo's condition, up to rounding.
    fn shorten_unless_better(&mut self, value: f64) -> bool {
        let expected = self.length * dot(&self.gradient, &self.direction);
        let change = value - self.value;
        if change <= 1e-4 * expected + 1e-12 * self.value {
            return false;
        }
        let parabola = -0.5 * expected / (change - expected);
        self.length *= if parabola > 0.1 { parabola.min(0.5) } else { 0.1 };
        self.place_trial();
        true
    }

    fn accept(&mut self, value: f64, gradient: Vec<f64>) {
        if self.steps > 0 {
            let step: Vec<f64> = self.direction.iter().map(|entry| entry * self.length).collect();
            let change: Vec<f64> =
                gradient.iter().zip(&self.gradient).map(|(new, old)| new - old).collect();
            let product = dot(&step, &change);
            if product > 0.0 {
                self.history.truncate(HISTORY - 1);
                self.history.push_front(Secant { step, change, product });
            }
            self.steps_on_hessian += 1;
        }
        self.point.clone_from(&self.trial.point);
        (self.value, self.gradient) = (value, gradient);
        self.steps += 1;
    }

    fn place_trial(&mut self) {
        self.trial.point.clone_from(&self.point);
        add_scaled(&mut self.trial.point, self.length, &self.direction);
    }

    /// Roughly how many passes take as long as forming and factorising the Hessian.
    fn hessian_price(&self) -> usize {
        let block = joint_scores(self.objective) * self.objective.stretch();
        let factorising = block * block / self.objective.view.row_count();
        1 + (block + factorising) / 48
    }

    fn divide_by_hessian(&self, values: &mut [f64]) {
        let block = values.len() / self.factors.len();
        for (factor, part) in self.factors.iter().zip(values.chunks_mut(block)) {
            factor.solve_transposed(part);
            factor.solve_upper(part);
        }
    }

    /// The two-loop recursion.
    fn newton_direction(&self) -> Vec<f64> {
        let mut direction: Vec<f64> = self.gradient.iter().map(|entry| -entry).collect();
        let mut shares = Vec::with_capacity(self.history.len());
        for Secant { step, change, product } in &self.history {
            let share = dot(step, &direction) / product;
            add_scaled(&mut direction, -share, change);
            shares.push(share);
        }
        self.divide_by_hessian(&mut direction);
        for (Secant { step, change, product }, share) in self.history.iter().zip(shares).rev() {
            let correction = share - dot(change, &direction) / product;
            add_scaled(&mut direction, correction, step);
        }
        direction
    }
}

/// Factorises each block, raising its diagonal a little where rounding has made it singular.
fn factorise(objective: &Objective<'_>, curvature: &[Array2<f64>]) -> Result<Vec<Cholesky>> {
    let factor = |block: &Array2<f64>| {
        [0.0, 1e-14, 1e-11, 1e-7].into_iter().find_map(|raise| {
            let mut hessian = block * objective.weight();
            objective.complete(&mut hessian);
            hessian.diag_mut().mapv_inplace(|entry| entry * (1.0 + raise));
            Cholesky::new(hessian)
        })
    };
    curvature.iter().map(factor).collect::<Option<_>>().ok_or_else(not_converged)
}

pub(super) fn not_converged() -> Error {
    let remedy = "use a stronger penalty (a smaller C), or look for extreme values and rare levels";
    Error::new(ErrorKind::NotConverged, "the logistic fit did not converge", remedy)
}
