//! The settings of the reader.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use fitcheck_core::{Error, Result};

use super::tidy::Reading;
use crate::{ColumnType, Table};

/// Reads delimited text, with options for what a file leaves open.
///
/// Without options this is [`Table::read_csv`], which infers the delimiter, the decimal mark and
/// the column types, and skips a title. Where a file is ambiguous, the error names the option
/// that settles it.
///
/// ```
/// use fitcheck_table::CsvReader;
///
/// let text = "1,234;EU\n?;NA\n";
/// let reader = CsvReader::new().no_header().decimal(',').missing(["?"]);
/// let table = reader.read_from(text.as_bytes())?;
/// assert_eq!(table.numbers("V1")?[0], 1.234);
/// assert_eq!(table.missing_counts(), [("V1", 1)]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CsvReader {
    pub(super) header: Option<bool>,
    pub(super) names: Option<Vec<String>>,
    pub(super) delimiter: Option<char>,
    pub(super) decimal: Option<char>,
    pub(super) missing: Option<Vec<String>>,
    pub(super) missing_in: Vec<(String, Vec<String>)>,
    pub(super) types: Vec<(String, ColumnType)>,
    pub(super) encoding: Option<String>,
    pub(super) skip: Option<usize>,
    pub(super) no_quotes: bool,
    pub(super) fill: bool,
    pub(super) keep_blank_rows: bool,
    pub(super) strict_in: Option<Vec<String>>,
    pub(super) only: Option<Vec<String>>,
}

fn strings(items: impl IntoIterator<Item: AsRef<str>>) -> Vec<String> {
    items.into_iter().map(|item| item.as_ref().trim().to_owned()).collect()
}

impl CsvReader {
    /// A reader that infers everything.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the first row as data, and calls the columns `V1`, `V2`, ...
    pub fn no_header(self) -> Self {
        Self { header: Some(false), ..self }
    }

    /// Takes the first row as names, even if they look like data, as years do.
    pub fn header(self) -> Self {
        Self { header: Some(true), ..self }
    }

    /// Names the columns, in place of the header or of `V1`, `V2`, ...
    pub fn names(self, names: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self { names: Some(strings(names)), ..self }
    }

    /// Sets the character between cells. A space stands for any run of spaces.
    pub fn delimiter(self, delimiter: char) -> Self {
        Self { delimiter: Some(delimiter), ..self }
    }

    /// Sets the decimal mark, `.` or `,`. The other may then group thousands.
    pub fn decimal(self, mark: char) -> Self {
        Self { decimal: Some(mark), ..self }
    }

    /// Sets the cells that mean "missing", in place of `NA` and its kin. An empty cell always does.
    pub fn missing(self, markers: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self { missing: Some(strings(markers)), ..self }
    }

    /// Sets the missing markers of one column: `missing_in("zone", [""])` keeps its `NA` as text.
    pub fn missing_in(
        mut self,
        column: impl Into<String>,
        markers: impl IntoIterator<Item: AsRef<str>>,
    ) -> Self {
        self.missing_in.push((column.into(), strings(markers)));
        self
    }

    /// Sets the type of one column.
    pub fn column_type(mut self, column: impl Into<String>, kind: ColumnType) -> Self {
        self.types.push((column.into(), kind));
        self
    }

    /// Sets the encoding of a file with no byte-order mark, such as `windows-1252` or `gbk`.
    pub fn encoding(self, label: impl Into<String>) -> Self {
        Self { encoding: Some(label.into()), ..self }
    }

    /// Skips exactly this many lines at the top, and looks for no title.
    pub fn skip(self, lines: usize) -> Self {
        Self { skip: Some(lines), ..self }
    }

    /// Takes `"` as an ordinary character.
    pub fn no_quotes(self) -> Self {
        Self { no_quotes: true, ..self }
    }

    /// Takes the cells that a short row lacks at its end as missing.
    pub fn fill(self) -> Self {
        Self { fill: true, ..self }
    }

    /// Takes a row whose cells are all empty as missing values, instead of skipping it.
    pub fn keep_blank_rows(self) -> Self {
        Self { keep_blank_rows: true, ..self }
    }

    /// Refuses a bad cell only in these columns, for a caller that will use no others.
    ///
    /// Elsewhere a word among numbers, or a unit, gets a warning: the cell is then missing, or its
    /// column text. A name that the file lacks is ignored.
    pub fn strict_in(self, columns: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self { strict_in: Some(strings(columns)), ..self }
    }

    /// Keeps only these columns, in the file's order, which saves the time and memory of the rest.
    /// A bad cell elsewhere may go unnoticed, and is an error only in a column with a given type.
    ///
    /// ```
    /// let table = fitcheck_table::CsvReader::new().only(["y"]).read_from(&b"x,y\n1,2\n"[..])?;
    /// assert_eq!(table.names(), ["y"]);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn only(self, columns: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let only = Some(strings(columns));
        Self { strict_in: only.clone(), only, ..self }
    }

    /// Reads the file at `path`.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Table> {
        let path = path.as_ref();
        let read = |may_skip: bool| {
            let mut file = File::open(path).map_err(|cause| Error::io(path, &cause))?;
            let bytes = file.metadata().map_or(0, |metadata| metadata.len() as usize);
            // A pipe has no length, and cannot be read again.
            let table = super::read(self, &mut file, Some(path), bytes, may_skip && bytes > 0);
            table.map_err(|error| error.in_file(path))
        };
        match read(true)? {
            Reading::Settled(table) => Ok(table),
            Reading::MayEndInTotals(_) => read(false).map(Reading::into_table),
        }
    }

    /// Reads from any source, such as standard input or a string's bytes, in one pass.
    pub fn read_from(&self, mut source: impl Read) -> Result<Table> {
        super::read(self, &mut source, None, 0, false).map(Reading::into_table)
    }
}

impl Table {
    /// Reads a CSV or TSV file with a header. [`CsvReader`] has the options.
    pub fn read_csv(path: impl AsRef<Path>) -> Result<Self> {
        CsvReader::new().read(path)
    }
}
