//! The moving average.

use std::ops::RangeInclusive;

use crate::stats::sample::{Sample, checked};
use crate::{Result, require};

/// The mean over a `window` of offsets around each value, cut off at the ends of the series.
///
/// `-2..=2` is a centred window of five and `-4..=0` a trailing one. The window must include 0.
/// The cost does not depend on its width, and a huge value affects only the windows that hold it.
///
/// ```
/// let smooth = fitcheck_core::stats::moving_average([2.0, 4.0, 9.0, 5.0], -1..=1)?;
/// assert_eq!(smooth, [3.0, 5.0, 6.0, 7.0]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn moving_average(series: impl Sample, window: RangeInclusive<isize>) -> Result<Vec<f64>> {
    let wanted = "offsets that include 0, such as -2..=2";
    require::setting("the window", format_args!("{window:?}"), window.contains(&0), wanted)?;
    let values = checked("the series", &series, 1)?;
    let n = values.len();
    let [back, ahead] = [window.start(), window.end()].map(|end| end.unsigned_abs().min(n - 1));
    let width = back + ahead + 1;
    // An exact factor that keeps sums from overflowing.
    let shrink = 1.0 / width.next_power_of_two() as f64;
    let padded = |place: usize| values.get(place.wrapping_sub(back)).map_or(0.0, |v| v * shrink);

    // A window is the end of one block plus the start of the next, so nothing is subtracted.
    let mut means = vec![0.0; n];
    for (block, means) in means.chunks_mut(width).enumerate() {
        let start = block * width;
        let mut end: f64 = (means.len()..width).map(|offset| padded(start + offset)).sum();
        for (offset, mean) in means.iter_mut().enumerate().rev() {
            end += padded(start + offset);
            *mean = end;
        }
        let mut beginning = 0.0;
        for (row, mean) in (start..).zip(means) {
            let count = row.min(back) + (n - 1 - row).min(ahead) + 1;
            *mean = (*mean + beginning) / (count as f64 * shrink);
            beginning += padded(row + width);
        }
    }
    Ok(means)
}
