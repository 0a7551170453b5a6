//! Fitting many row sets together gives what refitting copied rows gives.

use std::sync::Mutex;

use fitcheck_core::estimator::Job;
use fitcheck_core::{ErrorKind, Matrix, Model, Random, Response, Result, Rows, Target, Task, View};
use fitcheck_models::prelude::*;
use fitcheck_preprocess::prelude::*;
use ndarray::{Array2, Axis, concatenate, s};

use super::fixtures::{assert_near, column, numbers, sample};

/// Overlapping training sets in every arrangement that a splitter or a curve makes.
fn arrangements(rows: usize) -> Vec<(&'static str, Vec<Rows>)> {
    let mut random = Random::new(3);
    let mut places = || {
        let mut places: Vec<usize> = (0..rows).collect();
        random.shuffle(&mut places);
        places
    };
    let keeping =
        |keep: &dyn Fn(usize) -> bool| (0..rows).filter(|&row| keep(row)).collect::<Rows>();
    let folds = |places: &[usize]| {
        (0..4).map(|fold| keeping(&|row| places[row] % 4 != fold)).collect::<Vec<_>>()
    };
    let order = places();
    let curve =
        (0..8).map(|job| keeping(&|row| row % 4 != job % 4 && order[row] < rows / (1 + job / 4)));
    vec![
        ("k-fold", folds(&places())),
        ("repeated", (0..4).flat_map(|_| folds(&places())).collect()),
        (
            "shuffle split",
            (0..6).map(|_| places()).map(|at| keeping(&|row| at[row] > rows / 5)).collect(),
        ),
        ("time series", (2..5).map(|part| Rows::all(rows * part / 5)).collect()),
        ("leave one out", (0..5).map(|out| keeping(&|row| row != out)).collect()),
        ("curve", curve.collect()),
        ("bootstrap", (0..3).map(|_| (0..rows).map(|_| random.below(rows)).collect()).collect()),
    ]
}

fn fit_together<E: Estimator<Input = Matrix>>(
    grid: &[E],
    view: &View<'_>,
    sets: &[Rows],
) -> Vec<Result<E::Model>> {
    let jobs = grid.iter().flat_map(|settings| {
        sets.iter().map(move |rows| Job { settings, view: view.subset(rows).unwrap() })
    });
    let models = Mutex::new(Vec::new());
    E::fit_many(jobs.collect(), &|index, model| models.lock().unwrap().push((index, model)));
    let mut models = models.into_inner().unwrap();
    models.sort_by_key(|(index, _)| *index);
    assert!(models.iter().map(|(index, _)| *index).eq(0..grid.len() * sets.len()));
    models.into_iter().map(|(_, model)| model).collect()
}

fn predictions(model: &impl Model<Input = Matrix>, x: &Matrix) -> Vec<f64> {
    numbers(&model.predict_view(&View::new(&x.slice(s![..24, ..]))).unwrap())
}

fn assert_matches_refitting<E: Estimator<Input = Matrix>>(
    grid: &[E],
    (x, y, weights): (&Array2<f64>, &Target, Option<&[f64]>),
    tolerance: f64,
) -> Result<()> {
    let view = View::new(&**x).with_target(y)?.with_weights(weights)?;
    for (name, sets) in arrangements(x.nrows()) {
        for (job, model) in fit_together(grid, &view, &sets).into_iter().enumerate() {
            let rows = &sets[job % sets.len()];
            let (own_x, own_y) = (x.select(Axis(0), &rows.to_vec()), y.gather(rows));
            let own_weights = weights.map(|weights| rows.gather(weights));
            let copy =
                View::new(&*own_x).with_target(&own_y)?.with_weights(own_weights.as_deref())?;
            let plain = grid[job / sets.len()].fit_view(&copy)?;
            let what = format!("{name}, job {job} of {}", std::any::type_name::<E>());
            assert_near(&predictions(&model?, x), &predictions(&plain, x), tolerance, &what);
        }
    }
    Ok(())
}

fn classes(labels: &impl Response<()>) -> Target {
    labels.encode(&(), Task::Classification).unwrap().0
}

#[test]
fn merged_moments_match_refitting_under_a_large_offset() -> Result<()> {
    for rows in [80, 3000] {
        let data = sample(rows, 6, 1);
        let (x, y) = (&data.x + 1e8, Target::Numbers(data.y));
        for weights in [None, Some(&data.weights[..])] {
            let data = (&x, &y, weights);
            assert_matches_refitting(&[0.0, 1.0, 100.0].map(Ridge::new), data, 1e-10)?;
            assert_matches_refitting(&[StandardScaler::new().then(Ridge::new(5.0))], data, 1e-10)?;
            let pipeline =
                |count| StandardScaler::new().then(Pca::new(count)).then(LinearRegression::new());
            assert_matches_refitting(&[pipeline(2), pipeline(5)], data, 1e-10)?;
        }
    }
    Ok(())
}

