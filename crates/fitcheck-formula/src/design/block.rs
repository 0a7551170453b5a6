//! Evaluating the terms on a block of rows.

use std::borrow::Cow;

use fitcheck_core::bulk::transpose;
use fitcheck_core::{Result, Rows};

use super::Design;
use crate::basis::power;
use crate::terms::Member;
use crate::variables::{Shape, UNSEEN};

type Columns<'a> = Vec<Cow<'a, [f64]>>;

/// A variable on a block of rows.
enum Evaluated<'a> {
    Numbers(Columns<'a>),
    /// Each row's level, and how many levels there are.
    Levels(Vec<u32>, usize),
}

/// A term on a block of rows. A row is zero but for one cell for each of `products`, at the sum of
/// that product's shift and the row's own.
struct Cells<'a> {
    products: Vec<(usize, Cow<'a, [f64]>)>,
    /// Present if the term has a factor; [`BASELINE`] for a row without any cell.
    row_shifts: Option<Vec<u32>>,
}

const BASELINE: u32 = u32::MAX;

impl Design<'_> {
    /// Writes a few `rows`, without looking at whether the numbers are finite.
    pub(super) fn write_terms(&self, rows: &Rows, out: &mut [f64]) -> Result<()> {
        let (plan, width) = (&self.schema.plan, self.width());
        let variables = (0..plan.variables.len()).map(|variable| self.evaluate(variable, rows));
        let variables: Vec<_> = variables.collect::<Result<_>>()?;
        if self.coders.iter().any(Option::is_some) {
            out.fill(0.0);
        }
        // Neighbouring columns without factors wait here, to be written together.
        let mut dense: Columns<'_> = Vec::new();
        let flush = |dense: &mut Columns<'_>, out: &mut [f64], end: usize| {
            transpose(dense, 0..rows.len(), out, width, end - dense.len());
            dense.clear();
        };
        for (members, term) in plan.terms.iter().zip(&self.schema.terms) {
            if term.columns.is_empty() {
                continue;
            }
            let Cells { products, row_shifts } = multiply(members, &variables, rows.len());
            let Some(row_shifts) = row_shifts else {
                dense.extend(products.into_iter().map(|(_, values)| values));
                continue;
            };
            flush(&mut dense, out, term.columns.start);
            for (shift, values) in products {
                let cells = out.chunks_exact_mut(width).zip(&row_shifts).zip(&*values);
                for ((out, &row_shift), &value) in cells.filter(|((_, s), _)| **s != BASELINE) {
                    out[term.columns.start + shift + row_shift as usize] = value;
                }
            }
        }
        flush(&mut dense, out, width);
        Ok(())
    }

    fn evaluate(&self, index: usize, rows: &Rows) -> Result<Evaluated<'_>> {
        let (frame, variable) = (&self.frame, &self.schema.plan.variables[index]);
        Ok(Evaluated::Numbers(match &variable.shape {
            Shape::Number(calculation) => vec![frame.evaluate(calculation, rows)],
            Shape::Powers { of, degree } => {
                let values = frame.evaluate(of, rows);
                let raised =
                    |k: usize| values.iter().map(|&value| power(value, k as f64)).collect();
                (1..=*degree).map(raised).collect()
            }
            Shape::Basis { learner, .. } => {
                let (learned, learner) =
                    (&frame.learned[*learner], &frame.program.learners[*learner]);
                let values = frame.evaluate(&learner.argument, rows);
                learner.statistic.basis(learned, &values).into_iter().map(Cow::Owned).collect()
            }
            Shape::Factor(_) => {
                let coder = self.coders[index].as_ref().expect("every factor has a coder");
                let (codes, levels) =
                    (coder.codes(frame, rows), &self.schema.learned.levels[index]);
                return match codes.iter().position(|&code| code >= UNSEEN) {
                    Some(at) => Err(coder.failure(frame, &variable.label, levels, rows.at(at))),
                    None => Ok(Evaluated::Levels(codes, levels.len())),
                };
            }
        }))
    }
}

fn multiply<'a>(members: &[Member], variables: &'a [Evaluated<'_>], row_count: usize) -> Cells<'a> {
    let (mut products, mut row_shifts) = (Vec::new(), None);
    let mut stride = 1;
    for member in members {
        match &variables[member.variable] {
            Evaluated::Levels(codes, count) => {
                let skipped = u32::from(member.contrasts);
                let shifts: &mut Vec<u32> = row_shifts.get_or_insert_with(|| vec![0; row_count]);
                for (shift, code) in shifts.iter_mut().zip(codes) {
                    let own = code.checked_sub(skipped).map_or(BASELINE, |c| c * stride as u32);
                    *shift = shift.saturating_add(own);
                }
                stride *= count - skipped as usize;
            }
            Evaluated::Numbers(columns) => {
                let shifted = columns.iter().enumerate().map(|(place, c)| (place * stride, &**c));
                products = match products.is_empty() {
                    true => shifted.map(|(shift, column)| (shift, column.into())).collect(),
                    false => shifted.flat_map(|column| times(&products, column)).collect(),
                };
                stride *= columns.len();
            }
        }
    }
    if products.is_empty() {
        products.push((0, vec![1.0; row_count].into()));
    }
    Cells { products, row_shifts }
}

fn times<'a>(
    products: &[(usize, Cow<'_, [f64]>)],
    (shift, column): (usize, &[f64]),
) -> impl Iterator<Item = (usize, Cow<'a, [f64]>)> {
    products.iter().map(move |(earlier, values)| {
        (earlier + shift, values.iter().zip(column).map(|(a, b)| a * b).collect())
    })
}
