//! Searches, permutation tests and importance.

use fitcheck::ErrorKind;
use fitcheck::prelude::*;

use super::{assert_close, assert_refused, classifier, plane};

#[test]
fn on_pure_noise_the_nested_score_is_at_chance_and_the_best_score_is_not() -> Result<()> {
    let y: Vec<_> = (0..100).map(|row| row % 2).collect();
    let (mut best, mut nested) = (Vec::new(), Vec::new());
    for seed in 0..4 {
        let mut random = Random::new(seed);
        let x = Array2::from_shape_simple_fn((100, 2000), || random.normal());
        let search = Search::grid([1, 2, 4, 8, 16, 32], |k| classifier(k, 1.0), 2, Accuracy);
        best.push(search.fit(&x, &y)?.results.best_score());
        nested.push(cross_validate(&search, &x, &y, 4, Accuracy)?.estimate);
    }
    // The mean of 400 tosses has a standard error of 0.025.
    assert!((mean(&nested)? - 0.5).abs() < 0.05, "{nested:?}");
    assert!(mean(&best)? > mean(&nested)?.max(0.5), "{best:?} {nested:?}");
    Ok(())
}

#[test]
fn one_standard_error_takes_the_simplest_setting_that_is_nearly_as_good() -> Result<()> {
    let (x, y) = plane(80, 5);
    let search = Search::grid([0.1, 1.0, 10.0, 30.0, 1e3, 1e4], Ridge::new, 5, Rmse);
    let tuned = search.one_standard_error(|alpha| -alpha).fit(&x, &y)?;
    let results = &tuned.results;
    let limit =
        results.best_score() + std_dev(&results.candidates[results.best].scores)? / 5f64.sqrt();
    assert!(results.candidates.iter().all(|other| other.estimate >= results.best_score()));
    assert!(results.chosen > results.best);
    assert_eq!(results.candidates.iter().rposition(|c| c.estimate <= limit), Some(results.chosen));
    assert_eq!(tuned.predict(&x)?, Ridge::new(tuned.setting).fit(&x, &y)?.predict(&x)?);
    Ok(())
}

#[test]
fn a_random_search_of_many_batches_scores_each_setting_as_it_would_alone() -> Result<()> {
    let (x, y) = plane(60, 4);
    let draw = |random: &mut Random| 1e3f64.powf(random.uniform());
    let tuned = Search::random(70, 3, draw, Ridge::new, 4, R2).fit(&x, &y)?;
    let mut random = Random::new(3);
    for candidate in &tuned.results.candidates {
        let alone = cross_validate(&Ridge::new(draw(&mut random)), &x, &y, 4, R2)?;
        assert_close(&candidate.scores, &alone.scores, 1e-10, &candidate.setting);
        assert!(candidate.estimate <= tuned.results.best_score());
    }
    assert_eq!(tuned.results.candidates.len(), 70);
    Ok(())
}

#[test]
fn a_failed_setting_is_named() {
    use ErrorKind::*;
    let (x, y) = plane(30, 2);
    let search = Search::grid([1.0, -1.0], Ridge::new, 3, Rmse);
    assert_refused(search.fit(&x, &y), InvalidValue, "fold 1, setting -1.0");
    let nested = cross_validate(&search, &x, &y, 2, Rmse);
    assert_refused(nested, InvalidValue, "fold 1, inner fold 1, setting -1.0");
    assert_refused(Search::grid([], Ridge::new, 3, Rmse).fit(&x, &y), InvalidValue, "at least 1");
    let endless = Search::random(usize::MAX, 0, Random::uniform, Ridge::new, 3, Rmse);
    assert_refused(endless.fit(&x, &y), LimitExceeded, "at most");
    assert_refused(
        Search::grid([1.0], Ridge::new, 3, R2).fit(&x, &[2; 30]),
        Undefined,
        "all equal",
    );
}

#[test]
fn two_forms_of_one_model_do_not_differ() -> Result<()> {
    let ((x, y), plain) = (plane(50, 3), LinearRegression::new());
    let scaled = StandardScaler::new().then(LinearRegression::new());
    let comparison = compare("plain", &plain).with("scaled", &scaled).run(&x, &y, 10, Rmse)?;
    assert_eq!((comparison.tests[0].difference, comparison.tests[0].p_value), (0.0, 1.0));
    let mixed =
        compare("plain", &plain).with("logit", &LogisticRegression::new()).run(&x, &y, 10, Rmse);
    assert_refused(mixed, ErrorKind::WrongType, "logit");
    Ok(())
}

#[test]
fn permutation_test_tells_signal_from_noise() -> Result<()> {
    let ((x, y), model) = (plane(60, 2), LinearRegression::new());
    let validation = Validation::new(3, Rmse);
    let test = validation.permutation_test(&model, &x, &y, 99)?;
    assert_eq!(
        (test.p_value, test.score),
        (0.01, validation.cross_validate(&model, &x, &y)?.estimate)
    );
    let p_value = |seed| {
        Ok(validation.permutation_test(&model, &x, &Random::new(seed).normals(60), 9)?.p_value)
    };
    // Under the null, p is uniform on 0.1 to 1: a mean of 60 is 0.55, give or take 0.037.
    let average = mean((100..160).map(p_value).collect::<Result<Vec<_>>>()?)?;
    assert!((average - 0.55).abs() < 0.11, "{average}");

    // Groups with one response each are shuffled whole; shuffling within them would change nothing.
    let groups: Vec<_> = (0..120).map(|row| row / 2).collect();
    let (x, y) =
        (x.select(ndarray::Axis(0), &groups), groups.iter().map(|&g| y[g]).collect::<Vec<_>>());
    let grouped = Validation::new(GroupKFold::new(3, &groups), Rmse);
    assert_eq!(grouped.permutation_test(&model, &x, &y, 19)?.p_value, 0.05);
    Ok(())
}

#[test]
fn importance_is_twice_the_variance_that_a_column_explains() -> Result<()> {
    let (x, y) = plane(4000, 3);
    let validation = Validation::new(5, Mse);
    let importance = validation.permutation_importance(&LinearRegression::new(), &x, &y, 3)?;
    let drops: Vec<_> = importance.columns.iter().map(|column| column.mean).collect();
    assert_close(&drops, &[2.0, 0.5, 0.0], 0.1, "drops");
    let singly = Validation::new(LeaveOneOut, Mse);
    let refused = singly.permutation_importance(&Ridge::new(1.0), &plane(9, 2).0, &y[..9], 1);
    assert_refused(refused, ErrorKind::TooFewValues, "the test set");
    Ok(())
}
