//! Stepping through text cell by cell.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use fitcheck_core::{Error, ErrorKind};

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

    /// Steps over `count` delimiters, which is not 0, unless a quote or the end of the row comes first.
    #[inline]
    pub(super) fn pass_delimiters(&mut self, count: usize) -> bool {
        let (rest, delimiter) = (self.rest(), self.dialect.delimiter);
        let is_stop = |byte: u8| (byte == b'"') | (byte == b'\n') | (byte == b'\r');
        let (mut left, mut length) = (count, 0);
        for stretch in rest.as_chunks::<32>().0 {
            // Sums of bytes vectorise.
            let found: u8 = stretch.iter().map(|&byte| u8::from(byte == delimiter)).sum();
            let stops: u8 = stretch.iter().map(|&byte| u8::from(is_stop(byte))).sum();
            if stops > 0 || usize::from(found) >= left {
                break;
            }
            (left, length) = (left - usize::from(found), length + stretch.len());
        }
        for &byte in rest[length..].iter().take_while(|&&byte| !is_stop(byte)) {
            (left, length) = (left - usize::from(byte == delimiter), length + 1);
            if left == 0 {
                self.offset += length;
                return true;
            }
        }
        false
    }

    /// The next cell, without its quotes and the spaces around it.
    ///
    /// A cell that holds a quote is borrowed only if it was not itself quoted.
    #[inline(always)]
    pub(super) fn cell(&mut self) -> Result<Cow<'a, str>, BadQuote> {
        let Dialect { delimiter, has_quotes } = self.dialect;
        let is_padding = |&&byte: &&u8| byte == b' ' || (byte == b'\t' && delimiter != b'\t');
        self.offset += self.rest().iter().take_while(is_padding).count();
        let (start, rest) = (self.offset, self.rest());
        if !(has_quotes && rest.starts_with(b"\"")) {
            let length = length_before(delimiter, rest);
            self.end_cell(length);
            return Ok(trimmed(&self.text[start..start + length]).into());
        }
        // Most quoted cells have nothing to unescape.
        let end = 1 + length_before(b'"', &rest[1..]);
        if rest.get(end) == Some(&b'"') && self.end_cell(end + 1) {
            return Ok(trimmed(&self.text[start + 1..start + end]).into());
        }
        self.escaped_cell().map(Cow::Owned)
    }

    #[inline(never)]
    fn escaped_cell(&mut self) -> Result<String, BadQuote> {
        let (rest, delimiter) = (self.rest(), self.dialect.delimiter);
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
        let cell = String::from_utf8_lossy(&self.unquoted[..written]).trim().to_owned();
        self.end_cell(length);
        Ok(cell)
    }
}

/// How many `bytes` come before the first `stop` or line break.
#[inline(always)]
fn length_before(stop: u8, bytes: &[u8]) -> usize {
    // Most cells end within a word or two, sooner than a call could start its search.
    let (words, _) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().take(2).enumerate() {
        // The lowest bit set marks the first equal byte.
        let marks = |byte: u8| {
            let gaps = u64::from_le_bytes(*word) ^ u64::from_le_bytes([byte; 8]);
            gaps.wrapping_sub(u64::from_le_bytes([1; 8])) & !gaps
        };
        let found = (marks(stop) | marks(b'\n') | marks(b'\r')) & u64::from_le_bytes([0x80; 8]);
        if found != 0 {
            return 8 * index + found.trailing_zeros() as usize / 8;
        }
    }
    memchr::memchr3(stop, b'\n', b'\r', bytes).unwrap_or(bytes.len())
}

/// `cell` without the spaces around it, which it seldom has.
#[inline(always)]
fn trimmed(cell: &str) -> &str {
    let ends = [cell.as_bytes().first(), cell.as_bytes().last()];
    if ends.iter().all(|end| end.is_none_or(u8::is_ascii_graphic)) { cell } else { cell.trim() }
}
