//! Thinning keeps what matters and bounds the file.

use fitcheck_core::Random;
use fitcheck_plot::prelude::*;

use crate::picture::Picture;

const MEGABYTE: usize = 1_000_000;

#[test]
fn a_million_points_keep_their_outliers() {
    // An even spread fills the most bins.
    let mut x: Vec<f64> = (0..1_000_000).map(|index| f64::from(index % 1001) / 1001.0).collect();
    let mut y: Vec<f64> = (0..1_000_000).map(|index| f64::from(index) / 1e6).collect();
    let outliers = [(1.1, 0.5), (0.3, -0.1), (0.7, 1.05)];
    for (row, outlier) in [7, 500_001, 999_999].into_iter().zip(outliers) {
        (x[row], y[row]) = outlier;
    }
    let picture = Picture::of(&Figure::new().with(Layer::points(x, y)));
    assert!(picture.bytes < MEGABYTE && picture.says("1000000 points"));
    let dots = picture.dots();
    for (x, y) in outliers {
        assert!(dots.iter().any(|dot| (dot.0 - x).hypot(dot.1 - y) < 0.002), "{x}, {y}");
    }
}

#[test]
fn a_long_line_keeps_its_spikes() {
    let mut y = Random::new(1).normals(200_000);
    (y[31_415], y[150_001]) = (20.0, -15.0);
    let picture = Picture::of(&Figure::new().with(Layer::line(0..y.len(), y)));
    let line = picture.line(Color::BLUE);
    assert!(line.len() < 3000);
    for (x, y) in [(31_415.0, 20.0), (150_001.0, -15.0)] {
        assert!(line.iter().any(|at| (at.0 - x).abs() < 200.0 && (at.1 - y).abs() < 0.05));
    }
}

#[test]
fn tangles_gaps_groups_and_panels_stay_under_a_megabyte() {
    let mut random = Random::new(2);
    let mut uniform = || (0..60_000).map(|_| random.uniform()).collect::<Vec<_>>();
    let (x, y) = (uniform(), uniform());
    let gappy = y.iter().enumerate().map(|(row, &y)| (row % 3 > 0).then_some(y));
    let cloud = Figure::new().with(Layer::points(&x, &y));
    let figures = [
        Figure::new().with(Layer::line(&x, gappy).dashed()),
        Figure::new().with(Layer::band(&x, &y, y.iter().map(|y| y + 0.1)).stepped()),
        Figure::new().with(Layer::points(&x, &y).group_by((0..x.len()).map(|row| row % 30))),
        Figure::panels(vec![cloud; 9], 3),
    ];
    for figure in figures {
        let bytes = Picture::of(&figure).bytes;
        assert!(bytes < MEGABYTE, "{bytes}");
    }
}
