//! One named, typed column with missing cells.

mod cell;
mod levels;
mod response;
mod texts;

use std::fmt;
use std::sync::{Arc, OnceLock};

use fitcheck_core::output::printable;
use fitcheck_core::{Error, ErrorKind, Label, Result, Rows, Target, bulk, require};
use serde::{Deserialize, Serialize, Serializer};

pub use self::cell::Cell;
pub(crate) use self::{
    cell::Cells,
    levels::{Coded, Levels, sorted},
    texts::Texts,
};

/// A named list of numbers, booleans or text, any of which may be missing. Clones share the cells.
///
/// A column can be the response of any fit; rows where it is missing are then dropped.
///
/// ```
/// use fitcheck_table::{Column, ColumnType};
///
/// let zone = Column::new("zone", [Some("EU"), None, Some("Asia")]);
/// assert_eq!((zone.kind(), zone.missing_count()), (ColumnType::Text, 1));
/// assert_eq!(Column::new("x", 1..=3).numbers()?, [1.0, 2.0, 3.0]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Column {
    name: Arc<str>,
    shared: Arc<Shared>,
}

#[derive(Debug)]
struct Shared {
    cells: Cells,
    missing: OnceLock<Vec<u32>>,
}

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ColumnType {
    /// 64-bit floats, also for whole numbers.
    Number,
    /// `true` or `false`.
    Boolean,
    /// Text, which a formula takes as a factor.
    Text,
}

