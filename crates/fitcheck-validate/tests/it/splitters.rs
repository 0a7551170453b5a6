use std::collections::BTreeSet;

use fitcheck_core::{ErrorKind, Random, Result};
use fitcheck_validate::prelude::*;
use ndarray::Array2;
use serde_json::{Value, json};

use crate::{assert_refused, read, reference};

fn numbered(rows: usize) -> Array2<f64> {
    Array2::from_shape_fn((rows, 1), |(row, _)| row as f64)
}

fn partition(splits: &[Split]) -> BTreeSet<Vec<usize>> {
    splits.iter().map(|split| split.test.clone()).collect()
}

fn count_of<T: PartialEq>(rows: &[usize], labels: &[T], label: T) -> usize {
    rows.iter().filter(|&&row| labels[row] == label).count()
}

#[test]
fn holdouts_have_the_rows_of_scikit_learn() -> Result<()> {
    for case in read::<Vec<Value>>(&reference()["holdouts"]) {
        let (y, share, seed): (Vec<i32>, _, _) =
            (read(&case["y"]), read(&case["share"]), read(&case["seed"]));
        let (x, shuffle) = (numbered(y.len()), ShuffleSplit::new(2, share).seed(seed));
        for (name, parts, splitter) in [
            ("plain", train_test_split(&x, &y, share, seed)?, shuffle),
            ("stratified", stratified_train_test_split(&x, &y, share, seed)?, shuffle.stratified()),
        ] {
            let [train, mut test]: [Vec<usize>; 2] = read(&case[name]);
            for (rows, own_x, own_y) in [(&train, parts.0, parts.2), (&test, parts.1, parts.3)] {
                assert_eq!(&own_x.iter().map(|&row| row as usize).collect::<Vec<_>>(), rows);
                assert_eq!(own_y, rows.iter().map(|&row| y[row]).collect::<Vec<_>>());
            }
            test.sort();
            let splits = splitter.split(&y)?;
            assert!(splits[0].test == test && splits[1].test != test);
        }
    }
    Ok(())
}

#[test]
fn test_share_rounds_up_but_not_for_noise() -> Result<()> {
    for (rows, share, tested) in [(569, 0.15, 86), (9, 0.25, 3), (100, 0.07, 7)] {
        assert_eq!(train_test_split(&numbered(rows), &vec![0; rows], share, 0)?.3.len(), tested);
    }
    let split = |share| train_test_split(&numbered(3), &[0; 3], share, 0);
    assert_refused(split(0.9), ErrorKind::TooFewValues, "none of 3 rows to train on");
    for share in [0.0, 1.0, f64::NAN] {
        assert_refused(split(share), ErrorKind::InvalidValue, "the test share");
    }
    Ok(())
}

#[test]
fn unshuffled_folds_equal_those_of_scikit_learn() -> Result<()> {
    for case in read::<Vec<Value>>(&reference()["folds"]) {
        let y: Vec<i32> = read(&case["y"]);
        let splitters: [(_, Box<dyn Splitter>); 5] = [
            ("plain", Box::new(KFold::new(5).in_order())),
            ("stratified", Box::new(StratifiedKFold::new(5).in_order())),
            ("stratified", Box::new(Folds::new(5).in_order())),
            ("time_series", Box::new(TimeSeriesSplit::new(4))),
            ("window", Box::new(TimeSeriesSplit::new(3).gap(2).test_size(4).max_train_size(9))),
        ];
        for (name, splitter) in splitters {
            assert_eq!(json!(splitter.split(&y)?), case[name], "{name}");
        }
    }
    Ok(())
}

#[test]
fn every_repeat_partitions_the_rows() -> Result<()> {
    let mut random = Random::new(0);
    for seed in 0..60 {
        let (rows, count) = (40 + random.below(200), 2 + random.below(12));
        let y: Vec<_> = (0..rows).map(|_| random.below(3)).collect();
        let groups: Vec<_> = (0..rows).map(|row| row.min(random.below(rows)) / 2).collect();
        for splits in [
            KFold::new(count).seed(seed).repeats(2).split(&y)?,
            StratifiedKFold::new(count).seed(seed).repeats(2).split(&y)?,
            GroupKFold::new(count, &groups).seed(seed).repeats(2).split(&y)?,
            StratifiedGroupKFold::new(count, &groups).seed(seed).repeats(2).split(&y)?,
        ] {
            assert_ne!(partition(&splits[..count]), partition(&splits[count..]));
            for repeat in splits.chunks(count) {
                let mut tested: Vec<_> = repeat.iter().flat_map(|s| s.test.clone()).collect();
                tested.sort();
                assert!(tested.into_iter().eq(0..rows));
            }
            for Split { train, test } in splits {
                assert!(!test.is_empty());
                assert!((0..rows).filter(|row| !test.contains(row)).eq(train));
            }
        }
    }
    Ok(())
}

#[test]
fn stratified_folds_are_even_and_really_shuffled() -> Result<()> {
    let y: Vec<_> = (0..21).map(|row| row / 7).collect();
    let splits = StratifiedKFold::new(5).split(&y)?;
    assert_eq!(splits.iter().map(|split| split.test.len()).collect::<Vec<_>>(), [5, 4, 4, 4, 4]);
    for split in &splits {
        assert!((0..3).all(|class| matches!(count_of(&split.test, &y, class), 1 | 2)));
    }
    let folds = |seed| StratifiedKFold::new(4).seed(seed).split(&[0, 0, 0, 0, 1, 1, 1, 1]).unwrap();
    // Twenty draws from the 24 ways to pair the rows give 14 distinct ones on average.
    assert!((0..20).map(|seed| partition(&folds(seed))).collect::<BTreeSet<_>>().len() >= 10);
    assert_eq!(folds(7), folds(7));
    Ok(())
}

