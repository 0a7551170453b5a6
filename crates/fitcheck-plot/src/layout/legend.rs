//! The legend above a panel and the colour bar beside it, where they cannot cover data.

use super::clip::{Point, Rect};
use super::look::Look;
use super::scale::{Extent, Scale};
use super::scene::{self, Align, LABEL, LEADING, Pen, SMALL, Scene, Shape};
use super::ticks::Ticks;
use crate::figure::{Geometry, Ramp};
use crate::{Color, Figure, Font, Layer};

const KEY_WIDTH: f64 = 20.0;
const KEY_GAP: f64 = 5.0;
const ENTRY_GAP: f64 = 14.0;

struct Entry {
    lines: Vec<String>,
    keys: Vec<(Geometry, Look)>,
    /// From the legend's top left corner.
    offset: Point,
}

/// The named layers, in rows.
pub(super) struct Legend {
    entries: Vec<Entry>,
    pub(super) height: f64,
}

impl Legend {
    /// Flows the entries into `width`. Those beyond the height `most` are only counted.
    pub(super) fn new(
        layers: &[Layer],
        looks: &[Look],
        font: &Font,
        width: f64,
        most: f64,
    ) -> Self {
        let mut named: Vec<(&str, Vec<_>)> = Vec::new();
        for (layer, look) in layers.iter().zip(looks) {
            let Some(name) = &layer.style.name else { continue };
            let keys = layer.marks.iter().map(|marks| (marks.geometry, look.alone()));
            match named.iter_mut().find(|(known, _)| known == name) {
                Some((_, known)) => known.extend(keys),
                None => named.push((name, keys.collect())),
            }
        }
        let (total, mut entries) = (named.len(), Vec::new());
        let (mut offset, mut height) = ((0.0, 0.0), 0.0_f64);
        for (name, mut keys) in named {
            let mut lines = font.wrap(name, SMALL, width - KEY_WIDTH - KEY_GAP, 2);
            let length = KEY_WIDTH + KEY_GAP + scene::width(font, &lines, SMALL);
            if offset.0 > 0.0 && offset.0 + length > width {
                offset = (0.0, height);
            }
            let full = offset.1 > most && entries.len() + 1 < total;
            if full {
                (lines, keys) = (vec![format!("and {} more", total - entries.len())], Vec::new());
            }
            height = height.max(offset.1 + scene::height(&lines, SMALL).max(SMALL * LEADING) + 3.0);
            keys.sort_by_key(|key| key.0);
            entries.push(Entry { lines, keys, offset });
            offset.0 += length + ENTRY_GAP;
            if full {
                break;
            }
        }
        Self { entries, height }
    }

    pub(super) fn draw(&self, scene: &mut Scene, corner: Point) {
        for Entry { lines, keys, offset } in &self.entries {
            let (left, top) = (corner.0 + offset.0, corner.1 + offset.1);
            let centre = (left + KEY_WIDTH / 2.0, top + SMALL * LEADING / 2.0);
            for &(geometry, look) in keys {
                let paint = look.paint(geometry, look.color);
                match geometry {
                    Geometry::Cells | Geometry::Boxes | Geometry::Band => {
                        scene.add(Shape::Rect(Rect::around(centre, KEY_WIDTH, 12.0)), paint);
                    }
                    Geometry::Straights | Geometry::Segments | Geometry::Line => {
                        let path = vec![(left + 1.0, centre.1), (left + KEY_WIDTH - 1.0, centre.1)];
                        look.stroke(scene, path, geometry, paint);
                    }
                    Geometry::Points => scene.add(look.marker(centre, 3.5), paint),
                    Geometry::Rings => scene.add(look.ring(centre), paint),
                    Geometry::Labels => {}
                }
            }
            let at = (left + KEY_WIDTH + KEY_GAP, top + scene::height(lines, SMALL) / 2.0);
            scene.write(lines, at, Pen::new(SMALL, Align::Start), Color::BLACK);
        }
    }
}

/// The scale that colours marks by a value. A panel's layers share one.
pub(super) struct ColorBar {
    scale: Scale,
    ramp: Ramp,
    ticks: Ticks,
    title: Vec<String>,
    label_width: f64,
}

impl ColorBar {
    const GAP: f64 = 12.0;
    const THICKNESS: f64 = 12.0;

    pub(super) fn new(figure: &Figure, font: &Font, height: f64) -> Option<Self> {
        let layers = &figure.layers;
        let first = layers.iter().find(|layer| !layer.style.shades.is_empty())?;
        let extent = Extent::of(layers.iter().flat_map(|layer| &layer.style.shades));
        let scale =
            (!extent.is_empty()).then(|| Scale::new(extent.low, extent.high, false, 0.0))?;
        let ticks = Ticks::new(&scale, (height / 70.0).clamp(3.0, 5.0), extent.whole);
        let label = figure.color_label.as_ref().unwrap_or(&first.style.shade_title);
        let title = font.wrap(&ticks.title(label), LABEL, height, 2);
        let widths = ticks.marks.iter().map(|(_, label)| font.width(label, SMALL));
        let label_width = widths.fold(0.0, f64::max);
        let cells = first.main().geometry == Geometry::Cells;
        let ramp = if cells { Ramp::BLUES } else { Ramp::VIRIDIS };
        Some(Self { scale, ramp, ticks, title, label_width })
    }

    pub(super) fn color(&self, value: f64) -> Color {
        if value.is_nan() { Color::FRAME } else { self.ramp.at(self.scale.pixel(value)) }
    }

    pub(super) fn width(&self) -> f64 {
        Self::GAP + Self::THICKNESS + 10.0 + self.label_width + scene::height(&self.title, LABEL)
    }

    pub(super) fn draw(&self, scene: &mut Scene, panel: &Rect) {
        const SLICES: u32 = 48;
        let left = panel.right + Self::GAP;
        let centre = (left + Self::THICKNESS / 2.0, panel.centre().1);
        let bar = Rect::around(centre, Self::THICKNESS, (panel.height() - SMALL).min(200.0));
        for slice in 0..SLICES {
            // Each slice covers the rest of the bar, so that no seam shows.
            let bottom = bar.bottom - bar.height() * f64::from(slice) / f64::from(SLICES);
            let color = self.ramp.at((f64::from(slice) + 0.5) / f64::from(SLICES));
            scene.add(Shape::Rect(Rect { bottom, ..bar }), color);
        }
        let scale = self.scale.onto(bar.bottom, bar.top);
        let mut previous = f64::INFINITY;
        for (value, label) in &self.ticks.marks {
            let y = scale.pixel(*value);
            if previous - y >= SMALL {
                previous = y;
                scene.rule((bar.right, y), (bar.right + 2.0, y), Color::GRAY);
                let pen = Pen::new(SMALL, Align::Start);
                scene.write(std::slice::from_ref(label), (bar.right + 5.0, y), pen, Color::GRAY);
            }
        }
        let x = panel.right + self.width() - scene::height(&self.title, LABEL) / 2.0;
        scene.write(
            &self.title,
            (x, centre.1),
            Pen::new(LABEL, Align::Middle).turned(),
            Color::BLACK,
        );
    }
}
