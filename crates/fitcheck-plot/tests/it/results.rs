//! Each result's picture shows that result's numbers.

use fitcheck_core::prelude::*;
use fitcheck_models::prelude::*;
use fitcheck_plot::prelude::*;
use fitcheck_preprocess::prelude::*;
use fitcheck_validate::prelude::*;
use ndarray::{Array1, Array2, array};

use crate::picture::{Picture, Point, assert_near, hex};

fn pairs(x: &[f64], y: &[f64]) -> Vec<Point> {
    x.iter().copied().zip(y.iter().copied()).collect()
}

/// The response follows the second of three columns.
fn plane() -> (Array2<f64>, Vec<f64>) {
    let mut random = Random::new(3);
    let x = Array2::from_shape_simple_fn((60, 3), || random.normal());
    let y = x.column(1).iter().map(|x| 2.0 * x + random.normal()).collect();
    (x, y)
}

/// Where the circles of one colour lie along the x axis, from the top down.
fn estimates(picture: &Picture, color: Color) -> Vec<Point> {
    let mut dots = picture.drawn("circle");
    dots.retain(|dot| dot.fill == hex(color));
    dots.sort_by(|a, b| a.points[0].1.total_cmp(&b.points[0].1));
    dots.iter().map(|dot| (picture.read_x(dot.points[0].0), 0.0)).collect()
}

#[test]
fn a_probability_plot_marks_the_points_outside_its_band() -> Result<()> {
    let mut sample = Random::new(1).normals(50);
    sample[0] = 9.0;
    let qq = probplot(&sample)?;
    let (picture, outside) = (Picture::of(&qq.plot()), qq.band()?.unwrap().outside);
    let mut dots = picture.dots();
    dots.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert_near(&dots, &pairs(qq.x(), qq.y()), (0.01, 0.02));
    assert!(outside > 0 && picture.says(&format!("{outside} outside")));
    assert_eq!(estimates(&picture, Color::RED).len(), outside);

    let mut dots = Picture::of(&qq.plot_detrended()).dots();
    dots.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert_near(&dots, &pairs(qq.x(), &qq.detrended()?.y), (0.01, 0.02));
    Ok(())
}

#[test]
fn a_wide_band_does_not_flatten_the_points() -> Result<()> {
    let qq = probplot_against(Random::new(1).normals(100), Distribution::t(1.0)?)?;
    assert!(qq.band()?.unwrap().upper[99] > 1000.0);
    let picture = Picture::of(&qq.plot());
    let heights = picture.drawn("circle").into_iter().map(|dot| dot.points[0].1);
    assert!(heights.clone().fold(0.0, f64::max) - heights.fold(1e3, f64::min) > 50.0);
    Ok(())
}

#[test]
fn two_samples_get_their_fit_and_the_diagonal() -> Result<()> {
    let picture = Picture::of(&qqplot([1.0, 3.0, 5.0], [2.0, 3.0, 4.0])?.plot());
    let on = |color, intercept: f64, slope: f64| {
        let line = picture.line(color);
        !line.is_empty() && line.iter().all(|(x, y)| (intercept + slope * x - y).abs() < 0.01)
    };
    assert!(on(Color::RED, 1.5, 0.5) && on(Color::GRAY, 0.0, 1.0));
    assert!(picture.says("slope 0.500, intercept 1.50, r = 1.0000"));
    Ok(())
}

#[test]
fn an_ecdf_rises_from_zero_by_its_ties() -> Result<()> {
    let line = Picture::of(&ecdf([3.0, 1.0, 3.0, 4.0])?.plot()).line(Color::BLUE);
    let expected = pairs(&[1., 1., 1., 3., 3., 4., 4.], &[0., 0., 0.25, 0.25, 0.75, 0.75, 1.]);
    assert_near(&line, &expected, (0.01, 0.002));
    Ok(())
}

