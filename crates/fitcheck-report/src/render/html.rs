//! A report as one page that needs no other file.

use std::path::Path;

use fitcheck_core::output::{p_value, printable, significant, write_file};
use fitcheck_core::{Error, ErrorKind, Result};
use fitcheck_plot::Figure;
use minijinja::{Environment, Value, context};
use rayon::prelude::*;

use super::{SCORE_HEADER, interval, score_cells};
use crate::{Estimate, Finding, Report};

/// A phone shows a figure of this size at about three quarters, where its text is still legible.
const SIZE: (u32, u32) = (460, 350);

const INTERCEPT: &str = "(Intercept)";

const MOST_COEFFICIENTS: usize = 60;

impl Report {
    /// The report as one HTML page, with its styles and pictures inside and no script.
    pub fn to_html(&self) -> Result<String> {
        let mut environment = Environment::new();
        environment.set_trim_blocks(true);
        environment.set_lstrip_blocks(true);
        // The name's extension turns escaping on.
        let page =
            environment.render_named_str("page.html", include_str!("page.html"), self.context());
        page.map_err(|cause| {
            let problem = format!("the page could not be made: {cause}");
            Error::new(ErrorKind::InvalidValue, problem, "print the report as text")
        })
    }

    /// Writes [`to_html`](Self::to_html) to a file, whole or not at all.
    pub fn save_html(&self, path: impl AsRef<Path>) -> Result<()> {
        let page = self.to_html()?;
        write_file(path.as_ref(), |file| file.write_all(page.as_bytes()))
    }

    fn context(&self) -> Value {
        let finding = |finding: &Finding| {
            context! {
                id => finding.id,
                severity => finding.severity,
                title => finding.id.words()[2],
                message => finding.message,
                advice => finding.advice,
                places => self.places(finding),
                evidence => finding.evidence.as_ref().map(ToString::to_string),
                figure => self.figure_of(finding).and_then(inline),
            }
        };
        let pictures = |figures: Vec<Figure>| -> Vec<_> {
            figures.into_par_iter().filter_map(inline).collect()
        };
        let terms = self.coefficients.as_ref().map_or(&[][..], |all| &all.terms);
        let shown = &terms[..terms.len().min(MOST_COEFFICIENTS)];
        // Only standardised slopes can be compared by eye.
        let is_comparable = self.study.pipeline.scale
            && shown.iter().all(|one| one.interval.is_none())
            && self.study.fit.is_some();
        let slopes = shown.iter().filter(|one| is_comparable && one.term != INTERCEPT);
        let largest = slopes.map(|one| one.estimate.abs()).fold(0.0, f64::max);
        let passed = self.passed.iter().map(|one| (one.id.words()[1], &one.message));
        let skipped = self.not_applicable.iter().map(|one| (one.id.words()[1], &one.reason));
        context! {
            style => Value::from_safe_string(include_str!("page.css").into()),
            version => env!("CARGO_PKG_VERSION"),
            verdict => self.verdict,
            worst => self.worst(),
            formula => self.formula,
            description => self.description(),
            findings => self.findings.par_iter().map(finding).collect::<Vec<_>>(),
            splitter => self.splitter,
            score_header => SCORE_HEADER,
            scores => self.metrics.iter().map(score_cells).collect::<Vec<_>>(),
            performance_figures => pictures(self.performance_figures()),
            caption => self.coefficients.as_ref().map(|all| &all.caption),
            coefficients => shown.iter().map(|one| coefficient(one, largest)).collect::<Vec<_>>(),
            unshown_coefficients => terms.len() - shown.len(),
            has_bars => largest > 0.0,
            has_intervals => shown.iter().any(|one| one.interval.is_some()),
            passed => passed.collect::<Vec<_>>(),
            skipped => skipped.collect::<Vec<_>>(),
            other_figures => pictures(self.other_figures()),
            remarks => self.remarks().map(|remark| &remark.message).collect::<Vec<_>>(),
        }
    }
}

/// The figure's SVG, which escapes its own text. One that these data do not allow is left out.
fn inline(figure: Figure) -> Option<Value> {
    figure.size(SIZE.0, SIZE.1).to_svg().ok().map(Value::from_safe_string)
}

/// A slope has a bar, as a share of the `largest`, unless that is 0.
fn coefficient(one: &Estimate, largest: f64) -> Value {
    let bar = Some((50.0 * one.estimate / largest).round())
        .filter(|bar| bar.is_finite() && one.term != INTERCEPT);
    context! {
        bar,
        term => printable(&one.term),
        class => one.class.as_ref().map(|class| printable(&class.to_string())),
        estimate => significant(one.estimate, 4),
        interval => interval(one.interval),
        p_value => p_value(one.p_value.unwrap_or(f64::NAN)),
        is_clear => one.interval.is_some_and(|(low, high)| low > 0.0 || high < 0.0),
    }
}
