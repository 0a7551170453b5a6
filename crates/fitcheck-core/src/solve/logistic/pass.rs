//! Passes over the rows: the loss with its gradient, and the Hessian.

use std::ops::Range;

use ndarray::Array2;

use super::objective::Objective;
use crate::kernels::{
    LANES, Panel, Part, Reader, add_product, add_scaled, blocks, log_loss, project, reduce,
    softmax, square_task_rows, task_rows, vectorized,
};
use crate::matrix::{Cells, zeros};

/// A point at which one problem wants its loss.
pub(super) struct Probe<'p, 'a> {
    pub(super) objective: &'p Objective<'a>,
    pub(super) point: &'p [f64],
    /// The bit of the problem's rows among the cells.
    pub(super) set: u128,
}

/// The unpenalised loss and gradient of each probe, from one pass over the rows.
///
/// The probes' problems have the same matrix, centre and classes.
pub(super) fn losses(cells: &Cells, probes: &[Probe<'_, '_>]) -> Vec<(f64, Vec<f64>)> {
    let common = probes[0].objective;
    let leaf = |positions: Range<usize>| {
        let mut totals = vec![(0.0, vec![0.0; common.dimension()]); probes.len()];
        let mut reader =
            common.supply(|| Reader::new(common.view.data, &cells.rows, &common.centre));
        let capacity = reader.capacity();
        let mut crew: Option<Crew<'_, '_>> = None;
        for block in blocks(positions, capacity) {
            let parts = cells.within(block.clone());
            let sets = parts.clone().fold(0, |sets, (_, members, _)| sets | members);
            if let Some(done) = crew.take_if(|crew| crew.sets != sets) {
                done.add_to(&mut totals);
            }
            let crew = crew.get_or_insert_with(|| Crew::new(probes, sets, capacity));
            if !crew.members.is_empty() {
                let (values, rows) = reader.load(block);
                crew.add_block(values, rows, parts.map(|(_, members, part)| (members, part.len())));
            }
        }
        crew.inspect(|crew| crew.add_to(&mut totals));
        totals
    };
    let merge = |mut left: Vec<(f64, Vec<f64>)>, right: Vec<(f64, Vec<f64>)>| {
        for (sum, (loss, gradient)) in left.iter_mut().zip(right) {
            sum.0 += loss;
            add_scaled(&mut sum.1, 1.0, &gradient);
        }
        left
    };
    reduce(0..cells.rows.len(), common.task_rows(task_rows(common.columns())), &leaf, &merge)
}

/// The probes that hold some of the current rows, side by side so that they share each product.
struct Crew<'p, 'a> {
    common: &'p Objective<'a>,
    sets: u128,
    members: Vec<(usize, &'p Probe<'p, 'a>)>,
    coefficients: Panel,
    /// Each row's scores, and then the derivatives of its loss.
    scores: Panel,
    /// Each row's weight for each member, and then its loss.
    weights: Panel,
    /// For the current cell: each class's weight for each member.
    class_weights: Panel,
    cell: u128,
    /// Several running sums for each member, in turn.
    losses: Vec<f64>,
    gradients: Panel,
}

impl<'p, 'a> Crew<'p, 'a> {
    fn new(probes: &'p [Probe<'p, 'a>], sets: u128, capacity: usize) -> Self {
        let common = probes[0].objective;
        let members: Vec<_> =
            probes.iter().enumerate().filter(|(_, probe)| probe.set & sets != 0).collect();
        let points: Vec<_> = members.iter().map(|(_, probe)| probe.point).collect();
        let coefficients = side_by_side(&points, common.stretch());
        let weights = Panel::zeros(capacity, members.len());
        Self {
            scores: Panel::zeros(capacity, coefficients.columns()),
            class_weights: Panel::zeros(common.places.len(), members.len()),
            cell: 0,
            losses: vec![0.0; LANES * members.len()],
            gradients: Panel::zeros(coefficients.columns(), common.columns() + 2),
            common,
            sets,
            members,
            coefficients,
            weights,
        }
    }

