//! Layers as shapes inside a panel.

use super::clip::{Point, Rect};
use super::legend::ColorBar;
use super::look::Look;
use super::scale::Scale;
use super::scene::{self, Align, LABEL, Paint, Pen, SMALL, Scene, Shape};
use super::thin::{bin_points, thin_line};
use crate::figure::{Geometry, Marks};
use crate::{Color, Layer};

/// The area inside the axes.
pub(super) struct Panel<'a> {
    pub(super) area: Rect,
    pub(super) scales: [Scale; 2],
    pub(super) color_bar: Option<&'a ColorBar>,
}

/// One geometry of a layer, and how much detail it may have.
pub(super) struct Series<'a> {
    pub(super) layer: &'a Layer,
    pub(super) marks: &'a Marks,
    pub(super) look: Look,
    /// The most points, or vertices, to draw.
    pub(super) most: usize,
    /// Whether other points must show through these when they are binned.
    pub(super) shares_panel: bool,
}

impl Series<'_> {
    pub(super) fn is_binned(&self) -> bool {
        self.marks.geometry == Geometry::Points && self.marks.len() > self.most
    }
}

impl Panel<'_> {
    pub(super) fn draw(&self, scene: &mut Scene, series: &Series) {
        let Series { marks, look, .. } = series;
        match marks.geometry {
            Geometry::Cells | Geometry::Boxes => self.boxes(scene, series),
            Geometry::Band => self.band(scene, series),
            Geometry::Straights => self.straights(scene, series),
            Geometry::Line => self.line(scene, series),
            Geometry::Labels => self.labels(scene, series),
            Geometry::Points if series.is_binned() => self.binned(scene, series),
            Geometry::Segments => {
                for row in self.rows(marks) {
                    let path = [self.start(marks, row), self.pixel(marks.end(row))];
                    self.stroke(scene, series, &path, self.paint(series, row));
                }
            }
            Geometry::Points | Geometry::Rings => {
                for (row, centre) in self.visible(marks) {
                    let shape = match marks.geometry {
                        Geometry::Rings => look.ring(centre),
                        _ => look.marker(centre, look.radius()),
                    };
                    scene.add(shape, self.paint(series, row));
                }
            }
        }
    }

    #[inline]
    fn pixel(&self, (x, y): (f64, f64)) -> Point {
        (self.scales[0].pixel(x), self.scales[1].pixel(y))
    }

    #[inline]
    fn start(&self, marks: &Marks, row: usize) -> Point {
        self.pixel((marks.x[row], marks.y[row]))
    }

    #[inline]
    fn is_drawable(&self, marks: &Marks, row: usize) -> bool {
        marks.is_drawable(row, [self.scales[0].log, self.scales[1].log])
    }

    fn rows(&self, marks: &Marks) -> impl Iterator<Item = usize> {
        (0..marks.len()).filter(|&row| self.is_drawable(marks, row))
    }

    fn visible(&self, marks: &Marks) -> impl Iterator<Item = (usize, Point)> {
        let placed = self.rows(marks).map(|row| (row, self.start(marks, row)));
        placed.filter(|(_, point)| self.area.contains(*point))
    }

    fn paint(&self, series: &Series, row: usize) -> Paint {
        let shade = self.color_bar.zip(series.layer.style.shades.get(row));
        let color = shade.map_or(series.look.color, |(bar, &value)| bar.color(value));
        series.look.paint(series.marks.geometry, color)
    }

    fn stroke(&self, scene: &mut Scene, series: &Series, path: &[Point], paint: Paint) {
        for piece in self.area.clip_path(path) {
            series.look.stroke(scene, piece, series.marks.geometry, paint);
        }
    }

    fn boxes(&self, scene: &mut Scene, series: &Series) {
        let marks = series.marks;
        for row in self.rows(marks) {
            let whole = Rect::between(self.start(marks, row), self.pixel(marks.end(row)));
            let Some(shown) = self.area.overlap(&whole) else { continue };
            let (centre, width, height) = (shown.centre(), shown.width(), shown.height());
            let paint = self.paint(series, row);
            let Some(text) = marks.texts.get(row) else {
                // However many bars there are, each should show.
                let least = if width.min(height) > 0.0 { 0.75 } else { continue };
                scene.add(
                    Shape::Rect(Rect::around(centre, width.max(least), height.max(least))),
                    paint,
                );
                continue;
            };
            let gap = if width.min(height) > 12.0 { 1.0 } else { 0.0 };
            scene.add(Shape::Rect(Rect::around(centre, width - gap, height - gap)), paint);
            let size = (height / 3.0).clamp(SMALL, LABEL + 2.0);
            if scene.font.width(text, size) < width - 2.0 && size < height - 2.0 {
                let pen = Pen::new(size, Align::Middle);
                scene.write(std::slice::from_ref(text), centre, pen, paint.color.contrast());
            }
        }
    }

    /// The pieces of the line through `points`, thinned, and in steps if the layer asks.
    fn trace(series: &Series, points: impl Iterator<Item = Option<Point>>) -> Vec<Vec<Point>> {
        let in_steps = |piece: Vec<Point>| {
            let corners = piece.windows(2).flat_map(|pair| [(pair[1].0, pair[0].1), pair[1]]);
            std::iter::once(piece[0]).chain(corners).collect()
        };
        let pieces = thin_line(points, series.most);
        if series.layer.style.stepped { pieces.into_iter().map(in_steps).collect() } else { pieces }
    }

    fn line(&self, scene: &mut Scene, series: &Series) {
        let marks = series.marks;
        let paint = series.look.paint(Geometry::Line, series.look.color);
        let point = |row| self.is_drawable(marks, row).then(|| self.start(marks, row));
        for piece in Self::trace(series, (0..marks.len()).map(point)) {
            if piece.iter().any(|point| *point != piece[0]) {
                self.stroke(scene, series, &piece, paint);
            } else if self.area.contains(piece[0]) {
                scene.add(Shape::Disc { centre: piece[0], radius: 1.5 }, paint);
            }
        }
    }

    fn band(&self, scene: &mut Scene, series: &Series) {
        let marks = series.marks;
        let lower = self.rows(marks).map(|row| Some(self.start(marks, row)));
        let upper = self.rows(marks).map(|row| Some(self.pixel(marks.end(row))));
        let mut outline = Self::trace(series, lower).concat();
        outline.extend(Self::trace(series, upper).concat().into_iter().rev());
        let outline = self.area.clip_polygon(outline);
        if outline.len() > 2 {
            scene
                .add(Shape::Polygon(outline), series.look.paint(Geometry::Band, series.look.color));
        }
    }

    fn straights(&self, scene: &mut Scene, series: &Series) {
        let [across, up] = &self.scales;
        // On a logarithmic axis the line is a curve.
        let pieces = if across.log || up.log { 200 } else { 1 };
        for row in self.rows(series.marks) {
            let point = |piece: u32| {
                let x = self.area.left + self.area.width() * f64::from(piece) / f64::from(pieces);
                (x, up.pixel(series.marks.x[row] + series.marks.y[row] * across.value(x)))
            };
            let path: Vec<_> = (0..=pieces).map(point).collect();
            self.stroke(scene, series, &path, self.paint(series, row));
        }
    }

    /// One marker for each bin, darker the more points it holds.
    fn binned(&self, scene: &mut Scene, series: &Series) {
        let Series { look, layer, .. } = series;
        let shade = |row: usize| layer.style.shades.get(row).copied().unwrap_or(0.0);
        let points = self.visible(series.marks).map(|(row, point)| (point, shade(row)));
        let (bins, width) = bin_points(points, &self.area, series.most);
        let fullest = bins.last().map_or(0.0, |bin| bin.count).max(30.0);
        let pale = look.color.towards(Color::WHITE, 0.35);
        let dark = look.color.towards(Color(0, 0, 0), if series.shares_panel { 0.1 } else { 0.55 });
        let opacity = if series.shares_panel { layer.style.opacity.unwrap_or(0.45) } else { 1.0 };
        for bin in bins {
            let color = match self.color_bar.filter(|_| !layer.style.shades.is_empty()) {
                Some(bar) => bar.color(bin.shade()),
                None => pale.towards(dark, bin.count.ln() / fullest.ln()),
            };
            let radius = look.radius().max(0.72 * width * (bin.count / 4.0).sqrt().min(1.0));
            // Outliers must not fade.
            let opacity = if bin.count < 3.0 { 1.0 } else { opacity };
            scene.add(look.marker(bin.centre(), radius), Paint { color, opacity });
        }
    }

    /// Puts each text at the nearby spot that hides the fewest points and no other text.
    fn labels(&self, scene: &mut Scene, series: &Series) {
        const MOST: usize = 500;
        const SIDES: [Point; 8] =
            [(1., 0.), (-1., 0.), (0., -1.), (0., 1.), (1., -1.), (-1., -1.), (1., 1.), (-1., 1.)];
        let font = scene.font;
        let (mut points, mut taken) = (Vec::new(), Vec::new());
        for (shape, _) in &scene.shapes {
            match shape {
                Shape::Disc { centre, .. } => points.push(*centre),
                Shape::Text { top, text, pen } if self.area.contains(*top) => {
                    let centre = (top.0, top.1 + 0.4 * pen.size);
                    taken.push(Rect::around(centre, font.width(text, pen.size), pen.size));
                }
                _ => {}
            }
        }
        for (row, point) in self.visible(series.marks).take(MOST) {
            let lines = font.wrap(&series.marks.texts[row], SMALL, self.area.width() / 2.2, 4);
            let (width, height) =
                (scene::width(font, &lines, SMALL) + 2.0, scene::height(&lines, SMALL));
            let spot = |gap: f64, (across, down): Point| {
                let gap = gap / across.hypot(down);
                let (x, y) = (across * (gap + width / 2.0), down * (gap + height / 2.0));
                (gap > 12.0, Rect::around((point.0 + x, point.1 + y), width, height))
            };
            let free = |(_, spot): &(bool, Rect)| {
                self.area.contains((spot.left, spot.top))
                    && self.area.contains((spot.right, spot.bottom))
                    && taken.iter().all(|other| other.overlap(spot).is_none())
            };
            let hidden = |(far, spot): &(bool, Rect)| {
                let near = Rect::around(spot.centre(), width + 5.0, height + 2.0);
                2 * points.iter().filter(|point| near.contains(**point)).count() + usize::from(*far)
            };
            let spots = [7.0, 22.0].into_iter().flat_map(|gap| SIDES.map(|side| spot(gap, side)));
            let Some((far, spot)) = spots.filter(free).min_by_key(hidden) else { continue };
            if far {
                let end =
                    (point.0.clamp(spot.left, spot.right), point.1.clamp(spot.top, spot.bottom));
                scene.add(Shape::Path { points: vec![point, end], width: 0.75 }, Color::GRAY);
            }
            scene.write(&lines, spot.centre(), Pen::new(SMALL, Align::Middle), series.look.color);
            taken.push(spot);
        }
    }
}
