//! The things that terms multiply: columns, arithmetic on them, factors and bases.

mod arguments;
mod arithmetic;
mod calculation;
mod compile;
mod factor;
mod frame;
mod learner;

use fitcheck_core::Result;
use fitcheck_core::estimator::Learns;
use fitcheck_table::{ColumnType, Table};

pub(crate) use self::{
    calculation::Calculation,
    compile::Compiler,
    factor::{Coder, Factor, Source, UNSEEN},
    frame::Frame,
    learner::{Learner, Statistic},
};

/// Gives the type of the column with a name, or the error that there is none.
pub(crate) type KindOf<'a> = dyn Fn(&str) -> Result<ColumnType> + 'a;

pub(crate) fn kind_in(table: &Table, name: &str) -> Result<ColumnType> {
    Ok(table.column(name)?.kind())
}

/// What one side of a formula reads and learns. Its variables refer to both by index.
#[derive(Debug, Default)]
pub(crate) struct Program {
    pub(crate) inputs: Vec<Input>,
    /// Each after those that its argument uses.
    pub(crate) learners: Vec<Learner>,
}

/// A column that is read.
#[derive(Debug)]
pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) kind: ColumnType,
    /// Whether it holds amounts, so that a mean or median can stand in for one.
    pub(crate) imputable: bool,
    /// The texts with which the formula compares it.
    pub(crate) compared_with: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) label: String,
    pub(crate) shape: Shape,
    /// How the numbers that it learns, as opposed to its levels, bear on it.
    pub(crate) learns: Learns,
}

#[derive(Debug)]
pub(crate) enum Shape {
    Number(Calculation),
    Factor(Factor),
    /// The first `degree` powers.
    Powers {
        of: Calculation,
        degree: usize,
    },
    /// The polynomials or splines of the learner with this index.
    Basis {
        learner: usize,
        width: usize,
        has_constant: bool,
    },
}

impl Variable {
    pub(crate) fn factor(&self) -> Option<&Factor> {
        match &self.shape {
            Shape::Factor(factor) => Some(factor),
            _ => None,
        }
    }

    /// Whether a constant is a combination of its columns, if it is given all of them.
    pub(crate) fn can_span_constant(&self) -> bool {
        matches!(self.shape, Shape::Factor(_) | Shape::Basis { has_constant: true, .. })
    }

    /// The arithmetic that it starts from, unless it is a column of text.
    pub(crate) fn calculation<'a>(&'a self, program: &'a Program) -> Option<&'a Calculation> {
        match &self.shape {
            Shape::Number(of) | Shape::Powers { of, .. } => Some(of),
            Shape::Basis { learner, .. } => Some(&program.learners[*learner].argument),
            Shape::Factor(factor) => match &factor.source {
                Source::Text(_) => None,
                Source::Number(of) | Source::Logical(of) => Some(of),
            },
        }
    }
}
