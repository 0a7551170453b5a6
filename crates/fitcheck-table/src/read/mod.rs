//! Reading delimited text.
//!
//! The start of the text decides its layout. The rows are then parsed in parallel, a few blocks
//! at a time, so that the text is never held whole.
//!
//! Invariant: where blocks are cut, and how many threads parse them, never changes the table.

mod body;
mod cursor;
mod header;
mod input;
mod layout;
mod number;
mod options;
mod plan;
mod rows;
mod sample;
mod text;
mod tidy;
mod words;

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use fitcheck_core::Result;
use fitcheck_core::output::printable;
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub use self::{layout::Layout, options::CsvReader};
use crate::table::shortened;
use crate::write::needs_apostrophe;

const HARD_SPACES: [char; 2] = ['\u{a0}', '\u{202f}'];

/// `bytes` is the length of the source if that is known, and otherwise 0.
fn read(
    options: &CsvReader,
    source: &mut dyn Read,
    file: Option<&Path>,
    bytes: usize,
    may_skip: bool,
) -> Result<tidy::Reading> {
    let mut input = input::Input::new(source, options.encoding.as_deref())?;
    let mut head = input.head(options.skip.unwrap_or(0))?;
    let (mut plan, layout) = plan::Plan::new(options, &mut head)?;
    if may_skip {
        plan.skip_unwanted();
    }
    let body = body::Body::read(&plan, head, &mut input, bytes)?;
    tidy::table(&plan, body, layout, file)
}

/// A cell as a message quotes it.
fn quoted(cell: &str) -> String {
    format!("`{}`", printable(&shortened(cell)))
}

/// A name or level with composed accents and ordinary spaces, and without a guarding apostrophe.
fn cleaned(text: &str) -> Cow<'_, str> {
    if is_clean(text) {
        return text.into();
    }
    let text = text.strip_prefix('\'').filter(|_| needs_apostrophe(text)).unwrap_or(text);
    text.replace(HARD_SPACES, " ").nfc().collect()
}

/// Whether [`cleaned`] is sure to leave `text` as it is.
#[inline]
fn is_clean(text: &str) -> bool {
    !text.starts_with('\'') && (text.is_ascii() || (!text.contains(HARD_SPACES) && is_nfc(text)))
}
