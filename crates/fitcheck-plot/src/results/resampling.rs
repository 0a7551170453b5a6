//! What shuffling and the bootstrap found.

use fitcheck_core::output::p_value;
use fitcheck_validate::{BootstrapInterval, Importance, PermutationTest};

use super::{Plot, metric_label, span};
use crate::{Color, Figure, Layer};

/// The scores with the response shuffled, and the real one.
impl Plot for PermutationTest {
    fn plot(&self) -> Figure {
        let count = self.permuted_scores.len();
        Figure::new()
            .with(
                Layer::histogram(&self.permuted_scores).color(Color::SKY).name("shuffled response"),
            )
            .with(Layer::vertical(self.score).color(Color::RED).size(2.0).name("real response"))
            .title("Permutation test")
            .subtitle(format!("p = {} from {count} shuffles", p_value(self.p_value)))
            .axis_labels(metric_label(&self.metric), "Shuffles")
            .disclosing(&self.warnings)
    }
}

/// The most important columns, from the top down.
impl Plot for Importance {
    fn plot(&self) -> Figure {
        const MOST: usize = 30;
        let mut columns: Vec<_> = self.columns.iter().collect();
        let rank = |mean: f64| mean.max(f64::NEG_INFINITY);
        columns.sort_by(|a, b| rank(b.mean).total_cmp(&rank(a.mean)));
        let mut subtitle = "Bars reach one standard deviation over shuffles each way".to_owned();
        if columns.len() > MOST {
            subtitle = format!("The top {MOST} of {} columns. {subtitle}", columns.len());
            columns.truncate(MOST);
        }
        let at = |side: f64| columns.iter().map(move |column| column.mean + side * column.std);
        Figure::new()
            .with(Layer::intervals(columns.iter().map(|one| &one.name), at(0.0), at(-1.0), at(1.0)))
            .with(Layer::vertical(0.0).guide())
            .title("Permutation importance")
            .subtitle(subtitle)
            .x_label(format!(
                "{}: how much worse with the column shuffled",
                metric_label(&self.metric)
            ))
            .disclosing(&self.warnings)
    }
}

/// The replicates, with the estimate and its interval.
impl Plot for BootstrapInterval {
    fn plot(&self) -> Figure {
        let figure = Figure::new()
            .with(Layer::histogram(&self.replicates).color(Color::SKY))
            .with(Layer::vertical(self.estimate).color(Color::RED).size(2.0).name("estimate"))
            .title("Bootstrap")
            .axis_labels("Statistic", "Samples");
        let Some((lower, upper)) = self.interval else { return figure };
        let name = format!("95% interval, {}", span((lower, upper)));
        let end = |x: f64| Layer::vertical(x).color(Color::BLACK).dashed().name(&name);
        figure.with(end(lower)).with(end(upper))
    }
}
