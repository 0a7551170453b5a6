//! Changes to the input that must not change a fit or its cross-validation.

use fitcheck::prelude::*;
use ndarray::{Axis, ShapeBuilder};

use super::case::{Case, pick};
use super::{agree, for_seeds};

/// Logistic coefficients are promised to 1e-6, and a row may lie several spreads out.
const TOLERANCE: f64 = 1e-5;

/// `changed` gives the predictions and fold scores of `case`, whose rows it calls `probe`.
fn same(case: &Case, changed: &Case, probe: &Array2<f64>, tolerance: f64) -> Result<(), String> {
    agree(&changed.predict(probe), &case.predict(&case.x), tolerance)
        .map_err(|fault| format!("fit: {fault} ({case})"))?;
    agree(&changed.scores(), &case.scores(), tolerance)
        .map_err(|fault| format!("folds: {fault} ({case})"))
}

#[test]
fn memory_layout_changes_no_bit() {
    for_seeds(24, |seed| {
        let case = Case::draw(seed);
        let (rows, columns) = case.x.dim();
        let mut x = match seed % 3 {
            0 => Array2::zeros((rows, columns).f()),
            1 => Array2::zeros((2 * rows, 3 * columns)).slice_move(ndarray::s![..;2, ..;3]),
            _ => Array2::zeros((rows, columns)).slice_move(ndarray::s![..;-1, ..;-1]),
        };
        x.assign(&case.x);
        let changed = Case { x, ..case.clone() };
        same(&case, &changed, &changed.x, 0.0)
    });
}

#[test]
fn thread_count_changes_no_bit() {
    let pools =
        [1, 5].map(|count| rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap());
    for_seeds(32, |seed| {
        let case = Case::draw(seed);
        let run = || Ok([case.predict(&case.x)?, case.scores()?].concat());
        agree(&pools[0].install(run), &pools[1].install(run), 0.0)
    });
}

#[test]
fn row_order_changes_nothing() {
    for_seeds(48, |seed| {
        let case = Case::draw(seed);
        let mut rows: Vec<_> = (0..case.y.len()).collect();
        match seed % 2 {
            0 => Random::new(seed).shuffle(&mut rows),
            _ => rows.sort_by(|&a, &b| case.x[[a, 0]].total_cmp(&case.x[[b, 0]])),
        }
        same(&case, &case.at_rows(&rows), &case.x, TOLERANCE)
    });
}

#[test]
fn column_offsets_change_nothing() {
    for_seeds(48, |seed| {
        let (case, random) = (Case::draw(seed), &mut Random::stream(seed, 1));
        let offsets =
            Array1::from_shape_simple_fn(case.x.ncols(), || pick(random, &[0.0, 2e3, -1e8]));
        let changed = Case { x: &case.x + &offsets, ..case.clone() };
        same(&case, &changed, &changed.x, TOLERANCE)
    });
}

#[test]
fn column_scales_change_nothing_without_a_penalty_or_behind_a_scaler() {
    for_seeds(48, |seed| {
        let (mut case, random) = (Case::draw(seed), &mut Random::stream(seed, 1));
        case.pipeline.scale |= case.penalty > 0.0 || case.pipeline.pca.is_some();
        let scales =
            Array1::from_shape_simple_fn(case.x.ncols(), || pick(random, &[1e-30, -0.3, 1e12]));
        let changed = Case { x: &case.x * &scales, ..case.clone() };
        same(&case, &changed, &changed.x, TOLERANCE)
    });
}

#[test]
fn a_whole_weight_is_that_many_copies_of_the_row() {
    for_seeds(48, |seed| {
        let (case, random) = (Case::draw(seed), &mut Random::stream(seed, 1));
        // Every fold keeps a row.
        let count = |row| random.below(4).max(usize::from(row < super::case::FOLDS));
        let counts: Vec<_> = (0..case.y.len()).map(count).collect();
        let rows: Vec<_> = (0..counts.len()).flat_map(|row| vec![row; counts[row]]).collect();
        let weights = Some(counts.iter().map(|&count| count as f64).collect());
        let (weighted, copied) =
            (Case { weights, ..case.clone() }, Case { weights: None, ..case.at_rows(&rows) });
        if weighted.y.iter().any(|label| case.classes > 0 && !copied.y.contains(label)) {
            return Ok(());
        }
        same(&copied, &weighted, &case.x.select(Axis(0), &rows), TOLERANCE)
    });
}

#[test]
fn folds_partition_the_rows() {
    for_seeds(200, |seed| {
        let random = &mut Random::new(seed);
        let (count, rows) = (2 + random.below(9), 30 + random.below(60));
        let y: Vec<_> = (0..rows).map(|_| random.below(3) * random.below(2)).collect();
        let groups: Vec<_> =
            (0..rows).map(|row| if row < 10 { row } else { random.below(4).pow(2) }).collect();
        let splitters: [Box<dyn Splitter>; 4] = [
            Box::new(KFold::new(count).seed(seed)),
            Box::new(StratifiedKFold::new(count).seed(seed)),
            Box::new(GroupKFold::new(count, &groups).seed(seed)),
            Box::new(StratifiedGroupKFold::new(count, &groups).seed(seed)),
        ];
        let is_everything = |mut listed: Vec<usize>| {
            listed.sort_unstable();
            listed.into_iter().eq(0..rows)
        };
        for (index, splitter) in splitters.iter().enumerate() {
            let splits = splitter.split(&y).map_err(|error| error.to_string())?;
            let is_sound = |Split { train, test }: &Split| {
                let is_shared = |&a: &usize| train.iter().any(|&b| groups[a] == groups[b]);
                !test.is_empty()
                    && is_everything([&train[..], test].concat())
                    && (index < 2 || !test.iter().any(is_shared))
            };
            let tested = splits.iter().flat_map(|split| split.test.clone()).collect();
            if !(splits.len() == count && splits.iter().all(is_sound) && is_everything(tested)) {
                return Err(format!("splitter {index} gives {splits:?}"));
            }
        }
        Ok(())
    });
}
