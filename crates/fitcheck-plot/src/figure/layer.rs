//! The kinds of layer.

use std::collections::HashMap;
use std::fmt::Display;

use fitcheck_core::output::significant;
use fitcheck_core::{Error, Result, require};

use super::marks::{Geometry, Marks};
use super::number::{Number, numbers};
use super::style::Style;

/// One set of marks on a [`Figure`](super::Figure): points, a line, a band and so on.
///
/// Coordinates come from anything that yields [`Number`]s. A row that cannot be placed, such as
/// NaN, is left out and counted under the figure. Columns of different lengths are an error when
/// the figure is drawn.
#[derive(Clone, Debug)]
#[must_use]
pub struct Layer {
    /// Never empty, and all of one length.
    pub(crate) marks: Vec<Marks>,
    /// The names of the positions 0, 1, 2... on each axis, if it is categorical.
    pub(crate) categories: [Vec<String>; 2],
    pub(crate) style: Style,
    pub(crate) fault: Option<Error>,
}

impl Layer {
    /// A scatter of points. Beyond a few thousand they are binned, and outliers stay in place.
    pub fn points(x: impl IntoIterator<Item: Number>, y: impl IntoIterator<Item: Number>) -> Self {
        Self::of(Marks::new(Geometry::Points, numbers(x), numbers(y)))
    }

    /// Open circles, to single out some points.
    pub fn rings(x: impl IntoIterator<Item: Number>, y: impl IntoIterator<Item: Number>) -> Self {
        Self::of(Marks::new(Geometry::Rings, numbers(x), numbers(y)))
    }

    /// A text beside each point, wherever there is room. Earlier rows choose first.
    pub fn labels(
        x: impl IntoIterator<Item: Number>,
        y: impl IntoIterator<Item: Number>,
        texts: impl IntoIterator<Item: Display>,
    ) -> Self {
        let texts = strings(texts);
        let count = texts.len();
        Self::of(Marks { texts, ..Marks::new(Geometry::Labels, numbers(x), numbers(y)) })
            .paired("the list of labels", count)
    }

    /// A line through the points in their order, with a gap at each NaN.
    pub fn line(x: impl IntoIterator<Item: Number>, y: impl IntoIterator<Item: Number>) -> Self {
        Self::of(Marks::new(Geometry::Line, numbers(x), numbers(y)))
    }

    /// A line that holds each `y` until the next `x`.
    pub fn steps(x: impl IntoIterator<Item: Number>, y: impl IntoIterator<Item: Number>) -> Self {
        Self::line(x, y).stepped()
    }

    /// The area between `lower` and `upper`. An infinite bound reaches the edge of the panel.
    pub fn band(
        x: impl IntoIterator<Item: Number>,
        lower: impl IntoIterator<Item: Number>,
        upper: impl IntoIterator<Item: Number>,
    ) -> Self {
        let y_end = numbers(upper);
        let count = y_end.len();
        Self::of(Marks { y_end, ..Marks::new(Geometry::Band, numbers(x), numbers(lower)) })
            .paired("the upper bound", count)
    }

    /// The area between two heights, across the panel.
    pub fn horizontal_band(lower: f64, upper: f64) -> Self {
        let across = vec![f64::NEG_INFINITY, f64::INFINITY];
        let start = Marks::new(Geometry::Band, across.clone(), vec![lower; 2]);
        Self::of(Marks { x_end: across, y_end: vec![upper; 2], ..start })
    }

    /// The line `y = intercept + slope x`, across the panel. It does not stretch the axes.
    pub fn straight(intercept: f64, slope: f64) -> Self {
        Self::straights([intercept], [slope])
    }

    /// Many lines like [`straight`](Self::straight).
    pub fn straights(
        intercepts: impl IntoIterator<Item: Number>,
        slopes: impl IntoIterator<Item: Number>,
    ) -> Self {
        Self::of(Marks::new(Geometry::Straights, numbers(intercepts), numbers(slopes)))
    }

    /// A reference line at height `y`, which the axis stretches to show.
    pub fn horizontal(y: f64) -> Self {
        let start = Marks::new(Geometry::Segments, vec![f64::NEG_INFINITY], vec![y]);
        Self::of(Marks { x_end: vec![f64::INFINITY], ..start }).reference()
    }

    /// A reference line at `x`, which the axis stretches to show.
    pub fn vertical(x: f64) -> Self {
        let start = Marks::new(Geometry::Segments, vec![x], vec![f64::NEG_INFINITY]);
        Self::of(Marks { y_end: vec![f64::INFINITY], ..start }).reference()
    }

    /// Points, each on an upright bar from `lower` to `upper`.
    pub fn error_bars(
        x: impl IntoIterator<Item: Number>,
        y: impl IntoIterator<Item: Number>,
        lower: impl IntoIterator<Item: Number>,
        upper: impl IntoIterator<Item: Number>,
    ) -> Self {
        let (x, y_end) = (numbers(x), numbers(upper));
        let bars = Marks { y_end, ..Marks::new(Geometry::Segments, x.clone(), numbers(lower)) };
        let (lower, upper) = (bars.y.len(), bars.y_end.len());
        Self::points(x, y)
            .over(bars)
            .paired("the lower bound", lower)
            .paired("the upper bound", upper)
    }

