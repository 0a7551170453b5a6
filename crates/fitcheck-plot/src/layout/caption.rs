//! The title and subtitle above a figure, and the notes below it.

use super::clip::Rect;
use super::scene::{Align, LABEL, Pen, Scene, height};
use crate::{Color, Figure, Font};

const NOTE: f64 = 10.0;
const GAP: f64 = 5.0;

pub(super) struct Caption {
    title_size: f64,
    title: Vec<String>,
    subtitle: Vec<String>,
    notes: Vec<String>,
}

impl Caption {
    pub(super) fn new(
        figure: &Figure,
        notes: &[String],
        font: &Font,
        bounds: &Rect,
        title_size: f64,
    ) -> Self {
        let wrap = |text: &str, size| font.wrap(text, size, bounds.width(), 3);
        Self {
            title_size,
            title: wrap(&figure.title, title_size),
            subtitle: wrap(&figure.subtitle, LABEL),
            notes: notes.iter().flat_map(|note| wrap(note, NOTE)).collect(),
        }
    }

    /// What the text leaves of `bounds`.
    pub(super) fn inside(&self, bounds: &Rect) -> Rect {
        let spaced = |height: f64| if height > 0.0 { height + GAP } else { 0.0 };
        let above = height(&self.title, self.title_size) + height(&self.subtitle, LABEL);
        let below = height(&self.notes, NOTE);
        Rect { top: bounds.top + spaced(above), bottom: bounds.bottom - spaced(below), ..*bounds }
    }

    pub(super) fn draw(&self, scene: &mut Scene, bounds: &Rect) {
        let mut write = |lines: &[String], top: f64, size: f64, color: Color| {
            let at = (bounds.left, top + height(lines, size) / 2.0);
            scene.write(lines, at, Pen::new(size, Align::Start), color);
        };
        write(&self.title, bounds.top, self.title_size, Color::BLACK);
        write(
            &self.subtitle,
            bounds.top + height(&self.title, self.title_size),
            LABEL,
            Color::GRAY,
        );
        write(&self.notes, bounds.bottom - height(&self.notes, NOTE), NOTE, Color::GRAY);
    }
}
