//! Where each fit starts, and which fits run in step.

use rayon::prelude::*;

use super::descent::{Descent, Start};
use super::objective::Objective;
use super::pass::{Probe, losses};
use super::{Intercept, LogisticSolution};
use crate::estimator::Sink;
use crate::matrix::Cells;
use crate::{Result, Rows};

/// A large fit starts from the fit to one row in this many.
const SAMPLING: usize = 16;

/// The tolerance of a fit that only serves as a start.
const ROUGH: f64 = 2e-3;

/// Whether the rows pin the curvature down well enough for it to serve similar rows.
fn is_large(objective: &Objective<'_>, rows: usize) -> bool {
    rows >= 1000.max(20 * objective.stretch())
}

pub(super) fn gains(objective: &Objective<'_>) -> bool {
    let view = &objective.view;
    view.shared.is_some() && is_large(objective, view.row_count())
}

pub(super) fn can_share(a: &Objective<'_>, b: &Objective<'_>) -> bool {
    let has_level = |of: &Objective<'_>| of.intercept != Intercept::Absent;
    a.view.has_cells_of(&b.view)
        && a.present == b.present
        && has_level(a)
        && has_level(b)
        && a.offset.is_none()
        && b.offset.is_none()
}

pub(super) fn solve_alone(objective: &Objective<'_>) -> Result<LogisticSolution> {
    let objective = objective.clone().centred(objective.natural_centre()).resident();
    let warm = sample_start(&objective).map(|start| descend(&objective, start, false));
    let end = match warm {
        Some(Ok(end)) => end,
        _ => descend(&objective, Start::at(&objective, objective.cold_start()), true)?,
    };
    Ok(objective.solution(&end.point))
}

