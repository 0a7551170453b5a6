//! Carrying many jobs through a step while they still share their data.

use rayon::prelude::*;

use super::{Job, Transform, Transformer};
use crate::{Data, Error, Result, Rows, View};

/// A job's index, with its fitted step and its rows as that step transforms them.
pub type Fed<'a, T> = (usize, Result<(T, View<'a>)>);

/// Takes the jobs that leave [`Transformer::feed_many`], a batch at a time, from any thread.
pub type Feeder<'a, T> = dyn for<'v> Fn(Vec<Fed<'v, T>>) + Sync + 'a;

/// Calls `then` on the output of `transform`, writing it only if it cannot be a view.
pub(super) fn through<T: Transform, R>(
    transform: &T,
    view: &View<'_, T::Input>,
    then: impl FnOnce(View<'_>) -> Result<R>,
) -> Result<R> {
    if let Some(composed) = transform.compose(view)? {
        return then(composed);
    }
    let written = transform.transform_view(view)?;
    let outcome = view.rewritten(&written, transform.output_names(view), then)?;
    outcome.map_err(|error| at_original_row(error, view.rows()))
}

fn at_original_row(error: Error, rows: &Rows) -> Error {
    match error.place().row {
        Some(position) if position < rows.len() => error.at_row(rows.at(position)),
        _ => error,
    }
}

/// A fitted step, and the jobs that asked for exactly that fit.
struct Learned<'a, T: Transform> {
    jobs: Vec<usize>,
    transform: T,
    view: View<'a, T::Input>,
}

impl<T: Transform> Learned<'_, T> {
    fn fed<'v>(&self, output: Result<View<'v>>) -> impl Iterator<Item = Fed<'v, T>> {
        let outcome = output.map(|view| (self.transform.clone(), view));
        self.jobs.iter().map(move |&job| (job, outcome.clone()))
    }
}

/// Where a fitted step's output is to come from.
enum Route<'a, T: Transform> {
    View(Learned<'a, T>, View<'a>),
    Matrix(Learned<'a, T>),
}

pub(super) fn fit_and_feed<S: Transformer>(
    jobs: Vec<Job<'_, S, S::Input>>,
    next: &Feeder<'_, S::Transform>,
) {
    let numbered: Vec<_> = jobs.iter().enumerate().collect();
    let distinct = group(numbered, |(_, a), (_, b)| {
        a.view.rows.is(&b.view.rows)
            && a.view.has_source_of(&b.view)
            && a.view.has_map_of(&b.view)
            && a.settings.same_settings(b.settings)
    });
    let mut views: Vec<_> = distinct.iter().map(|same| same[0].1.view.clone()).collect();
    if let Some(first) = jobs.first() {
        first.settings.prepare(&mut views);
    }

    let routes = distinct.par_iter().zip(views).with_max_len(1).filter_map(|(same, view)| {
        route(same[0].1.settings, same.iter().map(|&(index, _)| index).collect(), view, next)
    });
    let routes: Vec<_> = routes.collect();

    let (mut batch, mut writers) = (Vec::new(), Vec::new());
    for route in routes {
        match route {
            Route::View(learned, output) => batch.extend(learned.fed(Ok(output))),
            Route::Matrix(learned) => writers.push(learned),
        }
    }
    if !batch.is_empty() {
        next(batch);
    }
    let alike = group(writers, |a, b| {
        a.view.has_source_of(&b.view)
            && a.view.has_map_of(&b.view)
            && a.transform.same_output(&b.transform, a.view.data)
    });
    // A thread that waits inside a fit takes other work, so only rounds bound the live matrices.
    for round in alike.chunks(rayon::current_num_threads()) {
        round.par_iter().for_each(|same| write_and_feed(same, next));
    }
}

/// Fits one step. Jobs that have nothing left to share go on at once.
fn route<'a, S: Transformer>(
    settings: &S,
    jobs: Vec<usize>,
    view: View<'a, S::Input>,
    next: &Feeder<'_, S::Transform>,
) -> Option<Route<'a, S::Transform>> {
    let fit = || {
        view.check_cancelled()?;
        let transform = settings.fit_view(&view)?;
        Ok((transform.compose(&view)?, transform))
    };
    let (output, learned) = match fit() {
        Ok((output, transform)) => (output, Learned { jobs, transform, view }),
        Err::<_, Error>(error) => {
            next(jobs.into_iter().map(|job| (job, Err(error.clone()))).collect());
            return None;
        }
    };
    match output {
        Some(output) if output.is_projected() => {
            next(learned.fed(Ok(output)).collect());
            None
        }
        Some(output) => Some(Route::View(learned, output)),
        None => Some(Route::Matrix(learned)),
    }
}

/// Writes one matrix for steps with the same output, and feeds each job its own rows of it.
fn write_and_feed<T: Transform>(same: &[Learned<'_, T>], next: &Feeder<'_, T>) {
    let first = &same[0];
    let (union, positions) = unite(same.iter().map(|learned| &learned.view));
    let feed = |written: View<'_>| {
        let own = positions.into_iter().map(|rows| Ok(written.at_rows(rows)));
        next(same.iter().zip(own).flat_map(|(learned, view)| learned.fed(view)).collect());
    };
    let fed = union
        .check_cancelled()
        .and_then(|()| first.transform.transform_view(&union))
        .and_then(|written| union.rewritten(&written, first.transform.output_names(&union), feed));
    if let Err(error) = fed {
        next(same.iter().flat_map(|learned| learned.fed(Err(error.clone()))).collect());
    }
}

/// The view of all rows that any of `views` has, and the positions in it of each one's rows.
fn unite<'v, 'a: 'v, D: Data + ?Sized>(
    views: impl ExactSizeIterator<Item = &'v View<'a, D>> + Clone,
) -> (View<'a, D>, Vec<Rows>) {
    let first = views.clone().next().expect("a group has a member");
    if views.len() == 1 {
        return (first.clone(), vec![Rows::all(first.row_count())]);
    }
    let mut used = vec![false; first.data.row_count()];
    views.clone().for_each(|view| view.rows.iter().for_each(|row| used[row] = true));
    if used.iter().all(|&used| used) {
        let own = views.map(|view| view.rows.clone()).collect();
        return (first.at_rows(Rows::all(used.len())), own);
    }
    let union: Rows = (0..used.len()).filter(|&row| used[row]).collect();
    let mut position = vec![0; used.len()];
    union.iter().enumerate().for_each(|(place, row)| position[row] = place as u32);
    (first.at_rows(union), views.map(|view| view.rows.gather(&position).into()).collect())
}

/// Gathers `items` into groups whose members are the `same` as their first, in order.
pub(crate) fn group<T>(items: Vec<T>, same: impl Fn(&T, &T) -> bool) -> Vec<Vec<T>> {
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        match groups.iter_mut().find(|group| same(&group[0], &item)) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}
