//! The typeface, and the measuring and wrapping of text in it.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontArc, GlyphId};
use fitcheck_core::output::printable;
use fitcheck_core::{Error, ErrorKind, Result};

/// No label has room for more, and wrapping a whole document would be slow.
const MOST_CHARACTERS: usize = 1000;

static DEJAVU: LazyLock<FontArc> = LazyLock::new(|| {
    FontArc::try_from_slice(dejavu::sans::regular()).expect("the embedded font is well formed")
});

/// A typeface. The default is the embedded DejaVu Sans, which covers Latin, Greek and Cyrillic.
#[derive(Clone, Debug)]
pub struct Font {
    families: String,
    face: FontArc,
}

/// A character's outline in some face, and where it starts along its line, in ems.
pub(crate) struct Letter<'a> {
    pub(crate) face: &'a FontArc,
    pub(crate) id: GlyphId,
    pub(crate) start: f32,
    end: f32,
}

impl Default for Font {
    fn default() -> Self {
        Self { families: "'DejaVu Sans',system-ui,sans-serif".into(), face: DEJAVU.clone() }
    }
}

impl Font {
    /// The font in the `bytes` of a TrueType or OpenType file.
    ///
    /// A PNG is drawn from the bytes, with DejaVu Sans for the characters that they lack. An SVG
    /// only names the `family`, for its viewer to find.
    pub fn new(family: &str, bytes: impl Into<Vec<u8>>) -> Result<Self> {
        let face = FontArc::try_from_vec(bytes.into()).map_err(|_| {
            let problem = format!("the bytes of the font `{}` are no font", printable(family));
            Error::new(ErrorKind::Syntax, problem, "give the contents of a .ttf or .otf file")
        })?;
        let family = displayable(family).replace(['\'', '\\'], "");
        Ok(Self { families: format!("'{family}',{}", Self::default().families), face })
    }

    /// The value of SVG's `font-family`.
    pub(crate) fn families(&self) -> &str {
        &self.families
    }

    pub(crate) fn letters<'a>(&'a self, text: &str) -> impl Iterator<Item = Letter<'a>> {
        let (mut end, mut previous) = (0.0, None);
        text.chars().map(move |character| {
            let own = self.face.glyph_id(character).0 != 0;
            let face = if own { &self.face } else { &*DEJAVU };
            let id = face.glyph_id(character);
            let em = face.units_per_em().unwrap_or(1000.0);
            let kerning = match previous.replace((own, id)) {
                Some((was_own, before)) if was_own == own => face.kern_unscaled(before, id) / em,
                _ => 0.0,
            };
            let start = end + kerning;
            // An SVG's viewer draws what we lack, mostly East Asian script, a full em wide.
            end = start + if id.0 == 0 { 1.0 } else { face.h_advance_unscaled(id) / em };
            Letter { face, id, start, end }
        })
    }

    /// The width of `text` at `size` pixels to the em.
    pub(crate) fn width(&self, text: &str, size: f64) -> f64 {
        self.letters(text).last().map_or(0.0, |letter| f64::from(letter.end) * size)
    }

    /// A user's `text` as at most `most` lines of at most `width`, ending in `…` if more is needed.
    pub(crate) fn wrap(&self, text: &str, size: f64, width: f64, most: usize) -> Vec<String> {
        let text = displayable(text);
        let mut rest = text.trim();
        let mut lines = Vec::new();
        while !rest.is_empty() {
            let fitting = self.fitting(rest, size, width);
            if fitting.len() < rest.len() && lines.len() + 1 >= most {
                let room = width - self.width("…", size);
                lines.push(format!("{}…", self.fitting(rest, size, room).trim_end()));
                break;
            }
            let whole = fitting.len() == rest.len() || rest[fitting.len()..].starts_with(' ');
            let seam = fitting.rfind([' ', '_', ':', '/', ',']).filter(|&at| !whole && at > 0);
            let end = seam.map_or(fitting.len(), |at| at + 1);
            lines.push(rest[..end].trim_end().to_owned());
            rest = rest[end..].trim_start();
        }
        lines
    }

    /// The longest start of `text` within `width`, but at least one character.
    fn fitting<'a>(&self, text: &'a str, size: f64, width: f64) -> &'a str {
        let fits = |letter: &Letter| f64::from(letter.end) * size <= width;
        let count = self.letters(text).take_while(fits).count().max(1);
        text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end])
    }
}

/// `text` without the characters that XML forbids or that would not show.
pub(crate) fn displayable(text: &str) -> String {
    let start: String = text.chars().take(MOST_CHARACTERS).collect();
    printable(&start).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
