//! A scene as SVG or PNG, through plotters' back ends.
//!
//! Their coordinates are integers, so both are drawn several times too large and scaled down.

mod bitmap;
mod paint;
mod svg;
mod text;

use std::path::Path;

use fitcheck_core::output::write_file;
use fitcheck_core::{Error, ErrorKind, Result};

use crate::Figure;
use crate::figure::displayable;
use crate::layout::lay_out;

impl Figure {
    /// Writes the figure as SVG or PNG, by the extension of `path`.
    ///
    /// If anything fails, an existing file is left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let bytes = match extension.to_str() {
            Some("svg") => self.to_svg().map(String::into_bytes),
            Some("png") => self.to_png(),
            _ => {
                let problem = "the name does not end in a picture's extension";
                Err(Error::new(ErrorKind::InvalidValue, problem, "end it in .svg or .png"))
            }
        };
        let bytes = bytes.map_err(|error| error.in_file(path))?;
        write_file(path, |file| file.write_all(&bytes))
    }

    /// The figure as an SVG element, which is also a whole SVG file.
    ///
    /// It has no ids, scripts or style sheets, so any number can go into one HTML page, where each
    /// shrinks to fit a narrow screen.
    pub fn to_svg(&self) -> Result<String> {
        svg::render(&lay_out(self)?, &displayable(&self.title))
    }

    /// The figure as the bytes of a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        bitmap::render(&lay_out(self)?)
    }

    /// Shows the figure in an evcxr notebook, which calls this on the value of a cell.
    pub fn evcxr_display(&self) {
        match self.to_svg() {
            Ok(svg) => println!("EVCXR_BEGIN_CONTENT text/html\n{svg}\nEVCXR_END_CONTENT"),
            Err(error) => eprintln!("{error}"),
        }
    }
}

/// Drawing goes to memory and within checked bounds, so no input is known to cause this.
fn failure(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, format!("drawing failed: {cause}"), "try the other file format")
}
