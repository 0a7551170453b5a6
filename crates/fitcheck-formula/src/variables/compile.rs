//! Turning expressions into variables, and noting what they read and learn.

use fitcheck_core::estimator::Learns;
use fitcheck_core::{Error, Result};
use fitcheck_table::ColumnType;
use rustc_hash::FxHashMap;

use super::arithmetic::Typed;
use super::factor::Ordering;
use super::{
    Calculation, Factor, Input, KindOf, Learner, Program, Shape, Source, Statistic, Variable,
};
use crate::basis::Knots;
use crate::syntax::{Expr, malformed};

/// Compiles the variables of one side of a formula.
pub(crate) struct Compiler<'a> {
    pub(super) text: &'a str,
    pub(super) program: Program,
    kind_of: &'a KindOf<'a>,
    positions: FxHashMap<String, usize>,
}

impl<'a> Compiler<'a> {
    pub(crate) fn new(text: &'a str, kind_of: &'a KindOf<'a>) -> Self {
        Self { text, kind_of, program: Program::default(), positions: FxHashMap::default() }
    }

    pub(crate) fn finish(self) -> Program {
        self.program
    }

    pub(crate) fn variable(&mut self, label: String, expr: &Expr) -> Result<Variable> {
        let earlier = self.program.learners.len();
        let shape = match expr.call() {
            Some(("factor" | "as.factor" | "relevel", _)) => Shape::Factor(self.factor(expr)?),
            Some(("poly", _)) => self.polynomial(expr)?,
            Some(("ns", _)) => self.spline(expr)?,
            _ => match self.source(expr)? {
                Source::Number(calculation) => Shape::Number(calculation),
                source => Shape::Factor(Factor { source, declared: false, order: Vec::new() }),
            },
        };
        let own = &self.program.learners[earlier..];
        let learns = match expr.call() {
            _ if own.iter().all(|learner| learner.statistic.is_given()) => Learns::Nothing,
            Some(("scale", _)) if own.iter().all(|learner| learner.label == label) => {
                Learns::Scales
            }
            _ => Learns::More,
        };
        Ok(Variable { label, shape, learns })
    }

    pub(crate) fn offset(&mut self, label: String, call: &Expr) -> Result<Variable> {
        let shape = Shape::Number(self.number(self.arguments(call, [])?.0)?);
        Ok(Variable { label, shape, learns: Learns::More })
    }

    /// Requires the columns of a variable that no term keeps to exist, without reading them.
    pub(crate) fn check_removed(&self, expr: &Expr) -> Result<()> {
        let mut names = Vec::new();
        expr.collect_names(&mut names);
        let is_constant =
            |name: &&str| *name == "pi" || (expr.call().is_some() && ["T", "F"].contains(name));
        names.into_iter().filter(|n| !is_constant(n)).try_for_each(|n| (self.kind_of)(n).map(drop))
    }

    fn source(&mut self, expr: &Expr) -> Result<Source> {
        match self.typed(expr)? {
            Typed::Number(calculation) => Ok(Source::Number(calculation)),
            Typed::Logical(calculation) => Ok(Source::Logical(calculation)),
            Typed::Text(input) => Ok(Source::Text(input)),
            Typed::Literal(_) => {
                let remedy = "put a column name in back-quotes, not in quotes";
                Err(self.malformed(expr, "a column is needed here", remedy))
            }
        }
    }

    fn factor(&mut self, expr: &Expr) -> Result<Factor> {
        let (x, ordering) = match expr.call() {
            Some(("factor" | "as.factor", _)) => {
                let (x, [levels]) = self.arguments(expr, ["levels"])?;
                (x, levels.map(|levels| self.constants(levels)).transpose()?.map(Ordering::Listed))
            }
            Some(("relevel", _)) => match self.arguments(expr, ["ref"])? {
                (x, [Some(first)]) => (x, Some(Ordering::First(self.constant(first)?))),
                _ => {
                    return Err(self.malformed(expr, "no level is named", "add `ref = \"level\"`"));
                }
            },
            _ => {
                let source = self.source(expr)?;
                if let Source::Number(of) = &source
                    && let Some(input) = of.as_input()
                {
                    self.program.inputs[input].imputable = false;
                }
                return Ok(Factor { source, declared: true, order: Vec::new() });
            }
        };
        let mut factor = self.factor(x)?;
        factor.order.extend(ordering);
        Ok(factor)
    }

    fn polynomial(&mut self, call: &Expr) -> Result<Shape> {
        let (x, [degree, raw]) = self.arguments(call, ["degree", "raw"])?;
        let of = self.number(x)?;
        let degree = degree.map_or(Ok(1), |degree| self.size(degree))?;
        if self.flag(raw)? {
            return Ok(Shape::Powers { of, degree });
        }
        let learner = self.learner(call, Statistic::Polynomials(degree), of);
        Ok(Shape::Basis { learner, width: degree, has_constant: false })
    }

    fn spline(&mut self, call: &Expr) -> Result<Shape> {
        let (x, [df, inner, intercept, boundary]) =
            self.arguments(call, ["df", "knots", "intercept", "Boundary.knots"])?;
        let has_constant = self.flag(intercept)?;
        let least = 1 + usize::from(has_constant);
        let df = df.map_or(Ok(least), |df| self.size(df))?;
        let inner = inner.map(|inner| self.numbers(inner)).transpose()?;
        let count = match &inner {
            Some(inner) => inner.len(),
            None => df.checked_sub(least).ok_or_else(|| {
                self.malformed(call, "`df` is too small for an intercept", "give at least 2")
            })?,
        };
        let width = self.within_basis_limit(count + least, call)?;
        let boundary = match boundary.map(|boundary| self.numbers(boundary)).transpose()?.as_deref()
        {
            None => None,
            Some(&[low, high]) => Some([low, high]),
            Some(_) => {
                return Err(self.malformed(call, "`Boundary.knots` is not a pair", "give two"));
            }
        };
        let of = self.number(x)?;
        let knots = Knots { count, inner, boundary };
        let learner = self.learner(call, Statistic::Splines { knots, has_constant }, of);
        Ok(Shape::Basis { learner, width, has_constant })
    }

    /// The index of the input called `name`, which is added if it is new.
    pub(super) fn input(&mut self, name: &str) -> Result<usize> {
        if let Some(&position) = self.positions.get(name) {
            return Ok(position);
        }
        let kind = (self.kind_of)(name)?;
        let inputs = &mut self.program.inputs;
        self.positions.insert(name.into(), inputs.len());
        let imputable = kind == ColumnType::Number;
        inputs.push(Input { name: name.into(), kind, imputable, compared_with: Vec::new() });
        Ok(inputs.len() - 1)
    }

    /// Adds a learner, and returns its index.
    pub(super) fn learner(
        &mut self,
        call: &Expr,
        statistic: Statistic,
        argument: Calculation,
    ) -> usize {
        self.program.learners.push(Learner { label: call.to_string(), statistic, argument });
        self.program.learners.len() - 1
    }

    pub(super) fn malformed(
        &self,
        at: &Expr,
        problem: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Error {
        malformed(self.text, at.at, problem, remedy)
    }
}