#[test]
fn autocorrelation_starts_at_lag_one() -> Result<()> {
    let picture = Picture::of(&autocorrelation([1.0, 2.0, 3.0, 4.0], 2)?.plot());
    assert_near(&picture.dots(), &[(1.0, 0.25), (2.0, -0.3)], (0.01, 0.005));
    assert!(!picture.says("left out"));
    Ok(())
}

#[test]
fn the_best_ten_trials_are_ringed() -> Result<()> {
    let axis = || Array1::linspace(0.0, 9.0, 10);
    let trials = minimize_grid(|a| 100.0 * (a[1] - 4.0).abs() + a[0], [axis(), axis()])?;
    let picture = Picture::of(&trials.plot());
    let rings = picture.drawn("circle").into_iter().filter(|mark| mark.fill == "none");
    let rings: Vec<_> = rings.map(|ring| picture.read(ring.points[0])).collect();
    assert_near(&rings, &pairs(&axis().to_vec(), &[4.0; 10]), (0.02, 0.02));

    let three = minimize_grid(|a| a[0], [axis(), axis(), axis()])?;
    assert!(Picture::of(&three.plot()).says("a3"));
    let error = Figure::new().with(three.lines()).to_svg().unwrap_err();
    assert_eq!(error.problem(), "the number of parameters is 3");
    Ok(())
}

#[test]
fn the_area_under_each_drawn_curve_is_the_one_reported() -> Result<()> {
    let (observed, scores) = ([0, 1, 0, 0, 1, 1, 0, 1], [0.1, 0.2, 0.3, 0.5, 0.5, 0.7, 0.8, 0.9]);
    let (roc, steps) =
        (roc_curve(&observed, &scores)?, precision_recall_curve(&observed, &scores)?);
    for (figure, area) in [(roc.plot(), roc.area), (steps.plot(), steps.area)] {
        let picture = Picture::of(&figure);
        let strip = |pair: &[Point]| (pair[1].0 - pair[0].0).abs() * pair[0].1.midpoint(pair[1].1);
        let drawn: f64 = picture.line(Color::BLUE).windows(2).map(strip).sum();
        assert!((drawn - area).abs() < 0.002 && picture.says(&format!("{area:.3}")));
    }
    assert!(Picture::of(&[("ours", roc)].plot()).says("ours: area"));
    let calibration = calibration_curve(&observed, &scores, 3)?;
    let bins: Vec<_> = calibration.bins.iter().map(|bin| (bin.predicted, bin.observed)).collect();
    assert_near(&Picture::of(&calibration.plot()).dots(), &bins, (0.002, 0.002));
    Ok(())
}

#[test]
fn a_confusion_matrix_has_observed_classes_down_the_side() -> Result<()> {
    let (observed, predicted) = (["cat"; 17], ["dog"; 17]);
    let picture = Picture::of(&confusion_matrix(&observed, &predicted)?.plot());
    let at = |words: &str, anchor: &str| {
        picture.texts.iter().find(|text| text.text == words && text.anchor == anchor).unwrap().at
    };
    assert_near(&[at("17", "middle")], &[(at("dog", "middle").0, at("cat", "end").1)], (0.1, 2.0));
    Ok(())
}

#[test]
fn curves_join_their_means_in_the_order_of_the_axis() -> Result<()> {
    let (x, y) = plane();
    let curve = learning_curve(&LinearRegression::new(), &x, &y, 5, Rmse, [12, 24, 48])?;
    let picture = Picture::of(&curve.plot());
    let sizes = [12.0, 24.0, 48.0];
    assert_near(&picture.line(Color::RED), &pairs(&sizes, &curve.train_mean), (0.05, 0.003));
    assert_near(&picture.line(Color::BLUE), &pairs(&sizes, &curve.test_mean), (0.05, 0.003));

    let curve = validation_curve([30.0, 10.0, 20.0], Ridge::new, &x, &y, 5, Rmse)?;
    let expected = [1, 2, 0].map(|index| (curve.values[index], curve.test_mean[index]));
    assert_near(&Picture::of(&curve.plot()).line(Color::BLUE), &expected, (0.05, 0.003));
    let decades = validation_curve([0.01, 1.0, 100.0], Ridge::new, &x, &y, 5, Rmse)?;
    assert!(Picture::of(&decades.plot()).says("0.01"));
    Ok(())
}

