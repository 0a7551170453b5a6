//! The result of a check.

use fitcheck_core::{Label, Task, Warning, WarningKind};
use fitcheck_validate::{LearningCurve, Score};
use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::checks::{self, Outcome, Skip, counted};
use crate::study::Study;
use crate::{Estimates, Finding, FindingId, NotApplicable, Passed, Severity};

/// With fewer rows, only gross faults are significant.
const FEW_ROWS: usize = 30;

/// What [`check`](crate::check()) found.
///
/// It prints as text (`{:#}` adds a terminal's colours), serialises as JSON, and is a page by
/// [`save_html`](Self::save_html).
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The conclusion, in a sentence.
    pub verdict: String,
    /// The formula.
    pub formula: String,
    /// The steps, model and penalty, in words.
    pub model: String,
    /// Whether the model predicts numbers or classes.
    pub task: Task,
    /// The sorted classes; none for regression.
    pub classes: Vec<Label>,
    /// The column of weights, if there is one.
    pub weights: Option<String>,
    /// How many rows were used.
    pub n: usize,
    /// What was found, the most severe first.
    pub findings: Vec<Finding>,
    /// The checks that found nothing.
    pub passed: Vec<Passed>,
    /// The checks that do not apply, or could not be run.
    pub not_applicable: Vec<NotApplicable>,
    /// The folds in words, if the model could be cross-validated.
    pub splitter: Option<String>,
    /// The cross-validated scores. They serialise as a map by name.
    #[serde(serialize_with = "by_name")]
    pub metrics: Vec<Score>,
    /// The coefficients, if any exist.
    pub coefficients: Option<Estimates>,
    /// The learning curve, if it was asked for and there are rows enough.
    pub learning_curve: Option<LearningCurve>,
    /// Dropped rows, aliased columns and whatever else the fits disclosed.
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    pub(crate) study: Study,
}

fn by_name<S: Serializer>(scores: &[Score], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(scores.iter().map(|score| (&score.metric, score)))
}

impl Report {
    pub(crate) fn new(mut study: Study) -> Self {
        let outcomes: Vec<_> =
            FindingId::ALL.par_iter().map(|&id| (id, checks::run(id, &study))).collect();
        let (mut findings, mut passed, mut not_applicable) = (Vec::new(), Vec::new(), Vec::new());
        for (id, outcome) in outcomes {
            match outcome.map(|outcome| outcome.conclude(id, &study.table)) {
                Ok(Outcome::Found(finding)) => findings.push(finding),
                Ok(Outcome::Passed(pass)) => passed.push(pass),
                Err(Skip(reason)) => not_applicable.push(NotApplicable { id, reason }),
            }
        }
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        let is_uneven = findings.iter().any(|one| one.id == FindingId::Heteroscedasticity);
        let validation = study.validation.as_ref().ok();
        Self {
            verdict: verdict(&findings, passed.len(), &study),
            formula: study.schema.formula().to_string(),
            model: study.pipeline.to_string(),
            task: study.task(),
            classes: study.classes.to_vec(),
            weights: study.weights_name.clone(),
            n: study.rows.len(),
            findings,
            passed,
            not_applicable,
            splitter: validation.map(|cv| cv.splitter.clone()),
            metrics: validation.map_or(Vec::new(), |cv| cv.metrics.clone()),
            coefficients: Estimates::of(&study, is_uneven),
            warnings: study.warnings(),
            learning_curve: study.curve.take(),
            study,
        }
    }

    /// The finding of this check, if it made one.
    pub fn finding(&self, id: FindingId) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.id == id)
    }

    /// The severity of the worst finding. `report.worst() >= Some(Severity::Warning)` makes a gate.
    pub fn worst(&self) -> Option<Severity> {
        self.findings.iter().map(|finding| finding.severity).max()
    }

    /// The warnings that no finding repeats.
    pub(crate) fn remarks(&self) -> impl Iterator<Item = &Warning> {
        self.warnings.iter().filter(|warning| match warning.kind {
            WarningKind::DroppedRows => false,
            WarningKind::AliasedColumns => self.finding(FindingId::Collinearity).is_none(),
            _ => true,
        })
    }
}

fn verdict(findings: &[Finding], passed: usize, study: &Study) -> String {
    let count = |severity| findings.iter().filter(|one| one.severity == severity).count();
    let [problems, warnings, notes] =
        [Severity::Problem, Severity::Warning, Severity::Note].map(count);
    let opening = match (problems, warnings) {
        (1.., _) => "Do not trust this model yet",
        (0, 1..) => "Use this model with care",
        _ if study.validation.is_err() => "No fault found, but the model is untested on new rows",
        _ if study.rows.len() < FEW_ROWS => "No fault found, but so few rows can hide one",
        _ => "No fault found",
    };
    let tallies = [(problems, "problem"), (warnings, "warning"), (notes, "note")];
    let tallies = tallies.into_iter().filter(|tally| tally.0 > 0);
    let mut parts: Vec<_> = tallies.map(|(count, noun)| counted(count, noun)).collect();
    parts.push(format!("{} passed", counted(passed, "check")));
    format!("{opening}: {}.", parts.join(", "))
}
