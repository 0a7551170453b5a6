//! Telling the title, the header and the data apart.

use fitcheck_core::{Error, ErrorKind, Result};
use rustc_hash::FxHashMap;

use super::number::{MARKERS, is_marker, is_number};
use super::sample::{Record, commonest};
use super::{CsvReader, cleaned, quoted};
use crate::table::counted;

/// The rows below a supposed header that are compared with it.
const WITNESSES: usize = 20;

/// How many of the first `records` are a title.
pub(super) fn title_length(records: &[Record], has_header: bool) -> usize {
    let width = commonest(records.iter().map(|record| record.cells.len())).map_or(0, |(w, _)| w);
    let is_wide = records.iter().any(|record| record.filled() > 1);
    let is_title = |&(index, pair): &(usize, &[Record])| {
        let (record, next) = (&pair[0], &pair[1]);
        let precedes_blank = next.follows_blank || next.filled() == 0;
        let is_lone =
            record.filled() == 1 && !record.cell(0).is_empty() && !is_number(record.cell(0));
        if record.filled() == 0 {
            index > 0
        } else if record.raw.starts_with('#') && record.cells.len() != width {
            true
        } else if is_wide {
            is_lone && (has_header || precedes_blank || record.cells.len() < width)
        } else {
            let ends_in_number = records.last().is_some_and(|last| is_number(last.cell(0)));
            let following = records[index + 1..].iter().find(|record| record.filled() > 0);
            let heads_data = has_header && following.is_none_or(|record| is_data(record.cell(0)));
            let stands_apart = precedes_blank && !heads_data;
            is_lone && (record.raw.starts_with("# ") || (stands_apart && ends_in_number))
        }
    };
    let plain = records.windows(2).enumerate().take_while(is_title).count();
    if !has_header {
        return plain;
    }
    // Export details and group names fill several cells, but not all. They are skipped only if
    // the first full row is plainly a header.
    let rest = &records[plain..];
    let fullest = rest.iter().map(Record::filled).max().unwrap_or(0);
    let is_full =
        |record: &Record| record.filled() + usize::from(record.cell(0).is_empty()) >= fullest;
    let full = rest.iter().position(is_full).filter(|&at| {
        let is_plain_header = !rest[at].cells.iter().any(|cell| !cell.is_empty() && is_data(cell));
        at > 0 && is_plain_header && words_over_numbers(&rest[at], &rest[at + 1..]) > 0
    });
    plain + full.unwrap_or(0)
}

fn is_data(cell: &str) -> bool {
    is_number(cell) || MARKERS.contains(&cell) || ["TRUE", "FALSE"].contains(&cell)
}

/// How many cells of `header` are words above a column of numbers.
fn words_over_numbers(header: &Record, below: &[Record]) -> usize {
    let heads_numbers = |&(position, name): &(usize, &str)| {
        let cells = below.iter().take(WITNESSES).map(|record| record.cell(position));
        let mut present = cells.filter(|cell| !is_marker(cell)).peekable();
        !name.is_empty() && !is_data(name) && present.peek().is_some() && present.all(is_number)
    };
    header.cells.iter().map(|name| &**name).enumerate().filter(heads_numbers).count()
}

/// Refuses a `header` that looks like the rows `below` it.
pub(super) fn check(header: &Record, below: &[Record]) -> Result<()> {
    let data: Vec<_> = header.cells.iter().filter(|cell| is_data(cell)).collect();
    let recurs = |at: usize| below.iter().any(|record| record.cell(at) == header.cell(at));
    let example = match data.first() {
        Some(first) if data.len() >= words_over_numbers(header, below) => first,
        None if (0..header.cells.len()).all(recurs) && words_over_numbers(header, below) == 0 => {
            header.cell(0)
        }
        _ => return Ok(()),
    };
    let problem =
        format!("the first row holds data, such as {}, not column names", quoted(example));
    let remedy = "give --no-header to call the columns V1, V2, ..., or --header if these are their \
                  names (`no_header` and `header` in Rust)";
    Err(Error::new(ErrorKind::Ambiguous, problem, remedy))
}

/// The name of each column; empty where the file gives none.
pub(super) fn names(
    header: Option<&Record>,
    rows: &[Record],
    options: &CsvReader,
) -> Result<Vec<String>> {
    let mut names: Vec<String> = match header {
        Some(header) => header.cells.iter().map(|name| cleaned(name).into()).collect(),
        None => {
            let widths = rows.iter().map(|row| row.cells.len());
            let width = if options.fill { widths.max() } else { commonest(widths).map(|(w, _)| w) };
            vec![String::new(); width.unwrap_or(0)]
        }
    };
    // NumPy writes its header as a comment.
    if let Some(first) = names.first_mut().filter(|first| first.starts_with("# ")) {
        first.drain(..2);
    }
    // R's `write.table` quotes its row names and gives them no cell in the header.
    let has_row_name =
        |row: &Record| row.cells.len() == names.len() + 1 && row.raw.starts_with('"');
    if rows.iter().all(has_row_name) && rows.iter().any(|row| !row.cell(names.len()).is_empty()) {
        names.insert(0, String::new());
    }
    // Delimiters at the ends of lines make no columns.
    let is_unused = |at: usize| rows.iter().all(|row| row.cell(at).is_empty());
    let least = options.names.as_ref().map_or(1, Vec::len);
    while names.len() > least && names[names.len() - 1].is_empty() && is_unused(names.len() - 1) {
        names.pop();
    }
    if let Some(given) = &options.names {
        if given.len() != names.len() {
            let (given, found) = (counted(given.len(), "name"), counted(names.len(), "column"));
            let problem = format!("the file has {found}, but the options give {given}");
            return Err(Error::new(ErrorKind::ShapeMismatch, problem, "give one name for each"));
        }
        names.clone_from(given);
    }
    let mut seen = FxHashMap::default();
    for (position, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        if let Some(first) = seen.insert(name, position) {
            let (first, second) = (first + 1, position + 1);
            let problem = format!("columns {first} and {second} are both called {}", quoted(name));
            let remedy = "rename one, or name every column with --names (`names` in Rust)";
            return Err(Error::new(ErrorKind::Ambiguous, problem, remedy).at_column(position));
        }
    }
    Ok(names)
}
