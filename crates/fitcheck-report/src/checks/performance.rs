//! Whether the model beats a constant on held-out rows, and does as well there as on its own.

use fitcheck_core::Task;
use fitcheck_core::output::significant;
use fitcheck_core::stats::{TestResult, mean, normal_cdf, normal_ppf};
use fitcheck_validate::Score;

use super::judgement::{Judgement, Scale};
use super::{Checked, quoted, skip};
use crate::Severity;
use crate::study::Study;

const KEPT: Scale = Scale("held-out loss over the baseline's", 0.99);
const GROWTH: Scale = Scale("held-out loss over training loss", 1.25);
const PROBLEM: f64 = 4.0;

/// A log loss near 0 can double and be no worse for any use, so the gap must also be this share of
/// the baseline's.
const LEAST_GAP: f64 = 0.05;

/// The score that the checks judge by. Its `power` is a mean loss: squared error or log loss.
struct Loss<'a> {
    score: &'a Score,
    name: &'static str,
    power: i32,
}

fn loss(study: &Study) -> Checked<Loss<'_>> {
    let score = study.cross_validation()?.metric(study.loss())?;
    if score.estimate.is_nan() || score.baseline.is_nan() {
        return skip("The held-out loss is undefined.");
    }
    Ok(match study.task() {
        Task::Regression => Loss { score, name: "RMSE", power: 2 },
        Task::Classification => Loss { score, name: "log loss", power: 1 },
    })
}

/// Here the burden of proof is on the model, so there is no test to pass.
pub(super) fn baseline(study: &Study) -> Checked {
    let Loss { score, name, power } = loss(study)?;
    let evidence = KEPT.at((score.estimate / score.baseline).powi(power));
    let [own, constant] = [score.estimate, score.baseline].map(|value| significant(value, 3));
    let guess = if power == 2 { "the mean" } else { "the classes' shares" };
    let scores =
        format!("The held-out {name} is {own}, against {constant} for always predicting {guess}");
    if !evidence.matters() {
        let is_unclear = score.interval.is_some_and(|(_, upper)| upper >= score.baseline);
        let doubt = if is_unclear { ", though its interval reaches that" } else { "" };
        return Ok(Judgement::pass(format!("{scores}{doubt}.")).because(evidence));
    }
    let advice =
        "Do not predict with this model; try other predictors, fewer of them, or more rows.";
    Ok(Judgement::found(evidence.severity(1.0), scores + ".", advice).because(evidence))
}

pub(super) fn overfitting(study: &Study) -> Checked {
    if study.is_saturated() && !study.pipeline.model.is_penalized() {
        return saturation(study);
    }
    let Loss { score, name, power } = loss(study)?;
    let folds = score.train_scores.as_deref().unwrap_or_default();
    let train = folds.iter().map(|fold| fold.powi(power)).sum::<f64>() / folds.len() as f64;
    let (test, baseline) = (score.estimate.powi(power), score.baseline.powi(power));
    let Some((lower, _)) = score.interval.filter(|_| test > 1e-20 * baseline) else {
        return Ok(Judgement::pass("The model makes no error on held-out rows."));
    };
    // The training loss is known far better than the held-out one, whose interval gives the error.
    let z = normal_ppf(0.975) * (test - train) / (test - lower.max(0.0).powi(power));
    let evidence = GROWTH.at(test / train).tested(TestResult::new("z test", z, normal_cdf(-z)));
    let [own, new] = [mean(folds)?, score.estimate].map(|one| significant(one, 3));
    let scores = format!("The {name} is {own} on training rows and {new} on held-out rows");
    if !evidence.matters() || (power == 1 && test - train < LEAST_GAP * baseline) {
        return Ok(Judgement::pass(scores + ".").because(evidence));
    }
    // Training sets this unequal come from folds by time or by large groups, which extrapolate.
    let sizes = study.cross_validation()?.folds.iter().map(|fold| fold.train_size);
    let (cause, advice) = match sizes.clone().max() > sizes.min().map(|least| 3 * least / 2) {
        true => (
            "does not carry over to other times or groups",
            "Model what changes between them, or use fewer terms, and quote only the held-out score.",
        ),
        false => (
            "has learned noise",
            "Use fewer terms, a stronger penalty or more rows, and quote only the held-out score.",
        ),
    };
    let message = format!("{scores}, so the model {cause}.");
    // A penalised model may fit its own rows closely and still be the best there is.
    let problem = if study.pipeline.model.is_penalized() { f64::INFINITY } else { PROBLEM };
    Ok(Judgement::found(evidence.severity(problem), message, advice).because(evidence))
}

fn saturation(study: &Study) -> Checked {
    let (rows, coefficients) = (study.rows.len(), study.width() + 1);
    let message = format!(
        "With {coefficients} coefficients for {rows} rows, the model can fit any response exactly."
    );
    let terms = study.schema.terms().iter();
    let greedy: Vec<_> = terms.filter(|term| 2 * term.columns.len() > rows.max(4)).collect();
    let advice = match greedy.first() {
        Some(term) => {
            format!("Leave out {}, which has a level for nearly every row.", quoted(&term.label))
        }
        None => "Use fewer terms, a penalty or PCA.".into(),
    };
    Ok(Judgement::found(Severity::Problem, message, advice)
        .columns(greedy.iter().map(|term| &term.label)))
}
