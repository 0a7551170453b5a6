//! Deciding from the first rows how all of them are read.

use std::cmp::Ordering;
use std::sync::Arc;

use fitcheck_core::output::printable;
use fitcheck_core::{Error, ErrorKind, Result, Warning, require};
use rustc_hash::FxHashMap;

use super::cursor::{Dialect, NO_DELIMITER};
use super::input::Head;
use super::layout::warning;
use super::number::{MARKERS, Markers, Notation, is_long_integer, is_marker, is_number};
use super::sample::{Record, sample};
use super::{CsvReader, Layout, header, quoted};
use crate::ColumnType;
use crate::table::unknown_column;

pub(super) struct Plan {
    pub(super) dialect: Dialect,
    pub(super) notation: Notation,
    pub(super) columns: Vec<ColumnPlan>,
    /// The line of the first row.
    pub(super) first_line: usize,
    /// Whether the options name the columns that are wanted.
    pub(super) is_selective: bool,
    pub(super) fills_rows: bool,
    pub(super) keeps_blank_rows: bool,
}

pub(super) struct ColumnPlan {
    pub(super) name: String,
    /// Whether the header left the name empty.
    pub(super) is_unnamed: bool,
    /// The type that the options give.
    pub(super) kind: Option<ColumnType>,
    /// Whether cells are parsed as they come. Other columns are gathered as text and typed after.
    pub(super) is_numeric: bool,
    /// Whether a cell of the wrong type is an error, and not a warning.
    pub(super) is_strict: bool,
    /// Whether the table is to have it.
    pub(super) is_wanted: bool,
    /// Whether its cells are passed over without being parsed.
    pub(super) is_skipped: bool,
    pub(super) markers: Arc<Markers>,
}

impl ColumnPlan {
    /// Names this column and the `line` in `error`.
    pub(super) fn locate(&self, error: Error, line: usize) -> Error {
        error.at_line(line).in_column(printable(&self.name))
    }

    /// What is said of a `problem` on `line` in a column that is not strict.
    pub(super) fn excuse(&self, problem: &str, line: usize) -> Warning {
        let name = quoted(&self.name);
        warning(format!("line {line}, in the unused column {name}: {problem}"))
            .with_names(vec![self.name.clone()])
    }
}

impl Plan {
    /// Plans the reading, and takes the title and the header off `head`.
    pub(super) fn new(options: &CsvReader, head: &mut Head) -> Result<(Self, Layout)> {
        if let Some(mark) = options.decimal {
            let valid = mark == '.' || mark == ',';
            require::setting("the decimal mark", format!("{mark:?}"), valid, "a point or a comma")?;
        }
        let (dialect, records) = sample(&head.text, options)?;
        let has_header = options.header != Some(false);
        let title_length =
            if options.skip.is_some() { 0 } else { header::title_length(&records, has_header) };
        let (title, records) = records.split_at(title_length);
        let Some(first) = records.first() else {
            let remedy = "give a file with a header and rows";
            return Err(Error::new(ErrorKind::TooFewValues, "there is no table to read", remedy));
        };
        let first_line = head.line + first.lines.0;
        let (header, rows) = (has_header.then_some(first), &records[usize::from(has_header)..]);
        if let Some(fault) = header.and_then(|header| header.fault) {
            return Err(Error::from(fault).at_line(first_line).at_column(first.cells.len() - 1));
        }
        if options.header.is_none() {
            header::check(first, rows).map_err(|error| error.at_line(first_line))?;
        }
        let names =
            header::names(header, rows, options).map_err(|error| error.at_line(first_line))?;
        let mut columns = columns(names, rows, options)?;
        let notation = settle_numbers(&mut columns, rows, options, dialect);

        let mut layout = Layout {
            delimiter: (dialect.delimiter != NO_DELIMITER).then_some(dialect.delimiter.into()),
            decimal: notation.decimal.unwrap_or('.'),
            header_line: has_header.then_some(first_line),
            ..Layout::default()
        };
        let numbered = |record: &Record| (head.line + record.lines.0, record.raw.trim().to_owned());
        layout.skip(title.iter().map(numbered).collect(), "a title");

        let plan = Self {
            dialect,
            notation,
            columns,
            first_line: head.line + rows.first().unwrap_or(first).lines.0,
            is_selective: options.only.is_some(),
            fills_rows: options.fill,
            keeps_blank_rows: options.keep_blank_rows,
        };
        let (offset, lines) = match has_header {
            true => (first.offset + first.raw.len(), first.lines.1),
            false => (first.offset, first.lines.0),
        };
        head.text.drain(..offset);
        head.line += lines;
        Ok((plan, layout))
    }

    /// Passes over unwanted numbers. Text may name the rows or label a total, and so is still read.
    pub(super) fn skip_unwanted(&mut self) {
        for column in &mut self.columns {
            column.is_skipped =
                column.is_numeric && !(column.is_wanted || column.is_strict || column.is_unnamed);
        }
    }
}

