//! Whether one predictor gives the response away.

use fitcheck_core::WarningKind;
use fitcheck_core::stats::{TestResult, linregress, sort_key, sorted_by_key};
use fitcheck_models::inference::Inference;
use fitcheck_validate::Metric;
use rayon::prelude::*;

use super::judgement::{Judgement, Scale, ranked};
use super::{Checked, percent, quoted, skip};
use crate::study::{Groups, Predictor, Study};
use crate::{Evidence, Severity};

const NUMBERS: Scale = Scale("R² of one predictor", 0.99);
/// A lone predictor is often a second measurement of the same thing, as in a calibration line.
const LONE: Scale = Scale(NUMBERS.0, 0.9999);
/// Goodman and Kruskal's tau is R² for classes. It is about 0.9 where one label in 40 is wrong.
const LEVELS: Scale = Scale("tau of one predictor", 0.9);
const RANKING: Scale = Scale("ROC AUC of one predictor", 0.995);

const ADVICE: &str =
    "Leave out whatever is derived from the response, or will not be known when you predict.";

pub(super) fn is_exact(fit: &Inference) -> bool {
    fit.warnings().iter().any(|warning| warning.kind == WarningKind::PerfectFit)
}

pub(super) fn judge(study: &Study) -> Checked {
    let predictors = study.predictors()?;
    let scale = if predictors.len() == 1 { LONE } else { NUMBERS };
    let measure = |predictor: &Predictor<'_>| match study.classes.len() {
        0 => of_numbers(predictor, &study.response, scale),
        classes => of_classes(predictor, &study.response, classes),
    };
    let all =
        ranked(predictors.par_iter().filter_map(|one| Some((one.name, measure(one)?))).collect());
    let columns: Vec<_> = all.iter().filter(|one| one.1.matters()).map(|one| one.0).collect();
    let fit = study.reference.as_ref().ok().and_then(|reference| reference.single());
    if columns.is_empty() && fit.is_some_and(|fit| is_exact(fit) && fit.df_residual() > 1) {
        let message = "The response is an exact function of the predictors.";
        return Ok(
            Judgement::found(Severity::Problem, message, ADVICE).columns(study.schema.predictors())
        );
    }
    let Some((name, evidence)) = all.into_iter().next() else {
        return skip("Needs a predictor that varies, and rows enough.");
    };
    let (name, share) = (quoted(name), percent(evidence.size.max(0.0)));
    let feat = match evidence.measure == RANKING.0 {
        true => format!("ranks {share} of pairs of rows correctly"),
        false => format!("accounts for {share} of the response"),
    };
    if !evidence.matters() {
        return Ok(
            Judgement::pass(format!("The strongest predictor, {name}, {feat}.")).because(evidence)
        );
    }
    let message = format!("By itself, {name} {feat}, which is suspiciously good.");
    let severity =
        if study.classes.is_empty() { evidence.severity(1.0 - 1e-9) } else { Severity::Warning };
    Ok(Judgement::found(severity, message, ADVICE).because(evidence).columns(columns))
}

fn of_numbers(predictor: &Predictor<'_>, y: &[f64], scale: Scale) -> Option<Evidence> {
    if predictor.is_text() {
        let between = predictor.levels()?.compare(y, 1);
        return Some(scale.at(between.explained()).tested(between.test("F test")?));
    }
    let mut line = linregress(&*predictor.values, y).ok()?;
    // Ranks see through a logarithm or any other rising function. A few of them agree by luck.
    if line.r_squared > 0.25 && y.len() >= 30 && scale.1 < LONE.1 {
        let by_rank = linregress(ranks(&predictor.values), ranks(y)).ok()?;
        line = if by_rank.r_squared > line.r_squared.max(scale.1) { by_rank } else { line };
    }
    let test = TestResult::new("t test", line.slope / line.slope_std_error, line.p_value);
    Some(scale.at(line.r_squared).tested(test))
}

fn of_classes(predictor: &Predictor<'_>, codes: &[f64], classes: usize) -> Option<Evidence> {
    if let Some(levels) = predictor.levels() {
        let indicator =
            |class: usize| codes.iter().map(move |&code| f64::from(code == class as f64));
        let each =
            (0..classes).map(|class| levels.compare(&indicator(class).collect::<Vec<_>>(), 1));
        let all = each.reduce(|mut all, one| {
            all.squares = [0, 1].map(|sum| all.squares[sum] + one.squares[sum]);
            all
        })?;
        return Some(LEVELS.at(all.explained()).tested(all.test("F test")?));
    }
    let between = Groups::coded(codes, classes).compare(&predictor.values, 1);
    let test = between.test("F test")?;
    if classes > 2 {
        return Some(NUMBERS.at(between.explained()).tested(test));
    }
    // A handful of rows can be the extremes of an honest predictor.
    between.means.iter().all(|&(size, _)| size >= 10).then_some(())?;
    let area = Metric::RocAuc.score(codes, &*predictor.values).ok()?;
    Some(RANKING.at(area.max(1.0 - area)).tested(test))
}

/// Each value's rank, with ties sharing their mean.
fn ranks(values: &[f64]) -> Vec<f64> {
    let order =
        sorted_by_key(&values.iter().copied().zip(0..).collect::<Vec<_>>(), |one| sort_key(one.0));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0.0);
    for ties in order.chunk_by(|a, b| a.0 == b.0) {
        ties.iter().for_each(|&(_, row)| ranks[row] = below + ties.len() as f64 / 2.0);
        below += ties.len() as f64;
    }
    ranks
}
