//! Whether more rows repeat others than chance explains.

use fitcheck_core::stats::{Distribution, TestResult, sorted_by_key};
use rayon::prelude::*;

use super::judgement::{Judgement, Scale};
use super::{Checked, counted, percent};
use crate::Severity;
use crate::study::Study;

const SHARE: Scale = Scale("share of rows that are copies", 0.01);

/// Related columns agree more often than independent ones, so that estimate is multiplied by this.
const ALLOWANCE: f64 = 3.0;

/// Rows are compared on the response and the predictors, since an identifier hides a copy.
///
/// Coarse values repeat by chance. The number of distinct rows that repeat is tested against a
/// Poisson count, whose mean adds two generous estimates: the pairs that would agree if columns
/// were independent, and the near misses, which differ in just one column.
pub(super) fn judge(study: &Study) -> Checked {
    let predictors = study.predictors()?;
    let columns: Vec<&[f64]> =
        predictors.iter().map(|one| &*one.values).chain([&*study.response]).collect();
    let count = study.rows.len();
    let key =
        |place: usize| (0..columns.len()).fold(0, |key, j| key ^ cell_key(j, columns[j][place]));
    let keys: Vec<_> = (0..count).into_par_iter().map(|place| (key(place), place)).collect();
    let keys = sorted_by_key(&keys, |one| one.0);
    let sets: Vec<_> = keys.chunk_by(|a, b| a.0 == b.0).collect();
    let mut copies: Vec<_> = sets.iter().flat_map(|set| &set[1..]).map(|one| one.1).collect();
    if copies.is_empty() {
        return Ok(Judgement::pass("No two rows are the same.").because(SHARE.at(0.0)));
    }

    let pairs = |rows: usize| (rows * (rows - 1) / 2) as f64;
    let chance = |(j, column): (usize, &&[f64])| {
        let cell = |place: usize| cell_key(j, column[place]);
        let values = repeats((0..count).map(cell));
        let without = repeats(sets.iter().map(|set| set[0].0 ^ cell(set[0].1)));
        // A column whose values never tie tells rows apart, however coarse the others are.
        let near_misses = sets.len() - without.len().max(values.len());
        (values.into_iter().map(pairs).sum::<f64>() / pairs(count), near_misses as f64)
    };
    let chances: Vec<_> = columns.par_iter().enumerate().map(chance).collect();
    let independent = pairs(count) * chances.iter().map(|one| one.0).product::<f64>();
    let expected = ALLOWANCE * independent + chances.iter().map(|one| one.1).sum::<f64>();
    let repeated = sets.iter().filter(|set| set.len() > 1).count() as f64;
    let p_value = Distribution::gamma(repeated, 1.0)?.cdf(expected);
    let test = TestResult::new("Poisson", repeated, p_value);
    let evidence = SHARE.at(copies.len() as f64 / count as f64).tested(test);
    let verb = if copies.len() == 1 { "repeats" } else { "repeat" };
    let (rows, share) = (counted(copies.len(), "row"), percent(evidence.size));
    let seen = format!("{rows} ({share}) {verb} an earlier one");
    if !evidence.matters() {
        let clear = format!("{seen}, as values this coarse can by chance.");
        return Ok(Judgement::cleared(evidence, &clear, &seen));
    }
    copies.sort_unstable();
    let message = format!(
        "{seen} in every column of the model, which flatters held-out scores and standard errors."
    );
    let advice =
        "Remove the copies, or if they are real, keep each set in one fold by a group column.";
    let rows = copies.into_iter().map(|place| study.rows.at(place));
    Ok(Judgement::found(Severity::Warning, message, advice).because(evidence).rows(rows))
}

/// A cell's share of its row's key. Keys have 64 bits, so unequal rows all but never share one.
fn cell_key(column: usize, value: f64) -> u64 {
    // Adding 0 makes -0 into 0.
    mix(mix((value + 0.0).to_bits()).wrapping_add(column as u64))
}

/// The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
fn mix(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// How often each distinct key occurs.
fn repeats(keys: impl Iterator<Item = u64>) -> Vec<usize> {
    let mut keys: Vec<_> = keys.collect();
    keys.sort_unstable();
    keys.chunk_by(|a, b| a == b).map(<[u64]>::len).collect()
}
