//! Validation of formulas on tables.

use fitcheck::prelude::*;
use fitcheck::{ErrorKind, WarningKind};

use super::{assert_close, assert_refused, plane, table, warning};

#[test]
fn learned_terms_and_imputed_values_come_from_each_training_set() -> Result<()> {
    let cars = table("mtcars")?;
    let holed =
        cars.numbers("hp")?.iter().enumerate().map(|(row, &hp)| (row % 5 != 0).then_some(hp));
    let cars = cars.clone().with_column("power", holed)?;
    let formula = Formula::parse("mpg ~ scale(power) + poly(wt, 2) + ns(qsec, 3)")?;
    let formula = formula.impute(Impute::Median);
    // A penalty makes the fit depend on what the terms learn.
    let (model, folds) = (formula.clone().then(Ridge::new(0.5)), KFold::new(4));
    let cv = cross_validate(&model, &cars, &formula, &folds, Rmse)?;
    let refit = |split: Split| {
        let (train, test) = (cars.select_rows(split.train)?, cars.select_rows(split.test)?);
        Rmse.score(test.column("mpg")?, &model.fit(&train, &formula)?.predict(&test)?)
    };
    let scores: Vec<_> =
        folds.split(cars.column("mpg")?)?.into_iter().map(refit).collect::<Result<_>>()?;
    assert_eq!(cv.n, 32);
    assert_close(&cv.scores, &scores, 1e-10, "scores");
    Ok(())
}

#[test]
fn dropped_rows_keep_their_indices_in_groups_folds_and_output() -> Result<()> {
    let birds = table("penguins")?;
    let formula = Formula::parse("body_mass_g ~ flipper_length_mm + sex")?;
    let (model, year) = (formula.clone().then(LinearRegression::new()), birds.column("year")?);
    let (mass, years) = (birds.numbers("body_mass_g")?, year.numbers()?);
    let by_year = GivenFolds::by_row(year);
    let splitters: [Box<dyn Splitter>; 3] = [
        Box::new(GroupKFold::new(3, year)),
        Box::new(GivenFolds::new(by_year.split(year)?)),
        Box::new(by_year),
    ];
    for splitter in splitters {
        let cv = cross_validate(&model, &birds, &formula, splitter, Rmse)?;
        let (dropped, out) =
            (&warning(&cv.warnings, WarningKind::DroppedRows).rows, &cv.out_of_fold);
        assert_eq!((cv.n, dropped), (333, &birds.column("sex")?.missing_rows()));
        assert!((0..344).filter(|row| !dropped.contains(row)).eq(out.rows.clone()));
        assert!(out.rows.iter().map(|&row| &mass[row]).eq(out.observed.numbers()?));
        let pairs = out.rows.iter().zip(&out.folds).map(|(&row, fold)| (years[row] as i32, fold));
        assert_eq!(pairs.collect::<std::collections::BTreeSet<_>>().len(), 3);
    }
    Ok(())
}

#[test]
fn compared_formulas_share_their_rows_and_their_response() -> Result<()> {
    let birds = table("penguins")?;
    let texts = ["body_mass_g ~ species", "body_mass_g ~ species + sex", "log(body_mass_g) ~ sex"];
    let [small, large, logged] =
        texts.map(|text| Formula::parse(text).unwrap().then(LinearRegression::new()));
    let comparison =
        compare("small", &small).with("large", &large).run(&birds, &small.first, 10, Rmse)?;
    let [first, second] = [0, 1].map(|index| &comparison.models[index].result);
    assert_eq!((comparison.n, &first.out_of_fold.rows), (333, &second.out_of_fold.rows));
    assert!(comparison.tests[0].difference > 0.0 && comparison.tests[0].p_value < 1e-3);
    assert_eq!(comparison.warnings.len(), 1);
    let mixed =
        compare("small", &small).with("logged", &logged).run(&birds, &small.first, 10, Rmse);
    assert_refused(mixed, ErrorKind::InvalidValue, "the same left side");
    let search = Search::grid([0, 1], |index| [&small, &logged][index].clone(), 5, Rmse);
    assert_refused(search.fit(&birds, &small.first), ErrorKind::InvalidValue, "one response");
    Ok(())
}

#[test]
fn rows_with_an_unseen_level_go_unscored_for_every_model_and_the_baseline() -> Result<()> {
    // One car has six carburettors and one has eight.
    let (cars, lone) = (table("mtcars")?, [29, 30]);
    let [plain, by_level] = ["mpg ~ wt", "mpg ~ wt + factor(carb)"]
        .map(|text| Formula::parse(text).unwrap().then(LinearRegression::new()));
    let both = compare("plain", &plain).with("by level", &by_level);
    let comparison = both.run(&cars, &plain.first, LeaveOneOut, Rmse)?;
    let mpg = cars.numbers("mpg")?;
    let scored: Vec<_> = (0..32).filter(|row| !lone.contains(row)).collect();
    let miss = |&row: &usize| (mpg[row] - (mpg.iter().sum::<f64>() - mpg[row]) / 31.0).powi(2);
    let baseline = (scored.iter().map(miss).sum::<f64>() / 30.0).sqrt();
    for cv in comparison.models.iter().map(|model| &model.result) {
        assert_eq!(cv.out_of_fold.rows, scored);
        assert_close(
            &[cv.baseline, cv.estimate],
            &[baseline, cv.out_of_fold.score(Rmse)?],
            1e-12,
            "rmse",
        );
    }
    let unscored = warning(&comparison.warnings, WarningKind::UnscoredRows);
    assert!(unscored.rows == lone && unscored.message.starts_with("2 test rows"));
    assert_eq!(comparison.tests[0].df, 29);

    let by_name = Formula::parse("mpg ~ factor(model)")?.then(Ridge::new(1.0));
    let nothing_seen = cross_validate(&by_name, &cars, &by_name.first, 4, Rmse);
    assert_refused(nothing_seen, ErrorKind::UnseenLevel, "every test row");
    Ok(())
}

