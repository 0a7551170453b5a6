//! Expected values: scikit-learn 0.19.2, whose folds and penalty the tutorial uses.

use fitcheck::prelude::*;

use super::{assert_close, dataset};

#[path = "../../../examples/cross_validation.rs"]
mod example;

#[test]
fn the_example_runs() -> Result<()> {
    example::main()
}

const FOLD_SIZES: [usize; 10] = [49, 49, 49, 49, 49, 48, 48, 48, 47, 47];

type Parts = (Array2<f64>, Array2<f64>, Vec<usize>, Vec<usize>);

fn split() -> Result<Parts> {
    let wdbc = CsvReader::new().no_header().read(dataset("wdbc.csv"))?;
    let (_, y) = LabelEncoder::fit_transform(wdbc.column("V2")?)?;
    train_test_split(&wdbc.select(2..)?.to_array()?, &y, 0.15, 1)
}

fn logistic() -> LogisticRegression {
    LogisticRegression::new().penalize_intercept()
}

fn accuracies(errors: [usize; 10], rows: [usize; 10]) -> Vec<f64> {
    errors.iter().zip(rows).map(|(errors, rows)| (rows - errors) as f64 / rows as f64).collect()
}

#[test]
fn the_test_accuracy_is_81_of_86() -> Result<()> {
    let (x_train, x_test, y_train, y_test) = split()?;
    let model = StandardScaler::new().then(Pca::new(2)).then(logistic()).fit(&x_train, &y_train)?;
    assert_eq!(Accuracy.score(&y_test, &model.predict(&x_test)?)?, 81.0 / 86.0);
    Ok(())
}

#[test]
fn each_fold_has_the_same_classes_and_score() -> Result<()> {
    let (x, _, y, _) = split()?;
    let pipeline = StandardScaler::new().then(Pca::new(2)).then(logistic());
    let cv = cross_validate(&pipeline, &x, &y, example::older_folds(&y, 10)?, Accuracy)?;
    let count =
        |class: usize| cv.folds.iter().map(|fold| fold.train_counts[class]).collect::<Vec<_>>();
    assert_eq!(count(0), [274, 274, 274, 274, 274, 275, 275, 275, 275, 275]);
    assert_eq!(count(1), [160, 160, 160, 160, 160, 160, 160, 160, 161, 161]);
    assert_eq!(cv.scores, accuracies([2, 3, 2, 4, 2, 2, 3, 2, 1, 2], FOLD_SIZES));
    assert_close(&[cv.mean, cv.std], &[0.9525030756983645, 0.01578799355341754]);
    Ok(())
}

#[test]
fn the_learning_curve_has_the_same_two_hundred_scores() -> Result<()> {
    // By training size, then by fold.
    let train_errors = [
        [0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
        [0, 0, 1, 1, 1, 1, 1, 1, 1, 1],
        [1, 1, 1, 1, 1, 1, 1, 1, 1, 1],
        [2, 1, 2, 1, 1, 1, 1, 1, 1, 1],
        [1, 1, 2, 1, 2, 2, 2, 2, 2, 2],
        [1, 2, 2, 1, 2, 2, 2, 2, 2, 2],
        [2, 2, 2, 1, 3, 2, 2, 2, 2, 2],
        [3, 3, 2, 4, 3, 3, 2, 3, 3, 3],
        [3, 3, 4, 4, 3, 4, 3, 3, 3, 3],
        [4, 4, 4, 3, 5, 4, 3, 3, 3, 4],
    ];
    let test_errors = [
        [1, 2, 6, 7, 2, 3, 5, 4, 2, 2],
        [2, 2, 5, 3, 0, 1, 4, 1, 0, 3],
        [1, 1, 3, 3, 0, 1, 3, 1, 1, 2],
        [1, 2, 3, 1, 1, 0, 3, 1, 0, 2],
        [1, 2, 3, 2, 0, 0, 3, 1, 0, 2],
        [1, 1, 2, 2, 1, 0, 3, 1, 0, 2],
        [1, 1, 2, 2, 1, 1, 3, 1, 0, 2],
        [0, 3, 3, 2, 1, 0, 0, 1, 0, 2],
        [1, 2, 3, 2, 1, 0, 0, 1, 0, 1],
        [0, 2, 3, 2, 1, 0, 3, 1, 1, 1],
    ];
    let (x, _, y, _) = split()?;
    let (pipeline, folds) = (StandardScaler::new().then(logistic()), example::older_folds(&y, 10)?);
    let curve = learning_curve(&pipeline, &x, &y, folds, Accuracy, Sizes::prefixes(10))?;
    assert_eq!(curve.train_sizes, [43, 86, 130, 173, 217, 260, 303, 347, 390, 434]);
    for (index, &size) in curve.train_sizes.iter().enumerate() {
        assert_eq!(curve.train_scores[index], accuracies(train_errors[index], [size; 10]));
        assert_eq!(curve.test_scores[index], accuracies(test_errors[index], FOLD_SIZES));
    }
    assert_close(
        &[curve.test_mean[0], curve.test_std[0]],
        &[0.9297546678245767, 0.03889630341761601],
    );
    Ok(())
}
