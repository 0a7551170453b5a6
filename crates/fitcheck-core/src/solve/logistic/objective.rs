//! One logistic problem, in the coordinates that the solver works in.
//!
//! A point `θ` has a stretch for each class after the first: a slope for each column of the
//! underlying matrix, then the level at `centre`. A view's scaling is only a different penalty
//! on each slope, so folds with their own scalers can share one pass over the raw rows.

use std::sync::Arc;

use ndarray::{Array1, Array2};

use super::{Intercept, Logistic, LogisticSolution};
use crate::kernels::{Reader, Resident, Supply, add_scaled, dot};
use crate::matrix::{LinearForm, Order, Relation};
use crate::{Result, Rows, View};

#[derive(Clone)]
pub(super) struct Objective<'a> {
    pub(super) view: View<'a>,
    pub(super) codes: &'a [u32],
    pub(super) offset: Option<&'a [f64]>,
    pub(super) tolerance: f64,
    /// Whether the answer only serves as a start for another problem.
    pub(super) is_guide: bool,
    /// The classes with rows. The first is the reference.
    pub(super) present: Vec<usize>,
    /// For each class code, its place in `present`.
    pub(super) places: Vec<usize>,
    /// For each class code, the factor on its rows' weights.
    pub(super) class_weights: Vec<f64>,
    /// The weight of each class in `present`.
    totals: Vec<f64>,
    pub(super) centre: Vec<f64>,
    /// The rows about that centre, if they are kept.
    resident: Option<Arc<Resident>>,
    means: Array1<f64>,
    /// For each place in a stretch, the spread of its column; 0 holds the coefficient at 0.
    pub(super) spreads: Vec<f64>,
    pub(super) intercept: Intercept,
    pub(super) penalty: f64,
    /// The view's factor on each column.
    scales: Array1<f64>,
    /// The raw point at which the view's columns are 0, and so its intercept is taken.
    zero: Array1<f64>,
    aliased: Vec<usize>,
    relations: Vec<Relation>,
}

impl<'a> Objective<'a> {
    /// `view` is not projected, and `totals` holds the weight of each class.
    pub(super) fn new(
        problem: &Logistic<'a>,
        view: &View<'a>,
        totals: &Array1<f64>,
        aliased: Vec<usize>,
        relations: Vec<Relation>,
    ) -> Result<Self> {
        let moments = view.underlying_moments(Order::Variances)?;
        let map = view.affine();
        let (scales, zero) = map.factors_and_zero();
        let means = moments.means();
        let mut variances = moments.squares() / moments.weight();
        // Only a free intercept can stand in for a constant column.
        if problem.intercept != Intercept::Free
            && (problem.penalty > 0.0 || problem.intercept == Intercept::Absent)
        {
            variances += &(&means - &zero).mapv(|gap| gap * gap);
        }
        aliased.iter().for_each(|&column| variances[column] = 0.0);
        let level = f64::from(problem.intercept != Intercept::Absent);
        let present: Vec<usize> = (0..totals.len()).filter(|&class| totals[class] > 0.0).collect();
        Ok(Self {
            codes: view.whole_target()?.codes()?,
            offset: problem.offset,
            tolerance: problem.tolerance,
            is_guide: false,
            places: (0..totals.len())
                .map(|class| present.binary_search(&class).unwrap_or(0))
                .collect(),
            class_weights: problem.class_weights.clone().unwrap_or_else(|| vec![1.0; totals.len()]),
            totals: present.iter().map(|&class| totals[class]).collect(),
            present,
            centre: zero.to_vec(),
            resident: None,
            means,
            spreads: variances.iter().map(|variance| variance.sqrt()).chain([level]).collect(),
            intercept: problem.intercept,
            penalty: problem.penalty,
            scales: scales.clone(),
            zero,
            aliased,
            relations,
            view: view.clone(),
        })
    }

    /// A point amid the rows. Medians of a few, unlike means, are not carried off by an outlier.
    pub(super) fn natural_centre(&self) -> Vec<f64> {
        if self.intercept == Intercept::Absent {
            return self.zero.to_vec();
        }
        let rows = &self.view.rows;
        let picks: [_; 5] =
            std::array::from_fn(|k| self.view.data.row(rows.at(k * (rows.len() - 1) / 4)));
        let median = |column: usize| {
            let mut values = picks.each_ref().map(|row| row[column]);
            values.sort_unstable_by(f64::total_cmp);
            // The rows picked may have had no weight.
            if self.is_near(column, values[2], 10.0) { values[2] } else { self.means[column] }
        };
        (0..self.columns()).map(median).collect()
    }

