//! Writing the design matrix.

mod block;

use std::ops::Range;

use fitcheck_core::bulk::{self, transpose};
use fitcheck_core::output::printable;
use fitcheck_core::{Error, Result, Rows, View, require};
use fitcheck_table::Table;
use ndarray::Array2;
use rayon::prelude::*;

use crate::limits;
use crate::schema::Parts;
use crate::variables::{Coder, Factor, Frame, Shape, Source, UNSEEN, Variable};

/// A [`Schema`](crate::Schema) laid over one table. It writes any rows, from any thread.
///
/// The design has no column for the intercept. A row with a missing predictor, an unseen level or
/// a term that is not finite is an error that names it.
///
/// ```
/// use fitcheck_core::{Rows, View};
/// use fitcheck_formula::Formula;
/// use fitcheck_table::Table;
///
/// let table = Table::new().with_column("x", [1, 2, 3])?;
/// let schema = Formula::parse("~ x + I(x^2)")?.learn(&View::new(&table))?;
/// let mut buffer = [0.0; 4];
/// schema.design(&table)?.write(&Rows::from(1..3), &mut buffer)?;
/// assert_eq!(buffer, [2.0, 4.0, 3.0, 9.0]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Design<'a> {
    schema: &'a Parts,
    table: &'a Table,
    frame: Frame<'a>,
    /// One for each variable that is a factor.
    coders: Vec<Option<Coder<'a>>>,
    /// The columns themselves, if every term is just a column of numbers in the table.
    plain: Option<Vec<&'a [f64]>>,
}

impl<'a> Design<'a> {
    pub(crate) fn new(schema: &'a Parts, table: &'a Table) -> Result<Self> {
        let (plan, learned) = (&schema.plan, &schema.learned);
        let variables = || plan.variables.iter().zip(&learned.levels);
        let levels_of = |input| {
            let reads = |f: &Factor| matches!(f.source, Source::Text(source) if source == input);
            variables()
                .filter(|(v, _)| v.factor().is_some_and(reads))
                .flat_map(|(_, l)| l)
                .collect()
        };
        let frame = Frame {
            fills: &learned.fills,
            learned: learned.numbers[..].into(),
            ..Frame::new(&plan.program, table, levels_of)?
        };
        let coders = variables().map(|(v, levels)| Some(Coder::new(v.factor()?, levels, &frame)));
        let coders = coders.collect();
        let plain_column = |variable: &Variable| {
            let Shape::Number(calculation) = &variable.shape else { return None };
            let input = calculation.as_input().filter(|&input| frame.fill(input).is_none())?;
            table.numbers(&plan.program.inputs[input].name).ok()
        };
        let plain = plan.terms.iter().map(|term| match term[..] {
            [only] => plain_column(&plan.variables[only.variable]),
            _ => None,
        });
        let plain = plain.collect();
        Ok(Self { schema, table, frame, coders, plain })
    }

    /// How many columns there are.
    pub fn width(&self) -> usize {
        self.schema.names.len()
    }

    /// Writes `rows` on this thread, one after another, into `out`, which has just room for them.
    pub fn write(&self, rows: &Rows, out: &mut [f64]) -> Result<()> {
        let (width, step) = (self.width(), self.block_rows());
        let cells = rows.len().saturating_mul(width);
        require::same_length(("the design", cells), ("the buffer", out.len()))?;
        self.check(rows)?;
        for start in (0..rows.len()).step_by(step) {
            let block = rows.slice(start..start + step);
            let out = &mut out[start * width..][..block.len() * width];
            self.write_block(&block, out).map_err(|error| self.table.locate(error))?;
        }
        Ok(())
    }

    /// The design of `rows` as a row-major matrix, written in parallel.
    pub fn to_array(&self, rows: &Rows) -> Result<Array2<f64>> {
        let (width, step) = (self.width(), 4 * self.block_rows());
        self.require_room(rows.len())?;
        let mut matrix = fitcheck_core::matrix::zeros(rows.len(), width);
        let cells = matrix.as_slice_mut().unwrap_or_default();
        if rows.len() <= step || width == 0 {
            self.write(rows, cells)?;
        } else {
            let chunks = cells.par_chunks_mut(step * width).enumerate();
            let write =
                |(chunk, out)| self.write(&rows.slice(chunk * step..(chunk + 1) * step), out).err();
            chunks.find_map_first(write).map_or(Ok(()), Err)?;
        }
        Ok(matrix)
    }

