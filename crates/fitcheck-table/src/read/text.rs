//! Typing a column that was gathered as text, from all its distinct cells.

use std::sync::OnceLock;

use fitcheck_core::{Error, ErrorKind, Result, Warning};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::layout::warning;
use super::number::{as_text, is_long_integer, is_number};
use super::plan::{ColumnPlan, Plan};
use super::words::Words;
use super::{cleaned, is_clean, quoted};
use crate::column::{Cells, Coded, Levels, Texts, sorted};
use crate::table::Lines;
use crate::{Column, ColumnType};

/// More kinds of word than this among numbers make a column of codes, such as ticket numbers.
const FEW: usize = 10;
/// More levels than this are free text, in which near repeats mean nothing.
const FACTOR_LEVELS: usize = 1000;

/// The typed cells, and any doubt about them.
pub(super) fn typed(
    plan: &Plan,
    column: &ColumnPlan,
    lines: &Lines,
    words: Words,
) -> Result<(Cells, Option<Warning>)> {
    let (mut codes, levels) = match words {
        Words::Coded(codes, levels) => (codes, levels),
        Words::Listed(texts)
            if column.kind.map_or_else(
                || is_plainly_text(column, |test| texts.any(test)),
                |kind| kind == ColumnType::Text,
            ) =>
        {
            return Ok((Cells::FreeText(tidied(texts, column), OnceLock::new()), None));
        }
        Words::Listed(texts) => {
            let mut levels = Levels::default();
            (texts.iter().map(|text| levels.code(text)).collect(), levels)
        }
    };
    codes.shrink_to_fit();
    Draft { plan, column, lines, codes, levels: levels.texts().iter().collect() }.finish()
}

/// Whether the cells are text however often each occurs, so that they need not be counted.
/// `any` says whether any of them passes a test.
fn is_plainly_text(
    column: &ColumnPlan,
    any: impl Fn(&(dyn Fn(&str) -> bool + Sync)) -> bool,
) -> bool {
    let is_word = |cell: &str| {
        !column.markers.match_value(cell) && !has_unit(cell) && boolean(cell).is_none()
    };
    any(&is_word) && !any(&is_numeric)
}

/// Each cell [`cleaned`], and empty if it is missing.
fn tidied(mut cells: Texts, column: &ColumnPlan) -> Texts {
    let is_missing = |cell: &str| column.markers.match_text(cell);
    let are_clean = cells.joined().is_ascii() && !cells.joined().contains('\'');
    let changes =
        |cell: &str| !cell.is_empty() && (is_missing(cell) || !(are_clean || is_clean(cell)));
    if cells.any(changes) {
        cells =
            cells.iter().map(|cell| cleaned(if is_missing(cell) { "" } else { cell })).collect();
    }
    cells.shrink_to_fit();
    cells
}

/// A column's cells, coded in order of arrival.
struct Draft<'a> {
    plan: &'a Plan,
    column: &'a ColumnPlan,
    lines: &'a Lines,
    codes: Vec<u32>,
    levels: Vec<&'a str>,
}

