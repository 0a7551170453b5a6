//! Whether classes are separated, or rare.

use fitcheck_core::{Error, ErrorKind};

use super::judgement::{Judgement, Scale};
use super::words::sentence;
use super::{Checked, percent, quoted};
use crate::Severity;
use crate::study::Study;

const ODDS: Scale = Scale("ratio of the commonest class to the rarest", 4.0);

pub(super) fn separation(study: &Study) -> Checked {
    study.require_classes()?;
    let error = match &study.reference {
        Ok(_) => {
            return Ok(Judgement::pass(
                "The classes overlap, so the coefficients are finite without a penalty.",
            ));
        }
        Err(error) if error.kind() == ErrorKind::Separation => error,
        Err(error) => return Err(Error::clone(error).into()),
    };
    let (severity, advice) = match (study.pipeline.model.is_penalised(), study.is_saturated()) {
        (true, true) => {
            (Severity::Note, "Keep the penalty, since so many columns can split any classes.")
        }
        (true, false) => (
            Severity::Warning,
            "Keep the penalty, and do not read the coefficients' sizes, which it sets and the data do not.",
        ),
        (false, _) => (
            Severity::Problem,
            "Add a penalty (a finite C), drop the predictor, or merge its rare levels.",
        ),
    };
    let columns = error.place().column_name.clone();
    Ok(Judgement::found(severity, sentence(error.problem()), advice).columns(columns))
}

pub(super) fn imbalance(study: &Study) -> Checked {
    study.require_classes()?;
    let totals = study.class_totals();
    let (all, most) = (totals.iter().sum::<f64>(), totals.iter().copied().fold(0.0, f64::max));
    let rarest = (0..totals.len()).min_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0);
    let (class, share) =
        (quoted(&study.classes[rarest].to_string()), percent(totals[rarest] / all));
    let evidence = ODDS.at(most / totals[rarest]);
    if !evidence.matters() {
        return Ok(Judgement::pass(format!("The rarest class, {class}, has {share} of the rows."))
            .because(evidence));
    }
    let message = format!(
        "Class {class} has only {share} of the rows, and always guessing the commonest is right {} of the time.",
        percent(most / all)
    );
    let advice = "Judge the model by log loss, ROC AUC or average precision, not by accuracy.";
    let columns = study.schema.formula().response_columns();
    Ok(Judgement::found(Severity::Note, message, advice).because(evidence).columns(columns))
}