    /// The design of `rows` as a list for each column, written in parallel.
    pub(crate) fn to_columns(&self, rows: &Rows) -> Result<Vec<Vec<f64>>> {
        let (width, step) = (self.width(), self.block_rows());
        self.require_room(rows.len())?;
        let mut columns: Vec<Vec<f64>> =
            (0..width).into_par_iter().map(|_| bulk::large_zeros(rows.len())).collect();
        let mut blocks: Vec<Vec<&mut [f64]>> =
            (0..rows.len()).step_by(step).map(|_| Vec::new()).collect();
        for column in &mut columns {
            blocks
                .iter_mut()
                .zip(column.chunks_mut(step))
                .for_each(|(block, part)| block.push(part));
        }
        let write = |cells: &mut Vec<f64>, (index, parts): (usize, Vec<&mut [f64]>)| {
            let rows = rows.slice(index * step..(index + 1) * step);
            cells.resize(rows.len() * width, 0.0);
            self.write(&rows, cells)?;
            for (column, part) in parts.into_iter().enumerate() {
                part.iter_mut()
                    .zip(cells.chunks_exact(width))
                    .for_each(|(to, row)| *to = row[column]);
            }
            Ok::<_, Error>(())
        };
        let outcomes = blocks.into_par_iter().enumerate().map_init(Vec::new, write);
        outcomes.find_map_first(Result::err).map_or(Ok(()), Err)?;
        Ok(columns)
    }

    /// The sum of the formula's offsets at `rows`, if it has any.
    pub fn offset(&self, rows: &Rows) -> Result<Option<Vec<f64>>> {
        let mut total = None;
        for offset in &self.schema.plan.offsets {
            self.check(rows)?;
            let Shape::Number(calculation) = &offset.shape else { continue };
            let total: &mut Vec<f64> = total.get_or_insert_with(|| vec![0.0; rows.len()]);
            total
                .iter_mut()
                .zip(&*self.frame.evaluate(calculation, rows))
                .for_each(|(t, v)| *t += v);
            if let Some(at) = first_not_finite(total) {
                let error =
                    self.frame.not_finite(&offset.label, &[calculation], rows.at(at), total[at]);
                return Err(self.table.locate(error));
            }
        }
        Ok(total)
    }

    /// Those of `rows` that hold a level which training lacked, in the same order.
    pub(crate) fn unseen_rows(&self, rows: &Rows) -> Vec<usize> {
        let mut unseen = Vec::new();
        for coder in self.coders.iter().flatten() {
            unseen.resize(rows.len(), false);
            let codes = coder.codes(&self.frame, rows);
            unseen.iter_mut().zip(codes).for_each(|(unseen, code)| *unseen |= code == UNSEEN);
        }
        rows.iter().zip(unseen).filter_map(|(row, unseen)| unseen.then_some(row)).collect()
    }

    pub(crate) fn frame(&self) -> &Frame<'a> {
        &self.frame
    }

    fn check(&self, rows: &Rows) -> Result<()> {
        View::new(self.table).subset(rows).map(drop)
    }

    /// As many rows as keep a block in the second-level cache.
    fn block_rows(&self) -> usize {
        (32_768 / self.width().max(1)).clamp(32, 1024)
    }

    fn require_room(&self, row_count: usize) -> Result<()> {
        let cells = row_count.saturating_mul(self.width());
        // Zeroed memory costs nothing until it is written, but asking for it cannot fail gracefully.
        if cells as u64 <= limits::CELLS && Vec::<f64>::new().try_reserve_exact(cells).is_ok() {
            return Ok(());
        }
        let widest = self.schema.terms.iter().max_by_key(|term| term.columns.len());
        let cause = widest.filter(|term| term.columns.len() > 1).map_or_else(String::new, |term| {
            format!(", {} of them for `{}`,", term.columns.len(), printable(&term.label))
        });
        let (width, size) = (self.width(), cells as f64 * 8e-9);
        let problem = format!("{row_count} rows of {width} columns{cause} would take {size:.1} GB");
        Err(limits::exceeded(problem, "leave out ID columns, merge levels, or use fewer rows"))
    }

    fn write_block(&self, rows: &Rows, out: &mut [f64]) -> Result<()> {
        match (&self.plain, run(rows)) {
            (Some(columns), Some(run)) => transpose(columns, run, out, self.width(), 0),
            (Some(columns), None) => transpose(columns, rows.iter(), out, self.width(), 0),
            (None, _) => self.write_terms(rows, out)?,
        }
        match first_not_finite(out) {
            Some(cell) => {
                Err(self.not_finite(rows.at(cell / self.width()), cell % self.width(), out[cell]))
            }
            None => Ok(()),
        }
    }

    fn not_finite(&self, row: usize, column: usize, value: f64) -> Error {
        let (plan, terms) = (&self.schema.plan, &self.schema.terms);
        let term = terms.partition_point(|term| term.columns.end <= column);
        let variables = plan.terms[term].iter().map(|member| &plan.variables[member.variable]);
        let parts: Vec<_> = variables.filter_map(|v| v.calculation(&plan.program)).collect();
        self.frame.not_finite(&terms[term].label, &parts, row, value)
    }
}

fn first_not_finite(values: &[f64]) -> Option<usize> {
    require::finite("", values).err()?.place().row
}

/// The range that `rows` are, if they are consecutive.
pub(crate) fn run(rows: &Rows) -> Option<Range<usize>> {
    let first = rows.iter().next()?;
    let run = first..first + rows.len();
    (*rows == Rows::from(run.clone())).then_some(run)
}
