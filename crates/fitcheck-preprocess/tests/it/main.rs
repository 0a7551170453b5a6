//! Tests of the public interface.

use fitcheck_core::matrix::{Moments, Order};
use fitcheck_core::{ErrorKind, Random, Result, View};
use fitcheck_preprocess::prelude::*;
use ndarray::{Array2, ArrayRef, Axis, Dimension, array, s};

#[track_caller]
fn assert_near<D: Dimension>(
    found: &ArrayRef<f64, D>,
    expected: &ArrayRef<f64, D>,
    tolerance: f64,
) {
    assert_eq!(found.shape(), expected.shape());
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near, "{found} is not {expected}");
}

fn five_points() -> Array2<f64> {
    array![[0.0, 1.0], [2.0, 1.0], [3.0, 5.0], [5.0, 4.0], [10.0, 9.0]]
}

fn noise(rows: usize, columns: usize) -> Array2<f64> {
    let mut random = Random::new(1);
    Array2::from_shape_simple_fn((rows, columns), || 5.0 + random.normal())
}

#[test]
fn only_a_truly_constant_column_goes_unscaled() -> Result<()> {
    let x = array![
        [0.1, 1e-20, 1e9 + 1.0, 0.3],
        [0.1, 2e-20, 1e9 + 2.0, 0.1 + 0.2],
        [0.1, 3e-20, 1e9 + 3.0, 0.3]
    ];
    let scaler = StandardScaler::new().fit(&x)?;
    let z = 1.5f64.sqrt();
    assert_near(
        &scaler.transform(&x)?,
        &array![[0.0, -z, -z, 0.0], [0.0; 4], [0.0, z, z, 0.0]],
        1e-15,
    );
    assert_eq!(scaler.transform(&array![[0.6, 0.0, 0.0, 0.0]])?[[0, 0]], 0.5);
    assert_near(&scaler.inverse_transform(&scaler.transform(&x)?)?, &x, 1e-16);
    Ok(())
}

#[test]
fn a_large_mean_does_not_change_the_variances() -> Result<()> {
    for offset in [0.0, 1e9] {
        let pca = Pca::all().fit(&(five_points() + offset))?;
        assert_near(pca.explained_variance(), &array![24.62960437, 0.8703956295], 1e-8);
    }
    Ok(())
}

#[test]
fn signs_do_not_depend_on_the_order_of_rows() -> Result<()> {
    let (mut order, mut random) = ([0, 1, 2, 3, 4], Random::new(2));
    let (a, b, half) = (0.7574005886, 0.6529504946, 0.5f64.sqrt());
    for _ in 0..30 {
        random.shuffle(&mut order);
        let x = five_points().select(Axis(0), &order);
        let pca = Pca::new(2).fit(&x)?;
        assert_near(pca.components(), &array![[a, b], [-b, a]], 1e-9);
        assert_near(
            &pca.transform(&array![[0.0, 1.0]])?,
            &array![[-4.988453838, 0.3396002129]],
            1e-9,
        );
        assert_eq!(pca.transform(&x)?, Pca::new(2).fit_transform(&x)?);
        let scaled = StandardScaler::new().then(Pca::new(2)).fit(&x)?;
        assert_near(scaled.second.components(), &array![[half, half], [half, -half]], 1e-12);
    }
    Ok(())
}

#[test]
fn a_share_of_variance_picks_the_fewest_components() -> Result<()> {
    // The first component explains 24.63 of 25.5.
    for (share, count) in [(0.5, 1), (0.965, 1), (0.966, 2), (1.0, 2)] {
        assert_eq!(Pca::explaining(share).fit(&five_points())?.components().nrows(), count);
    }
    for pca in [Pca::new(0), Pca::new(3), Pca::explaining(1.5), Pca::explaining(f64::NAN)] {
        assert_eq!(pca.fit(&five_points()).unwrap_err().kind(), ErrorKind::InvalidValue);
    }
    Ok(())
}