/// A column's cells as they are stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Values<'a> {
    /// Numbers; NaN where missing.
    Numbers(&'a [f64]),
    /// Booleans; `None` where missing.
    Booleans(&'a [Option<bool>]),
    /// Text, coded by its distinct values.
    Text {
        /// Each row's position in `levels`, or [`Column::MISSING`].
        codes: &'a [u32],
        /// The values that occur, sorted by code point.
        levels: &'a [String],
    },
}

impl Column {
    /// The code of a missing cell in a column of text.
    pub const MISSING: u32 = Target::MISSING;

    /// A column from a vector, slice, array or iterator. `None` and NaN are missing.
    pub fn new(name: impl AsRef<str>, cells: impl IntoIterator<Item: Cell>) -> Self {
        Self::from_cells(name.as_ref(), Cell::collect(cells.into_iter().map(Some)))
    }

    pub(crate) fn from_cells(name: &str, cells: Cells) -> Self {
        Self { name: name.into(), shared: Arc::new(Shared { cells, missing: OnceLock::new() }) }
    }

    /// The column's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same cells under another name.
    pub fn renamed(&self, name: impl AsRef<str>) -> Self {
        Self { name: name.as_ref().into(), shared: self.shared.clone() }
    }

    /// What the column holds.
    pub fn kind(&self) -> ColumnType {
        match self.cells() {
            Cells::Numbers(_) => ColumnType::Number,
            Cells::Booleans(_) => ColumnType::Boolean,
            Cells::Text(_) | Cells::FreeText(..) => ColumnType::Text,
        }
    }

    /// How many cells there are, missing ones included.
    pub fn len(&self) -> usize {
        match self.cells() {
            Cells::Numbers(numbers) => numbers.len(),
            Cells::Booleans(booleans) => booleans.len(),
            Cells::Text(coded) => coded.codes.len(),
            Cells::FreeText(texts, _) => texts.len(),
        }
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The cells, without a copy. Text of very many values, such as ids, is coded at the first call.
    #[inline]
    pub fn values(&self) -> Values<'_> {
        let Coded { codes, levels } = match self.cells() {
            Cells::Numbers(numbers) => return Values::Numbers(numbers),
            Cells::Booleans(booleans) => return Values::Booleans(booleans),
            Cells::Text(coded) => coded,
            Cells::FreeText(texts, coded) => coded.get().unwrap_or_else(|| {
                // Outside the lock: a thread that waits on the sort may take a task that asks too.
                let made = Coded::of(texts.iter().map(|text| (!text.is_empty()).then_some(text)));
                coded.get_or_init(|| made)
            }),
        };
        Values::Text { codes, levels }
    }

    #[inline]
    pub(crate) fn cells(&self) -> &Cells {
        &self.shared.cells
    }

    /// The cells of a column of numbers; NaN where missing.
    pub fn numbers(&self) -> Result<&[f64]> {
        match self.cells() {
            Cells::Numbers(numbers) => Ok(numbers),
            _ => Err(self.not_numbers()),
        }
    }

    /// A copy of the cells as numbers: booleans are 0 and 1, and missing cells NaN.
    pub fn to_numbers(&self) -> Result<Vec<f64>> {
        match self.cells() {
            Cells::Booleans(booleans) => {
                Ok(booleans.iter().map(|cell| cell.map_or(f64::NAN, f64::from)).collect())
            }
            _ => Ok(bulk::mapped(self.numbers()?, |&number| number)),
        }
    }

    /// The cells as weights for so many `rows`, with 0 where one is missing. A negative or infinite
    /// one is an error.
    pub fn to_weights(&self, rows: usize) -> Result<Vec<f64>> {
        let mut weights = self.to_numbers()?;
        weights.iter_mut().filter(|weight| weight.is_nan()).for_each(|weight| *weight = 0.0);
        require::weights(&weights, rows)
            .map_err(|error| error.in_column(printable(self.name())))?;
        Ok(weights)
    }

    fn not_numbers(&self) -> Error {
        let example = self.iter().flatten().next().map_or_else(String::new, |cell| {
            format!(", such as `{}`", printable(&cell.to_string()))
        });
        let held = if self.kind() == ColumnType::Text { "text" } else { "booleans" };
        let problem = format!("numbers are needed here, but the column holds {held}{example}");
        Error::new(ErrorKind::WrongType, problem, "leave it out, or use a column of numbers")
            .in_column(printable(self.name()))
    }

    /// The cell in `row`, unless it is missing or past the end.
    pub fn get(&self, row: usize) -> Option<Label> {
        if self.is_missing(row) {
            return None;
        }
        Some(match self.cells() {
            Cells::Numbers(numbers) => Label::number(numbers[row]),
            Cells::Booleans(booleans) => Label::Bool(booleans[row]?),
            Cells::Text(Coded { codes, levels }) => {
                Label::Text(levels[codes[row] as usize].clone())
            }
            Cells::FreeText(texts, _) => Label::Text(texts.get(row).into()),
        })
    }

    /// Every cell in order; `None` where missing.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<Label>> + '_ {
        (0..self.len()).map(|row| self.get(row))
    }

    /// How many cells are missing. They are found once.
    pub fn missing_count(&self) -> usize {
        self.missing().len()
    }

    pub(crate) fn missing(&self) -> &[u32] {
        self.shared.missing.get_or_init(|| match self.cells() {
            Cells::Numbers(numbers) => bulk::positions(numbers, |value| value.is_nan()),
            Cells::Text(coded) => bulk::positions(&coded.codes, |&code| code == Self::MISSING),
            _ => (0..self.len() as u32).filter(|&row| self.is_missing(row as usize)).collect(),
        })
    }

    /// Whether any cell is missing. After the first call this costs nothing.
    pub fn has_missing(&self) -> bool {
        self.missing_count() > 0
    }

    /// Whether the cell in `row` is missing or past the end.
    #[inline]
    pub fn is_missing(&self, row: usize) -> bool {
        match self.cells() {
            Cells::Numbers(numbers) => numbers.get(row).is_none_or(|value| value.is_nan()),
            Cells::Booleans(booleans) => booleans.get(row).is_none_or(Option::is_none),
            Cells::Text(coded) => coded.codes.get(row).is_none_or(|&code| code == Self::MISSING),
            Cells::FreeText(texts, _) => row >= texts.len() || texts.get(row).is_empty(),
        }
    }

    /// The rows whose cell is missing, in order.
    pub fn missing_rows(&self) -> Vec<usize> {
        self.missing().iter().map(|&row| row as usize).collect()
    }

    /// The cells at `rows`, which the caller has checked.
    pub(crate) fn gather(&self, rows: &Rows) -> Self {
        let cells = match self.cells() {
            Cells::Numbers(numbers) => Cells::Numbers(rows.gather(numbers)),
            Cells::Booleans(booleans) => Cells::Booleans(rows.gather(booleans)),
            Cells::Text(Coded { codes, levels }) => {
                Cells::Text(sorted(rows.gather(codes), levels.iter().collect()))
            }
            Cells::FreeText(texts, _) => {
                Cells::FreeText(rows.iter().map(|row| texts.get(row)).collect(), OnceLock::new())
            }
        };
        Self::from_cells(self.name(), cells)
    }
}

/// Columns are equal when their names, types and cells are; missing equals missing.
impl PartialEq for Column {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.kind() == other.kind() && self.iter().eq(other.iter())
    }
}

/// A column serialises as the list of its cells, with none where one is missing.
impl Serialize for Column {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl fmt::Display for ColumnType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Text => "text",
        })
    }
}
