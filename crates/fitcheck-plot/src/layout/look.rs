//! The colour, marker and size that each layer ends up with.

use super::clip::{Point, Rect, dashes};
use super::scene::{Paint, Scene, Shape};
use crate::figure::Geometry;
use crate::{Color, Layer};

/// A layer's style with every choice made.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub(super) color: Color,
    /// How often the palette has been used up, which changes the marker.
    round: usize,
    opacity: Option<f64>,
    size: Option<f64>,
    dashed: bool,
    reference: bool,
    pub(super) rows: usize,
}

impl Look {
    /// The look of each layer. Names take the palette's free colours in order.
    pub(super) fn of_each(layers: &[Layer]) -> Vec<Self> {
        let chosen = |color: &Color| {
            layers
                .iter()
                .any(|layer| layer.style.name.is_some() && layer.style.color == Some(*color))
        };
        let mut palette: Vec<_> = Color::PALETTE.into_iter().filter(|hue| !chosen(hue)).collect();
        if palette.is_empty() {
            palette = Color::PALETTE.into();
        }
        let mut names = Vec::new();
        let mut turn = |layer: &Layer| {
            let style = &layer.style;
            let name = style.name.as_ref().filter(|_| style.color.is_none() && !style.reference)?;
            Some(names.iter().position(|known| known == name).unwrap_or_else(|| {
                names.push(name.clone());
                names.len() - 1
            }))
        };
        let turns: Vec<_> = layers.iter().map(&mut turn).collect();
        let colourful = !names.is_empty() || layers.iter().any(|one| !one.style.shades.is_empty());
        let look = |(layer, turn): (&Layer, Option<usize>)| {
            let style = &layer.style;
            let plain = match layer.main().geometry {
                Geometry::Rings => Color::RED,
                Geometry::Labels => Color::BLACK,
                Geometry::Straights => Color::GRAY,
                _ if style.reference || colourful => Color::GRAY,
                _ => Color::BLUE,
            };
            let next = turn.map(|turn| palette[turn % palette.len()]);
            Self {
                color: style.color.or(next).unwrap_or(plain),
                round: turn.unwrap_or(0) / palette.len(),
                // A faded mark would not match the colour bar.
                opacity: style.opacity.or((!style.shades.is_empty()).then_some(1.0)),
                size: style.size,
                dashed: style.dashed,
                reference: style.reference,
                rows: style.ungrouped_rows.unwrap_or(layer.main().len()),
            }
        };
        layers.iter().zip(turns).map(look).collect()
    }

    /// The look of a single mark, as in the legend.
    pub(super) fn alone(self) -> Self {
        Self { rows: 1, ..self }
    }

    /// The more marks there are, the fainter each is.
    pub(super) fn paint(&self, geometry: Geometry, color: Color) -> Paint {
        let opacity = match (geometry, self.rows) {
            (Geometry::Band, _) => 0.18,
            (Geometry::Points, 41..=400) => 0.8,
            (Geometry::Points, 401..) => 0.55,
            (Geometry::Straights, 31..) => 0.3,
            _ => 1.0,
        };
        Paint { color, opacity: self.opacity.unwrap_or(opacity) }
    }

    pub(super) fn radius(&self) -> f64 {
        self.size.unwrap_or(match self.rows {
            ..=40 => 3.5,
            41..=700 => 2.8,
            _ => 2.0,
        })
    }

    pub(super) fn marker(&self, centre: Point, radius: f64) -> Shape {
        let (x, y) = centre;
        let reach = 1.3 * radius;
        match self.round % 3 {
            0 => Shape::Disc { centre, radius },
            1 => Shape::Polygon(vec![
                (x, y - reach),
                (x + reach, y + radius),
                (x - reach, y + radius),
            ]),
            _ => Shape::Rect(Rect::around(centre, 1.8 * radius, 1.8 * radius)),
        }
    }

    pub(super) fn ring(&self, centre: Point) -> Shape {
        Shape::Ring { centre, radius: self.size.unwrap_or(6.0), width: 1.5 }
    }

    /// Draws a path of at least two points.
    pub(super) fn stroke(&self, scene: &mut Scene, path: Vec<Point>, kind: Geometry, paint: Paint) {
        let crowded = self.rows
            > if kind == Geometry::Line {
                500
            } else if kind == Geometry::Straights {
                5
            } else {
                30
            };
        let usual = if self.reference || crowded { 1.25 } else { 2.0 };
        // On intervals the size is the point's.
        let width = self.size.filter(|_| kind != Geometry::Segments || self.reference);
        for points in if self.dashed || self.round % 2 == 1 { dashes(path) } else { vec![path] } {
            scene.add(Shape::Path { points, width: width.unwrap_or(usual) }, paint);
        }
    }
}