#[test]
fn fold_scores_are_shown_alone_and_by_model() -> Result<()> {
    let ((x, y), line) = (plane(), LinearRegression::new());
    let cv = cross_validate(&line, &x, &y, 4, Rmse)?;
    let picture = Picture::of(&cv.plot());
    assert_near(&picture.dots(), &pairs(&[1.0, 2.0, 3.0, 4.0], &cv.scores), (0.01, 0.005));
    assert!((picture.line(Color::GRAY)[0].1 - cv.baseline).abs() < 0.005);
    let two = Picture::of(&cross_validate(&line, &x, &y, 4, [Rmse, R2])?.plot());
    assert!(two.says("RMSE") && two.says("R²"));

    let both = compare("line", &line).with("ridge", &Ridge::new(99.0)).run(&x, &y, 4, Rmse)?;
    let expected: Vec<_> = both.models.iter().map(|model| (model.result.estimate, 0.0)).collect();
    assert_near(&estimates(&Picture::of(&both.plot()), Color::BLACK), &expected, (0.005, 0.0));
    Ok(())
}

#[test]
fn a_large_search_shows_its_best_and_marks_the_chosen() -> Result<()> {
    let (x, y) = plane();
    let search = Search::grid((1..=40).rev().map(f64::from), Ridge::new, 4, Rmse).fit(&x, &y)?;
    let picture = Picture::of(&search.results.plot());
    assert!(picture.says("The best 30 of 40"));
    let best = [(search.results.best_score(), 0.0)];
    assert_near(&estimates(&picture, Color::RED), &best, (0.002, 0.0));
    assert_near(&estimates(&picture, Color::BLUE)[..1], &best, (0.002, 0.0));
    Ok(())
}

#[test]
fn shuffles_and_replicates_are_set_against_the_real_value() -> Result<()> {
    let ((x, y), line, validation) = (plane(), LinearRegression::new(), Validation::new(4, Rmse));
    let importance = validation.permutation_importance(&line, &x, &y, 3)?;
    let top = &estimates(&Picture::of(&importance.plot()), Color::BLUE)[..1];
    assert_near(top, &[(importance.columns[1].mean, 0.0)], (0.01, 0.0));

    let test = validation.permutation_test(&line, &x, &y, 30)?;
    assert!((Picture::of(&test.plot()).line(Color::RED)[0].0 - test.score).abs() < 0.005);

    let bootstrap = Bootstrap::new(200).interval(&y, |sample| mean(sample))?;
    let ends = Picture::of(&bootstrap.plot()).line(Color::BLACK);
    let found = (ends[0].0, ends[ends.len() - 1].0);
    assert_near(&[found], &[bootstrap.interval.unwrap()], (0.005, 0.005));
    Ok(())
}

#[test]
fn components_show_their_shares_and_scores() -> Result<()> {
    let x = array![[3.0, 0.0], [-3.0, 0.0], [0.0, 1.0], [0.0, -1.0]];
    let pca = Pca::new(2).fit(&x)?;
    assert_near(&Picture::of(&pca.plot()).dots(), &[(1.0, 90.0), (2.0, 100.0)], (0.01, 0.2));
    let picture = Picture::of(&pca.plot_scores_by(&x, &["wide", "wide", "tall", "tall"]));
    assert_near(&picture.dots(), &pairs(&[0., 0., 3., -3.], &[1., -1., 0., 0.]), (0.01, 0.01));
    assert!(picture.says("90.0% of variance") && picture.says("tall"));
    let error = Pca::new(1).fit(&x)?.plot_scores(&x).to_svg().unwrap_err();
    assert_eq!(error.problem(), "the number of components is 1");
    Ok(())
}
