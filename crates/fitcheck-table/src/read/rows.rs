//! Parsing one block of lines.

use fitcheck_core::{Error, ErrorKind, Result};

use super::cursor::{BadQuote, Cursor};
use super::input::decode;
use super::plan::{ColumnPlan, Plan};
use super::words::Words;
use crate::table::{Lines, counted};

/// The row and text of the first cell that is no number, in a column that is not strict.
pub(super) type Excused = Option<(usize, String)>;

/// One column of one block.
pub(super) enum Part {
    /// `are_plain` if the float parser can read them straight from the block.
    Numbers {
        values: Vec<f64>,
        are_plain: bool,
        excused: Excused,
    },
    Text(Words),
    /// `more` is how many of the next columns can be passed over along with it.
    Skipped {
        more: usize,
    },
}

/// Some lines and the rows parsed from them. Its buffers are used again and again.
#[derive(Default)]
pub(super) struct Block {
    pub(super) bytes: Vec<u8>,
    /// These may hold cells of an unfinished row after the whole ones.
    pub(super) parts: Vec<Part>,
    pub(super) row_count: usize,
    pub(super) blank_rows: usize,
    /// The line of each row, counted from the block's first.
    pub(super) lines: Lines,
    /// How many bytes and lines the whole rows take.
    pub(super) parsed: (usize, usize),
    pub(super) fault: Option<Fault>,
}

/// What stopped a block.
pub(super) struct Fault {
    pub(super) error: Error,
    /// Whether it is an open quote, which a later block may close.
    pub(super) may_heal: bool,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { error, may_heal: false }
    }
}

impl Block {
    /// Parses the bytes as if a row began at their start, on `line`. Only errors use `line`.
    pub(super) fn parse(&mut self, plan: &Plan, is_transcoded: bool, line: usize) {
        if self.parts.is_empty() {
            let part = |column: &ColumnPlan| match column.is_numeric {
                _ if column.is_skipped => Part::Skipped { more: 0 },
                true => Part::Numbers {
                    values: Vec::new(),
                    are_plain: plan.notation.decimal == Some('.') && !column.markers.has_numbers(),
                    excused: None,
                },
                false => Part::Text(Words::with_room(0)),
            };
            self.parts = plan.columns.iter().map(part).collect();
            // Runs of spaces are one delimiter, so they cannot be counted.
            let runs = self.parts.split_mut(|part| !matches!(part, Part::Skipped { .. }));
            for run in runs.filter(|_| plan.dialect.delimiter != b' ') {
                run.iter_mut()
                    .rev()
                    .zip(0..)
                    .for_each(|(part, more)| *part = Part::Skipped { more });
            }
        }
        for part in &mut self.parts {
            match part {
                Part::Numbers { values, excused, .. } => {
                    values.clear();
                    *excused = None;
                }
                Part::Text(words) => words.clear(),
                Part::Skipped { .. } => {}
            }
        }
        (self.row_count, self.blank_rows, self.lines, self.parsed) = Default::default();
        self.fault = self.parse_rows(plan, is_transcoded, line).err();
    }

    fn parse_rows(&mut self, plan: &Plan, is_transcoded: bool, line: usize) -> Result<(), Fault> {
        let mut cursor = Cursor::new(decode(&self.bytes, is_transcoded, line)?, plan.dialect);
        while !cursor.rest().is_empty() {
            let start = cursor.line;
            let is_kept = |cells| plan.keeps_blank_rows && cells >= plan.columns.len();
            if cursor.blank_cells().is_some_and(|cells| !is_kept(cells)) {
                cursor.skip_line();
                self.blank_rows += 1;
            } else {
                parse_row(&mut cursor, &mut self.parts, plan, line)?;
                self.lines.record(self.row_count, start);
                self.row_count += 1;
            }
            self.parsed = (cursor.offset, cursor.line);
        }
        Ok(())
    }
}

#[inline]
fn parse_row(
    cursor: &mut Cursor,
    parts: &mut [Part],
    plan: &Plan,
    base: usize,
) -> Result<(), Fault> {
    let (line, width) = (base + cursor.line, parts.len());
    // A ragged row shifts its cells, so it is the cause to name before any stray word.
    let mut stray = None;
    cursor.row_ended = false;
    let (mut parts, mut may_pass) = (parts.iter_mut().enumerate(), true);
    while let Some((position, part)) = parts.next() {
        // Of a run of skipped cells, only the last needs a look, as it may end the row.
        if let Part::Skipped { more: more @ 1.. } = *part
            && !cursor.row_ended
            && may_pass
        {
            // Trying again after a quote or a short row would scan the same cells over and over.
            may_pass = cursor.pass_delimiters(more);
            if may_pass {
                if more > 1 {
                    parts.nth(more - 2);
                }
                continue;
            }
        }
        if let Part::Numbers { values, are_plain: true, .. } = part
            && !cursor.row_ended
            && let Ok((value, length)) = fast_float2::parse_partial(cursor.rest())
            && cursor.end_cell(length)
        {
            values.push(value);
            continue;
        }
        let column = &plan.columns[position];
        let cell = match cursor.row_ended {
            false => cursor.cell().map_err(|fault| bad_quote(fault, column, base + cursor.line))?,
            true if plan.fills_rows => "".into(),
            true => return Err(column.locate(ragged(position, width), line).into()),
        };
        match part {
            Part::Numbers { values, excused, .. } => {
                match column.markers.number(&cell, plan.notation) {
                    Some(value) => values.push(value),
                    None if column.is_strict => stray = stray.or(Some((cell, column))),
                    None => {
                        excused.get_or_insert_with(|| (values.len(), cell.into()));
                        values.push(f64::NAN);
                    }
                }
            }
            Part::Text(words) => words.push(&cell),
            Part::Skipped { .. } => {}
        }
    }
    let (mut cells, mut has_extra) = (width, false);
    while !cursor.row_ended {
        has_extra |= !cursor
            .cell()
            .map_err(|fault| bad_quote(fault, &plan.columns[width - 1], line))?
            .is_empty();
        cells += 1;
    }
    if has_extra {
        return Err(ragged(cells, width).at_line(line).at_column(width).into());
    }
    let Some((cell, column)) = stray else { return Ok(()) };
    let error = plan.notation.refusal(&cell, &column.name, line == plan.first_line);
    Err(column.locate(error, line).into())
}

#[cold]
fn bad_quote(fault: BadQuote, column: &ColumnPlan, line: usize) -> Fault {
    Fault { error: column.locate(fault.into(), line), may_heal: fault == BadQuote::Unclosed }
}

#[cold]
fn ragged(cells: usize, width: usize) -> Error {
    let remedy = match cells < width {
        true => {
            "complete or delete the row, or take its last cells as missing with --fill (`fill` in Rust)"
        }
        false => {
            "put quotes around a cell that holds the delimiter, or check --delimiter and --skip \
             (`delimiter` and `skip` in Rust)"
        }
    };
    let (cells, width) = (counted(cells, "cell"), counted(width, "column"));
    Error::new(ErrorKind::Syntax, format!("the row has {cells}, but the table has {width}"), remedy)
}
