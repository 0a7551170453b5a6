//! QQ plots, distribution functions and autocorrelation.

use std::fmt::Display;

use fitcheck_core::Result;
use fitcheck_core::stats::{Autocorrelation, Band, Ecdf, Qq};

use super::{Plot, brief};
use crate::layout::Extent;
use crate::{Color, Figure, Layer};

/// One sample gets its simultaneous 95% band, with the points outside it in red. Two samples get
/// their least-squares line and y = x.
impl Plot for Qq {
    fn plot(&self) -> Figure {
        Figure::attempt(|| {
            let (fit, band) = (self.fit(), self.band()?);
            let (slope, intercept) = (brief(fit.slope), brief(fit.intercept));
            let summary = format!("slope {slope}, intercept {intercept}, r = {:.4}", fit.r);
            let figure = banded(self, self.y(), band).subtitle(summary);
            if self.reference().is_none() {
                let fitted = Layer::straight(fit.intercept, fit.slope).color(Color::RED);
                let both = figure.with(fitted.name("least-squares line"));
                let both = both.with(Layer::straight(0.0, 1.0).guide().name("y = x"));
                return Ok(both.title("QQ plot").y_label("Second sample's quantiles"));
            }
            let (intercept, slope) = self.expected_line();
            let expected = Layer::straight(intercept, slope).guide().name("expected");
            Ok(figure.with(expected).title("Probability plot").y_label("Sample quantiles"))
        })
    }
}

/// The second picture of a QQ plot.
pub trait PlotDetrended {
    /// The points and the band less the expected line, which makes small departures visible.
    fn plot_detrended(&self) -> Figure;
}

impl PlotDetrended for Qq {
    fn plot_detrended(&self) -> Figure {
        Figure::attempt(|| {
            let detrended = self.detrended()?;
            let figure = banded(self, &detrended.y, detrended.band).title("Detrended QQ plot");
            Ok(figure.with(Layer::horizontal(0.0).guide()).y_label("Observed minus expected"))
        })
    }
}

fn banded(qq: &Qq, y: &[f64], band: Option<Band>) -> Figure {
    let (x, figure) = (qq.x(), Figure::new().x_label(qq.x_label()));
    // The tails matter most, so lone points must not fade however many there are.
    let radius = if x.len() > 700 { 2.0 } else { 2.8 };
    let solid = |points: Layer, color| points.color(color).size(radius).opacity(0.9);
    let Some(Band { level, lower, upper, outside, .. }) = band else {
        return figure.with(solid(Layer::points(x, y), Color::BLUE));
    };
    let points = |inside: bool| {
        let rows =
            (0..x.len()).filter(|&row| (lower[row]..=upper[row]).contains(&y[row]) == inside);
        Layer::points(rows.clone().map(|row| x[row]), rows.map(|row| y[row]))
    };
    let (held, strays) = (solid(points(true), Color::BLUE), solid(points(false), Color::RED));
    let figure = match view(y, &lower, &upper) {
        Some((bottom, top)) => figure.y_limits(bottom, top),
        None => figure,
    };
    let band = Layer::band(x, lower, upper).name(format!("{}% band", 100.0 * level));
    let figure = figure.with(band).with(held);
    if outside > 0 { figure.with(strays.name(format!("{outside} outside"))) } else { figure }
}

/// Limits for the y axis, if the tips of the band reach so far that they would flatten the points.
fn view(y: &[f64], lower: &[f64], upper: &[f64]) -> Option<(f64, f64)> {
    let body = y.len() / 10..y.len() - y.len() / 10;
    let shown = Extent::of(y.iter().chain(&lower[body.clone()]).chain(&upper[body]));
    let (band, slack) = (Extent::of(lower.iter().chain(upper)), 0.3 * (shown.high - shown.low));
    let (bottom, top) = (shown.low - slack, shown.high + slack);
    (band.low < bottom || band.high > top)
        .then(|| (band.low.max(bottom).min(shown.low), band.high.min(top).max(shown.high)))
}

/// The steps, with a simultaneous 95% band.
impl Plot for Ecdf {
    fn plot(&self) -> Figure {
        distribution_functions([(None, self)])
    }
}

/// Each sample in its own colour.
impl<N: Display> Plot for [(N, Ecdf)] {
    fn plot(&self) -> Figure {
        distribution_functions(self.iter().map(|(name, ecdf)| (Some(name.to_string()), ecdf)))
    }
}

fn distribution_functions<'a>(all: impl IntoIterator<Item = (Option<String>, &'a Ecdf)>) -> Figure {
    let add = |figure: Figure, (name, ecdf): (Option<String>, &Ecdf)| -> Result<Figure> {
        let band = ecdf.band(0.95)?;
        let (x, y): (Vec<_>, Vec<_>) =
            [(ecdf.values()[0], 0.0)].into_iter().chain(ecdf.steps()).unzip();
        let (lower, upper): (Vec<_>, Vec<_>) = y.iter().map(|&height| band.around(height)).unzip();
        let layers = [Layer::band(&x, lower, upper).stepped(), Layer::steps(x, y).size(1.75)];
        Ok(layers
            .into_iter()
            .map(|layer| name.iter().fold(layer, Layer::name))
            .fold(figure, Figure::with))
    };
    Figure::attempt(|| all.into_iter().try_fold(Figure::new(), add))
        .title("Empirical distribution")
        .subtitle("Shaded: a simultaneous 95% band")
        .axis_labels("Value", "Share at or below")
}

/// A bar for each lag from 1, since lag 0 is always 1.
impl Plot for Autocorrelation {
    fn plot(&self) -> Figure {
        let skipped = usize::from(self.values.len() > 1);
        let (lags, values) = (skipped..self.values.len(), &self.values[skipped..]);
        let chance = Layer::horizontal_band(-self.limit, self.limit).color(Color::GRAY);
        Figure::new()
            .with(chance.name("95% of lags, if the values are independent"))
            .with(Layer::horizontal(0.0))
            .with(Layer::error_bars(lags, values, values.iter().map(|_| 0.0), values))
            .title("Autocorrelation")
            .axis_labels("Lag", "Correlation")
    }
}