    pub(super) fn centred(self, centre: Vec<f64>) -> Self {
        Self { centre, resident: None, ..self }
    }

    /// Keeps the rows loaded if they are few, for a fit whose passes are over just these rows.
    pub(super) fn resident(self) -> Self {
        let resident = Resident::new(self.view.data, &self.view.rows, &self.centre).map(Arc::new);
        Self { resident, ..self }
    }

    /// How many rows make a task: the `usual` number, or all of them if they are kept.
    pub(super) fn task_rows(&self, usual: usize) -> usize {
        if self.resident.is_some() { usize::MAX } else { usual }
    }

    /// The blocks of its rows: those that are kept, or else from a `reader`.
    pub(super) fn supply<'s>(&'s self, reader: impl FnOnce() -> Reader<'s>) -> Supply<'s> {
        self.resident.as_deref().map_or_else(|| Supply::Read(reader()), Supply::Resident)
    }

    /// Whether this problem can share a `centre` and a curvature with others, whose columns have
    /// the `widest` spreads. An outlier in their rows would make its steps look converged.
    pub(super) fn suits(&self, centre: &[f64], widest: &[f64]) -> bool {
        let is_alike =
            |j: usize| self.is_near(j, centre[j], 100.0) && widest[j] <= 3.0 * self.spreads[j];
        (0..self.columns()).all(|j| self.spreads[j] == 0.0 || is_alike(j))
    }

    fn is_near(&self, column: usize, value: f64, spreads: f64) -> bool {
        (value - self.means[column]).abs() <= spreads * self.spreads[column]
    }

    /// The same problem on other rows of the matrix, as a guide to this one.
    pub(super) fn on_rows(&self, rows: Rows, tolerance: f64) -> Self {
        let share = rows.len() as f64 / self.view.row_count() as f64;
        let totals = self.totals.iter().map(|total| total * share).collect();
        let penalty = self.penalty * share;
        Self {
            view: self.view.at_rows(rows),
            totals,
            penalty,
            tolerance,
            is_guide: true,
            resident: None,
            ..self.clone()
        }
    }

    pub(super) fn columns(&self) -> usize {
        self.scales.len()
    }

    /// How many scores each row has.
    pub(super) fn scores(&self) -> usize {
        self.present.len() - 1
    }

    pub(super) fn stretch(&self) -> usize {
        self.columns() + 1
    }

    pub(super) fn dimension(&self) -> usize {
        self.scores() * self.stretch()
    }

    pub(super) fn weight(&self) -> f64 {
        self.totals.iter().sum()
    }

    /// The least curvature that the penalty gives a standardised slope, per unit of weight.
    pub(super) fn least_penalty(&self) -> f64 {
        let spreads = self.spreads.iter().zip(&self.scales).map(|(spread, scale)| spread * scale);
        let widest = spreads.fold(f64::MIN_POSITIVE, |widest, spread| spread.abs().max(widest));
        self.penalty / widest / widest / self.weight()
    }

    /// The weight of a row in the loss.
    pub(super) fn row_weight(&self, row: usize) -> f64 {
        self.view.weights.map_or(1.0, |weights| weights[row])
            * self.class_weights[self.codes[row] as usize]
    }

    /// The best fit that uses no column.
    pub(super) fn cold_start(&self) -> Vec<f64> {
        let mut point = vec![0.0; self.dimension()];
        if self.intercept == Intercept::Free {
            for (stretch, total) in point.chunks_mut(self.stretch()).zip(&self.totals[1..]) {
                stretch[self.columns()] = (total / self.totals[0]).ln();
            }
        }
        point
    }

    /// Zeroes the entries of coefficients that are held at 0.
    pub(super) fn hold(&self, values: &mut [f64]) {
        for stretch in values.chunks_mut(self.stretch()) {
            let held = stretch.iter_mut().zip(&self.spreads).filter(|&(_, &spread)| spread == 0.0);
            held.for_each(|(value, _)| *value = 0.0);
        }
    }

