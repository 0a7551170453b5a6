//! One axis of a panel: its range, its labels and the room that they take.

use fitcheck_core::{Result, require};

use super::clip::Rect;
use super::scale::{Extent, Scale};
use super::scene::{self, Align, LABEL, LEADING, Pen, SMALL, Scene};
use super::ticks::Ticks;
use crate::figure::Axis;
use crate::{Color, Font};

const GAP: f64 = 6.0;
const LINE: f64 = SMALL * LEADING;

/// The scale that shows `extent`, or the caller's limits. Heat maps fill the panel, so are `flush`.
pub(super) fn scale(axis: &Axis, extent: Extent, upright: bool, flush: bool) -> Result<Scale> {
    const MARGIN: f64 = 0.04;
    if !axis.categories.is_empty() {
        let reach = if flush { 0.5 } else { 0.6 };
        let (first, last) = (-reach, (axis.categories.len() - 1) as f64 + reach);
        // Names read from the top down.
        let (first, last) = if upright { (last, first) } else { (first, last) };
        return Ok(Scale::new(first, last, false, 0.0));
    }
    let shown = if extent.is_empty() { (1.0, 1.0) } else { (extent.low, extent.high) };
    let (first, last) = axis.limits.unwrap_or(shown);
    let name = if upright { "a limit of the y axis" } else { "a limit of the x axis" };
    for limit in [first, last] {
        require::setting(name, limit, limit.is_finite(), "a finite number")?;
        require::setting(name, limit, !axis.log || limit > 0.0, "a positive number on a log axis")?;
    }
    Ok(Scale::new(first, last, axis.log, MARGIN))
}

/// The text along an axis.
pub(super) struct Ruler {
    upright: bool,
    /// Whether the labels under the panel are turned on end.
    turned: bool,
    labels: Vec<(f64, Vec<String>)>,
    title: Vec<String>,
    /// The room that the labels take, away from the panel.
    label_depth: f64,
}

impl Ruler {
    /// Labels for an axis `length` long, with names kept within `depth` of it.
    pub(super) fn new(
        (axis, scale, whole): (&Axis, &Scale, bool),
        upright: bool,
        font: &Font,
        length: f64,
        depth: f64,
    ) -> Self {
        let (labels, title, turned) = match axis.categories.is_empty() {
            true => {
                let ticks = numbers(scale, whole, upright, font, length);
                let title = ticks.title(&axis.label);
                let labels = ticks.marks.into_iter().map(|(value, label)| (value, vec![label]));
                (labels.collect(), title, false)
            }
            false => {
                let (labels, turned) = names(&axis.categories, upright, font, length, depth);
                (labels, axis.label.clone(), turned)
            }
        };
        let depth_of = |(_, lines): &(f64, Vec<String>)| match upright || turned {
            true => scene::width(font, lines, SMALL),
            false => scene::height(lines, SMALL),
        };
        let label_depth = labels.iter().map(depth_of).fold(0.0, f64::max);
        Self { upright, turned, labels, title: font.wrap(&title, LABEL, length, 3), label_depth }
    }

    /// The room that the labels and the title take, away from the panel.
    pub(super) fn depth(&self) -> f64 {
        let gaps = if self.title.is_empty() { GAP } else { 2.0 * GAP };
        gaps + self.label_depth + scene::height(&self.title, LABEL)
    }

    /// Draws the text within `bounds`, and grid lines if `gridded`.
    pub(super) fn draw(
        &self,
        scene: &mut Scene,
        scale: &Scale,
        panel: &Rect,
        bounds: &Rect,
        gridded: bool,
    ) {
        for (value, lines) in &self.labels {
            let at = scale.pixel(*value);
            let (from, to, anchor, pen) = if self.upright {
                let anchor = (panel.left - GAP, at);
                ((panel.left, at), (panel.right, at), anchor, Pen::new(SMALL, Align::End))
            } else if self.turned {
                let anchor = (at, panel.bottom + GAP);
                ((at, panel.top), (at, panel.bottom), anchor, Pen::new(SMALL, Align::End).turned())
            } else {
                let overhang = at + scene::width(scene.font, lines, SMALL) / 2.0 - bounds.right;
                let y = panel.bottom + GAP - 1.0 + scene::height(lines, SMALL) / 2.0;
                let anchor = (at - (overhang - GAP).max(0.0), y);
                ((at, panel.top), (at, panel.bottom), anchor, Pen::new(SMALL, Align::Middle))
            };
            if gridded {
                scene.rule(from, to, Color::GRID);
            }
            scene.write(lines, anchor, pen, Color::GRAY);
        }
        let away = self.depth() - scene::height(&self.title, LABEL) / 2.0;
        let (pen, (x, y)) = (Pen::new(LABEL, Align::Middle), panel.centre());
        match self.upright {
            true => scene.write(&self.title, (panel.left - away, y), pen.turned(), Color::BLACK),
            false => scene.write(&self.title, (x, panel.bottom + away), pen, Color::BLACK),
        }
    }
}

/// As many ticks as look well and stay clear of each other.
fn numbers(scale: &Scale, whole: bool, upright: bool, font: &Font, length: f64) -> Ticks {
    let placed = scale.onto(0.0, length);
    let room = |label: &str| if upright { LINE } else { font.width(label, SMALL) + 12.0 };
    let clear = |a: &(f64, String), b: &(f64, String)| {
        (placed.pixel(a.0) - placed.pixel(b.0)).abs() >= room(&a.1).midpoint(room(&b.1))
    };
    let count = (length / if upright { 55.0 } else { 80.0 }).max(4.0);
    let mut ticks = Ticks::new(scale, count, whole);
    if !ticks.marks.is_sorted_by(clear) {
        ticks = Ticks::new(scale, count / 1.6, whole);
        ticks.marks.dedup_by(|a, b| !clear(a, b));
    }
    ticks
}

/// The categories that there is room for, and whether they must be turned on end.
fn names(
    categories: &[String],
    upright: bool,
    font: &Font,
    length: f64,
    depth: f64,
) -> (Vec<(f64, Vec<String>)>, bool) {
    let pitch = length / categories.len() as f64;
    let fits = |word: &str| font.width(word, SMALL) <= pitch - GAP;
    let level =
        |name: &String| name.split(' ').all(fits) && font.width(name, SMALL) <= 2.0 * (pitch - GAP);
    let turned = !upright && !categories.iter().all(level);
    let (stride, width, lines) = match upright || turned {
        true => ((SMALL / pitch).ceil().max(1.0) as usize, depth, (pitch / LINE).clamp(1.0, 3.0)),
        false => (1, pitch - GAP, 3.0),
    };
    let label = |(index, name): (usize, &String)| {
        (index as f64, font.wrap(name, SMALL, width, lines as usize))
    };
    (categories.iter().enumerate().step_by(stride).map(label).collect(), turned)
}