/// Runs the jobs in step from a fit to all their rows.
///
/// That start has seen test rows, but leaves no trace: a fit either reaches its one optimum
/// from there, or starts again cold.
pub(super) fn solve_together(jobs: Vec<(usize, Objective<'_>)>, done: &Sink<'_, LogisticSolution>) {
    let centre = jobs[0].1.natural_centre();
    let shared = jobs[0].1.view.shared.clone().filter(|_| jobs.len() > 1);
    let mut widest = vec![0.0; centre.len()];
    for (_, objective) in &jobs {
        widest.iter_mut().zip(&objective.spreads).for_each(|(most, own)| *most = own.max(*most));
    }
    let centred =
        jobs.into_iter().map(|(index, objective)| (index, objective.centred(centre.clone())));
    let (together, apart): (Vec<_>, Vec<_>) =
        centred.partition(|job| shared.is_some() && job.1.suits(&centre, &widest));
    let ends = shared.map_or_else(Vec::new, |shared| run_in_step(&shared.cells, &together));
    let ends = ends.into_par_iter().chain(apart.par_iter().map(|_| None));
    together.par_iter().chain(&apart).zip(ends).with_max_len(1).for_each(
        |((index, objective), end)| {
            done(
                *index,
                end.map_or_else(|| solve_alone(objective), |point| Ok(objective.solution(&point))),
            );
        },
    );
}

/// Each job's optimum, unless it failed to get there.
fn run_in_step(cells: &Cells, jobs: &[(usize, Objective<'_>)]) -> Vec<Option<Vec<f64>>> {
    let mut ends = vec![None; jobs.len()];
    let starts = jobs.par_iter().zip(common_starts(&cells.ascending(), jobs)).enumerate();
    let mut running: Vec<_> = starts
        .filter_map(|(job, ((_, objective), start))| {
            Some((job, Descent::new(objective, start?, false).ok()?))
        })
        .collect();
    while !running.is_empty() {
        let probes: Vec<_> = running
            .iter()
            .map(|(_, descent)| {
                let set = descent.objective.view.shared.as_ref().map_or(0, |shared| shared.set);
                Probe { objective: descent.objective, point: &descent.trial.point, set }
            })
            .collect();
        let results = losses(cells, &probes);
        let advanced = running.par_iter_mut().zip(results);
        let outcomes: Vec<_> = advanced
            .map(|((_, descent), (loss, gradient))| descent.advance(loss, gradient))
            .collect();
        let mut outcomes = outcomes.into_iter();
        running.retain(|(job, descent)| match outcomes.next() {
            Some(Ok(false)) => true,
            Some(Ok(true)) => {
                ends[*job] = Some(descent.trial.point.clone());
                false
            }
            _ => false,
        });
    }
    ends
}

/// A start for each job: the rough fit to all `rows` under its penalty, each from the last.
fn common_starts(rows: &Rows, jobs: &[(usize, Objective<'_>)]) -> Vec<Option<Start>> {
    let mut order: Vec<usize> = (0..jobs.len()).collect();
    let penalty = |job: usize| jobs[job].1.penalty;
    order.sort_by(|&a, &b| penalty(a).total_cmp(&penalty(b)));
    let mut starts = vec![None; jobs.len()];
    // The latest start, and the problem whose optimum it is.
    let mut last: Option<(Objective<'_>, Start)> = None;
    for same in order.chunk_by(|&a, &b| penalty(a) == penalty(b)) {
        let largest = same.iter().map(|&job| &jobs[job].1).max_by_key(|job| job.view.row_count());
        let Some(whole) = largest.map(|job| job.on_rows(rows.clone(), ROUGH)) else { continue };
        last = match last {
            Some((before, start)) => follow(&before, &whole, start.clone()).ok().map(|end| {
                let step: Vec<_> = end.point.iter().zip(&start.point).map(|(a, b)| a - b).collect();
                // The curvature is worth renewing only if the point has moved.
                if whole.size_of(&step, &end.point) > 0.01 {
                    with_curvature(whole, end)
                } else {
                    (before, start)
                }
            }),
            None => rough_fit(&whole).map(|end| with_curvature(whole, end)),
        };
        let start = last.as_ref().map(|(_, start)| start);
        same.iter().for_each(|&job| starts[job] = start.cloned());
    }
    starts
}

fn with_curvature(objective: Objective<'_>, end: Start) -> (Objective<'_>, Start) {
    let start = Start::at(&objective, end.point);
    (objective, start)
}

/// Moves from the optimum of the problem `before` to that of one with another penalty.
fn follow(before: &Objective<'_>, objective: &Objective<'_>, start: Start) -> Result<Start> {
    // At an optimum the loss's gradient cancels the penalty's, which for a guide is near enough to
    // save a pass. The loss is then unknown, so any first step is taken.
    let mut gradient = vec![0.0; start.point.len()];
    before.add_penalty(&start.point, &mut gradient);
    gradient.iter_mut().for_each(|entry| *entry = -*entry);
    let mut descent = Descent::new(objective, start, false)?;
    if descent.advance(f64::MAX, gradient)? { Ok(descent.trial) } else { finish(descent) }
}

fn rough_fit(objective: &Objective<'_>) -> Option<Start> {
    let start =
        sample_start(objective).unwrap_or_else(|| Start::at(objective, objective.cold_start()));
    descend(objective, start, false).ok()
}

fn sample_start(objective: &Objective<'_>) -> Option<Start> {
    let rows = &objective.view.rows;
    let count = rows.len() / SAMPLING;
    if !is_large(objective, count) {
        return None;
    }
    // An irregular step, so that a period in the rows cannot hide a class or a level.
    let pick = |k: usize| rows.at(k * SAMPLING + (k.wrapping_mul(0x9E37_79B9) >> 12) % SAMPLING);
    let sample = objective.on_rows((0..count).map(pick).collect(), 10.0 * ROUGH);
    rough_fit(&sample).map(|end| Start::at(&sample, end.point))
}

fn descend(objective: &Objective<'_>, start: Start, is_cold: bool) -> Result<Start> {
    finish(Descent::new(objective, start, is_cold)?)
}

fn finish(mut descent: Descent<'_, '_>) -> Result<Start> {
    let objective = descent.objective;
    let cells = Cells::single(&objective.view.rows);
    loop {
        let probe = Probe { objective, point: &descent.trial.point, set: 1 };
        let (loss, gradient) = losses(&cells, &[probe]).swap_remove(0);
        if descent.advance(loss, gradient)? {
            return Ok(descent.trial);
        }
    }
}
