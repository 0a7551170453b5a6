//! A figure for each result of the other crates.

mod classification;
mod components;
mod curves;
mod distribution;
mod resampling;
mod scores;
mod trials;

use fitcheck_core::Warning;
use fitcheck_core::output::significant;
use fitcheck_validate::Metric;

pub use self::{components::PlotScores, distribution::PlotDetrended, trials::TrialLines};
use crate::{Color, Figure, Layer};

/// A result that has a picture.
///
/// A list of named ECDFs, ROC curves or precision-recall curves has one too:
///
/// ```
/// use fitcheck_core::stats::ecdf;
/// use fitcheck_plot::prelude::*;
///
/// let both = [("before", ecdf([3.0, 1.0, 4.0])?), ("after", ecdf([5.0, 9.0, 2.0])?)];
/// assert!(both.plot().x_label("Seconds").to_svg()?.contains("after"));
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub trait Plot {
    /// The usual picture of this result, which you can retitle, resize or add layers to.
    fn plot(&self) -> Figure;
}

impl Figure {
    /// Adds the first few of a result's warnings as notes.
    pub fn disclosing(self, warnings: &[Warning]) -> Self {
        const SHOWN: usize = 3;
        let notes = warnings.iter().take(SHOWN).map(|warning| format!("Warning: {warning}"));
        let rest = (warnings.len() > SHOWN).then(|| "Print the result for more warnings".into());
        notes.chain(rest).fold(self, Self::note)
    }
}

impl Layer {
    /// The look of a line that shows what to compare the data with.
    pub(crate) fn guide(self) -> Self {
        self.color(Color::GRAY).size(1.25).dashed()
    }
}

/// A number in a subtitle or a legend.
fn brief(value: f64) -> String {
    significant(value, 3).replace('-', "−")
}

/// An interval, with enough digits to tell its ends apart.
fn span((lower, upper): (f64, f64)) -> String {
    let shared = (lower.abs().max(upper.abs()) / (upper - lower)).log10().clamp(1.0, 15.0);
    let end = |value: f64| significant(value, 2 + shared as usize).replace('-', "−");
    format!("{} to {}", end(lower), end(upper))
}

/// A metric's name as an axis gives it.
fn metric_label(metric: &Metric) -> String {
    match metric {
        Metric::Rmse | Metric::Mse | Metric::Mae | Metric::Mcc | Metric::RocAuc => {
            metric.to_string().to_uppercase().replace('_', " ")
        }
        Metric::R2 => "R²".into(),
        Metric::OfClass(metric, class) => format!("{} for {class}", metric_label(metric)),
        Metric::Custom(_) => metric.to_string(),
        _ => {
            let name = metric.to_string().replace('_', " ");
            let mut letters = name.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
        }
    }
}
