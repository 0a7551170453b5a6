//! Matching a call's arguments to a function's parameters, and reading those that are constants.

use fitcheck_core::output::listing;
use fitcheck_core::{Label, Result};

use super::Compiler;
use super::arithmetic::Typed;
use crate::limits;
use crate::syntax::{Expr, Kind, Operator, point};

impl Compiler<'_> {
    /// The first argument of `call`, which is `x`, and those for the `optional` parameters.
    ///
    /// As in R, a name may be shortened, and arguments without one fill the remaining places.
    pub(super) fn arguments<'e, const N: usize>(
        &self,
        call: &'e Expr,
        optional: [&str; N],
    ) -> Result<(&'e Expr, [Option<&'e Expr>; N])> {
        let (function, arguments) = call.call().unwrap_or_default();
        let parameters = [&["x"], &optional[..]].concat();
        let misfit = |at: &Expr, problem: &str| {
            self.malformed(at, problem, format!("`{function}` takes {}", listing(&parameters)))
        };
        let mut given = vec![None; parameters.len()];
        let (named, unnamed): (Vec<_>, Vec<_>) = arguments.iter().partition(|a| a.name.is_some());
        for argument in named.into_iter().chain(unnamed) {
            let name = argument.name.as_deref().unwrap_or_default();
            let fits =
                |&place: &usize| given[place].is_none() && parameters[place].starts_with(name);
            match (0..given.len()).find(fits) {
                Some(place) => given[place] = Some(&argument.value),
                None if name.is_empty() => {
                    return Err(misfit(&argument.value, "one argument too many"));
                }
                None => {
                    let problem = format!("the argument `{name}` is unknown or repeated");
                    return Err(misfit(&argument.value, &problem));
                }
            }
        }
        let first = given[0].ok_or_else(|| misfit(call, "an argument is missing"))?;
        Ok((first, std::array::from_fn(|place| given[place + 1])))
    }

    /// A number, text or boolean that depends on no column.
    pub(super) fn constant(&mut self, expr: &Expr) -> Result<Label> {
        let constant = match &expr.kind {
            // A table may well have a column `T`, but not as a setting.
            Kind::Name(name) if name == "T" || name == "F" => Some(Label::Bool(name == "T")),
            _ => match self.typed(expr)? {
                Typed::Literal(text) => Some(Label::Text(text)),
                Typed::Number(of) => of.as_constant().filter(|v| v.is_finite()).map(Label::number),
                Typed::Logical(of) => of.as_constant().map(|value| Label::Bool(value == 1.0)),
                Typed::Text(_) => None,
            },
        };
        constant.ok_or_else(|| self.malformed(expr, "a constant is needed here", "write its value"))
    }

    /// The constants in `c(..)`, in a range such as `1:3`, or the one that `expr` is.
    pub(super) fn constants(&mut self, expr: &Expr) -> Result<Vec<Label>> {
        if let Some(("c", items)) = expr.call() {
            return items.iter().map(|item| self.constant(&item.value)).collect();
        }
        if let Kind::Chain(first, rest) = &expr.bare().kind
            && let [(Operator::Colon, last)] = &rest[..]
        {
            return match (self.constant(first)?, self.constant(last)?) {
                (Label::Integer(a), Label::Integer(b)) if a.abs_diff(b) < limits::RANGE => {
                    let step = (b - a).signum();
                    Ok((0..=(b - a).abs()).map(|i| Label::Integer(a + i * step)).collect())
                }
                _ => {
                    let remedy = format!("give whole numbers less than {} apart", limits::RANGE);
                    Err(self.malformed(expr, "this range cannot be listed", remedy))
                }
            };
        }
        Ok(vec![self.constant(expr)?])
    }

    /// The numbers in `expr`, sorted.
    pub(super) fn numbers(&mut self, expr: &Expr) -> Result<Vec<f64>> {
        use fitcheck_core::data::LabelType;
        let numbers: Option<Vec<_>> = self.constants(expr)?.iter().map(Label::to_number).collect();
        let mut numbers = numbers
            .ok_or_else(|| self.malformed(expr, "numbers are needed here", "remove the quotes"))?;
        numbers.sort_unstable_by(f64::total_cmp);
        Ok(numbers)
    }

    /// A setting that is false unless given.
    pub(super) fn flag(&mut self, expr: Option<&Expr>) -> Result<bool> {
        let Some(expr) = expr else { return Ok(false) };
        match self.constant(expr)? {
            Label::Bool(value) => Ok(value),
            _ => Err(self.malformed(expr, "this is not a boolean", "write TRUE or FALSE")),
        }
    }

    /// A degree or a number of columns.
    pub(super) fn size(&mut self, expr: &Expr) -> Result<usize> {
        match self.constant(expr) {
            Ok(Label::Integer(size @ 1..)) => self.within_basis_limit(size as usize, expr),
            _ => {
                let remedy = "give one column, then a size, as in `poly(x, 2)` or `ns(x, 3)`";
                Err(self.malformed(expr, "a whole number of 1 or more is needed here", remedy))
            }
        }
    }

    pub(super) fn within_basis_limit(&self, size: usize, expr: &Expr) -> Result<usize> {
        if size <= limits::BASIS {
            return Ok(size);
        }
        let remedy = format!("ask for at most {}", limits::BASIS);
        let error = limits::exceeded(format!("this basis would have {size} columns"), remedy);
        Err(point(error, self.text, expr.at))
    }
}
