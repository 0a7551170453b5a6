//! One panel with everything around it.

use fitcheck_core::{Error, ErrorKind, Result};

use super::axis::{self, Ruler};
use super::caption::Caption;
use super::clip::Rect;
use super::draw::{Panel, Series};
use super::legend::{ColorBar, Legend};
use super::look::Look;
use super::scale::{Extent, Scale};
use super::scene::Scene;
use crate::figure::Geometry;
use crate::{Color, Figure, Font};

/// The most marks of a layer that cannot be thinned, such as bars or cells.
const MOST_MARKS: usize = 250_000;
const LEGEND_GAP: f64 = 4.0;

/// A figure without panels, measured and ready to draw.
pub(super) struct Chart<'a> {
    /// The area inside the axes. A grid of panels shrinks it, to line them up.
    pub(super) area: Rect,
    bounds: Rect,
    scales: [Scale; 2],
    rulers: [Ruler; 2],
    caption: Caption,
    legend: Legend,
    color_bar: Option<ColorBar>,
    series: Vec<Series<'a>>,
    heat_map: bool,
}

impl<'a> Chart<'a> {
    /// Fits `figure` into `bounds` with about `detail` points at most.
    pub(super) fn new(
        figure: &'a Figure,
        font: &Font,
        bounds: Rect,
        title_size: f64,
        detail: usize,
    ) -> Result<Self> {
        let Survey { extents, left_out } = Survey::of(figure)?;
        let looks = Look::of_each(&figure.layers);
        let series = series(figure, &looks, detail);
        let heat_map = series.iter().any(|one| one.marks.geometry == Geometry::Cells);
        let scale =
            |axis: usize| axis::scale(&figure.axes[axis], extents[axis], axis == 1, heat_map);
        let scales = [scale(0)?, scale(1)?];

        let mut notes = figure.notes.clone();
        if left_out > 0 {
            let log = figure.axes.iter().any(|axis| axis.log);
            let why = if log {
                "missing, infinite, or not positive on a log axis"
            } else {
                "missing or infinite"
            };
            let noun = if left_out == 1 { "point" } else { "points" };
            notes.push(format!("{left_out} {noun} left out: {why}"));
        }
        let binned = series.iter().filter(|one| one.is_binned()).map(|one| one.marks.len());
        if let binned @ 1.. = binned.sum::<usize>() {
            notes.push(format!("{binned} points, merged where they overlap"));
        }
        let caption = Caption::new(figure, &notes, font, &bounds, title_size);
        let mut area = caption.inside(&bounds);
        let legend = Legend::new(&figure.layers, &looks, font, area.width(), area.height() / 6.0);
        area.top += legend.height + LEGEND_GAP;

        // Each axis is as long as the other's labels allow, so guess, then measure again.
        let ruler = |axis: usize, length: f64, depth: f64| {
            let Extent { low, high, whole } = extents[axis];
            let whole = whole && low < high && figure.axes[axis].limits.is_none();
            Ruler::new((&figure.axes[axis], &scales[axis], whole), axis == 1, font, length, depth)
        };
        let (outer, mut below) = (area, 40.0);
        let mut measure = || {
            let height = (outer.height() - below).max(1.0);
            let color_bar = ColorBar::new(figure, font, height);
            let side = ruler(1, height, 0.38 * outer.width());
            area.left = outer.left + side.depth();
            area.right = outer.right - color_bar.as_ref().map_or(2.0, ColorBar::width);
            let foot = ruler(0, area.width().max(1.0), 0.3 * outer.height());
            below = foot.depth();
            area.bottom = outer.bottom - below;
            ([foot, side], color_bar)
        };
        measure();
        let (rulers, color_bar) = measure();
        Ok(Self { area, bounds, scales, rulers, caption, legend, color_bar, series, heat_map })
    }

    pub(super) fn draw(&self, scene: &mut Scene) -> Result<()> {
        let [left, top, right, bottom] =
            [self.area.left, self.area.top, self.area.right, self.area.bottom].map(f64::round);
        let area = Rect { left, top, right, bottom };
        if area.width() < 20.0 || area.height() < 20.0 {
            let problem = "the titles and labels leave no room for the data";
            return Err(Error::new(
                ErrorKind::InvalidValue,
                problem,
                "give the figure a larger size",
            ));
        }
        let scales = [self.scales[0].onto(left, right), self.scales[1].onto(bottom, top)];
        self.caption.draw(scene, &self.bounds);
        self.legend.draw(scene, (self.bounds.left, top - LEGEND_GAP - self.legend.height));
        for (ruler, scale) in self.rulers.iter().zip(&scales) {
            ruler.draw(scene, scale, &area, &self.bounds, !self.heat_map);
        }
        if !self.heat_map {
            let corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
            corners.windows(2).for_each(|side| scene.rule(side[0], side[1], Color::FRAME));
        }
        if let Some(color_bar) = &self.color_bar {
            color_bar.draw(scene, &area);
        }
        let panel = Panel { area, scales, color_bar: self.color_bar.as_ref() };
        self.series.iter().for_each(|series| panel.draw(scene, series));
        Ok(())
    }
}