    /// The largest change that `step` makes in a standardised coefficient of `point`.
    pub(super) fn size_of(&self, step: &[f64], point: &[f64]) -> f64 {
        let changes = step.iter().zip(point).zip(self.spreads.iter().cycle());
        let sizes = changes
            .map(|((step, at), spread)| (step * spread).abs() / (at * spread).abs().max(1.0));
        sizes
            .fold(0.0, |largest, size| if size > largest || size.is_nan() { size } else { largest })
    }

    /// How the penalty ties two scores. Penalising all classes' own coefficients alike is
    /// penalising their differences from the mean over classes.
    fn coupling(&self, a: usize, b: usize) -> f64 {
        let shared = if self.scores() == 1 { 0.0 } else { 1.0 / self.present.len() as f64 };
        self.penalty * (f64::from(a == b) - shared)
    }

    /// The multiples of a stretch that give the view's own intercept, where that is penalised.
    fn penalised_intercept(&self) -> Option<Vec<f64>> {
        let gaps = self.zero.iter().zip(&self.centre).map(|(zero, centre)| zero - centre);
        (self.intercept == Intercept::Penalised).then(|| gaps.chain([1.0]).collect())
    }

    /// Adds the penalty's gradient at `point` to `gradient`, and returns the penalty.
    pub(super) fn add_penalty(&self, point: &[f64], gradient: &mut [f64]) -> f64 {
        let intercept = self.penalised_intercept();
        let mut total = vec![0.0; self.stretch()];
        point.chunks(self.stretch()).for_each(|stretch| add_scaled(&mut total, 1.0, stretch));
        let mut penalty = 0.0;
        for (own, gradient) in point.chunks(self.stretch()).zip(gradient.chunks_mut(self.stretch()))
        {
            let tied = own
                .iter()
                .zip(&total)
                .map(|(own, total)| self.penalty * own + self.coupling(0, 1) * total);
            let tied: Vec<f64> = tied.collect();
            let slopes = tied.iter().zip(&self.scales).map(|(tied, scale)| tied / scale / scale);
            let mut pull: Vec<f64> = slopes.chain([0.0]).collect();
            if let Some(multiples) = &intercept {
                add_scaled(&mut pull, dot(multiples, &tied), multiples);
            }
            penalty += 0.5 * dot(own, &pull);
            add_scaled(gradient, 1.0, &pull);
        }
        penalty
    }

    /// Completes the loss's `hessian` for some consecutive scores: adds the penalty's, and
    /// detaches the coefficients that are held at 0.
    pub(super) fn complete(&self, hessian: &mut Array2<f64>) {
        let (stretch, intercept) = (self.stretch(), self.penalised_intercept());
        let scores = hessian.nrows() / stretch;
        for (a, b) in (0..scores).flat_map(|a| (0..scores).map(move |b| (a, b))) {
            let coupling = self.coupling(a, b);
            for (j, scale) in self.scales.iter().enumerate() {
                hessian[[a * stretch + j, b * stretch + j]] += coupling / scale / scale;
            }
            for (i, left) in intercept.iter().flatten().enumerate() {
                for (j, right) in intercept.iter().flatten().enumerate() {
                    hessian[[a * stretch + i, b * stretch + j]] += coupling * left * right;
                }
            }
        }
        for i in (0..hessian.nrows()).filter(|i| self.spreads[i % stretch] == 0.0) {
            hessian.row_mut(i).fill(0.0);
            hessian.column_mut(i).fill(0.0);
            hessian[[i, i]] = 1.0;
        }
    }

    /// The model at `point`, on the view's own columns.
    pub(super) fn solution(&self, point: &[f64]) -> LogisticSolution {
        let (columns, stretch) = (self.columns(), self.stretch());
        let slope = |(score, j): (usize, usize)| point[score * stretch + j] / self.scales[j];
        let form = LinearForm {
            centre: self.view.affine().of(&self.centre),
            slopes: Array2::from_shape_fn((self.scores(), columns), slope),
            levels: point.chunks(stretch).map(|stretch| stretch[columns]).collect(),
        };
        let (aliased, relations) = (self.aliased.clone(), self.relations.clone());
        LogisticSolution { form, present: self.present.clone(), aliased, relations }
    }
}
