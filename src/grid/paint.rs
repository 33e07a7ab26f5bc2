//! Colours that may be seen through.

use std::str::FromStr;

use super::Colour;
use crate::error::{Error, Result};

/// A colour with an opacity. It parses from CSS, such as `teal`, `transparent` or `#00ff8080`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Paint {
    /// The colour, which is not premultiplied.
    pub colour: Colour,
    /// From 0 for clear to 255 for opaque.
    pub alpha: u8,
}

impl Paint {
    pub(crate) fn is_opaque(self) -> bool {
        self.alpha == 255
    }

    pub(crate) fn on_white(self) -> Colour {
        Colour::WHITE.under(self.colour, self.alpha)
    }

    /// A pixel of which `other` takes up `cover` parts in 255, and this the rest.
    #[inline]
    pub(crate) fn mixed(self, other: Self, cover: u8) -> Self {
        if self.alpha == other.alpha {
            return Self { colour: self.colour.under(other.colour, cover), ..self };
        }
        let theirs = u32::from(other.alpha) * u32::from(cover);
        let both = theirs + u32::from(self.alpha) * u32::from(255 - cover);
        Self {
            colour: self.colour.under(other.colour, (255 * theirs / both.max(1)) as u8),
            alpha: ((both + 127) / 255) as u8,
        }
    }

    pub(crate) fn from_css(colour: &colorgrad::Color) -> Self {
        bytemuck::cast(colour.clamp().to_rgba8())
    }
}

impl From<Colour> for Paint {
    fn from(colour: Colour) -> Self {
        Self { colour, alpha: 255 }
    }
}

impl FromStr for Paint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // The parser also takes bare hex digits, which would turn a mistyped number into a colour.
        let is_bare_hex = text.chars().all(|c| c.is_ascii_hexdigit());
        match colorgrad::Color::from_html(text.trim()) {
            Ok(colour) if !is_bare_hex => Ok(Self::from_css(&colour)),
            _ => Err(Error::invalid(format!("{text:?} is not a colour such as red or #00ff00"))),
        }
    }
}
