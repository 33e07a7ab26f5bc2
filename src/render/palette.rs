//! Colours for values from 0 to 1.

use std::str::FromStr;

use colorgrad::{BlendMode, Gradient, GradientBuilder, LinearGradient, preset};

use crate::error::{Error, Result};
use crate::grid::Colour;

/// With walls, ground and markings, this many shades fit a palette of 256.
pub(super) const SHADES: usize = 240;

/// A run of colours from near to far. It parses from a name, or from CSS colours with commas between.
///
/// ```
/// use isofront::Palette;
///
/// assert!("magma".parse::<Palette>().is_ok());
/// assert!("gold, #c0392b, navy".parse::<Palette>().is_ok());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette(pub(super) Vec<Colour>);

type Recipe = fn() -> Palette;

const NAMED: [(&str, Recipe); 14] = [
    ("isofront", Palette::default),
    ("diverging", Palette::diverging),
    ("violet", Palette::violet),
    ("viridis", || Palette::sampled(&preset::viridis())),
    ("magma", || Palette::sampled(&preset::magma())),
    ("inferno", || Palette::sampled(&preset::inferno())),
    ("plasma", || Palette::sampled(&preset::plasma())),
    ("cividis", || Palette::sampled(&preset::cividis())),
    ("turbo", || Palette::sampled(&preset::turbo())),
    ("spectral", || Palette::sampled(&preset::spectral())),
    ("rainbow", || Palette::sampled(&preset::rainbow())),
    ("sinebow", || Palette::sampled(&preset::sinebow())),
    ("blues", || Palette::sampled(&preset::blues())),
    ("greys", || Palette::sampled(&preset::greys())),
];

impl Default for Palette {
    /// Green to violet.
    fn default() -> Self {
        Self::through(&[0x8be86b, 0x2fcb9b, 0x1ba3cf, 0x4a6fe0, 0x8a3fd1])
    }
}

impl Palette {
    /// The names that parse.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMED.iter().map(|&(name, _)| name)
    }

    /// Blends evenly through two or more colours.
    pub fn from_colours(colours: &[Colour]) -> Result<Self> {
        if colours.len() < 2 {
            return Err(Error::invalid("a palette needs two colours or more"));
        }
        let stops: Vec<_> = colours
            .iter()
            .map(|&Colour([r, g, b])| colorgrad::Color::from_rgba8(r, g, b, 255))
            .collect();
        let gradient =
            GradientBuilder::new().colors(&stops).mode(BlendMode::Oklab).build::<LinearGradient>();
        Ok(Self::sampled(&gradient.map_err(Error::invalid)?))
    }

    /// Green below zero, white at it and violet above.
    pub(super) fn diverging() -> Self {
        Self::through(&[0x05603a, 0x45b97c, 0xffffff, 0x9b7be0, 0x431585])
    }

    /// White to violet.
    pub(super) fn violet() -> Self {
        Self::through(&[0xffffff, 0xd5c2f0, 0x9560d6, 0x4c1191])
    }

    fn through(stops: &[u32]) -> Self {
        Self::from_colours(&stops.iter().map(|&rgb| Colour::hex(rgb)).collect::<Vec<_>>())
            .expect("the built-in palettes have several stops")
    }

    fn sampled(gradient: &impl Gradient) -> Self {
        Self(
            (0..SHADES)
                .map(|i| Colour::from_gradient(&gradient.at(i as f32 / (SHADES - 1) as f32)))
                .collect(),
        )
    }
}

impl FromStr for Palette {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.contains(',') {
            return Self::from_colours(
                &text.split(',').map(str::parse).collect::<Result<Vec<_>>>()?,
            );
        }
        if let Some((_, recipe)) = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            return Ok(recipe());
        }
        let names = Self::names().collect::<Vec<_>>().join(", ");
        Err(Error::invalid(format!(
            "there is no palette {text:?}; give colours with commas between, or one of {names}"
        )))
    }
}
