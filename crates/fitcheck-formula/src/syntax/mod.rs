//! Formula text as a tree. Nothing here knows of any table.

mod label;
mod lexer;
mod parser;

use fitcheck_core::output::printable;
use fitcheck_core::{Error, ErrorKind};

pub(crate) use self::{label::number_label, parser::parse};

/// A parsed formula.
#[derive(Debug)]
pub(crate) struct Syntax {
    pub(crate) text: String,
    pub(crate) response: Option<Expr>,
    pub(crate) predictors: Expr,
    pub(crate) has_dot: bool,
}

/// An expression, and the byte of the text at which it starts.
#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) at: usize,
    pub(crate) kind: Kind,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Number(f64),
    Text(String),
    Bool(bool),
    Name(String),
    Dot,
    Brackets(Box<Expr>),
    Prefix(Operator, Box<Expr>),
    /// Operators of one precedence, applied from the left. Being flat, a long sum is not deep.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Call(String, Vec<Argument>),
}

#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub(crate) name: Option<String>,
    pub(crate) value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Not,
    Equal,
    NotEqual,
    LessOrEqual,
    GreaterOrEqual,
    Less,
    Greater,
    Plus,
    Minus,
    Times,
    Divide,
    In,
    Remainder,
    Quotient,
    Colon,
    Power,
}

impl Operator {
    /// Every spelling, each before any that it starts with.
    const SPELLINGS: [(&str, Self); 19] = [
        ("|", Self::Or),
        ("&", Self::And),
        ("==", Self::Equal),
        ("!=", Self::NotEqual),
        ("!", Self::Not),
        ("<=", Self::LessOrEqual),
        (">=", Self::GreaterOrEqual),
        ("<", Self::Less),
        (">", Self::Greater),
        ("+", Self::Plus),
        ("-", Self::Minus),
        ("^", Self::Power),
        ("**", Self::Power),
        ("*", Self::Times),
        ("/", Self::Divide),
        ("%in%", Self::In),
        ("%%", Self::Remainder),
        ("%/%", Self::Quotient),
        (":", Self::Colon),
    ];

    /// The precedence of a leading `+` or `-`.
    const SIGN: u8 = 9;

    pub(crate) fn symbol(self) -> &'static str {
        Self::SPELLINGS.iter().find(|(_, operator)| *operator == self).map_or("", |found| found.0)
    }

    pub(crate) fn is_comparison(self) -> bool {
        self.precedence() == Self::Equal.precedence()
    }

    /// R's precedence: higher binds tighter.
    fn precedence(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::Not => 3,
            Self::Equal | Self::NotEqual => 4,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => 4,
            Self::Plus | Self::Minus => 5,
            Self::Times | Self::Divide => 6,
            Self::In | Self::Remainder | Self::Quotient => 7,
            Self::Colon => 8,
            Self::Power => 10,
        }
    }
}

impl Expr {
    /// The expression inside any brackets.
    pub(crate) fn bare(&self) -> &Self {
        match &self.kind {
            Kind::Brackets(inner) => inner.bare(),
            _ => self,
        }
    }

    /// The function, without its R package, and the arguments, if this is a call.
    pub(crate) fn call(&self) -> Option<(&str, &[Argument])> {
        match &self.bare().kind {
            Kind::Call(function, arguments) => Some((function.rsplit("::").next()?, arguments)),
            _ => None,
        }
    }

    /// Adds every name in the expression to `names`.
    pub(crate) fn collect_names<'a>(&'a self, names: &mut Vec<&'a str>) {
        match &self.kind {
            Kind::Name(name) => names.push(name),
            Kind::Brackets(inner) | Kind::Prefix(_, inner) => inner.collect_names(names),
            Kind::Chain(first, rest) => {
                first.collect_names(names);
                rest.iter().for_each(|(_, operand)| operand.collect_names(names));
            }
            Kind::Call(_, arguments) => {
                arguments.iter().for_each(|argument| argument.value.collect_names(names));
            }
            Kind::Number(_) | Kind::Text(_) | Kind::Bool(_) | Kind::Dot => {}
        }
    }
}

/// Makes `error` point at byte `at` of `text`: by its number, and by a mark in an excerpt.
pub(crate) fn point(error: Error, text: &str, at: usize) -> Error {
    const SHOWN: usize = 40;
    let (before, after) = text.split_at(at);
    let position = before.chars().count();
    let skipped = position.saturating_sub(SHOWN);
    let lead = if skipped > 0 { "…" } else { "" };
    let trail = if after.chars().nth(SHOWN).is_some() { "…" } else { "" };
    let before: String = before.chars().skip(skipped).collect();
    let after: String = after.chars().take(SHOWN).collect();
    let excerpt = printable(&format!("{lead}{before}▶{after}{trail}"));
    error.within(format!("character {} of the formula ({excerpt})", position + 1))
}

/// A syntax error at byte `at` of `text`.
pub(crate) fn malformed(
    text: &str,
    at: usize,
    problem: impl Into<String>,
    remedy: impl Into<String>,
) -> Error {
    point(Error::new(ErrorKind::Syntax, printable(&problem.into()), remedy), text, at)
}
