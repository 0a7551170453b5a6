//! Each kind of layer lands where the axes say it should.

use fitcheck_plot::prelude::*;

use crate::picture::{Picture, assert_near, hex};

/// A third of a pixel, on axes that run over about ten units.
const CLOSE: (f64, f64) = (0.01, 0.01);

fn drawn(layer: Layer) -> Picture {
    Picture::of(&Figure::new().with(layer).x_limits(0.0, 10.0).y_limits(0.0, 10.0))
}

#[test]
fn points_can_be_read_off_the_axes() {
    let picture = Picture::of(&Figure::new().with(Layer::points([-3.0, 0.5, 7.0], [2, 9, -1])));
    assert_near(&picture.dots(), &[(-3.0, 2.0), (0.5, 9.0), (7.0, -1.0)], CLOSE);
}

#[test]
fn steps_hold_their_height_until_the_next_x() {
    let line = drawn(Layer::steps([1, 4, 8], [2, 5, 9])).line(Color::BLUE);
    assert_near(&line, &[(1.0, 2.0), (4.0, 2.0), (4.0, 5.0), (8.0, 5.0), (8.0, 9.0)], CLOSE);
}

#[test]
fn straight_lines_stop_at_the_frame() {
    // The axes have a margin of 4%.
    let line = drawn(Layer::straight(-5.0, 2.0)).line(Color::GRAY);
    assert_near(&line, &[(2.3, -0.4), (7.7, 10.4)], CLOSE);
    assert!(drawn(Layer::straight(50.0, 1.0)).drawn("polyline").is_empty());
}

#[test]
fn a_line_that_leaves_the_frame_is_not_joined_along_it() {
    let picture = drawn(Layer::line([0, 5, 10], [0.0, 20.8, 0.0]));
    assert_eq!(picture.drawn("polyline").len(), 2);
    let expected = [(0.0, 0.0), (2.5, 10.4), (7.5, 10.4), (10.0, 0.0)];
    assert_near(&picture.line(Color::BLUE), &expected, CLOSE);
}

#[test]
fn an_infinite_bound_reaches_the_frame() {
    let picture = drawn(Layer::band([2, 6], [1, 3], [f64::INFINITY; 2]));
    let corners: Vec<_> =
        picture.drawn("polygon")[0].points.iter().map(|&at| picture.read(at)).collect();
    assert_near(&corners, &[(2.0, 1.0), (6.0, 3.0), (6.0, 10.4), (2.0, 10.4)], CLOSE);
    assert!(!picture.says("left out"));
}

#[test]
fn a_backdrop_does_not_stretch_the_axes() {
    let figure = Figure::new().with(Layer::points([0, 1], [0, 1]));
    let contoured = figure.clone().with(Layer::line([0, 1], [0, 1000]).backdrop());
    let centres = |figure| Picture::of(figure).drawn("circle")[1].points.clone();
    assert_eq!(centres(&figure), centres(&contoured));
}

#[test]
fn a_log_axis_spaces_decades_evenly() {
    let picture =
        Picture::of(&Figure::new().with(Layer::points([0.01, 1.0, 100.0, 0.0], 0..4)).x_log());
    let at = |label: &str| {
        picture
            .texts
            .iter()
            .find(|text| text.text == label && text.anchor == "middle")
            .unwrap()
            .at
            .0
    };
    let found: Vec<_> = picture.drawn("circle").iter().map(|mark| mark.points[0].0).collect();
    assert_eq!(found, [at("0.01"), at("1"), at("100")]);
    assert!((found[0] + found[2] - 2.0 * found[1]).abs() < 0.2);
    assert!(picture.says("1 point left out"));
}

#[test]
fn groups_take_the_palette_in_sorted_order() {
    let picture = drawn(Layer::points([1, 2, 3], [1, 2, 3]).group_by(["pear", "apple", "pear"]));
    let fills: Vec<_> = picture.drawn("circle").iter().map(|mark| mark.fill.clone()).collect();
    assert_eq!(fills, [Color::BLUE, Color::RED, Color::RED].map(hex));
    assert_near(&picture.dots(), &[(2.0, 2.0), (1.0, 1.0), (3.0, 3.0)], CLOSE);
    assert!(picture.says("apple") && picture.says("pear"));
}

#[test]
fn a_value_colours_points_along_the_bar() {
    let picture = drawn(Layer::points([1, 2], [1, 2]).color_by("distance", [30.0, 10.0]));
    let dots = picture.drawn("circle");
    assert_eq!([&dots[0].fill, &dots[1].fill], ["#DFD820", "#440154"]);
    assert!(picture.says("distance") && picture.says("20"));
}

#[test]
fn layers_meet_on_the_row_of_their_name() {
    let figure = Figure::new()
        .with(Layer::intervals(["a", "b"], [1, 2], [0, 1], [4, 8]))
        .with(Layer::intervals(["c", "a"], [3, 6], [2, 5], [4, 7]));
    let picture = Picture::of(&figure);
    let row = |name: &str| picture.texts.iter().find(|text| text.text == name).unwrap().at.1 + 4.4;
    let value_and_row = |&(x, y): &(f64, f64)| (picture.read_x(x), y);
    let found: Vec<_> =
        picture.drawn("circle").iter().map(|dot| value_and_row(&dot.points[0])).collect();
    let expected = [(1.0, row("a")), (2.0, row("b")), (3.0, row("c")), (6.0, row("a"))];
    assert_near(&found, &expected, (0.01, 0.2));
    let bar: Vec<_> = picture.drawn("polyline")[1].points.iter().map(value_and_row).collect();
    assert_near(&bar, &[(1.0, row("b")), (8.0, row("b"))], (0.01, 0.2));
}

#[test]
fn cells_are_filled_row_by_row() {
    let layer = Layer::cells(["north", "south"], ["x", "y", "z"], [101, 102, 103, 104, 105, 777]);
    let picture = Picture::of(&Figure::new().with(layer));
    let at = |words: &str| picture.texts.iter().find(|text| text.text == words).unwrap().at;
    assert_eq!(at("103").0, at("z").0);
    assert!((at("103").1 - at("north").1).abs() < 2.0 && (at("104").1 - at("south").1).abs() < 2.0);
}

#[test]
fn a_histogram_of_a_lattice_has_no_false_peaks() {
    let values = (0..900).map(|index| f64::from(index % 45) / 86.0);
    let picture = Picture::of(&Figure::new().with(Layer::histogram(values)));
    let bars = picture.drawn("rect").into_iter().filter(|bar| bar.fill == hex(Color::BLUE));
    let counts: Vec<_> = bars.map(|bar| picture.read_y(bar.points[0].1).round()).collect();
    assert_eq!(counts.iter().sum::<f64>(), 900.0);
    assert!(counts[..counts.len() - 1].iter().all(|&count| count == 40.0), "{counts:?}");
}

#[test]
fn panels_line_up_and_share_later_layers() {
    let panel = |top: f64| Figure::new().with(Layer::points([0, 1], [0.0, top]));
    let grid = Figure::panels([panel(1.0), panel(1e5)], 1).with(Layer::straight(0.0, 1.0));
    let picture = Picture::of(&grid);
    let dots = picture.drawn("circle");
    assert_eq!(dots[0].points[0].0, dots[2].points[0].0);
    assert_eq!(picture.drawn("polyline").len(), 2);
}
