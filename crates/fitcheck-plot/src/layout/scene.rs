//! Shapes in pixels, with y growing downward.

use super::clip::{Point, Rect};
use crate::{Color, Font};

pub(super) const TITLE: f64 = 15.0;
pub(super) const LABEL: f64 = 12.0;
pub(super) const SMALL: f64 = 11.0;
/// The height of a line of text, in ems.
pub(super) const LEADING: f64 = 1.3;

#[derive(Clone, Copy)]
pub(crate) struct Paint {
    pub(crate) color: Color,
    pub(crate) opacity: f64,
}

impl From<Color> for Paint {
    fn from(color: Color) -> Self {
        Self { color, opacity: 1.0 }
    }
}

pub(crate) enum Shape {
    Rect(Rect),
    Polygon(Vec<Point>),
    Disc { centre: Point, radius: f64 },
    Ring { centre: Point, radius: f64, width: f64 },
    Path { points: Vec<Point>, width: f64 },
    Text { top: Point, text: String, pen: Pen },
}

/// Which part of a line of text lies at its position.
#[derive(Clone, Copy)]
pub(crate) enum Align {
    Start,
    Middle,
    End,
}

/// How text is set.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    pub(crate) size: f64,
    pub(crate) align: Align,
    /// Whether it reads from bottom to top.
    pub(crate) turned: bool,
}

impl Pen {
    pub(super) const fn new(size: f64, align: Align) -> Self {
        Self { size, align, turned: false }
    }

    pub(super) const fn turned(self) -> Self {
        Self { turned: true, ..self }
    }
}

/// A whole picture, back to front.
pub(crate) struct Scene<'a> {
    pub(crate) size: (u32, u32),
    pub(crate) font: &'a Font,
    pub(crate) shapes: Vec<(Shape, Paint)>,
}

impl Scene<'_> {
    pub(super) fn add(&mut self, shape: Shape, paint: impl Into<Paint>) {
        self.shapes.push((shape, paint.into()));
    }

    /// A hairline along one axis, moved onto whole pixels so that it is sharp.
    pub(super) fn rule(&mut self, from: Point, to: Point, color: Color) {
        let Rect { left, top, right, bottom } = Rect::between(from, to);
        let [left, top, right, bottom] = [left, top, right, bottom].map(f64::floor);
        self.add(Shape::Rect(Rect { left, top, right: right + 1.0, bottom: bottom + 1.0 }), color);
    }

    /// A block of `lines` whose middle, across the lines, is `at`.
    pub(super) fn write(&mut self, lines: &[String], at: Point, pen: Pen, color: Color) {
        for (index, text) in lines.iter().enumerate() {
            let middle = (index as f64 - (lines.len() - 1) as f64 / 2.0) * LEADING;
            // Digits stand 0.73 em on a baseline that is 0.76 em below the top.
            let shift = (middle - 0.4) * pen.size;
            let top = if pen.turned { (at.0 + shift, at.1) } else { (at.0, at.1 + shift) };
            self.add(Shape::Text { top, text: text.clone(), pen }, color);
        }
    }
}

/// The room that `lines` take, across the lines.
pub(super) fn height(lines: &[String], size: f64) -> f64 {
    lines.len() as f64 * size * LEADING
}

/// The length of the longest of `lines`.
pub(super) fn width(font: &Font, lines: &[String], size: f64) -> f64 {
    lines.iter().map(|line| font.width(line, size)).fold(0.0, f64::max)
}