    /// Adds a block of rows, whose `cells` are each a set of members and a number of rows.
    fn add_block(
        &mut self,
        values: &Panel,
        rows: &[usize],
        cells: impl Iterator<Item = (u128, usize)>,
    ) {
        score(&mut self.scores, values, &self.coefficients, self.common, rows);
        self.weights.set_rows(rows.len());
        let mut start = 0;
        for (cell, count) in cells {
            self.weigh(cell, &rows[start..start + count], start);
            start += count;
        }
        self.scores.pack();
        self.weights.pack();
        match self.common.scores() {
            1 => log_loss(self.scores.values_mut(), self.weights.values_mut()),
            _ => self.multinomial_loss(rows),
        }
        let losses = &mut self.losses;
        vectorized(
            #[inline(always)]
            || {
                let size = losses.len();
                self.weights.values().chunks(size).for_each(|part| add_scaled(losses, 1.0, part));
            },
        );
        add_product(&mut self.gradients, &self.scores, values, Part::All);
    }

    /// Writes the weights of `rows`, negated for the reference class, from block row `start` on.
    fn weigh(&mut self, cell: u128, rows: &[usize], start: usize) {
        let Objective { view, codes, places, .. } = self.common;
        if cell != std::mem::replace(&mut self.cell, cell) {
            for (class, weights) in self.class_weights.rows_mut().enumerate() {
                let sign = if places[class] == 0 { -1.0 } else { 1.0 };
                for (weight, (_, probe)) in weights.iter_mut().zip(&self.members) {
                    *weight = sign
                        * probe.objective.class_weights[class]
                        * f64::from(probe.set & cell != 0);
                }
            }
        }
        let (stride, table) = (self.weights.stride(), self.class_weights.values());
        let targets = &mut self.weights.values_mut()[start * stride..];
        let own = |row: usize| view.weights.map_or(1.0, |weights| weights[row]);
        vectorized(
            #[inline(always)]
            || {
                if stride == 1 {
                    return (targets.iter_mut().zip(rows))
                        .for_each(|(to, &row)| *to = own(row) * table[codes[row] as usize]);
                }
                for (target, &row) in targets.chunks_exact_mut(stride).zip(rows) {
                    let (source, own) =
                        (&table[codes[row] as usize * stride..][..stride], own(row));
                    for (to, from) in target.as_chunks_mut().0.iter_mut().zip(source.as_chunks().0)
                    {
                        *to = <[f64; 8]>::map(*from, |weight| weight * own);
                    }
                }
            },
        );
    }

    fn multinomial_loss(&mut self, rows: &[usize]) {
        let (count, stride) = (self.common.scores(), self.scores.stride());
        let mut chances = vec![0.0; rows.len() * (count + 1)];
        for member in 0..self.members.len() {
            softmax(&self.scores.values()[member * count..], stride, count + 1, &mut chances);
            let outputs = self.scores.rows_mut().zip(self.weights.rows_mut());
            for (((scores, weights), chances), &row) in
                outputs.zip(chances.chunks_exact(count + 1)).zip(rows)
            {
                let (scores, weight) =
                    (&mut scores[member * count..][..count], weights[member].abs());
                let own = self.common.places[self.common.codes[row] as usize];
                let missed: f64 = chances[..own].iter().chain(&chances[own + 1..]).sum();
                weights[member] = weight
                    * match chances[own] {
                        0.5.. => -(-missed).ln_1p(),
                        1e-290.. => -chances[own].ln(),
                        // The probability has met its floor, but the scores still hold the loss.
                        _ => {
                            let top = scores.iter().fold(0.0, |top: f64, &score| top.max(score));
                            top - own.checked_sub(1).map_or(0.0, |score| scores[score])
                                - chances.iter().fold(0.0, |a: f64, &b| a.max(b)).ln()
                        }
                    };
                scores
                    .iter_mut()
                    .zip(&chances[1..])
                    .for_each(|(score, chance)| *score = weight * chance);
                if own > 0 {
                    scores[own - 1] = -weight * missed;
                }
            }
        }
    }

