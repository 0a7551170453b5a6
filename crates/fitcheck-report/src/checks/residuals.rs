//! Whether the residuals are normal, and independent of their neighbours.

use fitcheck_core::output::significant;
use fitcheck_core::stats::{
    Distribution, anderson_darling, autocorrelation, ljung_box, probplot, shapiro_wilk,
};
use fitcheck_models::inference::{Alternative, Lm};

use super::judgement::{Judgement, LEVEL, Scale};
use super::{Checked, counted, skip};
use crate::Severity;
use crate::study::{Reference, Study};

const BEND: Scale = Scale("1 - r² of the QQ plot", 0.02);
const CORRELATION: Scale = Scale("absolute correlation of neighbours", 0.15);

pub(super) fn normality(study: &Study) -> Checked {
    let fit = study.linear_fit()?;
    let mut residuals = fit.standardized_residuals();
    residuals.retain(|residual| residual.is_finite());
    let test = shapiro_wilk(&residuals).ok().filter(|_| residuals.len() <= 5_000);
    let test = test.map_or_else(|| anderson_darling(&residuals), Ok)?;
    let evidence = BEND.at(1.0 - probplot(&residuals)?.fit().r_squared).tested(test);
    if !evidence.matters() {
        let clear = "The residuals could be a normal sample.";
        return Ok(Judgement::cleared(evidence, clear, "The residuals depart from the normal"));
    }
    let moment =
        |power| residuals.iter().map(|r| r.powi(power)).sum::<f64>() / residuals.len() as f64;
    let (skewness, kurtosis) =
        (moment(3) / moment(2).powf(1.5), moment(4) / moment(2).powi(2) - 3.0);
    // A skewed distribution has an excess kurtosis of about 1.5 times its squared skewness.
    let is_skewed = skewness.abs() > 0.5 && kurtosis < 3.0 * skewness * skewness + 1.0;
    let (shape, advice) = match (is_skewed, skewness > 0.0, kurtosis > 0.0) {
        (true, true, _) => {
            ("are skewed to the right", "Try the logarithm or the root of the response.")
        }
        (true, false, _) => {
            ("are skewed to the left", "Look for a ceiling on the response, or transform it.")
        }
        (false, _, true) => (
            "have heavy tails",
            "Look for errors among the largest residuals, or transform the response.",
        ),
        (false, _, false) => (
            "have light tails or several peaks",
            "Look for a missing predictor that splits the rows into groups.",
        ),
    };
    let outliers = outliers(fit)?;
    let tail = match outliers.len() {
        0 => String::new(),
        count => format!(", with {}", counted(count, "outlier")),
    };
    let message = format!("The residuals {shape}{tail}, so prediction intervals are off.");
    Ok(Judgement::found(Severity::Warning, message, advice).because(evidence).rows(outliers))
}

/// The rows whose studentised residual is beyond Bonferroni's bound, the largest first.
fn outliers(fit: &Lm) -> Checked<Vec<usize>> {
    let t = Distribution::t(fit.df_residual() as f64 - 1.0)?;
    let bound = t.upper_quantile(LEVEL / 2.0 / fit.n() as f64)?;
    let sizes = fit.studentized_residuals().into_iter().map(f64::abs);
    let mut rows: Vec<_> = sizes.zip(fit.rows().iter()).filter(|one| one.0 > bound).collect();
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(rows.into_iter().map(|(_, row)| row).collect())
}

pub(super) fn independence(study: &Study) -> Checked {
    let fit = study.single_fit()?;
    if study.response.is_sorted() || study.response.iter().rev().is_sorted() {
        return skip("The rows are sorted by the response, so their order says nothing.");
    }
    if !study.classes.is_empty() && study.weights.is_some() {
        return skip("Weighted rows may be counts of cases, which have no order.");
    }
    let (residuals, test) = match study.residuals()? {
        Reference::Linear(fit) => {
            (fit.pearson_residuals(), fit.durbin_watson_against(Alternative::TwoSided)?)
        }
        // Pearson residuals of a 0 or 1 have tails too long for the test.
        _ => (fit.residuals().to_vec(), ljung_box(fit.residuals(), 1)?),
    };
    let correlation = autocorrelation(&residuals, 1)?.values[1];
    let evidence = CORRELATION.at(correlation.abs()).tested(test);
    if !evidence.matters() {
        let clear = "Neighbouring rows' residuals are no more alike than by chance.";
        return Ok(Judgement::cleared(evidence, clear, "Neighbouring residuals are correlated"));
    }
    let message = format!(
        "The residuals of neighbouring rows {} (correlation {}), so standard errors and shuffled folds may mislead.",
        if correlation > 0.0 { "are alike" } else { "alternate" },
        significant(correlation, 2)
    );
    let advice = match correlation > 0.0 {
        true => {
            "If the rows are in order of time or group, add that to the model and split the folds by it."
        }
        false => "Look for a column that alternates down the rows, and add it to the model.",
    };
    Ok(Judgement::found(Severity::Warning, message, advice).because(evidence))
}
