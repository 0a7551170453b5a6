//! Round values along a numeric axis, and their labels.

use super::scale::Scale;

/// Values to mark on an axis.
pub(super) struct Ticks {
    pub(super) marks: Vec<(f64, String)>,
    /// What to add to every label, where they would otherwise differ only in far digits.
    pub(super) offset: Option<String>,
}

impl Ticks {
    /// About `count` ticks, at whole numbers only if `whole`.
    pub(super) fn new(scale: &Scale, count: f64, whole: bool) -> Self {
        let unit = scale.onto(0.0, 1.0);
        let (first, last) = (unit.value(0.0), unit.value(1.0));
        let (low, high) =
            (first.min(last).max(if scale.log { 1e-307 } else { f64::MIN }), first.max(last));
        let count = count.clamp(1.0, 12.0);
        let mut ticks = match scale.log && high / low > 8.0 {
            true => Self { marks: logarithmic(low, high, count), offset: None },
            false => linear(low, high, count, whole),
        };
        ticks.marks.retain(|(value, _)| (-1e-9..=1.0 + 1e-9).contains(&unit.pixel(*value)));
        ticks
    }

    /// An axis's `label`, with the offset if there is one.
    pub(super) fn title(&self, label: &str) -> String {
        self.offset.as_ref().map_or(label.into(), |offset| format!("{label} ({offset})"))
    }
}

/// The step of 1, 2 or 5 times a power of ten that is nearest to `rough`, and that power.
fn round_step(rough: f64) -> (f64, i32) {
    let power = rough.log10().floor() as i32;
    match rough / times_ten_to(1.0, power) {
        ..1.45 => (1.0, power),
        ..3.2 => (2.0, power),
        ..7.1 => (5.0, power),
        _ => (1.0, power + 1),
    }
}

/// Correctly rounded, so that it prints short; a product with `powi` is not.
fn times_ten_to(digits: f64, power: i32) -> f64 {
    format!("{digits}e{power}").parse().unwrap_or(f64::NAN)
}

fn linear(low: f64, high: f64, count: f64, whole: bool) -> Ticks {
    let rough = ((high / 2.0 - low / 2.0) / count * 2.0).clamp(1e-305, 1e307);
    let (digit, power) = round_step(if whole { rough.max(1.0) } else { rough });
    let step = times_ten_to(digit, power);
    let mut origin = 0.0;
    if low.abs().max(high.abs()) / step > 1e7 {
        let middle = low.midpoint(high);
        let digits = (middle.abs().log10().floor() as i32 - power - 2).clamp(0, 16) as usize;
        origin = format!("{middle:.digits$e}").parse().unwrap_or(middle);
    }
    let (first, last) = (((low - origin) / step).ceil(), ((high - origin) / step).floor());
    let plain = power >= -5 && first.abs().max(last.abs()) * step < 1e8;
    let tick = |index: f64| {
        let value = times_ten_to(index * digit + 0.0, power);
        let label = match plain {
            true => format!("{value:.*}", (-power).max(0) as usize),
            false => short(value, false),
        };
        (origin + value, label.replace('-', "−"))
    };
    let indices = (0..40).map(|index| first + f64::from(index)).take_while(|&index| index <= last);
    // Between neighbouring floats there is nothing to mark.
    let distinct = |&index: &f64| ((tick(index).0 - origin) / step - index).abs() < 0.1;
    let offset = (origin != 0.0).then(|| {
        let sign = if origin > 0.0 { '+' } else { '−' };
        format!("{sign}{}", short(origin.abs(), (1e-4..1e12).contains(&origin.abs())))
    });
    Ticks { marks: indices.filter(distinct).map(tick).collect(), offset }
}

fn logarithmic(low: f64, high: f64, count: f64) -> Vec<(f64, String)> {
    let decades = high.log10() - low.log10();
    let digits: &[f64] = match count / decades {
        2.5.. => &[1.0, 2.0, 5.0],
        _ if decades < 2.0 => &[1.0, 3.0],
        1.8.. => &[1.0, 3.0],
        _ => &[1.0],
    };
    let stride = (decades / count / 1.4).ceil().max(1.0) as i32;
    let plain = low > 1e-5 && high < 1e7;
    (low.log10().floor() as i32..=high.log10().floor() as i32)
        .filter(|power| power % stride == 0)
        .flat_map(|power| digits.iter().map(move |&digit| times_ten_to(digit, power)))
        .map(|value| (value, short(value, plain).replace('-', "−")))
        .collect()
}

fn short(value: f64, plain: bool) -> String {
    if plain || value == 0.0 { value.to_string() } else { format!("{value:e}") }
}
