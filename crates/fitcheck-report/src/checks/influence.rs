//! Whether single rows move the fit.

use fitcheck_core::Result;
use fitcheck_core::output::significant;
use fitcheck_core::stats::{Distribution, TestResult};
use fitcheck_models::inference::{Inference, Lm};

use super::judgement::{Judgement, LEVEL, Scale};
use super::{Checked, counted};
use crate::Severity;
use crate::study::{Reference, Study};

/// Reference: Belsley, Kuh and Welsch (1980), *Regression Diagnostics*, 2.1.
const SHIFT: Scale = Scale("largest DFFITS", 1.0);

/// From this Cook's distance, a row is worth a note although chance could have put it there.
const NOTABLE: f64 = 1.0;

/// A logistic row's chance rests on an approximate refit of estimated probabilities, so it is doubled.
const CAUTION: f64 = 2.0;

/// Each row's DFFITS, and a bound on the chance that any row reaches a given one if the model is right.
type Shifts<'a> = (Vec<f64>, Box<dyn Fn(f64) -> f64 + 'a>);

pub(super) fn judge(study: &Study) -> Checked {
    let fit = study.single_fit()?;
    let (shifts, chance) = match study.residuals()? {
        Reference::Linear(fit) => linear(fit)?,
        _ => logistic(fit),
    };
    let largest = shifts.iter().copied().fold(0.0, f64::max);
    let test = TestResult::new("Bonferroni", largest, chance(largest).min(1.0));
    let evidence = SHIFT.at(largest).tested(test);
    let mut large: Vec<_> = (0..fit.n()).filter(|&i| shifts[i] >= SHIFT.1).collect();
    large.sort_by(|&a, &b| shifts[b].total_cmp(&shifts[a]));
    let significant_count = large.partition_point(|&i| chance(shifts[i]) < LEVEL);
    let severity = if significant_count > 0 {
        large.truncate(significant_count);
        Severity::Warning
    } else {
        let distances = fit.cooks_distance();
        large.retain(|&i| distances[i] >= NOTABLE);
        Severity::Note
    };
    let rows = |places: Vec<usize>| places.into_iter().map(|place| fit.rows().at(place));
    if let Some(&worst) = large.first() {
        let (shift, count) = (significant(shifts[worst], 2), large.len());
        let (who, them) = match count {
            1 => ("One row moves the fit by".into(), "it"),
            _ => (format!("{count} rows each move the fit, by up to"), "them"),
        };
        let doubt = if severity == Severity::Note { ", which chance could explain" } else { "" };
        let message = format!("{who} {shift} standard errors{doubt}.");
        let advice = format!(
            "Check {them} for mistakes, and see whether your conclusions hold without {them}."
        );
        return Ok(Judgement::found(severity, message, advice).because(evidence).rows(rows(large)));
    }
    let alone: Vec<_> = (0..fit.n()).filter(|&i| fit.leverage()[i] == 1.0).collect();
    if !alone.is_empty() {
        let message = format!(
            "The fit passes exactly through {}, each the only support of a coefficient.",
            counted(alone.len(), "row")
        );
        let advice = "Merge levels that have a single row into others.";
        return Ok(Judgement::found(Severity::Note, message, advice).rows(rows(alone)));
    }
    let clear = "No row moves the fit more than chance allows.";
    Ok(Judgement::cleared(evidence, clear, "An outlier moves the fit"))
}

/// DFFITS is the studentised residual, which has a t distribution, times `√(h / (1 - h))`.
fn linear(fit: &Lm) -> Result<Shifts<'_>> {
    let reach: Vec<_> = fit.leverage().iter().map(|h| (h / (1.0 - h)).sqrt()).collect();
    let residuals = fit.studentized_residuals();
    let shifts = residuals.iter().zip(&reach).map(|(t, reach)| t.abs() * reach).collect();
    let t = Distribution::t(fit.df_residual() as f64 - 1.0)?;
    // Rows that would need a rarer residual than this add under a millionth in all.
    let unheard_of = t.upper_quantile(1e-6 / fit.n() as f64)?;
    let chance = move |shift: f64| {
        let needed = reach.iter().filter(|reach| reach.is_finite()).map(|reach| shift / reach);
        let least = needed.clone().fold(unheard_of * 1e9, f64::min);
        needed
            .filter(|&needed| needed <= unheard_of.max(least))
            .map(|needed| t.two_sided(needed))
            .sum()
    };
    Ok((shifts, Box::new(chance)))
}

/// A row has two outcomes, each with its own DFFITS, so the chance is a sum over both.
///
/// The probabilities are those of the fit without the row, by one Newton step (Pregibon 1981), since
/// a wrong row pulls the fit until it looks less unlikely.
fn logistic(fit: &Inference) -> Shifts<'_> {
    let (leverage, pearson, scores) =
        (fit.leverage(), fit.pearson_residuals(), fit.linear_predictor());
    let outcomes = |i: usize| {
        let (h, weight) = (leverage[i], fit.weights().map_or(1.0, |weights| weights[i]));
        let shift = pearson[i].abs() * h.sqrt() / (1.0 - h);
        let for_own = scores[i] * (2.0 * fit.observed()[i] - 1.0);
        let unaided = for_own - h / (1.0 - h) * (1.0 + (-for_own).exp());
        // A row that stands for many cases is not one draw, and its weight is no surprise.
        let own = 1.0 / (1.0 + (-if weight > 1.0 { for_own } else { unaided }).exp());
        [(shift, own), (shift * for_own.exp(), 1.0 / (1.0 + for_own.exp()))]
    };
    let outcomes: Vec<_> = (0..fit.n()).map(outcomes).collect();
    let shifts = outcomes.iter().map(|both| both[0].0).collect();
    let chance = move |shift: f64| {
        outcomes
            .iter()
            .flatten()
            .filter(|outcome| outcome.0 >= shift)
            .map(|outcome| outcome.1)
            .sum::<f64>()
            * CAUTION
    };
    (shifts, Box::new(chance))
}
