//! Principal components.

use fitcheck_core::{Matrix, Response, Result, Task, Transform, require};
use fitcheck_preprocess::PcaFit;

use super::Plot;
use crate::{Color, Figure, Layer};

/// The scree plot: each component's share of the variance, and their running total.
impl Plot for PcaFit {
    fn plot(&self) -> Figure {
        let shares = self.explained_variance_ratio() * 100.0;
        let totals = shares.iter().scan(0.0, |total, share| {
            *total += share;
            Some(*total)
        });
        let numbers = 1..=shares.len();
        let running = |layer: Layer| layer.name("running total").color(Color::RED);
        Figure::new()
            .with(Layer::columns(numbers.clone(), &shares, 0.75).name("each component"))
            .with(running(Layer::line(numbers.clone(), totals.clone())))
            .with(running(Layer::points(numbers, totals)))
            .title("Scree plot")
            .axis_labels("Component", "Variance explained (%)")
    }
}

/// Pictures of rows on their first two principal components.
pub trait PlotScores {
    /// The rows of `x`, which is prepared as the training data was.
    fn plot_scores(&self, x: &Matrix) -> Figure;

    /// The same, with a colour for each class of `labels`.
    fn plot_scores_by(&self, x: &Matrix, labels: &(impl Response<()> + ?Sized)) -> Figure;
}

impl PlotScores for PcaFit {
    fn plot_scores(&self, x: &Matrix) -> Figure {
        Figure::attempt(|| Ok(score_axes(self).with(scores(self, x)?)))
    }

    fn plot_scores_by(&self, x: &Matrix, labels: &(impl Response<()> + ?Sized)) -> Figure {
        Figure::attempt(|| {
            let (target, _) = labels.encode(&(), Task::Classification)?;
            let classes = target.classes()?;
            let name =
                |code: u32| classes.get(code as usize).map_or("NA".into(), ToString::to_string);
            let points = scores(self, x)?.group_by_key(target.codes()?.iter().copied(), name);
            Ok(score_axes(self).with(points))
        })
    }
}

fn scores(pca: &PcaFit, x: &Matrix) -> Result<Layer> {
    let count = pca.components().nrows();
    require::setting("the number of components", count, count >= 2, "at least 2 to plot scores")?;
    let scores = pca.transform(x)?;
    Ok(Layer::points(scores.column(0), scores.column(1)))
}

fn score_axes(pca: &PcaFit) -> Figure {
    let label = |index: usize| {
        let share = pca.explained_variance_ratio().get(index).map_or(0.0, |share| 100.0 * share);
        format!("Component {} ({share:.1}% of variance)", index + 1)
    };
    Figure::new().title("Principal components").axis_labels(label(0), label(1))
}