#[test]
fn a_numeric_response_is_stratified_by_bins() -> Result<()> {
    let y: Vec<_> = (0..100).map(|row| f64::from(row * 37 % 100) + 0.5).collect();
    for (splitter, width) in
        [(StratifiedKFold::new(5), 10.0), (StratifiedKFold::new(5).bins(20), 5.0)]
    {
        let bins: Vec<_> = y.iter().map(|value| (value / width) as usize).collect();
        for split in splitter.split(&y)? {
            assert!(
                bins.iter().all(|&bin| count_of(&split.test, &bins, bin) == width as usize / 5)
            );
        }
    }
    Ok(())
}

#[test]
fn groups_stay_whole_and_no_fold_is_empty() -> Result<()> {
    let groups: Vec<char> = "aaaaaabbccdd".chars().collect();
    let y = [0, 0, 0, 1, 1, 1, 0, 0, 1, 1, 0, 1];
    let singly = BTreeSet::from([(0..6).collect(), vec![6, 7], vec![8, 9], vec![10, 11]]);
    for seed in 0..20 {
        let halves = GroupKFold::new(2, &groups).seed(seed).split(&y)?;
        assert_eq!(partition(&halves), BTreeSet::from([(0..6).collect(), (6..12).collect()]));
        assert_eq!(partition(&GroupKFold::new(4, &groups).seed(seed).split(&y)?), singly);
        assert_eq!(partition(&StratifiedGroupKFold::new(4, &groups).seed(seed).split(&y)?), singly);
    }
    assert_refused(
        GroupKFold::new(5, &groups).split(&y),
        ErrorKind::TooFewValues,
        "5 groups, not 4",
    );
    Ok(())
}

#[test]
fn stratified_groups_spread_a_rare_class() -> Result<()> {
    let groups: Vec<_> = (0..120).map(|row| row / 3).collect();
    let y: Vec<_> = groups.iter().map(|group| group % 8 == 0).collect();
    for seed in 0..10 {
        for split in Folds::new(5).groups(&groups).seed(seed).split(&y)? {
            assert_eq!((split.test.len(), count_of(&split.test, &y, true)), (24, 3));
        }
    }
    Ok(())
}

#[test]
fn bootstrap_tests_the_rows_that_it_missed() -> Result<()> {
    let splits = Bootstrap::new(400).split(&[0.5; 50])?;
    let mut draws = [0.0f64; 50];
    for Split { train, test } in &splits {
        assert!(train.len() == 50 && train.is_sorted());
        assert!((0..50).filter(|row| !train.contains(row)).eq(test.iter().copied()));
        train.iter().for_each(|&row| draws[row] += 1.0);
    }
    // Each row is drawn 400 times, give or take 20.
    assert!(draws.iter().all(|draws| (draws - 400.0).abs() < 80.0));
    assert!(Bootstrap::new(50).split(&[0, 1])?.iter().all(|split| split.test.len() == 1));
    Ok(())
}

#[test]
fn impossible_splits_are_refused() {
    use ErrorKind::*;
    let y = [0, 1, 0, 1];
    assert_refused(KFold::new(5).split(&y), TooFewValues, "5 rows, not 4");
    assert_refused(usize::MAX.split(&y), TooFewValues, "fewer folds");
    assert_refused(KFold::new(1).split(&y), InvalidValue, "at least 2");
    assert_refused(KFold::new(2).split(&[0.0; 0]), TooFewValues, "not 0");
    assert_refused(KFold::new(2).split(&[0.5, f64::NAN]), NotFinite, "row index 1");
    assert_refused(KFold::new(2).in_order().repeats(2).split(&y), InvalidValue, "the same");
    assert_refused(KFold::new(2).repeats(usize::MAX).split(&y), LimitExceeded, "at most 1000000");
    assert_refused(GroupKFold::new(2, &[1, 2]).split(&y), ShapeMismatch, "groups has 2");
    assert_refused(TimeSeriesSplit::new(2).gap(2).split(&y), TooFewValues, "gap");
    assert_refused(TimeSeriesSplit::new(usize::MAX).split(&y), TooFewValues, "fewer folds");
    assert_refused(LeaveOneOut.split(&vec![1; 30_000]), LimitExceeded, "too many to list");
    assert_refused(LeaveOneOut.split(&[1]), TooFewValues, "at least 2");
    let given = |train, test| GivenFolds::new([Split { train, test }]).split(&y);
    assert_refused(given(vec![0, 1], vec![1]), InvalidValue, "fold 1, row index 1");
    assert_refused(given(vec![0], vec![4]), InvalidValue, "only 4 rows");
    assert_refused(given(vec![0], vec![]), TooFewValues, "test set is empty");
    let lone = stratified_train_test_split(&numbered(4), &[0, 0, 1, 0], 0.5, 0);
    assert_refused(lone, TooFewValues, "row index 2");
    assert_refused(train_test_split(&numbered(5), &y, 0.5, 0), ShapeMismatch, "has 4");
}

#[test]
fn floats_too_large_to_have_fractions_are_measurements() -> Result<()> {
    let steps: Vec<f64> = (0..40).map(|row| f64::from(row) + 0.5).collect();
    let times: Vec<f64> = steps.iter().map(|step| 1e18 + 1e9 * step).collect();
    assert_eq!(StratifiedKFold::new(4).split(&times)?, StratifiedKFold::new(4).split(&steps)?);
    Ok(())
}