/// The columns with these `names`, under the options that concern them.
fn columns(names: Vec<String>, rows: &[Record], options: &CsvReader) -> Result<Vec<ColumnPlan>> {
    let markers = Arc::new(match &options.missing {
        Some(words) => Markers::given(words),
        None => Markers::usual(odd_spellings(rows, names.len())),
    });
    let mut positions: FxHashMap<_, _> = names.iter().cloned().zip(0..).collect();
    let mut columns = Vec::with_capacity(names.len());
    for (position, mut name) in names.into_iter().enumerate() {
        let is_unnamed = name.is_empty() && options.header != Some(false);
        if name.is_empty() {
            name = format!("V{}", position + 1);
            while positions.contains_key(&name) {
                name.push('_');
            }
            positions.insert(name.clone(), position);
        }
        let markers = markers.clone();
        columns.push(ColumnPlan {
            name,
            is_unnamed,
            kind: None,
            is_numeric: false,
            is_strict: options.strict_in.is_none(),
            is_wanted: options.only.is_none(),
            is_skipped: false,
            markers,
        });
    }
    let find = |name: &str, columns: &[ColumnPlan]| {
        positions.get(name).copied().filter(|_| !name.is_empty()).ok_or_else(|| {
            unknown_column(name, &columns.iter().map(|column| &*column.name).collect::<Vec<_>>())
        })
    };
    for &position in options.strict_in.iter().flatten().filter_map(|name| positions.get(name)) {
        columns[position].is_strict = true;
    }
    for name in options.only.iter().flatten() {
        let position = find(name, &columns)?;
        columns[position].is_wanted = true;
    }
    for (name, kind) in &options.types {
        let position = find(name, &columns)?;
        columns[position].is_strict = true;
        columns[position].kind = Some(*kind);
    }
    for (name, words) in &options.missing_in {
        let position = find(name, &columns)?;
        columns[position].markers = Arc::new(Markers::given(words));
    }
    Ok(columns)
}

/// The spellings such as `Na` that stand among numbers, and so mean "missing" in this file.
fn odd_spellings(rows: &[Record], width: usize) -> Vec<String> {
    let mut spellings = Vec::new();
    for position in 0..width {
        let cells = || rows.iter().map(|row| row.cell(position));
        let is_odd = |cell: &&str| !cell.is_empty() && is_marker(cell) && !MARKERS.contains(cell);
        if let Some(odd) = cells().find(is_odd)
            && cells().find(|cell| !is_marker(cell)).is_some_and(is_number)
            && !spellings.iter().any(|known| known == odd)
        {
            spellings.push(odd.to_owned());
        }
    }
    spellings
}

/// Finds how numbers are written, and marks the columns whose first rows are all numbers.
fn settle_numbers(
    columns: &mut [ColumnPlan],
    rows: &[Record],
    options: &CsvReader,
    dialect: Dialect,
) -> Notation {
    let (mut points, mut commas) = (Votes::default(), Votes::default());
    for (position, column) in columns.iter_mut().enumerate() {
        if column.kind.is_some_and(|kind| kind != ColumnType::Number) {
            continue;
        }
        let cells = rows.iter().map(|row| row.cell(position));
        let cells: Vec<_> = cells.filter(|cell| !column.markers.match_value(cell)).collect();
        let fits = |notation: Notation| cells.iter().all(|cell| notation.parse(cell).is_some());
        let (fits_point, fits_comma) = (fits(Notation::POINT), fits(Notation::COMMA));
        let count =
            |notation: Notation| cells.iter().filter_map(|cell| notation.parse(cell)).count();
        // In a column with both marks the commoner one votes, so that the odd cell gets the blame.
        let leaning = match fits_point || fits_comma || !cells.iter().all(|cell| is_number(cell)) {
            true => fits_point.cmp(&fits_comma),
            false => count(Notation::POINT).cmp(&count(Notation::COMMA)).then(Ordering::Greater),
        };
        match leaning {
            Ordering::Greater => points.add(&cells, '.', ','),
            Ordering::Less => commas.add(&cells, ',', '.'),
            Ordering::Equal => {}
        }
        column.is_numeric = column.kind.is_some()
            || ((fits_point || fits_comma)
                && cells.iter().any(|cell| cell.bytes().any(|byte| byte.is_ascii_digit()))
                && !cells.iter().any(|cell| is_long_integer(cell)));
    }
    match options.decimal {
        Some(mark) => Notation { decimal: Some(mark), has_groups: true },
        None if commas.columns > points.columns => {
            Notation { decimal: Some(','), has_groups: commas.has_groups }
        }
        // Those who separate cells by semicolons may mean a thousand by `1.000`.
        None if points.columns == 0 && dialect.delimiter == b';' => {
            Notation { decimal: None, has_groups: false }
        }
        None => Notation { decimal: Some('.'), has_groups: points.has_groups },
    }
}

/// The evidence for one decimal mark: the columns that are numbers only with it.
#[derive(Default)]
struct Votes {
    columns: usize,
    has_groups: bool,
}

impl Votes {
    fn add(&mut self, cells: &[&str], mark: char, other: char) {
        let strict = Notation { decimal: Some(mark), has_groups: false };
        self.columns += 1;
        self.has_groups |=
            cells.iter().any(|cell| cell.contains(other) && strict.parse(cell).is_some());
    }
}
