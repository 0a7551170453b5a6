//! The few geometries that every layer comes down to.

/// How the rows of [`Marks`] are drawn. Later kinds are drawn over earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Geometry {
    /// Rectangles between two corners, each with its text inside.
    Cells,
    /// Rectangles between two corners.
    Boxes,
    /// The area between `y` and `y_end`.
    Band,
    /// Lines across the whole panel: `x` holds intercepts, and `y` slopes.
    Straights,
    /// Lines between two ends.
    Segments,
    Line,
    Points,
    Rings,
    Labels,
}

/// Rows of coordinates with one geometry. A column that the geometry does not need is empty.
#[derive(Clone, Debug)]
pub(crate) struct Marks {
    pub(crate) geometry: Geometry,
    pub(crate) x: Vec<f64>,
    pub(crate) y: Vec<f64>,
    pub(crate) x_end: Vec<f64>,
    pub(crate) y_end: Vec<f64>,
    pub(crate) texts: Vec<String>,
}

impl Marks {
    pub(super) fn new(geometry: Geometry, x: Vec<f64>, y: Vec<f64>) -> Self {
        Self { geometry, x, y, x_end: Vec::new(), y_end: Vec::new(), texts: Vec::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.x.len()
    }

    /// The second corner or end of a row, which defaults to the first.
    #[inline]
    pub(crate) fn end(&self, row: usize) -> (f64, f64) {
        (*self.x_end.get(row).unwrap_or(&self.x[row]), *self.y_end.get(row).unwrap_or(&self.y[row]))
    }

    /// Whether a row can be drawn, given which axes are logarithmic.
    ///
    /// A bound may be infinite, and then reaches the edge of the panel. A position may not.
    #[inline]
    pub(crate) fn is_drawable(&self, row: usize, log: [bool; 2]) -> bool {
        let usable = |start: &[f64], end: &[f64], log: bool| match end.get(row) {
            Some(end) => !start[row].is_nan() && !end.is_nan(),
            None => start[row].is_finite() && (!log || start[row] > 0.0),
        };
        let log = if self.geometry == Geometry::Straights { [false; 2] } else { log };
        usable(&self.x, &self.x_end, log[0]) && usable(&self.y, &self.y_end, log[1])
    }

    pub(super) fn select(&self, rows: &[usize]) -> Self {
        Self {
            geometry: self.geometry,
            x: select(&self.x, rows),
            y: select(&self.y, rows),
            x_end: select(&self.x_end, rows),
            y_end: select(&self.y_end, rows),
            texts: select(&self.texts, rows),
        }
    }
}

/// The given rows of a column, or nothing of an empty one.
pub(super) fn select<T: Clone>(column: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().filter_map(|&row| column.get(row).cloned()).collect()
}
