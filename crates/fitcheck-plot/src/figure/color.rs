//! The theme's colours.

/// A colour, as red, green and blue.
///
/// The named hues are Okabe and Ito's, which stay distinct under the common kinds of colour
/// blindness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub u8, pub u8, pub u8);

impl Color {
    /// The first colour of the palette, and that of unnamed data.
    pub const BLUE: Self = Self(0x00, 0x72, 0xB2);
    /// The second colour (vermilion), and that of whatever is singled out.
    pub const RED: Self = Self(0xD5, 0x5E, 0x00);
    /// The third colour.
    pub const GREEN: Self = Self(0x00, 0x9E, 0x73);
    /// The fourth colour.
    pub const PURPLE: Self = Self(0xCC, 0x79, 0xA7);
    /// The fifth colour.
    pub const ORANGE: Self = Self(0xE6, 0x9F, 0x00);
    /// The sixth colour.
    pub const SKY: Self = Self(0x56, 0xB4, 0xE9);
    /// The seventh colour, and that of titles.
    pub const BLACK: Self = Self(0x22, 0x25, 0x29);
    /// The colour of reference lines and of lesser text.
    pub const GRAY: Self = Self(0x5F, 0x66, 0x6D);

    pub(crate) const WHITE: Self = Self(0xFF, 0xFF, 0xFF);
    pub(crate) const GRID: Self = Self(0xE8, 0xEA, 0xED);
    pub(crate) const FRAME: Self = Self(0xC4, 0xC9, 0xCE);
    pub(crate) const PALETTE: [Self; 7] =
        [Self::BLUE, Self::RED, Self::GREEN, Self::PURPLE, Self::ORANGE, Self::SKY, Self::BLACK];

    /// The colour a `share` of the way to `other`.
    pub(crate) fn towards(self, other: Self, share: f64) -> Self {
        let mix = |from: u8, to: u8| {
            (f64::from(from) + share * (f64::from(to) - f64::from(from))).round() as u8
        };
        Self(mix(self.0, other.0), mix(self.1, other.1), mix(self.2, other.2))
    }

    /// Black or white, whichever reads better on this colour.
    pub(crate) fn contrast(self) -> Self {
        let luma = 0.3 * f64::from(self.0) + 0.59 * f64::from(self.1) + 0.11 * f64::from(self.2);
        if luma > 135.0 { Self::BLACK } else { Self::WHITE }
    }
}

/// Evenly spaced colours, between which a continuous value is interpolated.
#[derive(Clone, Copy)]
pub(crate) struct Ramp(&'static [Color]);

impl Ramp {
    /// For points and lines: van der Walt and Smith's viridis, short of its palest yellow.
    pub(crate) const VIRIDIS: Self = Self(&[
        Color(0x44, 0x01, 0x54),
        Color(0x46, 0x32, 0x7E),
        Color(0x36, 0x5C, 0x8D),
        Color(0x27, 0x7F, 0x8E),
        Color(0x1F, 0xA1, 0x87),
        Color(0x4A, 0xC1, 0x6D),
        Color(0xA0, 0xDA, 0x39),
        Color(0xDF, 0xD8, 0x20),
    ]);
    /// For filled cells, where little should look like nothing.
    pub(crate) const BLUES: Self = Self(&[
        Color(0xF3, 0xF8, 0xFC),
        Color(0x8F, 0xC1, 0xE3),
        Color::BLUE,
        Color(0, 0x3B, 0x66),
    ]);

    /// The colour at `share`, from 0 to 1.
    pub(crate) fn at(self, share: f64) -> Color {
        let position = share.clamp(0.0, 1.0) * (self.0.len() - 1) as f64;
        let stop = (position as usize).min(self.0.len() - 2);
        self.0[stop].towards(self.0[stop + 1], position - stop as f64)
    }
}
