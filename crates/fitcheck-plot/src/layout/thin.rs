//! Fewer marks that look like millions.

use super::clip::{Point, Rect};

/// Points that fell close together.
#[derive(Clone, Copy, Default)]
pub(super) struct Bin {
    pub(super) count: f64,
    x: f64,
    y: f64,
    shade: f64,
}

impl Bin {
    #[inline]
    fn absorb(&mut self, other: &Self) {
        self.count += other.count;
        self.x += other.x;
        self.y += other.y;
        self.shade += other.shade;
    }

    /// The mean position: a lone outlier keeps its place, and a curve keeps its course.
    pub(super) fn centre(&self) -> Point {
        (self.x / self.count, self.y / self.count)
    }

    pub(super) fn shade(&self) -> f64 {
        self.shade / self.count
    }
}

/// Gathers points inside `area`, each with a shade, on the finest grid that has at most `most`
/// bins in use. Returns those bins, emptiest first, and their width.
pub(super) fn bin_points(
    points: impl Iterator<Item = (Point, f64)>,
    area: &Rect,
    most: usize,
) -> (Vec<Bin>, f64) {
    let fine = ((area.width() * area.height()) / (30 * most) as f64).sqrt().max(1.0);
    let (across, down) = ((area.width() / fine) as usize + 2, (area.height() / fine) as usize + 2);
    let mut grid = vec![Bin::default(); across * down];
    let density = 1.0 / fine;
    points.for_each(|((x, y), shade)| {
        let (column, row) = (((x - area.left) * density) as u32, ((y - area.top) * density) as u32);
        grid[row as usize * across + column as usize].absorb(&Bin { count: 1.0, x, y, shade });
    });
    let mut merged = 1;
    loop {
        let coarse_across = across / merged + 2;
        let mut bins = vec![Bin::default(); coarse_across * (down / merged + 1)];
        for (index, bin) in grid.iter().enumerate().filter(|(_, bin)| bin.count > 0.0) {
            let row = index / across / merged;
            // Staggered rows pack discs more evenly.
            let column = (index % across + row % 2 * (merged / 2)) / merged;
            bins[row * coarse_across + column].absorb(bin);
        }
        bins.retain(|bin| bin.count > 0.0);
        if bins.len() <= most {
            bins.sort_by(|a, b| a.count.total_cmp(&b.count));
            return (bins, fine * merged as f64);
        }
        merged += 1;
    }
}

/// A vertex, and the number of gaps in the line before it.
type Vertex = (Point, usize);

/// The first, last and outermost vertices of a stretch of a line, each with its position.
struct Stretch([(usize, Vertex); 4]);

impl Stretch {
    #[inline]
    fn extend(&mut self, next: (usize, Vertex), measure: impl Fn(Point) -> f64) {
        let value = measure(next.1.0);
        if value < measure(self.0[1].1.0) {
            self.0[1] = next;
        } else if value > measure(self.0[2].1.0) {
            self.0[2] = next;
        }
        self.0[3] = next;
    }
}

/// A line of at most about `most` vertices with the same outline, as its unbroken pieces. `None`
/// is a gap.
///
/// Each run of vertices in one column of pixels keeps its first, last, highest and lowest: the M4
/// rule of Jugel, Jerzak, Hackenbroich and Markl (2014).
pub(super) fn thin_line(
    points: impl Iterator<Item = Option<Point>>,
    most: usize,
) -> Vec<Vec<Point>> {
    let mut gaps = 0;
    let vertices = points.filter_map(|point| {
        gaps += usize::from(point.is_none());
        point.map(|point| (point, gaps))
    });
    let mut kept = outermost(vertices, |_, (x, _)| x as i64, |(_, y)| y);
    if kept.len() > most {
        // The line doubles back, so keep the extremes, in both directions, of equal stretches.
        let length = (8 * kept.len()).div_ceil(most);
        let stretch = |index, _| (index / length) as i64;
        let numbered = || kept.iter().enumerate().map(|(index, vertex)| (vertex.0, index));
        let mut both = outermost(numbered(), stretch, |(x, _)| x);
        both.extend(outermost(numbered(), stretch, |(_, y)| y));
        both.sort_by_key(|vertex| vertex.1);
        both.dedup_by_key(|vertex| vertex.1);
        kept = both.iter().map(|vertex| kept[vertex.1]).collect();
    }
    // A gap within one column cannot be seen.
    kept.chunk_by(|a, b| a.1 == b.1 || (a.0.0 - b.0.0).abs() < 1.0)
        .map(|piece| piece.iter().map(|vertex| vertex.0).collect())
        .collect()
}

/// Of each run of vertices with one `key`: the first, the last, and the extremes by `measure`.
fn outermost(
    vertices: impl Iterator<Item = Vertex>,
    key: impl Fn(usize, Point) -> i64,
    measure: impl Fn(Point) -> f64 + Copy,
) -> Vec<Vertex> {
    let mut kept = Vec::new();
    let mut flush = |run: Option<(i64, Stretch)>| {
        let Some((_, Stretch(mut ends))) = run else { return };
        ends.sort_unstable_by_key(|end| end.0);
        kept.extend(ends.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].1));
    };
    let mut run: Option<(i64, Stretch)> = None;
    vertices.enumerate().for_each(|next| {
        let key = key(next.0, next.1.0);
        match &mut run {
            Some((current, stretch)) if *current == key => stretch.extend(next, measure),
            _ => flush(run.replace((key, Stretch([next; 4])))),
        }
    });
    flush(run);
    kept
}
