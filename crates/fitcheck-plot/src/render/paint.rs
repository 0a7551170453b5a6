//! Shapes as calls to a back end.

use fitcheck_core::Result;
use plotters::backend::DrawingBackend;
use plotters::style::{Color as _, RGBAColor};

use super::{failure, text::Lettering};
use crate::layout::{Paint, Point, Scene, Shape};

/// What kind of picture a back end makes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Medium {
    Vector,
    Bitmap,
}

/// Draws `scene` at `scale` of the back end's units to the pixel.
pub(super) fn paint(
    scene: &Scene,
    backend: &mut impl DrawingBackend,
    scale: u32,
    medium: Medium,
) -> Result<()> {
    let scale = f64::from(scale);
    let at = |&(x, y): &Point| ((x * scale).round() as i32, (y * scale).round() as i32);
    let length = |pixels: f64| (pixels * scale).round() as u32;
    for (shape, Paint { color, opacity }) in &scene.shapes {
        let ink = RGBAColor(color.0, color.1, color.2, *opacity);
        match shape {
            Shape::Rect(rect) => backend.draw_rect(
                at(&(rect.left, rect.top)),
                at(&(rect.right, rect.bottom)),
                &ink,
                true,
            ),
            Shape::Polygon(corners) => backend.fill_polygon(corners.iter().map(at), &ink),
            Shape::Disc { centre, radius } => {
                backend.draw_circle(at(centre), length(*radius), &ink, true)
            }
            Shape::Ring { centre, radius, width } => backend.draw_circle(
                at(centre),
                length(*radius),
                &ink.stroke_width(length(*width)),
                false,
            ),
            Shape::Path { points, width } if medium == Medium::Vector => {
                backend.draw_path(points.iter().map(at), &ink.stroke_width(length(*width)))
            }
            // plotters' thick paths grow spikes at sharp turns and holes where they cross, so draw
            // each segment alone and round the joints.
            Shape::Path { points, width } => points.windows(2).try_for_each(|pair| {
                backend.fill_polygon(outline(pair[0], pair[1], *width).iter().map(at), &ink)?;
                match *opacity == 1.0 && points.len() > 2 {
                    true => backend.draw_circle(at(&pair[1]), length(width / 2.0), &ink, true),
                    false => Ok(()),
                }
            }),
            Shape::Text { top, text, pen } => {
                let lettering = Lettering { font: scene.font, pen: *pen, scale, color: *color };
                backend.draw_text(text, &lettering, at(top))
            }
        }
        .map_err(failure)?;
    }
    backend.present().map_err(failure)
}

/// The corners of a segment of some `width`.
fn outline(from: Point, to: Point, width: f64) -> [Point; 4] {
    let (sine, cosine) = (to.1 - from.1).atan2(to.0 - from.0).sin_cos();
    let beside = |(x, y): Point, side: f64| (x - side * sine, y + side * cosine);
    let half = width / 2.0;
    [beside(from, half), beside(to, half), beside(to, -half), beside(from, -half)]
}
