//! The points that a minimiser tried.

use fitcheck_core::optimize::{Trial, Trials};
use fitcheck_core::require;

use super::Plot;
use crate::{Color, Figure, Layer};

const RINGED: usize = 10;

/// Two parameters are drawn against each other, coloured by value; any other number, each against
/// the value. The best ten are ringed.
impl Plot for Trials {
    fn plot(&self) -> Figure {
        let best = self.best(RINGED);
        let name = format!("best {}", best.len());
        let rings = |y: Vec<f64>, axis| {
            Layer::rings(along(best.iter().copied(), axis), y).color(Color::RED).name(&name)
        };
        let figure = match self.dimensions() {
            2 => {
                let points = Layer::points(along(self.iter(), 0), along(self.iter(), 1));
                Figure::new()
                    .with(points.color_by("value", values(self.iter())))
                    .with(rings(along(best.iter().copied(), 1), 0))
                    .axis_labels("a1", "a2")
            }
            dimensions => {
                let profile = |axis: usize| {
                    Figure::new()
                        .with(Layer::points(along(self.iter(), axis), values(self.iter())))
                        .with(rings(values(best.iter().copied()), axis))
                        .axis_labels(format!("a{}", axis + 1), "value")
                };
                Figure::panels((0..dimensions).map(profile), 3)
            }
        };
        figure.title(format!("{} points tried", self.iter().len()))
    }
}

/// Trials of an intercept and a slope, as lines to draw over the data.
///
/// ```
/// use fitcheck_core::optimize::minimize_random;
/// use fitcheck_plot::prelude::*;
///
/// let miss = |a: &[f64]| (a[0] + a[1] - 3.0).hypot(a[0] + 2.0 * a[1] - 5.0);
/// let trials = minimize_random(miss, [-5.0..=5.0, -5.0..=5.0], 200, 1)?;
/// let figure = Figure::new().with(Layer::points([1, 2], [3, 5])).with(trials.best_lines(10));
/// assert_eq!(figure.to_svg()?.matches("<polyline").count(), 10);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub trait TrialLines {
    /// Every line, in grey.
    fn lines(&self) -> Layer;

    /// The `count` best lines, coloured by their value.
    fn best_lines(&self, count: usize) -> Layer;
}

impl TrialLines for Trials {
    fn lines(&self) -> Layer {
        straights(self.iter(), self.dimensions())
    }

    fn best_lines(&self, count: usize) -> Layer {
        // The best is drawn last, on top.
        let best = self.best(count).into_iter().rev();
        straights(best.clone(), self.dimensions()).color_by("value", values(best))
    }
}

fn straights<'a>(trials: impl Iterator<Item = Trial<'a>> + Clone, dimensions: usize) -> Layer {
    let wanted = "2: an intercept and a slope";
    Layer::straights(along(trials.clone(), 0), along(trials, dimensions - 1))
        .checked(require::setting("the number of parameters", dimensions, dimensions == 2, wanted))
}

fn along<'a>(trials: impl Iterator<Item = Trial<'a>>, axis: usize) -> Vec<f64> {
    trials.map(|trial| trial.point[axis]).collect()
}

fn values<'a>(trials: impl Iterator<Item = Trial<'a>>) -> Vec<f64> {
    trials.map(|trial| trial.value).collect()
}
