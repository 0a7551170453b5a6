//! Files as people save them give the clean file's table.

use fitcheck_table::{ColumnType, CsvReader, Table};

use crate::{cells, dataset, read, read_with};

fn each_cell(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines()
        .map(|line| line.split(',').map(&change).collect::<Vec<_>>().join(",") + "\n")
        .collect()
}

fn variants(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let separators = ",".repeat(text.lines().next().unwrap().matches(',').count());
    let semicolons = text.replace(',', ";");
    let quoted = each_cell(text, |cell| format!("\"{cell}\""));
    let comma = |cell: &str| format!("\"{}\"", cell.replace('.', "\u{1}"));
    let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    let texts = [
        ("CRLF", text.replace('\n', "\r\n")),
        ("CR", text.replace('\n', "\r")),
        ("no last line end", text.trim_end().into()),
        ("byte-order mark", format!("\u{feff}{quoted}")),
        ("tabs", text.replace(',', "\t")),
        ("bars", text.replace(',', "|")),
        ("decimal commas", semicolons.replace('.', ",")),
        ("tabs and decimal commas", text.replace(',', "\t").replace('.', ",")),
        ("quoted decimal commas", each_cell(text, comma).replace('\u{1}', ",")),
        ("separator line", format!("sep=;\r\n{semicolons}")),
        ("spaces", each_cell(text, |cell| format!(" {cell}\u{a0} "))),
        ("spaces around quotes", quoted.replace(',', " , ").replace('\n', " \r\n")),
        ("no-break spaces", text.replace(' ', "\u{a0}")),
        ("blank rows", format!("\n{}", text.replacen('\n', &format!("\n\n  \n{separators}\n"), 3))),
        ("trailing separators", text.replace('\n', ",,\n")),
        ("leading separators", text.lines().map(|line| format!(",{line}\n")).collect()),
        ("title", format!("Survey of 2024\n{text}")),
        ("padded title", format!("\"Survey, 2024\"{separators}\n{separators}\n{text}")),
        ("comments", format!("# Exported: 2024-01-31\n# By: a, b\n{text}")),
        ("lower-case NA", text.replace("NA", "na")),
        ("mixed-case NA", text.replace("NA", "Na")),
        ("empty for NA", text.replace("NA", "")),
        ("semicolons", semicolons),
        ("quotes", quoted),
    ];
    let bytes = [
        ("UTF-16LE", units().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", units().flat_map(u16::to_be_bytes).collect()),
    ];
    texts.into_iter().map(|(name, text)| (name, text.into_bytes())).chain(bytes).collect()
}

#[test]
fn variants_of_the_data_sets_read_as_the_clean_files() {
    let wdbc: String = dataset("wdbc").split_inclusive('\n').take(40).collect();
    let files = [
        (dataset("penguins"), CsvReader::new()),
        (dataset("mtcars"), CsvReader::new()),
        (wdbc, CsvReader::new().no_header()),
    ];
    for (text, reader) in files {
        let clean = read_with(reader.clone(), &text);
        assert_eq!(clean.warnings(), []);
        for (name, bytes) in variants(&text) {
            // Without a header, an empty first column is a column like any other.
            if name != "leading separators" || clean.position("V1").is_none() {
                let table =
                    reader.read_from(&*bytes).unwrap_or_else(|error| panic!("{name}: {error}"));
                assert!(table == clean, "{name}:\n{table}");
            }
        }
    }
}

#[test]
fn penguins_has_the_figures_that_r_finds() {
    let table = read(dataset("penguins"));
    assert_eq!((table.row_count(), table.column_count()), (344, 8));
    let mass = table.numbers("body_mass_g").unwrap();
    assert_eq!(mass.iter().filter(|mass| !mass.is_nan()).sum::<f64>(), 1_437_000.0);
    assert_eq!(table.column("sex").unwrap().missing_count(), 11);
}

#[test]
fn only_markers_are_missing_and_a_column_can_keep_its_own() {
    let text = "\u{feff}y,zone\r\n1,EU\r\n2,NA\r\n3,None\r\nNA,\"a,b\"\r\n";
    let table = read(text);
    assert_eq!(table.column("y").unwrap().kind(), ColumnType::Number);
    assert_eq!(cells(&table, "y"), ["1", "2", "3", "_"]);
    assert_eq!(cells(&table, "zone"), ["EU", "_", "None", "a,b"]);
    assert!(table.to_string().ends_with("Missing cells: 1 in y, 1 in zone"));

    let table = read_with(CsvReader::new().missing_in("zone", [""]), text);
    assert_eq!(cells(&table, "zone"), ["EU", "NA", "None", "a,b"]);
    assert_eq!(table.missing_counts(), [("y", 1)]);

    assert_eq!(cells(&read("ion,mass\nNa,23\nK,39\n"), "ion"), ["Na", "K"]);
}

#[test]
fn booleans_come_in_any_case_and_letters_stay_text() {
    let table = read("alive,sex\nTRUE,F\nfalse,F\nTrue,F\nn/a,F\n");
    assert_eq!(table.column("alive").unwrap().kind(), ColumnType::Boolean);
    assert_eq!(cells(&table, "alive"), ["true", "false", "true", "_"]);
    assert_eq!(cells(&table, "sex"), ["F"; 4]);
}

#[test]
fn grouped_digits_are_read_where_the_file_shows_their_meaning() {
    for text in [
        "x,y\n\"1,234.5\",a\n\"2,000\",b\n−7,c\n",
        "x;y\n1.234,5;a\n2.000;b\n-7;c\n",
        "x;y\n1\u{a0}234,5;a\n2 000;b\n-7,0;c\n",
        "x;y\n1'234.5;a\n2E+03;b\n-7.;c\n",
        "x\n1234,5\n2000\n-7\n",
    ] {
        assert_eq!(read(text).numbers("x").unwrap(), [1234.5, 2000.0, -7.0], "{text}");
    }
}

#[test]
fn what_is_skipped_is_on_record() {
    let table =
        read("Sales;;\nExported:;2024-01-31;\n\nshop;x;y\na;1,5;1\n;;\nb;2;3\nTotal;3,5;4\n");
    assert_eq!(cells(&table, "shop"), ["a", "b"]);
    let layout = table.layout().unwrap();
    assert_eq!((layout.delimiter, layout.decimal), (Some(';'), ','));
    assert_eq!((layout.header_line, layout.blank_rows), (Some(4), 1));
    let skipped: Vec<_> =
        layout.skipped_lines.iter().map(|(line, text)| (*line, &**text)).collect();
    assert_eq!(skipped, [(1, "Sales;;"), (2, "Exported:;2024-01-31;"), (8, "Total")]);
    assert!(table.to_string().ends_with("line 8 (`Total`) was skipped as a row of totals"));
    assert_eq!(table.warnings().len(), 2);

    for title in ["Speeds\n\n", "Speeds\n\"\"\n", "# Speeds\n"] {
        assert_eq!(read(format!("{title}x\n1\n2\n")), read("x\n1\n2\n"));
    }
}

#[test]
fn data_is_not_taken_for_a_title_or_a_total() {
    assert_eq!(cells(&read("firm,x\nBP,1\nEni,2\nTotal,7\n"), "firm"), ["BP", "Eni", "Total"]);
    assert_eq!(cells(&read("x\n\n1\n2\n"), "x"), ["1", "2"]);
    assert_eq!(cells(&read("name\n\nb\nc\n"), "name"), ["b", "c"]);
    assert_eq!(cells(&read("#id,x\n#a,1\n#b,2\n"), "#id"), ["#a", "#b"]);
    assert_eq!(read("a,,c\nx,y,z\nu,v,w\n").names(), ["a", "V2", "c"]);
    let sparse = read_with(CsvReader::new().no_header(), "a,,\nb,1,2\nc,3,4\n");
    assert_eq!(cells(&sparse, "V1"), ["a", "b", "c"]);
}

#[test]
fn an_unnamed_first_column_holds_row_names() {
    let clean = read("x,y\n5,a\n7,b\n");
    for text in ["\"\",\"x\",\"y\"\n\"1\",5,\"a\"\n\"2\",7,\"b\"\n", ",x,y\n0,5,a\n1,7,b\n"] {
        assert_eq!(read(text), clean);
        assert_eq!(read(text).warnings(), []);
    }
    let named = read("\"x\"\t\"y\"\n\"Fiat\"\t5\t\"a\"\n\"Saab\"\t7\t\"b\"\n");
    assert_eq!((&named, named.warnings().len()), (&clean, 1));
    let second = named.select_rows([1]).unwrap();
    assert_eq!(cells(&Table::from_columns(second.row_names().cloned()).unwrap(), "row"), ["Saab"]);

    assert_eq!(cells(&read(",x\na,1\na,2\n"), "V1"), ["a", "a"]);
    assert_eq!(cells(&read(",x\n0.5,1\n1.5,2\n"), "V1"), ["0.5", "1.5"]);
}

#[test]
fn text_that_looks_the_same_is_one_level_or_is_pointed_out() {
    assert_eq!(cells(&read("g,x\ncafe\u{301},1\ncafé,2\n"), "g"), ["café"; 2]);
    let table = read("g,x\nBiscoe,1\nBISCOE,2\n");
    assert!(table.warnings()[0].message.contains("both `BISCOE` and `Biscoe`"));
    assert_eq!(read("g,x\nA+,1\nA-,2\n").warnings(), []);
}

#[test]
fn long_identifiers_stay_distinct() {
    let table = read("id,x\n9007199254740993,1\n9007199254740992,2\n");
    assert_eq!(cells(&table, "id"), ["9007199254740993", "9007199254740992"]);
    assert_eq!(table.warnings().len(), 1);
}
