//! The coefficients that a report shows.

use fitcheck_core::Label;
use fitcheck_models::inference::{Coefficient, Robust};
use fitcheck_models::{AnyFit, PipelineFit};
use serde::Serialize;

use super::Study;
use crate::checks::quoted;

/// A model's coefficients.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimates {
    /// Which fit they come from and in what units, in a sentence or two.
    pub caption: String,
    /// The coefficients.
    pub terms: Vec<Estimate>,
}

/// One coefficient of [`Estimates`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// R's name for it.
    pub term: String,
    /// Its class, where there are more than two.
    pub class: Option<Label>,
    /// Its value; NaN if it is not estimable.
    pub estimate: f64,
    /// Its 95% interval. Penalised and multinomial coefficients have none.
    pub interval: Option<(f64, f64)>,
    /// The two-sided p-value against 0, where there is an interval.
    pub p_value: Option<f64>,
}

impl Estimates {
    pub(crate) fn of(study: &Study, is_uneven: bool) -> Option<Self> {
        let unit = match &*study.classes {
            [] => String::new(),
            [_, second] => format!(", as log odds of {}", quoted(&second.to_string())),
            _ => ", as each class's log odds against the mean of all".into(),
        };
        if !study.shows_reference() {
            let per = match (study.pipeline.pca, study.pipeline.scale) {
                (None, true) => "standard deviation of each column",
                _ => "unit of each column",
            };
            let caption = format!("The model's own coefficients{unit}, per {per}.");
            return Some(Self { caption, terms: own(study.fit.as_ref()?) });
        }
        let fit = study.reference.as_ref().ok()?.single()?;
        let is_finite = |line: &Coefficient| line.estimate.is_nan() || line.std_error.is_finite();
        let robust = is_uneven.then(|| fit.robust(Robust::Hc3).ok()).flatten();
        let robust = robust.filter(|lines| lines.iter().all(is_finite));
        let mut caption = match study.pipeline.model.is_penalized() {
            true => format!("Refitted without the penalty, so that intervals are valid{unit}."),
            false => format!("Per unit of each column{unit}."),
        };
        if robust.is_some() {
            caption += " The intervals are robust (HC3), because the errors' spread is uneven.";
        }
        let line = |line: &Coefficient| Estimate {
            term: line.term.clone(),
            class: None,
            estimate: line.estimate,
            interval: line.lower.is_finite().then_some((line.lower, line.upper)),
            p_value: line.p_value.is_finite().then_some(line.p_value),
        };
        let terms = robust.unwrap_or_else(|| fit.coefficients()).iter().map(line).collect();
        Some(Self { caption, terms })
    }
}

fn own(fit: &PipelineFit) -> Vec<Estimate> {
    let mut terms = Vec::new();
    let mut add = |class: Option<&Label>,
                   intercept: f64,
                   slopes: ndarray::ArrayView1<'_, f64>,
                   aliased: &[usize],
                   name: &dyn Fn(usize) -> String| {
        let slope = |(column, &slope): (usize, &f64)| {
            (name(column), if aliased.contains(&column) { f64::NAN } else { slope })
        };
        let all = [("(Intercept)".into(), intercept)].into_iter();
        terms.extend(all.chain(slopes.iter().enumerate().map(slope)).map(|(term, estimate)| {
            Estimate { term, class: class.cloned(), estimate, interval: None, p_value: None }
        }));
    };
    match fit.model() {
        AnyFit::Linear(fit) => {
            add(None, fit.intercept(), fit.coefficients(), fit.aliased(), &|j| fit.column_name(j));
        }
        AnyFit::Logistic(fit) => {
            let (classes, intercepts) = (fit.modeled_classes(), fit.intercepts());
            for (index, slopes) in fit.coefficients().rows().into_iter().enumerate() {
                let class = classes.get(index).filter(|_| classes.len() > 1);
                add(class, intercepts[index], slopes, fit.aliased(), &|j| fit.column_name(j));
            }
        }
    }
    terms
}
