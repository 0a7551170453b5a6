//! An SVG read back into marks and texts.

use fitcheck_plot::{Color, Figure};

pub(crate) type Point = (f64, f64);

pub(crate) struct Text {
    pub(crate) text: String,
    pub(crate) at: Point,
    pub(crate) size: f64,
    pub(crate) anchor: String,
    pub(crate) turned: bool,
}

/// A circle's centre, a line's or polygon's vertices, or two corners of a rectangle.
pub(crate) struct Mark {
    pub(crate) tag: String,
    pub(crate) points: Vec<Point>,
    pub(crate) fill: String,
    pub(crate) stroke: String,
}

/// Coordinates are in pixels.
pub(crate) struct Picture {
    pub(crate) bytes: usize,
    pub(crate) size: Point,
    pub(crate) marks: Vec<Mark>,
    pub(crate) texts: Vec<Text>,
}

pub(crate) fn hex(Color(red, green, blue): Color) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

impl Picture {
    /// Also checks that the SVG is well formed and that every coordinate lies on the page.
    pub(crate) fn of(figure: &Figure) -> Self {
        let svg = figure.to_svg().unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let root = document.root_element();
        let parse = |text: &str| text.parse::<f64>().unwrap();
        let size =
            (parse(root.attribute("width").unwrap()), parse(root.attribute("height").unwrap()));
        let scale = parse(root.attribute("viewBox").unwrap().split(' ').nth(2).unwrap()) / size.0;
        let (mut marks, mut texts) = (Vec::new(), Vec::new());
        for node in root.descendants().skip(1).filter(|node| node.is_element()) {
            let word = |name| node.attribute(name).unwrap_or("").to_owned();
            let number = |name| parse(&word(name)) / scale;
            let vertex = |pair: &str| {
                pair.split_once(',').map(|(x, y)| (parse(x) / scale, parse(y) / scale))
            };
            let tag = node.tag_name().name();
            let points = match tag {
                "circle" => vec![(number("cx"), number("cy"))],
                "polyline" | "polygon" => word("points").split(' ').filter_map(vertex).collect(),
                "rect" => {
                    let (x, y) = (number("x"), number("y"));
                    vec![(x, y), (x + number("width"), y + number("height"))]
                }
                "text" => {
                    texts.push(Text {
                        text: node.text().unwrap().trim().to_owned(),
                        at: (number("x"), number("y")),
                        size: number("font-size"),
                        anchor: word("text-anchor"),
                        turned: node.has_attribute("transform"),
                    });
                    continue;
                }
                other => panic!("unexpected element {other}"),
            };
            for (x, y) in &points {
                assert!(
                    (0.0..=size.0).contains(x) && (0.0..=size.1).contains(y),
                    "{tag} at {x}, {y}"
                );
            }
            marks.push(Mark {
                tag: tag.into(),
                points,
                fill: word("fill"),
                stroke: word("stroke"),
            });
        }
        Self { bytes: svg.len(), size, marks, texts }
    }

    pub(crate) fn says(&self, words: &str) -> bool {
        self.texts.iter().any(|text| text.text.contains(words))
    }

    /// The marks with this tag that lie inside the axes, which leaves out the legend's keys.
    pub(crate) fn drawn(&self, tag: &str) -> Vec<&Mark> {
        let frame = self.marks.iter().filter(|mark| mark.fill == "#C4C9CE");
        let top = frame.map(|mark| mark.points[0].1).fold(self.size.1, f64::min);
        self.marks.iter().filter(|mark| mark.tag == tag && mark.points[0].1 >= top).collect()
    }

    /// The values of a point, as read off the numbers along two linear axes.
    pub(crate) fn read(&self, point: Point) -> Point {
        (self.read_x(point.0), self.read_y(point.1))
    }

    pub(crate) fn read_x(&self, pixel: f64) -> f64 {
        self.interpolate("middle", |text| text.at.0, pixel)
    }

    pub(crate) fn read_y(&self, pixel: f64) -> f64 {
        self.interpolate("end", |text| text.at.1 + 0.4 * text.size, pixel)
    }

    /// The values of the filled circles.
    pub(crate) fn dots(&self) -> Vec<Point> {
        let filled = self.drawn("circle").into_iter().filter(|mark| mark.fill != "none");
        filled.map(|mark| self.read(mark.points[0])).collect()
    }

    /// The values at the vertices of the lines of one colour.
    pub(crate) fn line(&self, color: Color) -> Vec<Point> {
        let lines = self.drawn("polyline").into_iter().filter(|mark| mark.stroke == hex(color));
        lines.flat_map(|mark| &mark.points).map(|&point| self.read(point)).collect()
    }

    fn interpolate(&self, anchor: &str, position: impl Fn(&Text) -> f64, pixel: f64) -> f64 {
        let tick = |text: &Text| Some((position(text), text.text.replace('−', "-").parse().ok()?));
        let labels = self.texts.iter().filter(|text| text.anchor == anchor);
        let ticks: Vec<Point> = labels.filter_map(tick).collect();
        let (first, second) = (ticks[0], ticks[(ticks.len() - 2).max(1)]);
        first.1 + (pixel - first.0) / (second.0 - first.0) * (second.1 - first.1)
    }
}

/// Asserts that two lists of points agree to `tolerance` along each axis.
#[track_caller]
pub(crate) fn assert_near(found: &[Point], expected: &[Point], tolerance: Point) {
    assert_eq!(found.len(), expected.len(), "{found:?}");
    for (a, b) in found.iter().zip(expected) {
        assert!(
            (a.0 - b.0).abs() <= tolerance.0 && (a.1 - b.1).abs() <= tolerance.1,
            "{a:?} for {b:?}"
        );
    }
}
