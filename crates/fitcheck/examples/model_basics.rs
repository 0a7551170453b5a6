//! Four ways to fit a line: random search, a grid, Nelder-Mead, and least squares.

mod support;

use fitcheck::prelude::*;
use support::{dataset, save};

pub(crate) fn main() -> Result<()> {
    let sim1 = Table::read_csv(dataset("sim1.csv"))?;
    println!("{sim1}");
    let (x, y) = (sim1.numbers("x")?, sim1.numbers("y")?);
    let data = || Figure::new().with(Layer::points(x, y).color(Color::BLACK)).axis_labels("x", "y");
    save("model_data", data())?;

    let distance = |a: &[f64]| distance(a, x, y);
    println!("Distance of 7 + 1.5x: {:.6}", distance(&[7.0, 1.5]));

    let random = minimize_random(distance, [-20.0..=40.0, -5.0..=5.0], 250, 1)?;
    save("model_random_lines", data().with(random.lines()).title("250 random models"))?;

    let axes = [Array1::linspace(-5.0, 20.0, 25), Array1::linspace(1.0, 3.0, 25)];
    for (name, trials) in [("random", random), ("grid", minimize_grid(distance, axes)?)] {
        println!("{trials}");
        let best =
            data().with(trials.best_lines(10)).title(format!("The best ten of the {name} search"));
        save(&format!("model_{name}_best"), best.color_label("distance"))?;
        save(&format!("model_{name}_space"), trials.plot().color_label("distance"))?;
    }

    let best = nelder_mead(distance, [0.0, 0.0])?.point;
    println!("Nelder-Mead: {:.6} {:.6}", best[0], best[1]);
    save("model_best", data().with(Layer::straight(best[0], best[1]).name("Nelder-Mead")))?;

    let fit = lm("y ~ x", &sim1)?;
    let terms = fit.coefficients();
    println!("lm: {:.6} {:.6}", terms[0].estimate, terms[1].estimate);
    Ok(())
}

/// The root mean squared error of the line with intercept `a[0]` and slope `a[1]`.
pub(crate) fn distance(a: &[f64], x: &[f64], y: &[f64]) -> f64 {
    let squares = x.iter().zip(y).map(|(x, y)| (y - (a[0] + a[1] * x)).powi(2));
    (squares.sum::<f64>() / x.len() as f64).sqrt()
}
