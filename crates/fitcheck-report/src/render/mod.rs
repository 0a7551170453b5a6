//! A report as text, as figures and as a page.

mod figures;
mod html;
mod text;

use fitcheck_core::output::{listing, significant};
use fitcheck_validate::Score;

use crate::{Finding, Report};

/// The words that the text and the page share.
impl Report {
    /// The rows and the model.
    fn description(&self) -> String {
        let source = self.study.table.file().and_then(|file| file.file_name());
        let source = source.map_or(String::new(), |name| format!(" of {}", name.display()));
        let weights =
            self.weights.as_ref().map_or(String::new(), |name| format!(", weighted by `{name}`"));
        let classes = match self.classes.len() {
            0 => String::new(),
            count => format!(", in {count} classes ({})", listing(&self.classes)),
        };
        let text = format!("{} rows{source}{classes}{weights}. Model: {}.", self.n, self.model);
        fitcheck_core::output::printable(&text)
    }

    /// A heading and a list for the rows of `finding`, and the same for its columns.
    fn places(&self, finding: &Finding) -> Vec<(&'static str, String)> {
        let names = self.study.table.row_names();
        let (heading, numbers) = match finding.lines.is_empty() {
            true => ("Row indices", &finding.rows),
            false => ("Lines", &finding.lines),
        };
        let label = |(&row, number): (&usize, &usize)| match names.and_then(|names| names.get(row))
        {
            Some(name) => format!("{number} ({name})"),
            None => number.to_string(),
        };
        let rows: Vec<_> = finding.rows.iter().zip(numbers).map(label).collect();
        let both = [(heading, listing(&rows)), ("Columns", listing(&finding.columns))];
        both.into_iter().filter(|(_, list)| !list.is_empty()).collect()
    }
}

const SCORE_HEADER: [&str; 5] = ["metric", "held-out", "95% interval", "baseline", "training"];

fn score_cells(score: &Score) -> [String; 5] {
    let number = |value: f64| significant(value, 4);
    let train =
        score.train_scores.as_deref().and_then(|folds| fitcheck_core::stats::mean(folds).ok());
    [
        score.metric.to_string(),
        number(score.estimate),
        interval(score.interval),
        number(score.baseline),
        number(train.unwrap_or(f64::NAN)),
    ]
}

fn interval(interval: Option<(f64, f64)>) -> String {
    interval.map_or("NA".into(), |(low, high)| {
        format!("{} to {}", significant(low, 4), significant(high, 4))
    })
}
