//! How well a classifier ranks, calibrates and decides.

use std::fmt::Display;

use fitcheck_validate::{CalibrationCurve, ConfusionMatrix, PrecisionRecallCurve, RocCurve};

use super::Plot;
use crate::{Figure, Layer};

/// Both axes are shares, so the panel is about square.
fn unit_square(title: &str, x: &str, y: &str) -> Figure {
    Figure::new()
        .title(title)
        .axis_labels(x, y)
        .x_limits(0.0, 1.0)
        .y_limits(0.0, 1.0)
        .size(480, 520)
}

impl Plot for RocCurve {
    fn plot(&self) -> Figure {
        roc([("area".into(), self)]).subtitle(format!("Positive class: {}", self.positive))
    }
}

/// Each curve in its own colour.
impl<N: Display> Plot for [(N, RocCurve)] {
    fn plot(&self) -> Figure {
        roc(self.iter().map(|(name, curve)| (format!("{name}: area"), curve)))
    }
}

fn roc<'a>(curves: impl IntoIterator<Item = (String, &'a RocCurve)>) -> Figure {
    let line = |(name, curve): (String, &RocCurve)| {
        let name = format!("{name} {:.3}", curve.area);
        Layer::line(&curve.false_positive_rate, &curve.true_positive_rate).size(2.0).name(name)
    };
    let axes = unit_square("ROC curve", "False positive rate", "True positive rate");
    let figure = curves.into_iter().map(line).fold(axes, Figure::with);
    figure.with(Layer::straight(0.0, 1.0).guide().name("guessing"))
}

impl Plot for PrecisionRecallCurve {
    fn plot(&self) -> Figure {
        precision_recall([("average precision".into(), self)])
            .subtitle(format!("Positive class: {}", self.positive))
    }
}

/// Each curve in its own colour.
impl<N: Display> Plot for [(N, PrecisionRecallCurve)] {
    fn plot(&self) -> Figure {
        let named = self.iter().map(|(name, curve)| (format!("{name}: average precision"), curve));
        precision_recall(named)
    }
}

fn precision_recall<'a>(
    curves: impl IntoIterator<Item = (String, &'a PrecisionRecallCurve)>,
) -> Figure {
    let (mut figure, mut guesses) =
        (unit_square("Precision and recall", "Recall", "Precision"), Vec::new());
    for (name, curve) in curves {
        // Each precision holds back to the recall before it, so that the area is the one reported.
        let steps = Layer::steps(curve.recall.iter().rev(), curve.precision.iter().rev());
        figure = figure.with(steps.size(2.0).name(format!("{name} {:.3}", curve.area)));
        guesses.push(Layer::horizontal(curve.prevalence).guide().name("guessing"));
    }
    guesses.into_iter().fold(figure, Figure::with)
}

impl Plot for CalibrationCurve {
    fn plot(&self) -> Figure {
        let predicted = self.bins.iter().map(|bin| bin.predicted);
        let observed = self.bins.iter().map(|bin| bin.observed);
        let (lower, upper): (Vec<_>, Vec<_>) = self.bins.iter().map(|bin| bin.interval).unzip();
        let name = "observed, with 95% interval";
        unit_square("Calibration", "Predicted probability", "Observed share")
            .subtitle(format!("Positive class: {}", self.positive))
            .with(Layer::line(predicted.clone(), observed.clone()).size(1.0).name(name))
            .with(Layer::error_bars(predicted, observed, lower, upper).name(name))
            .with(Layer::straight(0.0, 1.0).guide().name("perfect"))
    }
}

impl Plot for ConfusionMatrix {
    fn plot(&self) -> Figure {
        Figure::new()
            .with(Layer::cells(&self.classes, &self.classes, self.counts.iter().flatten()))
            .title("Confusion matrix")
            .axis_labels("Predicted", "Observed")
    }
}
