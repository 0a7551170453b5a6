//! Bytes to blocks of whole lines of UTF-8.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use fitcheck_core::{Error, ErrorKind, Result};
use memchr::{memchr, memchr2_iter, memmem, memrchr2};

use super::quoted;

/// Small enough that a block and its numbers stay in a core's cache.
pub(super) const BLOCK_BYTES: usize = 256 << 10;
/// The longest row.
pub(super) const ROW_BYTES: usize = 64 << 20;
/// The head is one block, or more until it has this many lines or bytes.
const HEAD_LINES: usize = 100;
const HEAD_BYTES: usize = 2 << 20;

pub(super) struct Input<'a> {
    source: DecodeReaderBytes<&'a mut dyn Read, Vec<u8>>,
    /// The start of a line that the last block cut off.
    rest: Vec<u8>,
    pub(super) is_transcoded: bool,
    pub(super) is_finished: bool,
}

/// The first lines of the text.
pub(super) struct Head {
    pub(super) text: String,
    /// The number of the first of them.
    pub(super) line: usize,
}

impl<'a> Input<'a> {
    pub(super) fn new(source: &'a mut dyn Read, label: Option<&str>) -> Result<Self> {
        let find = |label: &str| {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                let remedy = "give one such as utf-8, utf-16le, windows-1252, gbk or shift_jis";
                let problem = format!("the encoding {} is unknown", quoted(label));
                Error::new(ErrorKind::InvalidValue, problem, remedy)
            })
        };
        let encoding = label.map(find).transpose()?.filter(|&encoding| encoding != UTF_8);
        let source = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .utf8_passthru(encoding.is_none())
            .bom_override(true)
            .strip_bom(true)
            .build(source);
        Ok(Self { source, rest: Vec::new(), is_transcoded: encoding.is_some(), is_finished: false })
    }

    /// Replaces `block` by about `size` bytes of whole lines.
    pub(super) fn fill(&mut self, block: &mut Vec<u8>, size: usize) -> Result<()> {
        block.clear();
        block.append(&mut self.rest);
        block.reserve(size);
        while !self.is_finished {
            let start = block.len();
            let count =
                (&mut self.source).take(size as u64).read_to_end(block).map_err(|cause| {
                    Error::new(ErrorKind::Io, cause.to_string(), "give a file that can be read")
                })?;
            self.is_finished = count < size;
            // A final CR may be the first half of a CRLF.
            let end = block.len() - usize::from(block.ends_with(b"\r"));
            let searched = start.saturating_sub(1).min(end);
            match memrchr2(b'\n', b'\r', &block[searched..end]) {
                _ if self.is_finished => {}
                Some(last) => {
                    self.rest.extend(block.drain(searched + last + 1..));
                    break;
                }
                None if block.len() > ROW_BYTES => return Err(row_too_long()),
                None => {}
            }
        }
        Ok(())
    }

    /// The start of the text, after `skip` lines.
    pub(super) fn head(&mut self, skip: usize) -> Result<Head> {
        let (mut head, mut block, mut line) = (Vec::new(), Vec::new(), 1);
        while !self.is_finished
            && head.len() < HEAD_BYTES
            && line_ends(&head).nth(HEAD_LINES).is_none()
        {
            self.fill(&mut block, BLOCK_BYTES)?;
            let mut start = 0;
            for end in line_ends(&block).take(skip - (line - 1)) {
                (start, line) = (end, line + 1);
            }
            if line > skip {
                head.extend_from_slice(&block[start..]);
            }
        }
        Ok(Head { text: decode(&head, self.is_transcoded, line)?.to_owned(), line })
    }
}

/// The offset after each line break: LF, CRLF or CR.
pub(super) fn line_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let breaks = memchr2_iter(b'\n', b'\r', bytes);
    breaks.filter(|&at| !bytes[at..].starts_with(b"\r\n")).map(|at| at + 1)
}

/// `bytes`, which start on `line`, as text.
pub(super) fn decode(bytes: &[u8], is_transcoded: bool, line: usize) -> Result<&str> {
    let fault = |offset: usize, problem: &str, remedy: &str| {
        let line = line + line_ends(&bytes[..offset]).count();
        Err(Error::new(ErrorKind::Syntax, problem, remedy).at_line(line))
    };
    if let Some(offset) = memchr(0, bytes) {
        let remedy = "unpack a compressed file, save a workbook as CSV, or for UTF-16 give \
                      --encoding utf-16le (`encoding` in Rust)";
        return fault(offset, "there is a NUL byte, so this is not plain text", remedy);
    }
    let remedy = "name its encoding, as in --encoding windows-1252 (`encoding` in Rust)";
    // The decoder puts this character in place of what it cannot decode.
    if is_transcoded && let Some(offset) = memmem::find(bytes, "\u{fffd}".as_bytes()) {
        return fault(offset, "the text is not in the given encoding", remedy);
    }
    str::from_utf8(bytes)
        .or_else(|cause| fault(cause.valid_up_to(), "the text is not UTF-8", remedy))
}

pub(super) fn row_too_long() -> Error {
    let problem = format!("a row is longer than {} MiB", ROW_BYTES >> 20);
    Error::new(ErrorKind::LimitExceeded, problem, "give a table with a line for each row")
}