#[test]
fn merged_double_double_products_match_refitting() -> Result<()> {
    let data = sample(3000, 4, 9);
    let (first, last) = (data.x.slice(s![.., ..1]), data.x.slice(s![.., 3..]));
    let x = concatenate![Axis(1), data.x.slice(s![.., ..3]), &first + &last * 1e-5, &first * 2.0];
    let y = Target::Numbers(data.y);
    for weights in [None, Some(&data.weights[..])] {
        let grid = [Ridge::new(0.0), Ridge::new(1e-6), Ridge::new(0.0).without_intercept()];
        // Slopes near 1e5 cancel in each prediction, which costs five digits.
        assert_matches_refitting(&grid, (&x, &y, weights), 1e-9)?;
        assert_matches_refitting(
            &grid.map(|model| StandardScaler::new().then(model)),
            (&x, &y, weights),
            1e-9,
        )?;
    }
    Ok(())
}

// Each side may be 1e-6 from the optimum in its coefficients, and probabilities move less.
#[test]
fn logistic_fits_in_step_match_refitting() -> Result<()> {
    for rows in [150, 3000] {
        let data = sample(rows, 5, 2);
        let logistic = LogisticRegression::new;
        let grid = [
            logistic().c(1e-3),
            logistic().class_weights(ClassWeights::Balanced),
            logistic().c(0.01).penalize_intercept(),
            logistic().c(f64::INFINITY),
            logistic().without_intercept(),
        ];
        for (y, weights) in
            [(classes(&data.two), None), (classes(&data.three), Some(&data.weights[..]))]
        {
            let data = (&data.x, &y, weights);
            assert_matches_refitting(&grid, data, 1e-6)?;
            assert_matches_refitting(
                &grid.clone().map(|model| StandardScaler::new().then(model)),
                data,
                1e-6,
            )?;
            let pipeline = Pipeline::new(logistic()).scale(true);
            assert_matches_refitting(&[pipeline.clone(), pipeline.pca(Pca::new(2))], data, 1e-6)?;
        }
    }
    Ok(())
}

#[test]
fn written_steps_and_wide_data_match_refitting() -> Result<()> {
    let mut data = sample(60, 150, 3);
    let y = classes(&data.two);
    let pipeline = Pipeline::new(LogisticRegression::new()).scale(true);
    assert_matches_refitting(
        &[pipeline.clone(), pipeline.pca(Pca::new(4))],
        (&data.x, &y, None),
        1e-6,
    )?;
    data.x.slice_mut(s![..;9, 1]).fill(f64::NAN);
    let grid = [0.1, 1.0].map(|c| {
        Imputer::median().then(StandardScaler::new()).then(LogisticRegression::new().c(c))
    });
    assert_matches_refitting(&grid, (&data.x.slice(s![.., ..4]).to_owned(), &y, None), 1e-6)
}

#[test]
fn a_pipeline_of_views_matches_its_steps_written_out() -> Result<()> {
    let data = sample(200, 6, 4);
    let scaled = StandardScaler::new().fit_transform(&data.x)?;
    let scores = Pca::new(3).fit_transform(&scaled)?;
    let model = LogisticRegression::new().c(0.1).penalize_intercept();
    let composed = StandardScaler::new().then(model.clone()).fit(&data.x, &data.three)?;
    assert_near(
        &predictions(&*composed, &data.x),
        &predictions(&*model.fit(&scaled, &data.three)?, &scaled),
        1e-7,
        "scaled",
    );
    for model in [Ridge::new(9.0), Ridge::new(9.0).without_intercept()] {
        let (composed, plain) = (
            StandardScaler::new().then(model).fit(&data.x, &data.y)?,
            model.fit(&scaled, &data.y)?,
        );
        let parts = |fit: &fitcheck_models::LinearFit| {
            [&[fit.intercept()], &fit.coefficients().to_vec()[..]].concat()
        };
        assert_near(&parts(&composed.second), &parts(&plain), 1e-12, "scaled ridge");
    }
    let composed =
        StandardScaler::new().then(Pca::new(3)).then(Ridge::new(9.0)).fit(&data.x, &data.y)?;
    assert_near(
        &predictions(&*composed, &data.x),
        &predictions(&*Ridge::new(9.0).fit(&scores, &data.y)?, &scores),
        1e-12,
        "PCA",
    );
    Ok(())
}

