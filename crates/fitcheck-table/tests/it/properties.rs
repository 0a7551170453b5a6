//! Seeded tests on arbitrary input.

use fitcheck_core::{Random, Result};
use fitcheck_table::{ColumnType, CsvReader, Table};

use crate::writing::written;
use crate::{read, read_with};

/// Set `FITCHECK_CASES` for a longer run.
fn cases(default: usize) -> usize {
    std::env::var("FITCHECK_CASES").map_or(default, |count| count.parse().unwrap())
}

fn pick<T: Copy>(random: &mut Random, items: &[T]) -> T {
    items[random.below(items.len())]
}

fn arbitrary_reader(random: &mut Random) -> CsvReader {
    (0..random.below(4)).fold(CsvReader::new(), |reader, _| match random.below(12) {
        0 => reader.no_header(),
        1 => reader.header(),
        2 => reader.delimiter(pick(random, &[',', ';', '\t', ' ', '\''])),
        3 => reader.decimal(pick(random, &['.', ','])),
        4 => reader.missing(["1", "x"]),
        5 => reader.encoding(pick(random, &["utf-16be", "gbk", "latin1"])),
        6 => reader.skip(random.below(3)),
        7 => reader.no_quotes(),
        8 => reader.fill(),
        9 => reader.keep_blank_rows(),
        10 => reader.names(["", "x"]),
        _ => reader.column_type("x", pick(random, &[ColumnType::Number, ColumnType::Boolean])),
    })
}

#[test]
fn arbitrary_bytes_give_a_table_or_an_error() {
    let pieces: Vec<_> =
        ",/,/,/;/\t/|/\n/\n/\n/\r/\r\n/\"/\"\"/ /1/23/456/0/./-/e/x/y/NA/TRUE/inf/#/# /'/=/$/é/−/\u{a0}/\u{feff}/sep=/Total/99999999999999999"
            .split('/')
            .collect();
    let mut random = Random::new(1);
    let (total, mut tables) = (cases(6000), 0);
    for _ in 0..total {
        // A small alphabet makes text that is nearly a table.
        let mut alphabet = vec!["\n", pick(&mut random, &[",", ";"])];
        alphabet.extend((0..=random.below(8)).map(|_| pick(&mut random, &pieces)));
        let text: String = (0..random.below(40)).map(|_| pick(&mut random, &alphabet)).collect();
        let mut bytes = text.into_bytes();
        if random.below(10) == 0 {
            bytes.insert(random.below(bytes.len() + 1), random.below(256) as u8);
        }
        match arbitrary_reader(&mut random).read_from(&*bytes) {
            Ok(table) => {
                tables += 1;
                assert!(table.to_string().starts_with(&table.row_count().to_string()));
                let lines: Vec<_> = (0..table.row_count()).map(|row| table.line(row)).collect();
                assert!(lines.is_sorted_by(|a, b| Some(0) < *a && a < b), "{bytes:?}");
            }
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{bytes:?}"),
        }
    }
    assert!(tables > total / 10, "only {tables} inputs were tables");
}

#[test]
fn what_is_written_reads_back() -> Result<()> {
    let pieces = ["a", ",", ";", "\t", "|", "\"", "\n", "\r", "\r\n", " ", "=", "'", "é", "#", "-"];
    let mut random = Random::new(2);
    for _ in 0..cases(6000) / 10 {
        let rows = 1 + random.below(6);
        let mut table = Table::new();
        for column in 0..=random.below(4) {
            let is_text = random.below(2) == 0;
            let mut text =
                || (0..random.below(5)).map(|_| pick(&mut random, &pieces)).collect::<String>();
            let name = format!("{}c{column}", text().trim_start().replace('#', ""));
            table = match is_text {
                true => table.with_column(
                    name.trim(),
                    (0..rows).map(|_| format!("{}z", text().trim_start())),
                )?,
                false => table
                    .with_column(name.trim(), (0..rows).map(|_| arbitrary_float(&mut random)))?,
            };
        }
        let text = written(&table);
        assert_eq!(read_with(CsvReader::new().header(), &text), table, "{text:?}");
    }
    Ok(())
}

fn arbitrary_float(random: &mut Random) -> f64 {
    f64::from_bits((0..4).fold(0, |bits, _| bits << 16 | random.below(1 << 16) as u64))
}

#[test]
fn numbers_are_correctly_rounded() -> Result<()> {
    let mut random = Random::new(3);
    let mut cells = vec!["2.2250738585072011e-308".to_owned(), "9007199254740993.0".into()];
    for _ in 0..3000 {
        let digits: String = (0..=random.below(40)).map(|_| random.below(10).to_string()).collect();
        let (whole, fraction) = digits.split_at(random.below(digits.len()));
        cells.push(format!("0{whole}.{fraction}e{}", random.below(560) as i32 - 330));
    }
    let expected: Vec<f64> = cells.iter().map(|cell| cell.parse().unwrap()).collect();
    let text = format!("x\n{}", cells.join("\n"));
    assert_eq!(read(&text).numbers("x")?, expected);
    assert_eq!(read(text.replace('.', ",")).numbers("x")?, expected);
    Ok(())
}
