//! Saving, loading and predicting.

mod aliasing;
mod damage;

use fitcheck_core::matrix::Impute;
use fitcheck_core::{Label, Result};
use fitcheck_formula::Formula;
use fitcheck_models::prelude::*;
use fitcheck_models::saved::ModelKind;
use fitcheck_preprocess::Pca;
use fitcheck_table::Table;

use crate::inference::{assert_close, dataset, from_r, refusal, small_table};

/// Files of format 1, each with its data set. Every release must read them: never rewrite one.
const FILES: [(&str, &str); 5] = [
    (include_str!("fixtures/v1-lm.json"), "mtcars"),
    (include_str!("fixtures/v1-logit.json"), "penguins"),
    (include_str!("fixtures/v1-linear.json"), "penguins"),
    (include_str!("fixtures/v1-logistic.json"), "iris"),
    (ALIASED, "penguins"),
];

const ALIASED: &str = include_str!("fixtures/v1-aliased.json");

#[test]
fn files_of_format_one_predict_as_r_does() -> Result<()> {
    let expected = [
        (ModelKind::Lm, "upper", &[0, 19, 31][..], "saved_lm"),
        (ModelKind::Logit, "probability_male", &[0, 1, 2, 3], "saved_logit"),
        (ModelKind::Linear, "prediction", &[0, 1, 2, 3], "saved_linear"),
        (ModelKind::Logistic, "probability_versicolor", &[0, 59, 149], "saved_logistic"),
    ];
    for ((json, data), (kind, column, rows, name)) in FILES.into_iter().zip(expected) {
        let (model, table) = (SavedModel::from_json(json)?, dataset(data)?);
        assert_eq!(model.kind(), kind);
        let predicted = match kind {
            ModelKind::Lm => model.predict_interval(&table, Interval::Prediction(0.95))?,
            _ => model.predict(&table)?,
        };
        assert_close(
            predicted.select_rows(rows.iter().copied())?.numbers(column)?,
            &from_r(name),
            1e-6,
        );
    }
    Ok(())
}

#[test]
fn a_loaded_fit_predicts_bit_for_bit() -> Result<()> {
    let (table, folder) = (dataset("penguins")?, tempfile::tempdir().unwrap());
    let path = folder.path().join("model.json");
    let linear =
        lm_weighted("log(body_mass_g) ~ species * island + ns(bill_depth_mm, 3)", &table, "year")?;
    let binary =
        logit("sex ~ species + poly(body_mass_g, 2) + offset(bill_depth_mm - 17)", &table)?;
    for (fit, interval) in
        [(&*linear, Interval::Prediction(0.9)), (&*binary, Interval::Confidence(0.9))]
    {
        fit.save(&path)?;
        let loaded = SavedModel::load(&path)?;
        assert_eq!(
            loaded.predict_interval(&table, interval)?,
            fit.predict_interval(&table, interval)?
        );
        assert_eq!(loaded.to_json(), fit.model().to_json());
        let last = loaded.predict(&table)?.columns().last().unwrap().to_numbers()?;
        assert_eq!(fit.rows().gather(&last), fit.fitted());
    }
    assert!(linear.model().to_string().contains("speciesGentoo:islandDream"));
    Ok(())
}

#[test]
fn a_loaded_pipeline_predicts_bit_for_bit() -> Result<()> {
    let table = dataset("penguins")?.without("sex")?;
    let models = [
        ("body_mass_g ~ .", Pipeline::new(Ridge::new(2.0))),
        ("year ~ . - island", Pipeline::new(LinearRegression::new())),
        ("I(year > 2007) ~ .", Pipeline::new(LogisticRegression::new())),
        ("species ~ .", Pipeline::new(LogisticRegression::new())),
    ];
    for (formula, pipeline) in models {
        let formula = Formula::parse(formula)?;
        for (scale, pca) in [(false, None), (true, None), (false, Some(2)), (true, Some(2))] {
            let pipeline =
                pipeline.clone().impute(Impute::Mean).scale(scale).pca(pca.map(Pca::new));
            let fit = pipeline.after(&formula).fit(&table, &formula)?;
            let loaded = SavedModel::from_json(fit.to_saved()?.to_json())?;
            let (before, after) = (fit.predict(&table)?, loaded.predict(&table)?);
            match before.probabilities() {
                Ok(shares) => assert_eq!(shares, after.without("prediction")?.to_array()?),
                Err(_) => assert_eq!(before.numbers()?, after.numbers("prediction")?),
            }
            refusal(loaded.predict_interval(&table, Interval::Confidence(0.9)), "lm or logit");
        }
    }
    Ok(())
}

#[test]
fn prediction_finds_columns_by_name_and_keeps_every_row() -> Result<()> {
    let table = dataset("penguins")?;
    let model = logit("sex ~ body_mass_g + species", &table)?.model().clone();
    let new = Table::new()
        .with_column("other", [None::<f64>; 4])?
        .with_column("species", [Some("Adelie"), None, Some("Adelie"), Some("Gentoo")])?
        .with_column("body_mass_g", [Some(4500), Some(4500), None, Some(4500)])?;
    let predicted = model.predict(&new)?;
    assert_eq!(predicted.names(), ["prediction", "probability_female", "probability_male"]);
    let class = |name: &str| Some(Label::Text(name.into()));
    assert!(predicted.column("prediction")?.iter().eq([
        class("male"),
        None,
        None,
        class("female")
    ]));
    assert_eq!(predicted.column("probability_male")?.missing_rows(), [1, 2]);

    for rows in [0..0, 1..3] {
        let bounds =
            model.predict_interval(&new.select_rows(rows.clone())?, Interval::Confidence(0.9))?;
        assert_eq!(
            (bounds.row_count(), bounds.column("lower")?.missing_count()),
            (rows.len(), rows.len())
        );
    }
    refusal(model.predict(&new.without("species")?), "no column `species`");
    let endless = new.with_column("body_mass_g", [1.0, 1.0, 1.0, f64::INFINITY])?;
    assert_eq!(refusal(model.predict(&endless), "body_mass_g").place().row, Some(3));
    Ok(())
}

#[test]
fn a_file_does_not_grow_with_the_rows() -> Result<()> {
    let lines =
        |table: &Table| lm("y ~ x + g", table).map(|fit| fit.model().to_json().lines().count());
    let table = small_table()?;
    let longer = table.select_rows((0..600).map(|row| row % 6).collect::<Vec<_>>())?;
    assert_eq!(lines(&table)?, lines(&longer)?);
    Ok(())
}
