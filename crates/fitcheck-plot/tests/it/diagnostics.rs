//! The diagnostics of `lm` and `logit` show the fit's own numbers.

use fitcheck_core::{ErrorKind, Result};
use fitcheck_models::prelude::*;
use fitcheck_plot::prelude::*;
use fitcheck_table::Table;

use crate::picture::{Picture, Point, assert_near};

fn dataset(name: &str) -> Result<Table> {
    Table::read_csv(format!("{}/../../datasets/{name}.csv", env!("CARGO_MANIFEST_DIR")))
}

fn pairs(x: &[f64], y: &[f64]) -> Vec<Point> {
    x.iter().copied().zip(y.iter().copied()).collect()
}

#[test]
fn linear_scatters_place_every_row_and_name_the_extremes_by_line() -> Result<()> {
    let fit = lm("mpg ~ wt + hp", &dataset("mtcars")?)?;
    let picture = Picture::of(&fit.plot_residuals());
    assert_near(&picture.dots(), &pairs(fit.fitted(), fit.residuals()), (0.05, 0.05));
    // R's plot.lm names the Imperial, the Fiat 128 and the Corolla.
    assert!(["line 18", "line 19", "line 21"].iter().all(|label| picture.says(label)));
    let observed = Picture::of(&fit.plot_observed()).dots();
    assert_near(&observed, &pairs(fit.fitted(), fit.observed()), (0.05, 0.1));
    let roots: Vec<_> = fit.standardized_residuals().iter().map(|r| r.abs().sqrt()).collect();
    assert_near(
        &Picture::of(&fit.plot_scale_location()).dots(),
        &pairs(fit.fitted(), &roots),
        (0.05, 0.01),
    );
    Ok(())
}

#[test]
fn a_row_lies_beyond_the_contour_of_a_smaller_cooks_distance() -> Result<()> {
    let fit = lm("mpg ~ hp", &dataset("mtcars")?)?;
    let picture = Picture::of(&fit.plot_leverage());
    let distance = |&(h, r): &Point| r * r * h / (2.0 * (1.0 - h));
    let contour = picture.line(Color::ORANGE);
    assert!(contour.len() > 10 && contour.iter().all(|point| (distance(point) - 0.5).abs() < 0.02));
    // R gives the Maserati 1.052.
    let largest = picture.dots().iter().map(distance).fold(0.0, f64::max);
    assert!((largest - 1.052).abs() < 0.02 && picture.says("line 32"));
    Ok(())
}

#[test]
fn each_fit_has_a_panel_of_six_that_discloses_dropped_rows() -> Result<()> {
    let birds = dataset("penguins")?;
    let linear = Picture::of(&lm("body_mass_g ~ species + sex", &birds)?.plot());
    let logistic = Picture::of(&logit("sex ~ species + body_mass_g", &birds)?.plot());
    for title in ["Normal QQ plot", "Residuals against leverage", "Coefficients", "11 of 344 rows"]
    {
        assert!(linear.says(title) && logistic.says(title), "{title}");
    }
    assert!(
        ["against fitted", "Scale-location", "against predicted"]
            .iter()
            .all(|one| linear.says(one))
    );
    assert!(["Binned residuals", "Calibration", "ROC curve"].iter().all(|one| logistic.says(one)));
    Ok(())
}

#[test]
fn residuals_can_be_set_against_any_column() -> Result<()> {
    let birds = dataset("penguins")?;
    let fit = logit("species == \"Adelie\" ~ body_mass_g", &birds)?;
    assert!(Picture::of(&fit.plot_residuals_against("island")).says("Torgersen"));
    let depths =
        birds.numbers("bill_depth_mm")?.iter().map(|&depth| (depth < 19.0).then_some(depth));
    let holed = logit("sex ~ body_mass_g", &birds.with_column("depth", depths)?)?;
    let bins = Picture::of(&holed.plot_residuals_against("depth")).dots();
    assert!(bins.len() > 10 && bins.iter().all(|bin| bin.0 < 19.0));
    let error = fit.plot_residuals_against("isle").to_svg().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::UnknownColumn);
    Ok(())
}

#[test]
fn a_panel_leaves_out_what_a_saturated_fit_lacks() -> Result<()> {
    let fit = lm("y ~ x", &Table::new().with_column("x", [1, 2])?.with_column("y", [3, 7])?)?;
    assert_eq!(fit.plot_qq().to_svg().unwrap_err().kind(), ErrorKind::Undefined);
    let picture = Picture::of(&fit.plot());
    assert!(picture.says("against predicted") && !picture.says("QQ"));
    Ok(())
}
