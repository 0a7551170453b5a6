//! Where everything goes: a figure becomes a scene of shapes in pixels.

mod axis;
mod caption;
mod chart;
mod clip;
mod draw;
mod histogram;
mod legend;
mod look;
mod scale;
mod scene;
mod thin;
mod ticks;

use fitcheck_core::{Error, ErrorKind, Result, require};

use self::{caption::Caption, chart::Chart, clip::Rect};
pub(crate) use self::{
    clip::Point,
    histogram::count_in_bins,
    scale::Extent,
    scene::{Align, Paint, Pen, Scene, Shape},
};
use crate::{Color, Figure};

const PADDING: f64 = 12.0;
const PANEL_GAP: f64 = 20.0;
const MOST_PIXELS: u64 = 16_000_000;
/// The most points drawn one by one in a panel, and in a whole figure. They keep SVG under 1 MB.
const PANEL_DETAIL: usize = 5000;
const FIGURE_DETAIL: usize = 9000;

pub(crate) fn lay_out(figure: &Figure) -> Result<Scene<'_>> {
    let (width, height) = figure.size.unwrap_or_else(|| natural_size(figure));
    let size = format!("{width} by {height}");
    require::setting("the size", &size, width.min(height) >= 100, "at least 100 pixels each way")?;
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        let remedy = format!("give a size of at most {MOST_PIXELS} pixels in all");
        return Err(Error::new(ErrorKind::LimitExceeded, format!("the size is {size}"), remedy));
    }
    let mut scene = Scene { size: (width, height), font: &figure.font, shapes: Vec::new() };
    let page = Rect::between((0.0, 0.0), (width.into(), height.into()));
    scene.add(Shape::Rect(page), Color::WHITE);
    let bounds =
        Rect::around(page.centre(), page.width() - 2.0 * PADDING, page.height() - 2.0 * PADDING);
    match figure.panels.is_empty() {
        true => Chart::new(figure, &figure.font, bounds, scene::TITLE, PANEL_DETAIL)?
            .draw(&mut scene)?,
        false => grid(&mut scene, figure, bounds, FIGURE_DETAIL)?,
    }
    Ok(scene)
}

/// Draws the panels of `figure`, with their axes in line.
fn grid(scene: &mut Scene, figure: &Figure, bounds: Rect, detail: usize) -> Result<()> {
    let columns = figure.columns;
    require::setting("the number of columns", columns, columns > 0, "at least 1")?;
    let caption = Caption::new(figure, &figure.notes, scene.font, &bounds, scene::TITLE + 1.0);
    caption.draw(scene, &bounds);
    let inside = caption.inside(&bounds);
    let rows = figure.panels.len().div_ceil(columns);
    let pitch = |length: f64, count: usize| (length + PANEL_GAP) / count as f64;
    let (across, down) = (pitch(inside.width(), columns), pitch(inside.height(), rows));
    let detail = (detail / figure.panels.len()).clamp(1000, PANEL_DETAIL);
    let within = |index: usize| move |error: Error| error.within(format!("panel {}", index + 1));

    let mut charts = Vec::new();
    for (index, panel) in figure.panels.iter().enumerate() {
        let left = inside.left + across * (index % columns) as f64;
        let top = inside.top + down * (index / columns) as f64;
        let cell =
            Rect { left, top, right: left + across - PANEL_GAP, bottom: top + down - PANEL_GAP };
        if panel.panels.is_empty() {
            let chart = Chart::new(panel, scene.font, cell, scene::TITLE - 1.0, detail);
            charts.push((index, chart.map_err(within(index))?));
        } else {
            grid(scene, panel, cell, detail).map_err(within(index))?;
        }
    }
    let areas: Vec<_> = charts.iter().map(|(index, chart)| (*index, chart.area)).collect();
    for (index, chart) in &mut charts {
        let own = chart.area;
        // A panel with long names keeps its wide margin to itself.
        let near = |a: f64, b: f64| (a - b).abs() < 40.0;
        for (other, area) in &areas {
            if other % columns == *index % columns && near(area.left, own.left) {
                chart.area.left = chart.area.left.max(area.left);
            }
            if other / columns == *index / columns && near(area.top, own.top) {
                chart.area.top = chart.area.top.max(area.top);
            }
            if other / columns == *index / columns && near(area.bottom, own.bottom) {
                chart.area.bottom = chart.area.bottom.min(area.bottom);
            }
        }
        chart.draw(scene).map_err(within(*index))?;
    }
    Ok(())
}

/// A size that leaves each panel, and each named row, enough room.
fn natural_size(figure: &Figure) -> (u32, u32) {
    let count = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
    if figure.panels.is_empty() {
        let [columns, rows] = figure.axes.each_ref().map(|axis| count(axis.categories.len()));
        let notes = 14 * count(figure.notes.len()).min(20);
        return match (columns, rows) {
            (_, 0) => (640, 440 + notes),
            (0, 1..=8) => (640, 170 + 36 * rows + notes),
            (0, _) => (640, 314 + 18 * rows.min(200) + notes),
            _ => {
                ((360 + 30 * columns.min(30)).max(480), (320 + 24 * rows.min(40)).max(420) + notes)
            }
        };
    }
    let (mut width, mut height) = (0, 0);
    for panel in &figure.panels {
        let (across, down) = natural_size(panel);
        let shrunk = if panel.panels.is_empty() {
            (460, down.min(360).max(down - 80))
        } else {
            (across, down)
        };
        (width, height) = (width.max(shrunk.0), height.max(shrunk.1));
    }
    let columns = figure.columns.max(1);
    let heading = if figure.title.is_empty() { 0 } else { 30 };
    let rows = count(figure.panels.len().div_ceil(columns));
    (
        width.saturating_mul(count(columns)).max(640),
        height.saturating_mul(rows).saturating_add(heading),
    )
}
