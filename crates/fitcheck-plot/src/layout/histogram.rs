//! The bins of a histogram.

use super::scale::{Extent, Scale};

/// The middles, counts and width of equal bins over finite `values`.
pub(crate) fn count_in_bins(values: &[f64]) -> (Vec<f64>, Vec<usize>, f64) {
    let Extent { low, high, .. } = Extent::of(values);
    if low >= high {
        let (middles, counts) =
            values.first().map(|&only| (only, values.len())).into_iter().unzip();
        return (middles, counts, if low == 0.0 { 1.0 } else { low.abs() / 20.0 });
    }
    let scale = Scale::new(low, high, false, 0.0);
    let wanted = (2.5 * (values.len() as f64).cbrt()).min(60.0);
    // Scores such as accuracy lie on a lattice. Bins that cut it unevenly would show false peaks.
    let mut shares: Vec<_> = values.iter().take(2000).map(|&value| scale.pixel(value)).collect();
    shares.sort_by(f64::total_cmp);
    let gaps = shares.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 1e-9);
    let gap = gaps.fold(1.0 / wanted * 4.0, f64::min);
    let width = gap * (1.0 / wanted / gap).round().max(1.0);
    let mut counts = vec![0; ((1.0 + gap / 2.0) / width) as usize + 1];
    let last = counts.len() - 1;
    for &value in values {
        counts[(((scale.pixel(value) + gap / 2.0) / width) as usize).min(last)] += 1;
    }
    let middle = |bin: usize| scale.value((bin as f64 + 0.5) * width - gap / 2.0);
    ((0..counts.len()).map(middle).collect(), counts, 2.0 * width * scale.half_range())
}
