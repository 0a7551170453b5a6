//! A table's columns as plain numbers, and rows in groups.

use std::borrow::Cow;

use fitcheck_core::stats::{Distribution, TestResult, mean, quantiles};
use fitcheck_core::{Result, Rows};
use fitcheck_formula::Schema;
use fitcheck_models::inference::Inference;
use fitcheck_table::{Table, Values};
use rayon::prelude::*;

use crate::task::few_values;

/// A number with at most this many values is also looked at as levels.
const FEW_LEVELS: usize = 6;

/// A column that a formula reads.
pub(crate) struct Predictor<'a> {
    pub(crate) name: &'a str,
    /// Its numbers, with the mean where one is to be imputed; for text, the codes.
    pub(crate) values: Cow<'a, [f64]>,
    /// How many codes there can be, if it is text.
    codes: Option<usize>,
}

impl<'a> Predictor<'a> {
    pub(crate) fn all(schema: &Schema, table: &'a Table, rows: &Rows) -> Result<Vec<Self>> {
        let one = |name: &str| {
            let column = table.column(name)?;
            let (mut values, codes): (Cow<'_, [f64]>, _) = match column.values() {
                Values::Numbers(all) if all.len() == rows.len() => (all.into(), None),
                Values::Text { codes, levels } => {
                    let code = |row: usize| f64::from(codes[row]).min(levels.len() as f64);
                    (rows.iter().map(code).collect(), Some(levels.len() + 1))
                }
                _ => (rows.gather(&column.to_numbers()?).into(), None),
            };
            if values.iter().any(|value| !value.is_finite()) {
                let known: Vec<_> = values.iter().copied().filter(|v| v.is_finite()).collect();
                let fill = mean(known).unwrap_or(0.0);
                values.to_mut().iter_mut().filter(|v| !v.is_finite()).for_each(|v| *v = fill);
            }
            Ok(Self { name: column.name(), values, codes })
        };
        schema.predictors().into_par_iter().map(one).collect()
    }

    pub(crate) fn of_fit(fit: &'a Inference) -> Result<Vec<Self>> {
        Self::all(fit.schema(), fit.table(), fit.rows())
    }

    pub(crate) fn is_text(&self) -> bool {
        self.codes.is_some()
    }

    /// A group for each value, if it is text or has few.
    pub(crate) fn levels(&self) -> Option<Groups> {
        match self.codes {
            Some(count) => Some(Groups::coded(&self.values, count)),
            None => few_values(self.values.iter().copied(), FEW_LEVELS)
                .map(|levels| Groups::cut(&self.values, &levels)),
        }
    }
}

/// A division of rows, in which a group may be empty.
pub(crate) struct Groups {
    of_row: Vec<u32>,
    count: usize,
}

/// A one-way analysis of variance.
pub(crate) struct Between {
    /// The size and the mean of each group that has rows.
    pub(crate) means: Vec<(usize, f64)>,
    /// The sums of squares within the groups and in all.
    pub(crate) squares: [f64; 2],
}

impl Groups {
    pub(crate) fn coded(codes: &[f64], count: usize) -> Self {
        Self { of_row: codes.iter().map(|&code| code as u32).collect(), count }
    }

    /// The lowest, middle and highest third of `values`.
    pub(crate) fn thirds(values: &[f64]) -> Result<Self> {
        Ok(Self::cut(values, &quantiles(values, [1.0 / 3.0, 2.0 / 3.0], 7)?))
    }

    /// Each group holds the values up to one of `ends`, and the last holds the rest.
    fn cut(values: &[f64], ends: &[f64]) -> Self {
        let group = |value: &f64| ends.iter().filter(|&end| end < value).count() as u32;
        Self { of_row: values.iter().map(group).collect(), count: ends.len() + 1 }
    }

    /// For each row, whether all of its group have the same one of `values`.
    pub(crate) fn are_uniform(&self, values: &[f64]) -> Vec<bool> {
        let mut ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); self.count];
        for (&group, &value) in self.of_row.iter().zip(values) {
            let (least, most) = &mut ranges[group as usize];
            (*least, *most) = (least.min(value), most.max(value));
        }
        self.of_row
            .iter()
            .map(|&group| ranges[group as usize])
            .map(|(least, most)| least == most)
            .collect()
    }

    /// Compares the groups' `values`, passing over NaN and groups of under `least` rows.
    pub(crate) fn compare(&self, values: &[f64], least: usize) -> Between {
        let pairs = || self.of_row.iter().zip(values).filter(|pair| !pair.1.is_nan());
        let mut means = vec![(0, 0.0); self.count];
        for (&group, value) in pairs() {
            let (size, sum) = &mut means[group as usize];
            (*size, *sum) = (*size + 1, *sum + value);
        }
        means.iter_mut().for_each(|(size, sum)| *sum /= *size as f64);
        let square = |(&group, value): (&u32, &f64)| match means[group as usize] {
            (size, mean) if size >= least => (value - mean).powi(2),
            _ => 0.0,
        };
        let within: f64 = pairs().map(square).sum();
        means.retain(|&(size, _)| size >= least.max(1));
        let mut between = Between { means, squares: [within; 2] };
        let (overall, rows) = (between.weighed(|mean| mean), between.rows() as f64);
        between.squares[1] += between.weighed(|mean| (mean - overall / rows).powi(2));
        between
    }
}

impl Between {
    pub(crate) fn rows(&self) -> usize {
        self.means.iter().map(|group| group.0).sum()
    }

    fn weighed(&self, term: impl Fn(f64) -> f64) -> f64 {
        self.means.iter().map(|&(size, mean)| size as f64 * term(mean)).sum()
    }

    /// The adjusted R² of the groups' means.
    pub(crate) fn explained(&self) -> f64 {
        let (rows, [within, total]) = (self.rows() as f64, self.squares);
        1.0 - within / total * (rows - 1.0) / (rows - self.means.len() as f64)
    }

    /// The F test that the means are equal, if there are groups and rows enough for it.
    pub(crate) fn test(&self, name: &'static str) -> Option<TestResult> {
        let (groups, [within, total]) = (self.means.len() as f64, self.squares);
        let df = [groups - 1.0, self.rows() as f64 - groups];
        let statistic = (total - within) / df[0] / (within / df[1]);
        let p_value = Distribution::f(df[0], df[1]).ok()?.sf(statistic);
        (!p_value.is_nan()).then(|| TestResult::new(name, statistic, p_value).with_df(df))
    }
}
