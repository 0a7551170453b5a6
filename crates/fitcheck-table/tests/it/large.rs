//! Files of many blocks.

use std::io::{self, Read};

use fitcheck_core::{ErrorKind, Result};
use fitcheck_table::{CsvReader, Table};

use crate::{cells, read, read_with, refusal};

const ROWS: usize = 12_000;

/// Most line breaks are inside quotes, so most blocks are cut in the middle of a cell.
fn note(row: usize) -> String {
    let lines = if row == 5000 { 200_000 } else { row % 7 };
    format!("{}\"n\" {}", "a,1,2\r\n".repeat(lines), "z".repeat(1 + row % 300))
}

#[test]
fn blocks_and_threads_do_not_change_the_table() -> Result<()> {
    let expected = Table::new()
        .with_column("x", (0..ROWS).map(|row| row as f64 / 7.0))?
        .with_column("note", (0..ROWS).map(note))?
        .with_column("late", (0..ROWS).map(|row| (row > 9000).then_some(row)))?;
    let text = crate::writing::written(&expected);
    let last_line = text.lines().count() - (ROWS - 1) % 7;
    for threads in [1, 4] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let table = pool.install(|| read(&text));
        assert!(table == expected);
        assert_eq!(table.line(ROWS - 1), Some(last_line));
    }
    Ok(())
}

#[test]
fn faults_far_down_are_placed_on_their_lines() {
    let rows = format!("1.5,{}\r\n", "a".repeat(101)).repeat(ROWS);
    let faults: [(&[u8], _); 5] = [
        (b"oops,a", "is not a number"),
        (b"1", "has 1 cell"),
        (b"1,\"a", "never closed"),
        (b"1,\xff", "not UTF-8"),
        (b"\"1,234\",a", "could be 1234 or 1.234"),
    ];
    for (fault, problem) in faults {
        let error =
            refusal([b"x,g\r\n", rows.as_bytes(), fault, b"\r\n", rows.as_bytes()].concat());
        assert_eq!(error.place().line, Some(ROWS + 2), "{error}");
        assert!(error.problem().contains(problem), "{error}");
    }
    let skipped = read_with(CsvReader::new().skip(ROWS), rows + "x\n7\n");
    assert_eq!((cells(&skipped, "x"), skipped.line(0)), (vec!["7".into()], Some(ROWS + 2)));
}

#[test]
fn an_endless_line_is_refused() {
    let error = CsvReader::new().read_from(io::repeat(b'a')).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
}

#[test]
fn a_source_that_fails_midway_gives_no_table() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }
    let text = format!("x\n{}", "1.00000000000\n".repeat(50_000));
    let error = CsvReader::new().read_from(text.as_bytes().chain(Broken)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Io);
}

/// More values than the reader codes as it goes.
const IDS: usize = 90_000;

#[test]
fn a_column_of_ids_reads_like_any_other_text() -> Result<()> {
    // Each cell as it is written, and as it should be read.
    let cell = |row: usize| match row {
        10 | 80_000 => ("NA".into(), None),
        11 | 80_001 => (String::new(), None),
        12 | 80_002 => ("\" e\u{301},\"\"\"".into(), Some("é,\"".into())),
        80_003 => ("'=1".into(), Some("=1".into())),
        _ => (format!("id-{}", row * 7919 % 85_000), Some(format!("id-{}", row * 7919 % 85_000))),
    };
    let rows: String = (0..IDS).map(|row| format!("{row},{}\n", cell(row).0)).collect();
    let table = read(format!("x,id\n{rows}"));
    let expected = Table::new()
        .with_column("x", 0..IDS)?
        .with_column("id", (0..IDS).map(|row| cell(row).1))?;
    assert!(table == expected && read(crate::writing::written(&table)) == expected);
    assert_eq!(table.column("id")?.missing_rows(), [10, 11, 80_000, 80_001]);
    for (found, wanted) in [(table.tail(10_000), expected.tail(10_000)), (table, expected)] {
        assert!(found.column("id")?.values() == wanted.column("id")?.values());
    }
    Ok(())
}

#[test]
fn many_distinct_cells_are_typed_by_the_same_rules_as_few() {
    let file = |cell: &dyn Fn(usize) -> String| {
        (0..IDS).fold("x,v\n".to_owned(), |text, row| text + &format!("1,{}\n", cell(row)))
    };
    assert!(refusal(file(&|row| format!("{row} kg"))).problem().contains("with a unit"));
    let stray = refusal(file(&|row| if row == 5 { "oops".into() } else { row.to_string() }));
    assert_eq!(stray.place().line, Some(7));
    let late = read(file(&|row| if row < 3000 { String::new() } else { row.to_string() }));
    assert_eq!(late.numbers("v").unwrap()[IDS - 1], 89_999.0);
}

#[test]
fn long_levels_that_differ_only_inside_stay_apart() {
    let levels = [
        "a",
        "aa",
        "aaaa",
        "aaaaa",
        "aaaaaaaa",
        "aaaaaaaaa",
        "aaaaaaaa1aaaaaaaa",
        "aaaaaaaa2aaaaaaaa",
    ];
    assert_eq!(cells(&read(format!("g\n{}\n", levels.join("\n"))), "g"), levels);
}