#[test]
fn changing_the_test_rows_leaves_a_folds_model_unchanged() -> Result<()> {
    let data = sample(4000, 5, 5);
    let sets: Vec<Rows> =
        (0..4).map(|fold| (0..4000).filter(|row| row % 4 != fold).collect()).collect();
    let first_fold = |pipeline: &Pipeline, x: &Matrix, y: &[f64]| {
        let y = y.encode(&(), pipeline.task())?.0;
        let model =
            fit_together(std::slice::from_ref(pipeline), &View::new(x).with_target(&y)?, &sets)
                .remove(0)?;
        Ok::<_, fitcheck_core::Error>(predictions(&model, &data.x))
    };
    let y: Vec<f64> = data.two.iter().map(|&class| f64::from(class)).collect();
    let logistic = Pipeline::new(LogisticRegression::new()).scale(true);
    for pipeline in
        [logistic.clone(), logistic.pca(Pca::new(3)), Pipeline::new(Ridge::new(1.0)).scale(true)]
    {
        let expected = first_fold(&pipeline, &data.x, &y)?;
        for (step, factor) in [(4, -1.0), (4, 1e6), (4000, 30.0), (4000, 1e4), (4000, 1e12)] {
            let (mut x, mut y) = (data.x.clone(), y.clone());
            x.slice_mut(s![..;step, 1]).mapv_inplace(|value| value * factor);
            y.iter_mut().step_by(4).for_each(|y| *y = 1.0 - *y);
            assert_near(
                &first_fold(&pipeline, &x, &y)?,
                &expected,
                1e-6,
                &format!("{pipeline}, {factor}"),
            );
        }
    }
    Ok(())
}

#[test]
fn a_fold_that_is_separated_says_so_although_all_rows_are_not() -> Result<()> {
    let mut data = sample(4000, 3, 6);
    let rare = column((0..4000).map(|row| f64::from(row < 4)));
    data.two[..4].copy_from_slice(&[true, false, false, false]);
    let (x, y) = (concatenate![Axis(1), data.x, rare], classes(&data.two));
    let sets: Vec<Rows> =
        (0..4).map(|fold| (0..4000).filter(|row| row % 4 != fold).collect()).collect();
    let models = fit_together(
        &[LogisticRegression::new().c(f64::INFINITY)],
        &View::new(&*x).with_target(&y)?,
        &sets,
    );
    let kinds: Vec<_> =
        models.into_iter().map(|model| model.err().map(|error| error.kind())).collect();
    assert_eq!(kinds, [Some(ErrorKind::Separation), None, None, None]);
    Ok(())
}

#[test]
fn one_and_four_threads_give_the_same_bits() -> Result<()> {
    let data = sample(40_000, 20, 7);
    let (_, sets) = arrangements(40_000).swap_remove(5);
    let run = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let all = |pipeline: Pipeline, y: Target| {
            let view = View::new(&*data.x).with_target(&y)?;
            let mut models =
                fit_together(&[pipeline.clone(), pipeline.clone().pca(Pca::new(3))], &view, &sets);
            models.push(pipeline.fit_view(&view));
            models.into_iter().collect::<Result<Vec<_>>>()
        };
        pool.install(|| {
            let linear =
                all(Pipeline::new(Ridge::new(1.0)).scale(true), Target::Numbers(data.y.clone()));
            (linear, all(Pipeline::new(LogisticRegression::new()).scale(true), classes(&data.two)))
        })
    };
    let (one, four) = (run(1), run(4));
    assert_eq!((one.0?, one.1?), (four.0?, four.1?));
    Ok(())
}

#[test]
fn leave_one_out_in_closed_form_matches_refitting_or_declines() -> Result<()> {
    let data = sample(40, 4, 8);
    let y = Target::Numbers(data.y);
    let view = View::new(&*data.x).with_target(&y)?.with_weights(Some(&data.weights))?;
    let scaled = |model: Ridge| Pipeline::new(model).scale(true);
    for pipeline in [
        Pipeline::new(Ridge::new(3.0)),
        Pipeline::new(Ridge::new(3.0).without_intercept()),
        scaled(Ridge::new(0.0)),
    ] {
        let refit = |row| {
            let model = pipeline.fit_view(&view.without_rows(&[row])).unwrap();
            numbers(&model.predict_view(&view).unwrap())[row]
        };
        let closed =
            numbers(&pipeline.leave_one_out(&view, false)?.expect("there is a closed form").1);
        assert_near(&closed, &(0..40).map(refit).collect::<Vec<_>>(), 1e-11, &pipeline.to_string());
    }
    assert_eq!(scaled(Ridge::new(3.0)).leave_one_out(&view, false)?, None);
    assert_eq!(scaled(Ridge::new(0.0)).pca(Pca::new(2)).leave_one_out(&view, false)?, None);
    let lone = concatenate![Axis(1), data.x, column((0..40).map(|row| f64::from(row == 3)))];
    assert_eq!(
        LinearRegression::new().leave_one_out(&View::new(&*lone).with_target(&y)?, false)?,
        None
    );
    Ok(())
}