    fn add_to(&self, totals: &mut [(f64, Vec<f64>)]) {
        let mut gradients = self.gradients.rows();
        for (member, &(index, _)) in self.members.iter().enumerate() {
            let (loss, gradient) = &mut totals[index];
            *loss += self.losses.iter().skip(member).step_by(self.members.len()).sum::<f64>();
            for (stretch, added) in gradient.chunks_mut(self.common.stretch()).zip(&mut gradients) {
                add_scaled(stretch, 1.0, added);
            }
        }
    }
}

/// A column for each stretch of each point.
pub(super) fn side_by_side(points: &[&[f64]], stretch: usize) -> Panel {
    let stretches: Vec<&[f64]> = points.iter().flat_map(|point| point.chunks(stretch)).collect();
    Panel::from_fn(stretch, stretches.len(), |j, column| stretches[column][j])
}

fn score(
    scores: &mut Panel,
    values: &Panel,
    coefficients: &Panel,
    objective: &Objective<'_>,
    rows: &[usize],
) {
    project(scores, values, coefficients);
    if let Some(offset) = objective.offset {
        for (scores, &row) in scores.rows_mut().zip(rows) {
            scores.iter_mut().for_each(|score| *score += offset[row]);
        }
    }
}

/// Beyond this many coefficients, the Hessian leaves out how different classes interact.
const MOST_JOINT_COEFFICIENTS: usize = 1024;

/// How many scores share each diagonal block of the Hessian.
pub(super) fn joint_scores(objective: &Objective<'_>) -> usize {
    if objective.dimension() <= MOST_JOINT_COEFFICIENTS { objective.scores() } else { 1 }
}

/// The diagonal blocks of the unpenalised loss's Hessian at `point`, per unit of weight.
pub(super) fn curvature(objective: &Objective<'_>, point: &[f64]) -> Vec<Array2<f64>> {
    let (count, stretch, joint) =
        (objective.scores(), objective.stretch(), joint_scores(objective));
    let pairs: Vec<_> = (0..count)
        .flat_map(|a| (a..count).map(move |b| (a, b)))
        .filter(|(a, b)| a / joint == b / joint)
        .collect();
    let coefficients = side_by_side(&[point], stretch);
    let rows = &objective.view.rows;
    let leaf = |positions| {
        let mut sums: Vec<_> = pairs.iter().map(|_| Panel::zeros(stretch, stretch + 1)).collect();
        let mut reader =
            objective.supply(|| Reader::deep(objective.view.data, rows, &objective.centre));
        let capacity = reader.capacity();
        let (mut scores, mut weighted) =
            (Panel::zeros(capacity, count), Panel::zeros(capacity, stretch + 1));
        let (mut chances, mut weights) = (vec![0.0; capacity * (count + 1)], vec![0.0; capacity]);
        for block in blocks(positions, capacity) {
            let (values, rows) = reader.load(block);
            score(&mut scores, values, &coefficients, objective, rows);
            let chances = &mut chances[..rows.len() * (count + 1)];
            softmax(scores.values(), scores.stride(), count + 1, chances);
            for (sum, &(a, b)) in sums.iter_mut().zip(&pairs) {
                for ((weight, chances), &row) in
                    weights.iter_mut().zip(chances.chunks_exact(count + 1)).zip(rows)
                {
                    // Summing the other classes keeps 1 - p accurate where p is nearly 1.
                    let others = || match chances {
                        [first, _] => *first,
                        _ => chances[..=a].iter().chain(&chances[a + 2..]).sum(),
                    };
                    *weight = objective.row_weight(row)
                        * chances[a + 1]
                        * if a == b { others() } else { -chances[b + 1] };
                }
                weighted.scale_rows_of(values, &weights);
                add_product(sum, &weighted, values, Part::Upper);
            }
        }
        sums
    };
    let merge = |left: Vec<Panel>, right: Vec<Panel>| {
        left.into_iter().zip(right).map(|(a, b)| a.plus(b)).collect()
    };
    let task = objective.task_rows(square_task_rows(joint * stretch));
    let mut sums = reduce(0..rows.len(), task, &leaf, &merge);

    let (share, size) = (1.0 / objective.weight(), joint * stretch);
    let mut hessians: Vec<_> = (0..count / joint).map(|_| zeros(size, size)).collect();
    for (sum, &(a, b)) in sums.iter_mut().zip(&pairs) {
        sum.mirror();
        let hessian = hessians[a / joint].as_slice_mut().expect("a new array is row-major");
        for (top, left) in [(a, b), (b, a)].into_iter().take(1 + usize::from(a != b)) {
            let rows = hessian.chunks_exact_mut(size).skip(top % joint * stretch);
            for (row, values) in rows.zip(sum.rows()) {
                let targets = row[left % joint * stretch..][..stretch].iter_mut();
                targets.zip(values).for_each(|(target, value)| *target = value * share);
            }
        }
    }
    hessians
}
