//! How to read the file.

use std::collections::BTreeMap;

use clap::Args;
use fitcheck::table::{ColumnType, CsvReader};

/// What a file may leave open. The reader's messages name these flags.
#[derive(Args)]
#[command(next_help_heading = "Reading the file (inferred unless given)", next_display_order = 200)]
pub(crate) struct ReadFlags {
    /// Take the first row as data, and call the columns V1, V2, ...
    #[arg(long, global = true, conflicts_with = "header")]
    no_header: bool,
    /// Take the first row as names, even if they look like data
    #[arg(long, global = true)]
    header: bool,
    /// Rename all the columns
    #[arg(long, global = true, value_name = "A,B,..", value_delimiter = ',')]
    names: Vec<String>,
    /// The character between cells, or `tab` or `space`
    #[arg(long, global = true, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<char>,
    /// The decimal mark, `.` or `,`
    #[arg(long, global = true, value_name = "CHAR", value_parser = decimal)]
    decimal: Option<char>,
    /// A cell that means "missing", in place of NA and its kin; repeatable
    #[arg(long, global = true, value_name = "WORD", allow_negative_numbers = true)]
    na: Vec<String>,
    /// The same for one column; `zone=` keeps its NA as text
    #[arg(long, global = true, value_name = "COLUMN=WORD", value_parser = assignment)]
    na_in: Vec<(String, String)>,
    /// Read a column as number, boolean or text; repeatable
    #[arg(long = "type", global = true, value_name = "COLUMN=TYPE", value_parser = typed)]
    types: Vec<(String, ColumnType)>,
    /// The encoding, such as windows-1252 or gbk [default: UTF-8]
    #[arg(long, global = true, value_name = "NAME")]
    encoding: Option<String>,
    /// Skip this many lines at the top
    #[arg(long, global = true, value_name = "N")]
    skip: Option<usize>,
    /// Take " as an ordinary character
    #[arg(long, global = true)]
    no_quotes: bool,
    /// Take the cells that a short row lacks as missing
    #[arg(long, global = true)]
    fill: bool,
}

impl ReadFlags {
    pub(crate) fn reader(self) -> CsvReader {
        let mut reader = CsvReader::new();
        let switches = [
            (self.no_header, CsvReader::no_header as fn(_) -> _),
            (self.header, CsvReader::header),
            (self.no_quotes, CsvReader::no_quotes),
            (self.fill, CsvReader::fill),
        ];
        for (_, switch) in switches.into_iter().filter(|(is_on, _)| *is_on) {
            reader = switch(reader);
        }
        if !self.names.is_empty() {
            reader = reader.names(self.names);
        }
        if !self.na.is_empty() {
            reader = reader.missing(self.na);
        }
        let mut markers: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (column, word) in self.na_in {
            markers.entry(column).or_default().push(word);
        }
        for (column, words) in markers {
            reader = reader.missing_in(column, words);
        }
        for (column, kind) in self.types {
            reader = reader.column_type(column, kind);
        }
        reader = self.delimiter.into_iter().fold(reader, CsvReader::delimiter);
        reader = self.decimal.into_iter().fold(reader, CsvReader::decimal);
        reader = self.encoding.into_iter().fold(reader, CsvReader::encoding);
        self.skip.into_iter().fold(reader, CsvReader::skip)
    }
}

fn delimiter(text: &str) -> Result<char, &'static str> {
    match text {
        "tab" | "\\t" => Ok('\t'),
        "space" => Ok(' '),
        _ => text.parse().map_err(|_| "give one character, `tab` or `space`"),
    }
}

fn decimal(text: &str) -> Result<char, &'static str> {
    text.parse().ok().filter(|mark| matches!(mark, '.' | ',')).ok_or("give `.` or `,`")
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (column, value) = text.rsplit_once('=').ok_or("put `=` after the column's name")?;
    Ok((column.into(), value.into()))
}

fn typed(text: &str) -> Result<(String, ColumnType), &'static str> {
    let (column, kind) = assignment(text)?;
    match kind.as_str() {
        "number" => Ok((column, ColumnType::Number)),
        "boolean" => Ok((column, ColumnType::Boolean)),
        "text" => Ok((column, ColumnType::Text)),
        _ => Err("the types are number, boolean and text"),
    }
}