impl Draft<'_> {
    fn finish(self) -> Result<(Cells, Option<Warning>)> {
        let (kind, doubt) = match self.column.kind {
            Some(kind) => (kind, None),
            None if self.column.is_strict => self.infer()?,
            None => return Ok(self.finish_leniently()),
        };
        let name = self.column.name.clone();
        let cells = self.values(kind)?.unwrap_or_else(|| self.into_text());
        let doubt = doubt.or_else(|| near_repeat(&cells));
        let describe = |doubt| warning(format!("column {} {doubt}", quoted(&name)));
        Ok((cells, doubt.map(|doubt| describe(doubt).with_names(vec![name.clone()]))))
    }

    /// Falls back to text, and has no doubts but the error that this avoids.
    fn finish_leniently(self) -> (Cells, Option<Warning>) {
        match self.infer().and_then(|(kind, _)| self.values(kind)) {
            Ok(cells) => (cells.unwrap_or_else(|| self.into_text()), None),
            Err(error) => {
                let excuse = self.column.excuse(error.problem(), error.place().line.unwrap_or(0));
                (self.into_text(), Some(excuse))
            }
        }
    }

    /// The cells as numbers or booleans; none if `kind` is text.
    fn values(&self, kind: ColumnType) -> Result<Option<Cells>> {
        let (markers, notation) = (&self.column.markers, self.plan.notation);
        Ok(Some(match kind {
            ColumnType::Number => Cells::Numbers(
                self.convert(|cell| markers.number(cell, notation))
                    .map_err(|code| self.refusal(code))?,
            ),
            ColumnType::Boolean => {
                let value = |cell: &str| match markers.match_value(cell) {
                    true => Some(None),
                    false => boolean(cell).map(Some),
                };
                Cells::Booleans(self.convert(value).map_err(|code| {
                    let problem =
                        format!("{} is neither true nor false", quoted(self.levels[code]));
                    let remedy =
                        "correct the cell, or declare it missing with --na (`missing` in Rust)";
                    self.locate(Error::new(ErrorKind::WrongType, problem, remedy), code)
                })?)
            }
            ColumnType::Text => return Ok(None),
        }))
    }

    fn infer(&self) -> Result<(ColumnType, Option<String>)> {
        let is_present = |&code: &usize| !self.column.markers.match_value(self.levels[code]);
        let present = || (0..self.levels.len()).filter(is_present);
        if present().next().is_none() {
            let has_text = !self.levels.iter().all(|cell| self.column.markers.match_text(cell));
            return Ok((if has_text { ColumnType::Text } else { ColumnType::Number }, None));
        }
        if is_plainly_text(self.column, |test| self.levels.iter().any(|cell| test(cell))) {
            return Ok((ColumnType::Text, None));
        }
        let is_spelled_out = |cell: &str| cell.len() >= 4 && boolean(cell).is_some();
        if present().all(|code| is_spelled_out(self.levels[code])) {
            return Ok((ColumnType::Boolean, None));
        }
        let (numbers, words): (Vec<_>, Vec<_>) =
            present().partition(|&code| is_numeric(self.levels[code]));
        let mut counts = vec![0; self.levels.len()];
        self.codes.iter().for_each(|&code| counts[code as usize] += 1);
        let total = |codes: &[usize]| codes.iter().map(|&code| counts[code]).sum::<usize>();
        let (number_cells, word_cells) = (total(&numbers), total(&words));

        let Some(&word) = words.first() else {
            let is_whole = |&code: &usize| self.levels[code].parse::<i128>().is_ok();
            let is_id = numbers.iter().any(|&code| is_long_integer(self.levels[code]));
            let doubt = "has whole numbers too long to hold exactly, so it was read as text";
            return Ok(match is_id && numbers.iter().all(is_whole) {
                true => (ColumnType::Text, Some(doubt.into())),
                false => (ColumnType::Number, None),
            });
        };
        let shapes = || words.iter().map(|&code| shape(self.levels[code]));
        let is_varied = words.len() > FEW || (words.len() > 2 && 2 * words.len() > word_cells);
        let first_shape = shape(self.levels[word]);
        if is_varied
            && words.iter().all(|&code| has_unit(self.levels[code]))
            && shapes().all(|shape| shape == first_shape)
        {
            let problem = format!("{} is a number with a unit", quoted(self.levels[word]));
            let remedy =
                format!("remove the unit from each cell, or {}", as_text(&self.column.name));
            return Err(self.locate(Error::new(ErrorKind::Ambiguous, problem, remedy), word));
        }
        if number_cells < word_cells && numbers.len() <= words.len() {
            return Ok((ColumnType::Text, None));
        }
        if FEW * word_cells > number_cells && shapes().collect::<FxHashSet<_>>().len() > FEW {
            let example = quoted(self.levels[word]);
            let doubt =
                format!("mixes numbers with words such as {example}, so it was read as text");
            return Ok((ColumnType::Text, Some(doubt)));
        }
        Err(self.refusal(word))
    }

    /// The `value` of every cell, or the first code that has none.
    fn convert<T: Copy>(&self, value: impl Fn(&str) -> Option<T>) -> Result<Vec<T>, usize> {
        let values = self.levels.iter().enumerate().map(|(code, cell)| value(cell).ok_or(code));
        let values = values.collect::<Result<Vec<_>, _>>()?;
        Ok(self.codes.iter().map(|&code| values[code as usize]).collect())
    }

    fn into_text(mut self) -> Cells {
        let is_missing: Vec<_> =
            self.levels.iter().map(|cell| self.column.markers.match_text(cell)).collect();
        if is_missing.contains(&true) {
            for code in self.codes.iter_mut().filter(|code| is_missing[**code as usize]) {
                *code = Column::MISSING;
            }
        }
        Cells::Text(sorted(self.codes, self.levels.into_iter().map(cleaned).collect()))
    }

    /// The error for the level `code`, which is not a number.
    fn refusal(&self, code: usize) -> Error {
        let is_first_row = self.codes.first() == Some(&(code as u32));
        self.locate(
            self.plan.notation.refusal(self.levels[code], &self.column.name, is_first_row),
            code,
        )
    }

    /// Places `error` at the first cell with this `code`.
    fn locate(&self, error: Error, code: usize) -> Error {
        let row = self.codes.iter().take_while(|&&other| other as usize != code).count();
        self.column.locate(error, self.lines.of(row))
    }
}

fn is_numeric(cell: &str) -> bool {
    let may_be_one = |first: char| !first.is_ascii_alphabetic() || first.eq_ignore_ascii_case(&'i');
    cell.starts_with(may_be_one) && (is_number(cell) || cell.parse().is_ok_and(f64::is_infinite))
}

fn boolean(cell: &str) -> Option<bool> {
    let is_among = |words: [&str; 5]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    let is_true = is_among(["true", "t", "yes", "y", "1"]);
    (is_true || is_among(["false", "f", "no", "n", "0"])).then_some(is_true)
}

/// `cell` without its number, so that `<0.05` and `<0.1` are one kind of word.
fn shape(cell: &str) -> String {
    cell.chars().filter(|&character| !matches!(character, '0'..='9' | '.' | ',' | '-')).collect()
}

/// Whether `cell` is like `$12`, `12%`, `12 kg` or an accountant's `(12)`.
fn has_unit(cell: &str) -> bool {
    let bare = cell.trim_start_matches(['$', '€', '£', '¥', '￥', '₹', '(', '-', ' ']);
    is_number(bare.trim_end_matches(|character: char| !character.is_ascii_digit()))
}

/// Describes two levels that are probably one, typed in two ways.
fn near_repeat(cells: &Cells) -> Option<String> {
    let Cells::Text(Coded { levels, .. }) = cells else { return None };
    if levels.len() > FACTOR_LEVELS {
        return None;
    }
    let mut seen = FxHashMap::default();
    levels.iter().find_map(|level| {
        let letters = level.trim_end_matches('.').nfkc().filter(|letter| !letter.is_whitespace());
        let earlier =
            seen.insert(letters.flat_map(char::to_lowercase).collect::<String>(), level)?;
        let (earlier, level) = (quoted(earlier), quoted(level));
        Some(format!("has both {earlier} and {level}, which count as different levels"))
    })
}
