//! Colours, and the few measures of them that classifying and drawing need.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// An opaque sRGB colour: red, green and blue. It parses from CSS, such as `teal` or `#00ff80`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    /// Whether the two differ by no more than rounding and dithering leave.
    #[inline]
    pub(crate) fn looks_like(self, other: Self) -> bool {
        self.difference(other) <= 3
    }

    pub(crate) const BLACK: Self = Self([0; 3]);
    pub(crate) const WHITE: Self = Self([255; 3]);

    pub(crate) const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }

    /// Grey from 0 to 255, by the weights of ITU-R BT.601.
    #[inline]
    pub(crate) fn luma(self) -> u8 {
        let [r, g, b] = self.0.map(u16::from);
        ((77 * r + 150 * g + 29 * b + 128) >> 8) as u8
    }

    /// How far from grey it is, from 0 to 255.
    #[inline]
    pub(crate) fn chroma(self) -> u8 {
        let [r, g, b] = self.0;
        r.max(g).max(b) - r.min(g).min(b)
    }

    /// In degrees: red at 0, green at 120, blue at 240.
    pub(crate) fn hue(self) -> f32 {
        let ([r, g, b], chroma) = (self.0.map(f32::from), f32::from(self.chroma().max(1)));
        let sixths = if r >= g && r >= b {
            (g - b) / chroma
        } else if g >= b {
            2.0 + (b - r) / chroma
        } else {
            4.0 + (r - g) / chroma
        };
        60.0 * if sixths < 0.0 { sixths + 6.0 } else { sixths }
    }

    /// The angle between two hues, in degrees.
    pub(crate) fn hue_gap(self, other: Self) -> f32 {
        let gap = (self.hue() - other.hue()).abs();
        gap.min(360.0 - gap)
    }

    /// The greatest difference in any channel.
    #[inline]
    pub(crate) fn difference(self, other: Self) -> u8 {
        let ([r, g, b], [x, y, z]) = (self.0, other.0);
        r.abs_diff(x).max(g.abs_diff(y)).max(b.abs_diff(z))
    }

    /// The square of the distance between two colours.
    #[inline]
    pub(crate) fn gap(self, other: Self) -> u32 {
        (0..3).map(|channel| u32::from(self.0[channel].abs_diff(other.0[channel])).pow(2)).sum()
    }

    /// The place of the nearest of up to 256 colours.
    pub(crate) fn nearest_in(self, palette: &[Self]) -> u8 {
        (0..).zip(palette).map(|(index, &known)| self.gap(known) << 8 | index).min().unwrap_or(0)
            as u8
    }

    /// This colour with `other` laid over it at an opacity of `cover` in 255.
    #[inline]
    pub(crate) fn under(self, other: Self, cover: u8) -> Self {
        let mix = |a: u8, b: u8| {
            ((u16::from(a) * u16::from(255 - cover) + u16::from(b) * u16::from(cover) + 127) / 255)
                as u8
        };
        Self([mix(self.0[0], other.0[0]), mix(self.0[1], other.0[1]), mix(self.0[2], other.0[2])])
    }
}

impl FromStr for Colour {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse().map(|paint: super::Paint| paint.colour)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b] = self.0;
        write!(f, "#{r:02x}{g:02x}{b:02x}")
    }
}
