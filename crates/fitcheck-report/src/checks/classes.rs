//! Whether classes are separated, or rare.

use fitcheck_core::Error;
use fitcheck_formula::Term;

use super::judgement::{Judgement, Scale};
use super::words::sentence;
use super::{Checked, percent, quoted};
use crate::Severity;
use crate::study::{Reference, Study};

const ODDS: Scale = Scale("ratio of the commonest class to the rarest", 4.0);

pub(super) fn separation(study: &Study) -> Checked {
    study.require_classes()?;
    let Some(error) = &study.separation else {
        study.reference.as_ref().map_err(Error::clone)?;
        return Ok(Judgement::pass(
            "The classes overlap, so the coefficients are finite without a penalty.",
        ));
    };
    let (severity, advice) = match (study.pipeline.model.is_penalized(), study.is_saturated()) {
        (true, true) => {
            (Severity::Note, "Keep the penalty, since so many columns can split any classes.")
        }
        (true, false) => (
            Severity::Warning,
            "Keep the penalty, and read nothing into the coefficients' sizes, since it alone limits them.",
        ),
        (false, _) => (
            Severity::Problem,
            "Add a penalty (a finite C), drop the predictor, or merge its rare levels.",
        ),
    };
    // The solver stops at the first proof, so its "partial" may be complete.
    let fact = error.problem().split_once(": ").map_or(error.problem(), |(_, fact)| fact);
    let message = sentence(&format!("{fact} without a penalty"));
    let column = error.place().column_name.as_ref().map(|name| {
        let holds = |term: &&Term| study.schema.column_names()[term.columns.clone()].contains(name);
        study.schema.terms().iter().find(holds).map_or(name, |term| &term.label)
    });
    // A reference fit, if there is one, has left out the rows whose class is certain.
    let fit = study.reference.as_ref().ok().and_then(Reference::single);
    let certain = fit.map(|fit| study.rows.without(&fit.rows().to_vec()).to_vec());
    Ok(Judgement::found(severity, message, advice)
        .columns(column)
        .rows(certain.unwrap_or_default()))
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
    Ok(Judgement::found(Severity::Note, message, advice)
        .because(evidence)
        .columns(columns)
        .class(&study.classes[rarest]))
}
