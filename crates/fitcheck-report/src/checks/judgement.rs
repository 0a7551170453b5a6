//! Weighing evidence, and wording the result.

use fitcheck_core::Label;
use fitcheck_core::stats::TestResult;
use fitcheck_table::Table;

use crate::{Evidence, Finding, FindingId, Passed, Severity};

/// Six checks of a correct model can fail by chance, and they share 5%.
pub(super) const LEVEL: f64 = 0.05 / 6.0;

/// A measure of size, and where it starts to matter.
#[derive(Clone, Copy)]
pub(super) struct Scale(pub(super) &'static str, pub(super) f64);

impl Scale {
    pub(super) fn at(self, size: f64) -> Evidence {
        Evidence { measure: self.0, size, threshold: self.1, test: None }
    }
}

impl Evidence {
    pub(super) fn tested(self, test: TestResult) -> Self {
        Self { test: Some(test), ..self }
    }

    /// Allows for this being one of so many `tries`, by Bonferroni's rule.
    pub(super) fn among(mut self, tries: usize) -> Self {
        self.test.iter_mut().for_each(|test| test.p_value = (test.p_value * tries as f64).min(1.0));
        self
    }

    pub(super) fn is_significant(&self) -> bool {
        self.test.as_ref().is_none_or(|test| test.p_value < LEVEL)
    }

    pub(super) fn is_large(&self) -> bool {
        self.size >= self.threshold
    }

    pub(super) fn matters(&self) -> bool {
        self.is_significant() && self.is_large()
    }

    /// A warning, or a problem from this size on.
    pub(super) fn severity(&self, problem: f64) -> Severity {
        if self.size >= problem { Severity::Problem } else { Severity::Warning }
    }
}

/// Allows each candidate for the number of others, and puts the most telling first.
pub(super) fn ranked<T>(candidates: Vec<(T, Evidence)>) -> Vec<(T, Evidence)> {
    let tries = candidates.len();
    let mut all: Vec<_> = candidates.into_iter().map(|(of, one)| (of, one.among(tries))).collect();
    all.retain(|(_, evidence)| !evidence.size.is_nan());
    all.sort_by(|(_, a), (_, b)| {
        let standing = |one: &Evidence| (one.matters(), one.is_significant());
        standing(b)
            .cmp(&standing(a))
            .then((b.size / b.threshold).total_cmp(&(a.size / a.threshold)))
    });
    all
}

/// What a check concludes. Without a severity, it passed.
#[derive(Default)]
pub(crate) struct Judgement {
    severity: Option<Severity>,
    message: String,
    advice: String,
    evidence: Option<Evidence>,
    rows: Vec<usize>,
    columns: Vec<String>,
    class: Option<Label>,
}

pub(crate) enum Outcome {
    Found(Finding),
    Passed(Passed),
}

impl Judgement {
    pub(super) fn pass(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// A pass that says `clear`, unless there is an effect that is real but small.
    pub(super) fn cleared(evidence: Evidence, clear: &str, effect: &str) -> Self {
        match evidence.test.is_some() && evidence.is_significant() {
            true => Self::pass(format!("{effect}, but too little to matter.")),
            false => Self::pass(clear),
        }
        .because(evidence)
    }

    pub(super) fn found(
        severity: Severity,
        message: impl Into<String>,
        advice: impl Into<String>,
    ) -> Self {
        Self { severity: Some(severity), advice: advice.into(), ..Self::pass(message) }
    }

    pub(super) fn because(self, evidence: Evidence) -> Self {
        Self { evidence: Some(evidence), ..self }
    }

    pub(super) fn rows(self, rows: impl IntoIterator<Item = usize>) -> Self {
        Self { rows: rows.into_iter().collect(), ..self }
    }

    pub(super) fn columns(self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), ..self }
    }

    pub(super) fn class(self, class: &Label) -> Self {
        Self { class: Some(class.clone()), ..self }
    }

    pub(crate) fn conclude(self, id: FindingId, table: &Table) -> Outcome {
        let Self { severity, message, advice, evidence, rows, columns, class } = self;
        let Some(severity) = severity else {
            return Outcome::Passed(Passed { id, message, evidence });
        };
        let lines = rows.iter().filter_map(|&row| table.line(row)).collect();
        Outcome::Found(Finding {
            id,
            severity,
            message,
            advice,
            evidence,
            rows,
            lines,
            columns,
            class,
        })
    }
}
