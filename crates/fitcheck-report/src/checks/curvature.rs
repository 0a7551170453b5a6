//! Whether the residuals follow a curve, along a predictor or along the fitted values.

use fitcheck_core::stats::{Distribution, TestResult};
use fitcheck_models::inference::Inference;
use rayon::prelude::*;

use super::judgement::{Judgement, Scale, ranked};
use super::{Checked, percent, quoted, skip};
use crate::Evidence;
use crate::study::{Predictor, Reference, Study};

const GAIN: Scale = Scale("share of the deviance in the curve", 0.02);
const PROBLEM: f64 = 0.5;

pub(super) fn judge(study: &Study) -> Checked {
    let fits: Vec<&Inference> = match study.residuals()? {
        Reference::Pairs(pairs) => pairs.iter().map(|pair| &**pair).collect(),
        one => one.single().into_iter().collect(),
    };
    let is_linear = study.classes.is_empty();
    let (mut by_column, mut overall) = (Vec::new(), Vec::new());
    for fit in &fits {
        let (probe, predictors) = (Probe::new(fit, is_linear), Predictor::of_fit(fit)?);
        let numeric = predictors.par_iter().filter(|one| !one.is_text());
        by_column.par_extend(
            numeric.filter_map(|one| Some((Some(one.name), probe.along(&one.values)?))),
        );
        // One surprising row can drive the logistic form of RESET by itself.
        let along_fit = match is_linear {
            true => fit.reset().ok().map(of_reset),

            false => probe.along(fit.linear_predictor()),
        };
        overall.extend(along_fit.map(|evidence| (None, evidence)));
    }
    // The fitted values get half of the chance of a false alarm, however many predictors share the rest.
    let mut all: Vec<_> = ranked(by_column).into_iter().chain(ranked(overall)).collect();
    all.iter_mut().for_each(|(_, evidence)| *evidence = evidence.clone().among(2));
    // A predictor comes first where both matter, since it says where to look.
    all.sort_by_key(|(_, evidence)| (!evidence.matters(), !evidence.is_significant()));
    let Some((column, evidence)) = all.first().cloned() else {
        return skip("Needs a numeric predictor with three values or more.");
    };
    if !evidence.matters() {
        let clear = "The residuals show no curve beyond chance.";
        return Ok(Judgement::cleared(evidence, clear, "The residuals curve"));
    }
    let (share, loss) =
        (percent(evidence.size), if is_linear { "squared error" } else { "deviance" });
    let along = column.map_or("the fitted values".into(), quoted);
    let message =
        format!("The residuals curve along {along}; the curve holds {share} of the {loss}.");
    let advice = match column {
        _ if study.pipeline.pca.is_some() => {
            "Keep more components, or transform skewed predictors.".into()
        }
        Some(name) if name.chars().all(|c| c.is_alphanumeric() || "._".contains(c)) => {
            format!(
                "Let the model bend, with `ns({name}, 3)` or `poly({name}, 2)`, or transform the column."
            )
        }
        Some(_) => {
            "Let the model bend, with `ns` or `poly` of that column, or transform it.".into()
        }
        None if is_linear => "Add interactions or curved terms, or transform the response.".into(),
        None => "Add interactions or curved terms.".to_owned(),
    };
    let mut columns = Vec::new();
    for name in all.iter().filter(|(_, evidence)| evidence.matters()).filter_map(|one| one.0) {
        if !columns.contains(&name) {
            columns.push(name);
        }
    }
    Ok(Judgement::found(evidence.severity(PROBLEM), message, advice)
        .because(evidence)
        .columns(columns))
}

fn of_reset(test: TestResult) -> Evidence {
    GAIN.at(1.0 / (1.0 + test.df[1] / (test.df[0] * test.statistic))).tested(test)
}

/// What the score test of any added column needs to know of a fit.
struct Probe {
    /// The weights of the least-squares problem that the fit solves.
    working: Vec<f64>,
    /// Each row's weighted residual.
    pulls: Vec<f64>,
    dispersion: f64,
    deviance: f64,
}

impl Probe {
    fn new(fit: &Inference, is_linear: bool) -> Self {
        let weight = |i: usize| fit.weights().map_or(1.0, |weights| weights[i]);
        let (fitted, residuals, deviance) = (fit.fitted(), fit.residuals(), fit.deviance());
        let variance = |i: usize| if is_linear { 1.0 } else { fitted[i] * (1.0 - fitted[i]) };
        Self {
            working: (0..fit.n()).map(|i| weight(i) * variance(i)).collect(),
            pulls: (0..fit.n()).map(|i| weight(i) * residuals[i]).collect(),
            dispersion: if is_linear { deviance / fit.df_residual() as f64 } else { 1.0 },
            deviance,
        }
    }

    /// The score test of the square and cube of `x`.
    ///
    /// They are made orthogonal only to `x`, and each score gets the larger of its model-based and its
    /// sandwich variance. Both err towards passing: neither an outlier nor an uneven spread passes for
    /// a curve.
    fn along(&self, x: &[f64]) -> Option<Evidence> {
        let bends = bends(x, &self.working);
        let (mut gain, mut statistic) = (0.0, 0.0);
        for bend in &bends {
            let terms = || bend.iter().zip(&self.pulls).map(|(bend, pull)| bend * pull);
            let square = terms().sum::<f64>().powi(2);
            gain += square;
            statistic += square / terms().map(|term| term * term).sum::<f64>().max(self.dispersion);
        }
        let df = bends.len() as f64;
        let p_value = Distribution::chi_squared(df).ok()?.sf(statistic);
        let test = TestResult::new("score test", statistic, p_value).with_df([df]);
        Some(GAIN.at((gain / self.deviance).min(1.0)).tested(test))
    }
}

/// The orthonormal polynomials of degrees 2 and 3, as far as the distinct values of `x` allow.
fn bends(x: &[f64], weights: &[f64]) -> Vec<Vec<f64>> {
    let dot = |a: &[f64], b: &[f64]| -> f64 {
        a.iter().zip(b).zip(weights).map(|((a, b), weight)| a * b * weight).sum()
    };
    let (least, most) = x.iter().fold((x[0], x[0]), |(low, high), &x| (low.min(x), high.max(x)));
    let mut basis = vec![vec![weights.iter().sum::<f64>().sqrt().recip(); x.len()]];
    while basis.len() < 4 && least < most {
        let last = basis.iter().last().into_iter().flatten();
        let mut next: Vec<_> =
            last.zip(x).map(|(q, x)| q * ((x - least) / (most - least))).collect();
        let before = dot(&next, &next);
        for earlier in &basis {
            let share = dot(&next, earlier);
            next.iter_mut().zip(earlier).for_each(|(next, q)| *next -= share * q);
        }
        let after = dot(&next, &next);
        if after <= 1e-12 * before || after.is_nan() {
            break;
        }
        next.iter_mut().for_each(|next| *next /= after.sqrt());
        basis.push(next);
    }
    basis.split_off(basis.len().min(2))
}
