//! Learning and validation curves.

use fitcheck_validate::{Curve, LearningCurve, ValidationCurve};

use super::{Plot, metric_label};
use crate::{Figure, Layer};

impl Plot for LearningCurve {
    fn plot(&self) -> Figure {
        let sizes: Vec<_> = self.train_sizes.iter().map(|&size| size as f64).collect();
        curves(&sizes, &self.curve).title("Learning curve").x_label("Training rows")
    }
}

impl Plot for ValidationCurve {
    fn plot(&self) -> Figure {
        curves(&self.values, &self.curve).title("Validation curve").x_label("Setting")
    }
}

fn curves(x: &[f64], curve: &Curve) -> Figure {
    let mut order: Vec<_> = (0..x.len()).collect();
    order.sort_by(|&a, &b| x[a].total_cmp(&x[b]));
    let sorted = |values: &[f64]| order.iter().map(|&index| values[index]).collect::<Vec<_>>();
    let x = sorted(x);
    let mut figure = Figure::new()
        .subtitle("The mean over folds; shaded, one standard deviation each way")
        .y_label(metric_label(&curve.metric));
    for (name, means, spreads) in [
        ("held-out rows", &curve.test_mean, &curve.test_std),
        ("training rows", &curve.train_mean, &curve.train_std),
    ] {
        let (means, spreads) = (sorted(means), sorted(spreads));
        let edge = |side: f64| means.iter().zip(&spreads).map(move |(mean, sd)| mean + side * sd);
        figure = figure
            .with(Layer::band(&x, edge(-1.0), edge(1.0)).name(name))
            .with(Layer::line(&x, &means).name(name))
            .with(Layer::points(&x, &means).name(name));
    }
    if is_geometric(&x) { figure.x_log() } else { figure }.disclosing(&curve.warnings)
}

/// Whether ascending values are spread more evenly on a logarithmic axis.
fn is_geometric(x: &[f64]) -> bool {
    let [first, .., last] = *x else { return false };
    let middle = x[(x.len() - 1) / 2];
    first > 0.0 && last / first >= 50.0 && middle - first < 0.2 * (last - first)
}
