//! The values at a rank, found without sorting.

use rayon::prelude::*;

use super::sort_key;
use crate::bulk::{TASK, each_position};
use crate::kernels::vectorized;

/// Narrowing the search pays from this length.
pub(super) const LONG: usize = 2048;

/// Among the `count` values that are not NaN, in order: the one at `index` and the next, which for
/// the last is itself.
pub(crate) fn neighbours(values: &[f64], count: usize, index: usize) -> (f64, f64) {
    let (mut near, below) = match bracket(values, count, index) {
        Some((near, below)) if 2 * near.len() < count => {
            return neighbours(&near, near.len(), index - below);
        }
        Some(found) => found,
        None => (values.iter().copied().filter(|value| !value.is_nan()).collect(), 0),
    };
    let (_, &mut low, above) =
        near.select_nth_unstable_by_key(index - below, |&value| sort_key(value));
    (low, above.iter().copied().reduce(f64::min).unwrap_or(low))
}

/// The values between two bounds that a subsample puts around the rank, and how many lie below.
/// `None` in the rare case that the bounds miss it.
///
/// Reference: Floyd and Rivest (1975), *Communications of the ACM* 18(3), 165-172.
fn bracket(values: &[f64], count: usize, index: usize) -> Option<(Vec<f64>, usize)> {
    if count < LONG {
        return None;
    }
    let stride = (2.0 * (count as f64).cbrt()) as usize | 1;
    let mut probes: Vec<f64> =
        values.iter().step_by(stride).copied().filter(|value| !value.is_nan()).collect();
    // Three standard deviations of the subsample's rank, at their widest.
    let margin = 3 * probes.len().isqrt() / 2;
    let place = (index as f64 / count as f64 * probes.len() as f64) as usize;
    let mut probe = |rank: usize| {
        (rank < probes.len())
            .then(|| *probes.select_nth_unstable_by_key(rank, |&value| sort_key(value)).1)
    };
    let low = place.checked_sub(margin).and_then(&mut probe).unwrap_or(f64::NEG_INFINITY);
    let high = probe(place + margin).unwrap_or(f64::INFINITY);
    let sift = |part: &[f64]| {
        let mut near = Vec::new();
        let below = vectorized(
            #[inline(always)]
            || {
                each_position(
                    part,
                    |&value| (low <= value) & (value <= high),
                    |at| near.push(part[at]),
                );
                part.iter().map(|&value| usize::from(value < low)).sum::<usize>()
            },
        );
        (near, below)
    };
    let (near, below): (Vec<_>, Vec<_>) = values.par_chunks(TASK).with_min_len(2).map(sift).unzip();
    let (near, below) = (near.concat(), below.iter().sum());
    (below <= index && (index + 2).min(count) <= below + near.len()).then_some((near, below))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn every_kind_of_sample_matches_a_sort() {
        let noise = Random::new(1).normals(150_000);
        let shapes: [fn(usize, f64) -> f64; 6] = [
            |_, value| value,
            |_, value| value.round(),
            |row, _| row as f64,
            |row, value| if row % 3 == 0 { f64::NAN } else { value },
            |_, value| if value.abs() > 1.0 { value * f64::INFINITY } else { value },
            // The subsample has this period, and so sees only the outliers.
            |row, value| if row % 107 == 0 { 1e9 + value } else { value },
        ];
        for (shape, length) in
            shapes.into_iter().flat_map(|shape| [(shape, 3000), (shape, 150_000)])
        {
            let values: Vec<f64> = (0..length).map(|row| shape(row, noise[row])).collect();
            let mut sorted: Vec<f64> =
                values.iter().copied().filter(|value| !value.is_nan()).collect();
            sorted.sort_by(f64::total_cmp);
            let last = sorted.len() - 1;
            for index in [0, 1, last / 7, last / 2, last - 1, last] {
                let expected = (sorted[index], sorted[last.min(index + 1)]);
                assert_eq!(neighbours(&values, sorted.len(), index), expected, "{length}, {index}");
            }
        }
    }
}