#[test]
fn all_components_are_uncorrelated_and_restore_tall_and_wide_data() -> Result<()> {
    for x in [noise(3000, 11), noise(12, 700), noise(400, 300)] {
        let pca = Pca::all().fit(&x)?;
        let (scores, axes) = (pca.transform(&x)?, pca.components());
        let covariance = scores.t().dot(&scores) / (x.nrows() - 1) as f64;
        assert_near(&covariance, &Array2::from_diag(pca.explained_variance()), 1e-11);
        assert_near(&axes.dot(&axes.t()), &Array2::eye(axes.nrows()), 1e-12);
        assert_near(&pca.inverse_transform(&scores)?, &x, 1e-12);
    }
    Ok(())
}

#[test]
fn a_few_components_of_many_columns_are_the_first_of_all() -> Result<()> {
    let fading = |x: Array2<f64>| &x * &ndarray::Array1::logspace(10.0, 0.0, -9.0, x.ncols());
    // Balanced dummies repeat an eigenvalue, and leave most directions empty.
    let dummies = Array2::from_shape_fn((400, 320), |(row, column)| f64::from(row % 8 == column));
    for (x, is_distinct) in [
        (fading(noise(400, 320)), true),
        (fading(noise(320, 400)), true),
        (noise(330, 320), true),
        (dummies, false),
    ] {
        let (few, all) = (Pca::new(3).fit(&x)?, Pca::all().fit(&x)?);
        assert_near(few.explained_variance(), &all.explained_variance().slice(s![..3]), 1e-12);
        if is_distinct {
            assert_near(few.components(), &all.components().slice(s![..3, ..]), 1e-10);
        }
    }
    Ok(())
}

#[test]
fn a_column_that_was_constant_in_training_moves_no_score() -> Result<()> {
    let mut x = noise(40, 8);
    x.column_mut(4).fill(0.0);
    let pca = Pca::new(7).fit(&x)?;
    let expected = pca.transform(&x)?;
    x.column_mut(4).fill(1e12);
    assert_eq!(pca.transform(&x)?, expected);
    Ok(())
}

#[test]
fn saved_moments_of_chunks_merge_into_those_of_the_whole() -> Result<()> {
    let near = noise(9000, 3).mapv(|value| (value * 1024.0).round() / 1024.0);
    let far = &near + 1e12;
    let chunk = |rows| View::new(&*far.slice(s![rows, ..])).moments(Order::Covariances);
    let mut merged: Moments =
        serde_json::from_str(&serde_json::to_string(&chunk(0..7)?).unwrap()).unwrap();
    merged.merge(&chunk(7..9000)?)?;
    let centred = &near - near.mean_axis(Axis(0)).unwrap();
    assert_near(&merged.products().unwrap(), &centred.t().dot(&centred), 1e-9);
    Ok(())
}

#[test]
fn labels_keep_their_type_and_unseen_ones_are_named() -> Result<()> {
    let encoder = LabelEncoder::fit(&[10, 2, 1, 2])?;
    assert_eq!(encoder.transform(&[2, 10])?, [1, 2]);
    assert_eq!(encoder.inverse_transform(&[2, 0])?, [10, 1]);
    let error = encoder.transform(&[1, 3]).unwrap_err();
    assert_eq!((error.kind(), error.place().row), (ErrorKind::UnseenLevel, Some(1)));
    assert_eq!(encoder.inverse_transform(&[3]).unwrap_err().kind(), ErrorKind::InvalidValue);
    Ok(())
}

#[test]
fn the_imputer_takes_the_middle_pair_and_names_an_empty_column() -> Result<()> {
    let x = array![[1.0, f64::NAN], [2.0, f64::NAN], [8.0, f64::NAN], [4.0, f64::NAN]];
    assert_eq!(Imputer::median().fit(&x.slice(s![.., ..1]))?.values(), [3.0]);
    assert_eq!(Imputer::mean().fit(&x).unwrap_err().place().column, Some(1));
    Ok(())
}
