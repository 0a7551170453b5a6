//! The moving average.

use std::ops::RangeInclusive;

use super::THE_SERIES;
use crate::bulk::filled_finite;
use crate::kernels::{add_scaled, vectorized};
use crate::stats::sample::Sample;
use crate::{Result, require};

const TILE: usize = 4096;
/// Up to this width, adding shifted copies is faster.
const NARROW: usize = 12;

/// The mean over a `window` of offsets around each value, cut off at the ends of the series.
///
/// `-2..=2` is a centred window of five and `-4..=0` a trailing one. The window must include 0.
/// The cost hardly depends on its width, and a huge value affects only the windows that hold it.
///
/// ```
/// let smooth = fitcheck_core::stats::moving_average([2.0, 4.0, 9.0, 5.0], -1..=1)?;
/// assert_eq!(smooth, [3.0, 5.0, 6.0, 7.0]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn moving_average(series: impl Sample, window: RangeInclusive<isize>) -> Result<Vec<f64>> {
    let wanted = "offsets that include 0, such as -2..=2";
    require::setting("the window", format_args!("{window:?}"), window.contains(&0), wanted)?;
    let values = &*series.to_values();
    require::at_least(THE_SERIES, values.len(), 1)?;
    let n = values.len();
    let [back, ahead] = [window.start(), window.end()].map(|end| end.unsigned_abs().min(n - 1));
    let width = back + ahead + 1;
    // An exact factor that keeps sums from overflowing.
    let shrink = 1.0 / width.next_power_of_two() as f64;

    let (means, is_finite) =
        filled_finite(n, TILE.next_multiple_of(width), |start, means: &mut [f64]| {
            vectorized(
                #[inline(always)]
                || {
                    sum_tile(means, values, start as isize - back as isize, width, shrink);
                    if start >= back && start + means.len() + ahead <= n {
                        return means.iter_mut().for_each(|mean| *mean /= width as f64 * shrink);
                    }
                    for (row, mean) in (start..).zip(&mut *means) {
                        *mean /= (row.min(back) + (n - 1 - row).min(ahead) + 1) as f64 * shrink;
                    }
                },
            );
        });
    if !is_finite {
        require::finite(THE_SERIES, values)?;
    }
    Ok(means)
}

/// Adds up the windows of `width` values, each times `factor`, that begin at `first` and after.
#[inline(always)]
fn sum_tile(sums: &mut [f64], values: &[f64], first: isize, width: usize, factor: f64) {
    if width <= NARROW {
        for place in (first..).take(width) {
            let skipped = place.min(0).unsigned_abs().min(sums.len());
            add_scaled(
                &mut sums[skipped..],
                factor,
                &values[(place.max(0) as usize).min(values.len())..],
            );
        }
        return;
    }
    for (first, sums) in (first..).step_by(width).zip(sums.chunks_mut(width)) {
        let value = |offset: usize| values.get(offset.wrapping_add_signed(first));
        sum_windows(sums, width, |offset| value(offset).map_or(0.0, |value| value * factor));
    }
}

/// The sums of up to `width` consecutive windows. Each is the end of one block of `width` values
/// plus the beginning of the next, so nothing is subtracted.
fn sum_windows(sums: &mut [f64], width: usize, value: impl Fn(usize) -> f64) {
    let mut end: f64 = (sums.len()..width).map(&value).sum();
    for (offset, sum) in sums.iter_mut().enumerate().rev() {
        end += value(offset);
        *sum = end;
    }
    let mut beginning = 0.0;
    for (offset, sum) in (width..).zip(sums) {
        *sum += beginning;
        beginning += value(offset);
    }
}
