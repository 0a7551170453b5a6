//! Text for plotters' back ends.
//!
//! Its own fonts live in a process-wide table, and its bitmap text drops each letter's side bearing.

use std::convert::Infallible;

use ab_glyph::Font as _;
use plotters_backend::text_anchor::{HPos, Pos, VPos};
use plotters_backend::{BackendColor, BackendCoord, BackendTextStyle, FontFamily, FontTransform};

use crate::layout::{Align, Pen};
use crate::{Color, Font};

/// The SVG back end divides sizes by this.
const SIZE_PER_EM: f64 = 1.24;
/// How many ems below the top of the text the SVG back end puts the baseline.
const BASELINE: f32 = 0.76;

pub(super) struct Lettering<'a> {
    pub(super) font: &'a Font,
    pub(super) pen: Pen,
    pub(super) scale: f64,
    pub(super) color: Color,
}

impl Lettering<'_> {
    fn em(&self) -> f64 {
        self.pen.size * self.scale
    }
}

impl BackendTextStyle for Lettering<'_> {
    type FontError = Infallible;

    fn color(&self) -> BackendColor {
        BackendColor { alpha: 1.0, rgb: (self.color.0, self.color.1, self.color.2) }
    }

    fn size(&self) -> f64 {
        self.em() * SIZE_PER_EM
    }

    fn transform(&self) -> FontTransform {
        if self.pen.turned { FontTransform::Rotate270 } else { FontTransform::None }
    }

    fn anchor(&self) -> Pos {
        let along = match self.pen.align {
            Align::Start => HPos::Left,
            Align::Middle => HPos::Center,
            Align::End => HPos::Right,
        };
        Pos::new(along, VPos::Top)
    }

    fn family(&self) -> FontFamily<'_> {
        FontFamily::Name(self.font.families())
    }

    fn layout_box(&self, text: &str) -> Result<(BackendCoord, BackendCoord), Infallible> {
        Ok(((0, 0), (self.font.width(text, self.em()) as i32, self.em() as i32)))
    }

    fn draw<E, Put: FnMut(i32, i32, BackendColor) -> Result<(), E>>(
        &self,
        text: &str,
        corner: BackendCoord,
        mut put: Put,
    ) -> Result<Result<(), E>, Infallible> {
        let (em, mut outcome) = (self.em() as f32, Ok(()));
        for letter in self.font.letters(text) {
            // ab_glyph's scale is the height from descender to ascender, not the em.
            let scale =
                em * letter.face.height_unscaled() / letter.face.units_per_em().unwrap_or(1e3);
            let glyph =
                letter.id.with_scale_and_position(scale, (letter.start * em, BASELINE * em));
            let Some(outline) = letter.face.outline_glyph(glyph) else { continue };
            let least = outline.px_bounds().min;
            let (left, top) = (corner.0 + least.x as i32, corner.1 + least.y as i32);
            outline.draw(|x, y, coverage| {
                if coverage > 0.0 && outcome.is_ok() {
                    let color = BackendColor { alpha: coverage.min(1.0).into(), ..self.color() };
                    outcome = put(left + x as i32, top + y as i32, color);
                }
            });
        }
        Ok(outcome)
    }
}
