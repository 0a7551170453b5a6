//! Expected values: R 4.2.2 with modelr 0.1.10.

use fitcheck::prelude::*;

use super::{assert_close, dataset};

#[path = "../../../examples/model_basics.rs"]
mod example;

#[test]
fn the_example_runs() -> Result<()> {
    example::main()
}

fn distance() -> Result<impl Fn(&[f64]) -> f64 + Sync> {
    let sim1 = Table::read_csv(dataset("sim1.csv"))?;
    let (x, y) = (sim1.numbers("x")?.to_vec(), sim1.numbers("y")?.to_vec());
    Ok(move |a: &[f64]| example::distance(a, &x, &y))
}

#[test]
fn the_distance_is_the_root_mean_squared_error() -> Result<()> {
    assert_close(&[distance()?(&[7.0, 1.5])], &[2.6652120688702854]);
    Ok(())
}

#[test]
fn the_best_ten_random_models_beat_the_rest() -> Result<()> {
    let distance = distance()?;
    let trials = minimize_random(&distance, [-20.0..=40.0, -5.0..=5.0], 250, 1)?;
    let mut all: Vec<_> = trials.iter().map(|trial| distance(trial.point)).collect();
    all.sort_by(f64::total_cmp);
    let best: Vec<_> = trials.best(10).iter().map(|trial| trial.value).collect();
    assert_eq!((all.len(), &all[..10]), (250, &best[..]));
    Ok(())
}

#[test]
fn the_grid_has_the_same_best_ten() -> Result<()> {
    let axes = [Array1::linspace(-5.0, 20.0, 25), Array1::linspace(1.0, 3.0, 25)];
    let trials = minimize_grid(distance()?, axes)?;
    let (indices, distances): (Vec<_>, Vec<_>) =
        trials.best(10).iter().map(|trial| (trial.index, trial.value)).unzip();
    assert_eq!(indices, [309, 334, 358, 285, 383, 260, 284, 333, 359, 407]);
    let expected = [
        2.1372339606644872,
        2.155409343686251,
        2.1686765920100757,
        2.2102941615846454,
        2.212636872669837,
        2.218549791606246,
        2.2415331335064956,
        2.2461693198396557,
        2.2931489479108422,
        2.308274388408058,
    ];
    assert_close(&distances, &expected);
    Ok(())
}

#[test]
fn nelder_mead_stops_where_optim_does() -> Result<()> {
    let best = nelder_mead(distance()?, [0.0, 0.0])?;
    assert_close(&best.point, &[4.2222477996146175, 2.0512038131783648]);
    assert_close(&[best.value], &[2.128180985748238]);

    Ok(())
}

#[test]
fn least_squares_finds_the_minimum() -> Result<()> {
    let fit = lm("y ~ x", &Table::read_csv(dataset("sim1.csv"))?)?;
    let estimates: Vec<_> = fit.coefficients().iter().map(|term| term.estimate).collect();
    assert_close(&estimates, &[4.220821904785656, 2.051533079816915]);
    assert_close(&[distance()?(&estimates)], &[2.1281807407698854]);
    Ok(())
}
