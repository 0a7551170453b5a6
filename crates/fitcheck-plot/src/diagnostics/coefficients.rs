//! A table of coefficients as a picture.

use fitcheck_models::inference::{Coefficient, Coefficients};

use crate::{Color, Figure, Layer, Plot};

/// The most coefficients in a picture.
const MOST_TERMS: usize = 40;

/// Each estimate with its interval, but the intercept only if it is alone. Of more than 40, those with
/// the largest statistics are shown.
impl Plot for Coefficients {
    fn plot(&self) -> Figure {
        let is_shown = |line: &&Coefficient| self.len() == 1 || line.term != "(Intercept)";
        let (mut lines, aliased): (Vec<_>, Vec<_>) =
            self.iter().filter(is_shown).partition(|line| line.estimate.is_finite());
        let mut notes = Vec::new();
        if lines.len() > MOST_TERMS {
            notes.push(format!("The {MOST_TERMS} clearest of {} coefficients", lines.len()));
            lines.sort_by(|a, b| b.statistic.abs().total_cmp(&a.statistic.abs()));
            lines.truncate(MOST_TERMS);
        }
        notes.extend((!aliased.is_empty()).then(|| format!("Not estimable: {}", aliased.len())));
        let of = |field: fn(&Coefficient) -> f64| lines.iter().map(move |line| field(line));
        let names = lines.iter().map(|line| &line.term);
        let bars = Layer::intervals(names, of(|l| l.estimate), of(|l| l.lower), of(|l| l.upper));
        // A column in small units has an interval too short to see, so colour says which side it is on.
        let null = f64::from(self.is_exponentiated());
        let clear = lines.iter().filter(|line| line.lower > null || line.upper < null);
        let at = || clear.clone().map(|line| line.estimate);
        let marks = Layer::intervals(clear.clone().map(|line| &line.term), at(), at(), at());
        let marks =
            at().next().map(|_| marks.color(Color::RED).name(format!("interval excludes {null}")));
        let figure = Figure::new().with(bars.color(Color::BLUE)).title("Coefficients");
        let figure =
            marks.into_iter().fold(figure, Figure::with).with(Layer::vertical(null).guide());
        let figure = notes.into_iter().fold(figure, Figure::note);
        let subtitle = format!("With {}% intervals", (1e8 * self.level()).round() / 1e6);
        match self.is_exponentiated() {
            true => figure.x_log().x_label("Ratio"),
            false => figure.x_label("Estimate"),
        }
        .subtitle(subtitle)
    }
}
