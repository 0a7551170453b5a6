//! Whether the probabilities of held-out rows come true.

use fitcheck_core::Result;
use fitcheck_core::stats::{Distribution, TestResult};
use fitcheck_validate::{CalibrationBin, OutOfFold};

use super::judgement::{Judgement, Scale, ranked};
use super::{Checked, percent, quoted, skip};
use crate::study::Study;
use crate::{Evidence, Severity};

/// The mean gap between predicted and observed shares, over the mean error `2π(1 - π)` of a constant.
/// The threshold is 3 points for even classes, and less for a rare one.
const GAP: Scale = Scale("relative calibration gap", 0.06);

pub(super) fn judge(study: &Study) -> Checked {
    study.require_classes()?;
    let held_out = &study.cross_validation()?.out_of_fold;
    let classes = &study.classes[usize::from(study.classes.len() == 2)..];
    let mut all = Vec::new();
    for class in classes {
        let found = measure(&held_out.of_class(class.clone())?)?;
        all.extend(found.map(|(worst, evidence)| ((class, worst), evidence)));
    }
    let Some(((class, worst), evidence)) = ranked(all).into_iter().next() else {
        return skip("Needs ten rows of a class and ten of the others.");
    };
    if !evidence.matters() {
        let clear = "Held-out probabilities come true about as often as they say.";
        return Ok(Judgement::cleared(evidence, clear, "Held-out probabilities are off"));
    }
    let message = format!(
        "Among held-out rows given a {} chance of {}, it came true in {}.",
        percent(worst.predicted),
        quoted(&class.to_string()),
        percent(worst.observed)
    );
    let advice = "Tune C by log loss, add any missing terms and use no class weights before you rely on the probabilities.";
    let columns = study.schema.formula().response_columns();
    Ok(Judgement::found(Severity::Warning, message, advice)
        .because(evidence)
        .columns(columns)
        .class(class))
}

/// How many bins two classes can fill, if any.
pub(crate) fn calibration_bins(held_out: &OutOfFold) -> Option<usize> {
    let codes = held_out.observed.codes().ok()?;
    let positives = codes.iter().filter(|&&code| code == 1).count();
    let rarer = positives.min(codes.len() - positives);
    (rarer >= 10).then(|| (rarer / 10).clamp(3, 10))
}

/// The likelihood-ratio form of Hosmer and Lemeshow's test, and the bin that adds most to it.
///
/// No bin was fitted to, so there are as many degrees of freedom as bins.
fn measure(held_out: &OutOfFold) -> Result<Option<(CalibrationBin, Evidence)>> {
    let Some(count) = calibration_bins(held_out) else { return Ok(None) };
    let bins = held_out.calibration_curve(count)?.bins;
    let weight: f64 = bins.iter().map(|bin| bin.weight).sum();
    let mean = |of: &dyn Fn(&CalibrationBin) -> f64| {
        bins.iter().map(|bin| bin.weight * of(bin)).sum::<f64>() / weight
    };
    // Kish's effective number of rows, so that the scale of the weights does not matter.
    let squares = held_out.weights.as_ref().map_or(weight, |all| all.iter().map(|w| w * w).sum());
    let (statistic, df) = (2.0 * weight * weight / squares * mean(&divergence), bins.len() as f64);
    let p_value = Distribution::chi_squared(df)?.sf(statistic);
    let test = TestResult::new("Hosmer-Lemeshow", statistic, p_value).with_df([df]);
    let share = mean(&|bin| bin.observed);
    let gap = mean(&|bin| (bin.observed - bin.predicted).abs()) / (2.0 * share * (1.0 - share));
    let worst = bins.iter().max_by(|a, b| divergence(a).total_cmp(&divergence(b)));
    Ok(worst.map(|&worst| (worst, GAP.at(gap).tested(test))))
}

/// Kullback and Leibler's divergence of a bin's predicted share from its observed one.
fn divergence(bin: &CalibrationBin) -> f64 {
    let term =
        |seen: f64, said: f64| if seen > 0.0 { seen * (seen / said.max(1e-15)).ln() } else { 0.0 };
    term(bin.observed, bin.predicted) + term(1.0 - bin.observed, 1.0 - bin.predicted)
}
