//! Diagnostics of a logistic fit.

use fitcheck_core::Result;
use fitcheck_models::inference::{Logit, ResidualBin};
use fitcheck_models::{LogisticRegression, Pipeline};
use fitcheck_validate::{Metric, OutOfFold, Validation};

use super::shared::{levels_of, leverage, normal_qq, numbers_of, scatter, smoothed};
use super::{PlotFit, panel};
use crate::{Color, Figure, Layer, Plot};

const QUANTILE: &str = "Quantile residual";

/// The diagnostics that only `logit` has; see also [`PlotFit`].
///
/// The last two refit the model to ten stratified folds. For other folds or a pipeline, plot the
/// curves of a cross-validation's `out_of_fold`.
pub trait PlotLogit {
    /// Randomised quantile residuals against the log odds. They are standard normal everywhere if the
    /// model is right.
    fn plot_quantile_residuals(&self, seed: u64) -> Figure;

    /// How often the probabilities of held-out rows come true.
    fn plot_calibration(&self) -> Figure;

    /// The ROC curve of held-out rows.
    fn plot_roc(&self) -> Figure;
}

/// Binned residuals, the QQ plot of quantile residuals, leverage, calibration, ROC and coefficients.
impl Plot for Logit {
    fn plot(&self) -> Figure {
        let held_out = held_out(self);
        let figures = [
            self.plot_residuals(),
            self.plot_qq(),
            self.plot_leverage(),
            calibration(&held_out),
            roc(&held_out),
            self.plot_coefficients(),
        ];
        let faults = held_out.err().map(|error| format!("No held-out curves: {}", error.problem()));
        faults.into_iter().fold(panel(self, figures), Figure::note)
    }
}

fn binned(bins: &[ResidualBin], name: &str) -> Figure {
    let edge = |side: f64| bins.iter().map(move |bin| side * 2.0 * bin.std_error);
    let points = |inside: bool| {
        let some =
            bins.iter().filter(move |bin| (bin.residual.abs() <= 2.0 * bin.std_error) == inside);
        Layer::points(some.clone().map(|bin| bin.x), some.map(|bin| bin.residual))
    };
    let band = Layer::band(bins.iter().map(|bin| bin.x), edge(-1.0), edge(1.0));
    Figure::new()
        .with(band.color(Color::BLUE))
        .with(Layer::horizontal(0.0).guide())
        .with(points(true).color(Color::BLUE))
        .with(points(false).color(Color::RED))
        .subtitle("About 95% of bins belong in the band")
        .axis_labels(name, "Mean residual")
}

impl PlotFit for Logit {
    fn plot_residuals(&self) -> Figure {
        let name = format!("Fitted probability of {}", self.classes()[1]);
        binned(&self.binned_residuals(), &name).title("Binned residuals")
    }

    fn plot_residuals_against(&self, column: &str) -> Figure {
        let figure = Figure::attempt(|| {
            if let Some(levels) = levels_of(self, column)? {
                return by_level(self, &levels);
            }
            let bins =
                self.binned_residuals_by(numbers_of(self, column)?, self.n().isqrt().min(100))?;
            Ok(binned(&bins, column))
        });
        figure.title(format!("Binned residuals against {column}"))
    }

    fn plot_qq(&self) -> Figure {
        Figure::attempt(|| normal_qq(self.quantile_residuals(0)?, QUANTILE))
            .subtitle("A right model stays within the band")
    }

    fn plot_leverage(&self) -> Figure {
        let residuals = self.standardized_pearson_residuals();
        Figure::attempt(|| leverage(self, &residuals, "Standardised Pearson residual"))
    }

    fn plot_coefficients(&self) -> Figure {
        self.coefficients().plot().x_label(format!("Log odds of {}", self.classes()[1]))
    }
}

/// Each level's mean residual, with two standard errors each way.
fn by_level(fit: &Logit, labels: &[String]) -> Result<Figure> {
    let mut levels: Vec<_> = labels.iter().collect();
    levels.sort_unstable();
    levels.dedup();
    let codes: Vec<_> =
        labels.iter().map(|one| levels.partition_point(|&level| level < one) as f64).collect();
    let bins = fit.binned_residuals_by(codes, fit.n())?;
    let at = |errors: f64| bins.iter().map(move |bin| bin.residual + errors * bin.std_error);
    Ok(Figure::new()
        .with(Layer::intervals(levels, at(0.0), at(-2.0), at(2.0)))
        .with(Layer::vertical(0.0).guide())
        .x_label("Mean residual, with two standard errors"))
}

impl PlotLogit for Logit {
    fn plot_quantile_residuals(&self, seed: u64) -> Figure {
        Figure::attempt(|| {
            let (x, residuals) = (self.linear_predictor(), self.quantile_residuals(seed)?);
            Ok(smoothed(scatter(self, x, &residuals, &residuals), x, &residuals)
                .with(Layer::horizontal(0.0).guide())
                .title("Randomised quantile residuals")
                .subtitle("The smooth line should stay near zero")
                .axis_labels(format!("Fitted log odds of {}", self.classes()[1]), QUANTILE))
        })
    }

    fn plot_calibration(&self) -> Figure {
        calibration(&held_out(self))
    }

    fn plot_roc(&self) -> Figure {
        roc(&held_out(self))
    }
}

fn held_out(fit: &Logit) -> Result<OutOfFold> {
    let (table, formula) = (fit.table().select_rows(fit.rows().iter())?, fit.schema().formula());
    let estimator = Pipeline::new(LogisticRegression::new().c(f64::INFINITY)).after(formula);
    let validation = Validation::new(fit.n().min(10), Metric::LogLoss);
    let validation = fit.weights().into_iter().fold(validation, Validation::weights);
    Ok(validation.cross_validate(&estimator, &table, formula)?.out_of_fold)
}

fn calibration(held_out: &Result<OutOfFold>) -> Figure {
    Figure::attempt(|| {
        let held_out = held_out.as_ref().map_err(Clone::clone)?;
        let bins = (held_out.rows.len() / 10).clamp(3, 10);
        Ok(held_out.calibration_curve(bins)?.plot().title("Calibration, held-out rows"))
    })
}

fn roc(held_out: &Result<OutOfFold>) -> Figure {
    Figure::attempt(|| {
        Ok(held_out
            .as_ref()
            .map_err(Clone::clone)?
            .roc_curve()?
            .plot()
            .title("ROC curve, held-out rows"))
    })
}
