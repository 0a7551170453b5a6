//! Small pieces of a report's sentences.

use fitcheck_core::output::{printable, significant};

/// A column or a class in back-quotes, unless it has its own.
pub(crate) fn quoted(name: &str) -> String {
    match name.contains('`') {
        true => printable(name),
        false => format!("`{}`", printable(name)),
    }
}

/// A count with its noun, whose plural takes an s.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A share in percent, with digits enough to tell it from none and from all.
pub(super) fn percent(share: f64) -> String {
    match 100.0 * share {
        value @ 99.0..99.995 => format!("{value:.2}%"),
        value @ ..1.0 => format!("{}%", significant(value, 1)),
        value @ ..9.95 => format!("{value:.1}%"),
        value => format!("{value:.0}%"),
    }
}

/// An error's clause as a sentence.
pub(super) fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
