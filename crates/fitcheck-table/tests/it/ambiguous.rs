//! What can be read in two ways is refused, with its place and the option that settles it.

use fitcheck_core::ErrorKind;
use fitcheck_table::{ColumnType, CsvReader};

use crate::{cells, dataset, read, refusal};

#[test]
fn each_refusal_names_an_option_that_works() {
    let new = CsvReader::new;
    let text = || new().column_type("x", ColumnType::Text);
    let cases: [(&[u8], _, _, _, &[&str]); 14] = [
        (b"x;y\n1,234;1\n", "line 2, column `x`", "--decimal", new().decimal(','), &["1.234"]),
        (b"x;y\n1.234;1\n", "line 2, column `x`", "--decimal", new().decimal(','), &["1234"]),
        (b"x,y\n\"1,234\",2.5\n", "line 2, column `x`", "--decimal", new().decimal('.'), &["1234"]),
        (b"x;y\n1.5;1\n2,5;1\n", "line 3, column `x`", "--type", text(), &["1.5", "2,5"]),
        (b"x\n1\n?\n3\n", "line 3, column `x`", "--na", new().missing(["?"]), &["1", "_", "3"]),
        (b"x\n1\n2\n3+\n", "line 4, column `x`", "--type 'x=text'", text(), &["1", "2", "3+"]),
        (b"x,y\n$1,1\n$2,1\n$3,1\n", "line 2, column `x`", "--type", text(), &["$1", "$2", "$3"]),
        (b"x,x\n1,2\n", "line 1, column index 1", "--names", new().names(["w", "x"]), &["2"]),
        (
            b"y,x\n1,\"a\n2,b\n",
            "line 2, column `x`",
            "--no-quotes",
            new().no_quotes(),
            &["\"a", "b"],
        ),
        (
            b"y,x\n1,\"a\n2,\"b\"\n",
            "line 2, column `x`",
            "--no-quotes",
            new().no_quotes(),
            &["\"a", "\"b\""],
        ),
        (b"y,x\n1,2\n3\n", "line 3, column `x`", "--fill", new().fill(), &["2", "_"]),
        (b"x,y\ncaf\xe9,1\n", "line 2", "--encoding", new().encoding("latin1"), &["café"]),
        (b"x,2020\na,1\n", "line 1", "--header", new().header(), &["a"]),
        (b"a,b\nx,y\n1,2\n3,4\n", "line 2, column `a`", "--skip", new().skip(1), &["1", "3"]),
    ];
    for (bytes, place, option, reader, expected) in cases {
        let error = refusal(bytes);
        assert_eq!(error.place().to_string(), place, "{error}");
        assert!(error.remedy().contains(option), "{error}");
        assert_eq!(cells(&reader.read_from(bytes).unwrap(), "x"), expected);
    }
}

#[test]
fn a_file_without_a_header_is_not_given_numbers_for_names() {
    let headless = |name| dataset(name).split_once('\n').unwrap().1.to_owned();
    let words = "a,b\na,c\nd,b\n".to_owned();
    for text in [dataset("wdbc"), headless("penguins"), headless("http_speed"), words] {
        let error = refusal(text);
        assert_eq!((error.kind(), error.place().line), (ErrorKind::Ambiguous, Some(1)));
        assert!(error.remedy().contains("--no-header"));
    }
}

#[test]
fn a_ragged_row_is_named_before_the_cells_it_shifts() {
    let error = refusal("name,age,height\nLee,30,170\nLee, Jo,31,171\nKim,32,172\n");
    assert_eq!(error.place().line, Some(3));
    assert_eq!(error.problem(), "the row has 4 cells, but the table has 3 columns");
    assert_eq!(refusal("x,y\n1,5,2\n3,5,4\n").place().line, Some(2));
    assert_eq!(refusal("x,y\n1\n2\n3\n").place().line, Some(2));
}

#[test]
fn numbers_with_words_never_quietly_become_text() {
    let column = |cell: &dyn Fn(usize) -> String| {
        (0..60).fold("x,y\n".to_owned(), |text, row| text + &cell(row) + ",1\n")
    };
    let mostly_dashes = column(&|row| if row % 10 == 0 { row.to_string() } else { "-".into() });
    let bracketed = column(&|row| if row % 3 == 0 { row.to_string() } else { format!("({row})") });
    for text in [mostly_dashes, bracketed, column(&|row| format!("{row}.5 kg"))] {
        assert_eq!(refusal(text).place().column_name.as_deref(), Some("x"));
    }

    let letter = |row: usize| char::from(b'A' + (row / 4) as u8);
    let tickets = read(column(&|row| match row % 4 {
        0 => format!("{} {row}", letter(row)),
        _ => row.to_string(),
    }));
    assert_eq!(tickets.warnings()[0].names, ["x"]);

    let titles = read("x,y\nEmma,1\n1984,2\nDune,3\n");
    assert_eq!((cells(&titles, "x")[1].as_str(), titles.warnings()), ("1984", &[][..]));
}

#[test]
fn what_is_no_table_is_refused() {
    assert_eq!(refusal("").kind(), ErrorKind::TooFewValues);
    assert_eq!(refusal(" \n\n").kind(), ErrorKind::TooFewValues);
    assert!(refusal(b"PK\x03\x04\x14\0\0\0").remedy().contains("workbook"));
    assert!(refusal(b"x\0,\0y\0\n\0").remedy().contains("utf-16le"));
    assert_eq!(refusal("a,".repeat(1_000_001)).kind(), ErrorKind::LimitExceeded);
    let error = CsvReader::new().read("absent.csv").unwrap_err();
    assert!(error.kind() == ErrorKind::Io && error.to_string().starts_with("absent.csv: "));
}
