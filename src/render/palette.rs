//! Colours for values from 0 to 1.

use std::str::FromStr;
use std::sync::LazyLock;

use colorgrad::{Color, Gradient};

use crate::error::{Error, Result};
use crate::grid::{Colour, Paint};

/// Four to each step of a table of 256, so that even a poster shows no bands.
pub(super) const TINTS: usize = 1021;

/// A run of colours from near to far. It parses from a name, or from CSS colours with commas between,
/// which may be transparent.
///
/// ```
/// use isofront::Palette;
///
/// assert!("magma".parse::<Palette>().is_ok());
/// assert!("gold, #c0392b, navy".parse::<Palette>().is_ok());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette(pub(super) Vec<Paint>);

type Recipe = fn() -> Palette;

const OWN: [(&str, Recipe); 4] = [
    ("isofront", Palette::default),
    ("diverging", Palette::diverging),
    ("violet", Palette::violet),
    ("sinebow", || Palette::sampled(|share| colorgrad::preset::sinebow().at(share))),
];

/// Each name that Matplotlib has too, and its stops in hexadecimal.
fn tables() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = include_str!("palettes.txt").lines();
    lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '))
}

impl Default for Palette {
    /// Green to violet.
    fn default() -> Self {
        static DEFAULT: LazyLock<Palette> =
            LazyLock::new(|| Palette::through(&[0x8be86b, 0x2fcb9b, 0x1ba3cf, 0x4a6fe0, 0x8a3fd1]));
        DEFAULT.clone()
    }
}

impl Palette {
    /// The names that parse.
    pub fn names() -> impl Iterator<Item = &'static str> {
        OWN.iter().map(|&(name, _)| name).chain(tables().map(|(name, _)| name))
    }

    /// Blends evenly through two or more colours.
    pub fn from_colours(colours: &[Colour]) -> Result<Self> {
        Self::from_paints(&colours.iter().copied().map(Paint::from).collect::<Vec<_>>())
    }

    /// As [`Palette::from_colours`], with opacities.
    pub fn from_paints(paints: &[Paint]) -> Result<Self> {
        if paints.len() < 2 {
            return Err(Error::invalid("a palette needs two colours or more"));
        }
        Ok(Self::blended(paints, Color::interpolate_oklab))
    }

    /// The paint at a share of the way along, from 0 to 1.
    pub fn at(&self, share: f64) -> Paint {
        self.0[((share * (TINTS - 1) as f64 + 0.5) as usize).min(TINTS - 1)]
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
        let stops: Vec<_> = stops.iter().map(|&rgb| Colour::hex(rgb).into()).collect();
        Self::blended(&stops, Color::interpolate_oklab)
    }

    fn blended(stops: &[Paint], blend: fn(&Color, &Color, f32) -> Color) -> Self {
        // As in CSS, what is wholly clear has no colour of its own to add.
        let stop = |own: Paint, other: Paint| {
            let Colour([r, g, b]) = if own.alpha == 0 { other.colour } else { own.colour };
            Color::from_rgba8(r, g, b, own.alpha)
        };
        Self::sampled(|share| {
            let along = share * (stops.len() - 1) as f32;
            let i = (along as usize).min(stops.len() - 2);
            blend(&stop(stops[i], stops[i + 1]), &stop(stops[i + 1], stops[i]), along - i as f32)
        })
    }

    fn sampled(at: impl Fn(f32) -> Color) -> Self {
        Self((0..TINTS).map(|i| Paint::from_css(&at(i as f32 / (TINTS - 1) as f32))).collect())
    }
}

impl FromStr for Palette {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.contains(',') {
            // The commas in `rgb(0, 0, 0)` part nothing.
            let mut depth = 0;
            let stops = text.split(|c| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                c == ',' && depth == 0
            });
            return Self::from_paints(&stops.map(str::parse).collect::<Result<Vec<_>>>()?);
        }
        if let Some((_, recipe)) = OWN.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            return Ok(recipe());
        }
        if let Some((_, table)) = tables().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            let stops = table.split(' ').map(|hex| format!("#{hex}").parse());
            return Ok(Self::blended(&stops.collect::<Result<Vec<_>>>()?, Color::interpolate_rgb));
        }
        let names = Self::names().collect::<Vec<_>>().join(", ");
        Err(Error::invalid(format!(
            "there is no palette {text:?}; give colours with commas between, or one of {names}"
        )))
    }
}
