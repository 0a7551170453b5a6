//! The reader's options.

use fitcheck_core::ErrorKind;
use fitcheck_table::{ColumnType, CsvReader};

use crate::{cells, dataset, read, read_with};

#[test]
fn columns_without_a_header_are_numbered_or_named() {
    let table = read_with(CsvReader::new().no_header(), dataset("wdbc"));
    assert_eq!((table.row_count(), table.column_count(), table.line(0)), (569, 32, Some(1)));
    assert_eq!(table.numbers("V32").unwrap()[0], 0.1189);
    assert_eq!(cells(&table, "V2").iter().filter(|&class| class == "M").count(), 212);

    let named = read_with(CsvReader::new().no_header().names(["x", "y"]), "1,2\n");
    assert_eq!(named, read("x,y\n1,2\n"));
    assert_eq!(read_with(CsvReader::new().names(["id", "x"]), ",x\n1,5\n").names(), ["id", "x"]);
}

#[test]
fn given_markers_replace_the_usual_ones_and_match_numbers_by_value() {
    let table =
        read_with(CsvReader::new().missing(["-999"]), "x,g\n-999.0,NA\n1.5,-999\n,b\n2,c\n");
    assert_eq!(cells(&table, "x"), ["_", "1.5", "_", "2"]);
    assert_eq!(cells(&table, "g"), ["NA", "_", "b", "c"]);
}

#[test]
fn a_type_can_be_forced() {
    let reader = CsvReader::new().column_type("zip", ColumnType::Text);
    let reader = reader.column_type("ok", ColumnType::Boolean);
    let table = read_with(reader.clone(), "zip,ok\n007,T\n010,no\n7,1\n");
    assert_eq!(cells(&table, "zip"), ["007", "010", "7"]);
    assert_eq!(cells(&table, "ok"), ["true", "false", "true"]);
    assert_eq!(reader.read_from(&b"zip,ok\n1,T\n2,maybe\n"[..]).unwrap_err().place().line, Some(3));

    let reader = CsvReader::new().column_type("x", ColumnType::Number);
    assert_eq!(reader.read_from(&b"x\na\nb\n"[..]).unwrap_err().place().line, Some(2));
}

#[test]
fn a_space_delimiter_takes_runs_of_spaces() {
    let table = read_with(CsvReader::new().delimiter(' '), "  x    y\n  1  \"a b\" \n 10    c\n");
    assert_eq!(table, read("x,y\n1,a b\n10,c\n"));
}

#[test]
fn blank_rows_can_be_kept() {
    let reader = CsvReader::new().keep_blank_rows();
    assert_eq!(cells(&read_with(reader.clone(), "x,y\n,\n1,2\n\n3,4\n"), "x"), ["_", "1", "3"]);
    assert_eq!(cells(&read_with(reader, "x\n1\n\n3\n"), "x"), ["1", "_", "3"]);
}

#[test]
fn other_encodings_are_decoded_or_refused() {
    let gbk = CsvReader::new().encoding("gbk");
    assert_eq!(cells(&read_with(gbk.clone(), b"x,y\n\xd6\xd0\xce\xc4,1\n"), "x"), ["中文"]);
    assert_eq!(cells(&read_with(gbk.clone(), "\u{feff}x,y\n中文,1\n"), "x"), ["中文"]);
    assert_eq!(gbk.read_from(&b"x,y\na,1\n\xff,2\n"[..]).unwrap_err().place().line, Some(3));
}

#[test]
fn bad_options_are_errors() {
    let new = CsvReader::new;
    for (reader, kind) in [
        (new().delimiter('é'), ErrorKind::InvalidValue),
        (new().delimiter('"'), ErrorKind::InvalidValue),
        (new().decimal(';'), ErrorKind::InvalidValue),
        (new().encoding("morse"), ErrorKind::InvalidValue),
        (new().names(["x"]), ErrorKind::ShapeMismatch),
        (new().skip(usize::MAX), ErrorKind::TooFewValues),
        (new().missing_in("z", ["?"]), ErrorKind::UnknownColumn),
        (new().column_type("z", ColumnType::Text), ErrorKind::UnknownColumn),
    ] {
        assert_eq!(reader.read_from(&b"x,y\n1,2\n"[..]).unwrap_err().kind(), kind, "{reader:?}");
    }
}

