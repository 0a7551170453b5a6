//! Giving whole groups of rows to folds.

use std::sync::Arc;

use fitcheck_core::{Error, ErrorKind, Random, Result, Rows, Target, require};

use super::{Population, plan};

/// The positions in each group that has a usable row.
pub(super) fn members(groups: &Target, population: &Population) -> Result<Arc<Vec<Vec<u32>>>> {
    require::same_length(("the data", population.total), ("the list of groups", groups.len()))?;
    let codes = population.rows.gather(groups.codes()?);
    // Only a search that is fitted to a view of its caller's making can still hold such a row.
    if let Some(position) = codes.iter().position(|&code| code == Target::MISSING) {
        let remedy = "drop the row or name its group";
        let error = Error::new(ErrorKind::NotFinite, "the group is missing", remedy);
        return Err(error.at_row(population.rows.at(position)));
    }
    Ok(Arc::new(plan::members(&codes)))
}

/// The positions of each row, if any has several, as when a search is given a bootstrap sample.
pub(super) fn copies(population: &Population) -> Option<Arc<Vec<Vec<u32>>>> {
    if population.rows == Rows::all(population.total) {
        return None;
    }
    let mut seen = vec![false; population.total];
    let repeats = population.rows.iter().any(|row| std::mem::replace(&mut seen[row], true));
    let rows = population.rows.iter().map(|row| row as u32);
    repeats.then(|| Arc::new(plan::members(&rows.collect::<Vec<_>>())))
}

/// Each row's fold. Large groups go first, each to the fold that has least of its strata.
///
/// An empty fold has least of everything, so none stays empty.
pub(super) fn assign(
    groups: &[Vec<u32>],
    strata: Option<&[Vec<u32>]>,
    count: usize,
    mut random: Option<Random>,
) -> Vec<u32> {
    let rows = groups.iter().map(Vec::len).sum();
    let totals = strata.map_or(vec![rows], |strata| strata.iter().map(Vec::len).collect());
    let mut stratum_of = vec![0; rows];
    for (stratum, members) in strata.unwrap_or_default().iter().enumerate() {
        members.iter().for_each(|&position| stratum_of[position as usize] = stratum);
    }

    // Sizes are blurred, or groups of unequal size would fall alike under every seed.
    let mut blur = || random.as_mut().map_or(1.0, |random| 1.0 + random.uniform());
    let mut order: Vec<_> =
        groups.iter().map(|group| (group.len() as f64 * blur(), group)).collect();
    order.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut held = vec![vec![0usize; count]; totals.len()];
    let mut sizes = vec![0; count];
    let mut fold_of = vec![0; rows];
    for (_, group) in order {
        let mut own: Vec<_> = group.iter().map(|&position| stratum_of[position as usize]).collect();
        own.sort_unstable();
        // How much the sum of squared shares of the strata would grow, up to a constant.
        let mut crowding = vec![0.0; count];
        for run in own.chunk_by(|a, b| a == b) {
            let weight = run.len() as f64 / (totals[run[0]] as f64).powi(2);
            for (crowding, &held) in crowding.iter_mut().zip(&held[run[0]]) {
                *crowding += weight * held as f64;
            }
        }
        let roomier = |&a: &usize, &b: &usize| {
            f64::total_cmp(&crowding[a], &crowding[b]).then(usize::cmp(&sizes[a], &sizes[b]))
        };
        let fold = (0..count).min_by(roomier).unwrap_or(0);
        sizes[fold] += group.len();
        own.iter().for_each(|&stratum| held[stratum][fold] += 1);
        group.iter().for_each(|&position| fold_of[position as usize] = fold as u32);
    }
    fold_of
}
