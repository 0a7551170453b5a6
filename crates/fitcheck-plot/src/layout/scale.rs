//! From values to pixels.

/// Farther than this from the panel is as good as infinitely far, and still safe to subtract.
const FAR: f64 = 1e9;

/// The least and greatest of some values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub(crate) low: f64,
    pub(crate) high: f64,
    /// Whether all are whole numbers.
    pub(super) whole: bool,
}

impl Extent {
    pub(super) const EMPTY: Self =
        Self { low: f64::INFINITY, high: f64::NEG_INFINITY, whole: true };

    /// Stretches to `value`, unless it has no place on the axis.
    #[inline]
    pub(super) fn include(&mut self, value: f64, log: bool) {
        if value.is_finite() && (!log || value > 0.0) {
            self.low = if value < self.low { value } else { self.low };
            self.high = if value > self.high { value } else { self.high };
            self.whole = self.whole && value.fract() == 0.0;
        }
    }

    pub(crate) fn of<'a>(values: impl IntoIterator<Item = &'a f64>) -> Self {
        let mut extent = Self::EMPTY;
        values.into_iter().for_each(|&value| extent.include(value, false));
        extent
    }

    pub(super) fn is_empty(&self) -> bool {
        self.low > self.high
    }
}

/// A map from values to pixels along one axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    pub(super) log: bool,
    /// The values, or their logarithms, at the two ends. They differ.
    pub(super) ends: (f64, f64),
    /// The share of the range that is left clear beyond each end.
    pub(super) margin: f64,
    origin: f64,
    slope: f64,
}

impl Scale {
    /// A scale from `first` at 0 to `last` at 1, widened if they are equal.
    pub(super) fn new(first: f64, last: f64, log: bool, margin: f64) -> Self {
        let (mut first, mut last) = if log { (first.log10(), last.log10()) } else { (first, last) };
        // A narrower range would make the slope overflow.
        if (last - first).abs() < 1e-300 {
            let reach = if log || first.abs() < 1e-290 { 1.0 } else { first.abs() / 10.0 };
            (first, last) = ((first - reach).max(f64::MIN), (last + reach).min(f64::MAX));
        }
        Self { log, ends: (first, last), margin, origin: 0.0, slope: 0.0 }.onto(0.0, 1.0)
    }

    /// The same scale between two pixels.
    pub(super) fn onto(self, start: f64, end: f64) -> Self {
        let length = (end - start) / (1.0 + 2.0 * self.margin);
        Self { origin: start + self.margin * length, slope: length / self.half_range(), ..self }
    }

    /// Halved, because the whole may overflow.
    pub(super) fn half_range(&self) -> f64 {
        self.ends.1 / 2.0 - self.ends.0 / 2.0
    }

    #[inline]
    pub(super) fn pixel(&self, value: f64) -> f64 {
        let value = if self.log { value.max(0.0).log10() } else { value };
        (self.origin + self.slope * (value / 2.0 - self.ends.0 / 2.0)).clamp(-FAR, FAR)
    }

    pub(super) fn value(&self, pixel: f64) -> f64 {
        let value = 2.0 * (self.ends.0 / 2.0 + (pixel - self.origin) / self.slope);
        (if self.log { 10_f64.powf(value) } else { value }).clamp(f64::MIN, f64::MAX)
    }
}
