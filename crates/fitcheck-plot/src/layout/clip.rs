//! Rectangles, and cutting lines and areas to fit them.

pub(crate) type Point = (f64, f64);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rect {
    pub(crate) left: f64,
    pub(crate) top: f64,
    pub(crate) right: f64,
    pub(crate) bottom: f64,
}

impl Rect {
    pub(super) fn between(a: Point, b: Point) -> Self {
        Self { left: a.0.min(b.0), top: a.1.min(b.1), right: a.0.max(b.0), bottom: a.1.max(b.1) }
    }

    pub(super) fn around((x, y): Point, width: f64, height: f64) -> Self {
        Self::between((x - width / 2.0, y - height / 2.0), (x + width / 2.0, y + height / 2.0))
    }

    pub(super) fn width(&self) -> f64 {
        self.right - self.left
    }

    pub(super) fn height(&self) -> f64 {
        self.bottom - self.top
    }

    pub(super) fn centre(&self) -> Point {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    #[inline]
    pub(super) fn contains(&self, (x, y): Point) -> bool {
        x >= self.left && x <= self.right && y >= self.top && y <= self.bottom
    }

    pub(super) fn overlap(&self, other: &Self) -> Option<Self> {
        let (left, right) = (self.left.max(other.left), self.right.min(other.right));
        let (top, bottom) = (self.top.max(other.top), self.bottom.min(other.bottom));
        (left <= right && top <= bottom).then_some(Self { left, top, right, bottom })
    }

    /// How far inside each of the four sides a point lies.
    fn depths(&self, (x, y): Point) -> [f64; 4] {
        [x - self.left, self.right - x, y - self.top, self.bottom - y]
    }

    /// The stretches of a path that lie inside, by Liang and Barsky's method.
    pub(super) fn clip_path(&self, path: &[Point]) -> Vec<Vec<Point>> {
        let mut pieces: Vec<Vec<Point>> = Vec::new();
        let mut joined = false;
        for pair in path.windows(2) {
            let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
            for (from, to) in self.depths(pair[0]).into_iter().zip(self.depths(pair[1])) {
                match (from < 0.0, to < 0.0) {
                    (true, true) => leave = -1.0,
                    (true, false) => enter = enter.max(from / (from - to)),
                    (false, true) => leave = leave.min(from / (from - to)),
                    (false, false) => {}
                }
            }
            if enter <= leave {
                let end = along(pair[0], pair[1], leave);
                match pieces.last_mut().filter(|_| joined) {
                    Some(piece) => piece.push(end),
                    None => pieces.push(vec![along(pair[0], pair[1], enter), end]),
                }
            }
            joined = self.contains(pair[1]);
        }
        pieces
    }

    /// The part of a polygon that lies inside, by Sutherland and Hodgman's method.
    pub(super) fn clip_polygon(&self, mut corners: Vec<Point>) -> Vec<Point> {
        for side in 0..4 {
            let mut kept = Vec::with_capacity(corners.len());
            for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let (from, to) = (self.depths(a)[side], self.depths(b)[side]);
                if from >= 0.0 {
                    kept.push(a);
                }
                if (from < 0.0) != (to < 0.0) {
                    kept.push(along(a, b, from / (from - to)));
                }
            }
            corners = kept;
        }
        corners
    }
}

fn along(from: Point, to: Point, share: f64) -> Point {
    (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1))
}

fn distance(from: Point, to: Point) -> f64 {
    (to.0 - from.0).hypot(to.1 - from.1)
}

/// A path cut into dashes. One too tangled for dashes to show is left whole.
pub(super) fn dashes(path: Vec<Point>) -> Vec<Vec<Point>> {
    const DASH: f64 = 5.0;
    const LONGEST: f64 = 8000.0;
    if path.windows(2).map(|pair| distance(pair[0], pair[1])).sum::<f64>() > LONGEST {
        return vec![path];
    }
    let mut pieces = vec![vec![path[0]]];
    let mut left = DASH;
    for pair in path.windows(2) {
        let (length, mut done) = (distance(pair[0], pair[1]), 0.0);
        while length - done > left {
            done += std::mem::replace(&mut left, DASH);
            let cut = along(pair[0], pair[1], done / length);
            pieces.last_mut().into_iter().for_each(|piece| piece.push(cut));
            pieces.push(vec![cut]);
        }
        left -= length - done;
        pieces.last_mut().into_iter().for_each(|piece| piece.push(pair[1]));
    }
    pieces.into_iter().step_by(2).collect()
}
