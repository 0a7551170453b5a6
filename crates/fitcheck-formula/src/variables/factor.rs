//! Factors: finding their levels, putting them in order, and coding rows by them.

use fitcheck_core::data::LabelType;
use fitcheck_core::output::{listing, printable};
use fitcheck_core::{Error, ErrorKind, Label, Result, Rows};
use fitcheck_table::{Column, Values};
use rustc_hash::FxHashMap;

use super::frame::missing;
use super::{Calculation, Frame};
use crate::limits;
use crate::syntax::number_label;

/// The code of a value that is none of the levels. A missing one has [`Column::MISSING`].
pub(crate) const UNSEEN: u32 = Column::MISSING - 1;

#[derive(Debug)]
pub(crate) struct Factor {
    pub(crate) source: Source,
    /// Whether the formula says that it is a factor.
    pub(crate) declared: bool,
    /// Changes to the sorted order of its levels, innermost first.
    pub(crate) order: Vec<Ordering>,
}

#[derive(Debug)]
pub(crate) enum Source {
    /// The input with this index.
    Text(usize),
    Number(Calculation),
    Logical(Calculation),
}

#[derive(Debug)]
pub(crate) enum Ordering {
    Listed(Vec<Label>),
    /// The level with this name goes first. As in R, a number is a position, counted from 1.
    First(Label),
}

impl Factor {
    /// Whether its levels are always `FALSE` and `TRUE`, whichever occur.
    pub(crate) fn is_plain_logical(&self) -> bool {
        !self.declared && matches!(self.source, Source::Logical(_))
    }

    /// The levels that occur in `rows`, sorted, each with its number of rows.
    pub(crate) fn tally(&self, frame: &Frame<'_>, rows: &Rows) -> Vec<(Label, usize)> {
        let of = match &self.source {
            Source::Number(of) | Source::Logical(of) => of,
            Source::Text(input) => {
                let (codes, levels) = text(frame, *input);
                let mut counts = vec![0; levels.len() + 1];
                rows.iter().for_each(|row| counts[levels.len().min(codes[row] as usize)] += 1);
                let present = levels.iter().zip(counts).filter(|&(_, count)| count > 0);
                return present.map(|(level, count)| (Label::Text(level.clone()), count)).collect();
            }
        };
        let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
        for value in frame.evaluate(of, rows).iter().filter(|value| value.is_finite()) {
            *counts.entry(key(*value)).or_default() += 1;
        }
        let mut counts: Vec<_> = counts.into_iter().map(|(k, n)| (f64::from_bits(k), n)).collect();
        counts.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        counts.into_iter().map(|(value, count)| (self.level(value), count)).collect()
    }

    fn level(&self, value: f64) -> Label {
        match self.source {
            Source::Logical(_) if value == 0.0 || value == 1.0 => Label::Bool(value == 1.0),
            _ => Label::number(value),
        }
    }

    /// The levels in `rows`, in the order that the formula asks for.
    pub(crate) fn learn(
        &self,
        frame: &Frame<'_>,
        rows: &Rows,
        table_rows: usize,
    ) -> Result<Vec<Label>> {
        if self.is_plain_logical() {
            return Ok(vec![Label::Bool(false), Label::Bool(true)]);
        }
        let levels_in = |rows| self.tally(frame, rows).into_iter().map(|(level, _)| level);
        let mut levels: Vec<Label> = levels_in(rows).collect();
        self.check_count(levels.len(), rows.len())?;
        if !self.order.is_empty() {
            // The formula names levels of the whole table, although a fold may lack some.
            let all_rows = Rows::all(table_rows);
            let mut names: Vec<String> =
                levels_in(&all_rows).map(|level| Self::name(&level)).collect();
            self.order.iter().try_for_each(|ordering| ordering.apply(&mut names))?;
            let ranks: FxHashMap<String, usize> = names.into_iter().zip(0..).collect();
            levels.sort_by_cached_key(|level| ranks.get(&Self::name(level)).copied());
            if let Some(level) = levels.first().filter(|l| !ranks.contains_key(&Self::name(l))) {
                let problem = printable(&format!("`levels` lacks \"{}\"", Self::name(level)));
                return Err(Error::new(
                    ErrorKind::UnseenLevel,
                    problem,
                    "list it, or drop its rows",
                ));
            }
        }
        Ok(levels)
    }

    fn check_count(&self, levels: usize, rows: usize) -> Result<()> {
        if !self.declared && levels == rows && rows > limits::IDENTIFIERS {
            let problem = format!("each of the {rows} rows has its own level, as in an ID column");
            let remedy = "leave it out, as `. - id` does, or put it in `factor()` if this is meant";
            return Err(limits::exceeded(problem, remedy));
        }
        if levels > limits::LEVELS {
            let problem =
                format!("the factor has {levels} levels, over the limit of {}", limits::LEVELS);
            return Err(limits::exceeded(
                problem,
                "leave it out if it is an ID, or merge rare levels",
            ));
        }
        Ok(())
    }

