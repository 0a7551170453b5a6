//! Input on which plotting libraries hang, panic or write without end.

use fitcheck_core::ErrorKind;
use fitcheck_plot::prelude::*;

use crate::picture::{Picture, assert_near};

fn series(y: &[f64]) -> Figure {
    Figure::new().with(Layer::points(0..y.len(), y)).with(Layer::line(0..y.len(), y))
}

fn small(figure: &Figure) -> Picture {
    let picture = Picture::of(figure);
    assert!(picture.bytes < 100_000 && figure.to_png().unwrap().len() < 100_000);
    picture
}

fn heights(picture: &Picture) -> Vec<f64> {
    picture.drawn("circle").iter().map(|dot| dot.points[0].1).collect()
}

#[test]
fn a_constant_gets_a_range_around_it() {
    let picture = small(&series(&[5.0; 3]));
    assert_near(&picture.dots(), &[(0.0, 5.0), (1.0, 5.0), (2.0, 5.0)], (0.01, 0.01));
}

#[test]
fn descending_limits_turn_the_axis_over() {
    let picture = small(&series(&[1.0, 3.0]).y_limits(3.0, 1.0));
    assert_near(&picture.dots(), &[(0.0, 1.0), (1.0, 3.0)], (0.01, 0.01));
    assert!(heights(&picture)[0] < heights(&picture)[1]);
}

#[test]
fn nothing_to_draw_is_an_error() {
    let empty = [Figure::new(), series(&[]), series(&[f64::NAN]), Figure::panels([], 2)];
    for figure in empty.into_iter().chain([Figure::new().with(Layer::histogram([0.0; 0]))]) {
        assert_eq!(figure.to_svg().unwrap_err().kind(), ErrorKind::TooFewValues);
    }
}

#[test]
fn a_missing_value_breaks_the_line_and_is_reported() {
    let y = [1.0, 2.0, f64::NAN, 4.0, 5.0, f64::INFINITY];
    let picture = small(&Figure::new().with(Layer::line(0..6, y)));
    assert_eq!(picture.drawn("polyline").len(), 2);
    let expected = [(0.0, 1.0), (1.0, 2.0), (3.0, 4.0), (4.0, 5.0)];
    assert_near(&picture.line(Color::BLUE), &expected, (0.01, 0.01));
    assert!(picture.says("2 points left out"));
}

#[test]
fn tiny_values_keep_their_ticks() {
    let picture = small(&series(&[1e-15, 3e-15]));
    assert_near(&picture.dots(), &[(0.0, 1e-15), (1.0, 3e-15)], (0.01, 1e-17));
}

#[test]
fn neighbouring_floats_are_told_apart_by_an_offset() {
    let picture = small(&series(&[1e16, 1e16 + 2.0]));
    assert_near(&picture.dots(), &[(0.0, 0.0), (1.0, 2.0)], (0.01, 0.01));
    assert!(picture.says("(+1e16)"));
}

#[test]
fn a_thick_zigzag_stays_small() {
    let zigzag = Layer::line(0..3000, (0..3000).map(|index| index % 2)).size(6.0);
    let line = small(&Figure::new().with(zigzag)).line(Color::BLUE);
    assert!(line.iter().all(|(_, y)| y.abs() < 0.01 || (y - 1.0).abs() < 0.01));
    assert!(line.iter().filter(|(_, y)| *y > 0.5).count() > 500);
}

#[test]
fn every_layer_survives_every_pair_of_extremes() {
    let extremes = [f64::MIN, -1.0, 0.0, 5e-324, 1e-300, 1.0, 1.0 + f64::EPSILON, f64::MAX];
    let values = || extremes.into_iter().chain([f64::NAN, f64::INFINITY, f64::NEG_INFINITY]);
    for (a, b) in values().flat_map(|a| values().map(move |b| (a, b))) {
        let (pair, names) = ([a, b], ["a", "b"]);
        let layers = [
            Layer::points(pair, pair).color_by("", pair),
            Layer::steps(pair, pair).dashed(),
            Layer::band(pair, pair, [b, a]),
            Layer::straights(pair, [b, a]),
            Layer::labels(pair, pair, names),
            Layer::error_bars(pair, pair, pair, [b, a]),
            Layer::intervals(names, pair, pair, [b, a]),
            Layer::bars(names, pair),
            Layer::columns(pair, pair, a),
            Layer::histogram(pair),
            Layer::cells(names, ["c"], pair),
        ];
        for layer in layers {
            let figure = Figure::new().with(layer);
            for figure in [figure.clone().x_log().y_log(), figure] {
                match figure.to_svg() {
                    Ok(_) => assert!(Picture::of(&figure).bytes < 100_000),
                    Err(error) => assert_eq!(error.kind(), ErrorKind::TooFewValues, "{figure:?}"),
                }
            }
        }
    }
}

#[test]
fn faults_name_their_place() {
    let good = series(&[1.0, 2.0]);
    let message = |figure: Figure| figure.to_svg().unwrap_err().to_string();
    let uneven = good.clone().with(Layer::points([1, 2, 3], [1, 2]));
    assert_eq!(
        message(Figure::panels([good.clone(), uneven], 2)),
        "panel 2, layer 3: x has 3 rows but y has 2; give one value for each row"
    );
    let cases = [
        (good.clone().with(Layer::band([1, 2], [1, 2], [3])), "the upper bound has 1"),
        (good.clone().with(Layer::intervals(["a"], [1], [0; 0], [2])), "the lower bound has 0"),
        (good.clone().with(Layer::points([1], [1]).group_by([1, 2])), "groups has 2"),
        (good.clone().with(Layer::points(0..2000, 0..2000).group_by(0..2000)), "at most 1000"),
        (good.clone().with(Layer::cells(["a"], ["b"], [1, 2])), "the grid has 1"),
        (good.clone().with(Layer::rings(0..300_000, 0..300_000)), "at most 250000"),
        (good.clone().with(Layer::horizontal(1.0).opacity(f64::NAN)), "the opacity is NaN"),
        (good.clone().x_limits(0.0, f64::INFINITY), "a limit of the x axis is inf"),
        (good.clone().y_limits(0.0, 1.0).y_log(), "a positive number on a log axis"),
        (good.clone().size(0, 400), "at least 100 pixels"),
        (good.clone().size(u32::MAX, u32::MAX), "at most 16000000 pixels"),
        (Figure::panels([good.clone()], 0), "the number of columns is 0"),
        (Figure::panels(vec![good; 40], 40).size(300, 300), "a larger size"),
    ];
    for (figure, expected) in cases {
        let message = message(figure);
        assert!(message.contains(expected), "{message}");
    }
}
