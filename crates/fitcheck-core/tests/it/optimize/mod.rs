//! Tests of `optimize`. The expected values are those of R's `optim` and `expand.grid`.

use fitcheck_core::optimize::{NelderMead, minimize_grid, minimize_random, nelder_mead};
use fitcheck_core::{ErrorKind, Result};
use ndarray::Array1;

use crate::stats::{assert_close, column};

/// The root mean squared error of the line a[0] + a[1] x.
fn distance(x: Vec<f64>, y: Vec<f64>) -> impl Fn(&[f64]) -> f64 {
    move |a| {
        let squares = x.iter().zip(&y).map(|(x, y)| (y - (a[0] + a[1] * x)).powi(2));
        (squares.sum::<f64>() / x.len() as f64).sqrt()
    }
}

fn sim1_distance() -> impl Fn(&[f64]) -> f64 {
    distance(column("sim1.csv", "x"), column("sim1.csv", "y"))
}

#[test]
fn nelder_mead_stops_where_r_does() -> Result<()> {
    let best = nelder_mead(sim1_distance(), [0.0, 0.0])?;
    assert_close(best.point[0], 4.2222477996146175, 1e-12);
    assert_close(best.point[1], 2.0512038131783648, 1e-12);
    assert_close(best.value, 2.128180985748238, 1e-14);

    let rosenbrock = |a: &[f64]| 100.0 * (a[1] - a[0] * a[0]).powi(2) + (1.0 - a[0]).powi(2);
    let best = nelder_mead(rosenbrock, [-1.2, 1.0])?;
    assert_close(best.point[0], 1.0002601387256695, 1e-10);
    assert_close(best.point[1], 1.000505999303765, 1e-10);
    Ok(())
}

#[test]
fn nelder_mead_reaches_the_line_from_any_start_scale_and_offset() -> Result<()> {
    let rmse = distance(vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0], vec![2.0, 3.0, 7.0, 6.0, 11.0, 12.0]);
    for start in [0.0, 1e-9, 1e9] {
        for (scale, offset) in [(1.0, 0.0), (1e-30, 0.0), (1e30, 0.0), (1.0, 1e7)] {
            let best = nelder_mead(|a| offset + scale * rmse(a), [start; 2])?;
            let misses = [best.point[0] + 0.4666666667, best.point[1] - 2.0857142857];
            assert!(
                misses.iter().all(|miss| miss.abs() < 1e-3),
                "{start} {scale} {offset}: {best}"
            );
            assert_close(rmse(&best.point), 1.0571000, 1e-6);
        }
    }
    Ok(())
}

#[test]
fn nelder_mead_treats_nan_as_worst_and_is_not_fooled_by_a_level_simplex() -> Result<()> {
    assert_close(nelder_mead(|v| v[0] - v[0].ln(), [20.0])?.point[0], 1.0, 1e-3);
    for centre in [0.05, 3.0, 1e-6] {
        assert_close(nelder_mead(|v| (v[0] - centre).powi(2), [0.0])?.point[0], centre, 2e-3);
    }
    assert!(nelder_mead(|v| v[0] * v[0] + v[1] * v[1], [1.0, 2.0])?.value < 1e-8);
    assert!(nelder_mead(|v| v[0].sqrt(), [4.0])?.point[0] < 1e-8);
    Ok(())
}

#[test]
fn nelder_mead_reports_failure() {
    assert_eq!(nelder_mead(|_| f64::NAN, [1.0]).unwrap_err().kind(), ErrorKind::Undefined);
    assert_eq!(nelder_mead(|v| v[0], [1.0]).unwrap_err().kind(), ErrorKind::NotConverged);
    let brief = NelderMead::new().max_evaluations(20).minimize(sim1_distance(), [0.0, 0.0]);
    assert_eq!(brief.unwrap_err().kind(), ErrorKind::NotConverged);
    assert!(nelder_mead(|_| 0.0, []).is_err() && nelder_mead(|_| 0.0, [f64::NAN]).is_err());
}

#[test]
fn the_grid_ranks_its_points_as_r_does() -> Result<()> {
    let axes = [Array1::linspace(-5.0, 20.0, 25), Array1::linspace(1.0, 3.0, 25)];
    let trials = minimize_grid(sim1_distance(), axes)?;
    let best = trials.best(10);
    assert_eq!(
        (trials.iter().len(), best.len(), best[0].index, best[1].index),
        (625, 10, 309, 334)
    );
    assert_close(best[0].value, 2.1372339606644872, 1e-13);
    assert!(best.is_sorted_by_key(|trial| trial.value));
    assert_eq!(trials.iter().filter(|trial| trial.value <= best[9].value).count(), 10);
    Ok(())
}

#[test]
fn random_search_follows_its_seed_and_skips_nan() -> Result<()> {
    let search = |seed| minimize_random(|a| a[0].sqrt(), [-1.0..=1.0, 5.0..=6.0], 200, seed);
    let (trials, again) = (search(1)?, search(1)?);
    assert!(trials.best(5) == again.best(5) && trials.best(5) != search(2)?.best(5));
    assert!(trials.iter().all(|t| t.point[0].abs() <= 1.0 && (5.0..=6.0).contains(&t.point[1])));
    assert_eq!(trials.best(999).len(), trials.iter().filter(|t| t.point[0] >= 0.0).count());
    Ok(())
}

#[test]
fn impossible_searches_are_refused_at_once() {
    let huge = minimize_grid(|_| 0.0, vec![vec![0.0; 1000]; 30]);
    assert_eq!(huge.unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert!(minimize_random(|_| 0.0, [0.0..=1.0], usize::MAX, 0).is_err());
    assert!(minimize_random(|_| 0.0, [1.0..=0.0], 5, 0).is_err());
    assert!(minimize_random(|_| f64::NAN, [0.0..=1.0], 5, 0).is_err());
}
