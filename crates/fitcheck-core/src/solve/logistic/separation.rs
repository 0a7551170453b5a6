//! Telling a likelihood without a maximum from one whose maximum is far away.
//!
//! No finite estimate exists exactly when some direction makes no row's class less likely and
//! some row's more. Under separation Newton's steps approach such a direction, and it is then
//! checked against every row.
//!
//! Reference: Albert and Anderson (1984), *Biometrika* 71(1), 1-10.

use super::descent::not_converged;
use super::objective::Objective;
use super::pass::side_by_side;
use crate::kernels::{Panel, Reader, blocks, project, reduce, task_rows};
use crate::output::listing;
use crate::{Error, ErrorKind, Result};

/// A direction separates if no row loses more than this share of what the best row gains...
const CERTAIN: f64 = 1e-13;

/// ...or this share, once rounding has stopped the iteration.
const LIKELY: f64 = 1e-6;

/// The most nearly separating step so far, with its largest loss over its largest gain.
#[derive(Default)]
pub(super) struct Watch(Option<(f64, Vec<f64>)>);

impl Watch {
    /// Fails if the `point` or its Newton `step` shows separation, or if the fit `is_stalled`.
    pub(super) fn observe(
        &mut self,
        objective: &Objective<'_>,
        point: &[f64],
        step: &[f64],
        is_stalled: bool,
    ) -> Result<()> {
        let (least, most) = margins(objective, point);
        if least > CERTAIN * most {
            return Err(separation(objective, point, true));
        }
        let (least, most) = margins(objective, step);
        // While rows run off to infinity, each step adds about 1 to their log odds.
        if most < 0.1 {
            return Ok(());
        }
        if least > CERTAIN * most {
            return Err(separation(objective, step, true));
        }
        let loss = -least / most;
        if self.0.as_ref().is_none_or(|best| loss < best.0) {
            self.0 = Some((loss, step.to_vec()));
        }
        if loss <= CERTAIN || (is_stalled && loss <= LIKELY) {
            Err(not_converged())
        } else {
            Ok(())
        }
    }

    /// Blames a failure to converge on separation, if that was seen.
    pub(super) fn explain(&self, objective: &Objective<'_>, error: Error) -> Error {
        match &self.0 {
            Some((loss, step)) if error.kind() == ErrorKind::NotConverged && *loss <= LIKELY => {
                separation(objective, step, false)
            }
            _ => error,
        }
    }
}

/// The error for separation, if `direction` or its opposite separates but for rounding.
pub(super) fn separation_along(objective: &Objective<'_>, direction: &[f64]) -> Option<Error> {
    let (least, most) = margins(objective, direction);
    let (loss, gain) = if most >= -least { (-least, most) } else { (most, -least) };
    (loss <= LIKELY * gain).then(|| separation(objective, direction, loss < -CERTAIN * gain))
}

/// The least and the most that `direction` raises any row's own class above another.
fn margins(objective: &Objective<'_>, direction: &[f64]) -> (f64, f64) {
    let (rows, count) = (&objective.view.rows, objective.scores());
    let coefficients = side_by_side(&[direction], objective.stretch());
    let widen = |a: (f64, f64), b: (f64, f64)| (a.0.min(b.0), a.1.max(b.1));
    let leaf = |positions| {
        let mut range = (f64::INFINITY, f64::NEG_INFINITY);
        let mut reader = Reader::new(objective.view.data, rows, &objective.centre);
        let mut scores = Panel::zeros(reader.capacity(), count);
        for block in blocks(positions, reader.capacity()) {
            let (values, rows) = reader.load(block);
            project(&mut scores, values, &coefficients);
            for (scores, &row) in
                scores.rows().zip(rows).filter(|&(_, &row)| objective.row_weight(row) > 0.0)
            {
                let score = |place: usize| place.checked_sub(1).map_or(0.0, |score| scores[score]);
                let own = objective.places[objective.codes[row] as usize];
                let margins = (0..=count)
                    .filter(|&other| other != own)
                    .map(|other| score(own) - score(other));
                range = margins.fold(range, |range, margin| widen(range, (margin, margin)));
            }
        }
        range
    };
    reduce(0..rows.len(), task_rows(objective.columns()), &leaf, &widen)
}

fn separation(objective: &Objective<'_>, direction: &[f64], is_complete: bool) -> Error {
    let share = |column: usize| {
        let slopes = direction.iter().skip(column).step_by(objective.stretch());
        slopes.fold(0.0, |largest: f64, slope| largest.max(slope.abs())) * objective.spreads[column]
    };
    let mut columns: Vec<usize> = (0..objective.columns()).collect();
    columns.sort_by(|&a, &b| share(b).total_cmp(&share(a)));
    let largest = columns.first().map_or(0.0, |&column| share(column));
    columns.retain(|&column| share(column) > 1e-4 * largest);
    let names: Vec<_> = columns.iter().map(|&column| objective.view.column_name(column)).collect();
    let (sort, rows) =
        if is_complete { ("complete", "every row") } else { ("partial", "some rows") };
    let problem = format!(
        "{sort} separation: the class of {rows} follows without error from {}, so no finite estimate exists",
        listing(&names)
    );
    let remedy = "add a penalty (a finite C), drop the predictor, or merge its rare levels";
    let error = Error::new(ErrorKind::Separation, problem, remedy);
    match columns.first() {
        Some(&column) => objective.view.locate(error, column),
        None => error,
    }
}