/// Every layer's marks, back to front. Large layers share what small ones leave of `detail`.
fn series<'a>(figure: &'a Figure, looks: &[Look], detail: usize) -> Vec<Series<'a>> {
    let mut series = Vec::new();
    for (layer, &look) in figure.layers.iter().zip(looks) {
        let one = |marks| Series { layer, marks, look, most: 0, shares_panel: false };
        series.extend(layer.marks.iter().map(one));
    }
    for (kinds, mut left) in
        [(&[Geometry::Points][..], detail), (&[Geometry::Line, Geometry::Band], 3 * detail)]
    {
        let mut sharing: Vec<_> =
            series.iter_mut().filter(|one| kinds.contains(&one.marks.geometry)).collect();
        sharing.sort_by_key(|one| one.marks.len());
        let count = sharing.len();
        let crowds = sharing.iter().filter(|one| one.marks.len() > detail / count).count();
        for (done, one) in sharing.into_iter().enumerate() {
            one.most = (left / (count - done)).clamp(100, detail.max(100));
            one.shares_panel = crowds > 1;
            left = left.saturating_sub(one.most.min(one.marks.len()));
        }
    }
    // A line that a crowd of points would bury goes over them, as a smoother must.
    let crowded =
        series.iter().any(|one| one.marks.geometry == Geometry::Points && one.look.rows > 100);
    series.sort_by_key(|one| match one.layer.main().geometry {
        Geometry::Points if crowded => (Geometry::Band, 1),
        geometry => (geometry, 0),
    });
    series
}

/// What one pass over a figure's data finds.
struct Survey {
    extents: [Extent; 2],
    left_out: usize,
}

impl Survey {
    fn of(figure: &Figure) -> Result<Self> {
        figure.fault.clone().map_or(Ok(()), Err)?;
        let log = figure.axes.each_ref().map(|axis| axis.log && axis.categories.is_empty());
        let (mut x, mut y, mut left_out, mut drawn) = (Extent::EMPTY, Extent::EMPTY, 0, 0);
        for (index, layer) in figure.layers.iter().enumerate() {
            let fault = layer.fault.clone().or_else(|| too_many(layer));
            if let Some(fault) = fault {
                return Err(fault.within(format!("layer {}", index + 1)));
            }
            if layer.style.backdrop {
                continue;
            }
            let mut most_missing = 0;
            for marks in &layer.marks {
                let mut missing = 0;
                for row in 0..marks.len() {
                    if !marks.is_drawable(row, log) {
                        missing += 1;
                    } else if marks.geometry != Geometry::Straights {
                        x.include(marks.x[row], log[0]);
                        y.include(marks.y[row], log[1]);
                        marks.x_end.get(row).into_iter().for_each(|&end| x.include(end, log[0]));
                        marks.y_end.get(row).into_iter().for_each(|&end| y.include(end, log[1]));
                    }
                }
                drawn += marks.len() - missing;
                most_missing = missing.max(most_missing);
            }
            left_out += most_missing + layer.style.left_out;
        }
        if drawn == 0 {
            let remedy = "add a layer with finite values, positive on a log axis";
            return Err(Error::new(
                ErrorKind::TooFewValues,
                "the figure has nothing to draw",
                remedy,
            ));
        }
        Ok(Self { extents: [x, y], left_out })
    }
}

fn too_many(layer: &crate::Layer) -> Option<Error> {
    let thinned = |kind| matches!(kind, Geometry::Points | Geometry::Line | Geometry::Band);
    let marks = layer.marks.iter().find(|one| !thinned(one.geometry) && one.len() > MOST_MARKS)?;
    let problem = format!("there are {} marks of a kind that cannot be thinned", marks.len());
    Some(Error::new(ErrorKind::LimitExceeded, problem, format!("draw at most {MOST_MARKS}")))
}
