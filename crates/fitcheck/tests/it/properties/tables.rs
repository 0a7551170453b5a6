//! Formulas and saved models answer as matrices do.

use fitcheck::prelude::*;

use super::case::{Case, numbers};
use super::{agree, for_seeds};

fn table(case: &Case) -> Table {
    let names = (0..case.x.ncols()).map(|column| format!("x{column}"));
    Table::from_array(names, &case.x).and_then(|table| table.with_column("y", &case.y)).unwrap()
}

/// What `model` predicts once it has been saved and loaded, laid out as [`numbers`] does.
fn reloaded(model: &SavedModel, table: &Table) -> Result<Vec<f64>> {
    let loaded = SavedModel::from_json(model.to_json())?;
    let predicted = loaded.predict(table)?;
    assert_eq!((loaded.to_json(), &predicted), (model.to_json(), &model.predict(table)?));
    let first = usize::from(!model.classes().is_empty());
    Ok(predicted.select(first..predicted.column_count())?.to_array()?.into_iter().collect())
}

#[test]
fn a_formula_validates_as_its_matrix_does() {
    let formula = Formula::parse("y ~ .").unwrap();
    for_seeds(32, |seed| {
        let case = Case::draw(seed);
        let cv = case.validation().cross_validate(
            &case.pipeline.after(&formula),
            &table(&case),
            &formula,
        );
        agree(&cv.map(|cv| cv.scores.clone()), &case.scores(), 1e-5)
            .map_err(|fault| format!("{fault} ({case})"))
    });
}

#[test]
fn a_saved_pipeline_predicts_every_training_row_bit_for_bit() {
    let formula = Formula::parse("y ~ .").unwrap();
    for_seeds(96, |seed| {
        let mut case = Case::draw(seed);
        // Inexact factors leave rounding in the relations between columns.
        case.x = &case.x * 0.1 + [0.0, 1e6 / 3.0][seed as usize % 2];
        let table = table(&case);
        let Ok(fit) = case.pipeline.after(&formula).fit(&table, &formula) else { return Ok(()) };
        let saved = fit.to_saved().and_then(|model| reloaded(&model, &table));
        agree(&saved, &fit.predict(&table).map(|predicted| numbers(&predicted)), 0.0)
            .map_err(|fault| format!("{fault} ({case})"))
    });
}

#[test]
fn saved_lm_and_logit_predict_as_unpenalised_pipelines() {
    for_seeds(96, |seed| {
        let case = Case::draw(seed);
        if case.penalty > 0.0 || case.classes > 2 || case.pipeline.pca.is_some() {
            return Ok(());
        }
        let (table, weights) =
            (table(&case), case.weights.clone().unwrap_or(vec![1.0; case.y.len()]));
        let saved = match case.classes {
            0 => {
                lm_weighted("y ~ .", &table, weights).and_then(|fit| reloaded(fit.model(), &table))
            }
            _ => logit_weighted("y ~ .", &table, weights)
                .and_then(|fit| reloaded(fit.model(), &table)),
        };
        agree(&saved, &case.predict(&case.x), 1e-5).map_err(|fault| format!("{fault} ({case})"))
    });
}
