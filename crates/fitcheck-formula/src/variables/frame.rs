//! A program laid over a table's columns, so that it can be evaluated on any rows.

use std::borrow::Cow;

use fitcheck_core::output::printable;
use fitcheck_core::{Error, ErrorKind, Label, Result, Rows, require};
use fitcheck_table::{Column, ColumnType, Table, Values};
use rustc_hash::FxHashMap;

use super::calculation::{Start, Step, truth};
use super::{Calculation, Input, Program};

#[derive(Debug)]
pub(crate) struct Frame<'a> {
    pub(crate) program: &'a Program,
    /// One for each input. It holds text exactly where the input does.
    pub(crate) columns: Vec<Cow<'a, Column>>,
    /// What stands in for each input's missing values; empty if nothing does.
    pub(crate) fills: &'a [Option<f64>],
    /// What each learner found.
    pub(crate) learned: Cow<'a, [Vec<f64>]>,
}

impl<'a> Frame<'a> {
    /// Finds the inputs in `table`, given the training `levels` of each input of text.
    pub(crate) fn new<'l>(
        program: &'a Program,
        table: &'a Table,
        levels: impl Fn(usize) -> Vec<&'l Label>,
    ) -> Result<Self> {
        let find = |(index, input): (usize, &Input)| {
            let column = table.column(&input.name)?;
            match (input.kind == ColumnType::Text, column.kind() == ColumnType::Text) {
                (true, false) => as_text(column, input, &levels(index)).map(Cow::Owned),
                (false, true) if column.missing_count() == column.len() => {
                    Ok(Cow::Owned(Column::new(&input.name, vec![f64::NAN; column.len()])))
                }
                (false, true) => {
                    let remedy = "give it the type that it had in training";
                    column
                        .numbers()
                        .map(|_| Cow::Borrowed(column))
                        .map_err(|e| e.with_remedy(remedy))
                }
                _ => Ok(Cow::Borrowed(column)),
            }
        };
        let columns = program.inputs.iter().enumerate().map(find).collect::<Result<_>>()?;
        Ok(Self { program, columns, fills: &[], learned: Cow::Borrowed(&[]) })
    }

    /// The value that fills the gaps in an input, if it has gaps and one.
    pub(crate) fn fill(&self, input: usize) -> Option<f64> {
        self.fills.get(input).copied().flatten().filter(|_| self.columns[input].has_missing())
    }

    /// The value of `calculation` at each of `rows`, which must be in the table.
    pub(crate) fn evaluate(&self, calculation: &Calculation, rows: &Rows) -> Cow<'_, [f64]> {
        let mut values = self.start(&calculation.start, rows);
        for step in &calculation.steps {
            let values = values.to_mut().iter_mut();
            match step {
                Step::Map(function) => values.for_each(|x| *x = function(*x)),
                Step::With(function, other) => {
                    values
                        .zip(&*self.evaluate(other, rows))
                        .for_each(|(x, &y)| *x = function(*x, y));
                }
                Step::Among(set) => values.for_each(|x| {
                    *x =
                        truth(set.get(set.partition_point(|member| member < x)) == Some(x), *x, *x);
                }),
            }
        }
        values
    }

    fn start(&self, start: &Start, rows: &Rows) -> Cow<'_, [f64]> {
        let (input, texts) = match start {
            Start::Constant(value) => return vec![*value; rows.len()].into(),
            Start::Learned(learner) => return vec![self.learned[*learner][0]; rows.len()].into(),
            Start::Input(input) => (*input, &[][..]),
            Start::TextAmong(input, texts) => (*input, &texts[..]),
        };
        let mut values: Cow<'_, [f64]> = match self.columns[input].values() {
            Values::Numbers(numbers) => match crate::design::run(rows) {
                Some(run) => numbers[run].into(),
                None => rows.gather(numbers).into(),
            },
            Values::Booleans(cells) => {
                rows.iter().map(|row| cells[row].map_or(f64::NAN, f64::from)).collect()
            }
            Values::Text { codes, levels } => {
                let wanted: Vec<_> =
                    texts.iter().flat_map(|text| levels.binary_search(text)).collect();
                let test = |row: usize| match codes[row] {
                    Column::MISSING => f64::NAN,
                    code => f64::from(wanted.contains(&(code as usize))),
                };
                rows.iter().map(test).collect()
            }
        };
        if let Some(fill) = self.fill(input) {
            values
                .to_mut()
                .iter_mut()
                .filter(|value| value.is_nan())
                .for_each(|value| *value = fill);
        }
        values
    }

    /// Why the term called `label`, made of `parts`, has a `value` that is not finite at `row`.
    pub(crate) fn not_finite(
        &self,
        label: &str,
        parts: &[&Calculation],
        row: usize,
        value: f64,
    ) -> Error {
        let read = (0..self.columns.len()).filter(|&input| parts.iter().any(|p| p.reads(input)));
        let mut causes = Vec::new();
        for input in read {
            let column = &self.columns[input];
            let error = match column.get(row).or(self.fill(input).map(Label::number)) {
                None => missing(),
                Some(Label::Number(cell)) if cell.is_infinite() => require::not_finite(cell),
                Some(cell) => {
                    causes.push(format!("`{}` is {cell}", column.name()));
                    continue;
                }
            };
            return error.at_row(row).in_column(printable(column.name()));
        }
        let cause = if causes.is_empty() { "" } else { " where " };
        let causes = fitcheck_core::output::listing(&causes);
        let problem = printable(&format!("`{label}` is {value}{cause}{causes}"));
        Error::new(ErrorKind::NotFinite, problem, "drop the row or change the term").at_row(row)
    }
}

pub(super) fn missing() -> Error {
    Error::new(ErrorKind::NotFinite, "the value is missing", "drop the row or fill in the value")
}

/// A column that was text in training, although these rows alone read as numbers or booleans.
fn as_text(column: &Column, input: &Input, levels: &[&Label]) -> Result<Column> {
    let texts = levels.iter().map(ToString::to_string).chain(input.compared_with.iter().cloned());
    // What each known text would be read as, and the text unless several would be read so.
    let mut spellings: FxHashMap<String, Option<String>> = FxHashMap::default();
    for text in texts {
        let read = match (text.parse(), text.to_lowercase().as_str()) {
            (Ok(number), _) => Label::number(number),
            (_, "t" | "true") => Label::Bool(true),
            (_, "f" | "false") => Label::Bool(false),
            _ => continue,
        };
        let spelling = spellings.entry(read.to_string()).or_insert_with(|| Some(text.clone()));
        spelling.take_if(|spelling| *spelling != text);
    }
    let spell = |(row, cell): (usize, Option<Label>)| {
        let Some(cell) = cell else { return Ok(None) };
        spellings.get(&cell.to_string()).and_then(Option::as_deref).map(Some).ok_or_else(|| {
            let problem =
                format!("the column was text in training, and {cell} is no one level of it");
            let remedy = "correct the value, or read the column as text";
            let error = Error::new(ErrorKind::UnseenLevel, problem, remedy);
            error.at_row(row).in_column(printable(column.name()))
        })
    };
    let cells: Vec<Option<&str>> = column.iter().enumerate().map(spell).collect::<Result<_>>()?;
    Ok(Column::new(column.name(), cells))
}
