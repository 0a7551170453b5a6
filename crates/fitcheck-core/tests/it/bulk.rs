//! Lists long enough to be cut into tasks.

use fitcheck_core::matrix::Impute;
use fitcheck_core::{Response, Result, Rows, Task, bulk, require};

const LONG: usize = 300_001;

#[test]
fn the_first_fault_is_found_wherever_it_lies() {
    for row in [0, 32_767, 32_768, LONG - 2] {
        let mut values = vec![1.0; LONG];
        (values[row], values[LONG - 1]) = (f64::INFINITY, f64::NAN);
        assert_eq!(require::finite("x", &values).unwrap_err().place().row, Some(row));
        assert_eq!(values.encode(&(), Task::Regression).unwrap_err().place().row, Some(row));
    }
}

#[test]
fn positions_and_gathering_equal_a_plain_filter() {
    let values: Vec<usize> = (0..LONG).map(|row| row * row % 1009).collect();
    let rows = Rows::kept(&bulk::mapped(&values, |value| value % 3 == 0));
    assert!(rows.iter().eq((0..LONG).filter(|&row| values[row].is_multiple_of(3))));
    assert!(rows.gather(&values).iter().eq(values.iter().filter(|&value| value % 3 == 0)));
    assert_eq!(rows.slice(0..2).gather(&values), [0, 9]);
}

#[test]
fn labels_are_coded_by_rank_whether_or_not_they_are_small() -> Result<()> {
    for classes in [[0.0, 1.0, 2.0], [1.0, 7.0, 255.0], [0.0, 1.0, 256.0], [0.0, 1.0, 1.5]] {
        // The last class appears only at the very end.
        let rank = |row: usize| if row == LONG - 1 { 2 } else { 1 - row % 2 };
        let labels: Vec<f64> = (0..LONG).map(|row| classes[rank(row)]).collect();
        let (target, found) = labels.encode(&(), Task::Classification)?;
        assert_eq!(found, classes);
        assert!(target.codes()?.iter().map(|&code| code as usize).eq((0..LONG).map(rank)));
    }
    Ok(())
}

#[test]
fn imputed_values_leave_out_gaps_and_rows_without_weight() {
    // The odd numbers from 1 to 299,999.
    let values: Vec<f64> =
        (0..LONG).map(|row| if row % 2 == 0 { f64::NAN } else { row as f64 }).collect();
    let weights: Vec<f64> = (0..LONG).map(|row| f64::from(row > 100_000)).collect();
    for impute in [Impute::Mean, Impute::Median] {
        assert_eq!(impute.value(&values, None), Some(150_000.0));
        assert_eq!(impute.value(&values, Some(&weights)), Some(200_000.0));
    }
}

#[test]
fn equal_rows_project_to_equal_bits_wherever_they_stand() -> Result<()> {
    let mut random = fitcheck_core::Random::new(6);
    let row = random.normals(21);
    let x = ndarray::Array2::from_shape_fn((15, 21), |(_, column)| row[column]);
    let axes = ndarray::Array2::from_shape_simple_fn((21, 3), || random.normal());
    let map = fitcheck_core::matrix::Affine::projection(ndarray::Array1::zeros(21), axes)?;
    let scores = fitcheck_core::View::new(&*x).mapped(map)?.to_array();
    assert!(scores.rows().into_iter().all(|own| own == scores.row(0)));
    Ok(())
}
