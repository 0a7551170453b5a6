//! Diagnostics of a linear fit.

use fitcheck_core::stats::qqplot;
use fitcheck_models::inference::Lm;

use super::shared::{
    levels_of, leverage, normal_qq, numbers_of, require_residuals, scatter, smoothed,
};
use super::{PlotFit, panel};
use crate::{Figure, Layer, Plot};

const STANDARDISED: &str = "Standardised residual";

/// The diagnostics that only `lm` has; see also [`PlotFit`].
pub trait PlotLm {
    /// The root of the absolute standardised residual against the fitted value, where a trend shows
    /// uneven spread.
    fn plot_scale_location(&self) -> Figure;

    /// The response against the fitted values.
    fn plot_observed(&self) -> Figure;

    /// The quantiles of the fitted values against those of the response, which shows how much of its
    /// range the model reaches.
    fn plot_prediction_qq(&self) -> Figure;
}

/// Residuals, their QQ plot, scale-location, leverage, observed against predicted, and coefficients.
impl Plot for Lm {
    fn plot(&self) -> Figure {
        let figures = [
            self.plot_residuals(),
            self.plot_qq(),
            self.plot_scale_location(),
            self.plot_leverage(),
            self.plot_observed(),
            self.plot_coefficients(),
        ];
        panel(self, figures)
    }
}

fn residual_name(fit: &Lm) -> &'static str {
    if fit.weights().is_some() { "Weighted residual" } else { "Residual" }
}

fn residuals_against(fit: &Lm, x: &[f64], name: &str) -> Figure {
    let residuals = fit.pearson_residuals();
    smoothed(scatter(fit, x, &residuals, &residuals), x, &residuals)
        .with(Layer::horizontal(0.0).guide())
        .subtitle("The smooth line should stay near zero")
        .axis_labels(name, residual_name(fit))
}

impl PlotFit for Lm {
    fn plot_residuals(&self) -> Figure {
        residuals_against(self, self.fitted(), "Fitted value").title("Residuals against fitted")
    }

    fn plot_residuals_against(&self, column: &str) -> Figure {
        let figure = Figure::attempt(|| {
            let Some(levels) = levels_of(self, column)? else {
                return Ok(residuals_against(self, &numbers_of(self, column)?, column));
            };
            let strip = Figure::new().with(Layer::strip(levels, self.pearson_residuals()));
            Ok(strip.with(Layer::vertical(0.0).guide()).x_label(residual_name(self)))
        });
        figure.title(format!("Residuals against {column}"))
    }

    fn plot_qq(&self) -> Figure {
        Figure::attempt(|| normal_qq(self.standardized_residuals(), STANDARDISED))
    }

    fn plot_leverage(&self) -> Figure {
        Figure::attempt(|| leverage(self, &self.standardized_residuals(), STANDARDISED))
    }

    fn plot_coefficients(&self) -> Figure {
        self.coefficients().plot()
    }
}

impl PlotLm for Lm {
    fn plot_scale_location(&self) -> Figure {
        Figure::attempt(|| {
            let roots: Vec<_> =
                self.standardized_residuals().iter().map(|r| r.abs().sqrt()).collect();
            require_residuals(&roots)?;
            Ok(smoothed(scatter(self, self.fitted(), &roots, &roots), self.fitted(), &roots)
                .title("Scale-location")
                .subtitle("The line is level if the spread is even")
                .axis_labels("Fitted value", "√|standardised residual|"))
        })
    }

    fn plot_observed(&self) -> Figure {
        let response = self.schema().formula().response_name().unwrap_or_default();
        scatter(self, self.fitted(), self.observed(), self.residuals())
            .with(Layer::straight(0.0, 1.0).guide())
            .title("Observed against predicted")
            .subtitle(format!("R² = {:.3} on the training rows", self.r_squared()))
            .axis_labels("Fitted value", response)
    }

    fn plot_prediction_qq(&self) -> Figure {
        Figure::attempt(|| {
            let figure = qqplot(self.observed(), self.fitted())?.plot();
            Ok(figure
                .title("QQ plot of predictions")
                .axis_labels("Observed quantiles", "Predicted quantiles"))
        })
    }
}
