//! Cutting formula text into tokens.

use fitcheck_core::Result;
use unicode_ident::{is_xid_continue, is_xid_start};

use super::{Kind, Operator, malformed};

#[derive(Clone, Debug)]
pub(super) enum Token {
    /// A number, text, boolean, name or dot.
    Atom(Kind),
    Operator(Operator),
    /// One of `~ ( ) , =`.
    Mark(char),
    End,
}

pub(super) const QUOTE_NAMES: &str = "put a column name that has spaces or symbols in back-quotes";

/// The token at byte `at` of `text`, where there is no space, and its length in bytes.
pub(super) fn token(text: &str, at: usize) -> Result<(Token, usize)> {
    let rest = &text[at..];
    let Some(first) = rest.chars().next() else { return Ok((Token::End, 0)) };
    let mut spellings = Operator::SPELLINGS.into_iter();
    if let Some((spelling, operator)) = spellings.find(|(spelling, _)| rest.starts_with(spelling)) {
        return Ok((Token::Operator(operator), spelling.len()));
    }
    let (atom, length) = match first {
        '~' | '(' | ')' | ',' | '=' => return Ok((Token::Mark(first), 1)),
        '`' | '"' | '\'' => {
            let Some((inside, length)) = unquote(rest, first) else {
                let remedy = format!("add the closing {first}");
                return Err(malformed(text, at, "this quote is never closed", remedy));
            };
            (if first == '`' { Kind::Name(inside) } else { Kind::Text(inside) }, length)
        }
        _ if starts_number(rest) => {
            let word = &rest[..number_length(rest)];
            match word.strip_suffix('L').unwrap_or(word).parse() {
                Ok(value) if f64::is_finite(value) => (Kind::Number(value), word.len()),
                _ => {
                    let remedy = "put a column name that starts with a digit in back-quotes";
                    return Err(malformed(text, at, "this is not a finite number", remedy));
                }
            }
        }
        _ if first == '.' || first == '_' || is_xid_start(first) => {
            let word = &rest[..name_length(rest)];
            let atom = match word {
                "." => Kind::Dot,
                "TRUE" | "FALSE" => Kind::Bool(word == "TRUE"),
                _ => Kind::Name(word.into()),
            };
            (atom, word.len())
        }
        _ => {
            return Err(malformed(text, at, format!("`{first}` has no meaning here"), QUOTE_NAMES));
        }
    };
    Ok((Token::Atom(atom), length))
}

pub(super) fn starts_number(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit())
}

pub(super) fn word_length(text: &str) -> usize {
    text.find(|c| c != '.' && !is_xid_continue(c)).unwrap_or(text.len())
}

/// The length of a name, which may have an R package before it, as `splines::ns` does.
fn name_length(text: &str) -> usize {
    let length = word_length(text);
    match text[length..].strip_prefix("::").map(word_length) {
        Some(function @ 1..) => length + 2 + function,
        _ => length,
    }
}

fn number_length(text: &str) -> usize {
    let length = word_length(text);
    match text[length..].strip_prefix(['+', '-']) {
        Some(exponent) if text[..length].ends_with(['e', 'E']) => {
            length + 1 + word_length(exponent)
        }
        _ => length,
    }
}

/// What lies between the `quote` that starts `text` and its partner, and the length with both.
fn unquote(text: &str, quote: char) -> Option<(String, usize)> {
    let mut inside = String::new();
    let mut characters = text.char_indices().skip(1);
    loop {
        match characters.next()? {
            (end, character) if character == quote => return Some((inside, end + 1)),
            (_, '\\') => match characters.next()?.1 {
                'n' => inside.push('\n'),
                'r' => inside.push('\r'),
                't' => inside.push('\t'),
                escaped @ ('\\' | '`' | '"' | '\'') => inside.push(escaped),
                other => inside.extend(['\\', other]),
            },
            (_, character) => inside.push(character),
        }
    }
}
