//! Building the tree by precedence climbing, with R's precedences.

use fitcheck_core::{Error, Result};

use super::lexer::{QUOTE_NAMES, Token, token};
use super::{Argument, Expr, Kind, Operator, Syntax, malformed, point};
use crate::limits;

pub(crate) fn parse(text: &str) -> Result<Syntax> {
    if text.len() > limits::TEXT {
        let problem = format!("the formula is longer than {} bytes", limits::TEXT);
        return Err(limits::exceeded(problem, "write `.` for all the other columns"));
    }
    let mut parser = Parser { text, token: Token::End, start: 0, end: 0, depth: 0, has_dot: false };
    parser.advance()?;
    let response = match parser.token {
        Token::Mark('~') | Token::End => None,
        _ => Some(parser.expression(0)?),
    };
    if matches!(parser.token, Token::End | Token::Mark('=')) {
        return Err(parser.error("a `~` is needed", "write the formula as in `y ~ x1 + x2`"));
    }
    if !parser.take('~')? {
        return Err(parser.stray());
    }
    let predictors = parser.expression(0)?;
    match parser.token {
        Token::End => {
            Ok(Syntax { text: text.into(), response, predictors, has_dot: parser.has_dot })
        }
        _ => Err(parser.stray()),
    }
}

struct Parser<'a> {
    text: &'a str,
    /// The next token, which spans `start..end`.
    token: Token,
    start: usize,
    end: usize,
    depth: usize,
    has_dot: bool,
}

impl Parser<'_> {
    /// Returns the next token and moves past it.
    fn advance(&mut self) -> Result<Token> {
        self.start = self.text.len() - self.text[self.end..].trim_start().len();
        let (next, length) = token(self.text, self.start)?;
        self.end = self.start + length;
        Ok(std::mem::replace(&mut self.token, next))
    }

    /// Moves past `mark` if it is next.
    fn take(&mut self, mark: char) -> Result<bool> {
        let found = matches!(self.token, Token::Mark(next) if next == mark);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    /// An expression whose operators all have at least the `least` precedence.
    fn expression(&mut self, least: u8) -> Result<Expr> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            let problem = format!("the formula nests more than {} deep", limits::NESTING);
            let error = limits::exceeded(problem, "remove brackets, or compute a column first");
            return Err(point(error, self.text, self.start));
        }
        let mut left = self.operand()?;
        while let Some(level) = self.infix().map(Operator::precedence).filter(|&p| p >= least) {
            let mut rest = Vec::new();
            while let Some(operator) = self.infix().filter(|next| next.precedence() == level) {
                if operator.is_comparison() && !rest.is_empty() {
                    return Err(self.error("comparisons do not chain", "join them with `&`"));
                }
                self.advance()?;
                let binds_right = operator == Operator::Power;
                rest.push((operator, self.expression(level + u8::from(!binds_right))?));
            }
            left = Expr { at: left.at, kind: Kind::Chain(Box::new(left), rest) };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn infix(&self) -> Option<Operator> {
        match self.token {
            Token::Operator(operator) if operator != Operator::Not => Some(operator),
            _ => None,
        }
    }

    fn operand(&mut self) -> Result<Expr> {
        let (at, end) = (self.start, self.end);
        let kind = match self.advance()? {
            Token::Atom(Kind::Name(function)) if matches!(self.token, Token::Mark('(')) => {
                Kind::Call(function, self.arguments()?)
            }
            Token::Atom(atom) => {
                self.has_dot |= matches!(atom, Kind::Dot);
                atom
            }
            Token::Operator(sign @ (Operator::Plus | Operator::Minus)) => {
                Kind::Prefix(sign, Box::new(self.expression(Operator::SIGN)?))
            }
            Token::Operator(not @ Operator::Not) => {
                Kind::Prefix(not, Box::new(self.expression(not.precedence())?))
            }
            Token::Mark('(') => {
                let inner = self.expression(0)?;
                self.close(at)?;
                Kind::Brackets(Box::new(inner))
            }
            other => {
                let problem = match other {
                    Token::End => "the formula ends too soon".into(),
                    _ => format!("`{}` has nothing before it", &self.text[at..end]),
                };
                return Err(malformed(self.text, at, problem, "add a column name or a number"));
            }
        };
        Ok(Expr { at, kind })
    }

    fn arguments(&mut self) -> Result<Vec<Argument>> {
        let opened = self.start;
        self.advance()?;
        let mut arguments = Vec::new();
        let mut more = !matches!(self.token, Token::Mark(')'));
        while more {
            let first = self.expression(0)?;
            arguments.push(match first.kind {
                Kind::Name(name) if matches!(self.token, Token::Mark('=')) => {
                    self.advance()?;
                    Argument { name: Some(name), value: self.expression(0)? }
                }
                _ => Argument { name: None, value: first },
            });
            more = self.take(',')?;
        }
        self.close(opened)?;
        Ok(arguments)
    }

    fn close(&mut self, opened: usize) -> Result<()> {
        match self.token {
            Token::Mark(')') => self.advance().map(drop),
            Token::End => {
                Err(malformed(self.text, opened, "this `(` is never closed", "add a `)`"))
            }
            _ => Err(self.stray()),
        }
    }

    /// The error for a token that cannot follow a whole expression.
    fn stray(&self) -> Error {
        match self.token {
            Token::Mark(')') => self.error("this `)` closes nothing", "remove it, or add a `(`"),
            Token::Mark('~') => {
                self.error("a `~` cannot stand here", "write one, after the response")
            }
            Token::Mark(',') => self.error("a `,` cannot stand here", "join terms with `+`"),
            Token::Mark('=') => self.error("a `=` cannot stand here", "compare with `==`"),
            _ => self.error("an operator is missing", &format!("add one, or {QUOTE_NAMES}")),
        }
    }

    fn error(&self, problem: &str, remedy: &str) -> Error {
        malformed(self.text, self.start, problem, remedy)
    }
}
