//! What a formula asks for, given the names and types of the columns but none of their values.

mod expand;

use fitcheck_core::Result;

use self::expand::{Interaction, expand};
use crate::syntax::Syntax;
use crate::variables::{Compiler, KindOf, Program, Variable};

/// The right side of a formula, ready to learn from data.
#[derive(Debug)]
pub(crate) struct Plan {
    /// The columns that `.` stands for.
    pub(crate) dot: Vec<String>,
    pub(crate) program: Program,
    /// Only those that a term uses.
    pub(crate) variables: Vec<Variable>,
    pub(crate) terms: Vec<Vec<Member>>,
    pub(crate) offsets: Vec<Variable>,
    pub(crate) intercept: bool,
}

/// A variable's part in a term.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub(crate) variable: usize,
    /// Whether it is a factor coded by treatment contrasts, with no column for its first level.
    pub(crate) contrasts: bool,
}

impl Plan {
    pub(crate) fn new(syntax: &Syntax, dot: Vec<String>, kind_of: &KindOf<'_>) -> Result<Self> {
        let expansion = expand(syntax, &dot)?;
        let mut used = vec![false; expansion.variables.len()];
        expansion.terms.iter().flatten().for_each(|&index| used[index] = true);

        let mut compiler = Compiler::new(&syntax.text, kind_of);
        let (mut variables, mut offsets, mut positions) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (label, expr)) in expansion.variables.into_iter().enumerate() {
            positions.push(variables.len());
            if used[index] {
                variables.push(compiler.variable(label, &expr)?);
            } else if expansion.offsets.binary_search(&index).is_ok() {
                offsets.push(compiler.offset(label, &expr)?);
            } else {
                // A misspelling after `-` would otherwise leave the real column in the model.
                compiler.check_removed(&expr)?;
            }
        }
        let mut terms = expansion.terms;
        terms.iter_mut().flatten().for_each(|index| *index = positions[*index]);
        let intercept = expansion.intercept;
        let terms = code(&terms, &variables, intercept);
        Ok(Self { dot, program: compiler.finish(), variables, terms, offsets, intercept })
    }

    /// Whether the columns add up to a constant, so that an intercept adds nothing to them.
    pub(crate) fn spans_constant(&self) -> bool {
        let is_whole = |member: &Member| {
            !member.contrasts && self.variables[member.variable].can_span_constant()
        };
        self.terms.iter().any(|term| term.iter().all(is_whole))
    }

    pub(crate) fn label(&self, term: &[Member]) -> String {
        let labels: Vec<_> = term.iter().map(|m| &*self.variables[m.variable].label).collect();
        labels.join(":")
    }
}

/// Chooses each factor's coding: contrasts where the rest of its term lies within an earlier term.
/// Without an intercept, the first factor of all has a column for every level.
///
/// Reference: Chambers and Hastie (1992), *Statistical Models in S*, chapter 2.
fn code(terms: &[Interaction], variables: &[Variable], intercept: bool) -> Vec<Vec<Member>> {
    let mut earlier_with: Vec<Vec<&Interaction>> = vec![Vec::new(); variables.len()];
    let mut has_constant = intercept;
    let mut coded = Vec::with_capacity(terms.len());
    for term in terms {
        let has_margin = |variable: usize| {
            let rest = term.iter().filter(|&&other| other != variable);
            let fewest = rest.clone().map(|&other| &earlier_with[other]).min_by_key(|e| e.len());
            let holds =
                |earlier: &&Interaction| rest.clone().all(|v| earlier.binary_search(v).is_ok());
            fewest.is_none_or(|candidates| candidates.iter().any(holds))
        };
        let member = |&variable: &usize| {
            let contrasts = variables[variable].factor().is_some()
                && std::mem::replace(&mut has_constant, true)
                && has_margin(variable);
            Member { variable, contrasts }
        };
        coded.push(term.iter().map(member).collect());
        term.iter().for_each(|&variable| earlier_with[variable].push(term));
    }
    coded
}
