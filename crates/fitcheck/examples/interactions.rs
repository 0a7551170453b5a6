//! A categorical predictor, interactions, and the residual plots that choose between models.
//!
//! The data are modelr's sim2, sim3 and sim4. Pictures go to `target/plots/`.

use fitcheck::models::inference::Lm;
use fitcheck::prelude::*;

fn main() -> Result<()> {
    std::fs::create_dir_all("target/plots").map_err(|e| Error::io("target/plots".as_ref(), &e))?;
    categorical()?;
    continuous_by_categorical()?;
    two_continuous()
}

/// With one categorical predictor, the model predicts each level's mean.
fn categorical() -> Result<()> {
    let sim2 = Table::read_csv("datasets/sim2.csv")?;
    let fit = lm("y ~ x", &sim2)?;
    let grid = data_grid(&sim2, "x")?;
    println!("{fit}\n\n{}\n", fit.add_predictions(&grid)?);

    let means = fit.predict_interval(&grid, Interval::Confidence(0.95))?;
    let [mean, lower, upper] = ["prediction", "lower", "upper"].map(|name| means.numbers(name));
    let levels = labels(&sim2, "x")?;
    let observed = Figure::new().with(Layer::strip(&levels, fit.observed()).name("observed")).with(
        Layer::intervals(labels(&grid, "x")?, mean?, lower?, upper?).name("mean, 95% interval"),
    );
    let residuals = Figure::new()
        .with(Layer::vertical(0.0).dashed())
        .with(Layer::strip(&levels, fit.residuals()));
    let panels = [observed.x_label("y"), residuals.x_label("residual")];
    Figure::panels(panels, 2).title("y ~ x").save("target/plots/sim2.png")
}

/// `+` gives every group one slope, and `*` gives each its own.
fn continuous_by_categorical() -> Result<()> {
    let sim3 = Table::read_csv("datasets/sim3.csv")?;
    let (parallel, crossing) = (lm("y ~ x1 + x2", &sim3)?, lm("y ~ x1 * x2", &sim3)?);
    println!("{crossing}\n\n{}\n\n{}\n", crossing.anova(), crossing.nested_test(&parallel)?);

    let (x1, x2) = (sim3.numbers("x1")?, labels(&sim3, "x2")?);
    let lines = |fit: &Lm| {
        let points = Layer::points(x1, fit.observed()).group_by(&x2);
        let lines = Layer::line(x1, fit.fitted()).group_by(&x2);
        Figure::new().with(points).with(lines).title(fit.schema().formula()).axis_labels("x1", "y")
    };
    let residuals = |fit: &Lm| {
        let points = Layer::points(x1, fit.residuals()).group_by(&x2);
        residual_plot(points, "x1").y_limits(-5.0, 5.0)
    };
    let panels = [lines(&parallel), lines(&crossing), residuals(&parallel), residuals(&crossing)];
    Figure::panels(panels, 2).save("target/plots/sim3.png")
}

/// Between two measurements, an interaction lets the slope on one change with the other.
fn two_continuous() -> Result<()> {
    let sim4 = Table::read_csv("datasets/sim4.csv")?;
    let (plane, twisted) = (lm("y ~ x1 + x2", &sim4)?, lm("y ~ x1 * x2", &sim4)?);
    println!("{twisted}\n\n{}", twisted.nested_test(&plane)?);

    let grid = data_grid(&sim4, (seq_range(&sim4, "x1", 5)?, seq_range(&sim4, "x2", 3)?))?;
    let slices = |fit: &Lm| -> Result<Figure> {
        let predicted = fit.add_predictions(&grid)?;
        let lines = Layer::line(grid.numbers("x1")?, predicted.numbers("pred")?);
        let figure = Figure::new().with(lines.group_by(labels(&grid, "x2")?)).y_limits(-6.0, 6.0);
        Ok(figure.title(fit.schema().formula()).axis_labels("x1", "predicted y"))
    };
    let residuals = |fit: &Lm| {
        residual_plot(Layer::points(fit.fitted(), fit.residuals()), "fitted").y_limits(-6.5, 6.5)
    };
    let panels = [slices(&plane)?, slices(&twisted)?, residuals(&plane), residuals(&twisted)];
    Figure::panels(panels, 2).save("target/plots/sim4.png")
}

fn residual_plot(points: Layer, x: &str) -> Figure {
    Figure::new().with(Layer::horizontal(0.0).dashed()).with(points).axis_labels(x, "residual")
}

fn labels(table: &Table, column: &str) -> Result<Vec<String>> {
    Ok(table.column(column)?.iter().flatten().map(|cell| format!("{column} = {cell}")).collect())
}
