//! Input past each limit of docs/limits.md is refused at once.
//!
//! The limits of formulas are tried in their own crate.

use fitcheck::prelude::*;
use fitcheck::stats::{autocorrelation, bincount};

#[track_caller]
fn refused<T>(outcome: Result<T>, words: &str) {
    let Err(error) = outcome else { panic!("expected an error with {words:?}") };
    assert!(error.to_string().contains(words), "{error} lacks {words:?}");
}

fn counting(count: usize) -> Vec<f64> {
    (0..count).map(|index| index as f64).collect()
}

#[test]
fn files() {
    refused(CsvReader::new().read_from("1,".repeat(1_000_001).as_bytes()), "1000000");
    refused(CsvReader::new().read_from(std::io::repeat(b'1')), "64 MiB");
}

#[test]
fn rows() {
    // A broadcast view has its rows without the memory.
    let cell = array![[1.0]];
    let x = cell.broadcast((1 << 32, 1)).unwrap();
    refused(StandardScaler::new().fit(&x), "4294967295");
    refused(LinearRegression::new().fit(&x, &[1.0]), "4294967295");
    let fit = LinearRegression::new().fit(&array![[1.0], [2.0]], &[1.0, 2.0]).unwrap();
    refused(fit.predict(&x), "4294967295");
    refused(Table::from_array(["x"], &x), "4294967295");
}

#[test]
fn models() -> Result<()> {
    let (x, y) = (Array2::from_shape_vec((501, 1), counting(501)).unwrap(), counting(501));
    refused(LogisticRegression::new().fit(&x, &y), "limit of 500");
    let labels: Vec<_> = (0..1100).map(|row| row % 500).collect();
    refused(LogisticRegression::new().fit(&Array2::zeros((1100, 1100)), &labels), "500000000");
    refused(LinearRegression::new().fit(&(&x * 1e200), &y), "1e140");
    refused(LinearRegression::new().fit(&(&x * 1e-200), &y), "1e-140");
    refused(LinearRegression::new().fit_weighted(&x, &y, &[1e200; 501]), "1e140");
    refused(LinearRegression::new().fit(&Array2::zeros((501, 513)), &y), "513 columns");
    refused(lm_matrix(&Array2::zeros((2, 5001)), [1.0, 2.0]), "limit of 5000");
    let table = Table::new().with_column("x", &y)?.with_column("y", &y)?;
    refused(Check::new().curve_sizes(101).run("y ~ x", &table), "at most 100");
    Ok(())
}

#[test]
fn validation() {
    let (x, y, model) = (Array2::eye(6), counting(6), Ridge::new(1.0));
    let validation = Validation::new(2, Rmse);
    for count in [1_000_001, usize::MAX] {
        let most = "1000000";
        refused(cross_validate(&model, &x, &y, KFold::new(2).repeats(count), Rmse), most);
        refused(cross_validate(&model, &x, &y, Bootstrap::new(count), Rmse), most);
        refused(cross_validate(&model, &x, &y, ShuffleSplit::new(count, 0.5), Rmse), most);
        refused(validation.permutation_test(&model, &x, &y, count), most);
        refused(validation.permutation_importance(&model, &x, &y, count), most);
        refused(Search::random(count, 0, Random::uniform, Ridge::new, 2, Rmse).fit(&x, &y), most);
    }
    refused(confusion_matrix(&counting(2001), &counting(2001)), "2000");
    refused(LeaveOneOut.split(&counting(30_000)), "too many to list");
}

#[test]
fn statistics() {
    let long = counting(20_000);
    refused(shapiro_wilk(&long[..5001]), "5000");
    refused(autocorrelation(&long, 10_001), "10000");
    refused(bincount(&[100_000_000]), "99999999");
    refused(minimize_random(|a| a[0], [0.0..=1.0], 200_000_001, 0), "200000000");
    refused(minimize_grid(|a| a[0], [&long, &long]), "100000000");
    refused(nelder_mead(|a| a[0], &long[..1001]), "1000");
}

#[test]
fn figures() {
    let values = counting(1001);
    let points = || Layer::points(&values, &values);
    refused(Figure::new().with(points()).size(4001, 4000).to_png(), "16000000");
    refused(Figure::new().with(points()).size(99, 400).to_png(), "100");
    refused(Figure::new().with(points().group_by(0..1001)).to_svg(), "1000");
    let many = counting(250_001);
    refused(Figure::new().with(Layer::rings(&many, &many)).to_svg(), "250000");
}
