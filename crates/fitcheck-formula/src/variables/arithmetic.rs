//! Compiling what stands inside `I()` and other functions, where operators are arithmetic.

use fitcheck_core::output::printable;
use fitcheck_core::{Error, ErrorKind, Label, Result};
use fitcheck_table::ColumnType;

use super::calculation::{Start, Step, truth};
use super::{Calculation, Compiler, Statistic};
use crate::basis::power;
use crate::syntax::{Expr, Kind, Operator, point};

/// A compiled expression.
pub(super) enum Typed {
    Number(Calculation),
    Logical(Calculation),
    /// The input with this index.
    Text(usize),
    Literal(String),
}

const FUNCTIONS: &str = "I, log, log2, log10, log1p, sqrt, exp, expm1, abs, sin, cos, tan, floor, \
    ceiling, pmin, pmax, as.numeric, mean, median, sd, scale, factor, relevel, poly, ns or offset";

impl Compiler<'_> {
    pub(super) fn typed(&mut self, expr: &Expr) -> Result<Typed> {
        Ok(match &expr.kind {
            Kind::Number(value) => Typed::Number(Start::Constant(*value).into()),
            Kind::Bool(value) => Typed::Logical(Start::Constant(f64::from(*value)).into()),
            Kind::Text(text) => Typed::Literal(text.clone()),
            Kind::Name(name) => self.name(name)?,
            Kind::Brackets(inner) => self.typed(inner)?,
            Kind::Prefix(Operator::Not, inner) => Typed::Logical(not(self.number(inner)?)),
            Kind::Prefix(Operator::Minus, inner) => {
                Typed::Number(self.number(inner)?.then(Step::Map(|x| -x)))
            }
            Kind::Prefix(_, inner) => Typed::Number(self.number(inner)?),
            Kind::Chain(first, rest) => {
                let start = self.typed(first)?;
                let apply =
                    |left, (operator, right): &(_, _)| self.infix(left, first, *operator, right);
                rest.iter().try_fold(start, apply)?
            }
            Kind::Call(..) if matches!(expr.call(), Some(("I", _))) => {
                self.typed(self.arguments(expr, [])?.0)?
            }
            Kind::Call(..) => Typed::Number(self.function(expr)?),
            Kind::Dot => {
                return Err(self.malformed(expr, "`.` only stands among terms", "name a column"));
            }
        })
    }

    pub(super) fn number(&mut self, expr: &Expr) -> Result<Calculation> {
        let typed = self.typed(expr)?;
        self.as_number(typed, expr)
    }

    fn as_number(&self, typed: Typed, expr: &Expr) -> Result<Calculation> {
        let (what, remedy) = match typed {
            Typed::Number(calculation) | Typed::Logical(calculation) => return Ok(calculation),
            Typed::Text(input) => (
                format!("the column `{}`", self.program.inputs[input].name),
                "use it as a term by itself, or compare it with a quoted level by `==`",
            ),
            Typed::Literal(text) => {
                (format!("{text:?}"), "compare it with a column of text, or remove the quotes")
            }
        };
        let problem = printable(&format!("numbers are needed here, but {what} is text"));
        Err(point(Error::new(ErrorKind::WrongType, problem, remedy), self.text, expr.at))
    }

    fn name(&mut self, name: &str) -> Result<Typed> {
        let input = match (self.input(name), name) {
            (Ok(input), _) => input,
            (Err(_), "pi") => {
                return Ok(Typed::Number(Start::Constant(std::f64::consts::PI).into()));
            }
            (Err(unknown), _) => return Err(unknown),
        };
        Ok(match self.program.inputs[input].kind {
            ColumnType::Number => Typed::Number(Start::Input(input).into()),
            ColumnType::Boolean => Typed::Logical(Start::Input(input).into()),
            ColumnType::Text => Typed::Text(input),
        })
    }

    fn infix(&mut self, left: Typed, at: &Expr, operator: Operator, right: &Expr) -> Result<Typed> {
        if operator == Operator::In {
            return self.membership(left, at, right).map(Typed::Logical);
        }
        let (left, other) = match (left, self.typed(right)?) {
            (Typed::Text(input), Typed::Literal(text))
            | (Typed::Literal(text), Typed::Text(input))
                if matches!(operator, Operator::Equal | Operator::NotEqual) =>
            {
                let equal = self.text_among(input, vec![text]);
                return Ok(Typed::Logical(if operator == Operator::Equal {
                    equal
                } else {
                    not(equal)
                }));
            }
            (left, other) => (self.as_number(left, at)?, self.as_number(other, right)?),
        };
        let function: fn(f64, f64) -> f64 = match operator {
            Operator::Plus => |a, b| a + b,
            Operator::Minus => |a, b| a - b,
            Operator::Times => |a, b| a * b,
            Operator::Divide => |a, b| a / b,
            Operator::Power => power,
            Operator::Remainder => remainder,
            Operator::Quotient => |a, b| ((a - remainder(a, b)) / b).round(),
            Operator::Equal => |a, b| truth(a == b, a, b),
            Operator::NotEqual => |a, b| truth(a != b, a, b),
            Operator::Less => |a, b| truth(a < b, a, b),
            Operator::LessOrEqual => |a, b| truth(a <= b, a, b),
            Operator::Greater => |a, b| truth(a > b, a, b),
            Operator::GreaterOrEqual => |a, b| truth(a >= b, a, b),
            Operator::And => |a, b| truth(a != 0.0 && b != 0.0, a, b),
            Operator::Or => |a, b| truth(a != 0.0 || b != 0.0, a, b),
            Operator::Colon | Operator::In | Operator::Not => {
                return Err(self.malformed(right, "`:` is not arithmetic", "multiply with `*`"));
            }
        };
        let result = left.then(Step::With(function, other));
        let is_logical =
            operator.is_comparison() || matches!(operator, Operator::And | Operator::Or);
        Ok(if is_logical { Typed::Logical(result) } else { Typed::Number(result) })
    }

    fn membership(&mut self, left: Typed, at: &Expr, set: &Expr) -> Result<Calculation> {
        if let Typed::Text(input) = left {
            let texts = self.constants(set)?.iter().map(Label::to_string).collect();
            return Ok(self.text_among(input, texts));
        }
        Ok(self.as_number(left, at)?.then(Step::Among(self.numbers(set)?)))
    }

    fn text_among(&mut self, input: usize, texts: Vec<String>) -> Calculation {
        self.program.inputs[input].compared_with.extend(texts.iter().cloned());
        Start::TextAmong(input, texts).into()
    }

    fn function(&mut self, call: &Expr) -> Result<Calculation> {
        let name = call.call().unwrap_or_default().0;
        let function: fn(f64) -> f64 = match name {
            "log2" => f64::log2,
            "log10" => f64::log10,
            "log1p" => f64::ln_1p,
            "sqrt" => f64::sqrt,
            "exp" => f64::exp,
            "expm1" => f64::exp_m1,
            "abs" => f64::abs,
            "sin" => f64::sin,
            "cos" => f64::cos,
            "tan" => f64::tan,
            "floor" => f64::floor,
            "ceiling" => f64::ceil,
            "as.numeric" => |x| x,
            "log" => return self.logarithm(call),
            "pmin" => return self.pairwise(call, |a, b| if a < b || a.is_nan() { a } else { b }),
            "pmax" => return self.pairwise(call, |a, b| if a > b || a.is_nan() { a } else { b }),
            "mean" | "median" | "sd" => return self.summary(name, call),
            "scale" => return self.scale(call),
            "factor" | "as.factor" | "relevel" | "poly" | "ns" | "offset" => {
                let problem = format!("`{name}` cannot stand inside arithmetic or a function");
                return Err(self.malformed(
                    call,
                    problem,
                    "use it as a term, or cross it with `:`",
                ));
            }
            _ => {
                let problem = format!("there is no function `{name}`");
                return Err(self.malformed(call, problem, format!("use {FUNCTIONS}")));
            }
        };
        Ok(self.number(self.arguments(call, [])?.0)?.then(Step::Map(function)))
    }

    fn logarithm(&mut self, call: &Expr) -> Result<Calculation> {
        let (x, [base]) = self.arguments(call, ["base"])?;
        let step = match base.map(|base| self.number(base)).transpose()? {
            None => Step::Map(f64::ln),
            Some(base) if base.as_constant() == Some(2.0) => Step::Map(f64::log2),
            Some(base) if base.as_constant() == Some(10.0) => Step::Map(f64::log10),
            Some(base) => Step::With(f64::log, base),
        };
        Ok(self.number(x)?.then(step))
    }

    fn pairwise(&mut self, call: &Expr, function: fn(f64, f64) -> f64) -> Result<Calculation> {
        match self.arguments(call, ["y"])? {
            (x, [Some(y)]) => Ok(self.number(x)?.then(Step::With(function, self.number(y)?))),
            _ => Err(self.malformed(call, "an argument is missing", "give two")),
        }
    }

    fn summary(&mut self, name: &str, call: &Expr) -> Result<Calculation> {
        // Missing values are always passed over.
        let (x, _) = self.arguments(call, ["na.rm"])?;
        let x = self.number(x)?;
        let statistic = if name == "median" { Statistic::Median } else { Statistic::Mean };
        let centre = Start::Learned(self.learner(call, statistic, x.clone()));
        Ok(match name {
            "sd" => Start::Learned(self.learner(call, Statistic::Spread, x.minus(centre))).into(),
            _ => centre.into(),
        })
    }

    fn scale(&mut self, call: &Expr) -> Result<Calculation> {
        let (x, [centre, scale]) = self.arguments(call, ["center", "scale"])?;
        let mut x = self.number(x)?;
        if let Some(centre) = self.learned_or_given(call, centre, Statistic::Mean, &x)? {
            x = x.minus(centre);
        }
        Ok(match self.learned_or_given(call, scale, Statistic::Spread, &x)? {
            Some(scale) => x.then(Step::With(|a, b| a / b, scale.into())),
            None => x,
        })
    }

    /// A setting of `scale`: learned unless it is `FALSE` or a number.
    fn learned_or_given(
        &mut self,
        call: &Expr,
        setting: Option<&Expr>,
        statistic: Statistic,
        x: &Calculation,
    ) -> Result<Option<Start>> {
        Ok(match setting.map(|setting| self.constant(setting)).transpose()? {
            None | Some(Label::Bool(true)) => {
                Some(Start::Learned(self.learner(call, statistic, x.clone())))
            }
            Some(Label::Bool(false)) => None,
            Some(Label::Integer(given)) => Some(Start::Constant(given as f64)),
            Some(Label::Number(given)) => Some(Start::Constant(given)),
            Some(Label::Text(_)) => {
                return Err(self.malformed(
                    call,
                    "a setting is text",
                    "give TRUE, FALSE or a number",
                ));
            }
        })
    }
}

fn not(calculation: Calculation) -> Calculation {
    calculation.then(Step::Map(|x| truth(x == 0.0, x, x)))
}

/// R's `%%`, which takes the sign of the divisor.
fn remainder(a: f64, b: f64) -> f64 {
    let rest = a % b;
    if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest }
}