#[test]
fn importance_shuffles_a_table_s_columns_whole() -> Result<()> {
    let formula = Formula::parse("body_mass_g ~ species + poly(flipper_length_mm, 2)")?;
    let model = formula.clone().then(LinearRegression::new());
    let importance =
        Validation::new(5, R2).permutation_importance(&model, &table("penguins")?, &formula, 2)?;
    let used = importance.columns.iter().filter(|column| column.mean.abs() > 1e-12);
    assert!(used.clone().all(|column| column.mean > 0.01));
    assert_eq!(
        used.map(|column| &column.name[..]).collect::<Vec<_>>(),
        ["species", "flipper_length_mm"]
    );
    Ok(())
}

#[test]
fn rows_without_a_group_are_dropped_as_if_they_were_not_there() -> Result<()> {
    let birds = table("penguins")?;
    let (formula, known) = (Formula::parse("year ~ island")?, birds.drop_missing("sex")?);
    let run = |table: &Table| {
        let folds = GroupKFold::new(2, table.column("sex")?);
        let make = |alpha| formula.clone().then(Ridge::new(alpha));
        let tuned = Search::grid([1.0], make, &folds, Rmse).fit(table, &formula)?;
        let cv = cross_validate(&make(1.0), table, &formula, &folds, Rmse)?;
        assert_close(&[tuned.results.best_score()], &[cv.estimate], 1e-12, "search");
        assert_eq!(tuned.warnings(), cv.warnings);
        Ok::<_, Error>(cv)
    };
    let (all, clean) = (run(&birds)?, run(&known)?);
    assert_close(&all.scores, &clean.scores, 1e-12, "scores");
    let dropped = warning(&all.warnings, WarningKind::DroppedRows);
    assert_eq!(dropped.rows, birds.column("sex")?.missing_rows());
    Ok(())
}

#[test]
fn a_large_table_scores_as_its_matrix_does() -> Result<()> {
    let (x, y) = plane(5000, 2);
    let classes: Vec<_> = y.iter().map(|&y| y > 0.0).collect();
    let table = Table::from_array(["a", "b"], &x)?.with_column("y", &y)?;
    for (text, model, metric) in [
        ("y ~ a + b", Pipeline::new(Ridge::new(1.0)), Mae),
        ("I(y > 0) ~ a + b", Pipeline::new(LogisticRegression::new()), LogLoss),
    ] {
        let (formula, validation) =
            (Formula::parse(text)?, Validation::new(2, &metric).train_scores());
        let found = validation.cross_validate(&model.after(&formula), &table, &formula)?;
        let plain = match metric {
            Mae => validation.cross_validate(&model, &x, &y)?,
            _ => validation.cross_validate(&model, &x, &classes)?,
        };
        assert_close(&found.scores, &plain.scores, 1e-9, text);
        let [found, plain] = [found, plain].map(|cv| cv.train_scores.clone().unwrap());
        assert_close(&found, &plain, 1e-9, text);
    }
    Ok(())
}

#[test]
fn a_table_is_split_tuned_saved_and_scored_as_it_is() -> Result<()> {
    let birds = table("penguins")?;
    let (train, test, _, sexes) =
        stratified_train_test_split(&birds, birds.column("sex")?, 0.25, 1)?;
    assert_eq!((train.column("sex")?.missing_count(), test.column("sex")?), (11, &sexes));
    assert_eq!((train.row_count(), test.row_count()), (260, 84));

    let formula = Formula::parse("sex ~ .")?;
    let steps = formula.clone().then(StandardScaler::new());
    let make = |k| steps.clone().then(Pca::new(k).then(LogisticRegression::new()));
    let tuned = Search::grid([2, 6], make, 3, LogLoss).fit(&train, &formula)?;
    let predicted = SavedModel::from_json(tuned.to_saved()?.to_json())?.predict(&test)?;
    assert_eq!(predicted.without("prediction")?.to_array()?, tuned.predict_proba(&test)?);
    assert_eq!(
        confusion_matrix(&sexes, predicted.column("prediction")?)?,
        confusion_matrix(&sexes, &tuned.predict(&test)?)?
    );

    let holed = Accuracy.score(birds.column("species")?, birds.column("sex")?);
    assert_refused(holed, ErrorKind::NotFinite, "row index 3");
    Ok(())
}

#[test]
fn a_forecast_s_errors_match_r() -> Result<()> {
    let (flights, formula) =
        (table("air_passengers")?, Formula::parse("log(passengers) ~ year + month")?);
    let (past, future) = (flights.head(120), flights.tail(24));
    let forecast = lm(&formula, &past)?.predict(&future)?.exp();
    let errors = residuals(future.column("passengers")?, &forecast)?;

    let (model, last) = (formula.clone().then(LinearRegression::new()), TimeSeriesSplit::new(5));
    let cv = cross_validate(&model, &flights, &formula, last.test_size(12), Rmse)?;
    let found = [mean(&errors)?, errors[23], mean(cv.out_of_fold.residuals()?)?, cv.estimate];
    // R 4.2: `predict` of `lm` on the first 120 rows, and on all rows before each of the last years.
    assert_close(
        &found,
        &[-42.9704280728, -65.8378821218, -0.0561300588532, 0.0811158114498],
        1e-9,
        "errors",
    );
    Ok(())
}