#[test]
fn a_bad_cell_outside_the_strict_columns_is_a_warning() {
    let rows = |count| (0..count).map(|row| format!("{row},{row}.5,${row}\n")).collect::<String>();
    // Among the rows that decide the types, and in a later block.
    for count in [20, 60_000] {
        let text = format!("x,ratio,price\n{}7,#DIV/0!,$1\n", rows(count));
        let table = read_with(CsvReader::new().strict_in(["x", "absent"]), &text);
        assert_eq!(table.numbers("x").unwrap()[count], 7.0);
        let said: Vec<_> = table.warnings().iter().map(|warning| &warning.message).collect();
        let start = format!("line {}, in the unused column `ratio`: `#DIV/0!`", count + 2);
        assert!(
            said.len() == 2 && said[0].starts_with(&start) && said[1].contains("`$0`"),
            "{said:?}"
        );

        let error = CsvReader::new().strict_in(["ratio"]).read_from(text.as_bytes()).unwrap_err();
        assert_eq!(error.place().line, Some(count + 2));
    }
}

fn read_only(columns: &[&str], text: &str) -> fitcheck_core::Result<fitcheck_table::Table> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    CsvReader::new().only(columns).read(&file)
}

#[test]
fn only_some_columns_are_those_of_the_whole_table() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let row = |row: usize| match row % 4 {
        0 => format!("{row},1.5,22222222222.5,33333333333.5,t{row},44444444444.5,5,-6"),
        1 => format!("{row},\"1.5\",,\"3\",\"t,\n\",4,NA,6"),
        2 => format!("{row}, 1 ,2,3,t,4,5,6,,"),
        _ => ",,,,,,,".into(),
    };
    for (delimiter, ending) in [(",", "\n"), ("\t", "\r\n"), ("|", "\r")] {
        let lines: Vec<_> = [names.join(",")].into_iter().chain((0..40).map(row)).collect();
        let text = lines.join(ending).replace(',', delimiter);
        for chosen in [&["a"][..], &["h"], &["c", "e"], &["a", "h"], &[]] {
            let (some, all) =
                (read_only(chosen, &text).unwrap(), read_with(CsvReader::new(), &text));
            assert_eq!(some, all.select(chosen).unwrap());
            assert_eq!(some.line(29), all.line(29));
        }
    }
}

#[test]
fn columns_that_are_left_out_still_show_totals_and_ragged_rows() {
    // Only the sales show that the last row is a total: its price is a mean.
    let text = "shop,sales,price\nA,10,2\nB,20,4\nC,30,9\n";
    let table = read_only(&["price"], &format!("{text}Total,60,5\n")).unwrap();
    assert_eq!(
        (table.names(), table.numbers("price").unwrap()),
        (vec!["price"], &[2.0, 4.0, 9.0][..])
    );
    assert_eq!(read_only(&["price"], &format!("{text}Total,61,5\n")).unwrap().row_count(), 4);
    for ragged in ["D,1\n", "D,1,2,3\n"] {
        let error = read_only(&["shop"], &format!("{text}{ragged}E,1,2\n")).unwrap_err();
        assert_eq!(error.place().line, Some(5));
    }
    assert_eq!(read_only(&["pricee"], text).unwrap_err().remedy(), "did you mean `price`?");
}

#[test]
fn a_column_that_was_asked_for_or_typed_is_never_passed_over() {
    let error = read_only(&["V1"], ",x\na,1\nb,2\n").unwrap_err();
    assert_eq!(error.remedy(), "the columns are x");
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "x,z\n1,2\n3,abc\n").unwrap();
    let typed = CsvReader::new().only(["x"]).column_type("z", fitcheck_table::ColumnType::Number);
    assert_eq!(typed.read(&file).unwrap_err().place().line, Some(3));
}

#[test]
fn rows_that_fill_an_emptied_table_have_no_line() -> fitcheck_core::Result<()> {
    let refilled =
        read_with(CsvReader::new(), "x\n1\n").head(0).without(..)?.with_column("z", [1.0])?;
    assert_eq!((refilled.line(0), refilled.select_rows([0])?.line(0)), (None, None));
    Ok(())
}
