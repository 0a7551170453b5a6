//! Whether predictors repeat each other.

use fitcheck_core::output::{listing, significant};
use fitcheck_core::{Result, Task, WarningKind};
use fitcheck_formula::Formula;
use fitcheck_models::inference::{Lm, lm_weighted};
use fitcheck_table::Table;

use super::judgement::{Judgement, Scale};
use super::{Checked, counted, quoted, skip};
use crate::Severity;
use crate::study::Study;

/// For a term of several columns, the generalised VIF to the power of one over their number.
const INFLATION: Scale = Scale("largest VIF", 10.0);

pub(super) fn judge(study: &Study) -> Checked {
    if study.pipeline.pca.is_some() {
        return skip("Principal components are uncorrelated.");
    }
    if study.is_saturated() {
        return skip("Needs more rows than coefficients.");
    }
    if study.schema.terms().is_empty() {
        return skip("The model has no predictor.");
    }
    let terms = all_terms(study)?;
    // Ridge is the remedy for overlap, so whoever chose it needs only to know.
    let is_ridge = study.task() == Task::Regression && study.pipeline.model.is_penalized();
    let severity = if is_ridge { Severity::Note } else { Severity::Warning };
    let aliased = terms.warnings().into_iter().find(|one| one.kind == WarningKind::AliasedColumns);
    if let Some(aliased) = aliased {
        let names: Vec<_> = aliased.names.iter().map(|name| quoted(name)).collect();
        let message = format!(
            "The data cannot determine {}: {} constant, or a combination of earlier columns.",
            counted(names.len(), "coefficient"),
            listing(&names) + if names.len() == 1 { " is" } else { " are" },
        );
        let advice = "Leave those columns out of the formula, or merge the levels that never meet.";
        return Ok(Judgement::found(severity, message, advice).columns(aliased.names));
    }
    let mut factors = ranked_inflations(study, &terms)?;
    let [(worst, factor), _, ..] = &factors.clone()[..] else {
        return skip("Needs two predictors or more.");
    };
    let evidence = INFLATION.at(*factor);
    if !evidence.matters() {
        let message =
            format!("The largest variance inflation is {}.", significant(evidence.size, 2));
        return Ok(Judgement::pass(message).because(evidence));
    }
    factors.retain(|(_, factor)| *factor >= INFLATION.1);
    let message = format!(
        "{} nearly {} from the others. That makes the standard error of {} {} times as large, but harms no prediction.",
        counted(factors.len(), "term"),
        if factors.len() == 1 { "follows" } else { "follow" },
        quoted(worst),
        significant(factor.sqrt(), 2),
    );
    let advice = "Before reading single coefficients, drop or combine the overlapping predictors, or use PCA.";
    let columns = factors.into_iter().map(|(term, _)| term);
    Ok(Judgement::found(severity, message, advice).because(evidence).columns(columns))
}

/// Each term's variance inflation, the largest first.
pub(crate) fn inflations(study: &Study) -> Result<Vec<(String, f64)>> {
    ranked_inflations(study, &all_terms(study)?)
}

fn ranked_inflations(study: &Study, fit: &Lm) -> Result<Vec<(String, f64)>> {
    // Powers and products overlap with their own columns by construction, which harms nothing.
    // Without an intercept, a column's mean would count as overlap too.
    let (terms, predictors) = (study.schema.terms(), study.schema.predictors());
    let is_plain = study.schema.has_intercept()
        && terms.len() <= predictors.len()
        && !terms.iter().any(|one| one.label.contains(':'));
    let inflations = match is_plain {
        true => fit.vif(),
        false => {
            let columns = Formula::parse("~ .")?.impute(study.pipeline.impute);
            design(study, &study.table.select(&predictors)?, &columns)?.vif()
        }
    };
    let finite = inflations.iter().filter(|one| one.error_factor.is_finite());
    let mut factors: Vec<_> =
        finite.map(|one| (one.term.clone(), one.error_factor.powi(2))).collect();
    factors.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(factors)
}

fn all_terms(study: &Study) -> Result<Lm> {
    let (formula, table) = (study.schema.formula(), &study.table);
    let response =
        formula.response_columns().into_iter().filter(|name| table.position(name).is_some());
    design(study, table, &formula.clone().excluding(response))
}

/// A linear fit of the right side of `formula` to the used rows. Only its design matters, so any
/// response will do.
fn design(study: &Study, table: &Table, formula: &Formula) -> Result<Lm> {
    let (response, weights) = (study.fresh_name("response"), study.weights_where(|_| true));
    let used =
        weights.iter().enumerate().map(|(row, &weight)| (weight > 0.0).then_some((row % 7) as f64));
    lm_weighted(formula.with_response(&response)?, &table.with_column(&response, used)?, weights)
}
