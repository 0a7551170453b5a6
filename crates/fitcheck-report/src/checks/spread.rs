//! Whether the residuals spread alike everywhere.

use fitcheck_core::output::significant;
use rayon::prelude::*;

use super::judgement::{Judgement, Scale, ranked};
use super::{Checked, quoted, skip};
use crate::Severity;
use crate::study::{Groups, Predictor, Study};

const RATIO: Scale = Scale("ratio of the widest spread to the narrowest", 1.5);

/// Levene's test compares the mean absolute residual between levels, or between thirds of a number.
/// That names the column and gives a size. Breusch-Pagan is more sensitive to a steady trend along
/// several columns, so it can vouch for the fitted values too.
pub(super) fn judge(study: &Study) -> Checked {
    let fit = study.linear_fit()?;
    let sizes: Vec<_> = fit.standardized_residuals().into_iter().map(f64::abs).collect();
    // A rare level's spread is too uncertain to measure a ratio by.
    let least = (fit.n() / 100).clamp(5, 200);
    let compare = |groups: Groups| {
        let between = groups.compare(&sizes, least);
        let means = || between.means.iter().map(|group| group.1);
        let ratio = means().fold(0.0, f64::max) / means().fold(f64::INFINITY, f64::min);
        Some(RATIO.at(ratio).tested(between.test("Levene")?))
    };
    let predictors = Predictor::of_fit(fit)?;
    let by_column = predictors.par_iter().filter_map(|predictor| {
        let groups = predictor.levels().or_else(|| Groups::thirds(&predictor.values).ok())?;
        Some((Some(predictor), compare(groups)?))
    });
    let mut all: Vec<_> = by_column.collect();
    if let Some(fitted) = compare(Groups::thirds(fit.fitted())?) {
        all.extend(fit.breusch_pagan().ok().map(|test| (None, fitted.clone().tested(test))));
        all.push((None, fitted));
    }
    let all = ranked(all);
    let Some((predictor, evidence)) = all.first().cloned() else {
        return skip("Needs more rows, or a predictor that varies.");
    };
    if !evidence.matters() {
        let clear = "The residuals' spread changes no more than by chance.";
        return Ok(Judgement::cleared(evidence, clear, "The residuals' spread changes"));
    }
    let place = match predictor {
        Some(predictor) if predictor.levels().is_some() => {
            format!("level of {}", quoted(predictor.name))
        }
        Some(predictor) => format!("third of {}", quoted(predictor.name)),
        None => "third of the fitted values".into(),
    };
    let message = format!(
        "The residuals spread {} times as wide in one {place} as in another, so the usual standard \
         errors and prediction intervals are off.",
        significant(evidence.size, 2)
    );
    let advice = "Use robust standard errors (HC3), weight the rows, or transform the response.";
    let guilty = all.iter().filter(|(_, evidence)| evidence.matters());
    let columns = guilty.filter_map(|(predictor, _)| Some((*predictor)?.name));
    Ok(Judgement::found(Severity::Warning, message, advice).because(evidence).columns(columns))
}
