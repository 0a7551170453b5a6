//! Numbers as people write them, and the cells that stand for none.

use fitcheck_core::{Error, ErrorKind};

use super::quoted;

/// Missing in any column. Among numbers, so is any other case of these.
pub(super) const MARKERS: [&str; 9] =
    ["NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"];

pub(super) fn is_marker(cell: &str) -> bool {
    cell.is_empty() || MARKERS.iter().any(|marker| marker.eq_ignore_ascii_case(cell))
}

/// How a file writes its numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Notation {
    /// The decimal mark. Until it is known, only numbers with no mark can be read.
    pub(super) decimal: Option<char>,
    /// Whether the other mark is known to group thousands, so that `1,234` is not in doubt.
    pub(super) has_groups: bool,
}

impl Notation {
    pub(super) const POINT: Self = Self { decimal: Some('.'), has_groups: true };
    pub(super) const COMMA: Self = Self { decimal: Some(','), has_groups: true };

    /// The value of `cell`, correctly rounded, if it is a number in this notation.
    #[inline]
    pub(super) fn parse(self, cell: &str) -> Option<f64> {
        let mut plain = [0; 32];
        let direct = match (self.decimal, plain.get_mut(..cell.len())) {
            (Some('.'), _) => fast_float2::parse(cell).ok(),
            (Some(_), Some(plain)) => {
                // Swapping the marks makes a point fail.
                for (to, from) in plain.iter_mut().zip(cell.bytes()) {
                    *to = if from == b',' || from == b'.' { b',' + b'.' - from } else { from };
                }
                fast_float2::parse(plain).ok()
            }
            _ if cell.contains('.') => None,
            _ => fast_float2::parse(cell).ok(),
        };
        direct.or_else(|| self.parse_typeset(cell))
    }

    /// Reads grouped digits and the typographic minus sign.
    #[cold]
    fn parse_typeset(self, cell: &str) -> Option<f64> {
        let unsigned = cell.strip_prefix(['-', '−', '+']).unwrap_or(cell);
        if !unsigned.starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        let parts = self.decimal.and_then(|mark| unsigned.split_once(mark));
        let (whole, fraction) = parts.unwrap_or((unsigned, ""));
        let mut digits = whole.to_owned();
        if let Some(separator) = whole.chars().find(|character| !character.is_ascii_digit()) {
            let groups: Vec<_> = whole.split(separator).collect();
            let is_separator = match separator {
                '.' | ',' if self.decimal.is_none() => false,
                '.' | ',' => self.has_groups || parts.is_some() || groups.len() > 2,
                _ => [' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’'].contains(&separator),
            };
            let in_threes =
                groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
            if !is_separator || !in_threes || whole.starts_with('0') {
                return None;
            }
            digits = groups.concat();
        }
        let value: f64 = fast_float2::parse(format!("{digits}.{fraction}")).ok()?;
        Some(if cell.starts_with(['-', '−']) { -value } else { value })
    }

    /// The error for a `cell` of the column `name` that [`parse`](Self::parse) refused.
    pub(super) fn refusal(self, cell: &str, name: &str, is_first_row: bool) -> Error {
        let shown = quoted(cell);
        let as_text = as_text(name);
        let (problem, remedy) = match (Self::POINT.parse(cell), Self::COMMA.parse(cell)) {
            (Some(point), Some(comma)) => (
                format!("{shown} could be {point} or {comma}"),
                format!(
                    "give the decimal mark: --decimal . for {point}, or --decimal , for {comma} \
                     (`decimal` in Rust)"
                ),
            ),
            (None, None) => {
                let above = "if the data starts below this line, delete the line or use --skip \
                             (`skip` in Rust); otherwise ";
                let remedy = format!(
                    "{}correct the cell, declare it missing with --na (`missing` in Rust), or {as_text}",
                    if is_first_row { above } else { "" }
                );
                (format!("{shown} is not a number, in a column of numbers"), remedy)
            }
            _ => (
                format!("{shown} has a decimal mark that the file's other numbers do not"),
                format!("correct the cell, give --decimal (`decimal` in Rust), or {as_text}"),
            ),
        };
        Error::new(ErrorKind::Ambiguous, problem, remedy)
    }
}

/// The remedy of reading the column `name` as text.
pub(super) fn as_text(name: &str) -> String {
    let setting = quoted(name).replace('`', "");
    format!("read the column as text with --type '{setting}=text' (`column_type` in Rust)")
}

/// Whether `cell` is a finite number with either decimal mark.
pub(super) fn is_number(cell: &str) -> bool {
    let value = || Notation::POINT.parse(cell).or_else(|| Notation::COMMA.parse(cell));
    // Ids and times nearly always have a character that no number has.
    let is_foreign =
        |byte| matches!(byte, b'A'..=b'D' | b'F'..=b'Z' | b'a'..=b'd' | b'f'..=b'z' | b':' | b'/');
    !cell.bytes().any(is_foreign) && value().is_some_and(f64::is_finite)
}

/// Whether `cell` is a whole number with more digits than a float keeps, as an ID may be.
pub(super) fn is_long_integer(cell: &str) -> bool {
    cell.len() > 15 && cell.parse::<i128>().is_ok_and(|whole| whole as f64 as i128 != whole)
}

/// The cells that mean "missing" in one column, besides the empty one.
pub(super) struct Markers {
    words: Vec<String>,
    /// The bytes in the longest word.
    longest: usize,
    /// The markers that are numbers, so that `-999` also matches `-999.0`.
    numbers: Vec<f64>,
    are_default: bool,
}

impl Markers {
    /// The usual markers, and the other `spellings` of them that stand among the file's numbers.
    pub(super) fn usual(spellings: Vec<String>) -> Self {
        let words = MARKERS.map(String::from).into_iter().chain(spellings).collect();
        Self::new(words, Vec::new(), true)
    }

    pub(super) fn given(words: &[String]) -> Self {
        let value = |word: &String| fast_float2::parse(word.replace(',', ".")).ok();
        Self::new(words.into(), words.iter().filter_map(value).collect(), false)
    }

    fn new(words: Vec<String>, numbers: Vec<f64>, are_default: bool) -> Self {
        let longest = words.iter().map(String::len).max().unwrap_or(0);
        Self { words, longest, numbers, are_default }
    }

    pub(super) fn has_numbers(&self) -> bool {
        !self.numbers.is_empty()
    }

    /// Whether `cell` is missing in a column of text, where `Na` may be sodium.
    #[inline]
    pub(super) fn match_text(&self, cell: &str) -> bool {
        cell.is_empty()
            || (cell.len() <= self.longest && self.words.iter().any(|word| word == cell))
    }

    /// Whether `cell` is missing in a column of numbers or booleans.
    #[inline]
    pub(super) fn match_value(&self, cell: &str) -> bool {
        if self.are_default { is_marker(cell) } else { self.match_text(cell) }
    }

    /// The value of `cell` in a column of numbers: NaN if it is missing, none if it is a word.
    #[inline]
    pub(super) fn number(&self, cell: &str, notation: Notation) -> Option<f64> {
        match notation.parse(cell) {
            Some(value) if !self.numbers.contains(&value) => Some(value),
            Some(_) => Some(f64::NAN),
            None => self.match_value(cell).then_some(f64::NAN),
        }
    }
}