    /// For each name down the side, an estimate on a bar from `lower` to `upper`.
    pub fn intervals(
        names: impl IntoIterator<Item: Display>,
        estimates: impl IntoIterator<Item: Number>,
        lower: impl IntoIterator<Item: Number>,
        upper: impl IntoIterator<Item: Number>,
    ) -> Self {
        let ((names, y), x_end) = (positions(names), numbers(upper));
        let bars = Marks { x_end, ..Marks::new(Geometry::Segments, numbers(lower), y.clone()) };
        let (lower, upper) = (bars.x.len(), bars.x_end.len());
        let layer = Self::points(estimates, y).over(bars).with_rows(names);
        layer.paired("the lower bound", lower).paired("the upper bound", upper)
    }

    /// Each value as a point on the row of its name, spread a little so that ties show.
    pub fn strip(
        names: impl IntoIterator<Item: Display>,
        values: impl IntoIterator<Item: Number>,
    ) -> Self {
        let (names, y) = positions(names);
        // Multiples of the golden ratio fill an interval evenly, with no seed.
        let spread = |row: usize| 0.5 * ((0.5 + row as f64 * 0.618_033_988_75).fract() - 0.5);
        Self::points(values, y.iter().enumerate().map(|(row, y)| y + spread(row))).with_rows(names)
    }

    /// For each name down the side, a bar from zero to its value.
    pub fn bars(
        names: impl IntoIterator<Item: Display>,
        values: impl IntoIterator<Item: Number>,
    ) -> Self {
        let ((names, y), x) = (positions(names), numbers(values));
        let (x_end, (y, y_end)) = (vec![0.0; x.len()], widened(&y, 0.7));
        Self::of(Marks { x_end, y_end, ..Marks::new(Geometry::Boxes, x, y) }).with_rows(names)
    }

    /// At each `x`, an upright bar from zero, `width` wide in the units of `x`.
    pub fn columns(
        x: impl IntoIterator<Item: Number>,
        heights: impl IntoIterator<Item: Number>,
        width: f64,
    ) -> Self {
        let ((x, x_end), y) = (widened(&numbers(x), width), numbers(heights));
        Self::of(Marks { x_end, y_end: vec![0.0; y.len()], ..Marks::new(Geometry::Boxes, x, y) })
    }

    /// Upright bars that count the `values` in equal bins.
    pub fn histogram(values: impl IntoIterator<Item: Number>) -> Self {
        let mut values = numbers(values);
        let count = values.len();
        values.retain(|value| value.is_finite());
        let (middles, counts, width) = crate::layout::count_in_bins(&values);
        let mut layer = Self::columns(middles, counts, 0.94 * width);
        layer.style.left_out = count - values.len();
        layer
    }

    /// A heat map of `values`, given row by row. Each cell shows its value if there is room.
    pub fn cells(
        rows: impl IntoIterator<Item: Display>,
        columns: impl IntoIterator<Item: Display>,
        values: impl IntoIterator<Item: Number>,
    ) -> Self {
        let (rows, columns, values) = (strings(rows), strings(columns), numbers(values));
        let cells = rows.len().saturating_mul(columns.len());
        let place = |cell: usize| ((cell % columns.len()) as f64, (cell / columns.len()) as f64);
        let (x, y): (Vec<_>, Vec<_>) = (0..cells.min(values.len())).map(place).unzip();
        let ((x, x_end), (y, y_end)) = (widened(&x, 1.0), widened(&y, 1.0));
        let text = |&value: &f64| match value.fract() == 0.0 && value.abs() < 1e9 {
            true => value.to_string(),
            false => significant(value, 3),
        };
        let texts = values.iter().map(text).collect();
        let fault = require::same_length(("the grid", cells), ("the list of values", values.len()));
        let layer = Self::of(Marks { geometry: Geometry::Cells, x, y, x_end, y_end, texts });
        Self { categories: [columns, rows], fault: fault.err(), ..layer }.color_by("", values)
    }

    fn of(marks: Marks) -> Self {
        let count = marks.y.len();
        let categories = Default::default();
        Self { marks: vec![marks], categories, style: Style::default(), fault: None }
            .paired("y", count)
    }

    fn over(mut self, marks: Marks) -> Self {
        self.marks.insert(0, marks);
        self
    }

    fn with_rows(self, names: Vec<String>) -> Self {
        Self { categories: [Vec::new(), names], ..self }
    }

    fn reference(mut self) -> Self {
        self.style.reference = true;
        self
    }

    /// The marks that stand for the layer in the legend and in the order of drawing.
    pub(crate) fn main(&self) -> &Marks {
        &self.marks[self.marks.len() - 1]
    }

    /// Records the error of `check`, unless there is a fault already.
    pub(crate) fn checked(mut self, check: Result<()>) -> Self {
        self.fault = self.fault.or(check.err());
        self
    }

    /// Records a fault unless `count` is the number of rows.
    pub(super) fn paired(self, what: &str, count: usize) -> Self {
        let rows = self.main().len();
        self.checked(require::same_length(("x", rows), (what, count)))
    }
}

fn strings(items: impl IntoIterator<Item: Display>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// The distinct names in order of appearance, and each row's position among them.
pub(super) fn positions(names: impl IntoIterator<Item: Display>) -> (Vec<String>, Vec<f64>) {
    let (mut distinct, mut known) = (Vec::new(), HashMap::new());
    let position = |name: String| {
        *known.entry(name).or_insert_with_key(|name| {
            distinct.push(name.clone());
            (distinct.len() - 1) as f64
        })
    };
    let positions = names.into_iter().map(|name| name.to_string()).map(position).collect();
    (distinct, positions)
}

fn widened(middles: &[f64], width: f64) -> (Vec<f64>, Vec<f64>) {
    middles.iter().map(|middle| (middle - width / 2.0, middle + width / 2.0)).unzip()
}
