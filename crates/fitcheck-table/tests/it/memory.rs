//! Tables built from a program's own values.

use fitcheck_core::{Error, ErrorKind, Label, Response, Result, Target, Task};
use fitcheck_table::{Column, ColumnType, Table, Values};
use ndarray::{Array2, array, s};

use crate::{cells, read};

fn doses() -> Result<Table> {
    Table::new()
        .with_column("dose", vec![0.5, f64::NAN, 2.0])?
        .with_column("count", array![3, 1, 2])?
        .with_column("alive", [Some(true), None, Some(false)])?
        .with_column("diet", ["juice".to_owned(), "acid".into(), "juice".into()].as_slice())
}

#[test]
fn columns_take_their_types_from_their_values() -> Result<()> {
    use ColumnType::{Boolean, Number, Text};
    let table = doses()?;
    let kinds: Vec<_> = table.columns().iter().map(Column::kind).collect();
    assert_eq!(kinds, [Number, Number, Boolean, Text]);
    assert_eq!(table.missing_counts(), [("dose", 1), ("alive", 1)]);
    assert_eq!(table.column("alive")?.missing_rows(), [1]);
    let levels = ["acid".to_owned(), "juice".into()];
    assert_eq!(table.column("diet")?.values(), Values::Text { codes: &[1, 0, 1], levels: &levels });
    for column in table.columns() {
        assert_eq!(&Column::new(column.name(), column.iter()), column);
    }
    Ok(())
}

#[test]
fn selections_share_cells_and_keep_the_order_asked_for() -> Result<()> {
    let table = doses()?;
    assert_eq!(table.select(["diet", "dose"])?.names(), ["diet", "dose"]);
    assert_eq!(table.select(1..=2)?.names(), ["count", "alive"]);
    assert_eq!(table.without(..3)?.names(), ["diet"]);
    assert_eq!(table.without(..)?.row_count(), 3);
    assert_eq!(table.select("dose")?.numbers("dose")?.as_ptr(), table.numbers("dose")?.as_ptr());
    assert_eq!(table.with_column("count", [7, 8, 9])?.names(), table.names());

    let rows = table.select_rows([2, 0, 2])?;
    assert_eq!(cells(&rows, "count"), ["2", "3", "2"]);
    let levels = ["juice".to_owned()];
    assert_eq!(rows.column("diet")?.values(), Values::Text { codes: &[0; 3], levels: &levels });
    Ok(())
}

#[test]
fn bad_shapes_and_names_are_errors() -> Result<()> {
    let table = doses()?;
    assert_eq!(table.with_column("z", [1.0]).unwrap_err().kind(), ErrorKind::ShapeMismatch);
    assert_eq!(table.select(["dose", "dose"]).unwrap_err().kind(), ErrorKind::InvalidValue);
    assert_eq!(table.select(2..9).unwrap_err().kind(), ErrorKind::InvalidValue);
    assert_eq!(table.select(5..).unwrap_err().kind(), ErrorKind::InvalidValue);
    assert_eq!(table.select_rows([3]).unwrap_err().place().row, Some(3));
    assert_eq!(table.to_array().unwrap_err().place().column_name.as_deref(), Some("diet"));
    assert_eq!(table.column("Dsoe").unwrap_err().remedy(), "did you mean `dose`?");
    assert_eq!(table.column("z").unwrap_err().remedy(), "the columns are dose, count, alive, diet");
    assert!(Table::from_array(["a"], &Array2::zeros((2, 2))).is_err());
    Ok(())
}

#[test]
fn arrays_of_any_layout_come_back_row_major() -> Result<()> {
    let whole = Array2::from_shape_fn((9000, 19), |(row, column)| (row * 100 + column) as f64);
    let views = [whole.slice(s![..;-2, 1..]), whole.slice(s![..30, ..]).reversed_axes()];
    let empty = [whole.slice(s![..0, ..]), whole.slice(s![.., ..0])];
    for view in views.into_iter().chain(empty).chain([whole.view()]) {
        let names = (0..view.ncols()).map(|column| format!("x{column}"));
        let array = Table::from_array(names, &view)?.to_array()?;
        assert!(array == view && array.is_standard_layout());
    }
    let mixed = doses()?.select(["alive", "count"])?.to_array()?;
    assert_eq!(mixed.mapv(|value| value.max(-1.0)), array![[1.0, 3.0], [-1.0, 1.0], [0.0, 2.0]]);
    Ok(())
}

#[test]
fn a_column_is_a_response() -> Result<()> {
    let numbers = Column::new("y", [10.0, f64::NAN, 2.0, 10.0]);
    let (target, labels) = numbers.encode(&(), Task::Classification)?;
    assert_eq!(target.codes()?, [1, Target::MISSING, 0, 1]);
    assert_eq!(labels, [Label::Integer(2), Label::Integer(10)]);
    assert_eq!(numbers.encode(&(), Task::Regression)?.0.missing_rows(), [1]);

    let table = doses()?;
    let (target, labels) = table.column("alive")?.encode(&(), Task::Classification)?;
    assert_eq!(target.codes()?, [1, Target::MISSING, 0]);
    assert_eq!(labels, [Label::Bool(false), Label::Bool(true)]);
    let diet = table.column("diet")?;
    assert_eq!(diet.encode(&(), Task::Classification)?.0.codes()?, [1, 0, 1]);
    assert_eq!(diet.encode(&(), Task::Regression).unwrap_err().kind(), ErrorKind::WrongType);

    let error = Column::new("y", [1.0, f64::INFINITY]).encode(&(), Task::Regression).unwrap_err();
    assert_eq!((error.kind(), error.place().row), (ErrorKind::NotFinite, Some(1)));
    Ok(())
}

#[test]
fn errors_gain_the_file_and_line_after_rows_are_selected() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("notes.csv");
    std::fs::write(&path, "Title\n\nx,note\n1,a\n\n2,\"b\r\nc\"\n3,d\n").unwrap();
    let table = Table::read_csv(&path)?;
    assert_eq!([0, 1, 2, 3].map(|row| table.line(row)), [Some(4), Some(6), Some(8), None]);

    let chosen = table.select_rows([2, 0])?.select("x")?;
    let error = chosen.locate(Error::new(ErrorKind::NotFinite, "bad", "mend it").at_row(0));
    assert_eq!(error.to_string(), format!("{}, line 8: bad; mend it", path.display()));
    Ok(())
}

#[test]
fn a_table_prints_and_serialises() -> Result<()> {
    let expected = "\
3 rows, 4 columns
    dose     count      alive  diet
<number>  <number>  <boolean>  <text>
     0.5         3       true  juice
      NA         1         NA  acid
       2         2      false  juice
Missing cells: 1 in dose, 1 in alive";
    assert_eq!(doses()?.to_string(), expected);
    let json = serde_json::to_string(&doses()?.select(["dose", "alive"])?).unwrap();
    assert_eq!(json, r#"{"dose":[0.5,null,2],"alive":[true,null,false]}"#);

    let long = Table::new().with_column("x", 0..100)?;
    assert!(long.to_string().ends_with("9\n... 90 more rows"));
    assert!(format!("{long:#}").ends_with("99"));
    assert!(!read("a\x1b[2J,b\nx\x1b[2J,1\n").to_string().contains('\x1b'));
    Ok(())
}
