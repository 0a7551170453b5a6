//! The algebra of terms: from operators to an ordered list of interactions.

use std::collections::BTreeSet;

use fitcheck_core::{Error, Result};
use rustc_hash::FxHashMap;

use crate::limits;
use crate::syntax::{Expr, Kind, Operator, Syntax, malformed, point};

/// The variables that interact in a term, by index, ascending.
pub(crate) type Interaction = Vec<usize>;

/// The right side of a formula with its operators carried out.
pub(crate) struct Expansion {
    /// Each label and expression, in order of first mention, whether or not a term keeps it.
    pub(crate) variables: Vec<(String, Expr)>,
    /// By degree, then in order of making.
    pub(crate) terms: Vec<Interaction>,
    /// The variables that are offsets.
    pub(crate) offsets: Vec<usize>,
    pub(crate) intercept: bool,
}

/// Expands the right side of `syntax`, where `.` stands for the columns in `dot`.
pub(crate) fn expand(syntax: &Syntax, dot: &[String]) -> Result<Expansion> {
    let text = &syntax.text;
    let mut expander = Expander {
        text,
        dot,
        variables: Vec::new(),
        indices: FxHashMap::default(),
        intercept: true,
        work: 0,
    };
    let mut terms = expander.terms(&syntax.predictors, true)?;
    terms.sort_by_key(Vec::len);
    let Expander { variables, indices, intercept, .. } = expander;

    let response = syntax.response.as_ref().and_then(|left| indices.get(&left.bare().to_string()));
    if let Some(&response) = response.filter(|index| terms.iter().any(|term| term.contains(index)))
    {
        let problem = "the response is also a predictor";
        return Err(malformed(text, variables[response].1.at, problem, "remove it from the right"));
    }

    let is_offset = |&index: &usize| matches!(variables[index].1.call(), Some(("offset", _)));
    let (offsets, terms): (Vec<_>, Vec<_>) =
        terms.into_iter().partition(|term| term.len() == 1 && is_offset(&term[0]));
    let offsets: BTreeSet<usize> = offsets.into_iter().flatten().collect();
    let removed = (0..variables.len()).filter(|index| !offsets.contains(index));
    if let Some(misused) = terms.iter().flatten().copied().chain(removed).find(is_offset) {
        let remedy = "write `+ offset(..)`, with any sign or product inside it";
        return Err(malformed(
            text,
            variables[misused].1.at,
            "an offset can only be added",
            remedy,
        ));
    }
    Ok(Expansion { variables, terms, offsets: offsets.into_iter().collect(), intercept })
}

/// Terms without repeats, which remember the order of their arrival.
#[derive(Default)]
struct TermSet {
    arrivals: FxHashMap<Interaction, usize>,
}

impl TermSet {
    fn into_ordered(self) -> Vec<Interaction> {
        let mut terms: Vec<_> = self.arrivals.into_iter().collect();
        terms.sort_unstable_by_key(|&(_, arrival)| arrival);
        terms.into_iter().map(|(term, _)| term).collect()
    }
}

struct Expander<'a> {
    text: &'a str,
    dot: &'a [String],
    variables: Vec<(String, Expr)>,
    indices: FxHashMap<String, usize>,
    intercept: bool,
    /// How many variables have been put into terms. It also serves as the clock of arrivals.
    work: usize,
}

