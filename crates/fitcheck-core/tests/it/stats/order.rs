use fitcheck_core::stats::{ecdf, median, quantile, quantiles, sort_key, sorted, sorted_by_key};
use fitcheck_core::{Random, Result};
use ndarray::{array, s};
use serde_json::Value;

use super::{assert_all_close, field, from_r, numbers};

#[test]
fn the_radix_sort_equals_a_stable_comparison_sort() {
    let shapes: [fn(&mut Random) -> f64; 6] = [
        |random| random.normal(),
        |random| random.below(7) as f64 - 3.0,
        |random| (random.normal() * 200.0).exp() * random.normal(),
        |random| if random.below(500) == 0 { -1e300 } else { 1e9 + random.uniform() },
        |random| if random.below(20) == 0 { random.normal() } else { 0.0 },
        |_| 2.5,
    ];
    for (seed, shape) in shapes.iter().enumerate() {
        for n in [0, 1, 95, 96, 3000, 140_000] {
            let mut random = Random::new(seed as u64);
            let mut pairs: Vec<_> = (0..n).map(|index| (shape(&mut random), index)).collect();
            let found = sorted_by_key(&pairs, |pair| sort_key(pair.0));
            pairs.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap());
            assert!(found == pairs, "shape {seed}, n = {n}");
        }
    }
    assert_eq!(sort_key(-0.0), sort_key(0.0));
}

#[test]
fn any_list_of_numbers_is_a_sample() {
    let matrix = array![[3.0, 0.0], [1.0, 0.0], [2.0, 0.0]];
    let owned = matrix.column(0).to_owned();
    let vector = owned.to_vec();
    let results =
        [sorted(matrix.column(0)), sorted(owned.slice(s![..;-1])), sorted(&owned), sorted(&vector)];
    assert!(results.iter().all(|result| result == &[1.0, 2.0, 3.0]));
}

#[test]
fn interpolation_neither_overflows_nor_drifts() -> Result<()> {
    assert_eq!(median([-1e308, 1e308])?, 0.0);
    assert!(median([2.0, 6.0, f64::INFINITY]).is_err());
    let percents: Vec<f64> = (0..=100).map(|percent| f64::from(percent) / 100.0).collect();
    let sample = Random::new(1).normals(20);
    for rule in 1..=9 {
        assert!(quantiles([0.3, 0.3], &percents, rule)?.iter().all(|&value| value == 0.3));
        assert!(quantiles(&sample, &percents, rule)?.is_sorted());
    }
    for (&p, expected) in percents.iter().zip(quantiles(&sample, &percents, 7)?) {
        assert_eq!(quantile(&sample, p)?, expected);
    }
    Ok(())
}

#[test]
fn rounding_noise_does_not_move_a_whole_rank() -> Result<()> {
    let sample: Vec<f64> = (1..=100).map(f64::from).collect();
    assert_eq!(quantiles(&sample, [0.07, 0.29], 1)?, [7.0, 29.0]);
    Ok(())
}

#[test]
fn the_ecdf_steps_once_at_tied_values() -> Result<()> {
    let steps: Vec<_> = ecdf([4.0, 1.0, 3.0, 3.0, 9.0])?.steps().collect();
    assert_eq!(steps, [(1.0, 0.2), (3.0, 0.6), (4.0, 0.8), (9.0, 1.0)]);
    Ok(())
}

#[test]
fn all_nine_quantile_types_match_r() -> Result<()> {
    let probabilities: Vec<f64> = from_r("probabilities");
    for case in &from_r::<Vec<Value>>("samples")[..7] {
        for (rule, expected) in (1..).zip(field::<[Vec<f64>; 9]>(case, "quantiles")) {
            assert_all_close(
                &quantiles(numbers(case, "x"), &probabilities, rule)?,
                &expected,
                1e-12,
            );
        }
    }
    Ok(())
}

#[test]
fn exceedance_equals_counting_each_members_rank() {
    let mut random = fitcheck_core::Random::new(5);
    let shapes: [fn(f64) -> f64; 4] =
        [|z| z, |z| z.round(), |z| (40.0 * z).exp(), |z| (z * 900.0).floor()];
    for (count, shape) in
        [7, 300, 140_000].into_iter().flat_map(|count| shapes.map(|shape| (count, shape)))
    {
        let codes: Vec<u32> = (0..count).map(|row| row % 3).collect();
        let values: Vec<f64> =
            codes.iter().map(|&code| shape(random.normal() + f64::from(code))).collect();
        let side = |is_member| {
            (values.iter().zip(&codes))
                .filter(move |(_, code)| (**code == 2) == is_member)
                .map(|(&value, _)| value)
        };
        let mut others: Vec<f64> = side(false).collect();
        others.sort_by(f64::total_cmp);
        let rank = |value| {
            others.partition_point(|&other| other < value)
                + others.partition_point(|&other| other <= value)
        };
        let halves: usize = side(true).map(rank).sum();
        let expected = halves as f64 / 2.0 / (others.len() * side(true).count()) as f64;
        assert_eq!(fitcheck_core::stats::exceedance(&values, &codes, 2), Some(expected));
    }
    assert_eq!(fitcheck_core::stats::exceedance(&[1.0, 2.0], &[0, 0], 1), None);
    assert_eq!(fitcheck_core::stats::exceedance(&[], &[], 1), None);
}

#[test]
fn a_few_quantiles_equal_those_among_many() -> Result<()> {
    // Many come from a sort, which the test against R covers.
    let sample: Vec<f64> =
        Random::new(2).normals(20_000).iter().map(|z| (300.0 * z).round()).collect();
    let levels: Vec<f64> = (0..=20).map(|step| f64::from(step) / 20.0).collect();
    for rule in 1..=9 {
        let few = levels.chunks(7).map(|few| quantiles(&sample, few, rule));
        assert_eq!(few.collect::<Result<Vec<_>>>()?.concat(), quantiles(&sample, &levels, rule)?);
    }
    Ok(())
}
