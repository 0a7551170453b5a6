//! New rows that break the pattern of an aliased column.

use fitcheck_core::{ErrorKind, Result, WarningKind};
use fitcheck_formula::Formula;
use fitcheck_models::prelude::*;
use fitcheck_preprocess::Pca;
use fitcheck_table::Table;

use crate::inference::{assert_close, dataset, from_r, refusal};

/// The rows that have no prediction, which must be the same after saving, and the columns blamed.
fn refused_rows(model: &SavedModel, table: &Table) -> Result<(Vec<usize>, Vec<String>)> {
    let (before, after) =
        (model.predict(table)?, SavedModel::from_json(model.to_json())?.predict(table)?);
    assert_eq!((&before, before.warnings()), (&after, after.warnings()));
    let [warning] = after.warnings() else { panic!("{after}") };
    assert_eq!(warning.kind, WarningKind::InestimableRows);
    assert!(after.columns().iter().all(|column| column.missing_rows() == warning.rows));
    Ok((warning.rows.clone(), warning.names.clone()))
}

#[test]
fn a_pair_of_levels_that_never_met_has_no_prediction() -> Result<()> {
    let table = dataset("penguins")?;
    let new = Table::new()
        .with_column("species", ["Adelie", "Gentoo", "Gentoo", "Chinstrap", "Chinstrap"])?
        .with_column("island", ["Dream", "Dream", "Biscoe", "Biscoe", "Dream"])?;
    let (linear, binary) =
        (lm("body_mass_g ~ species * island", &table)?, logit("sex ~ species * island", &table)?);
    let names = ["speciesChinstrap:islandDream", "speciesGentoo:islandDream"].map(String::from);
    for fit in [&*linear, &*binary] {
        assert_eq!(refused_rows(fit.model(), &new)?, (vec![1, 3], names.to_vec()));
        assert_eq!(refusal(fit.predict(&new), "`add_predictions`").place().row, Some(1));
        let added = fit.add_predictions(&new)?;
        assert_eq!(added.column("pred")?.missing_rows(), [1, 3]);
        assert!(added.to_string().contains("no prediction for 2 of 5 rows"), "{added}");
        let bounds = fit.predict_interval(&new, Interval::Confidence(0.9))?;
        assert_eq!(bounds.column("upper")?.missing_rows(), [1, 3]);
    }
    let stored = SavedModel::from_json(super::ALIASED)?;
    for model in [linear.model(), &stored] {
        assert_close(model.predict(&new)?.numbers("prediction")?, &from_r("saved_aliased"), 1e-10);
        assert_eq!(model.warnings()[0].message, "2 training rows were dropped for missing values");
    }
    Ok(())
}

#[test]
fn a_broken_relation_is_found_at_any_offset_size_and_distance() -> Result<()> {
    let pipelines = |model: Pipeline| {
        [
            model.clone(),
            model.clone().scale(true),
            model.clone().pca(Pca::all()),
            model.scale(true).pca(Pca::all()),
        ]
    };
    // An offset leaves fewer digits of the relation, so it cannot be carried as far.
    for (offset, rows, far) in [(0.0, 40, 1e4), (1.7e9, 40, 50.0), (-3.0, 5_000, 1e4)] {
        let table = |x: &[f64], misses: &[f64]| {
            let z = x.iter().zip(misses.iter().cycle()).map(|(x, miss)| (x + offset) / 3.0 + miss);
            let table = Table::new().with_column("x", x.iter().map(|x| x + offset))?;
            table.with_column("z", z)?.with_column("y", (0..x.len()).map(|row| row % 3 / 2))
        };
        let train = table(&(0..rows).map(|row| f64::from(row).sin()).collect::<Vec<_>>(), &[0.0])?;
        let new = table(&[0.5, 0.5, far, far], &[0.0, 1e-2])?;
        let formula = Formula::parse("y ~ x + z")?;
        assert_eq!(
            refused_rows(lm(&formula, &train)?.model(), &new)?,
            (vec![1, 3], vec!["z".into()])
        );
        assert_eq!(refused_rows(logit(&formula, &train)?.model(), &new)?.0, [1, 3]);
        let models =
            [LinearRegression::new().into(), LogisticRegression::new().c(f64::INFINITY).into()];
        for pipeline in models.into_iter().flat_map(pipelines) {
            let fit = pipeline.after(&formula).fit(&train, &formula)?;
            assert_eq!(refused_rows(&fit.to_saved()?, &new)?.0, [1, 3], "{pipeline}");
            let error = refusal(fit.predict(&new), "no estimate");
            assert_eq!((error.kind(), error.place().row), (ErrorKind::Undefined, Some(1)));
            fit.predict(&new.select_rows([0, 2])?)?;
        }
        let ridge = Pipeline::new(Ridge::new(1.0)).after(&formula).fit(&train, &formula)?;
        assert!(ridge.to_saved()?.predict(&new)?.warnings().is_empty());
    }
    Ok(())
}

#[test]
fn a_column_that_is_constant_but_for_rounding_stays_so_behind_a_scaler() -> Result<()> {
    let rows = 0..140_000;
    let train = Table::new()
        .with_column("x", rows.clone().map(|row| row % 7))?
        .with_column("z", rows.clone().map(|row| [0.3, 0.1 + 0.2][row % 2]))?
        .with_column("y", rows.map(|row| row % 11))?;
    let (formula, new) =
        (Formula::parse("y ~ x + z")?, train.head(3).with_column("z", [0.3, 0.4, 0.3])?);
    let fit =
        Pipeline::new(LinearRegression::new()).scale(true).after(&formula).fit(&train, &formula)?;
    assert_eq!(refused_rows(&fit.to_saved()?, &new)?, (vec![1], vec!["z".into()]));
    Ok(())
}