impl Expander<'_> {
    /// The terms of `expr`, which is being added to the model or else taken from it.
    fn terms(&mut self, expr: &Expr, adding: bool) -> Result<Vec<Interaction>> {
        match &expr.kind {
            Kind::Number(value @ (0.0 | 1.0)) => {
                self.intercept = (*value == 1.0) == adding;
                Ok(Vec::new())
            }
            Kind::Name(_) | Kind::Call(..) => Ok(vec![vec![self.variable(expr.clone())]]),
            Kind::Dot => {
                let mut set = TermSet::default();
                for name in self.dot {
                    let index = self.variable(Expr { at: expr.at, kind: Kind::Name(name.clone()) });
                    self.add(&mut set, vec![index], expr)?;
                }
                Ok(set.into_ordered())
            }
            Kind::Brackets(inner) if is_condition(inner) => {
                Ok(vec![vec![self.variable(Expr::clone(inner))]])
            }
            Kind::Brackets(inner) | Kind::Prefix(Operator::Plus, inner) => {
                self.terms(inner, adding)
            }
            Kind::Prefix(Operator::Minus, inner) => self.terms(inner, !adding).map(|_| Vec::new()),
            Kind::Chain(first, rest) => match rest[0].0 {
                Operator::Plus | Operator::Minus => self.sum(first, rest, adding),
                Operator::Power => self.power(first, &rest[0].1, adding),
                Operator::Colon | Operator::Times | Operator::Divide | Operator::In => {
                    self.product(first, rest, adding)
                }
                other => Err(self.not_for_terms(other, expr)),
            },
            Kind::Prefix(other, _) => Err(self.not_for_terms(*other, expr)),
            Kind::Number(_) => {
                let problem = "the only numbers that are terms are 0 and 1";
                Err(malformed(self.text, expr.at, problem, "put arithmetic inside `I()`"))
            }
            Kind::Text(_) | Kind::Bool(_) => {
                let remedy = "put a column name in back-quotes, not in quotes";
                Err(malformed(self.text, expr.at, "a constant is not a term", remedy))
            }
        }
    }

    fn sum(
        &mut self,
        first: &Expr,
        rest: &[(Operator, Expr)],
        adding: bool,
    ) -> Result<Vec<Interaction>> {
        let mut set = TermSet::default();
        let signed = rest.iter().map(|(sign, operand)| (*sign == Operator::Plus, operand));
        for (plus, operand) in [(true, first)].into_iter().chain(signed) {
            for term in self.terms(operand, adding == plus)? {
                match plus {
                    true => self.add(&mut set, term, operand)?,
                    false => drop(set.arrivals.remove(&term)),
                }
            }
        }
        Ok(set.into_ordered())
    }

    fn product(
        &mut self,
        first: &Expr,
        rest: &[(Operator, Expr)],
        adding: bool,
    ) -> Result<Vec<Interaction>> {
        let mut left = self.side(first, adding)?;
        for (operator, operand) in rest {
            let right = self.side(operand, adding)?;
            let (kept, outer, inner) = match operator {
                Operator::Colon => (Vec::new(), left, right),
                Operator::Times => ([&left[..], &right].concat(), left, right),
                Operator::Divide => (left.clone(), vec![union(&left)], right),
                Operator::In => (Vec::new(), left, vec![union(&right)]),
                other => return Err(self.not_for_terms(*other, operand)),
            };
            left = self.cross(kept, &outer, &inner, operand)?;
        }
        Ok(left)
    }

    /// One side of a product. An empty one would silently take the other side with it.
    fn side(&mut self, expr: &Expr, adding: bool) -> Result<Vec<Interaction>> {
        let terms = self.terms(expr, adding)?;
        if terms.is_empty() {
            let remedy = "remove it, or put arithmetic inside `I()`";
            return Err(malformed(self.text, expr.at, "this has no term to cross", remedy));
        }
        Ok(terms)
    }

    fn power(&mut self, base: &Expr, exponent: &Expr, adding: bool) -> Result<Vec<Interaction>> {
        let degree = match exponent.bare().kind {
            Kind::Number(degree) if degree >= 1.0 && degree.fract() == 0.0 => degree as usize,
            _ => {
                let problem = "terms can only be crossed to a whole power of 1 or more";
                return Err(malformed(
                    self.text,
                    exponent.at,
                    problem,
                    "put arithmetic inside `I()`",
                ));
            }
        };
        let terms = self.terms(base, adding)?;
        let mut crossed = terms.clone();
        for _ in 1..degree.min(terms.len()) {
            crossed = self.cross(Vec::new(), &terms, &crossed, base)?;
        }
        Ok(crossed)
    }

    /// The `kept` terms, then each of `outer` joined with each of `inner`.
    fn cross(
        &mut self,
        kept: Vec<Interaction>,
        outer: &[Interaction],
        inner: &[Interaction],
        cause: &Expr,
    ) -> Result<Vec<Interaction>> {
        let joined = outer.iter().flat_map(|a| inner.iter().map(move |b| union([a, b])));
        let mut set = TermSet::default();
        for term in kept.into_iter().chain(joined) {
            self.add(&mut set, term, cause)?;
        }
        Ok(set.into_ordered())
    }

    fn add(&mut self, set: &mut TermSet, term: Interaction, cause: &Expr) -> Result<()> {
        self.work += term.len();
        set.arrivals.entry(term).or_insert(self.work);
        let problem = match () {
            () if set.arrivals.len() > limits::TERMS => format!("{} terms", limits::TERMS),
            () if self.work > limits::EXPANSION => format!("{} products", limits::EXPANSION),
            () => return Ok(()),
        };
        let problem = format!("the formula expands to more than {problem}");
        let error = limits::exceeded(problem, "cross fewer columns, or to a lower power");
        Err(point(error, self.text, cause.at))
    }

    fn variable(&mut self, expr: Expr) -> usize {
        *self.indices.entry(expr.to_string()).or_insert_with_key(|label| {
            self.variables.push((label.clone(), expr));
            self.variables.len() - 1
        })
    }

    fn not_for_terms(&self, operator: Operator, expr: &Expr) -> Error {
        let remedy = match operator {
            Operator::Or => "put logic inside `I()`; random effects are not supported",
            _ => "put arithmetic and comparisons inside `I()`",
        };
        malformed(
            self.text,
            expr.at,
            format!("`{}` does not join terms", operator.symbol()),
            remedy,
        )
    }
}

/// Whether `expr`, in brackets, is a logical variable. `(1 | g)` is meant as a random effect.
fn is_condition(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Chain(_, rest) => rest[0].0.is_comparison() || rest[0].0 == Operator::And,
        kind => matches!(kind, Kind::Prefix(Operator::Not, _)),
    }
}

fn union<'a>(terms: impl IntoIterator<Item = &'a Interaction>) -> Interaction {
    let mut all: Interaction = terms.into_iter().flatten().copied().collect();
    all.sort_unstable();
    all.dedup();
    all
}
