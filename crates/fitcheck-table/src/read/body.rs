//! Parsing blocks in parallel and joining them in order.

use std::mem;

use fitcheck_core::bulk::room;
use fitcheck_core::{Result, Rows, require};
use rayon::prelude::*;

use super::input::{BLOCK_BYTES, Head, Input, ROW_BYTES, line_ends};
use super::plan::{ColumnPlan, Plan};
use super::rows::{Block, Excused, Part};
use super::words::Words;
use crate::table::Lines;

/// Enough blocks in a batch that threads seldom wait for each other.
const BLOCKS_PER_THREAD: usize = 8;
/// The most text in a batch, which bounds the memory used beside the columns.
const BATCH_BYTES: usize = 16 << 20;
/// The most cells for which room is made on a guess.
const RESERVED_CELLS: usize = 1 << 28;

/// A column as gathered, before its type is final.
pub(super) enum Gathered {
    Numbers(Vec<f64>, Excused),
    Text(Words),
    Skipped,
}

/// The rows read so far.
pub(super) struct Body {
    pub(super) columns: Vec<Gathered>,
    pub(super) row_count: usize,
    pub(super) blank_rows: usize,
    pub(super) lines: Lines,
    /// The line on which the next row starts.
    line: usize,
    /// The text of a row whose quote was still open at the end of its block.
    open_row: Vec<u8>,
    /// How long that row was when it was last tried.
    tried: usize,
    is_transcoded: bool,
}

impl Body {
    pub(super) fn read(plan: &Plan, head: Head, input: &mut Input, bytes: usize) -> Result<Self> {
        // Columns that start at their final size never move, and can have huge pages.
        let lines_per_byte =
            line_ends(head.text.as_bytes()).count() as f64 / head.text.len() as f64;
        let expected = ((1.05 * lines_per_byte * bytes as f64) as usize)
            .min(bytes.min(RESERVED_CELLS) / plan.columns.len());
        let empty = |column: &ColumnPlan| match column.is_numeric {
            _ if column.is_skipped => Gathered::Skipped,
            true => Gathered::Numbers(room(expected), None),
            false => Gathered::Text(Words::with_room(expected)),
        };
        let mut body = Self {
            columns: plan.columns.iter().map(empty).collect(),
            row_count: 0,
            blank_rows: 0,
            lines: Lines::default(),
            line: head.line,
            open_row: Vec::new(),
            tried: 0,
            is_transcoded: input.is_transcoded,
        };
        let mut batch = vec![Block { bytes: head.text.into_bytes(), ..Block::default() }];
        let mut next = Vec::new();
        // A block of a wide table must still hold several rows.
        let size = (plan.columns.len() * 128).clamp(BLOCK_BYTES, BATCH_BYTES / 2);
        while !input.is_finished {
            let count = (BLOCKS_PER_THREAD * rayon::current_num_threads()).min(BATCH_BYTES / size);
            next.resize_with(count, Vec::new);
            let mut joined = Ok(());
            let filled = rayon::in_place_scope(|scope| {
                scope.spawn(|_| joined = body.add(plan, &mut batch, false));
                next.iter_mut().try_for_each(|bytes| input.fill(bytes, size))
            });
            joined.and(filled)?;
            batch.resize_with(count, Block::default);
            batch
                .iter_mut()
                .zip(&mut next)
                .for_each(|(block, bytes)| mem::swap(&mut block.bytes, bytes));
        }
        batch.truncate(batch.iter().rposition(|block| !block.bytes.is_empty()).unwrap_or(0) + 1);
        body.add(plan, &mut batch, true)?;
        Ok(body)
    }

    fn add(&mut self, plan: &Plan, batch: &mut [Block], ends_input: bool) -> Result<()> {
        // A small file is one block, and need not start any thread.
        let (count, is_transcoded) = (batch.len(), self.is_transcoded);
        match batch {
            [block] => block.parse(plan, is_transcoded, 0),
            _ => batch.par_iter_mut().for_each(|block| block.parse(plan, is_transcoded, 0)),
        }
        for (index, block) in batch.iter_mut().enumerate() {
            self.accept(plan, block, ends_input && index + 1 == count)?;
        }
        let batch = &*batch;
        let extend = |(position, column): (usize, &mut Gathered)| {
            batch.iter().for_each(|block| column.extend(&block.parts[position], block.row_count));
        };
        match count {
            1 => self.columns.iter_mut().enumerate().for_each(extend),
            _ => self.columns.par_iter_mut().enumerate().for_each(extend),
        }
        Ok(())
    }

    /// Counts the rows of the next block, after parsing it again if it began inside a quote.
    fn accept(&mut self, plan: &Plan, block: &mut Block, is_last: bool) -> Result<()> {
        if !self.open_row.is_empty() {
            self.open_row.extend_from_slice(&block.bytes);
            // Waiting until the row has doubled keeps the work linear.
            if !is_last && self.open_row.len() < (2 * self.tried).min(ROW_BYTES) {
                block.row_count = 0;
                return Ok(());
            }
            block.bytes = mem::take(&mut self.open_row);
            block.parse(plan, self.is_transcoded, self.line);
        }
        if let Some(fault) = &block.fault {
            let open_row = &block.bytes[block.parsed.0..];
            if fault.may_heal && !is_last && open_row.len() <= ROW_BYTES {
                (self.open_row, self.tried) = (open_row.to_vec(), open_row.len());
            } else {
                // Only now is the block's first line known, which the error needs.
                block.parse(plan, self.is_transcoded, self.line);
                block.fault.take().map_or(Ok(()), |fault| Err(fault.error))?;
            }
        }
        self.lines.append(&block.lines, self.row_count, self.line);
        self.row_count += block.row_count;
        self.blank_rows += block.blank_rows;
        self.line += block.parsed.1;
        require::setting(
            "the number of rows",
            self.row_count,
            self.row_count < Rows::LIMIT,
            "fewer",
        )
    }
}

impl Gathered {
    fn extend(&mut self, part: &Part, rows: usize) {
        match (self, part) {
            (Self::Numbers(all, first), Part::Numbers { values, excused, .. }) => {
                if let Some((row, cell)) = excused.as_ref().filter(|(row, _)| *row < rows) {
                    first.get_or_insert_with(|| (all.len() + row, cell.clone()));
                }
                all.extend(&values[..rows]);
            }
            (Self::Text(all), Part::Text(words)) => all.extend(words, rows),
            (Self::Skipped, _) => {}
            _ => unreachable!("columns and parts follow one plan"),
        }
    }
}
