//! Cross-validated scores: by fold, by model and by setting.

use fitcheck_core::output::p_value;
use fitcheck_validate::{Better, Candidate, Comparison, CrossValidation, Score, SearchResults};

use super::{Plot, brief, metric_label, span};
use crate::{Color, Figure, Layer};

const ESTIMATE: &str = "estimate, with 95% interval";

/// A panel for each metric, or the figure itself if there is one.
fn by_metric(mut figures: Vec<Figure>) -> Figure {
    if figures.len() == 1 { figures.remove(0) } else { Figure::panels(figures, 2) }
}

/// Each fold's score, against the estimate and the baseline.
impl Plot for Score {
    fn plot(&self) -> Figure {
        let folds = 1..=self.scores.len();
        let mut figure = Figure::new()
            .with(
                Layer::points(folds.clone(), &self.scores).color(Color::BLUE).name("held-out rows"),
            )
            .axis_labels("Fold", metric_label(&self.metric));
        if let Some(scores) = &self.train_scores {
            figure = figure.with(
                Layer::rings(folds, scores).size(4.0).color(Color::RED).name("training rows"),
            );
        }
        let name = if self.interval.is_some() { ESTIMATE } else { "estimate" };
        let band = self.interval.map(|(lower, upper)| Layer::horizontal_band(lower, upper));
        let estimate = band.into_iter().chain([Layer::horizontal(self.estimate)]);
        let figure =
            estimate.fold(figure, |all, layer| all.with(layer.color(Color::BLUE).name(name)));
        let interval = self.interval.map(|bounds| format!(" ({})", span(bounds)));
        let (estimate, baseline) = (brief(self.estimate), brief(self.baseline));
        figure.with(Layer::horizontal(self.baseline).guide().name("baseline")).subtitle(format!(
            "Estimate {estimate}{}, baseline {baseline}",
            interval.unwrap_or_default()
        ))
    }
}

impl Plot for CrossValidation {
    fn plot(&self) -> Figure {
        let figure = by_metric(self.metrics.iter().map(Score::plot).collect());
        figure.title("Cross-validation").disclosing(&self.warnings)
    }
}

/// Each model's fold scores and estimate, with the paired tests beneath.
impl Plot for Comparison {
    fn plot(&self) -> Figure {
        let metrics = self.models.first().map_or(&[][..], |model| &model.result.metrics);
        let figure = by_metric((0..metrics.len()).map(|metric| models(self, metric)).collect());
        figure.title("Comparison on the same folds").disclosing(&self.warnings)
    }
}

fn models(comparison: &Comparison, metric: usize) -> Figure {
    const MOST_TESTS: usize = 3;
    let names = comparison.models.iter().map(|model| &model.name);
    let scores: Vec<_> =
        comparison.models.iter().map(|model| &model.result.metrics[metric]).collect();
    let folds =
        names.clone().zip(&scores).flat_map(|(name, one)| one.scores.iter().map(move |_| name));
    let strip = Layer::strip(folds, scores.iter().flat_map(|one| &one.scores));
    let bounds = scores.iter().map(|one| one.interval.unwrap_or((one.estimate, one.estimate)));
    let (lower, upper): (Vec<_>, Vec<_>) = bounds.unzip();
    let estimates = Layer::intervals(names, scores.iter().map(|one| one.estimate), lower, upper);
    let figure = Figure::new()
        .with(strip.color(Color::SKY).size(2.8).opacity(0.8).name("fold"))
        .with(estimates.color(Color::BLACK).size(4.0).name(ESTIMATE))
        .with(Layer::vertical(scores[0].baseline).guide().name("baseline"))
        .x_label(directed(&metric_label(&scores[0].metric), scores[0].better));
    let tests: Vec<_> =
        comparison.tests.iter().filter(|test| test.metric == scores[0].metric).collect();
    tests.iter().filter(|_| tests.len() <= MOST_TESTS).fold(figure, |figure, test| {
        let (difference, p) = (brief(test.difference), p_value(test.adjusted_p_value));
        figure.note(format!("{} minus {}: {difference}, adjusted p = {p}", test.first, test.second))
    })
}

fn directed(label: &str, better: Better) -> String {
    format!("{label} ({} is better)", if better == Better::Higher { "higher" } else { "lower" })
}

/// Each setting's estimate, in the order given. Of very many, only the best and the chosen.
impl Plot for SearchResults {
    fn plot(&self) -> Figure {
        const MOST: usize = 30;
        let mut shown: Vec<_> = (0..self.candidates.len()).collect();
        let mut subtitle = "Bars reach one standard error each way".to_owned();
        if shown.len() > MOST {
            let sign = if self.better == Better::Higher { -1.0 } else { 1.0 };
            let loss = |&index: &usize| (sign * self.candidates[index].estimate).min(f64::INFINITY);
            shown.sort_by(|a, b| loss(a).total_cmp(&loss(b)));
            subtitle = format!("The best {MOST} of {} settings. {subtitle}", shown.len());
            shown.truncate(MOST);
        }
        let intervals = |indices: &[usize]| {
            let some = indices.iter().map(|&index| &self.candidates[index]);
            let at = |side: f64| {
                some.clone().map(move |one: &Candidate| {
                    match side == 0.0 || one.standard_error.is_nan() {
                        true => one.estimate,
                        false => one.estimate + side * one.standard_error,
                    }
                })
            };
            Layer::intervals(some.clone().map(|one| &one.setting), at(0.0), at(-1.0), at(1.0))
        };
        Figure::new()
            .with(intervals(&shown))
            .with(intervals(&[self.chosen]).color(Color::RED).size(4.5).name("chosen"))
            .title("Search")
            .subtitle(subtitle)
            .x_label(directed(&metric_label(&self.metric), self.better))
            .disclosing(&self.warnings)
    }
}
