//! Written files.

use fitcheck_core::Result;
use fitcheck_table::Table;

use crate::{dataset, read};

pub(crate) fn written(table: &Table) -> String {
    let mut bytes = Vec::new();
    table.write_csv_to(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_written_file_is_as_plain_as_the_original() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cars.csv");
    read(dataset("mtcars")).write_csv(&path)?;
    assert_eq!(std::fs::read_to_string(path).unwrap(), dataset("mtcars"));
    Ok(())
}

#[test]
fn formulas_stay_text_in_cells_and_headers() -> Result<()> {
    let table = Table::new()
        .with_column("=cmd()", ["=1+1", "+a", "-a", "@SUM(A1)", "a;=1", "'=1", "it's"])?
        .with_column("x", [-1.0; 7])?;
    let text = written(&table);
    let expected =
        "'=cmd(),x\n'=1+1,-1\n'+a,-1\n'-a,-1\n'@SUM(A1),-1\n\"a;=1\",-1\n''=1,-1\nit's,-1\n";
    assert_eq!(text, expected);
    assert_eq!(read(text), table);
    assert_eq!(written(&Table::new().with_column("a", ["\t=1"])?), "a\n\"'\t=1\"\n");
    Ok(())
}

#[test]
fn a_row_of_missing_cells_survives() -> Result<()> {
    let one = Table::new().with_column("x", [None, Some(1.5), None])?;
    let two = one.with_column("ok", [None, Some(true), Some(false)])?;
    assert_eq!(written(&two), "x,ok\n\"\",\n1.5,TRUE\n,FALSE\n");
    for table in [one, two] {
        assert_eq!(read(written(&table)), table);
    }
    Ok(())
}