    /// Whether `levels` are of the kind that [`learn`](Self::learn) gives.
    pub(crate) fn could_have(&self, levels: &[Label]) -> bool {
        let fits = |level: &Label| match (&self.source, level) {
            (Source::Text(_), Label::Text(_)) => true,
            (Source::Text(_), _) => false,
            _ => level.to_number().is_some_and(|v| v.is_finite() && self.level(v) == *level),
        };
        let distinct: rustc_hash::FxHashSet<_> = levels.iter().map(LabelType::key).collect();
        (1..=limits::LEVELS).contains(&levels.len())
            && distinct.len() == levels.len()
            && levels.iter().all(fits)
            && (!self.is_plain_logical() || levels == [Label::Bool(false), Label::Bool(true)])
    }

    /// A level as R writes it in a column's name.
    pub(crate) fn name(level: &Label) -> String {
        match level {
            Label::Bool(_) => level.to_string().to_uppercase(),
            Label::Number(value) => number_label(*value),
            Label::Integer(_) | Label::Text(_) => level.to_string(),
        }
    }
}

impl Ordering {
    fn apply(&self, names: &mut Vec<String>) -> Result<()> {
        let first = match self {
            Self::Listed(levels) => {
                *names = levels.iter().map(Factor::name).collect();
                return Ok(());
            }
            Self::First(first) => first,
        };
        let position = match first {
            Label::Integer(position) => usize::try_from(position - 1).ok(),
            _ => names.iter().position(|name| *name == Factor::name(first)),
        };
        let Some(position) = position.filter(|&position| position < names.len()) else {
            let problem = match first {
                Label::Integer(_) => format!("there is no level at position {first}"),
                _ => printable(&format!("there is no level \"{first}\"")),
            };
            let remedy = format!("give one of {}, in quotes", listing(names));
            return Err(Error::new(ErrorKind::InvalidValue, problem, remedy));
        };
        names[..=position].rotate_right(1);
        Ok(())
    }
}

/// Gives each row of one table its position among a factor's levels.
#[derive(Debug)]
pub(crate) enum Coder<'a> {
    /// The position for each of the input's own codes.
    Text(usize, Vec<u32>),
    /// The position for each value's key.
    Number(&'a Factor, &'a Calculation, FxHashMap<u64, u32>),
}

impl<'a> Coder<'a> {
    pub(crate) fn new(factor: &'a Factor, levels: &[Label], frame: &Frame<'_>) -> Self {
        let numbered = levels.iter().zip(0..);
        match &factor.source {
            Source::Text(input) => {
                let present = text(frame, *input).1;
                let mut positions = vec![UNSEEN; present.len()];
                for (level, position) in numbered {
                    if let Label::Text(level) = level
                        && let Ok(code) = present.binary_search(level)
                    {
                        positions[code] = position;
                    }
                }
                Self::Text(*input, positions)
            }
            Source::Number(of) | Source::Logical(of) => {
                let keyed = numbered.filter_map(|(level, at)| Some((key(level.to_number()?), at)));
                Self::Number(factor, of, keyed.collect())
            }
        }
    }

    /// Each row's position, [`UNSEEN`], or [`Column::MISSING`] if it has no finite value.
    pub(crate) fn codes(&self, frame: &Frame<'_>, rows: &Rows) -> Vec<u32> {
        match self {
            Self::Text(input, positions) => {
                let mut codes = rows.gather(text(frame, *input).0);
                for code in &mut codes {
                    *code = positions.get(*code as usize).copied().unwrap_or(Column::MISSING);
                }
                codes
            }
            Self::Number(_, of, positions) => {
                let code = |value: &f64| match positions.get(&key(*value)) {
                    Some(&position) => position,
                    None if value.is_finite() => UNSEEN,
                    None => Column::MISSING,
                };
                frame.evaluate(of, rows).iter().map(code).collect()
            }
        }
    }

    /// Why `row` has no position among the `levels` of the factor called `label`.
    pub(crate) fn failure(
        &self,
        frame: &Frame<'_>,
        label: &str,
        levels: &[Label],
        row: usize,
    ) -> Error {
        let (input, level) = match self {
            Self::Text(input, _) => (Some(*input), frame.columns[*input].get(row)),
            Self::Number(factor, of, _) => match frame.evaluate(of, &(row..row + 1).into())[0] {
                value if value.is_finite() => (of.as_input(), Some(factor.level(value))),
                value => return frame.not_finite(label, &[of], row, value),
            },
        };
        let error = level.map_or_else(missing, |level| {
            let problem =
                format!("the level \"{}\" was absent from training", Factor::name(&level));
            let known: Vec<_> = levels.iter().map(Factor::name).collect();
            let remedy = format!("use one of {}, or refit with it included", listing(&known));
            Error::new(ErrorKind::UnseenLevel, printable(&problem), remedy)
        });
        error.at_row(row).in_column(printable(input.map_or(label, |i| frame.columns[i].name())))
    }
}

fn text<'f>(frame: &'f Frame<'_>, input: usize) -> (&'f [u32], &'f [String]) {
    match frame.columns[input].values() {
        Values::Text { codes, levels } => (codes, levels),
        _ => unreachable!("a frame holds text for every input of text"),
    }
}

/// Equal exactly when the numbers are. Adding zero turns -0 into 0.
fn key(value: f64) -> u64 {
    (value + 0.0).to_bits()
}
