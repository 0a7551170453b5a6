//! Stepping through text cell by cell.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use fitcheck_core::{Error, ErrorKind};
use memchr::memchr3;

use super::input::line_ends;

/// The delimiter of a file with one column: a byte that UTF-8 never holds.
pub(super) const NO_DELIMITER: u8 = 0xff;

#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub(super) delimiter: u8,
    pub(super) has_quotes: bool,
}

/// What is wrong with a cell that starts with a quote.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BadQuote {
    Unclosed,
    TextFollows,
}

impl From<BadQuote> for Error {
    fn from(fault: BadQuote) -> Self {
        let problem = match fault {
            BadQuote::Unclosed => "the quote that opens this cell is never closed",
            BadQuote::TextFollows => "the quote that opens this cell is not closed at a cell's end",
        };
        let remedy = "close it and double any quote inside, or take quotes as ordinary characters \
                      with --no-quotes (`no_quotes` in Rust)";
        Error::new(ErrorKind::Syntax, problem, remedy)
    }
}

pub(super) struct Cursor<'a> {
    text: &'a str,
    dialect: Dialect,
    unquoter: Option<Reader>,
    unquoted: Vec<u8>,
    pub(super) offset: usize,
    /// How many line breaks lie behind.
    pub(super) line: usize,
    /// Whether the last cell was the last of its row.
    pub(super) row_ended: bool,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str, dialect: Dialect) -> Self {
        let unquoted = Vec::new();
        Self { text, dialect, unquoter: None, unquoted, offset: 0, line: 0, row_ended: false }
    }

    #[inline]
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.offset..]
    }

    /// Steps over the next `length` bytes and what ends the cell, if a cell ends there.
    #[inline]
    pub(super) fn end_cell(&mut self, length: usize) -> bool {
        let ending = match self.rest()[length..] {
            [byte, ..] if byte == self.dialect.delimiter => {
                self.offset += length + 1;
                return true;
            }
            [b'\r', b'\n', ..] => 2,
            [b'\n' | b'\r', ..] => 1,
            [] => 0,
            _ => return false,
        };
        self.offset += length + ending;
        self.line += 1;
        self.row_ended = true;
        true
    }

    /// Steps to the start of the next line, and returns the rest of this one.
    pub(super) fn skip_line(&mut self) -> &'a str {
        let start = self.offset;
        self.offset += line_ends(self.rest()).next().unwrap_or(self.rest().len());
        self.line += 1;
        self.text[start..self.offset].trim_end()
    }

    /// If the line ahead holds only spaces and delimiters, how many cells it has.
    #[inline]
    pub(super) fn blank_cells(&self) -> Option<usize> {
        let mut cells = 1;
        for &byte in self.rest() {
            match byte {
                b'\n' | b'\r' => break,
                _ if byte == self.dialect.delimiter => cells += 1,
                b' ' | b'\t' => {}
                _ => return None,
            }
        }
        Some(cells)
    }

    /// The next cell, without its quotes and the spaces around it.
    ///
    /// A cell that holds a quote is borrowed only if it was not itself quoted.
    #[inline]
    pub(super) fn cell(&mut self) -> Result<Cow<'a, str>, BadQuote> {
        let delimiter = self.dialect.delimiter;
        let is_padding = |&&byte: &&u8| byte == b' ' || (byte == b'\t' && delimiter != b'\t');
        self.offset += self.rest().iter().take_while(is_padding).count();
        let rest = self.rest();
        if self.dialect.has_quotes && rest.starts_with(b"\"") {
            return self.quoted_cell();
        }
        let length = memchr3(delimiter, b'\n', b'\r', rest).unwrap_or(rest.len());
        let cell = &self.text[self.offset..self.offset + length];
        self.end_cell(length);
        Ok(cell.trim().into())
    }

    fn quoted_cell(&mut self) -> Result<Cow<'a, str>, BadQuote> {
        let (rest, delimiter) = (self.rest(), self.dialect.delimiter);
        // Most quoted cells have nothing to unescape.
        let inner = &self.text[self.offset + 1..];
        if let Some(end) = memchr3(b'"', b'\n', b'\r', inner.as_bytes())
            && inner.as_bytes()[end] == b'"'
            && self.end_cell(end + 2)
        {
            return Ok(inner[..end].trim().into());
        }
        let unquoter =
            self.unquoter.get_or_insert_with(|| ReaderBuilder::new().delimiter(delimiter).build());
        if self.unquoted.len() <= rest.len() {
            self.unquoted = vec![0; rest.len() + 1];
        }
        unquoter.reset();
        let (result, read, written) = unquoter.read_field(rest, &mut self.unquoted);
        let length = read - usize::from(matches!(result, ReadFieldResult::Field { .. }));
        let raw = self.text[self.offset..self.offset + length].trim_end();

        // The library accepts any quoting, so that a stray quote would swallow rows unnoticed.
        let single_quotes = raw[1..].replace("\"\"", "");
        match single_quotes.find('"') {
            None => return Err(BadQuote::Unclosed),
            Some(at) if at + 1 < single_quotes.len() => return Err(BadQuote::TextFollows),
            Some(_) => self.line += line_ends(raw.as_bytes()).count(),
        }
        let cell = String::from_utf8_lossy(&self.unquoted[..written]).trim().to_owned().into();
        self.end_cell(length);
        Ok(cell)
    }
}
