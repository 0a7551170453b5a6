//! Expressions spelled as R spells them in the names of terms.

use std::borrow::Cow;
use std::fmt::{self, Write};

use super::lexer::{starts_number, word_length};
use super::{Expr, Kind, Operator};

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Number(value) => f.write_str(&number_label(*value)),
            Kind::Text(text) => f.write_str(&quote(text, '"')),
            Kind::Bool(value) => f.write_str(if *value { "TRUE" } else { "FALSE" }),
            Kind::Name(name) => f.write_str(&quoted_name(name)),
            Kind::Dot => f.write_char('.'),
            Kind::Brackets(inner) => write!(f, "({inner})"),
            Kind::Prefix(operator, inner) => write!(f, "{}{inner}", operator.symbol()),
            Kind::Chain(first, rest) => {
                first.fmt(f)?;
                rest.iter().try_for_each(|(operator, operand)| {
                    use Operator::{Colon, Divide, Power, Quotient, Remainder};
                    let tight = matches!(operator, Colon | Divide | Power | Quotient | Remainder);
                    let gap = if tight { "" } else { " " };
                    write!(f, "{gap}{}{gap}{operand}", operator.symbol())
                })
            }
            Kind::Call(function, arguments) => {
                write!(f, "{function}(")?;
                for (position, argument) in arguments.iter().enumerate() {
                    f.write_str(if position == 0 { "" } else { ", " })?;
                    if let Some(name) = &argument.name {
                        write!(f, "{} = ", quoted_name(name))?;
                    }
                    argument.value.fmt(f)?;
                }
                f.write_char(')')
            }
        }
    }
}

/// `value` to 15 significant digits, with an exponent only where that is shorter.
pub(crate) fn number_label(value: f64) -> String {
    let rounded = format!("{value:.14e}");
    let Some((digits, power)) = rounded.split_once('e') else { return rounded };
    let digits = digits.trim_end_matches('0').trim_end_matches('.');
    let power: i32 = power.parse().unwrap_or_default();
    let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32) - power;
    let fixed = format!("{value:.*}", decimals.max(0) as usize);
    let scientific = format!("{digits}e{power:+03}");
    if fixed.len() <= scientific.len() { fixed } else { scientific }
}

/// `name` as a formula must write it: in back-quotes, unless it is a plain R name.
fn quoted_name(name: &str) -> Cow<'_, str> {
    const RESERVED: [&str; 16] = [
        ".", "if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE",
        "FALSE", "NULL", "Inf", "NaN", "NA",
    ];
    let plain = name.starts_with(|c| c == '.' || unicode_ident::is_xid_start(c))
        && word_length(name) == name.len()
        && !starts_number(name)
        && !RESERVED.contains(&name);
    if plain { name.into() } else { quote(name, '`').into() }
}

fn quote(text: &str, mark: char) -> String {
    let mut quoted = String::from(mark);
    for character in text.chars() {
        match character {
            '\\' | '\n' | '\r' | '\t' => quoted.extend(character.escape_default()),
            _ if character == mark => quoted.extend(['\\', mark]),
            _ => quoted.push(character),
        }
    }
    quoted.push(mark);
    quoted
}
